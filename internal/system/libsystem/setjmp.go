package libsystem

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// A jmp_buf holds where to go on, how many built-ins were waiting for guest code,
// the signal mask, and then the registers that a call preserves.
const (
	jumpTarget    = 0
	jumpDepth     = 8
	jumpMask      = 16
	jumpHasMask   = 20
	jumpRegisters = 24
)

func (l *Library) setjmpFuncs() builtin.Funcs {
	return builtin.Funcs{
		"setjmp":    func(t *cpu.Thread) error { return l.setjmp(t, true) },
		"_setjmp":   func(t *cpu.Thread) error { return l.setjmp(t, false) },
		"sigsetjmp": func(t *cpu.Thread) error { return l.setjmp(t, t.Int(1) != 0) },
		"longjmp":   l.longjmp, "_longjmp": l.longjmp, "siglongjmp": l.longjmp,
	}
}

// eachPreserved visits the callee-saved registers with their places in a jmp_buf.
func eachPreserved(t *cpu.Thread, buffer mem.Addr, visit func(register *uint64, slot mem.Addr)) {
	slot := buffer + jumpRegisters
	next := func(register *uint64) {
		visit(register, slot)
		slot += 8
	}
	if t.ABI.Arch == cpu.X86_64 {
		for _, r := range [...]int{cpu.RBX, cpu.RBP, cpu.RSP, cpu.R12, cpu.R13, cpu.R14, cpu.R15} {
			next(&t.X[r])
		}
		return
	}
	for r := 19; r <= cpu.SP; r++ {
		next(&t.X[r])
	}
	for r := 8; r <= 15; r++ {
		next(&t.V[r][0])
	}
}

func (l *Library) setjmp(t *cpu.Thread, withMask bool) error {
	m, buffer := t.Mem, t.Ptr(0)
	m.SetPtr(buffer+jumpTarget, t.Caller())
	m.SetU64(buffer+jumpDepth, uint64(len(t.Suspended())))
	m.SetU32(buffer+jumpMask, uint32(l.threads.Of(t).blocked))
	if m.SetU32(buffer+jumpHasMask, 0); withMask {
		m.SetU32(buffer+jumpHasMask, 1)
	}
	eachPreserved(t, buffer, func(register *uint64, slot mem.Addr) { m.SetU64(slot, *register) })
	return t.Return(0)
}

func (l *Library) longjmp(t *cpu.Thread) error {
	jump := &longJump{buffer: t.Ptr(0), value: t.Int(1)}
	if jump.value == 0 {
		jump.value = 1
	}
	if t.Mem.U32(jump.buffer+jumpHasMask) != 0 {
		if err := l.setBlocked(t, signalSet(t.Mem.U32(jump.buffer+jumpMask))); err != nil {
			return err
		}
	}
	return jump
}

// longJump is a cpu.Transfer, so that it can leave built-ins such as qsort.
type longJump struct {
	buffer mem.Addr
	value  int
}

func (*longJump) Error() string { return "longjmp to a function that has returned" }

func (j *longJump) Continue(t *cpu.Thread) error {
	m := t.Mem
	if uint64(len(t.Suspended())) > m.U64(j.buffer+jumpDepth) {
		return j
	}
	eachPreserved(t, j.buffer, func(register *uint64, slot mem.Addr) { *register = m.U64(slot) })
	// The stack pointer was that of setjmp's entry, above which lay any return address.
	t.X[t.ABI.SP] += uint64(t.ABI.StackArgs)
	t.X[0] = uint64(j.value)
	return t.Jump(m.Ptr(j.buffer + jumpTarget))
}
