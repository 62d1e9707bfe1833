package libthread

import (
	"math"
	"slices"
	"sort"
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// A dispatch_time_t is opaque but for these values. Any other is nanoseconds since 1970.
const (
	timeNow     = 0
	timeForever = math.MaxUint64
	wallTimeNow = math.MaxUint64 - 1
)

func (l *Library) timeFuncs() builtin.Funcs {
	return builtin.Funcs{
		"dispatch_time": func(t *cpu.Thread) error { return t.Return(encodeTime(l.deadline(t.Arg(0)), t.Arg(1))) },
		"dispatch_walltime": func(t *cpu.Thread) error {
			base := l.now()
			if t.Ptr(0) != 0 {
				span, _ := readTimespec(t.Mem, t.Ptr(0))
				base = time.Unix(0, 0).Add(span)
			}
			return t.Return(encodeTime(base, t.Arg(1)))
		},
	}
}

func encodeTime(base time.Time, delta uint64) uint64 {
	if base.IsZero() {
		return timeForever
	}
	sum := base.UnixNano() + int64(delta)
	if int64(delta) > 0 && sum < 0 {
		return timeForever
	}
	return uint64(max(sum, 1))
}

// deadline decodes a dispatch_time_t.
func (l *Library) deadline(when uint64) time.Time {
	switch {
	case when == timeNow || when == wallTimeNow:
		return l.now()
	case when > math.MaxInt64:
		return forever()
	}
	return time.Unix(0, int64(when))
}

// delayUntil leaves out the moment that has passed since the guest read the clock.
func (l *Library) delayUntil(due time.Time) time.Duration {
	return max(due.Sub(l.now()), 0).Round(time.Millisecond)
}

// readTimespec reports whether the timespec is valid. One too long for a Duration is shortened.
func readTimespec(m *mem.Space, at mem.Addr) (time.Duration, bool) {
	const maxSeconds = math.MaxInt64/int64(time.Second) - 1
	seconds, nanoseconds := min(max(int64(m.U64(at)), -1), maxSeconds), m.U64(at+8)
	return time.Duration(seconds)*time.Second + time.Duration(nanoseconds), nanoseconds < uint64(time.Second)
}

// timers is what is to happen later. One thread sleeps until the first is due.
type timers struct {
	// pending is in the order of firing.
	pending     []*timer
	earliest    cpu.Cond
	keepingTime bool
}

type timer struct {
	due  time.Time
	fire func()
}

// The rest of this file needs the mutex, as does a timer's fire function.

func (l *Library) addTimer(due time.Time, fire func()) *timer {
	added := &timer{due: due, fire: fire}
	i := sort.Search(len(l.pending), func(i int) bool { return l.pending[i].due.After(due) })
	l.pending = slices.Insert(l.pending, i, added)
	if !l.keepingTime {
		l.keepingTime = l.startService(l.keepTime)
	} else if i == 0 {
		l.earliest.Signal()
	}
	return added
}

func (l *Library) removeTimer(removed *timer) {
	if i := slices.Index(l.pending, removed); i >= 0 {
		l.pending = slices.Delete(l.pending, i, i+1)
	}
}

func (l *Library) timerDueBy(moment time.Time) bool {
	return len(l.pending) > 0 && !l.pending[0].due.After(moment)
}

func (l *Library) keepTime(t *cpu.Thread) error {
	for {
		next := forever()
		if len(l.pending) > 0 {
			next = l.pending[0].due
		}
		if l.expired(next) {
			first := l.pending[0]
			l.pending = l.pending[1:]
			first.fire()
			l.progress.Broadcast()
		} else if _, err := l.earliest.Wait(t, &l.mu, next); err != nil {
			return err
		}
	}
}
