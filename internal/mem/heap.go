package mem

import (
	"errors"
	"math/bits"
	"sync"
)

// The heap is the upper half of the address space, cut into spans. A span holds
// blocks of one size class, or is part of one large block. A table outside the
// guest gives each span's block size, so blocks need no header.
//
// A free small block holds the next free block and a mark: its own address XOR
// FreeMark. The mark tells freed blocks from live ones, for malloc_size, for
// statistics and to catch a second free. Each thread keeps free blocks in a
// Cache and takes the heap's lock only to trade them in batches.
const (
	SpanShift = 16
	SpanSize  = 1 << SpanShift
	// Quantum is the alignment of every block, and the step between tiny sizes.
	Quantum      = 1 << QuantumShift
	QuantumShift = 4
	// MaxTiny is the largest block whose size class is its size in quanta.
	MaxTiny  = 1024
	FreeMark = 0x5aa5_f4ee_b10c_0000
	// CacheRoom is how many blocks of a class a Cache takes before it sheds some.
	CacheRoom = 256 + keptBlocks

	// keptBlocks stay when a Cache sheds the rest, so that a loop that allocates
	// and frees a few blocks does not trade a batch on every turn.
	keptBlocks = 32

	smallStep    = 512
	maxSmall     = 32 << 10
	classCount   = MaxTiny/Quantum + (maxSmall-MaxTiny)/smallStep + 1
	batchBytes   = PageSize
	hugePageSize = 2 << 20
	// Freed large blocks stay mapped up to this total, since new pages are dear.
	// The rest go back to the host.
	maxKeptLarge = 64 << 20
)

// ErrBadFree is the cause of the fault of freeing what is not a live block.
var ErrBadFree = errors.New("pointer being freed was not allocated")

// spanTable gives, for each span, the size in quanta of the blocks that start
// in it, or 0 if none does or a large one is free.
type spanTable [Top >> SpanShift]uint32

// FreeList is a thread's free blocks of one size class.
type FreeList struct {
	Head  Addr
	Count uint64
}

// Cache is one thread's free blocks. The zero value is ready to use.
type Cache struct{ Lists [classCount]FreeList }

// Heap is the guest's malloc. Its methods take the calling thread's Cache, or
// nil for a shared one.
type Heap struct {
	space *Space
	// Spans is exported for the native engine's fast paths.
	Spans *spanTable

	sharedMu sync.Mutex
	shared   Cache
	hidden   hiddenBlocks

	mu        sync.Mutex
	next, end Addr // mapped spans that were never used
	top       Addr
	batches   [classCount][]FreeList
	uncarved  [classCount]Range
	large     map[uint64][]spareLarge
	keptLarge uint64
}

type spareLarge struct {
	at     Addr
	mapped bool
}

func (h *Heap) init(s *Space) {
	h.space, h.Spans, h.top = s, &s.tables.spans, heapBottom
	h.large = map[uint64][]spareLarge{}
	h.hidden.replaced, h.hidden.constants = map[Addr]Addr{}, map[string]Addr{}
}

func classOf(size uint64) uint64 {
	if size <= MaxTiny {
		return (max(size, 1) + Quantum - 1) / Quantum
	}
	return MaxTiny/Quantum + (size-MaxTiny+smallStep-1)/smallStep
}

func sizeOfClass(class uint64) uint64 {
	if class <= MaxTiny/Quantum {
		return class * Quantum
	}
	return MaxTiny + (class-MaxTiny/Quantum)*smallStep
}

// GoodSize is the size of the block that a request gets.
func GoodSize(size uint64) uint64 {
	if size <= maxSmall {
		return sizeOfClass(classOf(size))
	}
	// Four sizes to each doubling let freed ranges be used again.
	return RoundUp(size, max(SpanSize, uint64(1)<<(bits.Len64(size)-3)))
}

// Alloc returns a zeroed block, or faults with ErrOutOfMemory.
func (h *Heap) Alloc(c *Cache, size uint64) Addr {
	a := h.TryAlloc(c, size)
	if a == 0 {
		panic(&Fault{Cause: ErrOutOfMemory})
	}
	return a
}

