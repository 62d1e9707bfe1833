package macho_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/macho/machotest"
)

func TestFixupsMatchTheSource(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		data := library(b)
		f := fixture.Must(macho.Parse(data))(t)
		slots, table, own := applied(t, f), offsetOf(t, f, "_table"), offsetOf(t, f, "_own")
		for i, want := range map[uint64]string{
			0: fmt.Sprintf("%#x", own+5), 1: "_environ+0 weak=false", 2: "_environ+7 weak=false",
			3: "_maybe+0 weak=true", 4: "_soft+0 weak=false", 5: fmt.Sprintf("%#x", offsetOf(t, f, "_hidden")),
			6: fmt.Sprintf("%#x", own+0x2a<<56), 7: "", 1003: fmt.Sprintf("%#x", own),
			2006: "_environ+0 weak=false", 2999: fmt.Sprintf("%#x", own),
		} {
			equal(t, fmt.Sprint("slot ", i), slots[table+8*i], want)
		}
	})
}

// An executable's unslid addresses differ from its offsets, which tells the formats apart.
func TestEveryEncodingGivesTheSameMemory(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		data := b.Read(b.Executable("main", librarySource+"int main() {}", "-headerpad", "0x400"))
		want := applied(t, fixture.Must(macho.Parse(data))(t))
		for _, format := range []macho.PointerFormat{1, 2, 6, 9, 12} {
			for importFormat := 1; importFormat <= 3; importFormat++ {
				got := applied(t, rewrite(t, data, machotest.Chain(format, importFormat)))
				equal(t, fmt.Sprintf("format %d with imports %d", format, importFormat), got, want)
			}
		}
		equal(t, "threaded", applied(t, rewrite(t, data, machotest.Thread())), want)
		classic := rewrite(t, data, machotest.Classic())
		equal(t, "style", classic.FixupStyle().String(), "classic")
		equal(t, "classic", applied(t, classic), want)
		for _, name := range []string{"_own", "_soft", "_hidden"} {
			got, _, _ := classic.LookupExport(name)
			want, _, _ := fixture.Must(macho.Parse(data))(t).LookupExport(name)
			equal(t, "export from the symbol table", got, want)
		}
	})
}

func TestNegativeAddends(t *testing.T) {
	b := builder(t, "arm64")
	data := b.Read(b.Dylib("libA.dylib", "extern char environ[]; void *p[] = {environ - 9, environ - 9};", "-headerpad", "0x400"))
	for _, edit := range []machotest.Edit{machotest.Chain(9, 1), machotest.Chain(6, 2), machotest.Chain(12, 3), machotest.Thread()} {
		f := rewrite(t, data, edit)
		equal(t, "slot", applied(t, f)[offsetOf(t, f, "_p")], "_environ-9 weak=false")
	}
}

func dataSegment(f *macho.File) byte {
	return byte(slices.IndexFunc(f.Segments, func(s macho.Segment) bool { return s.Name == "__DATA" }))
}

func TestOpcodesThatLLDDoesNotWrite(t *testing.T) {
	data := library(builder(t, "arm64"))
	f := fixture.Must(macho.Parse(data))(t)
	seg, start := dataSegment(f), f.Segment("__DATA").Addr
	bind := slices.Concat([]byte{0x3e, 0x40, '_', 'a', 0, 0x70 | seg, 0, 0xc0, 2, 8, 0xb1, 0x3f, 0xa0}, binary.AppendUvarint(nil, ^uint64(15)), []byte{0x90})
	weak := []byte{0x48, '_', 's', 0, 0x40, '_', 'w', 0, 0x70 | seg, 0, 0x90}
	f = rewrite(t, data, machotest.SetOpcodes(nil, bind, weak, nil))
	x := fixture.Must(f.Fixups())(t)
	equal(t, "imports", x.Imports, []macho.Import{
		{Name: "_a", Ordinal: macho.OrdinalFlat}, {Name: "_a", Ordinal: macho.OrdinalMainExecutable},
		{Name: "_w", Ordinal: macho.OrdinalWeakDefinition, Coalesce: true},
	})
	image := mapImage(f)
	counts := fixture.Must(x.Apply(image, 0, []uint64{111, 222, macho.Unbound}))(t)
	equal(t, "counts", counts, macho.FixupCounts{Binds: 5, DirtyPages: 1})
	for off, want := range map[uint64]uint64{0: 111, 16: 111, 32: 111, 48: 222, 40: 222} {
		equal(t, fmt.Sprint("slot ", off), le.Uint64(image[start+off:]), want)
	}
	if _, err := x.Apply(image[:8], 0, nil); err == nil {
		t.Error("Apply took too little memory")
	}
}

func fixupError(f *macho.File) error {
	x, err := f.Fixups()
	if err != nil {
		return err
	}
	return x.Walk(func(macho.Fixup) {})
}

