package unwind

import (
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/premain-go/premain/internal/corpus"
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
)

// mapped is an image in memory, with no fixups applied.
type mapped struct {
	*macho.File
	Tables
	thread *cpu.Thread
}

func mapImage(t *testing.T, data []byte) mapped {
	file, err := macho.Parse(data)
	check(t, err)
	m, slide := newSpace(t), mem.Bottom-mem.Addr(file.Base)
	for _, segment := range file.Segments {
		if segment.FileSize > 0 && segment.Name != "__LINKEDIT" {
			check(t, m.MapCopy(slide+mem.Addr(segment.Addr), segment.Size, segment.Data, mem.Read|mem.Exec))
		}
	}
	section := func(name string) (r mem.Range) {
		if s := file.Section("__TEXT", name); s != nil {
			r = mem.Range{Start: slide + mem.Addr(s.Addr), End: slide + mem.Addr(s.Addr+s.Size)}
		}
		return r
	}
	arch := cpu.X86_64
	if file.Arch.CPU() == macho.ARM64.CPU() {
		arch = cpu.ARM64
	}
	tables := Tables{Header: mem.Bottom, Compact: section("__unwind_info"), DWARF: section("__eh_frame")}
	return mapped{file, tables, &cpu.Thread{Mem: m, ABI: cpu.NewABI(arch)}}
}

// functions gives each function's extent, except the last one's.
func (i mapped) functions() (all []mem.Range) {
	starts := slices.Collect(i.FunctionStarts())
	for n := 1; n < len(starts); n++ {
		all = append(all, mem.Range{Start: i.Header + mem.Addr(starts[n-1]-i.Base), End: i.Header + mem.Addr(starts[n]-i.Base)})
	}
	return all
}

func (i mapped) decode(tables Tables, pc mem.Addr) *Site {
	return decode(i.thread.Mem, i.thread.ABI, tables, pc)
}

func TestCompactAndDWARFAgree(t *testing.T) {
	const source = `
		void use(void *);
		#define F(name, room, ...) void name(void) { char c[room]; __asm__ volatile(ESCAPE ::: __VA_ARGS__); use(c); use(0); }
		#ifdef __x86_64__
		F(a, 1, "rbx") F(b, 100, "r15", "r12") F(c, 9000, "rbx", "r13", "r14") F(d, 24, "r12", "r13", "r14", "r15")
		F(e, 70000, "rbx", "r12", "r13", "r14", "r15")
		#else
		F(a, 1, "x19") F(b, 100, "x28", "d8") F(c, 9000, "d15", "d10") F(d, 24, "x20", "x21", "x26") F(e, 8, "cc")
		#endif
		void last(void) {}`
	for _, variant := range [][2]string{
		{"x86_64", "-fomit-frame-pointer"}, {"x86_64", "-fno-omit-frame-pointer"}, {"arm64", "-fno-omit-frame-pointer"},
	} {
		b := fixture.New(t, fixture.Target{Arch: variant[0]})
		// A directive that no compact encoding expresses forces DWARF, and adds no code.
		layouts := func(name, escape string) (all []layout) {
			image := mapImage(t, b.Read(b.Build(fixture.Image{
				Name: name, Kind: fixture.Dylib, Source: source, CompileFlags: []string{"-O2", variant[1], `-DESCAPE="` + escape + `"`},
			})))
			tables := Tables{Header: image.Header, Compact: image.Compact}
			if escape != "" {
				tables = Tables{Header: image.Header, DWARF: image.DWARF}
			}
			for _, f := range image.functions() {
				site := image.decode(tables, f.Start+mem.Addr(f.Size()*2/3))
				check(t, site.Err)
				all = append(all, site.layout)
			}
			return all
		}
		compact, dwarf := layouts("compact.dylib", ""), layouts("dwarf.dylib", ".cfi_escape 0x2e, 0")
		if len(compact) != 5 || !slices.EqualFunc(compact, dwarf, layout.equal) {
			t.Errorf("%v:\ncompact %+v\nDWARF   %+v", variant, compact, dwarf)
		}
	}
}

func TestCorpus(t *testing.T) {
	dir := corpus.Dir(t)
	for _, entry := range corpus.Images() {
		if entry.FileType == "ARCHIVE" {
			continue
		}
		t.Run(entry.String(), func(t *testing.T) {
			data, err := os.ReadFile(entry.In(dir))
			check(t, err)
			all, err := macho.Slices(data)
			check(t, err)
			slice := all[slices.IndexFunc(all, func(s macho.Slice) bool { return s.Arch.String() == entry.Arch })]
			checkFunctions(t, mapImage(t, slice.Data))
		})
	}
}

func checkFunctions(t *testing.T, image mapped) {
	described := 0
	for _, f := range image.functions() {
		site := image.decode(image.Tables, f.Start+mem.Addr(f.Size()/2))
		if errors.Is(site.Err, ErrNoInfo) {
			continue
		}
		described++
		if err := errors.Join(site.Err, site.Call.Err); err != nil {
			t.Fatalf("%v: %v", f.Start, err)
		}
		if site.LSDA != 0 && site.Function != f.Start || site.Call.Pad != 0 && !f.Contains(site.Call.Pad) {
			t.Fatalf("%v has the handlers of another function: %+v", f.Start, site)
		}
		const sp = 0x1000
		c := Cursor{PC: f.Start, thread: image.thread}
		c.registers[image.thread.ABI.SP] = sp
		if c.readAhead() == frameAbsent && c.SP() != sp {
			t.Fatalf("%v: reading ahead from the entry moved the stack pointer to %v", f.Start, c.SP())
		}
	}
	if described == 0 && image.Compact.Size() > 0 && len(image.functions()) > 0 {
		t.Error("no function is described")
	}
}
