package object

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// Block is a block: an object whose captured variables follow its function. It
// is born on the stack, or is global if it captures nothing. Copying moves it to
// the heap, where it counts its references in its flags.
type Block mem.Addr

// BlockClasses are the classes of blocks. The library that defines them fills them in.
type BlockClasses struct{ Stack, Malloc, Global mem.Addr }

// The fields of a block, and of its descriptor.
const (
	BlockFlags      = 8
	BlockFunction   = 16
	BlockDescriptor = 24
	BlockCaptures   = 32

	DescriptorSize    = 8
	DescriptorCopy    = 16
	DescriptorDispose = 24
)

// The flags of a block. A __block variable has the first five too.
const (
	BlockDeallocating = 1 << 0
	BlockCountOne     = 1 << 1
	// A count that fills BlockCountMask sticks.
	BlockCountMask    = 0xfffe
	BlockOnHeap       = 1 << 24
	BlockHasHelpers   = 1 << 25
	BlockGlobal       = 1 << 28
	BlockStret        = 1 << 29
	BlockHasSignature = 1 << 30
)

func (b Block) flags(m *mem.Space) uint32 { return m.U32(mem.Addr(b) + BlockFlags) }

func (b Block) descriptor(m *mem.Space) mem.Addr { return m.Ptr(mem.Addr(b) + BlockDescriptor) }

// Function is the block's code. Its first argument is the block.
func (b Block) Function(m *mem.Space) mem.Addr { return m.Ptr(mem.Addr(b) + BlockFunction) }

// Call runs a block that takes only integers and pointers.
func (b Block) Call(t *cpu.Thread, args ...uint64) (uint64, error) {
	var all [8]uint64
	return t.Call(b.Function(t.Mem), append(append(all[:0], uint64(b)), args...)...)
}

// Size is that of the block with its captures.
func (b Block) Size(m *mem.Space) uint64 { return m.U64(b.descriptor(m) + DescriptorSize) }

// signatureField is where the signature is, and after it the layout of the captures.
func (b Block) signatureField(m *mem.Space) mem.Addr {
	if b.flags(m)&BlockHasHelpers != 0 {
		return b.descriptor(m) + DescriptorDispose + 8
	}
	return b.descriptor(m) + DescriptorCopy
}

// Signature is the address of the block's type encoding, or 0.
func (b Block) Signature(m *mem.Space) mem.Addr {
	if b.flags(m)&BlockHasSignature == 0 {
		return 0
	}
	return m.Ptr(b.signatureField(m))
}

// UsesStret reports whether the block takes the address for its result as its first argument.
func (b Block) UsesStret(m *mem.Space) bool {
	return b.flags(m)&(BlockStret|BlockHasSignature) == BlockStret|BlockHasSignature
}

// IsDeallocating reports whether the last reference to a heap block has gone.
func (b Block) IsDeallocating(m *mem.Space) bool { return b.flags(m)&BlockDeallocating != 0 }

// TryRetain adds a reference to a heap block, unless it is deallocating.
func (b Block) TryRetain(m *mem.Space) bool { return countUp(m, mem.Addr(b)+BlockFlags) }

func countUp(m *mem.Space, field mem.Addr) bool {
	for word := m.Atomic32(field); ; {
		flags := word.Load()
		if flags&BlockDeallocating != 0 {
			return false
		}
		if flags&BlockCountMask == BlockCountMask || word.CompareAndSwap(flags, flags+BlockCountOne) {
			return true
		}
	}
}

func countDown(m *mem.Space, field mem.Addr) (last bool) {
	for word := m.Atomic32(field); ; {
		flags := word.Load()
		count, next := flags&BlockCountMask, flags-BlockCountOne
		if count == BlockCountOne {
			next |= BlockDeallocating
		}
		if count == 0 || count == BlockCountMask || word.CompareAndSwap(flags, next) {
			return count == BlockCountOne
		}
	}
}

// CopyBlock is _Block_copy.
func (m *Manager) CopyBlock(t *cpu.Thread, b Block) (Block, error) {
	if b == 0 {
		return 0, nil
	}
	flags := b.flags(m.Mem)
	if flags&BlockOnHeap != 0 {
		b.TryRetain(m.Mem)
	}
	if flags&(BlockOnHeap|BlockGlobal) != 0 {
		return b, nil
	}
	size := b.Size(m.Mem)
	twin := t.Alloc(size)
	m.Mem.Copy(twin, mem.Addr(b), size)
	m.Mem.SetU32(twin+BlockFlags, flags&^(BlockCountMask|BlockDeallocating)|BlockOnHeap|BlockCountOne)
	if err := m.copyDescribedCaptures(t, twin, b); err != nil {
		return 0, err
	}
	if flags&BlockHasHelpers != 0 {
		if _, err := t.Call(m.Mem.Ptr(b.descriptor(m.Mem)+DescriptorCopy), uint64(twin), uint64(b)); err != nil {
			return 0, err
		}
	}
	m.Mem.SetPtr(twin, m.BlockClasses.Malloc)
	return Block(twin), nil
}

// ReleaseBlock is _Block_release.
func (m *Manager) ReleaseBlock(t *cpu.Thread, b Block) error {
	if b == 0 || b.flags(m.Mem)&(BlockOnHeap|BlockGlobal) != BlockOnHeap || !countDown(m.Mem, mem.Addr(b)+BlockFlags) {
		return nil
	}
	if b.flags(m.Mem)&BlockHasHelpers != 0 {
		if _, err := t.Call(m.Mem.Ptr(b.descriptor(m.Mem)+DescriptorDispose), uint64(b)); err != nil {
			return err
		}
	}
	if err := m.disposeDescribedCaptures(t, b); err != nil {
		return err
	}
	return m.Dispose(t, ID(b))
}
