package arm64

import (
	"testing"

	"github.com/premain-go/premain/internal/cpu"
)

// BenchmarkSend is a message send in a loop, with a built-in that only jumps.
func BenchmarkSend(b *testing.B) {
	g := newGuest(b)
	g.assemble(`
	method:	ldr x8, [x0, #8]
		add x8, x8, #1
		str x8, [x0, #8]
		ret
	main:	mov x20, x30
		mov x19, x0
	1:	mov x0, x19
		mov x1, x22
		bl stub
		subs x2, x2, #1
		b.ne 1b
		ret x20
	stub:	adrp x16, data
		ldr x16, [x16]
		br x16`)
	g.space.SetPtr(dataAt, g.machine.NewTrap("", "send", func(t *cpu.Thread) error { return t.Jump(codeAt) }).Addr)
	_, err := g.thread.Call(codeAt+16, uint64(dataAt), 0, uint64(b.N))
	check(b, err)
}

// BenchmarkCall is a call from Go to an empty guest function.
func BenchmarkCall(b *testing.B) {
	g := newGuest(b)
	g.assemble("ret")
	for b.Loop() {
		if _, err := g.thread.Call(codeAt, 1, 2); err != nil {
			b.Fatal(err)
		}
	}
}
