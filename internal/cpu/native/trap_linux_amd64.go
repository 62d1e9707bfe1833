package native

import (
	"bytes"
	"encoding/binary"
	"runtime"
	"unsafe"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// TrapCodeSize implements cpu.FastPaths.
func (e *engine) TrapCodeSize(library, name string) uint64 {
	if path, ok := e.fastPath(library, name); ok {
		return uint64(len(path.code()))
	}
	return cpu.TrapSize
}

func (e *engine) fastPath(library, name string) (FastPath, bool) {
	if e.options.FastPath == nil {
		return FastPath{}, false
	}
	return e.options.FastPath(library, name)
}

// WriteTrap implements cpu.Engine.
func (e *engine) WriteTrap(code []byte, trap *cpu.Trap) {
	exit := exitCode(trap.Addr - e.machine.Traps().Start)
	path, ok := e.fastPath(trap.Library, trap.Name)
	if !ok {
		copy(code, exit[:])
		return
	}
	word := func(v uint64) []byte { return binary.LittleEndian.AppendUint64(nil, v) }
	patched := bytes.ReplaceAll(path.code(), bytes.Repeat(word(FallBackMark), 2), exit[:])
	for i, constant := range path.Constants {
		patched = bytes.ReplaceAll(patched, word(ConstantMark+uint64(i)), word(constant))
	}
	copy(code, patched)
}

// exitCode leaves the guest. It changes no register, because some built-ins,
// such as the one behind thread-local variables, must preserve them all.
func exitCode(trapOffset mem.Addr) [cpu.TrapSize]byte {
	code := [cpu.TrapSize]byte{
		0x68, 0, 0, 0, 0, // push $trapOffset
		0x65, 0xff, 0x24, 0x25, 0, 0, 0, 0, // jmp *%gs:slotExit
		0xcc, 0xcc, 0xcc,
	}
	binary.LittleEndian.PutUint32(code[1:], uint32(trapOffset))
	binary.LittleEndian.PutUint32(code[9:], slotExit)
	return code
}

// code is the function's instructions, and the padding up to the next function.
func (p FastPath) code() []byte {
	size := uintptr(cpu.TrapSize)
	for runtime.FuncForPC(p.Entry+size).Entry() == p.Entry {
		size += cpu.TrapSize
	}
	return unsafe.Slice((*byte)(unsafe.Add(nil, p.Entry)), size)
}