// TryAlloc returns a zeroed block, or 0 when memory is out. A block whose size
// is a power of two is aligned to that size, up to SpanSize.
func (h *Heap) TryAlloc(c *Cache, size uint64) Addr { return h.alloc(c, size, true) }

// Malloc is TryAlloc, but like a Mac's it zeroes only tiny blocks.
func (h *Heap) Malloc(c *Cache, size uint64) Addr { return h.alloc(c, size, size <= MaxTiny) }

func (h *Heap) alloc(c *Cache, size uint64, zeroed bool) Addr {
	if size > maxSmall {
		return h.allocLarge(size, zeroed)
	}
	if c == nil {
		h.sharedMu.Lock()
		defer h.sharedMu.Unlock()
		c = &h.shared
	}
	class := classOf(size)
	list := &c.Lists[class]
	if list.Head == 0 {
		if *list = h.takeBatch(class); list.Head == 0 {
			return 0
		}
	}
	a := list.Head
	list.Head = h.space.Ptr(a)
	list.Count--
	if !zeroed {
		class = 1 // The link and the mark must still go.
	}
	clear(h.space.Writable(a, sizeOfClass(class)))
	return a
}

// NewCString copies text to a new block.
func (h *Heap) NewCString(c *Cache, text string) Addr {
	a := h.Alloc(c, uint64(len(text))+1)
	h.space.SetCString(a, text)
	return a
}

// Size is the size of the live block that starts at a, or 0.
func (h *Heap) Size(a Addr) uint64 {
	if a >= Top {
		return 0
	}
	size := uint64(h.Spans[a>>SpanShift]) * Quantum
	offset := uint32(a % SpanSize)
	switch {
	case size == 0:
		return 0
	case size > maxSmall:
		if offset != 0 {
			return 0
		}
	case offset%uint32(size) != 0 || uint64(offset)+size > SpanSize || h.space.U64(a+8) == uint64(a)^FreeMark:
		return 0
	}
	return size
}

// Free ends a block's life. It ignores 0, and faults with ErrBadFree on
// anything else that is not a live block.
func (h *Heap) Free(c *Cache, a Addr) {
	if a == 0 {
		return
	}
	size := h.Size(a)
	if size == 0 {
		panic(&Fault{Addr: a, Cause: ErrBadFree})
	}
	if size > maxSmall {
		h.freeLarge(a, size)
		return
	}
	if c == nil {
		h.sharedMu.Lock()
		defer h.sharedMu.Unlock()
		c = &h.shared
	}
	class := classOf(size)
	list := &c.Lists[class]
	if list.Count >= CacheRoom {
		h.shed(class, list)
	}
	h.push(list, a)
}

func (h *Heap) shed(class uint64, list *FreeList) {
	last := list.Head
	for range keptBlocks - 1 {
		last = h.space.Ptr(last)
	}
	h.giveBatch(class, &FreeList{h.space.Ptr(last), list.Count - keptBlocks})
	h.space.SetPtr(last, 0)
	list.Count = keptBlocks
}

// Drain takes back the blocks of a thread that is ending.
func (h *Heap) Drain(c *Cache) {
	for class := range c.Lists {
		if c.Lists[class].Head != 0 {
			h.giveBatch(uint64(class), &c.Lists[class])
		}
	}
}

// InUse counts the live blocks and their bytes, by walking the heap.
func (h *Heap) InUse() (blocks, bytes uint64) {
	h.Walk(func(_ Addr, size uint64) { blocks, bytes = blocks+1, bytes+size })
	return blocks, bytes
}

// Range is the addresses that the heap may use.
func (h *Heap) Range() Range { return Range{heapBottom, Top} }

// BlockAround gives the block, live or not, in which a lies, or an empty range.
// It reads no guest memory.
func (h *Heap) BlockAround(a Addr) Range {
	h.mu.Lock()
	defer h.mu.Unlock()
	for span := a &^ (SpanSize - 1); span >= heapBottom && a < h.top; span -= SpanSize {
		if size := Addr(h.Spans[span>>SpanShift]) * Quantum; size != 0 {
			start := a - (a-span)%size
			if start != span && (size > maxSmall || start+size > span+SpanSize) {
				break
			}
			return Range{start, start + size}
		}
	}
	return Range{}
}

