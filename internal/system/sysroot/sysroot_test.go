package sysroot

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/premain-go/premain/internal/corpus"
	"github.com/premain-go/premain/internal/macho"
)

const kit = "/System/Library/Frameworks/Kit.framework/Kit"

func openTree(t *testing.T, files map[string]string) *Root {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	root, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { root.Close() })
	return root
}

func testdata(t testing.TB, name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// answer is "yes", "no", "unknown", or "absent" if the library itself is.
func answer(s *System, installName, symbol string) string {
	library, err := s.Library(installName)
	if errors.Is(err, fs.ErrNotExist) {
		return "absent"
	}
	found := false
	if err == nil {
		found, err = library.Exports(symbol)
	}
	switch {
	case found:
		return "yes"
	case err != nil:
		return "unknown"
	}
	return "no"
}

func TestEachVersionSaysTheSame(t *testing.T) {
	for _, version := range []string{"v3", "v4", "v5"} {
		root := openTree(t, map[string]string{
			kit + ".tbd": testdata(t, "Kit."+version+".tbd"), "/usr/lib/libbase.1.tbd": testdata(t, "libbase.tbd"),
		})
		// The stubs list arm64e, as Apple's do.
		device, simulator := root.For(macho.ARM64, macho.IOS), root.For(macho.X86_64, macho.IOSSimulator)
		for _, c := range []struct {
			system                *System
			library, symbol, want string
		}{
			{device, kit, "_plain", "yes"},
			{device, kit, "_weak", "yes"},
			{device, kit, "_local", "yes"},
			{device, kit, "_OBJC_CLASS_$_View", "yes"},
			{device, kit, "_OBJC_METACLASS_$_View", "yes"},
			{device, kit, "_OBJC_IVAR_$_View._frame", "yes"},
			{device, kit, "_OBJC_EHTYPE_$_Failure", "yes"},
			{device, kit, "_OBJC_EHTYPE_$_View", "no"},
			{device, kit, "_inlined", "yes"},
			{device, kit, "_base", "yes"},
			{device, kit, "_added", "yes"},
			{device, kit, "_intel", "no"},
			{simulator, kit, "_intel", "yes"},
			{root.For(macho.ARM64, macho.MacOS), kit, "_plain", "unknown"},
			{device, "/usr/lib/libinlined.dylib", "_inlined", "yes"},
			{device, "/usr/lib/libinlined.dylib", "_plain", "no"},
			{device, "/usr/lib/libbase.1.dylib", "_$s3Kit5movedyyF", "yes"},
			{device, "/usr/lib/libbase.1.dylib", "_plain", "no"},
			{device, "/usr/lib/libformer.dylib", "_plain", "yes"},
			{device, "/usr/lib/libnone.dylib", "_plain", "absent"},
			{device, "/../../etc/passwd", "_plain", "absent"},
		} {
			if got := answer(c.system, c.library, c.symbol); got != c.want {
				t.Errorf("%s, %v: %s in %s: got %s, want %s", version, c.system.target, c.symbol, c.library, got, c.want)
			}
		}
		if library, ok := device.ClassLibrary("Hidden"); !ok || library.InstallName != "/usr/lib/libinlined.dylib" {
			t.Errorf("%s: class Hidden is in %v", version, library)
		}
		if _, ok := device.ClassLibrary("Person"); ok {
			t.Errorf("%s: found class Person", version)
		}
		library, _ := device.Library(kit)
		if got := slices.Sorted(maps.Keys(maps.Collect(library.Classes()))); strings.Join(got, " ") != "Failure Hidden View" {
			t.Errorf("%s: classes are %v", version, got)
		}
	}
}

func TestWhatCannotBeReadIsUnknown(t *testing.T) {
	base := testdata(t, "libbase.tbd")
	s := openTree(t, map[string]string{
		kit + ".tbd":          testdata(t, "Kit.v4.tbd"), // re-exports libbase, which is missing
		"/usr/lib/libbad.tbd": "--- !tapi-tbd\n[", "/usr/lib/libempty.dylib": "",
		"/usr/lib/libnext.tbd": strings.NewReplacer("tbd-version: 4", "tbd-version: 6", "libbase", "libnext").Replace(base),
	}).For(macho.ARM64, macho.IOS)
	for _, library := range []string{kit, "/usr/lib/libbad.dylib", "/usr/lib/libempty.dylib", "/usr/lib/libnext.dylib"} {
		if got := answer(s, library, "_base"); got != "unknown" {
			t.Errorf("%s: got %s", library, got)
		}
	}
	if got := answer(s, kit, "_plain"); got != "yes" {
		t.Errorf("its own symbol: got %s", got)
	}
	if _, err := Open(t.TempDir()); err == nil || !strings.Contains(err.Error(), "not a sysroot") {
		t.Errorf("an empty folder: %v", err)
	}
}

func TestRealLibrary(t *testing.T) {
	data, err := os.ReadFile(filepath.Join(corpus.Dir(t), "detox-recorder/DetoxRecorder.framework/DetoxRecorder"))
	if err != nil {
		t.Fatal(err)
	}
	root := openTree(t, map[string]string{kit: string(data)})
	s := root.For(macho.ARM64, macho.IOSSimulator)
	const class = "DTXUIInteractionRecorder"
	got := answer(s, kit, classPrefix+class) + " " + answer(s, kit, "_none") + " " + answer(root.For(macho.ARM64, macho.IOS), kit, "_none")
	if _, ok := s.ClassLibrary(class); !ok || got != "yes no unknown" {
		t.Errorf("got %s, and the class is found: %t", got, ok)
	}
}

func FuzzParseTBD(f *testing.F) {
	for _, name := range []string{"Kit.v3.tbd", "Kit.v4.tbd", "Kit.v5.tbd"} {
		f.Add([]byte(testdata(f, name)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if stubs, err := parseTBD(data); err == nil && len(stubs) == 0 {
			t.Error("neither a library nor an error")
		}
	})
}
