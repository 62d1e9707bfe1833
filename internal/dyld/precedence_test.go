package dyld_test

import (
	"os"
	"testing"

	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/macho/machotest"
)

// provider is the image in which dlsym finds a symbol, or "none".
func (l *launched) provider(scope dyld.Scope, start *dyld.Image, symbol string) []string {
	l.t.Helper()
	addr, found, err := l.Lookup(l.thread, scope, start, "_"+symbol, nil)
	must(l.t, err)
	if !found {
		return []string{"none"}
	}
	return []string{l.ImageAt(addr).Name}
}

// X is named first by A, but B's turn to expand it comes before A's.
func TestRpathsComeFromTheChainOfExpansion(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		leaf := dylib(b, "one/leaf", "", "-install_name", "@rpath/leaf")
		b.Write("two/leaf", b.Read(leaf))
		x := dylib(b, "X", "", leaf)
		second := dylib(b, "B", "", x, "-rpath", "@loader_path/two")
		a := dylib(b, "A", "", second, x, "-rpath", "@loader_path/one")
		l := run(t, executable(b, "main", emptyMain, a))
		want(t, names(l.Images()), "main A B X leaf")
		want(t, folderOf(l.open("X", dyld.NoLoad).Dependencies[0].Image), "two")
	})
}

func TestAnUnfitCandidateDoesNotEndTheSearch(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		lib := dylib(b, "second/lib", "", "-install_name", "@rpath/lib")
		b.Write("third/lib", b.Read(lib))
		b.Write("first/lib", b.Read(lib)[:200])
		program := executable(b, "main", emptyMain, lib,
			"-rpath", "@loader_path/first", "-rpath", "@loader_path/second", "-rpath", "@loader_path/third")
		want(t, folderOf(run(t, program).Main().Dependencies[0].Image), "second")
	})
}

func TestAWeakLibraryStillRequiresItsOwn(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		needed := dylib(b, "needed", "")
		weak := dylib(b, "weak", "", needed)
		program := executable(b, "main", "extern int x; int *p = &x;"+emptyMain, "-weak_library", weak, dylib(b, "last", "int x;"))
		must(t, os.Remove(needed))
		want(t, check(t, program).faults, "library:needed:")
		// Once it is absent itself, it only keeps its ordinal.
		must(t, os.Remove(weak))
		run(t, program).wantTarget("p", "last:x")
	})
}

func TestReexportsAreSearchedDepthFirst(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		program := executable(b, "main", "extern int x, y; int *px = &x, *py = &y;"+emptyMain, dylib(b, "U", "int x, y;"))
		dylib(b, "plain", "int x = 1;")
		dylib(b, "deep", "int x = 1, y = 1;")
		dylib(b, "right", "int x = 1;")
		edit(t, dylib(b, "left", "", roomy()...), machotest.AddDependency("@rpath/deep", macho.DependencyReexport))
		edit(t, dylib(b, "U", "int y = 1;", roomy()...),
			machotest.AddDependency("@rpath/plain", 0),
			machotest.AddDependency("@rpath/left", macho.DependencyReexport),
			machotest.AddDependency("@rpath/right", macho.DependencyReexport))
		l := run(t, program)
		l.wantTarget("px", "deep:x")
		l.wantTarget("py", "U:y")
	})
}

func TestFlatLookupTakesTheFirstEvenIfWeak(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		flat := dylib(b, "flat", "extern int x, late; int *px = &x, *plate = &late;", "-U", "_x", "-U", "_late")
		program := executable(b, "main", emptyMain, roomy(
			dylib(b, "delayed", "int x = 1, late = 1;"),
			dylib(b, "A", "__attribute__((weak)) int x = 1;"), dylib(b, "B", "int x = 1;"), flat)...)
		l := run(t, program)
		l.wantTarget("px", "delayed:x")
		edit(t, program, machotest.RemoveCommands(macho.CmdLoadDylib),
			machotest.AddDependency("@rpath/A", 0), machotest.AddDependency("@rpath/B", 0),
			machotest.AddDependency("@rpath/delayed", macho.DependencyDelayInit))
		l = run(t, program)
		want(t, l.provider(dyld.Everywhere, nil, "late"), "none")
		l.open("flat", dyld.Now)
		l.wantTarget("px", "A:x")
		l.wantTarget("plate", "delayed:late")
	})
}

func TestHiddenImagesDoNotCoalesce(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		for _, name := range []string{"hidden", "first", "second"} {
			dylib(b, name, "__attribute__((weak)) int w = 1; int *from_"+name+" = &w;")
		}
		l := run(t, executable(b, "main", emptyMain))
		l.open("hidden", dyld.Local)
		l.open("first", dyld.Global)
		l.open("second", dyld.Global)
		l.wantTarget("from_second", "first:w")
		l.open("hidden", dyld.Global)
		l.wantTarget("from_hidden", "hidden:w")
	})
}

func TestOnlyTheLaunchsDylibsInterpose(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		const tuple = `void f(void); void hook(void) {}
			__attribute__((used, section("__DATA,__interpose"))) static void *tuple[] = {hook, f};`
		lib := dylib(b, "lib", "void f(void) {}")
		dylib(b, "late", tuple, lib)
		dylib(b, "client", "void f(void); void *p = f;", lib)
		l := run(t, executable(b, "main", tuple+emptyMain, lib))
		l.open("late", dyld.Now)
		l.open("client", dyld.Now)
		l.wantTarget("p", "lib:f")
	})
}

func TestScopesOfDlsym(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		a := dylib(b, "A", "int own = 1;", roomy(
			dylib(b, "up", "int x = 1, upward = 1;"),
			dylib(b, "left", "", dylib(b, "deep", "int x = 1;")),
			dylib(b, "right", "int x = 1, own = 1;"))...)
		edit(t, a, machotest.SetDependency("/up", macho.DependencyUpward))
		l := run(t, executable(b, "main", emptyMain, a, dylib(b, "sibling", "int x = 1, beside = 1;")))
		start := l.open("A", dyld.NoLoad)
		want(t, l.provider(dyld.Everywhere, nil, "x"), "sibling")
		want(t, l.provider(dyld.ImageOnly, start, "x"), "none")
		want(t, l.provider(dyld.ImageAndDependencies, start, "x"), "deep")
		want(t, l.provider(dyld.ImageAndDependencies, start, "upward"), "none")
		want(t, l.provider(dyld.ImageAndDependencies, start, "own"), "A")
		want(t, l.provider(dyld.DependenciesOnly, start, "own"), "right")
		want(t, l.provider(dyld.DependenciesOnly, start, "beside"), "none")
	})
}

func TestADependencyCycleInitializesEachImageOnce(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		second := dylib(b, "B", constructor, roomy()...)
		program := executable(b, "main", constructor+emptyMain, dylib(b, "A", constructor, second), second)
		edit(t, second, machotest.AddDependency("@rpath/A", 0))
		want(t, run(t, program).calls, "B A main")
	})
}
