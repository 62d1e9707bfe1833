package standin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/encoding"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/builtin"
	"github.com/premain-go/premain/internal/system/index"
)

// Supply is the runtime's hook. It gives a system class a public method that the
// index lists, or a private one that the caller evidently knows of.
func (s *StandIn) Supply(cls layout.Class, sel layout.Sel, purpose objc.Purpose) {
	if purpose == objc.ToList {
		s.supplyList(cls)
		return
	}
	rt := s.Objects.Runtime
	// A built-in that asks whether there is a method has a way to do without it.
	byBuiltin := purpose != objc.ToSend && !isGuestsQuestion(rt.Caller())
	if byBuiltin && purpose == objc.ToProbe {
		return
	}
	found, holder := rt.FindMethod(cls, sel)
	if holder == 0 || !s.isSystems(holder) || !rt.Machine.Traps().Contains(rt.IMP(found)) {
		declaring, method := s.declaring(cls, holder, sel)
		switch {
		case declaring == 0:
		case s.System.Index.Covers() && method.Since > s.OSVersion:
			return
		case purpose == objc.ToSend:
			found, holder = s.add(declaring, sel, method.Types), declaring
		default:
			found, holder = s.add(declaring, sel, s.types.refine(rt, sel, method.Types)), declaring
		}
	}
	switch {
	case byBuiltin:
	case holder == 0:
		s.guess(cls, sel, purpose)
	case holder != cls && s.isPartial(cls) && s.isSystems(holder) && (purpose == objc.ToTake || purpose == objc.ToReplace):
		s.override(cls, holder, found)
	}
}

// isGuestsQuestion reports whether the user's code has called the runtime's API.
func isGuestsQuestion(t *cpu.Thread) bool {
	trap := t.Machine.TrapAt(t.PC)
	return trap != nil && trap.Library == builtin.LibObjC
}

// isPartial reports whether a device has more of a class than there is here.
func (s *StandIn) isPartial(cls layout.Class) bool {
	return s.System.IsPlaceholder(cls) || s.isFoundations(cls)
}

func (s *StandIn) isFoundations(cls layout.Class) bool {
	image := s.Objects.ImageOf(cls.Addr())
	return image != nil && image.IsSystem && strings.HasSuffix(image.Path, "/Foundation")
}

func (s *StandIn) isSystems(cls layout.Class) bool {
	image := s.Objects.ImageOf(cls.Addr())
	return image != nil && image.IsSystem || s.System.IsPlaceholder(cls)
}

// declaring is the first system class from cls up to holder for which the index lists a method.
func (s *StandIn) declaring(cls, holder layout.Class, sel layout.Sel) (layout.Class, index.Method) {
	for at := range cls.Lineage(s.mem) {
		if at == holder {
			break
		}
		if !s.isSystems(at) {
			continue
		}
		if class, ok := s.names.Class(s.Objects.Name(at)); ok {
			if method, ok := class.Method(sel.Name(s.mem), at.IsMeta(s.mem)); ok {
				return at, method
			}
		}
	}
	return 0, index.Method{}
}

// override gives a class its own copy of an inherited method, as if it overrode
// that. Headers do not say whether it does, and whoever asks means this class.
func (s *StandIn) override(cls, holder layout.Class, inherited layout.Method) {
	rt := s.Objects.Runtime
	value := inherited.Value(s.mem)
	value.Sel, value.IMP = inherited.Sel(s.mem), rt.IMP(inherited)
	// An alias, or any other method of a category of the user's, is only where it was put.
	if s.own.implementors(rt, value.Sel.Name(s.mem)).includes(func(c layout.Class) bool { return c == holder || c.Isa(s.mem) == holder }) {
		return
	}
	s.Events.Guessed.Emit(event.GuessedMethod{
		Method: mem.Addr(rt.AddSupplied(cls, value)),
		Guess:  fmt.Sprintf("%s overrides the method that %s declares", rt.Name(cls), rt.Name(holder)),
	})
}

// maxGuesses bounds the methods that a launch makes up, each of which slows every search.
const maxGuesses = 4096

