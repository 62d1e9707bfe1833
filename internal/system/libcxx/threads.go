package libcxx

import (
	"strings"
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// threadFuncs is <mutex>, <condition_variable>, <thread> and <chrono>. Each class
// holds the pthread object of the same purpose, and nothing else.
func (r *Runtime) threadFuncs() builtin.Funcs {
	const (
		mutex     = "_ZNSt3__15mutex"
		recursive = "_ZNSt3__115recursive_mutex"
		condition = "_ZNSt3__118condition_variable"
		thread    = "_ZNSt3__16thread"
		lock      = "ERNS_11unique_lockINS_5mutexEEE"
	)
	lockMutex, unlockMutex := r.alias("pthread_mutex_lock"), r.alias("pthread_mutex_unlock")
	funcs := builtin.Funcs{
		mutex + "4lockEv":            lockMutex,
		mutex + "6unlockEv":          unlockMutex,
		mutex + "8try_lockEv":        r.tryLock,
		recursive + "4lockEv":        lockMutex,
		recursive + "6unlockEv":      unlockMutex,
		recursive + "8try_lockEv":    r.tryLock,
		condition + "10notify_oneEv": r.alias("pthread_cond_signal"),
		condition + "10notify_allEv": r.alias("pthread_cond_broadcast"),
		condition + "4wait" + lock: func(t *cpu.Thread) error {
			_, err := r.call(t, "pthread_cond_wait", t.Arg(0), r.mem.U64(t.Ptr(1)))
			return err
		},
		condition + "15__do_timed_wait" + lock + "NS_6chrono10time_pointINS5_12system_clockENS5_8durationIxNS_5ratioILl1ELl1000000000EEEEEEE": func(t *cpu.Thread) error {
			return r.callWithTime(t, "pthread_cond_timedwait", int64(t.Arg(2)), t.Arg(0), r.mem.U64(t.Ptr(1)))
		},
		"_ZNSt3__111this_thread9sleep_forERKNS_6chrono8durationIxNS_5ratioILl1ELl1000000000EEEEE": func(t *cpu.Thread) error {
			return r.callWithTime(t, "nanosleep", int64(r.mem.U64(t.Ptr(0))))
		},
		thread + "4joinEv":   r.endThread("pthread_join"),
		thread + "6detachEv": r.endThread("pthread_detach"),
		thread + "20hardware_concurrencyEv": func(t *cpu.Thread) error {
			const processorsOnline = 58
			t.SetArg(0, processorsOnline)
			return t.Jump(r.config.Lookup("sysconf"))
		},
		"_ZNSt3__119__thread_local_dataEv": r.threadLocalData(),

		"_ZNSt3__16chrono12steady_clock3nowEv": func(t *cpu.Thread) error {
			const monotonicRaw = 4
			t.SetArg(0, monotonicRaw)
			return t.Jump(r.config.Lookup("clock_gettime_nsec_np"))
		},
		"_ZNSt3__16chrono12system_clock3nowEv": func(t *cpu.Thread) error {
			return t.Return(uint64(t.Machine.Sched.Now().UnixMicro()))
		},
	}
	addConstructor(funcs, recursive, "v", func(t *cpu.Thread) error {
		// As PTHREAD_RECURSIVE_MUTEX_INITIALIZER has it.
		const signature, size = 0x32AAABA2, 64
		clear(r.mem.Writable(t.Ptr(0), size))
		r.mem.SetU64(t.Ptr(0), signature)
		return returnThis(t)
	})
	addDestructor(funcs, mutex, r.destroyWith("pthread_mutex_destroy"))
	addDestructor(funcs, recursive, r.destroyWith("pthread_mutex_destroy"))
	addDestructor(funcs, condition, r.destroyWith("pthread_cond_destroy"))
	addDestructor(funcs, thread, func(t *cpu.Thread) error {
		if r.mem.Ptr(t.Ptr(0)) != 0 {
			return r.Terminate(t)
		}
		return returnThis(t)
	})
	// A __thread_struct serves only the ..._at_thread_exit functions, which are absent.
	addConstructor(funcs, "_ZNSt3__115__thread_struct", "v", returnThis)
	addDestructor(funcs, "_ZNSt3__115__thread_struct", returnThis)
	return funcs
}

func (r *Runtime) destroyWith(name string) cpu.Func {
	return func(t *cpu.Thread) error {
		_, err := r.call(t, name, t.Arg(0))
		return thenThis(t, err)
	}
}

func (r *Runtime) tryLock(t *cpu.Thread) error {
	failure, err := r.call(t, "pthread_mutex_trylock", t.Arg(0))
	if err != nil {
		return err
	}
	return t.ReturnBool(int32(failure) == 0)
}

// callWithTime calls a function with these arguments, a timespec, and null.
func (r *Runtime) callWithTime(t *cpu.Thread, name string, nanoseconds int64, args ...uint64) error {
	timespec, span := t.Alloc(16), time.Duration(max(nanoseconds, 0))
	defer t.Free(timespec)
	r.setWords(timespec, mem.Addr(span/time.Second), mem.Addr(span%time.Second))
	_, err := r.call(t, name, append(args, uint64(timespec), 0)...)
	return err
}

func (r *Runtime) endThread(name string) cpu.Func {
	return func(t *cpu.Thread) error {
		const invalid = 22 // EINVAL
		id := r.mem.U64(t.Ptr(0))
		if id == 0 {
			return r.throwSystemError(t, invalid, "thread::"+strings.TrimPrefix(name, "pthread_")+" failed")
		}
		_, err := r.call(t, name, id, 0)
		r.mem.SetU64(t.Ptr(0), 0)
		return err
	}
}

// threadLocalData gives the pthread key under which a std::thread keeps its
// __thread_struct.
func (r *Runtime) threadLocalData() cpu.Func {
	return func(t *cpu.Thread) error {
		flag := r.static(outside, "thread key", 16, func(builder, mem.Addr) {})
		key := flag + 8
		outcome, err := r.once.acquire(t, flag)
		if outcome == granted {
			_, err = r.call(t, "pthread_key_create", uint64(key), uint64(r.config.Lookup("_ZdlPv")))
			r.once.release(t, flag, 1)
		}
		if err != nil {
			return err
		}
		return t.ReturnPtr(key)
	}
}
