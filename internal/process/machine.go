package process

import (
	"errors"
	"fmt"
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/cpu/arm64"
	"github.com/premain-go/premain/internal/cpu/native"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
)

// newMachine chooses the engine and the scheduler for the mode.
func (p *Process) newMachine() (err error) {
	arch := cpu.X86_64
	if p.Plan.Arch.CPU() == macho.ARM64.CPU() {
		arch = cpu.ARM64
	}
	// Only the interpreter can contain a guest.
	if p.Mode == Sandbox && arch != cpu.ARM64 {
		p.Mode = Inspect
	}

	var newEngine func(*cpu.Machine) (cpu.Engine, error)
	var scheduler cpu.Scheduler = cpu.NewSerial()
	options := mem.Options{Limit: MemoryLimit}
	if p.Mode == Run {
		scheduler, options = cpu.Parallel{}, mem.Options{}
	}
	switch {
	case p.Mode == Inspect:
	case arch == cpu.ARM64:
		newEngine = arm64.New
	case native.Available():
		newEngine, options.Native = native.Options{FastPath: p.fastPaths.Find}.New, true
	default:
		return fmt.Errorf("%s: %w; build it for arm64, which runs everywhere", p.Plan.Root, native.ErrUnsupported)
	}

	if p.Mem, err = newSpace(options); err != nil {
		return err
	}
	if p.Machine, err = cpu.NewMachine(p.Mem, cpu.NewABI(arch), scheduler, newEngine); err != nil {
		return errors.Join(err, p.Mem.Close())
	}
	return nil
}

// newSpace gives an earlier native program, whose threads end in the background,
// a moment to free the addresses that all of them need.
func newSpace(options mem.Options) (*mem.Space, error) {
	const pause, attempts = time.Millisecond, 1000
	space, err := mem.New(options)
	for i := 0; i < attempts && errors.Is(err, mem.ErrNativeTaken); i++ {
		time.Sleep(pause)
		space, err = mem.New(options)
	}
	return space, err
}
