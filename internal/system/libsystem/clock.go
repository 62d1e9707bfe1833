package libsystem

import (
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// uptimeAtLaunch is how long the machine seems to have been on.
const uptimeAtLaunch = time.Hour

func (l *Library) clockFuncs() builtin.Funcs {
	return builtin.Funcs{
		"time": func(t *cpu.Thread) error {
			now := t.Machine.Sched.Now().Unix()
			setOptional(t.Mem, t.Ptr(0), now)
			return t.Return(uint64(now))
		},
		"gettimeofday": gettimeofday,
		"clock":        func(t *cpu.Thread) error { return t.Return(uint64(l.cpuTime().Microseconds())) },
		"clock_gettime": func(t *cpu.Thread) error {
			d, err := l.readClock(t.Int(0))
			writeDuration(t.Mem, t.Ptr(1), d, time.Nanosecond)
			return finish(t, 0, err)
		},
		"clock_getres": func(t *cpu.Thread) error {
			_, err := l.readClock(t.Int(0))
			writeDuration(t.Mem, t.Ptr(1), time.Microsecond, time.Nanosecond)
			return finish(t, 0, err)
		},
		"clock_gettime_nsec_np": func(t *cpu.Thread) error {
			d, err := l.readClock(t.Int(0))
			if err != nil {
				return failWith(t, 0, err)
			}
			return t.Return(uint64(d))
		},
		"timespec_get": func(t *cpu.Thread) error {
			writeDuration(t.Mem, t.Ptr(0), sinceEpoch(t.Machine), time.Nanosecond)
			return t.ReturnInt(t.Int(1))
		},
		"difftime": func(t *cpu.Thread) error { return t.ReturnDouble(float64(int64(t.Arg(0) - t.Arg(1)))) },

		"mach_absolute_time": l.absoluteTime, "mach_continuous_time": l.absoluteTime,
		"mach_approximate_time": l.absoluteTime, "mach_continuous_approximate_time": l.absoluteTime,
		"mach_timebase_info": func(t *cpu.Thread) error {
			numerator, denominator := timebase(t)
			setInts(t.Mem, t.Ptr(0), int(numerator), int(denominator))
			return t.Return(kernSuccess)
		},
		"getrusage": l.getrusage,
	}
}

func sinceEpoch(m *cpu.Machine) time.Duration { return time.Duration(m.Sched.Now().UnixNano()) }

func (l *Library) uptime() time.Duration { return l.machine.Sched.Now().Sub(l.booted) }

func (l *Library) cpuTime() time.Duration {
	if d, known := l.host.CPUTime(); known {
		return d
	}
	return l.uptime() - uptimeAtLaunch
}

func (l *Library) readClock(id int) (time.Duration, error) {
	const realTime, raw, rawApproximate, monotonic, awake, awakeApproximate, process, thread = 0, 4, 5, 6, 8, 9, 12, 16
	switch id {
	case realTime:
		return sinceEpoch(l.machine), nil
	case raw, rawApproximate, monotonic, awake, awakeApproximate:
		return l.uptime(), nil
	case process, thread:
		return l.cpuTime(), nil
	}
	return 0, EINVAL
}

// timebase is the nanoseconds in a tick of mach_absolute_time.
func timebase(t *cpu.Thread) (numerator, denominator uint64) {
	if t.ABI.Arch == cpu.ARM64 {
		return 125, 3
	}
	return 1, 1
}

func (l *Library) absoluteTime(t *cpu.Thread) error {
	numerator, denominator := timebase(t)
	return t.Return(uint64(l.uptime()) * denominator / numerator)
}

func gettimeofday(t *cpu.Thread) error {
	writeDuration(t.Mem, t.Ptr(0), sinceEpoch(t.Machine), time.Microsecond)
	setOptional(t.Mem, t.Ptr(1), mem.Addr(0))
	return t.Return(0)
}

func (l *Library) getrusage(t *cpu.Thread) error {
	const size, self, maxResident = 144, 0, 32
	if clear(t.Mem.Writable(t.Ptr(1), size)); t.Int(0) == self {
		writeDuration(t.Mem, t.Ptr(1), l.cpuTime(), time.Microsecond)
		_, bytes := inUse(t)
		t.Mem.SetU64(t.Ptr(1)+maxResident, bytes)
	}
	return t.Return(0)
}
