package libthread

import (
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/system/builtin"
)

// semaphore serves both Mach and dispatch. A signal goes straight to the thread
// that has waited longest, and is counted only if none waits.
type semaphore struct {
	object
	value     int64
	waiters   cpu.Cond
	destroyed bool
}

func (s *semaphore) signal() (woke bool) {
	if s.waiters.Signal() {
		return true
	}
	s.value++
	return false
}

func (l *Library) acquire(t *cpu.Thread, s *semaphore, deadline time.Time) (bool, error) {
	if s.value > 0 {
		s.value--
		return true, nil
	}
	return l.wait(t, &s.waiters, deadline)
}

func (l *Library) semaphoreFuncs() builtin.Funcs {
	return builtin.Funcs{
		"dispatch_semaphore_create": func(t *cpu.Thread) error {
			value := int64(t.Arg(0))
			if value < 0 {
				return t.Return(0)
			}
			return l.returnNew(t, l.classes.semaphore, &semaphore{value: value})
		},
		"dispatch_semaphore_signal": l.exclusive(func(t *cpu.Thread) error {
			return t.ReturnBool(find[*semaphore](l, t.Ptr(0)).signal())
		}),
		"dispatch_semaphore_wait": l.exclusive(func(t *cpu.Thread) error {
			acquired, err := l.acquire(t, find[*semaphore](l, t.Ptr(0)), l.deadline(t.Arg(1)))
			return returnWait(t, acquired, err)
		}),
	}
}

// returnWait ends a built-in that waited, as Mach and dispatch both do.
func returnWait(t *cpu.Thread, inTime bool, err error) error {
	switch {
	case err != nil:
		return err
	case !inTime:
		return t.Return(kernTimedOut)
	}
	return t.Return(0)
}
