package libsystem

import (
	"errors"
	"io"
	"testing"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

func TestStoppingEndsAWaitForInput(t *testing.T) {
	space, err := mem.New(mem.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer space.Close()
	machine, err := cpu.NewMachine(space, cpu.NewABI(cpu.ARM64), cpu.Parallel{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	thread, err := machine.NewThread(cpu.ThreadStackSize)
	if err != nil {
		t.Fatal(err)
	}
	silent, writer := io.Pipe()
	defer writer.Close()
	go machine.Stop(cpu.ErrShutdown)
	if _, err := NewRealHost(silent, nil, nil).Standard(0).Read(thread, make([]byte, 1)); !errors.Is(err, cpu.ErrShutdown) {
		t.Errorf("the read ended with %v", err)
	}
}
