package objc

import (
	"fmt"
	"strings"
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// initialization is a +initialize that has begun and is not complete. Its thread
// may message the class freely; others wait.
type initialization struct {
	thread   *cpu.Thread
	complete cpu.Cond
	// subclasses were initialized from within this +initialize. They complete
	// only with it, so that no other thread sees them before their superclass.
	subclasses []layout.Class
}

// Initialize realizes a class, or the class of a metaclass, and sends it
// +initialize unless that has been done. receiver, an instance of cls, may be 0.
func (rt *Runtime) Initialize(t *cpu.Thread, cls layout.Class, receiver mem.Addr) error {
	if cls.IsRealized(rt.Mem) && cls.IsInitialized(rt.Mem) {
		return nil
	}
	rt.lock(t)
	defer rt.mu.Unlock()
	cls, err := rt.realizeOnDemand(t, cls, event.API)
	if err == nil && cls != 0 {
		_, err = rt.initializeOwner(t, cls, receiver, event.API)
	}
	return err
}

// initializeOwner is initializeAndMaybeRelock. A class message has so far only
// realized the metaclass. alive is false if the class turns out to be disabled.
func (rt *Runtime) initializeOwner(t *cpu.Thread, cls layout.Class, receiver mem.Addr, reason event.Reason) (alive bool, err error) {
	if cls, err = rt.nonMetaClass(cls, receiver); err != nil {
		return false, err
	}
	if cls, err = rt.realizeOnDemand(t, cls, reason); err != nil || cls == 0 {
		return false, err
	}
	var due []layout.Class
	for at := range cls.Lineage(rt.Mem) {
		if at.IsInitialized(rt.Mem) {
			break
		}
		due = append(due, at)
	}
	for i := len(due) - 1; i >= 0 && err == nil; i-- {
		err = rt.initialize(t, due[i])
	}
	return true, err
}

// initialize is initializeNonMetaClass, for a class whose superclass has had its turn.
func (rt *Runtime) initialize(t *cpu.Thread, cls layout.Class) (err error) {
	m := rt.Mem
	if state := rt.initializing[cls]; cls.IsInitialized(m) || state != nil && state.thread == t {
		return nil
	}
	rt.announceStage(t, cls, event.InitializeLocking)
	if rt.initializing[cls] != nil {
		return rt.awaitInitialized(t, cls)
	}

	rt.initializing[cls] = &initialization{thread: t}
	cls.Isa(m).RW(m).Set(m, layout.RWInitializing)
	// Even if +initialize throws, the class counts as initialized.
	defer rt.finishInitializing(t, cls)

	for _, hook := range rt.Hooks.willInitialize.all() {
		if _, err := rt.call(t, hook.function, uint64(hook.context), uint64(cls)); err != nil {
			return err
		}
	}
	rt.announceStage(t, cls, event.InitializeCalling)
	if err := rt.unlocked(func() error {
		_, err := rt.Send(t, cls.Addr(), rt.Sels.Initialize)
		return err
	}); err != nil {
		rt.announceStage(t, cls, event.InitializeThrew)
		return err
	}
	rt.announceStage(t, cls, event.InitializeFinished)
	return nil
}

// finishInitializing is lockAndFinishInitializing.
func (rt *Runtime) finishInitializing(t *cpu.Thread, cls layout.Class) {
	if super := rt.initializing[cls.Superclass(rt.Mem)]; super != nil {
		rt.announceStage(t, cls, event.InitializeWaitsForSuperclass)
		super.subclasses = append(super.subclasses, cls)
		return
	}
	m, state := rt.Mem, rt.initializing[cls]
	delete(rt.initializing, cls)
	defer state.complete.Broadcast()
	rt.announceStage(t, cls, event.InitializeComplete)
	rt.settleDefaults(cls)
	meta := cls.Isa(m).RW(m)
	meta.Set(m, layout.RWInitialized)
	meta.Clear(m, layout.RWInitializing)
	for _, subclass := range state.subclasses {
		rt.finishInitializing(t, subclass)
	}
}

func (rt *Runtime) awaitInitialized(t *cpu.Thread, cls layout.Class) error {
	rt.waiting[t] = cls
	defer delete(rt.waiting, t)
	if cycle := rt.waitCycle(t); cycle != "" {
		return rt.Fatalf("deadlock in +initialize: %s", cycle)
	}
	for state := rt.initializing[cls]; state != nil; state = rt.initializing[cls] {
		if _, err := state.complete.Wait(t, &rt.mu, time.Time{}); err != nil {
			return err
		}
	}
	return nil
}

// waitCycle describes the threads that wait for each other's +initialize, if
// start is one of them. On a device they would hang for ever.
func (rt *Runtime) waitCycle(start *cpu.Thread) string {
	var steps []string
	for t := start; len(steps) < len(rt.waiting); {
		cls := rt.waiting[t]
		state := rt.initializing[cls]
		if state == nil {
			break
		}
		steps = append(steps, fmt.Sprintf("thread %d waits for +[%s initialize] on thread %d", t.ID, rt.Name(cls), state.thread.ID))
		if t = state.thread; t == start {
			return strings.Join(steps, "; ")
		}
	}
	return ""
}

func (rt *Runtime) announceStage(t *cpu.Thread, cls layout.Class, stage event.InitializeStage) {
	if rt.Events.Initialize.Observed() {
		rt.Events.Initialize.Emit(event.Initialize{
			Thread: t, Stage: stage, Class: rt.Describe(cls), Superclass: rt.Describe(cls.Superclass(rt.Mem)),
		})
	}
}
