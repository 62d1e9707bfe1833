package standin

import (
	"slices"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/index"
)

// supplyList gives a placeholder the public methods that the user's code has
// selectors for. Some swizzlers search the list, to tell a method from an inherited one.
func (s *StandIn) supplyList(cls layout.Class) {
	rt := s.Objects.Runtime
	class, ok := s.names.Class(rt.Name(cls))
	if !ok || !s.System.IsPlaceholder(cls) {
		return
	}
	s.named.read(rt)
	for method := range class.Methods() {
		if method.IsClassMethod != cls.IsMeta(s.mem) || s.System.Index.Covers() && method.Since > s.OSVersion {
			continue
		}
		sels := s.named.byKey[method.Key()]
		// It may have been put together at run time.
		if name, known := method.Selector(); known && len(sels) == 0 && rt.FindSel(name) != 0 {
			sels = []layout.Sel{rt.FindSel(name)}
		}
		for _, sel := range sels {
			if _, holder := rt.FindMethod(cls, sel); holder != cls {
				s.add(cls, sel, s.types.refine(rt, sel, method.Types))
			}
		}
	}
}

// namedSelectors has the selectors that the user's images refer to, by their keys in the index.
type namedSelectors struct {
	byKey map[string][]layout.Sel
	seen  imagesRead
}

func (n *namedSelectors) read(rt *objc.Runtime) {
	if n.seen == nil {
		n.byKey, n.seen = map[string][]layout.Sel{}, imagesRead{}
	}
	for _, image := range n.seen.unread(rt) {
		// The runtime has been through these references, and has told of any damage.
		_ = mem.Try(func() {
			for entry := range image.Entries(rt.Mem, objc.SelectorRefs) {
				sel := layout.Sel(entry)
				if key := index.KeyOf(sel.Name(rt.Mem)); !slices.Contains(n.byKey[key], sel) {
					n.byKey[key] = append(n.byKey[key], sel)
				}
			}
		})
	}
}
