package sdk_test

import (
	"bytes"
	"debug/macho"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/sdk"
	"github.com/premain-go/premain/internal/system/builtin"
)

func newCompiler(t *testing.T) *sdk.Compiler {
	t.Helper()
	compiler, err := sdk.NewCompiler([]builtin.Library{
		{InstallName: builtin.LibSystem, Funcs: []builtin.Funcs{{"puts": nil}}},
		{InstallName: builtin.LibSystem, Funcs: []builtin.Funcs{{"__isPlatformVersionAtLeast": nil}}},
		{InstallName: builtin.LibCxx, Funcs: []builtin.Funcs{{"_Znwm": nil}}},
		{InstallName: builtin.Foundation, Vars: []builtin.Vars{{"NSRangeException": nil}}, Classes: []builtin.Class{{Name: "NSString"}}},
	})
	fixture.Require(t, err)
	return compiler
}

// cc compiles source in a new folder, which it returns.
func cc(t *testing.T, name, source, flags string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "a földer")
	if err := errors.Join(os.Mkdir(dir, 0o777), os.WriteFile(filepath.Join(dir, name), []byte(source), 0o666)); err != nil {
		t.Fatal(err)
	}
	var said bytes.Buffer
	job := sdk.Job{Args: append(strings.Fields(flags), name), Dir: dir, Stderr: &said}
	if err := newCompiler(t).Run(t.Context(), job); err != nil || said.Len() > 0 {
		t.Fatalf("%v\n%s", err, &said)
	}
	return dir
}

func TestDependencies(t *testing.T) {
	const (
		plain      = `int puts(const char *); int main() { return puts(""); }`
		foundation = `extern int NSRangeException; int main() { return NSRangeException; }`
		available  = `int main() { if (@available(macOS 14, iOS 17, *)) return 1; }`
	)
	for _, test := range []struct {
		name, file, source, flags string
		// extra is what it needs besides libSystem and libobjc.
		extra string
	}{
		{"plain", "a.c", plain, "-lm -lpthread -ldl -lobjc", ""},
		{"ARC", "a.m", plain, "-fobjc-arc", ""},
		{"Foundation used", "a.m", foundation, "", builtin.Foundation},
		{"Foundation asked for", "a.m", plain, "-framework Foundation", builtin.Foundation},
		{"iOS", "a.m", foundation, "-miphoneos-version-min=15", "/System/Library/Frameworks/Foundation.framework/Foundation"},
		{"simulator", "a.m", plain, "-target x86_64-apple-ios15-simulator", ""},
		{"C++", "a.mm", `int main() { return *new int(0); }`, "", builtin.LibCxx},
		{"available", "a.m", available, "", ""},
		{"available on old macOS", "a.m", available, "-arch x86_64 -mmacosx-version-min=10.13", builtin.Foundation},
		{"flat", "a.m", foundation, "-Wl,-flat_namespace -framework Foundation", builtin.Foundation},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			file, err := macho.Open(filepath.Join(cc(t, test.file, test.source, test.flags), "a.out"))
			if err != nil {
				t.Fatal(err)
			}
			defer file.Close()
			got, _ := file.ImportedLibraries()
			want := append(strings.Fields(test.extra), builtin.LibObjC, builtin.LibSystem)
			if slices.Sort(want); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
				t.Errorf("it depends on %q, want %q", got, want)
			}
		})
	}
}

func TestFat(t *testing.T) {
	for flags, output := range map[string]string{"-dynamiclib -o libA.dylib": "libA.dylib", "-c": "a.o"} {
		path := filepath.Join(cc(t, "a.c", "int a;", "-arch x86_64 -arch arm64 "+flags), output)
		fat, err := macho.OpenFat(path)
		if err != nil {
			t.Fatal(err)
		}
		defer fat.Close()
		if len(fat.Arches) != 2 || fat.Arches[0].File.Cpu != macho.CpuAmd64 || fat.Arches[1].File.Cpu != macho.CpuArm64 {
			t.Errorf("%s has the slices %v", output, fat.Arches)
		}
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte("premain-")) {
			t.Errorf("%s names a temporary file", output)
		}
	}
}

func TestProgram(t *testing.T) {
	compiler, dir := newCompiler(t), t.TempDir()
	build := func(source string) (string, func(), error) {
		if err := os.WriteFile(filepath.Join(dir, "hello.c"), []byte(source), 0o666); err != nil {
			t.Fatal(err)
		}
		return compiler.Program(t.Context(), sdk.Job{Args: []string{"hello.c"}, Dir: dir})
	}
	program, remove, err := build("int main() {}")
	if _, missing := os.Stat(program); err != nil || missing != nil || filepath.Base(program) != "hello" {
		t.Fatalf("the program is %q: %v, %v", program, err, missing)
	}
	remove()
	if _, err := os.Stat(program); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("after remove: %v", err)
	}
	_, _, err = build("int notBuiltIn(void); int main() { return notBuiltIn(); }")
	if _, failed := errors.AsType[*sdk.FailedError](err); !failed {
		t.Errorf("linking what is not built in: %v", err)
	}
}

func TestConcurrentInstall(t *testing.T) {
	cache := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, cache)
	}
	var installs errgroup.Group
	for range 8 {
		compiler := newCompiler(t)
		installs.Go(func() error {
			root, err := compiler.Root()
			_, missing := os.Stat(filepath.Join(root, "usr", "include", "sys", "types.h"))
			return errors.Join(err, missing)
		})
	}
	if err := installs.Wait(); err != nil {
		t.Fatal(err)
	}
	root, _ := newCompiler(t).Root()
	if entries, _ := os.ReadDir(filepath.Dir(root)); len(entries) != 1 {
		t.Errorf("the cache holds %v, want one SDK", entries)
	}
}
