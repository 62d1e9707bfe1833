package link_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/link"
	"github.com/premain-go/premain/internal/macho"
)

// archive compiles each source into a member: 0.o, 1.o and so on.
func archive(b *fixture.Builder, flags []string, sources ...string) []byte {
	data := []byte("!<arch>\n")
	for i, source := range sources {
		name := fmt.Sprint(i, ".o")
		data = appendMember(data, name, b.Read(b.Object(name, source, flags...)))
	}
	return data
}

func appendMember(data []byte, name string, body []byte) []byte {
	return fmt.Appendf(data, "%-48s%-10d`\n%s%s", name, len(body), body, "\n"[:len(body)%2])
}

func eachArch(t *testing.T, test func(*testing.T, *fixture.Builder)) {
	for _, arch := range []string{"arm64", "x86_64"} {
		t.Run(arch, func(t *testing.T) {
			t.Parallel()
			test(t, fixture.New(t, fixture.Target{Arch: arch}))
		})
	}
}

func (m *mapped) export(t *testing.T, name string) uint64 {
	t.Helper()
	e, ok, err := m.LookupExport(name)
	if !ok {
		t.Fatalf("%s is not exported: %v", name, err)
	}
	return e.Offset
}

func TestSymbolResolution(t *testing.T) {
	eachArch(t, func(t *testing.T, b *fixture.Builder) {
		m := load(t, archive(b, []string{"-fcommon"},
			`__attribute__((weak)) long soft = 1; long twice = 2; long shared[1], filled;
			 extern char maybe[] __attribute__((weak_import)), mixed[] __attribute__((weak_import));
			 void *uses[] = {&soft, &twice, &filled, maybe, mixed + 3};
			 __asm__(".linker_option \"-framework\", \"UIKit\"\n.linker_option \"-lz\"");`,
			`long soft = 3, twice = 4, shared[100], filled = 5, last; extern char mixed[]; void *more = mixed;`))
		uses := m.export(t, "_uses")
		for i, want := range []uint64{3, 2, 5} {
			if got := m.pointer(m.pointer(uses + 8*uint64(i))); got != want {
				t.Errorf("uses[%d] points at %d, want %d", i, got, want)
			}
		}
		if want := []link.Duplicate{{Symbol: "_twice", Winner: 0, Loser: 1}}; !slices.Equal(m.linked.Duplicates, want) {
			t.Errorf("duplicates are %v", m.linked.Duplicates)
		}
		want := []macho.Import{{Name: "_maybe", Ordinal: macho.OrdinalFlat, Weak: true}, {Name: "_mixed", Ordinal: macho.OrdinalFlat}}
		if !slices.Equal(m.imports, want) || m.pointer(uses+32) != importBase+1<<20+3 {
			t.Errorf("imports are %v, and mixed+3 is %#x", m.imports, m.pointer(uses+32))
		}
		if size := m.Section("__DATA", "__common").Size; size < 808 {
			t.Errorf("commons take only %d bytes", size)
		}
		if got := m.linked.MemberAt(m.export(t, "_more")); got == nil || got.Name != "1.o" || m.linked.MemberAt(0) != nil {
			t.Errorf("more is in %v, and the header in %v", got, m.linked.MemberAt(0))
		}
		if got := fmt.Sprint(m.Dependencies); !strings.Contains(got, "UIKit.framework/UIKit") || !strings.Contains(got, "/usr/lib/libz.dylib") {
			t.Errorf("dependencies are %s", got)
		}
	})
}

func TestThreadLocals(t *testing.T) {
	eachArch(t, func(t *testing.T, b *fixture.Builder) {
		m := load(t, archive(b, nil,
			`_Thread_local _Alignas(64) long zeroed; _Thread_local long first = 11; char between[99];`,
			`_Thread_local long second = 22; extern _Thread_local long first; long get(void) { return first; }`))
		data, bss := m.Section("", "__thread_data"), m.Section("", "__thread_bss")
		offset := func(name string) uint64 { return m.pointer(m.export(t, name) + 16) }
		if a, b := m.pointer(data.Addr+offset("_first")), m.pointer(data.Addr+offset("_second")); a != 11 || b != 22 {
			t.Errorf("the template holds %d and %d", a, b)
		}
		if got := offset("_zeroed"); got != 64 || data.Addr+got != bss.Addr {
			t.Errorf("the aligned variable is at offset %d", got)
		}
		if m.Flags&macho.FlagHasTLVDescriptors == 0 || m.pointer(m.Section("", "__got").Addr) != m.export(t, "_first") {
			t.Error("the header does not announce the descriptors, or code cannot reach them")
		}
	})
}

