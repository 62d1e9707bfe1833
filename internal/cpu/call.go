package cpu

import (
	"errors"

	"github.com/premain-go/premain/internal/mem"
)

// Arguments are those of a call that needs more than integer registers.
type Arguments struct {
	// Ints and Floats must fit the registers.
	Ints   []uint64
	Floats []Vector
	Stack  []byte
	// Indirect is arm64's x8. On x86-64 that address is the first of Ints.
	Indirect mem.Addr
}

// Results are all the registers in which a function may return a value.
type Results struct {
	Ints   [2]uint64
	Floats [4]Vector
}

// Call runs the guest or built-in function at target on this thread, with
// integer arguments that fit the registers. Afterwards, even after an error, the
// registers are as before, so the caller's own arguments survive.
func (t *Thread) Call(target mem.Addr, args ...uint64) (uint64, error) {
	t.suspend()
	err := t.run(target, args, nil)
	result := t.X[0]
	t.resume()
	return result, err
}

// CallWith is Call for any prototype.
func (t *Thread) CallWith(target mem.Addr, args Arguments) (Results, error) {
	t.suspend()
	defer t.resume()
	copy(t.V[:floatArgCount], args.Floats)
	if t.ABI.Arch == ARM64 {
		t.X[X8] = uint64(args.Indirect)
	} else {
		t.X[RAX] = uint64(len(args.Floats))
	}
	err := t.run(target, args.Ints, args.Stack)
	return Results{Ints: [2]uint64(t.X[:2]), Floats: [4]Vector(t.V[:4])}, err
}

// Suspended is the registers with which each built-in that is now waiting in
// Call was entered, outermost first. A stack walk that reaches the machine's
// ReturnAddress goes on from the last one that it has not yet used. The first
// belongs to no built-in: it is where the thread began.
func (t *Thread) Suspended() []Registers { return t.suspended }

func (t *Thread) suspend() {
	depth := len(t.suspended)
	if depth == cap(t.suspended) {
		t.suspended = append(t.suspended, Registers{})
	}
	t.suspended = t.suspended[:depth+1]
	t.copyRegisters(&t.suspended[depth], &t.Registers)
}

func (t *Thread) resume() {
	depth := len(t.suspended) - 1
	t.copyRegisters(&t.Registers, &t.suspended[depth])
	t.suspended, t.jumped = t.suspended[:depth], false
}

// copyRegisters covers the vectors that hold arguments, and arm64's callee-saved
// d8 to d15. It copies in pieces that are small enough to need no call.
func (t *Thread) copyRegisters(to, from *Registers) {
	to.PC = from.PC
	copyHalf := func(x, v int) {
		*(*[8]uint64)(to.X[x:]) = [8]uint64(from.X[x:])
		*(*[8]uint64)(to.X[x+8:]) = [8]uint64(from.X[x+8:])
		*(*[4]Vector)(to.V[v:]) = [4]Vector(from.V[v:])
		*(*[4]Vector)(to.V[v+4:]) = [4]Vector(from.V[v+4:])
	}
	if copyHalf(0, 0); t.ABI.Arch == ARM64 {
		copyHalf(16, 8)
	}
}

func (t *Thread) run(target mem.Addr, args []uint64, stack []byte) error {
	err := t.execute(target, args, stack)
	for err != nil && isFresh(err) {
		// This is the innermost Go frame that sees the error, and the last moment at
		// which the registers show where it happened.
		if err = t.deliver(err); err == nil {
			err = t.proceedCatching()
		} else if isFresh(err) {
			return &Crash{Cause: err, Thread: t.ID, Stack: t.Stack, Frames: t.Backtrace()}
		}
	}
	return err
}

// isFresh reports that an error has not crossed a Call yet, and is not meant to.
func isFresh(err error) bool {
	_, isTransfer := errors.AsType[Transfer](err)
	_, isCrash := errors.AsType[*Crash](err)
	return !isTransfer && !isCrash
}

// deliver returns nil if a signal handler has dealt with the error, by returning
// or by jumping to one of the frames of the present Call.
func (t *Thread) deliver(fatal error) (err error) {
	if t.Machine.Deliver == nil {
		return fatal
	}
	defer mem.Catch(&err)
	err = t.Machine.Deliver(t, fatal)
	if transfer, ok := errors.AsType[Transfer](err); ok {
		err = transfer.Continue(t)
	}
	t.jumped = false
	return err
}

func (t *Thread) execute(target mem.Addr, args []uint64, stack []byte) (err error) {
	defer mem.Catch(&err)
	sp := (t.StackPointer() - redZone - mem.Addr(len(stack))) &^ 15
	if t.Stack.Contains(t.StackPointer()) && sp < t.Stack.Start || len(t.suspended) > maxCallDepth {
		return &mem.Fault{Addr: t.Stack.Start - 1, Need: mem.Write}
	}
	copy(t.Mem.Writable(sp, uint64(len(stack))), stack)
	t.X[t.ABI.SP&31] = uint64(sp)
	for i, arg := range args {
		t.SetArg(i, arg)
	}
	t.ABI.call(&t.Registers, t.Mem, target, t.Machine.ReturnAddress())
	return t.proceed()
}

func (t *Thread) proceedCatching() (err error) {
	defer mem.Catch(&err)
	return t.proceed()
}

// proceed runs from t.PC until the present Call returns.
func (t *Thread) proceed() error {
	m := t.Machine
	// Built-ins that call built-ins need no engine.
	for trap := m.TrapAt(t.PC); trap != nil; trap = m.TrapAt(t.PC) {
		if trap.Func == nil {
			return nil
		}
		if err := t.Spend(1); err != nil {
			return err
		}
		if err := t.Enter(trap); err != nil {
			return err
		}
	}
	if m.Engine == nil {
		return ErrNoEngine
	}
	return m.Engine.Run(t)
}

// maxCallDepth bounds the Go stack, whatever a guest does to its stack pointer.
// It is more than fits the main thread's stack.
const maxCallDepth = MainStackSize / redZone
