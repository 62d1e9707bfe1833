package objc

import (
	"fmt"
	"maps"
	"sync"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// selectorTable chooses one address for each method name, so that dispatch can
// compare addresses. Its keys are views of the selectors themselves.
type selectorTable struct {
	mu     sync.Mutex
	byName map[string]layout.Sel
	asked  *nameCache
}

// Selectors are the ones that the runtime and its library send or look for.
type Selectors struct {
	Load, Initialize, ResolveInstanceMethod, ResolveClassMethod layout.Sel
	CxxConstruct, CxxDestruct                                   layout.Sel
	// groups says which short-cut each of the methods of NSObject belongs to.
	groups map[layout.Sel]Group
}

// initSelectors is sel_init. expected is about how many selectors will come.
func (rt *Runtime) initSelectors(expected int) {
	table := &rt.selectors
	table.mu.Lock()
	early := table.byName
	table.byName = make(map[string]layout.Sel, expected)
	maps.Copy(table.byName, early)
	table.mu.Unlock()
	rt.Sels = Selectors{
		Load:                  rt.Sel("load"),
		Initialize:            rt.Sel("initialize"),
		ResolveInstanceMethod: rt.Sel("resolveInstanceMethod:"),
		ResolveClassMethod:    rt.Sel("resolveClassMethod:"),
		CxxConstruct:          rt.Sel(".cxx_construct"),
		CxxDestruct:           rt.Sel(".cxx_destruct"),
		groups:                rt.groupSelectors(),
	}
}

// Sel is the selector for a name that a built-in library uses.
func (rt *Runtime) Sel(name string) layout.Sel {
	if sel := rt.FindSel(name); sel != 0 {
		return sel
	}
	return rt.uniqueSel(rt.Mem.Heap.Constant(name), false)
}

// RegisterName is sel_registerName: Sel for a guest, which is likely to ask again.
func (rt *Runtime) RegisterName(name string) layout.Sel {
	rt.selectors.mu.Lock()
	defer rt.selectors.mu.Unlock()
	sel := rt.intern(name, 0)
	rt.selectors.asked.remember(name, uint64(sel))
	return sel
}

// FindSel is the selector for a name, or 0 if there is none yet.
func (rt *Runtime) FindSel(name string) layout.Sel {
	rt.selectors.mu.Lock()
	defer rt.selectors.mu.Unlock()
	return rt.selectors.byName[name]
}

// maxSelectorSize keeps references into one endless string from costing its square.
const maxSelectorSize = 16 << 10

// uniqueSel is the selector for the string at name. A new name becomes the
// selector itself, unless it may go away and must be copied.
func (rt *Runtime) uniqueSel(name mem.Addr, mustCopy bool) layout.Sel {
	text := rt.Mem.CStringView(name)
	if rt.Analyze && len(text) > maxSelectorSize {
		panic(&mem.Fault{Cause: fmt.Errorf("a selector is over the limit of %d bytes", maxSelectorSize)})
	}
	if mustCopy {
		name = 0
	}
	rt.selectors.mu.Lock()
	defer rt.selectors.mu.Unlock()
	return rt.intern(text, name)
}

// intern needs the table's lock. text is a view of at, or at is 0.
func (rt *Runtime) intern(text string, at mem.Addr) layout.Sel {
	table := &rt.selectors
	if sel, ok := table.byName[text]; ok {
		return sel
	}
	if at == 0 {
		at = rt.Mem.Heap.NewCString(nil, text)
		text = rt.Mem.CStringView(at)
	}
	if table.byName == nil {
		table.byName = map[string]layout.Sel{}
	}
	table.byName[text] = layout.Sel(at)
	return layout.Sel(at)
}
