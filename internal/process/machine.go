package process

import (
	"errors"
	"fmt"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/cpu/arm64"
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
	default:
		return fmt.Errorf("%s has only x86-64 code, which runs only on linux/amd64; build it for arm64", p.Plan.Root)
	}

	if p.Mem, err = mem.New(options); err != nil {
		return err
	}
	if p.Machine, err = cpu.NewMachine(p.Mem, cpu.NewABI(arch), scheduler, newEngine); err != nil {
		return errors.Join(err, p.Mem.Close())
	}
	return nil
}