const classSource = `
__attribute__((objc_root_class)) @interface A @end
@protocol P @end
`

func TestMembers(t *testing.T) {
	b := fixture.New(t, fixture.Target{})
	data := archive(b, nil,
		classSource+`void helper(void); @implementation A + (void)go { helper(); } @end`,
		classSource+`@interface A (Alone) <P> @end @implementation A (Alone) - (void)alone {} @end`,
		classSource+`void helper(void) {} @implementation A (Helped) - (void)helped {} @end`,
		classSource+`@implementation A @end`)
	bitcode := b.Read(b.Object("lto.o", "int x;", "-flto"))
	m := load(t, appendMember(data, "lto.o", bitcode))
	var got []string
	for i, member := range m.linked.Members {
		got = append(got, fmt.Sprintf("%s needs=%v flag=%v pulled=%v bitcode=%v", member.Name,
			member.NeedsObjCFlag(), member.LoadedByObjCFlag(), m.linked.Pulled("_OBJC_CLASS_$_A")[i], member.Bitcode))
	}
	if want := []string{
		"0.o needs=false flag=true pulled=true bitcode=false",
		"1.o needs=true flag=true pulled=false bitcode=false",
		"2.o needs=false flag=true pulled=true bitcode=false",
		"3.o needs=false flag=true pulled=false bitcode=false",
		"lto.o needs=false flag=false pulled=false bitcode=true",
	}; !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	list := m.Section("", "__objc_classlist").Addr
	if first := m.export(t, "_OBJC_CLASS_$_A"); m.pointer(list) != first || m.pointer(list+8) == first {
		t.Error("the two classes named A are not both listed, with the first exported")
	}
	if size := m.Section("", "__objc_imageinfo").Size; size != 8 {
		t.Errorf("image info has %d bytes", size)
	}
	if _, err := link.Link("lto.o", bitcode); !errors.Is(err, link.ErrOnlyBitcode) {
		t.Errorf("bitcode alone: %v", err)
	}
}

func TestDirectReferenceToAnImport(t *testing.T) {
	eachArch(t, func(t *testing.T, b *fixture.Builder) {
		m := load(t, archive(b, nil, `__attribute__((visibility("hidden"))) extern int away; int f(void) { return away; }`))
		if !slices.Equal(m.linked.Approximated, []string{"_away"}) {
			t.Errorf("approximated %v", m.linked.Approximated)
		}
	})
}

// relink requires that whatever links is a valid image.
func relink(t *testing.T, data []byte) {
	image, err := link.Link("lib.a", data)
	if err != nil {
		return
	}
	fixups := fixture.Must(fixture.Must(macho.Parse(image.Data))(t).Fixups())(t)
	if err := fixups.Walk(func(macho.Fixup) {}); err != nil {
		t.Fatal(err)
	}
}

func seeds(t testing.TB) (all [][]byte) {
	for _, arch := range []string{"arm64", "x86_64"} {
		all = append(all, archive(fixture.New(t, fixture.Target{Arch: arch}), []string{"-fcommon"}, dataMember, objcMember))
	}
	return all
}

func TestMutations(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, seed := range seeds(t) {
		for range 3000 {
			data := bytes.Clone(seed)
			for range 1 + random.IntN(3) {
				data[random.IntN(len(data))] = byte(random.Uint32() >> random.IntN(32))
			}
			relink(t, data)
		}
	}
}

func FuzzLink(f *testing.F) {
	for _, seed := range seeds(f) {
		f.Add(seed)
	}
	f.Fuzz(relink)
}

// Vendors' objects have been through ld -r, or embed their bitcode.
func TestNamesThatEveryMemberHas(t *testing.T) {
	member := func(name string) string {
		return `__asm__(".data\n.globl l001, _` + name + `\n.private_extern l001\n.p2align 3\n_` + name + `: .quad l001\nl001: .quad 0\n"
			".section __LLVM,__cmdline\n.globl _llvm.cmdline\n_llvm.cmdline: .byte 0");`
	}
	m := load(t, archive(fixture.New(t, fixture.Target{}), nil, member("a"), member("b")))
	if b := m.export(t, "_b"); m.pointer(b) != b+8 {
		t.Error("a member refers to another's literal")
	}
	if got := m.linked.Members[1].Defined; !slices.Equal(got, []string{"_b"}) || len(m.linked.Duplicates) > 0 {
		t.Errorf("the member defines %v, and the duplicates are %v", got, m.linked.Duplicates)
	}
}
