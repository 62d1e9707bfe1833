package arm64

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

var (
	oracleSeed  = flag.Uint64("oracle.seed", 1, "seed of the comparison with qemu")
	oracleCases = flag.Int("oracle.cases", 60, "cases for each row of a decoding table")
)

// state is what a case starts and ends with, laid out as in testdata/oracle.s.
type state struct {
	X                          [32]uint64
	V                          [32]cpu.Vector
	Flags, FPCR, Entry, Signal uint64
	Memory                     [32]uint64
}

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), len(values)*int(unsafe.Sizeof(values[0])))
}

func (s *state) differences(want *state) (lines []string) {
	note := func(name string, got, want any) {
		if got != want {
			lines = append(lines, fmt.Sprintf("%s = %016x, qemu has %016x", name, got, want))
		}
	}
	if want.Signal != 0 {
		return []string{fmt.Sprint("qemu raises signal ", want.Signal)}
	}
	note("nzcv", s.Flags, want.Flags)
	for i := range 32 {
		note(fmt.Sprint("x", i), s.X[i], want.X[i])
		note(fmt.Sprint("v", i), s.V[i], want.V[i])
		note(fmt.Sprint("memory word ", i), s.Memory[i], want.Memory[i])
	}
	return lines
}

// batch collects cases, with what the interpreter made of each.
type batch struct {
	*guest
	random        *rand.Rand
	code          []word
	words         [][]word
	before, after []state
}

func newBatch(t *testing.T) *batch {
	b := &batch{guest: newGuest(t), random: rand.New(rand.NewPCG(*oracleSeed, 0)), code: make([]word, 8)}
	b.code[0] = 0xd4200000 // brk
	b.place(codeAt, b.code...)
	return b
}

// number favours the values at which instructions change their behaviour.
func (b *batch) number(width uint) uint64 {
	r := b.random
	switch f := format(width); {
	case r.IntN(3) == 0:
		return r.Uint64()
	case width > 8 && r.IntN(2) == 0:
		special := []uint64{0, 1, f.infinity(), f.infinity() - 1, f.infinity() + 1 + r.Uint64N(9), f.defaultNaN() + r.Uint64N(9), 1 << f.fractionBits(), r.Uint64N(f.quietBit() * 4)}
		ordinary := []float64{float64(r.IntN(20)) / 2, r.Float64() * 4, math.Ldexp(1, r.IntN(66)), math.Ldexp(r.Float64(), r.IntN(100)-30)}
		return choose(r.IntN(3) == 0, special[r.IntN(len(special))], f.round(ordinary[r.IntN(len(ordinary))])) ^ r.Uint64N(2)*f.sign()
	}
	edges := []uint64{0, 1 << (width - 1), 1 << r.UintN(width), r.Uint64N(70)}
	return (edges[r.IntN(len(edges))] - r.Uint64N(2)) ^ -r.Uint64N(2)
}

func (b *batch) lanes(width uint) (x uint64) {
	for at := uint(0); at < 64; at += width {
		x |= b.number(width) & ones(width) << at
	}
	return x
}

// randomState fills only the registers that the words could name with care.
func (b *batch) randomState(words []word) (s state) {
	r := b.random
	for i := range 32 {
		s.X[i], s.V[i], s.Memory[i] = r.Uint64(), cpu.Vector{r.Uint64(), r.Uint64()}, r.Uint64()
	}
	width := uint(8) << r.UintN(4)
	for _, w := range words {
		for _, i := range []uint{w.d(), w.n(), w.m(), w.a()} {
			s.X[i], s.V[i] = b.lanes(32<<r.UintN(2)), cpu.Vector{b.lanes(width), b.lanes(width)}
		}
		if r.IntN(8) == 0 {
			s.X[w.m()], s.V[w.m()] = s.X[w.n()], s.V[w.n()]
		}
	}
	s.Flags, s.FPCR = r.Uint64N(16)<<28, r.Uint64N(2)*r.Uint64N(4)<<22
	return s
}

// interpret runs the case that add is about to record.
func (b *batch) interpret(s state) (state, error) {
	t, memory := b.thread, b.space.Writable(dataAt, uint64(len(bytesOf(s.Memory[:]))))
	t.X, t.V, t.PC = s.X, s.V, mem.Addr(s.Entry+4)
	t.Status = cpu.Status{NZCV: s.Flags >> 28, FPCR: s.FPCR}
	copy(memory, bytesOf(s.Memory[:]))
	if err := b.engine.Run(t); t.PC != codeAt {
		return s, err
	}
	s.X, s.V, s.Flags = t.X, t.V, (*core)(t).flags()<<28
	copy(bytesOf(s.Memory[:]), memory)
	return s, nil
}

