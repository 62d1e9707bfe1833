package arm64

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/arch/arm64/arm64asm"

	"github.com/premain-go/premain/internal/cpu"
)

var errMisaligned = errors.New("misaligned atomic access")

// SystemCallError is an svc instruction that no Engine.SystemCall answered.
type SystemCallError struct {
	// Number is a BSD system call or, when negative, a Mach trap.
	Number int64
}

func (e *SystemCallError) Error() string {
	if e.Number < 0 {
		return fmt.Sprintf("Mach trap %d was called directly, which is not supported", -e.Number)
	}
	return fmt.Sprintf("system call %d was made directly, which is not supported", e.Number)
}

// UnknownInstructionError is a word that the interpreter cannot execute.
type UnknownInstructionError struct{ Word uint32 }

func (e *UnknownInstructionError) Error() string {
	text := fmt.Sprintf("unknown instruction 0x%08x", e.Word)
	if inst, err := arm64asm.Decode(binary.LittleEndian.AppendUint32(nil, e.Word)); err == nil {
		text += " (" + strings.TrimSpace(arm64asm.GNUSyntax(inst)) + ")"
	}
	return text
}

// Unwrap gives the signal that a CPU without the instruction would raise.
func (e *UnknownInstructionError) Unwrap() error {
	return &cpu.Signal{Number: cpu.SIGILL, Reason: e.Error()}
}
