// Package standin makes up what the absent system would answer, so that code in
// the sandbox takes the paths that it takes on a device.
//
// A system class gets its methods as they are searched for. A call of an absent
// function or method returns a harmless value, and is announced as an assumption.
package standin

import (
	"regexp"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system"
	"github.com/premain-go/premain/internal/system/builtin"
	"github.com/premain-go/premain/internal/system/foundation"
	"github.com/premain-go/premain/internal/system/index"
)

// Config is what the stand-ins need of their process.
type Config struct {
	Objects    *object.Manager
	Foundation *foundation.Library
	System     *system.System
	Events     *event.System
	// OSVersion is that of the device; it is not 0.
	OSVersion macho.Version
	// Launched reports whether main would have begun.
	Launched func() bool
	// DictionaryAt reads a property list of the app's, or gives nil.
	DictionaryAt func(c foundation.Call, path string) object.ID
}

// StandIn stands in for the system of one launch in the sandbox, where one thread
// runs at a time.
type StandIn struct {
	Config
	mem *mem.Space
	// names is the index of iOS, whose names mean the same on other platforms.
	names index.Index
	// own is what the user's images implement.
	own     ownMethods
	types   hookTypes
	named   namedSelectors
	guesses int
	// shared has the objects that class methods such as +sharedSession return.
	shared    map[string]object.ID
	demangled map[string]string
	// patterns has nil for an NSRegularExpression that Go cannot compile.
	patterns map[object.ID]*regexp.Regexp
}

// New makes the stand-ins. It leaves guest memory alone.
func New(config Config) *StandIn {
	return &StandIn{
		Config: config, mem: config.Objects.Mem, names: index.For(macho.IOS),
		shared: map[string]object.ID{}, demangled: map[string]string{}, patterns: map[object.ID]*regexp.Regexp{},
	}
}

// CallFunction is what an absent C function does.
func (s *StandIn) CallFunction(t *cpu.Thread, name string) error {
	if known := s.swiftFunction(name); known != nil {
		return known(t)
	}
	s.Events.Assumed.Emit(s.readable(name))
	if isCxxConstructor(name) {
		return t.Return(t.Arg(0))
	}
	if err := s.Foundation.Do(t, func(c foundation.Call) { s.announceFunction(c, name) }); err != nil {
		return err
	}
	if answer := functionAnswer(name); answer != nil {
		return answer(t)
	}
	known, _ := s.names.Symbol("_" + name)
	if known.Value.Kind != index.Object || !strings.Contains(name, "Create") {
		return s.returnMadeUp(t, known.Value)
	}
	// Callers seldom expect these to fail, and CFRelease does not take NULL.
	known.Value.Nullable = false
	made, err := s.madeUp(t, known.Value)
	if made == 0 && err == nil {
		made, err = s.instanceOf(t, layout.Class(s.System.Placeholder(builtin.Foundation, "_OBJC_CLASS_$___NSCFType")))
	}
	return returnObject(t, made, err)
}

func (s *StandIn) readable(symbol string) string {
	const maxLengthBits = 10
	if s.demangled[symbol] == "" {
		s.demangled[symbol] = demangle.Filter(symbol, demangle.NoParams, demangle.NoTemplateParams, demangle.MaxLength(maxLengthBits))
	}
	return s.demangled[symbol]
}

// isCxxConstructor is true of destructors too. On arm64 both return this.
func isCxxConstructor(name string) bool {
	if !strings.HasPrefix(name, "_ZN") {
		return false
	}
	for _, mark := range [...]string{"C1E", "C2E", "D1E", "D2E"} {
		if strings.Contains(name, mark) {
			return true
		}
	}
	return false
}

// CallMethod is what an absent method does. name is such as "-[UIView frame]".
func (s *StandIn) CallMethod(t *cpu.Thread, name string) error {
	if known := s.knownMethod(name); known != nil {
		return s.Foundation.Do(t, known)
	}
	owner, selector, _ := strings.Cut(strings.TrimSuffix(name[2:], "]"), " ")
	s.Events.Assumed.Emit(name)
	if err := s.Foundation.Do(t, func(c foundation.Call) { s.announceMethod(c, name, selector) }); err != nil {
		return err
	}
	if answer := s.methodAnswer(name); answer != nil {
		return s.Foundation.Do(t, func(c foundation.Call) { c.Check(c.ReturnPtr(answer(c))) })
	}
	var method index.Method
	if class, ok := s.names.Class(owner); ok {
		method, _ = class.Lookup(selector, name[0] == '+')
	}
	self := t.Ptr(0)
	switch {
	case method.Result.Kind == index.Bool && canFail(selector):
		return t.ReturnBool(true)
	case name[0] == '+':
		made, err := s.classResult(t, name, selector, method)
		return returnObject(t, made, err)
	case isInitializer(selector) && !s.isFoundations(s.Objects.GetClass(self)):
		return t.ReturnPtr(self)
	case !s.Objects.IsTagged(self) && s.isObjectSetter(owner, selector):
		return s.Objects.Associate(t, self, mem.Addr(s.Objects.Sel(getterOf(selector))), t.Ptr(2), object.PolicyOwns)
	case method.Result.Kind == index.Object && !strings.Contains(selector, ":"):
		return s.returnProperty(t, selector, method.Result)
	}
	return s.returnMadeUp(t, method.Result)
}