// add makes a case of some instructions. prepare may adjust the random state.
func (b *batch) add(prepare func(*state), words ...word) {
	const loadLastRegisters, branch = 0xa94efbdd, 0x14000000
	start := len(b.code)
	b.code = append(append(b.code, loadLastRegisters), words...)
	b.code = append(b.code, branch|word(-len(b.code))&(1<<26-1))
	entry := codeAt + mem.Addr(start)*4
	b.place(entry, b.code[start:]...)
	before := b.randomState(words)
	before.Entry = uint64(entry)
	if prepare != nil {
		prepare(&before)
	}
	after, err := b.interpret(before)
	if err != nil {
		b.t.Fatalf("%s: %v", describe(words), err)
	}
	b.words, b.before, b.after = append(b.words, words), append(b.before, before), append(b.after, after)
}

// addAccess makes a case whose base register leads into the data. To learn what
// the instruction adds to its base, it first lets it fault.
func (b *batch) addAccess(alignment uint64, words ...word) {
	b.add(func(s *state) {
		w, offset := words[0], 64+b.random.Uint64N(64)&^(alignment-1)
		if b.random.IntN(2) == 0 { // so that compare-and-swap can succeed
			s.X[w.m()], s.X[(w.m()+1)%32] = s.Memory[offset/8]>>(offset%8*8), s.Memory[offset/8+1]
		}
		base := &s.X[w.n()]
		*base = 1 << 50
		_, err := b.interpret(*s)
		if fault := (*mem.Fault)(nil); errors.As(err, &fault) {
			*base += uint64(dataAt-fault.Addr) + offset
		}
	}, words...)
}

func describe(words []word) string {
	var parts []string
	for _, w := range words {
		parts = append(parts, strings.TrimPrefix((&UnknownInstructionError{uint32(w)}).Error(), "unknown instruction "))
	}
	return strings.Join(parts, "; ")
}

// instance is a random word that a row decodes and that accept takes.
func (b *batch) instance(m matcher, accept func(word) bool) (word, bool) {
	for range 200 {
		w := m.value | word(b.random.Uint32())&^m.mask
		if b.engine.decoder.knows(w) && b.engine.decoder.find(w).pattern == m.pattern && accept(w) {
			return w, true
		}
	}
	return 0, false
}

func (b *batch) wordLike(pattern string) word {
	m := compile([]instruction{{pattern: pattern}})[0]
	return m.value | word(b.random.Uint32())&^m.mask
}

func (b *batch) compare(oracle string) {
	input := binary.LittleEndian.AppendUint64(nil, uint64(len(b.code))*4)
	qemu := exec.Command(tool(b.t, "qemu-aarch64"), "-cpu", "max,sve=off,sme=off", oracle)
	qemu.Stdin = bytes.NewReader(slices.Concat(input, bytesOf(b.code), bytesOf(b.before)))
	output, err := qemu.Output()
	want := make([]state, len(b.before))
	if err != nil || copy(bytesOf(want), output) != len(bytesOf(want)) {
		b.t.Fatalf("qemu gave %d bytes for %d cases: %v", len(output), len(want), err)
	}
	reported := map[string]bool{}
	for i, words := range b.words {
		if w := words[0]; w&0xfff0fc00 == 0x5f10fc00 {
			// qemu 7 extends the sign of "fcvtzs h, h, #n" to 32 bits. The manual clears them.
			want[i].V[w.d()][0] &= ones(16)
		}
		if b.after[i] == want[i] {
			continue
		}
		if w, s := words[0], &b.before[i]; !reported[b.engine.decoder.find(w).pattern] {
			reported[b.engine.decoder.find(w).pattern] = true
			b.t.Errorf("%s with fpcr %x\nd %x %016x\nn %x %016x\nm %x %016x\n%s", describe(words), s.FPCR,
				s.X[w.d()], s.V[w.d()], s.X[w.n()], s.V[w.n()], s.X[w.m()], s.V[w.m()],
				strings.Join(b.after[i].differences(&want[i]), "\n"))
		}
	}
	b.t.Logf("%d cases", len(want))
}

// signs reports whether a word uses a pointer signature, as qemu does and we do not.
func signs(w word) bool {
	return w&0xffff0000 == 0xdac10000 || w&0xffe0fc00 == 0x9ac03000 || w&0xff200400 == 0xf8200400
}

// predictable rejects the overlaps of registers that the architecture leaves open.
func predictable(w word) bool {
	return w.n() != w.d() && w.n() != w.m() && w.n() != w.a() && w.d() != w.a() && w.d() != w.m() && w.a() != w.m()
}

