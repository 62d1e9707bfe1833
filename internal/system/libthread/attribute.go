package libthread

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// The fields of a pthread_attr_t, after its signature. Those about scheduling are
// kept for the getters, and have no effect.
const (
	attributeSignature = 0x54484441 // "THDA"

	attributeStackSize   = 8
	attributeGuardSize   = 16
	attributeDetachState = 24
	attributePolicy      = 28
	attributeInherit     = 32
	attributeScope       = 36
	attributePriority    = 40
	attributeQoS         = 44
)

const (
	createJoinable = 1
	createDetached = 2

	policyOther     = 1
	minPriority     = 15
	defaultPriority = 31
	maxPriority     = 47
)

func attributeFuncs() builtin.Funcs {
	isOneOrTwo := func(v uint32) bool { return v == 1 || v == 2 }
	anything := func(uint32) bool { return true }
	return builtin.Funcs{
		"pthread_attr_init":            initAttributes,
		"pthread_attr_destroy":         destroy,
		"pthread_attr_getstacksize":    getSize(attributeStackSize),
		"pthread_attr_setstacksize":    setSize(attributeStackSize, 1),
		"pthread_attr_getguardsize":    getSize(attributeGuardSize),
		"pthread_attr_setguardsize":    setSize(attributeGuardSize, 0),
		"pthread_attr_getdetachstate":  getInt(attributeDetachState),
		"pthread_attr_setdetachstate":  setInt(attributeDetachState, isOneOrTwo),
		"pthread_attr_getinheritsched": getInt(attributeInherit),
		"pthread_attr_setinheritsched": setInt(attributeInherit, isOneOrTwo),
		"pthread_attr_getscope":        getInt(attributeScope),
		"pthread_attr_setscope":        setInt(attributeScope, isOneOrTwo),
		"pthread_attr_getschedpolicy":  getInt(attributePolicy),
		"pthread_attr_setschedpolicy":  setInt(attributePolicy, anything),
		"pthread_attr_getschedparam":   getInt(attributePriority),
		"pthread_attr_setschedparam": func(t *cpu.Thread) error {
			t.Mem.SetU32(t.Ptr(0)+attributePriority, t.Mem.U32(t.Ptr(1)))
			return t.Return(0)
		},
		"pthread_attr_set_qos_class_np": setInt(attributeQoS, anything),

		// Threads have one priority here: a request for another is accepted and ignored.
		"pthread_setschedparam":         returns(0),
		"pthread_set_qos_class_self_np": returns(0),
		"pthread_getschedparam": func(t *cpu.Thread) error {
			t.Mem.SetU32(t.Ptr(1), policyOther)
			t.Mem.SetU32(t.Ptr(2), defaultPriority)
			return t.Return(0)
		},
		"sched_get_priority_min": returns(minPriority),
		"sched_get_priority_max": returns(maxPriority),

		"pthread_mutexattr_init":        initSmallAttributes,
		"pthread_mutexattr_destroy":     destroy,
		"pthread_mutexattr_gettype":     getInt(mutexAttributeType),
		"pthread_mutexattr_settype":     setInt(mutexAttributeType, func(v uint32) bool { return v <= mutexRecursive }),
		"pthread_mutexattr_setprotocol": returns(0),
		"pthread_mutexattr_setpshared":  returns(0),
		"pthread_condattr_init":         initSmallAttributes,
		"pthread_condattr_destroy":      destroy,
		"pthread_rwlockattr_init":       initSmallAttributes,
		"pthread_rwlockattr_destroy":    destroy,
	}
}

func initAttributes(t *cpu.Thread) error {
	m, at := t.Mem, t.Ptr(0)
	m.SetU64(at, attributeSignature)
	m.SetU64(at+attributeStackSize, cpu.ThreadStackSize)
	m.SetU64(at+attributeGuardSize, pageSize(t))
	m.SetU32(at+attributeDetachState, createJoinable)
	m.SetU32(at+attributePolicy, policyOther)
	m.SetU32(at+attributeInherit, 1)
	m.SetU32(at+attributeScope, 1)
	m.SetU32(at+attributePriority, defaultPriority)
	return t.Return(0)
}

// initSmallAttributes serves the attributes of mutexes, conditions and rwlocks.
func initSmallAttributes(t *cpu.Thread) error {
	t.Mem.SetU64(t.Ptr(0), attributeSignature)
	t.Mem.SetU64(t.Ptr(0)+8, 0)
	return t.Return(0)
}

// destroy clears the signature with which every pthread type begins.
func destroy(t *cpu.Thread) error {
	t.Mem.SetU64(t.Ptr(0), 0)
	return t.Return(0)
}

func pageSize(t *cpu.Thread) uint64 {
	if t.ABI.Arch == cpu.ARM64 {
		return 16 << 10
	}
	return 4 << 10
}

func getInt(field mem.Addr) cpu.Func {
	return func(t *cpu.Thread) error {
		t.Mem.SetU32(t.Ptr(1), t.Mem.U32(t.Ptr(0)+field))
		return t.Return(0)
	}
}

func setInt(field mem.Addr, isValid func(uint32) bool) cpu.Func {
	return func(t *cpu.Thread) error {
		value := uint32(t.Arg(1))
		if t.Mem.U64(t.Ptr(0)) != attributeSignature || !isValid(value) {
			return t.ReturnInt(errInvalid)
		}
		t.Mem.SetU32(t.Ptr(0)+field, value)
		return t.Return(0)
	}
}

func getSize(field mem.Addr) cpu.Func {
	return func(t *cpu.Thread) error {
		t.Mem.SetU64(t.Ptr(1), t.Mem.U64(t.Ptr(0)+field))
		return t.Return(0)
	}
}

func setSize(field mem.Addr, minPages uint64) cpu.Func {
	return func(t *cpu.Thread) error {
		size := t.Arg(1)
		if t.Mem.U64(t.Ptr(0)) != attributeSignature || size%mem.PageSize != 0 || size < minPages*pageSize(t) {
			return t.ReturnInt(errInvalid)
		}
		t.Mem.SetU64(t.Ptr(0)+field, size)
		return t.Return(0)
	}
}
