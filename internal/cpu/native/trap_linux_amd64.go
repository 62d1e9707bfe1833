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
	return uint64(len(e.fastPath(library, name))) + cpu.TrapSize
}

// WriteTrap implements cpu.Engine. A built-in's code is its fast path, if it has
// one, and then the exit.
func (e *engine) WriteTrap(code []byte, trap *cpu.Trap) {
	exit := exitCode(trap.Addr - e.machine.Traps().Start)
	if len(code) > len(exit) {
		mark := bytes.Repeat(binary.LittleEndian.AppendUint64(nil, FallBackMark), 2)
		copy(code, bytes.ReplaceAll(e.fastPath(trap.Library, trap.Name), mark, exit[:]))
	}
	copy(code[len(code)-len(exit):], exit[:])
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

// fastPath is the instructions of a built-in's fast path, and the padding up to
// the next function.
func (e *engine) fastPath(library, name string) []byte {
	if e.options.FastPath == nil {
		return nil
	}
	entry, size := uintptr(e.options.FastPath(library, name)), uintptr(0)
	for entry != 0 && runtime.FuncForPC(entry+size).Entry() == entry {
		size += cpu.TrapSize
	}
	return unsafe.Slice((*byte)(unsafe.Add(nil, entry)), size)
}
