package mem

import (
	"strings"
	"sync"
)

// Programs look for leaks by comparing the heap's statistics. So what a Mac keeps
// elsewhere, or frees at a time of its own, is hidden from them: the constants of
// system libraries, and method caches.
type hiddenBlocks struct {
	mu sync.Mutex
	// replaced leads from each block to the one that it replaced, or to 0.
	replaced map[Addr]Addr

	constantsMu sync.Mutex
	constants   map[string]Addr
}

// AllocHidden is Alloc for a block that Walk and InUse pass over. If replaces is
// such a block, it stays readable until the new one is freed.
func (h *Heap) AllocHidden(size uint64, replaces Addr) Addr {
	h.hidden.mu.Lock()
	defer h.hidden.mu.Unlock()
	if _, ok := h.hidden.replaced[replaces]; !ok {
		replaces = 0
	}
	a := h.Alloc(nil, size)
	h.hidden.replaced[a] = replaces
	return a
}

// FreeHidden frees a hidden block and all that it replaced. It ignores any other address.
func (h *Heap) FreeHidden(a Addr) {
	h.hidden.mu.Lock()
	defer h.hidden.mu.Unlock()
	for older, ok := h.hidden.replaced[a]; ok; older, ok = h.hidden.replaced[a] {
		delete(h.hidden.replaced, a)
		h.Free(nil, a)
		a = older
	}
}

// Constant is a C string that lives as long as the process. Equal texts share one.
func (h *Heap) Constant(text string) Addr {
	h.hidden.constantsMu.Lock()
	defer h.hidden.constantsMu.Unlock()
	a := h.hidden.constants[text]
	if a == 0 {
		a = h.AllocHidden(uint64(len(text))+1, 0)
		h.space.SetCString(a, text)
		h.hidden.constants[strings.Clone(text)] = a
	}
	return a
}
