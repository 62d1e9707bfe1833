package libcxx

import (
	"errors"
	"fmt"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/unwind"
)

// An exception is raised in two phases. The first only looks: it walks up the
// stack and asks each function's personality routine whether it would catch. If
// none would, the program ends with its stack intact, which is why a crash report
// shows the throw. The second phase walks again and really leaves the frames,
// stopping in each that has destructors to run; those end in _Unwind_Resume,
// which carries the phase on.
//
// The first phase sees through built-in frames. The second cannot jump over them,
// for they are Go frames with work of their own to undo. So it travels as an
// error, a cpu.Transfer, and takes up its walk in each built-in that it leaves.

// header is an _Unwind_Exception, the part of an exception that all languages share.
type header mem.Addr

const (
	headerClass   = 0
	headerCleanup = 8
	// headerTarget is the stack pointer of the frame that will catch.
	headerTarget = 24
	headerSize   = 32
)

func (h header) field(offset mem.Addr) mem.Addr { return mem.Addr(h) + offset }

// actions is an _Unwind_Action: what a personality routine is asked.
type actions uint32

const (
	searchPhase  actions = 1
	cleanupPhase actions = 2
	handlerFrame actions = 4
)

// reason is an _Unwind_Reason_Code.
type reason int32

const (
	foreignCaught  reason = 1
	endOfStack     reason = 5
	handlerFound   reason = 6
	installContext reason = 7
	continueUnwind reason = 8
)

// Frame is a frame that an exception passes: an _Unwind_Context.
type Frame struct {
	unwind.Cursor
	Site *unwind.Site
}

// inFlight is an exception in its second phase.
type inFlight struct {
	runtime *Runtime
	header  header
}

func (*inFlight) Error() string { return "an exception was thrown" }

// search is the first phase. It reports whether some frame will catch.
func (r *Runtime) search(t *cpu.Thread, h header) (bool, error) {
	var f Frame
	f.Start(r.config.Unwinder, t)
	for {
		for f.InBuiltin() {
			if f.Depth() == r.threads.Of(t).catchingDepth {
				r.mem.SetPtr(h.field(headerTarget), 0)
				return true, nil
			}
			if f.LeaveBuiltin() == 0 {
				return false, nil
			}
		}
		if f.Site = f.Cursor.Site(); f.Site.Personality != 0 {
			switch answer, err := r.consult(t, searchPhase, h, &f); {
			case err != nil:
				return false, err
			case answer == handlerFound:
				r.mem.SetPtr(h.field(headerTarget), f.SP())
				return true, nil
			case answer != continueUnwind:
				return false, nil
			}
		}
		if err := f.Step(f.Site); errors.Is(err, unwind.ErrNoInfo) {
			return false, nil
		} else if err != nil {
			return false, f.failure(err)
		}
		if err := t.Spend(costOfFrame); err != nil {
			return false, err
		}
	}
}

// try is Thread.Call within a catch (...) that does nothing.
func (r *Runtime) try(t *cpu.Thread, target mem.Addr, args ...uint64) (result uint64, threw bool, err error) {
	state := r.threads.Of(t)
	outer := state.catchingDepth
	state.catchingDepth = len(t.Suspended()) + 1
	result, err = t.Call(target, args...)
	state.catchingDepth = outer
	if e, ok := errors.AsType[*inFlight](err); ok {
		r.beginCatch(t, e.header)
		return 0, true, r.EndCatch(t)
	}
	return result, false, err
}

// costOfFrame is what unwinding one frame counts as, in instructions.
const costOfFrame = 50

func (f *Frame) failure(cause error) error {
	return fmt.Errorf("an exception cannot leave the function at %v: %w", f.Site.Function, cause)
}

// unwinding starts or resumes the second phase.
func (r *Runtime) unwinding(t *cpu.Thread, h header) error {
	// The heap hands out the same block again, so a loop that throws allocates once.
	state := r.threads.Of(t)
	if state.latest == nil || state.latest.header != h {
		state.latest = &inFlight{runtime: r, header: h}
	}
	return state.latest
}

// Continue implements cpu.Transfer.
func (e *inFlight) Continue(t *cpu.Thread) error {
	r := e.runtime
	target := r.mem.Ptr(e.header.field(headerTarget))
	var f Frame
	for f.Start(r.config.Unwinder, t); !f.InBuiltin(); {
		if f.Site = f.Cursor.Site(); f.Site.Personality != 0 {
			asked := cleanupPhase
			if f.SP() == target {
				asked |= handlerFrame
			}
			switch answer, err := r.consult(t, asked, e.header, &f); {
			case err != nil:
				return err
			case answer == installContext:
				return f.Install(f.Site)
			case answer != continueUnwind || asked&handlerFrame != 0:
				return f.failure(errors.New("its personality routine failed"))
			}
		}
		if err := f.Step(f.Site); err != nil {
			return f.failure(err)
		}
	}
	return e
}

// consult asks a frame's personality routine. Built-in ones need no call.
func (r *Runtime) consult(t *cpu.Thread, asked actions, h header, f *Frame) (reason, error) {
	if language, ok := f.Language(t.Machine); ok {
		return r.decide(t, language, asked, h, f)
	}
	const version = 1
	return r.withContext(t, f, func(context uint64) (uint64, error) {
		return t.Call(f.Site.Personality, version, uint64(asked), r.mem.U64(h.field(headerClass)), uint64(h), context)
	})
}

// withContext lends a frame to guest code, under a number that stands for the
// address of an _Unwind_Context. It lends a copy, so that frames stay on Go's stack.
func (r *Runtime) withContext(t *cpu.Thread, f *Frame, call func(context uint64) (uint64, error)) (reason, error) {
	state, lent := r.threads.Of(t), *f
	depth := len(state.contexts)
	state.contexts = append(state.contexts, &lent)
	answer, err := call(uint64(depth + 1))
	state.contexts, *f = state.contexts[:depth], lent
	return reason(answer), err
}

// context is the frame that withContext lent under the number in an argument.
func (r *Runtime) context(t *cpu.Thread, argument int) *Frame {
	contexts, index := r.threads.Of(t).contexts, t.Arg(argument)-1
	if index >= uint64(len(contexts)) {
		panic(&mem.Fault{Addr: t.Ptr(argument), Need: mem.Read})
	}
	return contexts[index]
}