// addRows makes cases for every row of a table.
func (b *batch) addRows(t table) {
	accesses := t == loadStoreTable || t == atomicTable || t == structureTable
	rows := compile(t.instructions())
	for _, m := range rows {
		if m.execute == nil && m.plan == nil || signs(m.value) {
			continue
		}
		// A small table has more forms in each row.
		for range *oracleCases * max(1, 100/len(rows)) {
			w, ok := b.instance(m, func(w word) bool { return !accesses || predictable(w) || w.a() == 31 && w.m() == 31 && w.n() != w.d() })
			switch {
			case !ok:
				b.t.Fatalf("no word decodes as %s", m.pattern)
			case w&0x3b000000 == 0x18000000: // a literal, which is made the case itself
				b.add(nil, w&^(1<<24-32), nop, nop, nop)
			case t == atomicTable:
				b.addAccess(choose[uint64](w.field(29, 23) == 0b0010000 && w.bit(21), 16, 1<<w.field(31, 30)), w)
			case accesses:
				b.addAccess(1, w)
			default:
				b.add(nil, w)
			}
		}
	}
}

// addSequences covers what takes more than one instruction to see.
func (b *batch) addSequences() {
	const skipped, condition = 0x91000400, "01010100 0000000000000000010 0 cccc" // add x0, x0, #1
	for range *oracleCases * 5 {
		for _, branch := range []string{
			"l 00101 00000000000000000000000010", condition,
			"x 011010 o 0000000000000000010 ttttt", "b 011011 o bbbbb 00000000000010 ttttt",
		} {
			b.add(nil, b.wordLike(branch), skipped)
		}
		for _, compare := range []string{"x 11 01011 000 mmmmm 000000 nnnnn ddddd", "x 11 100010 0 000000000iii nnnnn ddddd"} {
			b.add(nil, b.wordLike(compare), b.wordLike(condition), skipped)
		}
		// Whatever reads the flags must see those of a comparison before it.
		for _, reader := range []string{
			"x o0 11010100 mmmmm cccc 0o nnnnn ddddd", "x os 11010000 mmmmm 000000 nnnnn ddddd",
			"x o1 11010010 mmmmm cccc i0 nnnnn 0ffff", "1 01 11010000 iiiiii 00001 nnnnn 0ffff",
			"0 01 11010000 000000 s 0010 nnnnn 01101", "0 00 11110 0f 1 mmmmm cccc 11 nnnnn ddddd",
			"1101010100 1 11 011 0100 0010 000 ttttt", "1101010100 0 00 000 0100 0000 00o 11111",
		} {
			b.add(nil, b.wordLike("x 11 01011 000 mmmmm 000000 nnnnn ddddd"), b.wordLike(reader))
		}
		pair := b.wordLike("10 101 0 0w1 l 0000iii 0001u 00001 001tt")
		b.addAccess(8, pair, 0xd5033bbf, pair&^(1<<23)|1<<24) // dmb
		register := b.wordLike("1101011 00 0l 11111 000000 0nnnn 00000")
		b.add(func(s *state) { s.X[register.n()] = s.Entry + 12 }, register, skipped)

		const movz, movk = "x 10 100101 0h iiiiiiiiiiiiiiii 0000d", "x 11 100101 0h iiiiiiiiiiiiiiii 0000d"
		b.add(nil, b.wordLike(movz), b.wordLike(movk), b.wordLike(movk))
		b.add(nil, b.wordLike("1 ii 10000 iiiiiiiiiiiiiiiiiii 0000d"), b.wordLike("x o0 100010 h iiiiiiiiiiii 0000n 0000d"))
		b.add(nil, 0xb2620be1, b.wordLike("11 111 0 01 01 0000000iiiii 00001 0000t")) // mov x1, #dataAt; ldr

		load := b.wordLike("ss 001000 010 11111 o 11111 00001 00010")
		if b.random.IntN(2) == 0 {
			load = b.wordLike("1s 001000 011 11111 o 00011 00001 00010")
		}
		store := load&^(1<<22|31<<16) | 9<<16 | 4
		b.addAccess(16, load, choose[word](b.random.IntN(4) == 0, 0xd5033f5f, nop), store, store|1<<17)                                                            // clrex
		b.add(nil, b.wordLike("1101010100 l 11 011 0100 0010 000 ttttt"), choose[word](b.random.IntN(2) == 0, 0xd500401f, 0xd500403f+0x20*word(b.random.IntN(2)))) // nzcv; cfinv, xaflag or axflag
	}
}

func TestAgreesWithQEMU(t *testing.T) {
	oracle := filepath.Join(t.TempDir(), "oracle")
	clang(t, "-o", oracle, "testdata/oracle.s")
	for name, group := range map[string]table{
		"immediate": immediateTable, "register": registerTable, "load and store": loadStoreTable,
		"atomic": atomicTable, "structure": structureTable, "float": floatTable, "vector move": vectorMoveTable,
		"vector integer": vectorIntegerTable, "vector float": vectorFloatTable,
		"matrix": matrixTable, "crypto": cryptoTable, "branch": branchTable,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBatch(t)
			if group == branchTable {
				b.addSequences()
			} else {
				b.addRows(group)
			}
			b.compare(oracle)
		})
	}
}
