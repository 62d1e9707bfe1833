package debuglog

import (
	"cmp"
	"strings"

	"github.com/premain-go/premain/internal/event"
)

func (l *logger) exceptions() {
	l.Exception.Observe(func(e event.Exception) {
		switch e.Step {
		case event.ExceptionThrown:
			l.printf("EXCEPTIONS: throwing object %v, a %s", e.Subject, cmp.Or(e.Class.Name, "nil"))
		case event.ExceptionRethrown:
			l.line("EXCEPTIONS: rethrowing current exception")
		case event.ClauseMatched, event.ClauseSkipped:
			l.printf("EXCEPTIONS: %scatch(%s)", when(e.Step == event.ClauseSkipped, "skipping "), cmp.Or(e.Class.Name, "id"))
		case event.CatchBegan:
			l.printf("EXCEPTIONS: handling exception %v at %v", e.Subject, e.Thread.Caller())
		case event.CatchEnded:
			l.line("EXCEPTIONS: finishing handler")
		case event.ExceptionReleased:
			l.printf("EXCEPTIONS: releasing completed exception (object %v, a %s)", e.Subject, cmp.Or(e.Class.Name, "nil"))
		case event.ExceptionUncaught:
			l.line("EXCEPTIONS: terminating")
		}
	})
}

func (l *logger) exceptionThrows() {
	l.Exception.Observe(func(e event.Exception) {
		if e.Step == event.ExceptionThrown {
			l.printf("EXCEPTIONS: throwing object %v, a %s, from\n%s", e.Subject, cmp.Or(e.Class.Name, "nil"),
				strings.TrimSuffix(l.Backtrace(e.Thread), "\n"))
		}
	})
}

func (l *logger) altHandlers() {
	l.Exception.Observe(func(e event.Exception) {
		switch e.Step {
		case event.AltHandlerAdded:
			l.printf("ALT HANDLERS: installing alt handler %v", e.Subject)
		case event.AltHandlerRemoved:
			l.printf("ALT HANDLERS: removing alt handler %v", e.Subject)
		case event.AltHandlerCalled:
			l.printf("ALT HANDLERS: calling alt handler %v", e.Subject)
		}
	})
}
