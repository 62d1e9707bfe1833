package libcxx

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/unwind"
)

// Language tells the built-in personality routines apart, by their names.
type Language string

// The built-in personality routines.
const (
	C          Language = "__gcc_personality_v0"
	Cxx        Language = "__gxx_personality_v0"
	ObjectiveC Language = "__objc_personality_v0"
)

// Language is that of the frame's personality routine, if it is built in.
func (f *Frame) Language(m *cpu.Machine) (Language, bool) {
	if trap := m.TrapAt(f.Site.Personality); trap != nil {
		language := Language(trap.Name)
		return language, language == ObjectiveC || language == Cxx || language == C
	}
	return "", false
}

// Personality is a language's routine as guest code calls it, which the routines
// of other languages do for the cases that they leave to C++.
func (r *Runtime) Personality(language Language) cpu.Func {
	return func(t *cpu.Thread) error {
		answer, err := r.decide(t, language, actions(t.Arg(1)), header(t.Ptr(3)), r.context(t, 4))
		if err != nil {
			return err
		}
		return t.ReturnInt(int(answer))
	}
}

func (r *Runtime) decide(t *cpu.Thread, language Language, asked actions, h header, f *Frame) (reason, error) {
	if language == ObjectiveC && asked&cleanupPhase != 0 && r.objects.Leaving != nil {
		if err := r.objects.Leaving(t, f.Extent()); err != nil {
			return 0, err
		}
	}
	switch call := &f.Site.Call; {
	case call.Err != nil:
		return 0, f.failure(call.Err)
	case !call.Listed && f.Site.LSDA != 0 && language != C:
		return 0, r.terminateWith(t, h)
	case call.Pad == 0:
	case asked&searchPhase != 0:
		if _, found, err := r.choose(t, h, call.Clauses); found || err != nil {
			return handlerFound, err
		}
	case asked&handlerFrame != 0 && r.isNative(h):
		return f.land(h, int64(int32(r.mem.U32(exceptionOf(h).field(exceptionSelector))))), nil
	case asked&handlerFrame != 0:
		// A foreign exception has no room in which to remember the choice.
		selector, _, err := r.choose(t, h, call.Clauses)
		return f.land(h, selector), err
	case call.Cleanup:
		return f.land(h, 0), nil
	}
	return continueUnwind, nil
}

// land aims the frame at its landing pad, which gets its two values as a
// function's results would come.
func (f *Frame) land(h header, selector int64) reason {
	*f.Register(0), *f.Register(1), f.PC = uint64(h), uint64(selector), f.Site.Call.Pad
	return installContext
}

// choose finds the first clause that takes the exception. A native exception
// remembers the choice, and the value that the clause's variable will get.
func (r *Runtime) choose(t *cpu.Thread, h header, clauses []unwind.Clause) (selector int64, found bool, err error) {
	if !r.isNative(h) {
		for _, clause := range clauses {
			if clause.Type == 0 {
				return clause.Selector, true, nil
			}
		}
		return 0, false, nil
	}
	e := exceptionOf(h)
	thrown := r.thrownValue(e)
	for i := range clauses {
		value, found, err := r.takes(t, &clauses[i], r.typeOf(e), thrown)
		if err != nil {
			return 0, false, err
		}
		if found {
			r.mem.SetU32(e.field(exceptionSelector), uint32(clauses[i].Selector))
			r.mem.SetPtr(e.field(exceptionAdjusted), value)
			return clauses[i].Selector, true, nil
		}
	}
	return 0, false, nil
}

func (r *Runtime) takes(t *cpu.Thread, clause *unwind.Clause, thrown typeInfo, value mem.Addr) (mem.Addr, bool, error) {
	if clause.Type != 0 {
		return r.canCatch(t, r.typeAt(clause.Type), thrown, value)
	}
	for _, allowed := range clause.Allowed {
		if _, passes, err := r.canCatch(t, r.typeAt(allowed), thrown, value); passes || err != nil {
			return 0, false, err
		}
	}
	return value, true, nil
}