func TestHostileOpcodes(t *testing.T) {
	data := library(builder(t, "arm64"))
	seg := dataSegment(fixture.Must(macho.Parse(data))(t))
	huge, back := binary.AppendUvarint(nil, 1<<62), binary.AppendUvarint(nil, ^uint64(7))
	symbol := []byte{0x40, 'a', 0, 0x70 | seg, 0}
	for _, c := range []struct {
		rebase, bind, weak, lazy []byte
		want                     string
	}{
		{rebase: slices.Concat([]byte{0x20 | seg, 0, 0x60}, huge), want: "outside the writable"},
		{rebase: slices.Concat([]byte{0x20 | seg, 0, 0x80}, huge, back), want: "outside the writable"},
		{rebase: bytes.Repeat([]byte{0x20 | seg, 0, 0x60, 0x80, 0x10}, 200), want: "more fixups than"},
		{rebase: []byte{0x20, 0, 0x51}, want: `writable segments ("__TEXT")`},
		{rebase: []byte{0x51}, want: "names no segment"},
		{rebase: []byte{0x12}, want: "rebase type"},
		{rebase: []byte{0x90}, want: "unknown rebase opcode"},
		{rebase: []byte{0x30, 0x80}, want: "damaged operand"},
		{bind: slices.Concat(symbol, []byte{0xc0}, huge, []byte{0}), want: "outside the writable"},
		{bind: slices.Concat(symbol, []byte{0x1f, 0x90}), want: "ordinal 15 is out of range"},
		{bind: []byte{0x40, 'a'}, want: "damaged operand"},
		{bind: []byte{0x90}, want: "no symbol"},
		{bind: []byte{0xd1}, want: "no import table"},
		{weak: []byte{0x11}, want: "not allowed"},
		{lazy: []byte{0xb0}, want: "not allowed"},
	} {
		wantFormatError(t, fixupError(rewrite(t, data, machotest.SetOpcodes(c.rebase, c.bind, c.weak, c.lazy))), c.want)
	}
}

func TestDamagedChains(t *testing.T) {
	data := library(builder(t, "x86_64"))
	f := fixture.Must(macho.Parse(data))(t)
	header := uint64(le.Uint32(command(f, macho.CmdChainedFixups).Data[8:]))
	slot := offsetOf(t, f, "_table")
	for _, c := range []struct {
		at, value uint64
		want      string
	}{
		{header, 1, "unknown version"},
		{header + 4, 1 << 30, "chain starts extend"},
		{header + 16, 1 << 30, "imports extend"},
		{header + 20, 4, "import format"},
		{slot + 4, 0xfff << 19, "leaves its page"},
		{slot + 8, 0xffff, "import is out of range"},
	} {
		wantFormatError(t, fixupError(fixture.Must(macho.Parse(patched(data, c.at, uint32(c.value))))(t)), c.want)
	}
}

func TestRandomAddendsSurviveSLEB(t *testing.T) {
	data := library(builder(t, "arm64"))
	random := rand.New(rand.NewPCG(1, 2))
	bind := []byte{0x40, 'a', 0, 0x70 | dataSegment(fixture.Must(macho.Parse(data))(t)), 0}
	var got, want []int64
	for range 1000 {
		v := int64(random.Uint64()) >> random.IntN(64)
		want, bind = append(want, v), append(macho.AppendSLEB(append(bind, macho.BindSetAddend), v), macho.BindDo)
	}
	x := fixture.Must(rewrite(t, data, machotest.SetOpcodes(nil, bind, nil, nil)).Fixups())(t)
	if err := x.Walk(func(fix macho.Fixup) { got = append(got, int64(fix.Value)) }); err != nil {
		t.Fatal(err)
	}
	equal(t, "addends", got, want)
}

// BenchmarkApply reads and applies 200,000 fixups, a fifth of them binds.
func BenchmarkApply(b *testing.B) {
	for _, style := range []fixture.Fixups{fixture.Chained, fixture.Opcodes} {
		b.Run(string(style), func(b *testing.B) {
			build := fixture.New(b, fixture.Target{Arch: "arm64", Fixups: style})
			f := fixture.Must(macho.Parse(build.Read(build.Dylib("libA.dylib",
				`extern char environ[]; static char a; struct { void *p[4]; long gap; void *q; } table[] = {[0 ... 39999] = {{&a, &a, &a, &a}, 1, environ}};`))))(b)
			fresh := mapImage(f)
			image := bytes.Clone(fresh)
			for b.Loop() {
				b.StopTimer()
				copy(image, fresh)
				b.StartTimer()
				x := fixture.Must(f.Fixups())(b)
				fixture.Must(x.Apply(image, 1<<32, make([]uint64, len(x.Imports))))(b)
			}
		})
	}
}
