package libobjc

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/builtin"
)

// A send finds the method and jumps to it, so the method gets the caller's own
// registers and stack, and returns straight to the caller. The variants differ in
// where the receiver is, where the search begins, and what a nil receiver gives.

// resultKind is where a method leaves its result. On arm64 all are inRegisters.
type resultKind uint8

const (
	inRegisters resultKind = iota
	// inMemory puts the address for the result first, before the receiver.
	inMemory
	onX87
	pairOnX87
)

// suffix ends the names of the kind's functions.
func (k resultKind) suffix() string { return [...]string{"", "_stret", "_fpret", "_fp2ret"}[k] }

// self is the index of the receiver's argument. The selector follows it.
func (k resultKind) self() int {
	if k == inMemory {
		return 1
	}
	return 0
}

// A finder gives the method, and leaves the arguments as the method needs them.
type finder func(t *cpu.Thread, kind resultKind) (mem.Addr, error)

func (l *Library) sendFuncs() builtin.Funcs {
	funcs, kinds := builtin.Funcs{}, []resultKind{inRegisters}
	isX86 := l.rt.Machine.ABI.Arch == cpu.X86_64
	if isX86 {
		kinds = append(kinds, inMemory, onX87, pairOnX87)
	}
	add := func(variant string, kind resultKind, find finder) {
		name, send := "objc_msgSend"+variant+kind.suffix(), jumping(kind, find)
		funcs[name], funcs[name+"_debug"] = send, send
		funcs["objc_msgLookup"+variant+kind.suffix()] = lookingUp(kind, find)
		if isX86 {
			funcs[name+"_fixup"], funcs[name+"_fixedup"] = unrepairedMessageRef, throughMessageRef(kind, send)
		}
	}
	for _, kind := range kinds {
		add("", kind, l.findForReceiver)
		funcs["_objc_msgNil"+kind.suffix()] = l.nilMethod(kind)
		if kind <= inMemory {
			add("Super2", kind, l.findAboveClass)
			funcs["objc_msgSendSuper"+kind.suffix()] = jumping(kind, l.findFromClass)
			funcs["method_invoke"+kind.suffix()] = jumping(kind, l.findInMethod)
			funcs["_objc_msgForward"+kind.suffix()] = l.forwarding(kind)
		}
	}
	funcs["objc_msgSend"], funcs["objc_msgSend_noarg"] = l.msgSend, l.msgSend
	funcs["objc_setForwardHandler"] = func(t *cpu.Thread) error {
		l.objects.ForwardHandler.Set(t.RegisterArg(0))
		l.objects.ForwardStretHandler.Set(t.RegisterArg(1))
		return nil
	}
	return funcs
}

// msgSend is the commonest variant. An engine may serve its cache hits itself.
func (l *Library) msgSend(t *cpu.Thread) error {
	if t.RegisterArg(0) == 0 {
		return t.ReturnZero()
	}
	return jump(t, inRegisters, l.findForReceiver)
}

func jump(t *cpu.Thread, kind resultKind, find finder) error {
	imp, err := find(t, kind)
	if err != nil {
		return err
	}
	return t.Jump(imp)
}

func jumping(kind resultKind, find finder) cpu.Func {
	return func(t *cpu.Thread) error { return jump(t, kind, find) }
}

// lookingUp returns the method in a register that carries no argument.
func lookingUp(kind resultKind, find finder) cpu.Func {
	return func(t *cpu.Thread) error {
		imp, err := find(t, kind)
		if t.ABI.Arch == cpu.ARM64 {
			t.X[cpu.X17] = uint64(imp)
		} else {
			t.X[cpu.R11] = uint64(imp)
		}
		return err
	}
}

// throughMessageRef is for old x86-64 code, which passes a pair of function and selector.
func throughMessageRef(kind resultKind, send cpu.Func) cpu.Func {
	return func(t *cpu.Thread) error {
		t.SetArg(kind.self()+1, t.Mem.U64(t.RegisterArg(kind.self()+1)+8))
		return send(t)
	}
}

