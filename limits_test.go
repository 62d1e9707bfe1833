package premain_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/macho/machotest"
)

// Past a limit of the loader's, a launch fails or has an error, and either names the limit.
func TestLoaderLimits(t *testing.T) {
	b := fixture.New(t, fixture.Target{})
	roomy := func(kind fixture.Kind, source string, flags ...string) []byte {
		return b.Read(b.Build(fixture.Image{Name: "lib0", Kind: kind, Source: source, LinkFlags: append(flags, "-headerpad", "0x50000")}))
	}
	library := roomy(fixture.Dylib, "")
	program := roomy(fixture.Executable, "void f(void); int main(void) { f(); }", "-rpath", "@executable_path", b.Stub("@rpath/lib0", "_f"))
	huge := roomy(fixture.Executable, "char zeros[1100 << 20]; int main(void) {}")

	many := func(count int, add func(i int) machotest.Edit) machotest.Edit {
		var edits []machotest.Edit
		for i := range count {
			edits = append(edits, add(i))
		}
		return machotest.AddAll(edits...)
	}
	dependencies := func(count int, prefix string, flags macho.DependencyFlags) machotest.Edit {
		return many(count, func(i int) machotest.Edit { return machotest.AddDependency(fmt.Sprint(prefix, i), flags) })
	}
	edited := func(data []byte, edits ...machotest.Edit) *fstest.MapFile {
		return &fstest.MapFile{Data: fixture.Must(machotest.Rewrite(data, edits...))(t)}
	}
	chain := func(length int, flags macho.DependencyFlags, more func(i int) machotest.Edit) fstest.MapFS {
		files := fstest.MapFS{"main": edited(program), fmt.Sprint("lib", length): edited(library)}
		for i := range length {
			files[fmt.Sprint("lib", i)] = edited(library, machotest.AddDependency(fmt.Sprint("@loader_path/lib", i+1), flags), more(i))
		}
		return files
	}
	// With this flag an image promises to have no re-exports.
	reexports := chain(dyld.MaxReexportDepth+1, macho.DependencyReexport, func(int) machotest.Edit { return machotest.AddAll() })
	for _, file := range reexports {
		const flags = 24
		file.Data[flags+2] &^= byte(macho.FlagNoReexportedDylibs >> 16)
	}

	for want, files := range map[string]fstest.MapFS{
		"too many dependent dylibs (max 4096)": {"main": edited(program, dependencies(dyld.MaxDependencies, "/usr/lib/", 0))},
		"more images than the limit of 16384": chain(5, 0, func(i int) machotest.Edit {
			return dependencies(dyld.MaxImages/5+1, fmt.Sprintf("/usr/lib/%d-", i), 0)
		}),
		"more paths to try than the limit of 262144": {"main": edited(program, dependencies(600, "@rpath/", macho.DependencyWeak),
			many(600, func(i int) machotest.Edit { return machotest.AddRpath(fmt.Sprint("@loader_path/", i)) }))},
		"more re-exports than the limit of 256": reexports,
		"memory limit":                          {"main": edited(huge)},
	} {
		report, err := premain.Launch(t.Context(), []string{"main"}, premain.Options{FS: files})
		said := fmt.Sprint(err)
		if err == nil && report.Fails(premain.Error) {
			said = fmt.Sprint(report.Launches[0].Findings)
		}
		if !strings.Contains(said, want) {
			t.Errorf("got %.500s, want %s", said, want)
		}
	}
}
