package libcxx

import (
	"cmp"
	"hash/fnv"
	"slices"
	"unsafe"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// containerFuncs is what smart pointers, containers and algorithms leave to the library.
func (r *Runtime) containerFuncs() builtin.Funcs {
	const (
		shared = "_ZNSt3__114__shared_count"
		weak   = "_ZNSt3__119__shared_weak_count"
		vector = "_ZNKSt3__120__vector_base_commonILb1EE"
		str    = "_ZNKSt3__121__basic_string_commonILb1EE"
	)
	thrower := func(c stdClass, message string) cpu.Func {
		return func(t *cpu.Thread) error { return r.throwStd(t, c, message) }
	}
	funcs := builtin.Funcs{
		weak + "14__release_weakEv": r.releaseWeak,
		weak + "4lockEv":            r.lockWeak,
		"_ZNKSt3__119__shared_weak_count13__get_deleterERKSt9type_info": (*cpu.Thread).ReturnZero,

		vector + "20__throw_length_errorEv": thrower(lengthError, "vector"),
		vector + "20__throw_out_of_rangeEv": thrower(outOfRange, "vector"),
		str + "20__throw_length_errorEv":    thrower(lengthError, "basic_string"),
		str + "20__throw_out_of_rangeEv":    thrower(outOfRange, "basic_string"),

		"_ZNSt3__113__hash_memoryEPKvm": func(t *cpu.Thread) error {
			hash := fnv.New64a()
			hash.Write(r.mem.Bytes(t.Ptr(0), t.Arg(1)))
			return cmp.Or(spendOnBytes(t, t.Arg(1)), t.Return(hash.Sum64()))
		},
		"_ZNSt3__112__next_primeEm":                      r.nextPrime,
		"_ZNSt3__16__sortIRNS_6__lessIccEEPcEEvT0_S5_T_": sortScalars[int8],
		"_ZNSt3__16__sortIRNS_6__lessIaaEEPaEEvT0_S5_T_": sortScalars[int8],
		"_ZNSt3__16__sortIRNS_6__lessIhhEEPhEEvT0_S5_T_": sortScalars[uint8],
		"_ZNSt3__16__sortIRNS_6__lessIssEEPsEEvT0_S5_T_": sortScalars[int16],
		"_ZNSt3__16__sortIRNS_6__lessIttEEPtEEvT0_S5_T_": sortScalars[uint16],
		"_ZNSt3__16__sortIRNS_6__lessIiiEEPiEEvT0_S5_T_": sortScalars[int32],
		"_ZNSt3__16__sortIRNS_6__lessIjjEEPjEEvT0_S5_T_": sortScalars[uint32],
		"_ZNSt3__16__sortIRNS_6__lessIllEEPlEEvT0_S5_T_": sortScalars[int64],
		"_ZNSt3__16__sortIRNS_6__lessIxxEEPxEEvT0_S5_T_": sortScalars[int64],
		"_ZNSt3__16__sortIRNS_6__lessImmEEPmEEvT0_S5_T_": sortScalars[uint64],
		"_ZNSt3__16__sortIRNS_6__lessIyyEEPyEEvT0_S5_T_": sortScalars[uint64],
		"_ZNSt3__16__sortIRNS_6__lessIffEEPfEEvT0_S5_T_": sortScalars[float32],
		"_ZNSt3__16__sortIRNS_6__lessIddEEPdEEvT0_S5_T_": sortScalars[float64],
	}
	addDestructor(funcs, shared, returnThis)
	addDestructor(funcs, weak, returnThis)
	// ios_base::Init sets up the standard streams, which are absent.
	addConstructor(funcs, "_ZNSt3__18ios_base4Init", "v", returnThis)
	addDestructor(funcs, "_ZNSt3__18ios_base4Init", returnThis)
	return funcs
}

// The control block of a shared_ptr. Each count is one less than the owners.
const (
	sharedOwners   = 8
	weakOwners     = 16
	noOwners       = ^uint64(0)
	onZeroWeakSlot = 4
)

func (r *Runtime) sharedCountInfo(weak bool) mem.Addr {
	info := r.newClassInfo(outside, "NSt3__114__shared_countE", 0)
	if weak {
		return r.newClassInfo(outside, "NSt3__119__shared_weak_countE", info)
	}
	return info
}

func (r *Runtime) containerVars() builtin.Vars {
	return builtin.Vars{
		"_ZTINSt3__114__shared_countE":      func() mem.Addr { return r.sharedCountInfo(false) },
		"_ZTINSt3__119__shared_weak_countE": func() mem.Addr { return r.sharedCountInfo(true) },
		"_ZTVNSt3__114__shared_countE":      func() mem.Addr { return r.sharedCountVtable(false) },
		"_ZTVNSt3__119__shared_weak_countE": func() mem.Addr { return r.sharedCountVtable(true) },
	}
}

// sharedCountVtable belongs to an abstract class: an object holds it only while
// its constructor runs.
func (r *Runtime) sharedCountVtable(weak bool) mem.Addr {
	info, pure := r.sharedCountInfo(weak), r.config.Lookup("__cxa_pure_virtual")
	return r.static(outside, "_ZTV"+info.String(), vtableHeader+8*(onZeroWeakSlot+1), func(_ builder, at mem.Addr) {
		r.setWords(at, 0, info, pure, pure, pure, pure, pure)
	})
}

func (r *Runtime) releaseWeak(t *cpu.Thread) (err error) {
	if r.mem.Atomic64(t.Ptr(0)+weakOwners).Add(^uint64(0)) == noOwners {
		_, err = callVirtual(t, t.Ptr(0), onZeroWeakSlot)
	}
	return err
}

func (r *Runtime) lockWeak(t *cpu.Thread) error {
	owners := r.mem.Atomic64(t.Ptr(0) + sharedOwners)
	for count := owners.Load(); count != noOwners; count = owners.Load() {
		if owners.CompareAndSwap(count, count+1) {
			return returnThis(t)
		}
	}
	return t.ReturnPtr(0)
}

// nextPrime gives the size of a hash table: the least prime that is at least the
// argument, or 0 for 0.
func (r *Runtime) nextPrime(t *cpu.Thread) error {
	// No table of this many buckets fits the guest's memory.
	const limit = uint64(mem.Top)
	n := t.Arg(0)
	if n > limit {
		return r.throwStd(t, badAlloc, "")
	}
	for n != 0 && !isPrime(n) {
		n++
	}
	return t.Return(n)
}

func isPrime(n uint64) bool {
	for divisor := uint64(2); divisor*divisor <= n; divisor++ {
		if n%divisor == 0 {
			return false
		}
	}
	return n > 1
}

func sortScalars[T int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64 | float32 | float64](t *cpu.Thread) error {
	memory := t.Mem.Writable(t.Ptr(0), t.Arg(1)-t.Arg(0))
	count := len(memory) / int(unsafe.Sizeof(T(0)))
	if err := t.Spend(16 * uint64(count)); err != nil {
		return err
	}
	slices.Sort(unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), count))
	return nil
}
