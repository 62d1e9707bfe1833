package dyld_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/macho/machotest"
)

func folderOf(image *dyld.Image) []string {
	return []string{filepath.Base(filepath.Dir(image.RealPath))}
}

func TestRpathStack(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		leaf := dylib(b, "a/own/leaf", "", "-install_name", "@rpath/leaf")
		b.Write("leaf", b.Read(leaf))
		a := dylib(b, "a/A", "", leaf, "-rpath", "@loader_path/own")
		// B's run paths lead to the other copy, but the first one loaded serves it.
		l := run(t, executable(b, "main", emptyMain, a, dylib(b, "B", "", leaf)))
		want(t, names(l.Images()), "main A B leaf")
		want(t, folderOf(l.Main().Dependencies[1].Image.Dependencies[0].Image), "own")
	})
}

func TestEnvironment(t *testing.T) { fixture.Each(t, testEnvironment) }

func testEnvironment(t *testing.T, b *fixture.Builder) {
	name := filepath.ToSlash(b.Dir) + "/real/lib.dylib"
	version := func(file, current string) string {
		return dylib(b, file, "", "-install_name", name, "-current_version", current)
	}
	lib := version("real/lib.dylib", "2")
	version("old/lib.dylib", "1")
	version("new/lib.dylib", "3")
	version("old/lib_debug.dylib", "1")
	program := executable(b, "main", emptyMain, roomy(lib)...)
	found := func(env ...string) []string {
		image := run(t, program, env...).Main().Dependencies[0].Image
		return append(folderOf(image), image.Name)
	}
	const older, newer = "=@executable_path/old", "=@executable_path/new"
	want(t, found("DYLD_LIBRARY_PATH"+older), "old lib.dylib")
	want(t, found("DYLD_FRAMEWORK_PATH"+older, "DYLD_FALLBACK_LIBRARY_PATH"+older), "real lib.dylib")
	want(t, found("DYLD_VERSIONED_LIBRARY_PATH"+older), "real lib.dylib")
	want(t, found("DYLD_VERSIONED_LIBRARY_PATH"+newer), "new lib.dylib")
	want(t, found("DYLD_LIBRARY_PATH"+older, "DYLD_IMAGE_SUFFIX=_debug"), "old lib_debug.dylib")
	want(t, check(t, program).faults, "library:lib.dylib:") // the host's disk is not consulted
	must(t, os.Remove(lib))
	want(t, found("DYLD_FALLBACK_LIBRARY_PATH"+older), "old lib.dylib")
	edit(t, program, machotest.AddEnvironment("DYLD_LIBRARY_PATH"+newer))
	want(t, found(), "new lib.dylib")
	want(t, found("DYLD_LIBRARY_PATH"+older), "old lib.dylib")
	launch(t, dyld.Config{Env: []string{"DYLD_INSERT_LIBRARIES=/none"}}, program).wantFailure("inserted dylib '/none' could not be loaded")
}

func TestUnfitLibraries(t *testing.T) {
	b := onMac(t)
	lib := dylib(b, "B", "int b;")
	program := executable(b, "main", emptyMain, dylib(b, "A", "extern int b; int *p = &b;", lib))
	weak := executable(b, "weak", emptyMain, "-weak_library", lib)
	for _, c := range []struct {
		content        []byte
		fault, message string
	}{
		{b.Read(fixture.New(t, fixture.Target{Arch: "x86_64"}).Dylib("B", "")), "wrong-architecture", "(have 'x86_64', need 'arm64'"},
		{b.Read(fixture.New(t, fixture.Target{Platform: "ios", Version: "15.0"}).Dylib("B", "")), "wrong-platform", "(have 'iOS', need 'macOS')"},
		{b.Read(plugIn(b, "plug", "")), "not-a-library", "cannot link against"},
		{b.Read(lib)[:200], "malformed", "Library not loaded: @rpath/B"},
	} {
		b.Write("B", c.content)
		want(t, check(t, program).faults, "library:B:"+c.fault)
		want(t, check(t, weak).faults, "")
		launch(t, dyld.Config{}, program).wantFailure(c.message)
	}
	must(t, os.Remove(lib))
	l := check(t, program)
	want(t, l.faults, "library:B:")
	if m := l.missing[0]; len(m.Chain) != 2 || m.Client().Name != "A" || m.HostMaySupply || strings.Count(m.Message, "/premain/B'") != 2 {
		t.Errorf("got %+v", m)
	}
}

func TestHost(t *testing.T) {
	b := onMac(t)
	dep := dylib(b, "D.framework/D", constructor)
	kit := dylib(b, "K.framework/K", constructor, dep)
	want(t, check(t, kit).calls, "D K")
	must(t, os.Remove(dep))
	if l := check(t, kit); len(l.missing) != 1 || !l.missing[0].HostMaySupply {
		t.Errorf("got %+v", l.missing)
	}
}

func TestSwiftLibraries(t *testing.T) {
	t.Parallel()
	app := func(version, library, rpath string, embedded bool) string {
		b := fixture.New(t, fixture.Target{Platform: "ios", Version: version, Fixups: fixture.Opcodes})
		lib := dylib(b, "Frameworks/"+library, "", "-install_name", "@rpath/"+library)
		program := executable(b, "main", emptyMain, lib, "-rpath", rpath, "-rpath", "@executable_path/Frameworks")
		if !embedded {
			must(t, os.Remove(lib))
		}
		return program
	}
	const swift, core = "/usr/lib/swift", "libswiftCore.dylib"
	want(t, check(t, app("13.0", core, swift, false)).faults, "")
	want(t, check(t, app("12.0", core, swift, false)).faults, "newer:libswiftCore.dylib:12.2")
	want(t, check(t, app("13.0", "libswift_Concurrency.dylib", swift, false)).faults, "newer:libswift_Concurrency.dylib:15.0")
	want(t, check(t, app("13.0", "libz.dylib", "/usr/lib", false)).faults, "library:libz.dylib:")
	embedding := app("12.0", core, swift, true)
	l := check(t, embedding)
	want(t, append(l.faults, names(l.Images())...), "main")
	l = launch(t, dyld.Config{KeepGoing: true, OSVersion: macho.NewVersion(12, 1, 0)}, embedding)
	want(t, append(l.faults, names(l.Images())...), "main libswiftCore.dylib")
}

func TestFlawsDependOnTheSDK(t *testing.T) {
	b := onMac(t)
	lib := dylib(b, "lib", constructor, roomy("-rpath", "/x")...)
	program := executable(b, "main", emptyMain, lib)
	edit(t, lib, machotest.AddRpath("/x"))
	want(t, check(t, program).faults, "repeated-rpath:false")
	run(t, program)
	edit(t, lib, machotest.SetSDK(macho.NewVersion(26, 0, 0)), machotest.RemoveCommands(macho.CmdUUID))
	want(t, check(t, program).faults, "no-uuid:true repeated-rpath:true")
	launch(t, dyld.Config{}, program).wantFailure("missing LC_UUID")
}

func TestEncrypted(t *testing.T) {
	t.Parallel()
	b := fixture.New(t, fixture.Target{Platform: "ios", Version: "15.0"})
	program := executable(b, "main", constructor+emptyMain, roomy()...)
	edit(t, program, machotest.Encrypt())
	l := check(t, program)
	want(t, l.faults, "encrypted:main")
	if perm, _ := l.thread.Mem.Perm(l.Main().Section("__TEXT", "__text").Start); perm != 0 {
		t.Errorf("encrypted code has permissions %v", perm)
	}
	launch(t, dyld.Config{}, program).wantFailure("encrypted")
}