// canFail is true of a method whose BOOL says whether it worked. Such methods work.
func canFail(selector string) bool {
	return strings.HasSuffix(selector, "rror:") || strings.HasPrefix(selector, "write") || strings.HasPrefix(selector, "create")
}

// classResult is an instance if the method looks like a factory, and always the
// same one if it looks like a singleton's.
func (s *StandIn) classResult(t *cpu.Thread, name, selector string, method index.Method) (made object.ID, err error) {
	result := method.Result
	switch {
	case name == "+[UIApplication sharedApplication]" && !s.Launched():
		return 0, nil
	case s.shared[name] != 0:
		return s.Objects.Retain(t, s.shared[name])
	case result.Kind == index.Self, result.Class != 0 && result.Class == method.Class, method.Class == 0 && isSingleton(selector):
		// The receiver may be a subclass.
		made, err = s.instanceOf(t, layout.Class(t.Ptr(0)))
	default:
		made, err = s.madeUp(t, result)
	}
	if isSingleton(selector) {
		s.shared[name] = made
	}
	return made, err
}

// getterOf is "delegate" for "setDelegate:", and "" for what is no setter.
func getterOf(selector string) string {
	name, ok := strings.CutPrefix(selector, "set")
	if !ok || strings.IndexByte(name, ':') != len(name)-1 || len(name) < 2 {
		return ""
	}
	return strings.ToLower(name[:1]) + name[1:len(name)-1]
}

func (s *StandIn) isObjectSetter(owner, selector string) bool {
	class, ok := s.names.Class(owner)
	if !ok || getterOf(selector) == "" {
		return false
	}
	getter, _ := class.Lookup(getterOf(selector), false)
	return getter.Result.Kind == index.Object
}

// returnProperty gives what was set, so that code finds the delegate that it gave.
func (s *StandIn) returnProperty(t *cpu.Thread, getter string, value index.Value) error {
	set, _, err := s.Objects.Associated(t, t.Ptr(0), mem.Addr(s.Objects.Sel(getter)))
	if set == 0 && err == nil {
		return s.returnMadeUp(t, value)
	}
	// The name may be one that makes the caller the owner.
	if err == nil {
		set, err = s.Objects.Retain(t, set)
	}
	return returnObject(t, set, err)
}

func isInitializer(selector string) bool {
	rest, ok := strings.CutPrefix(strings.TrimLeft(selector, "_"), "init")
	return ok && (rest == "" || rest[0] < 'a' || rest[0] > 'z')
}

func isSingleton(selector string) bool {
	for _, prefix := range [...]string{"shared", "default", "standard", "main", "current"} {
		if strings.HasPrefix(selector, prefix) && !strings.Contains(selector, ":") {
			return true
		}
	}
	return false
}

// returnObject clears the other registers of a result, whose type may be any.
func returnObject(t *cpu.Thread, obj object.ID, err error) error {
	if err == nil {
		err = t.ReturnZero()
		t.X[0] = uint64(obj)
	}
	return err
}

func (s *StandIn) returnMadeUp(t *cpu.Thread, value index.Value) error {
	made, err := s.madeUp(t, value)
	return returnObject(t, made, err)
}

// madeUp is zero, unless the value is an object of a known class that is never nil.
func (s *StandIn) madeUp(t *cpu.Thread, value index.Value) (object.ID, error) {
	if value.Kind != index.Object || value.Class == 0 || value.Nullable {
		return 0, nil
	}
	cls := s.Objects.ClassNamed(value.Class.Name())
	if cls == 0 {
		cls = s.System.Class(value.Class.Name())
	}
	return s.instanceOf(t, cls)
}

// instanceOf makes an object that is never freed, since who owns it is not known.
func (s *StandIn) instanceOf(t *cpu.Thread, cls layout.Class) (obj object.ID, err error) {
	rt := s.Objects.Runtime
	if cls == 0 {
		return 0, nil
	}
	if err = rt.Initialize(t, cls, 0); err != nil {
		return 0, err
	}
	if s.isFoundations(cls) {
		obj, err = s.emptyValue(t, cls)
	} else {
		obj, err = s.Objects.CreateInstance(t, cls, 0)
	}
	if err != nil {
		return 0, err
	}
	return s.Objects.Retain(t, obj)
}

// emptyValue is an empty string or collection. Of Foundation's other classes it is nil.
func (s *StandIn) emptyValue(t *cpu.Thread, cls layout.Class) (object.ID, error) {
	rt := s.Objects.Runtime
	switch strings.Replace(rt.Name(cls), "Mutable", "", 1) {
	case "NSString", "NSArray", "NSDictionary", "NSSet", "NSData", "NSDate":
		obj, err := rt.Send(t, cls.Addr(), rt.Sel("new"))
		return object.ID(obj), err
	case "NSNumber":
		obj, err := rt.Send(t, cls.Addr(), rt.Sel("numberWithInt:"), 0)
		return object.ID(obj), err
	}
	return 0, nil
}
