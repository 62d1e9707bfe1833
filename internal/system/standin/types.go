package standin

import (
	"strings"

	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/encoding"
	"github.com/premain-go/premain/internal/objc/layout"
)

// The index blurs numbers and pointers, and careful swizzlers compare encodings as
// text. But their own hook was compiled against the real types, and is named after
// the method: my_setAlpha: or addTarget_my:action:.

// shape is what a hook has in common with its method.
type shape struct {
	// tail follows the first colon of the selector.
	tail, blurredTypes string
}

// hookTypes has the user's methods that take or return a number or a pointer.
type hookTypes struct {
	byShape map[shape][]typedHead
	read    imagesRead
}

type typedHead struct{ head, types string }

func isBlurred(types string) bool { return strings.ContainsAny(types, "q^") }

// refine gives the exact types of a system method, if the user's code shows them.
func (h *hookTypes) refine(rt *objc.Runtime, sel layout.Sel, types string) string {
	if !isBlurred(types) {
		return types
	}
	h.readNew(rt)
	head, tail, _ := strings.Cut(sel.Name(rt.Mem), ":")
	for _, own := range h.byShape[shape{tail, types}] {
		if strings.Contains(own.head, head) {
			return own.types
		}
	}
	return types
}

func (h *hookTypes) readNew(rt *objc.Runtime) {
	if h.read == nil {
		h.byShape, h.read = map[shape][]typedHead{}, imagesRead{}
	}
	for _, image := range h.read.unread(rt) {
		rt.EachCompiledMethod(image, func(method objc.CompiledMethod) {
			types := method.Types(rt.Mem)
			if blurred := blur(types); isBlurred(blurred) {
				head, tail, _ := strings.Cut(strings.Clone(method.Name(rt.Mem)), ":")
				h.byShape[shape{tail, blurred}] = append(h.byShape[shape{tail, blurred}], typedHead{head, strings.Clone(types)})
			}
		})
	}
}

// blur gives an encoding as the index would have it.
func blur(types string) string {
	var out strings.Builder
	for types != "" {
		first, rest, err := encoding.Split(types)
		if first = strings.TrimLeft(first, "rnNoOV"); err != nil || first == "" {
			return ""
		}
		switch types = rest; {
		case strings.ContainsAny(first[:1], "cCsSiIlLQfd"):
			first = "q"
		case first[0] == '^':
			first = "^v"
		}
		out.WriteString(first)
	}
	return out.String()
}
