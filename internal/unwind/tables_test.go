package unwind

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

func newSpace(tb testing.TB) *mem.Space {
	tb.Helper()
	m, err := mem.New(mem.Options{})
	check(tb, err)
	tb.Cleanup(func() { check(tb, m.Close()) })
	return m
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// The hand-made tables lie at the start of one page, which also is the image.
const image = mem.Bottom

func newImage(tb testing.TB) (m *mem.Space, put func(table []byte) mem.Range) {
	m = newSpace(tb)
	check(tb, m.Map(image, mem.PageSize, mem.ReadWrite))
	return m, func(table []byte) mem.Range {
		page := m.Writable(image, mem.PageSize)
		clear(page)
		return mem.Range{Start: image, End: image + mem.Addr(copy(page, table))}
	}
}

func words(values ...uint32) (table []byte) {
	for _, v := range values {
		table = binary.LittleEndian.AppendUint32(table, v)
	}
	return table
}

func (l layout) sorted() layout {
	l.saves = slices.SortedFunc(slices.Values(l.saves), func(a, b save) int { return cmp.Compare(a.register, b.register) })
	return l
}

func (l layout) equal(other layout) bool {
	return l.base == other.base && l.offset == other.offset && l.pushed == other.pushed &&
		slices.Equal(l.sorted().saves, other.sorted().saves)
}

func at(r register, offset int64) save { return save{r, inMemory, offset} }

// regularTable has a kind of page that linkers use only for huge functions.
func regularTable(first, second uint32) []byte {
	return words(1, 0, 0, 0, 0, 28, 2,
		0x100, 52, 0, 0x300, 0, 0,
		regularPage, 8|2<<16, 0x100, first, 0x200, second)
}

func TestRegularPage(t *testing.T) {
	m, put := newImage(t)
	tables := Tables{Header: image, Compact: put(regularTable(0x04000103, 0x02003001))}
	framed := layout{base: cpu.FP, offset: 16, saves: []save{
		at(cpu.FP, -16), at(cpu.LR, -8), at(19, -24), at(20, -32), at(21, -40), at(22, -48), at(d8, -56), at(d8+1, -64),
	}}
	leaf := layout{base: cpu.SP, offset: 48, saves: []save{at(19, -8), at(20, -16)}}
	for pc, want := range map[mem.Addr]*layout{0xff: nil, 0x100: &framed, 0x1ff: &framed, 0x200: &leaf, 0x2ff: &leaf, 0x300: nil} {
		site := decode(m, cpu.NewABI(cpu.ARM64), tables, image+pc)
		if want == nil && !errors.Is(site.Err, ErrNoInfo) || want != nil && !site.layout.equal(*want) {
			t.Errorf("at %v: got %+v, %v; want %+v", pc, site.layout, site.Err, want)
		}
	}
}

func TestEveryOrderOfPushesHasOneEncoding(t *testing.T) {
	for count, want := range []int{1, 6, 30, 120, 360, 720, 720} {
		orders := map[[6]register]bool{}
		for permutation := range 1 << 10 {
			entry := compactEntry{encoding: compactEncoding(count<<10 | permutation)}
			_ = mem.Try(func() {
				var order [6]register
				for i, s := range entry.x86Frameless(64).saves[1:] {
					order[i] = s.register
				}
				orders[order] = true
			})
		}
		if len(orders) != want {
			t.Errorf("%d registers come in %d orders, want %d", count, len(orders), want)
		}
	}
}

// ehFrame describes 0x100 bytes of x86-64 code at offset 0x400.
func ehFrame(program ...byte) []byte {
	cie := append(words(0), 1, 'z', 'R', 0, 1, 0x78, 16, 1, 0x1b, cfaDefine, cpu.RSP, 8, cfaOffset|16, 1)
	start := uint32(len(cie) + 12)
	fde := slices.Concat(words(start-4, 0x400-start, 0x100), []byte{0}, program)
	return slices.Concat(words(uint32(len(cie))), cie, words(uint32(len(fde))), fde)
}

func TestCallFrameProgram(t *testing.T) {
	m, put := newImage(t)
	tables := Tables{Header: image, DWARF: put(ehFrame(
		cfaAdvance|1, cfaDefineOffset, 16, cfaOffset|cpu.RBP, 2,
		cfaAdvance|3, cfaDefineRegister, cpu.RBP, cfaRegister, cpu.RBX, cpu.R11, cfaArgumentsSize, 32,
		cfaAdvance1, 0x10, cfaRememberState, cfaDefine, cpu.RSP, 8, cfaRestore|cpu.RBP, cfaSameValue, cpu.RBX, cfaArgumentsSize, 0,
		cfaAdvance2, 1, 0, cfaRestoreState,
		cfaAdvance|1, cfaUndefined, 16,
	))}
	entry := layout{base: cpu.RSP, offset: 8, saves: []save{at(rip, -8)}}
	body := []save{at(rip, -8), at(cpu.RBP, -16), {cpu.RBX, inRegister, cpu.R11}}
	for pc, want := range map[mem.Addr]*layout{
		0x3ff: nil,
		0x400: &entry,
		0x403: {base: cpu.RSP, offset: 16, saves: body[:2]},
		0x413: {base: cpu.RBP, offset: 16, saves: body, pushed: 32},
		0x414: &entry,
		0x415: {base: cpu.RBP, offset: 16, saves: body},
		0x416: nil,
	} {
		site := decode(m, cpu.NewABI(cpu.X86_64), tables, image+pc)
		if want == nil && !errors.Is(site.Err, ErrNoInfo) || want != nil && !site.layout.equal(*want) {
			t.Errorf("at %v: got %+v, %v; want %+v", pc, site.layout, site.Err, want)
		}
	}
}

// sampleLSDA has a call with a cleanup, then one with a clause, a specification
// and a cleanup, in a chain whose last link is given.
func sampleLSDA(lastLink byte) []byte {
	return slices.Concat([]byte{0xff, byte(formatU32), 24, 1, 8, 0x10, 4, 0x40, 0, 0x20, 4, 0x50, 1, 2, 1, 0x7f, 1, 0, lastLink},
		words(0xbbbb, 0xaaaa), []byte{1, 2, 0})
}

func TestCallSites(t *testing.T) {
	m, put := newImage(t)
	put(sampleLSDA(0))
	if c := decodeCallSite(m, image, 0, 0x13); !c.Listed || c.Pad != 0x40 || !c.Cleanup || c.Clauses != nil {
		t.Errorf("the first call: %+v", c)
	}
	if c := decodeCallSite(m, image, 0, 0x14); c.Listed {
		t.Errorf("between the calls: %+v", c)
	}
	c := decodeCallSite(m, image, 0, 0x20)
	if c.Pad != 0x50 || !c.Cleanup || len(c.Clauses) != 2 || c.Clauses[0].Type != 0xbbbb ||
		c.Clauses[1].Selector != -1 || !slices.Equal(c.Clauses[1].Allowed, []mem.Addr{0xaaaa, 0xbbbb}) {
		t.Errorf("the second call: %+v", c)
	}

	put(sampleLSDA(0x7b))
	if _, ok := errors.AsType[*FormatError](mem.Try(func() { decodeCallSite(m, image, 0, 0x20) })); !ok {
		t.Error("a chain of actions that loops is accepted")
	}
}

// Whatever a table holds, decoding it ends, with a result or an error.

func FuzzCompact(f *testing.F) {
	m, put := newImage(f)
	f.Add(regularTable(0x54000103, 0x03080c0a), uint16(0x210), true)
	f.Add(words(1, 28, 1, 0, 0, 32, 2, 0x01020021, 0x100, 56, 0, 0x300, 0, 0, compressedPage, 12|1<<16, 0, 0), uint16(0x100), false)
	f.Fuzz(func(_ *testing.T, table []byte, pc uint16, x86 bool) {
		arch := cpu.ARM64
		if x86 {
			arch = cpu.X86_64
		}
		decode(m, cpu.NewABI(arch), Tables{Header: image, Compact: put(table)}, image+mem.Addr(pc))
	})
}

func FuzzDWARF(f *testing.F) {
	m, put := newImage(f)
	f.Add(ehFrame(cfaAdvance|1, cfaRememberState, cfaOffset|cpu.RBP, 2, cfaRestoreState), uint16(0x410))
	f.Fuzz(func(_ *testing.T, table []byte, pc uint16) {
		for _, arch := range []cpu.Arch{cpu.ARM64, cpu.X86_64} {
			decode(m, cpu.NewABI(arch), Tables{Header: image, DWARF: put(table)}, image+mem.Addr(pc))
		}
	})
}

func FuzzLSDA(f *testing.F) {
	m, put := newImage(f)
	f.Add(sampleLSDA(0), uint16(0x20))
	f.Fuzz(func(_ *testing.T, table []byte, pc uint16) {
		put(table)
		_ = mem.Try(func() { decodeCallSite(m, image, 0, mem.Addr(pc)) })
	})
}

func TestBacktraceOfNonsenseEnds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, arch := range []cpu.Arch{cpu.ARM64, cpu.X86_64} {
		m, put := newImage(t)
		tables := Tables{Header: image, Compact: put(regularTable(0x04000103, 0x02020000))}
		check(t, m.Protect(image, mem.PageSize, mem.Read|mem.Exec))
		machine, err := cpu.NewMachine(m, cpu.NewABI(arch), cpu.Parallel{}, nil)
		check(t, err)
		thread, err := machine.NewThread(mem.Alignment)
		check(t, err)
		u := New(machine, func(mem.Addr) (Tables, bool) { return tables, true })
		const used = 512
		nonsense := func() uint64 {
			return []uint64{uint64(image) + random.Uint64N(0x400), uint64(thread.Stack.Start) + random.Uint64N(used)&^7, random.Uint64()}[random.IntN(3)]
		}
		for range 5000 {
			for offset := mem.Addr(0); offset < used; offset += 8 {
				m.SetU64(thread.Stack.Start+offset, nonsense())
			}
			for i := range thread.X {
				thread.X[i] = nonsense()
			}
			thread.PC = mem.Addr(nonsense())
			if frames := u.Backtrace(thread); frames[0] != thread.PC || len(frames) > used/8+2 {
				t.Fatalf("from %v: %v", thread.PC, frames)
			}
		}
	}
}