func unrepairedMessageRef(*cpu.Thread) error {
	return &cpu.Signal{Number: cpu.SIGTRAP, Reason: "a message reference outside __objc_msgrefs was called"}
}

func (l *Library) findForReceiver(t *cpu.Thread, kind resultKind) (mem.Addr, error) {
	obj := t.RegisterArg(kind.self())
	cls := l.objects.GetClass(obj)
	if cls == 0 {
		return l.rt.System.Symbol("_objc_msgNil" + kind.suffix()), nil
	}
	return l.find(t, kind, obj, cls)
}

// findFromClass takes a pair of receiver and class (objc_super). The receiver may be nil.
func (l *Library) findFromClass(t *cpu.Thread, kind resultKind) (mem.Addr, error) {
	pair := t.RegisterArg(kind.self())
	return l.find(t, kind, l.mem.Ptr(pair), layout.Class(l.mem.Ptr(pair+8)))
}

// findAboveClass is what compilers use for super. It is given the method's own
// class, so that the superclass need not be known when the code is built.
func (l *Library) findAboveClass(t *cpu.Thread, kind resultKind) (mem.Addr, error) {
	pair := t.RegisterArg(kind.self())
	return l.find(t, kind, l.mem.Ptr(pair), layout.Class(l.mem.Ptr(pair+8)).Superclass(l.mem))
}

func (l *Library) find(t *cpu.Thread, kind resultKind, obj mem.Addr, cls layout.Class) (mem.Addr, error) {
	imp, err := l.rt.Dispatch(t, obj, selArg(t, kind.self()+1), cls)
	t.SetArg(kind.self(), uint64(obj))
	if kind == inMemory && imp == l.rt.Forwarder {
		imp = l.rt.System.Symbol("_objc_msgForward_stret")
	}
	return imp, err
}

// findInMethod takes a Method in place of the selector.
func (l *Library) findInMethod(t *cpu.Thread, kind resultKind) (mem.Addr, error) {
	method := layout.Method(t.Arg(kind.self() + 1))
	t.SetArg(kind.self()+1, uint64(method.Sel(l.mem)))
	return l.rt.IMP(method), nil
}

// nilMethod is what a message to nil runs. Memory for a result is the caller's to clear.
func (l *Library) nilMethod(kind resultKind) cpu.Func {
	if kind == inMemory {
		return returnFirst
	}
	return func(t *cpu.Thread) error {
		t.ResultOnX87 = kind == onX87
		if err := t.ReturnZero(); kind != pairOnX87 {
			return err
		}
		code, err := l.x87Zeroes()
		if err != nil {
			return err
		}
		return t.Jump(code)
	}
}

func (l *Library) mapX87Zeroes() (mem.Addr, error) {
	const fldz, ret = "\xd9\xee", "\xc3"
	code, err := l.mem.Reserve(mem.PageSize)
	if err != nil {
		return 0, err
	}
	return code, l.mem.MapCopy(code, mem.PageSize, []byte(fldz+fldz+ret), mem.Read|mem.Exec)
}

// forwarding is where a message with no method goes. -forwardInvocation: and the
// rest are the business of the handler, which Foundation installs.
func (l *Library) forwarding(kind resultKind) cpu.Func {
	handler := &l.objects.ForwardHandler
	if kind == inMemory {
		handler = &l.objects.ForwardStretHandler
	}
	return func(t *cpu.Thread) error {
		if forward := handler.Get(); forward != 0 {
			return t.Jump(forward)
		}
		obj := t.RegisterArg(kind.self())
		return l.rt.Fatalf("%s: unrecognized selector sent to instance %v (no message forward handler is installed)",
			l.messageName(obj, selArg(t, kind.self()+1)), obj)
	}
}
