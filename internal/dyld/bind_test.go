package dyld_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/macho/machotest"
	"github.com/premain-go/premain/internal/mem"
)

func TestPrecedence(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		const weak = "__attribute__((weak)) int "
		a := dylib(b, "A", "int both = 1;"+weak+"first = 1;"+weak+"strong = 1; int *a_strong = &strong;")
		second := dylib(b, "B", "int both = 2, strong = 2;"+weak+"first = 2; int *b_first = &first;")
		umbrella := dylib(b, "U", "", "-reexport_library", dylib(b, "inner", "int inner = 1;", "-install_name", "@loader_path/inner"))
		client := dylib(b, "client", "extern int both, inner; int *two_level = &both, *reexported = &inner;", second, umbrella)
		flat := dylib(b, "flat", "extern int both; int *flat = &both;", "-U", "_both")
		l := run(t, executable(b, "main", emptyMain, a, second, client, flat))
		l.wantTarget("two_level", "B:both")
		l.wantTarget("flat", "A:both")
		l.wantTarget("reexported", "inner:inner")
		l.wantTarget("b_first", "A:first")
		l.wantTarget("a_strong", "B:strong")
	})
}

func TestMissingSymbols(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		lib := dylib(b, "lib", "int one, two, maybe;")
		program := executable(b, "main", `extern int one, two, maybe __attribute__((weak_import));
			int *p1 = &one, *p2 = &two, *weak = &maybe;`+emptyMain, lib)
		want(t, check(t, program).faults, "")
		dylib(b, "lib", "int two;")
		l := check(t, program)
		want(t, l.faults, "symbol:_one:lib")
		if l.pointer("weak") != 0 || l.pointer("p1") != placeholder {
			t.Errorf("weak is %v and missing is %v", l.pointer("weak"), l.pointer("p1"))
		}
		launch(t, dyld.Config{}, program).wantFailure("Symbol not found: _one\n  Referenced from: <", "\n  Expected in:     <")
	})
}

func TestLazyFlatImports(t *testing.T) {
	t.Parallel()
	b := fixture.New(t, fixture.Target{Fixups: fixture.Opcodes})
	const source = "int later(void); int main(void) { return later(); }"
	program, plug := executable(b, "main", source, "-U", "_later"), dylib(b, "plug", "int later(void) { return 1; }")
	want(t, check(t, program).faults, "symbol:_later:")
	want(t, check(t, program, plug).faults, "")
	want(t, check(t, executable(b, "gui", source, "-U", "_later", b.Stub("/usr/lib/libz.1.dylib", "_z"))).faults, "unchecked:_later")

	l := run(t, program)
	bound := func() string {
		return l.Symbolize(l.thread.Mem.Ptr(l.Main().Section("", "__la_symbol_ptr").Start)).Name
	}
	l.open("plug", dyld.Local)
	hidden := bound()
	l.open("plug", dyld.Global)
	dylib(b, "other", "")
	l.open("other", dyld.Lazy)
	if hidden != "" || bound() != "later" {
		t.Errorf("bound to %q while hidden, then to %q", hidden, bound())
	}
}

func TestInterposersChain(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		lib := dylib(b, "lib", "void f(void) {}")
		hook := func(name string) string {
			return dylib(b, name, `void f(void); void hook(void) {} void *from_`+name+` = f;
				__attribute__((used, section("__DATA,__interpose"))) static void *tuple[] = {hook, f};`, lib)
		}
		l := run(t, executable(b, "main", "void f(void); void *from_main = f;"+emptyMain, lib, hook("one"), hook("two")))
		l.wantTarget("from_main", "two:hook")
		l.wantTarget("from_two", "one:hook")
		l.wantTarget("from_one", "lib:f")
	})
}

func TestPointerFormats(t *testing.T) {
	b := onMac(t)
	for _, format := range []macho.PointerFormat{macho.Pointer64Offset, macho.PointerARM64E, macho.PointerARM64EUserland, macho.PointerARM64EUserland24} {
		lib := dylib(b, "lib", "int own = 1, *rebased = &own; int puts(const char *); void *bound = puts;", roomy()...)
		edit(t, lib, machotest.Chain(format, 1))
		l := check(t, lib)
		l.wantTarget("rebased", "lib:own")
		if l.pointer("bound") != builtinPuts {
			t.Errorf("format %d bound %v", format, l.pointer("bound"))
		}
	}
}

// Enough lookups over enough images go through the hash table, and find the same.
func TestManyWeakDefinitions(t *testing.T) {
	b := onMac(t)
	var shared strings.Builder
	for i := range 200 {
		fmt.Fprintf(&shared, "__attribute__((weak)) int w%d = 1; int *use%d = &w%d;", i, i, i)
	}
	var libs []string
	for i := range 6 {
		libs = append(libs, dylib(b, fmt.Sprint("L", i), fmt.Sprintf("%s int *from%d = &w199;", &shared, i)))
	}
	run(t, executable(b, "main", emptyMain, libs...)).wantTarget("from5", "L0:w199")
}

func TestReexportCycle(t *testing.T) {
	b := onMac(t)
	lib := dylib(b, "lib", "int gone;")
	program := executable(b, "main", "extern int gone; int *p = &gone;"+emptyMain, lib)
	edit(t, dylib(b, "lib", "", roomy()...), machotest.AddDependency("@rpath/lib", macho.DependencyReexport))
	launch(t, dyld.Config{}, program).wantFailure("Symbol not found: _gone")
}

func TestThreadLocalDescriptors(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		l := run(t, executable(b, "main", "_Thread_local int first = 7, second = 9, zero;"+emptyMain))
		addr, _, err := l.Lookup(l.thread, dyld.ImageOnly, l.Main(), "_second", nil)
		must(t, err)
		m, variable := l.thread.Mem, dyld.ThreadLocal(addr)
		template, size := variable.Block(m)
		if variable.Key(m) != 1 || size < 12 || m.U32(template+variable.Offset(m)) != 9 {
			t.Errorf("key %d, offset %v, template %v of %d bytes", variable.Key(m), variable.Offset(m), template, size)
		}
		want(t, l.Main().NamesAt([]mem.Addr{addr}), "second")
	})
}

func TestBadInitializer(t *testing.T) {
	t.Parallel()
	b := fixture.New(t, fixture.Target{Fixups: fixture.Opcodes})
	program := executable(b, "main", `int data = 1;
		__attribute__((used, section("__DATA,__mod_init_func,mod_init_funcs"))) static void *init = &data;`+emptyMain)
	launch(t, dyld.Config{}, program).wantFailure("main is malformed", "not in an executable segment")
}
