package object

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// A function that returns an object autoreleases it, and under ARC its caller
// retains it at once. The handshake skips both, and the pool, when the second
// call directly follows the first. Since the callee's call is a tail call, its
// return address lies in the caller, just before the caller's own call.
//
// On x86-64 the callee's side reads the code there, and leaves a flag if it will
// call the caller's side. On arm64 it parks the object, whatever follows, and the
// caller's side compares return addresses. An object that nobody claims goes to
// the pool when the next one comes.
//
// Every function here is for a built-in that guest code called.
const (
	// HandshakeMarker is "mov x29, x29", which precedes the caller's call on arm64.
	HandshakeMarker = 0xaa1d03fd
	// HandshakeMoveAndCall is "mov %rax, %rdi; call", its counterpart on x86-64.
	HandshakeMoveAndCall = 0xe8c78948
	// HandshakeStubJump is "jmp *offset(%rip)", with which the stub that it calls begins.
	HandshakeStubJump = 0x25ff

	parkedUnsent = 1
)

// callerWillClaim reads x86-64 code. A lazy pointer that is not yet bound fails the test.
func callerWillClaim(t *cpu.Thread) bool {
	code := t.Caller()
	if t.Mem.U32(code) != HandshakeMoveAndCall {
		return false
	}
	stub := code + 8 + mem.Addr(int32(t.Mem.U32(code+4)))
	if t.Mem.U16(stub) != HandshakeStubJump {
		return false
	}
	callee := t.Mem.Ptr(stub + 6 + mem.Addr(int32(t.Mem.U32(stub+2))))
	return isBuiltin(t, callee, "objc_retainAutoreleasedReturnValue") || isBuiltin(t, callee, "objc_unsafeClaimAutoreleasedReturnValue")
}

// offer hands a reference to the caller's side, if it can. sent says that the
// object's own -autorelease, if it has one, has already run.
func (m *Manager) offer(t *cpu.Thread, obj ID, sent bool) (taken bool, err error) {
	if t.ABI.Arch == cpu.X86_64 {
		if taken = callerWillClaim(t); taken {
			t.Mem.SetU64(t.TSD+TSDReturnedRetained, 1)
		}
		return taken, nil
	}
	if !m.IsCounted(obj) {
		return false, m.unpark(t)
	}
	// Only an initialized class knows whether it has the default -autorelease.
	if !sent && !m.hasDefaultRR(obj) {
		if err := m.initializeClassOf(t, obj); err != nil {
			return false, err
		}
	}
	if err := m.unpark(t); err != nil {
		return false, err
	}
	returnTo := t.Caller()
	unsent := !sent && !m.hasDefaultRR(obj)
	if (unsent || m.wouldLeak(t)) && t.Mem.U32(returnTo) != HandshakeMarker {
		return false, nil
	}
	if unsent {
		returnTo |= parkedUnsent
	}
	t.Mem.SetPtr(t.TSD+TSDParkedObject, obj)
	t.Mem.SetPtr(t.TSD+TSDParkedReturn, returnTo)
	return true, nil
}

func parked(t *cpu.Thread) ID { return t.Mem.Ptr(t.TSD + TSDParkedObject) }

// unpark really autoreleases the parked object, if there is one.
func (m *Manager) unpark(t *cpu.Thread) error {
	for obj := parked(t); obj != 0; obj = parked(t) {
		t.Mem.SetPtr(t.TSD+TSDParkedObject, 0)
		if t.Mem.Ptr(t.TSD+TSDParkedReturn)&parkedUnsent != 0 {
			if _, err := m.Finish(t, obj, MsgAutorelease); err != nil {
				return err
			}
		} else if err := m.addToPool(t, obj); err != nil {
			return err
		}
	}
	return nil
}

// releaseParked spares the parked object the trip through a pool that is being popped.
func (m *Manager) releaseParked(t *cpu.Thread) error {
	for obj := parked(t); obj != 0; obj = parked(t) {
		t.Mem.SetPtr(t.TSD+TSDParkedObject, 0)
		if err := m.Release(t, obj); err != nil {
			return err
		}
	}
	return nil
}

// isPoolable excludes what the default -release would ignore, or find freed.
func (m *Manager) isPoolable(obj ID) bool {
	if isa := m.isaOf(obj); isNonPointer(isa) {
		return !m.isSpent(isa)
	}
	return !m.classOfCounted(obj).IsMeta(m.Mem)
}

// RootAutorelease is _objc_rootAutorelease. It offers the handshake too, so that
// a tail call from code without ARC takes part.
func (m *Manager) RootAutorelease(t *cpu.Thread, obj ID) error {
	if !m.IsCounted(obj) || !m.isPoolable(obj) {
		return nil
	}
	taken, err := m.offer(t, obj, true)
	if !taken && err == nil {
		return m.addToPool(t, obj)
	}
	return err
}

// ReturnAutoreleased ends a built-in with an object of which it owns a reference
// and its caller does not (objc_autoreleaseReturnValue).
func (m *Manager) ReturnAutoreleased(t *cpu.Thread, obj ID) error {
	if m.IsCounted(obj) && m.hasDefaultRR(obj) {
		return m.Tail(t, obj, Done, m.RootAutorelease(t, obj))
	}
	taken, err := m.offer(t, obj, false)
	if taken || err != nil {
		return m.Tail(t, obj, Done, err)
	}
	rest, err := m.BeginAutorelease(t, obj)
	return m.Tail(t, obj, rest, err)
}

// ReturnBorrowed ends a built-in with an object that must outlive its present
// owner (objc_retainAutoreleaseReturnValue).
func (m *Manager) ReturnBorrowed(t *cpu.Thread, obj ID) error {
	if t.ABI.Arch == cpu.X86_64 && callerWillClaim(t) {
		return t.ReturnPtr(obj)
	}
	obj, err := m.Retain(t, obj)
	if err != nil {
		return err
	}
	return m.ReturnAutoreleased(t, obj)
}

// Claim is the caller's side, and reports whether the callee handed over a
// reference. marked says that on arm64 the call follows the marker.
func (m *Manager) Claim(t *cpu.Thread, marked bool) (owned bool, err error) {
	if t.ABI.Arch == cpu.X86_64 {
		owned = t.Mem.U64(t.TSD+TSDReturnedRetained) != 0
		t.Mem.SetU64(t.TSD+TSDReturnedRetained, 0)
		return owned, nil
	}
	if parked(t) == 0 {
		return false, nil
	}
	returnedTo := t.Mem.Ptr(t.TSD+TSDParkedReturn) &^ parkedUnsent
	if distance := t.Caller() - returnedTo; marked {
		owned = distance == 8 || t.Mem.U32(returnedTo) == HandshakeMarker
	} else {
		owned = distance == 4
	}
	if !owned {
		return false, m.unpark(t)
	}
	t.Mem.SetPtr(t.TSD+TSDParkedObject, 0)
	return true, nil
}
