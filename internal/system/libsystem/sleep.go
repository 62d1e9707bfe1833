package libsystem

import (
	"math"
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

func (l *Library) sleepFuncs() builtin.Funcs {
	return builtin.Funcs{
		"sleep": l.sleepSeconds, "nanosleep": l.nanosleep,
		"usleep": func(t *cpu.Thread) error {
			return finish(t, 0, l.sleepUntil(t, after(t, time.Duration(uint32(t.Arg(0)))*time.Microsecond)))
		},
		"pause": func(t *cpu.Thread) error { return finish(t, 0, l.sleepUntil(t, time.Time{})) },
		"mach_wait_until": func(t *cpu.Thread) error {
			numerator, denominator := timebase(t)
			uptime := time.Duration(min(t.Arg(0)/denominator, math.MaxInt64/numerator) * numerator)
			return returnErrno(t, l.sleepUntil(t, l.booted.Add(uptime)))
		},
		"alarm": l.alarmSeconds, "setitimer": l.setitimer,
	}
}

func after(t *cpu.Thread, d time.Duration) time.Time { return t.Machine.Sched.Now().Add(d) }

func until(t *cpu.Thread, deadline time.Time) time.Duration {
	return max(deadline.Sub(t.Machine.Sched.Now()), 0)
}

func wholeSeconds(d time.Duration) uint64 { return uint64((d + time.Second - 1) / time.Second) }

type sleeper struct {
	woken  cpu.Cond
	signal int
}

// sleepUntil fails with EINTR after a signal's handler. The zero deadline is never.
func (l *Library) sleepUntil(t *cpu.Thread, deadline time.Time) error {
	signals, s := &l.signals, new(sleeper)
	signals.mu.Lock()
	if signals.sleepers == nil {
		signals.sleepers = map[mem.Addr]*sleeper{}
	}
	signals.sleepers[t.TSD] = s
	_, err := s.woken.Wait(t, &signals.mu, deadline)
	delete(signals.sleepers, t.TSD)
	signals.mu.Unlock()
	if err != nil || s.signal == 0 {
		return err
	}
	if err := l.raise(t, s.signal); err != nil {
		return err
	}
	return EINTR
}

// interrupt hands a signal to a thread if it sleeps.
func (l *Library) interrupt(thread mem.Addr, signal int) bool {
	l.signals.mu.Lock()
	defer l.signals.mu.Unlock()
	s := l.signals.sleepers[thread]
	if s == nil || l.signals.actions[signal].handler == ignoreAction || !s.woken.Signal() {
		return false
	}
	s.signal = signal
	return true
}

func (l *Library) sleepSeconds(t *cpu.Thread) error {
	deadline := after(t, time.Duration(uint32(t.Arg(0)))*time.Second)
	if err := l.sleepUntil(t, deadline); err != nil {
		return failWith(t, int(wholeSeconds(until(t, deadline))), err)
	}
	return t.Return(0)
}

// readDuration reads a timespec or, with microseconds as its unit, a timeval.
func readDuration(m *mem.Space, at mem.Addr, unit time.Duration) (time.Duration, error) {
	const century = 100 * 365 * 24 * 60 * 60
	seconds, fraction := int64(m.U64(at)), time.Duration(int32(m.U32(at+8)))*unit
	if seconds < 0 || fraction < 0 || fraction >= time.Second {
		return 0, EINVAL
	}
	return time.Duration(min(seconds, century))*time.Second + fraction, nil
}

func writeDuration(m *mem.Space, at mem.Addr, d, unit time.Duration) {
	if at != 0 {
		setWords(m, at, d/time.Second, d%time.Second/unit)
	}
}

func (l *Library) nanosleep(t *cpu.Thread) error {
	d, err := readDuration(t.Mem, t.Ptr(0), time.Nanosecond)
	if err != nil {
		return fail(t, err)
	}
	deadline := after(t, d)
	if err = l.sleepUntil(t, deadline); err != nil {
		writeDuration(t.Mem, t.Ptr(1), until(t, deadline), time.Nanosecond)
	}
	return finish(t, 0, err)
}

// alarm is the process's one timer. Guest code cannot be interrupted, so a thread
// of its own waits for it. If the thread that set it is asleep by then, that one
// gets the signal; if not, the handler runs on the timer's thread, as POSIX allows.
type alarm struct {
	changed  cpu.Cond
	deadline time.Time
	interval time.Duration
	setter   mem.Addr
	watched  bool
}

func (l *Library) setAlarm(t *cpu.Thread, delay, interval time.Duration) (left, oldInterval time.Duration, err error) {
	l.signals.mu.Lock()
	defer l.signals.mu.Unlock()
	a := &l.signals.alarm
	left, oldInterval = until(t, a.deadline), a.interval
	if a.deadline, a.interval, a.setter = (time.Time{}), interval, t.TSD; delay > 0 {
		a.deadline = after(t, delay)
	}
	a.changed.Signal()
	// A launch is over long before any watchdog's time, and the sandbox's clock jumps.
	if a.watched || delay == 0 || l.host.Sandboxed() {
		return left, oldInterval, nil
	}
	watcher, err := l.machine.NewThread(cpu.ThreadStackSize)
	if err == nil {
		a.watched = true
		watcher.Start(l.watchAlarm, l.machine.Stop)
	}
	return left, oldInterval, err
}

// watchAlarm returns only with an error.
func (l *Library) watchAlarm(t *cpu.Thread) error {
	for {
		setter, err := l.awaitAlarm(t)
		if err == nil && !l.interrupt(setter, sigAlarm) {
			err = l.raise(t, sigAlarm)
		}
		if err != nil {
			return err
		}
	}
}

func (l *Library) awaitAlarm(t *cpu.Thread) (setter mem.Addr, err error) {
	l.signals.mu.Lock()
	defer l.signals.mu.Unlock()
	a := &l.signals.alarm
	for a.deadline.IsZero() || until(t, a.deadline) > 0 {
		if _, err := a.changed.Wait(t, &l.signals.mu, a.deadline); err != nil {
			return 0, err
		}
	}
	if a.deadline = (time.Time{}); a.interval > 0 {
		a.deadline = after(t, a.interval)
	}
	return a.setter, nil
}

func (l *Library) alarmSeconds(t *cpu.Thread) error {
	left, _, err := l.setAlarm(t, time.Duration(uint32(t.Arg(0)))*time.Second, 0)
	return finish(t, int(wholeSeconds(left)), err)
}

func (l *Library) setitimer(t *cpu.Thread) error {
	const realTime, valueField = 0, 16
	interval, badInterval := readDuration(t.Mem, t.Ptr(1), time.Microsecond)
	delay, badDelay := readDuration(t.Mem, t.Ptr(1)+valueField, time.Microsecond)
	if t.Int(0) != realTime || badInterval != nil || badDelay != nil {
		return fail(t, EINVAL)
	}
	left, interval, err := l.setAlarm(t, delay, interval)
	if old := t.Ptr(2); old != 0 {
		writeDuration(t.Mem, old, interval, time.Microsecond)
		writeDuration(t.Mem, old+valueField, left, time.Microsecond)
	}
	return finish(t, 0, err)
}
