package object

import (
	"testing"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestAnAbandonedThreadLosesOnlyItsOwnLocks(t *testing.T) {
	space := must(mem.New(mem.Options{}))(t)
	defer space.Close()
	machine := must(cpu.NewMachine(space, cpu.NewABI(cpu.ARM64), cpu.Parallel{}, nil))(t)
	m := New(objc.New(objc.Config{Machine: machine}))
	crashed, other := must(machine.NewThread(cpu.ThreadStackSize))(t), must(machine.NewThread(cpu.ThreadStackSize))(t)
	takes := func(thread *cpu.Thread, obj ID) bool { return must(m.SyncTryEnter(thread, obj))(t) }

	lost, kept := ID(0x1000), ID(0x1008)
	for m.locks.stripe(lockKey{addr: kept}) != m.locks.stripe(lockKey{addr: lost}) {
		kept += 8
	}
	if !takes(crashed, lost) || !takes(other, kept) || !takes(crashed, lost) || takes(other, lost) {
		t.Fatal("the locks are not recursive and exclusive")
	}
	crashed.Abandon()
	if !takes(other, lost) {
		t.Error("the abandoned lock is still held")
	}
	if takes(crashed, kept) {
		t.Error("another thread's lock was released")
	}
}
