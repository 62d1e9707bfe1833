package libsystem

import (
	"math/bits"
	"strconv"
	"sync"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// The signals that package cpu does not name.
const (
	sigKill  = 9
	sigPipe  = 13
	sigAlarm = 14
	sigStop  = 17

	signalCount = 32
)

// signalSet is a sigset_t.
type signalSet uint32

const (
	unblockable signalSet = 1<<(sigKill-1) | 1<<(sigStop-1)
	// harmless signals do not end a process: URG, the stops, CONT, CHLD, IO, WINCH and INFO.
	harmless signalSet = 0xff<<15 | 3<<27
)

func setOf(signal int) signalSet { return 1 << ((signal - 1) & 31) }

// The handlers that are no functions, and the flags of sigaction.
const (
	defaultAction mem.Addr = 0
	ignoreAction  mem.Addr = 1

	onAlternateStack = 0x1
	resetHandler     = 0x4
	noDefer          = 0x10
)

type action struct {
	handler mem.Addr
	mask    signalSet
	flags   uint32
}

type signalTable struct {
	mu      sync.Mutex
	actions [signalCount]action
	// sleepers are the threads that a signal can interrupt, by their pthread_t.
	sleepers map[mem.Addr]*sleeper
	alarm    alarm
}

// threadSignals is a thread's own part of the state.
type threadSignals struct {
	blocked, pending signalSet
	alternateStack   mem.Range
	// handlers counts those that are running.
	handlers int
}

func (l *Library) signalFuncs() builtin.Funcs {
	edit := func(change func(set, member signalSet) signalSet) cpu.Func {
		return func(t *cpu.Thread) error {
			t.Mem.SetU32(t.Ptr(0), uint32(change(signalSet(t.Mem.U32(t.Ptr(0))), setOf(t.Int(1)))))
			return t.Return(0)
		}
	}
	return builtin.Funcs{
		"signal": l.signal, "sigaction": l.sigaction, "sigaltstack": l.sigaltstack,
		"raise": func(t *cpu.Thread) error { return finish(t, 0, l.raise(t, t.Int(0))) },
		"kill":  l.kill, "pthread_kill": l.pthreadKill,
		"sigprocmask":     func(t *cpu.Thread) error { return finish(t, 0, l.changeMask(t)) },
		"pthread_sigmask": func(t *cpu.Thread) error { return returnErrno(t, l.changeMask(t)) },
		"sigpending": func(t *cpu.Thread) error {
			t.Mem.SetU32(t.Ptr(0), uint32(l.threads.Of(t).pending))
			return t.Return(0)
		},
		"sigemptyset": edit(func(_, _ signalSet) signalSet { return 0 }),
		"sigfillset":  edit(func(_, _ signalSet) signalSet { return ^signalSet(0) }),
		"sigaddset":   edit(func(set, member signalSet) signalSet { return set | member }),
		"sigdelset":   edit(func(set, member signalSet) signalSet { return set &^ member }),
		"sigismember": func(t *cpu.Thread) error { return t.ReturnBool(signalSet(t.Mem.U32(t.Ptr(0)))&setOf(t.Int(1)) != 0) },
		"strsignal":   func(t *cpu.Thread) error { return l.returnText(t, errorBuffer, signalText(t.Int(0))) },
	}
}

// returnErrno ends a function that returns its error's number.
func returnErrno(t *cpu.Thread, err error) error {
	if e, ok := errnoOf(err); ok {
		return t.ReturnInt(int(e))
	}
	if err != nil {
		return err
	}
	return t.Return(0)
}

// exchangeAction gives a signal's action, and replaces it unless next is nil.
func (l *Library) exchangeAction(signal int, next *action) action {
	l.signals.mu.Lock()
	defer l.signals.mu.Unlock()
	old := l.signals.actions[signal]
	if next != nil {
		l.signals.actions[signal] = *next
	}
	return old
}

func (l *Library) setAction(t *cpu.Thread, next *action) (action, error) {
	signal := t.Int(0)
	if signal <= 0 || signal >= signalCount || next != nil && setOf(signal)&unblockable != 0 {
		return action{}, EINVAL
	}
	if next != nil {
		l.emit(t, event.SignalRequest, signalText(signal), false)
	}
	return l.exchangeAction(signal, next), nil
}

func (l *Library) signal(t *cpu.Thread) error {
	old, err := l.setAction(t, &action{handler: t.Ptr(1)})
	return finish(t, int(old.handler), err)
}

func (l *Library) sigaction(t *cpu.Thread) error {
	var next *action
	if at := t.Ptr(1); at != 0 {
		next = &action{t.Mem.Ptr(at), signalSet(t.Mem.U32(at + 8)), t.Mem.U32(at + 12)}
	}
	old, err := l.setAction(t, next)
	if at := t.Ptr(2); at != 0 && err == nil {
		t.Mem.SetPtr(at, old.handler)
		setInts(t.Mem, at+8, int(old.mask), int(old.flags))
	}
	return finish(t, 0, err)
}

func (l *Library) sigaltstack(t *cpu.Thread) error {
	const inUse, disabled, smallest = 1, 4, 32 << 10
	state, m := l.threads.Of(t), t.Mem
	old, flags := state.alternateStack, uint64(0)
	if old.Contains(t.StackPointer()) {
		flags = inUse
	} else if old.Size() == 0 {
		flags = disabled
	}
	switch at := t.Ptr(0); {
	case at == 0:
	case flags == inUse:
		return fail(t, EPERM)
	case m.U32(at+16)&disabled != 0:
		state.alternateStack = mem.Range{}
	case m.U64(at+8) < smallest:
		return fail(t, ENOMEM)
	default:
		state.alternateStack = mem.Range{Start: m.Ptr(at), End: m.Ptr(at) + m.Ptr(at+8)}
	}
	if at := t.Ptr(1); at != 0 {
		setWords(m, at, uint64(old.Start), old.Size(), flags)
	}
	return t.Return(0)
}

func (l *Library) changeMask(t *cpu.Thread) error {
	const block, unblock, replace = 1, 2, 3
	old := l.threads.Of(t).blocked
	next := old
	if t.Ptr(1) != 0 {
		switch set := signalSet(t.Mem.U32(t.Ptr(1))); t.Int(0) {
		case block:
			next |= set
		case unblock:
			next &^= set
		case replace:
			next = set
		default:
			return EINVAL
		}
	}
	if t.Ptr(2) != 0 {
		t.Mem.SetU32(t.Ptr(2), uint32(old))
	}
	return l.setBlocked(t, next)
}

// setBlocked changes the thread's mask, and delivers what that lets through.
func (l *Library) setBlocked(t *cpu.Thread, blocked signalSet) error {
	state := l.threads.Of(t)
	state.blocked = blocked &^ unblockable
	for due := state.pending &^ state.blocked; due != 0; due = state.pending &^ state.blocked {
		signal := bits.TrailingZeros32(uint32(due)) + 1
		state.pending &^= setOf(signal)
		if err := l.raise(t, signal); err != nil {
			return err
		}
	}
	return nil
}

// raised is a fatal signal that was sent, not caused. Its handler had its turn.
type raised struct{ *cpu.Signal }

func (r raised) Unwrap() error { return r.Signal }

func (l *Library) raise(t *cpu.Thread, signal int) error {
	if signal < 0 || signal >= signalCount {
		return EINVAL
	}
	switch state, action := l.threads.Of(t), l.exchangeAction(signal, nil); {
	case signal == 0 || action.handler == ignoreAction:
	case state.blocked&setOf(signal) != 0:
		state.pending |= setOf(signal)
	case action.handler != defaultAction:
		return l.handle(t, cause{signal: signal, code: sentByUser}, action)
	case harmless&setOf(signal) == 0:
		return raised{&cpu.Signal{Number: signal, Reason: signalText(signal)}}
	}
	return nil
}

func (l *Library) kill(t *cpu.Thread) error {
	if pid := t.Int(0); pid != 0 && pid != l.identity().PID {
		l.emit(t, event.ProcessRequest, strconv.Itoa(pid), true)
		return fail(t, EPERM)
	}
	return finish(t, 0, l.raise(t, t.Int(1)))
}

// pthreadKill can interrupt another thread only in its sleep. Otherwise the
// handler runs on the sender.
func (l *Library) pthreadKill(t *cpu.Thread) error {
	if signal := t.Int(1); 0 < signal && signal < signalCount && l.interrupt(t.Ptr(0), signal) {
		return t.Return(0)
	}
	return returnErrno(t, l.raise(t, t.Int(1)))
}

func signalText(signal int) string {
	name := "Unknown signal"
	if 0 < signal && signal < signalCount {
		name = signalNames[signal-1]
	}
	return name + ": " + strconv.Itoa(signal)
}

var signalNames = [signalCount - 1]string{
	"Hangup", "Interrupt", "Quit", "Illegal instruction", "Trace/BPT trap", "Abort trap", "EMT trap",
	"Floating point exception", "Killed", "Bus error", "Segmentation fault", "Bad system call", "Broken pipe",
	"Alarm clock", "Terminated", "Urgent I/O condition", "Suspended (signal)", "Suspended", "Continued", "Child exited",
	"Stopped (tty input)", "Stopped (tty output)", "I/O possible", "Cputime limit exceeded", "Filesize limit exceeded",
	"Virtual timer expired", "Profiling timer expired", "Window size changes", "Information request",
	"User defined signal 1", "User defined signal 2",
}
