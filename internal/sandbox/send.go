package sandbox

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/encoding"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/foundation"
)

// unsentError is a call that does not fit the app, which is no fault of the app's.
type unsentError string

func (e unsentError) Error() string { return string(e) }

// send runs a call as if it were an initializer of its class's image.
func (s *Sandbox) send(t *cpu.Thread, call Call) error {
	first := &call
	for first.inner != nil {
		first = first.inner
	}
	init := event.Initializer{Kind: event.Call, Message: call.Text}
	if image := s.Loader.ImageAt(s.Objects.ClassNamed(s.fullName(first.class)).Addr()); image != nil {
		init.Image, init.Addr = image.Header, image.Header
	}
	events := &s.Events.Process
	r := s.begin(t, init, initializerBudget, &events.LaterBegan)
	return s.supervise(r, &events.LaterEnded, s.pooled(func(t *cpu.Thread) error {
		_, err := s.evaluate(t, &call)
		return err
	}))
}

func (s *Sandbox) evaluate(t *cpu.Thread, call *Call) (result uint64, err error) {
	rt := s.Objects.Runtime
	var receiver uint64
	if call.inner != nil {
		if receiver, err = s.evaluate(t, call.inner); err == nil && receiver == 0 {
			err = unsentError("the receiver of " + call.selector + " is nil")
		}
	} else {
		receiver, err = s.class(t, call.class)
	}
	if err != nil {
		return 0, err
	}
	cls, sel := rt.ClassOf(mem.Addr(receiver)), rt.Sel(call.selector)
	imp, err := rt.Dispatch(t, mem.Addr(receiver), sel, cls)
	if err != nil {
		return 0, err
	}
	method, _ := rt.FindMethod(cls, sel)
	if method == 0 {
		return 0, unsentError("there is no method " + layout.SideOf(t.Mem, cls).MethodName(rt.Name(cls), call.selector))
	}
	passed := cpu.Arguments{Ints: []uint64{receiver, uint64(sel)}}
	for i, arg := range call.arguments {
		kind, _ := encoding.Argument(method.Types(t.Mem), uint32(i+2))
		kind = strings.TrimLeft(kind, "rnNoORV")
		word, err := s.convert(t, arg, kind)
		if err != nil {
			return 0, err
		}
		if kind == "d" || kind == "f" {
			passed.Floats = append(passed.Floats, cpu.Vector{word})
		} else {
			passed.Ints = append(passed.Ints, word)
		}
	}
	results, err := t.CallWith(imp, passed)
	return results.Ints[0], err
}

func (s *Sandbox) class(t *cpu.Thread, name string) (uint64, error) {
	cls, err := s.Objects.LookUpClass(t, s.fullName(name))
	if err == nil && cls == 0 {
		err = unsentError("there is no class " + name)
	}
	return uint64(cls), err
}

// fullName adds its module to the name of a Swift class, since Objective-C source leaves that out.
func (s *Sandbox) fullName(name string) string {
	rt := s.Objects.Runtime
	if rt.ClassNamed(name) != 0 || s.System.Class(name) != 0 {
		return name
	}
	var found []string
	for _, image := range rt.Images() {
		for _, cls := range rt.ClassesIn(image) {
			// A damaged class is not the one that is meant.
			_ = mem.Try(func() {
				if full := objc.DemangleClass(cls.MangledName(rt.Mem)); strings.HasSuffix(full, "."+name) {
					found = append(found, full)
				}
			})
		}
	}
	if len(found) != 1 {
		return name
	}
	return found[0]
}

// object makes a collection or a number of a literal, and otherwise a string.
func (s *Sandbox) object(c foundation.Call, arg argument) foundation.ID {
	var elements []foundation.ID
	for _, element := range arg.elements {
		word, err := s.convert(c.Thread, element, "@")
		c.Check(err)
		elements = append(elements, cmp.Or(foundation.ID(word), c.Null()))
	}
	boxed, isBoxed := strings.CutPrefix(arg.text, "@")
	switch {
	case arg.quoted || !isBoxed:
	case arg.text == arrayStart:
		return c.Array(elements...)
	case arg.text == dictionaryStart:
		var entries []foundation.Entry
		for pair := range slices.Chunk(elements, 2) {
			entries = append(entries, foundation.Entry{Key: pair[0], Value: pair[1]})
		}
		return c.Dictionary(entries...)
	case boxed == "YES" || boxed == "NO":
		return c.Number(foundation.Boolean(boxed == "YES"))
	default:
		if number, err := strconv.ParseInt(boxed, 0, 64); err == nil {
			return c.Number(foundation.Integer(number))
		}
		if number, err := strconv.ParseFloat(boxed, 64); err == nil {
			return c.Number(foundation.Real(number))
		}
	}
	return c.String(arg.text)
}

// convert gives an argument the type that the method declares.
func (s *Sandbox) convert(t *cpu.Thread, arg argument, kind string) (uint64, error) {
	switch word := !arg.quoted; {
	case arg.call != nil:
		return s.evaluate(t, arg.call)
	case word && (arg.text == "nil" || arg.text == "NULL" || arg.text == "NO" && kind != "@"):
		return 0, nil
	case kind == "@" || strings.HasPrefix(kind, `@"`):
		var made foundation.ID
		err := s.Foundation.Do(t, func(c foundation.Call) { made = s.object(c, arg) })
		return uint64(made), err
	case kind == "*":
		return uint64(t.NewCString(arg.text)), nil
	case kind == ":":
		return uint64(s.Objects.Sel(arg.text)), nil
	case kind == "#":
		return s.class(t, arg.text)
	case kind == "d" || kind == "f":
		if number, err := strconv.ParseFloat(arg.text, 64); err == nil && kind == "f" {
			return uint64(math.Float32bits(float32(number))), nil
		} else if err == nil {
			return math.Float64bits(number), nil
		}
	case len(kind) == 1 && strings.ContainsAny(kind, "BcCsSiIlLqQ"):
		if arg.text == "YES" {
			return 1, nil
		}
		if number, err := strconv.ParseInt(arg.text, 0, 64); err == nil {
			return uint64(number), nil
		}
	}
	return 0, unsentError(fmt.Sprintf("%s does not suit an argument of type %s", arg.text, kind))
}