// Walk visits the live blocks that are not hidden. visit must not use the heap.
func (h *Heap) Walk(visit func(block Addr, size uint64)) {
	h.hidden.mu.Lock()
	defer h.hidden.mu.Unlock()
	h.mu.Lock()
	defer h.mu.Unlock()
	for span := heapBottom; span < h.top; span += SpanSize {
		size := Addr(h.Spans[span>>SpanShift]) * Quantum
		if size == 0 {
			continue
		}
		var uncarved Range
		if size <= maxSmall {
			uncarved = h.uncarved[classOf(uint64(size))]
		}
		for a := span; a < span+SpanSize && !uncarved.Contains(a); a += size {
			if h.Size(a) == 0 {
				continue
			}
			if _, hidden := h.hidden.replaced[a]; !hidden {
				visit(a, uint64(size))
			}
		}
	}
}

func (h *Heap) push(list *FreeList, a Addr) {
	h.space.SetPtr(a, list.Head)
	h.space.SetU64(a+8, uint64(a)^FreeMark)
	list.Head = a
	list.Count++
}

func (h *Heap) giveBatch(class uint64, list *FreeList) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.batches[class] = append(h.batches[class], *list)
	*list = FreeList{}
}

// takeBatch returns freed blocks if there are any, else a page's worth of new ones.
func (h *Heap) takeBatch(class uint64) (list FreeList) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if n := len(h.batches[class]); n > 0 {
		list, h.batches[class] = h.batches[class][n-1], h.batches[class][:n-1]
		return list
	}
	size, rest := Addr(sizeOfClass(class)), &h.uncarved[class]
	if rest.End-rest.Start < size {
		span := h.takeSpan()
		if span == 0 {
			return list
		}
		h.Spans[span>>SpanShift] = uint32(size / Quantum)
		*rest = Range{span, span + SpanSize}
	}
	count := min(max(batchBytes/size, 1), (rest.End-rest.Start)/size)
	for i := count; i > 0; i-- {
		h.push(&list, rest.Start+(i-1)*size)
	}
	rest.Start += count * size
	return list
}

func (h *Heap) takeSpan() Addr {
	if h.next == h.end {
		start := h.grow(hugePageSize, hugePageSize)
		if start == 0 {
			return 0
		}
		// Small programs stay within the first stretch, and touch little of it.
		if h.end != 0 {
			preferHugePages(h.space.host(Range{start, start + hugePageSize}))
		}
		h.next, h.end = start, start+hugePageSize
	}
	h.next += SpanSize
	return h.next - SpanSize
}

func (h *Heap) grow(size uint64, align Addr) Addr {
	start := RoundUp(h.top, align)
	if h.space.Map(start, size, ReadWrite) != nil {
		return 0
	}
	h.top = start + Addr(size)
	return start
}

func (h *Heap) allocLarge(size uint64, zeroed bool) (a Addr) {
	if size > uint64(Top-heapBottom) {
		return 0
	}
	size = GoodSize(size)
	h.mu.Lock()
	defer h.mu.Unlock()
	if spare := h.large[size]; len(spare) > 0 {
		last := spare[len(spare)-1]
		if a = last.at; last.mapped {
			if h.keptLarge -= size; zeroed {
				clear(h.space.Writable(a, size))
			}
		} else if h.space.Map(a, size, ReadWrite) != nil {
			return 0
		}
		h.large[size] = spare[:len(spare)-1]
	} else if a = h.grow(size, SpanSize); a == 0 {
		return 0
	}
	h.Spans[a>>SpanShift] = uint32(size / Quantum)
	return a
}

func (h *Heap) freeLarge(a Addr, size uint64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.Spans[a>>SpanShift] = 0
	if h.keptLarge+size <= maxKeptLarge {
		h.keptLarge += size
		h.large[size] = append(h.large[size], spareLarge{a, true})
	} else if h.space.Unmap(a, size) == nil {
		h.large[size] = append(h.large[size], spareLarge{a, false})
	}
}
