package report

import "github.com/premain-go/premain/internal/event"

type swizzle struct {
	method string
	by     initializerID
}

func (r *Recorder) observeSwizzles() {
	r.process.Events.Runtime.MethodChanged.Observe(func(e event.MethodChanged) {
		// A method that is added hooks nothing, unless it hides an inherited one.
		if e.Change != event.MethodAdded || e.OldIMP != 0 {
			r.swizzles = append(r.swizzles, swizzle{MethodName(e.Class, e.Selector), r.initializers.current()})
		}
	})
}

// MethodName is such as "-[UIView layoutSubviews]".
func MethodName(cls event.Class, selector string) string {
	sign := "-["
	if cls.IsMeta {
		sign = "+["
	}
	return sign + cls.Name + " " + selector + "]"
}

func (r *Recorder) namedSwizzles(initializers []Initializer) []Swizzle {
	swizzles := make([]Swizzle, len(r.swizzles))
	for i, s := range r.swizzles {
		by := s.by.in(initializers)
		swizzles[i] = Swizzle{Method: s.method, By: by.Name, Image: by.Image}
	}
	return swizzles
}