// guess decides about a method that no header declares. A message is left to
// forwarding, which a subclass may have plans for.
func (s *StandIn) guess(cls layout.Class, sel layout.Sel, purpose objc.Purpose) {
	rt, name := s.Objects.Runtime, sel.Name(s.mem)
	isPrivate := strings.HasPrefix(name, "_")
	if purpose == objc.ToSend || purpose == objc.ToAdd || purpose == objc.ToReplace && !isPrivate {
		return
	}
	if s.guesses >= maxGuesses {
		return
	}
	// Libraries mark their own methods with a prefix: aspects__viewDidLoad.
	if !isPrivate && strings.Contains(name, "_") || strings.HasPrefix(name, ".") {
		return
	}
	var nearest layout.Class
	for at := range cls.Lineage(s.mem) {
		if s.isPartial(at) {
			nearest = at
			break
		}
	}
	if nearest == 0 {
		return
	}
	_, isIndexed := s.names.Class(rt.Name(nearest))
	// Foundation's private classes have the public methods of their superclasses.
	isIndexed = isIndexed || s.isFoundations(nearest)
	// A public name that is asked of a subclass is a delegate's, or the like.
	if !isPrivate && isIndexed && (nearest != cls || !s.System.IsPlaceholder(cls)) {
		return
	}
	// An SDK probes for its own marker methods. But an override is a sign that the method exists.
	own := s.own.implementors(rt, name)
	overrides := func(c layout.Class) bool { return c != nearest && c.DescendsFrom(s.mem, nearest) }
	if len(own) > 0 && (isIndexed && !isPrivate || !own.includes(overrides)) && !isCommon(name) {
		return
	}
	s.guesses++
	method := s.add(nearest, sel, objectTypes(name))
	s.Events.Guessed.Emit(event.GuessedMethod{Method: mem.Addr(method), Guess: rt.Name(nearest) + " has this method, which no public header of iOS declares"})
	s.Events.Assumed.Emit(s.methodName(nearest, sel))
}

// isCommon is true of the methods of protocols that many system classes adopt. The
// index leaves those out, and they mark no SDK.
func isCommon(selector string) bool {
	switch selector {
	case "initWithCoder:", "encodeWithCoder:", "copyWithZone:", "mutableCopyWithZone:", "countByEnumeratingWithState:objects:count:",
		"traitCollectionDidChange:", "viewWillTransitionToSize:withTransitionCoordinator:", "layoutSublayersOfLayer:":
		return true
	}
	return false
}

// objectTypes takes a method's result for an object, and each argument too.
func objectTypes(selector string) string {
	return "@@:" + strings.Repeat("@", strings.Count(selector, ":"))
}

func (s *StandIn) methodName(cls layout.Class, sel layout.Sel) string {
	return layout.SideOf(s.mem, cls).MethodName(s.Objects.Name(cls), sel.Name(s.mem))
}

func (s *StandIn) add(cls layout.Class, sel layout.Sel, types string) layout.Method {
	rt, name := s.Objects.Runtime, s.methodName(cls, sel)
	library := builtin.Foundation
	if s.System.IsPlaceholder(cls) {
		library, _ = s.System.PlaceholderLibrary(cls)
	}
	body := func(t *cpu.Thread) error { return s.CallMethod(t, name) }
	// Careful swizzlers compare the encodings of the method and the hook, as text.
	types = encoding.ARM64().WithOffsets(types)
	return rt.AddSupplied(cls, layout.MethodValue{
		Sel: sel, Types: s.mem.Heap.NewCString(nil, types), IMP: rt.Machine.NewTrap(library, name, body).Addr,
	})
}

// ownMethods has the classes for which the user's images implement each selector.
// Last colons are dropped, since SDKs are careless of them in markers that are never sent.
type ownMethods struct {
	bySelector map[string]classList
	read       imagesRead
}

type classList []layout.Class

func (list classList) includes(wanted func(layout.Class) bool) bool {
	return slices.ContainsFunc(list, func(c layout.Class) bool { return c != 0 && wanted(c) })
}

func (o *ownMethods) implementors(rt *objc.Runtime, selector string) classList {
	if o.read == nil {
		o.bySelector, o.read = map[string]classList{}, imagesRead{}
	}
	for _, image := range o.read.unread(rt) {
		rt.EachCompiledMethod(image, func(method objc.CompiledMethod) {
			if name := strings.TrimRight(method.Name(rt.Mem), ":"); method.Class == 0 || !method.Class.IsStub(rt.Mem) {
				o.bySelector[name] = append(o.bySelector[name], method.Class)
			}
		})
	}
	return o.bySelector[strings.TrimRight(selector, ":")]
}
