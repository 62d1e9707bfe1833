package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/cpu/arm64"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/system/foundation"
)

// A failure is a crash only if a device would have it too. So it must be of a kind
// that the sandbox does not cause, and no made-up value may have led to it:
// neither one that the code was given, nor one that earlier code left behind.

func (s *Sandbox) observeDoubts() {
	system, loader := &s.Events.System, &s.Events.Loader
	system.Assumed.Observe(func(name string) {
		s.affect(func(r *run) { r.partial = true })
		s.doubt(name)
	})
	system.Request.Observe(func(e event.Request) {
		if e.MadeUp {
			s.doubt(strings.TrimSuffix(e.Function+"("+s.Display(e.Argument)+")", "()"))
		}
	})
	s.Events.Runtime.ClassNotFound.Observe(func(name string) { s.doubt("the lookup of class " + name) })
	s.Events.Runtime.Unsure.Observe(s.doubt)
	loader.UncheckedSymbol.Observe(func(e event.MissingSymbol) {
		if e.Scope == event.Dlsym {
			s.doubt("dlsym(" + strings.TrimPrefix(e.Symbol, "_") + ")")
		}
	})
	loader.Attempted.Observe(func(e event.LibraryAttempt) {
		if e.Refusal == event.OutOfReach {
			s.doubt("dlopen(" + e.Path + ")")
		}
	})
	s.Events.Runtime.Exception.Observe(func(e event.Exception) {
		if r := s.current(); r != nil && e.Step == event.ExceptionUncaught {
			r.thrown = e.Subject
		}
	})
	loader.MissingLibrary.Observe(func(e event.MissingLibrary) { s.gap = e.Path + " is missing" })
	loader.Encrypted.Observe(func(e event.EncryptedImage) { s.gap = e.Image.Name + " is encrypted" })
}

// affect applies to the running code, and to the code that is waiting for it.
func (s *Sandbox) affect(mark func(*run)) {
	for _, thread := range [...]uint64{s.scheduler.Running(), mainThread} {
		for r := s.innermost[thread]; r != nil; r = r.outer {
			mark(r)
		}
	}
}

func (s *Sandbox) doubt(what string) {
	what = strings.Clone(what)
	s.affect(func(r *run) { r.doubt = what })
}

// judge tells how a run ended that failed with err.
func (s *Sandbox) judge(r *run, err error, end *event.InitializerEnded) {
	if is[unsentError](err) {
		end.Outcome, end.Cause = event.NotRun, err.Error()
		return
	}
	if crash, ok := errors.AsType[*cpu.Crash](err); ok {
		end.Backtrace = crash.Frames
	}
	cause, isCrash := s.describe(r, err)
	end.Outcome, end.Cause = event.Stopped, cause
	if isCrash {
		if excuse := s.excuse(r, cause, end.Backtrace); excuse != "" {
			end.Cause += ", but " + excuse
		} else {
			end.Outcome = event.Crashed
		}
	}
	if end.Outcome == event.Stopped {
		r.unfinished = end.Backtrace
		s.doubt(cmp.Or(r.doubt, "code that was stopped"))
	}
}

// describe gives the cause of a failure, and whether it is of a kind that ends a
// process on a device too.
func (s *Sandbox) describe(r *run, err error) (cause string, isCrash bool) {
	crash, located := errors.AsType[*cpu.Crash](err)
	fault, faulted := errors.AsType[*mem.Fault](err)
	switch {
	case errors.Is(err, cpu.ErrBudget) && r.effects > maxEffects:
		return "it queued work or changed classes without end", false
	case errors.Is(err, cpu.ErrBudget):
		return fmt.Sprintf("it was still running after %d million instructions", r.budget/1_000_000), false
	case located && crash.IsStackOverflow():
		return "it overflowed its stack", false
	case faulted:
		// A device maps nothing at the lowest addresses. What it has elsewhere is not known.
		const pageZero = 1 << 32
		return err.Error(), fault.Cause == nil && fault.Addr < pageZero
	case is[*arm64.UnknownInstructionError](err), !is[*cpu.Signal](err):
		return err.Error(), false
	}
	cause = err.Error()
	if r.thrown != 0 {
		cause = s.describeThrown(r)
	} else if is[*objc.FatalError](err) {
		cause = "the Objective-C runtime aborted: " + cause
	}
	// An address would differ after a rebuild.
	return regexp.MustCompile(`( sent to (instance|class))? 0x[0-9a-f]{8,}`).ReplaceAllString(cause, ""), true
}

func (s *Sandbox) describeThrown(r *run) string {
	cause := "uncaught exception"
	r.thread.SetBudget(lastBudget)
	// If the object is damaged, the cause stays as far as it got.
	_ = s.Foundation.Do(r.thread, func(c foundation.Call) {
		if !s.Objects.GetClass(r.thrown).DescendsFrom(c.Mem, s.Objects.ClassNamed("NSException")) {
			cause += " of class " + s.Objects.ClassNameOf(r.thrown)
			return
		}
		cause += " " + c.Text(c.Send(r.thrown, "name"))
		if reason := c.Text(c.Send(r.thrown, "reason")); reason != "" {
			cause += ": " + reason
		}
	})
	return cause
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// excuse is why a device might not have the crash, or "".
func (s *Sandbox) excuse(r *run, cause string, backtrace []mem.Addr) string {
	if r.doubt != "" {
		return "only after " + r.doubt + ", whose result was made up"
	}
	if len(backtrace) > 0 && s.mayBeSwift(backtrace[0]) {
		return "it may be Swift code, which ran without the Swift runtime"
	}
	if selector := unrecognizedIn(cause); selector != "" {
		image := s.Loader.ImageAt(r.Image)
		switch {
		case strings.HasPrefix(selector, "_") || selector == "className" || selector == "isEqualTo:":
			return "the system's NSObject may have that method"
		case s.gap != "":
			return s.gap + ", and may have a category with that method"
		case image != nil && image.Static:
			return "another library of the app may have a category with that method"
		}
	}
	return s.inheritedDoubt(r, unrecognizedIn(cause))
}

func (s *Sandbox) mayBeSwift(pc mem.Addr) bool {
	symbol := s.Loader.Symbolize(pc)
	isUnnamed := symbol.Name == "" && symbol.Image != nil
	return strings.HasPrefix(symbol.Name, "$s") || isUnnamed && symbol.Image.Section("__TEXT", "__swift5_typeref").Size() > 0
}

// unrecognizedIn is the selector in the message of an unrecognized one, or "".
func unrecognizedIn(cause string) string {
	method, _, found := strings.Cut(cause, "]: unrecognized selector")
	if !found {
		return ""
	}
	return method[strings.LastIndexByte(method, ' ')+1:]
}
