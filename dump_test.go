package premain_test

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/corpus"
	"github.com/premain-go/premain/internal/fixture"
)

func dumpOf(t *testing.T, path string, what premain.DumpOptions) *premain.Declarations {
	t.Helper()
	d, err := premain.Dump(t.Context(), []string{path}, premain.Options{}, what)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func headerOf(t *testing.T, d *premain.Declarations) string {
	t.Helper()
	var text strings.Builder
	if err := premain.WriteHeader(&text, d); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// headerFiles writes the headers, and gives a source that imports them and all their text.
func headerFiles(t *testing.T, d *premain.Declarations) (imports, text string) {
	t.Helper()
	dir := t.TempDir()
	if _, err := premain.WriteHeaders(t.Context(), dir, d); err != nil {
		t.Fatal(err)
	}
	names, _ := filepath.Glob(filepath.Join(dir, "*.h"))
	for _, name := range names {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		imports, text = imports+fmt.Sprintf("#import %q\n", filepath.ToSlash(name)), text+string(content)
	}
	return imports, text
}

// implement gives each method that a header declares a body, and uses each protocol.
func implement(header string) string {
	var source strings.Builder
	declaration := regexp.MustCompile(`(?ms)^@(interface|protocol) (\w+(?: \(\w+\))?)[^;\n]*$(.*?)^@end`)
	header = regexp.MustCompile(`(?m)^@interface .* @end.*$`).ReplaceAllString(header, "")
	for _, d := range declaration.FindAllStringSubmatch(header, -1) {
		if d[1] == "protocol" {
			fmt.Fprintf(&source, "id use%s(void) { return @protocol(%[1]s); }\n", d[2])
			continue
		}
		fmt.Fprintf(&source, "@implementation %s\n", d[2])
		for _, method := range regexp.MustCompile(`(?m)^([-+] .*);`).FindAllStringSubmatch(d[3], -1) {
			fmt.Fprintf(&source, "%s { __builtin_trap(); }\n", method[1])
		}
		source.WriteString("@end\n")
	}
	return source.String()
}

// encodings lists those of all methods that a header can declare.
func encodings(image *premain.DumpedImage) (lines []string) {
	add := func(owner string, d *premain.Declaration) {
		for _, m := range d.Methods {
			if !m.Shadowed && !strings.HasPrefix(m.Name, ".") && owner != "<NSObject>" {
				lines = append(lines, fmt.Sprint(owner, " ", m.Class, m.Optional, " ", m.Name, " ", cmp.Or(m.ExtendedTypes, m.Types)))
			}
		}
	}
	for _, c := range image.Classes {
		add(c.Name, &c.Declaration)
	}
	for _, c := range image.Categories {
		add(c.Class+"("+c.Name+")", &c.Declaration)
	}
	for _, p := range image.Protocols {
		add("<"+p.Name+">", &p.Declaration)
	}
	slices.Sort(lines)
	return lines
}

// wantRoundTrip implements the headers of a program, as one file and as many, and
// compares what clang makes of them with the program.
func wantRoundTrip(t *testing.T, b *fixture.Builder, program string, flags ...string) {
	t.Helper()
	d := dumpOf(t, program, premain.DumpOptions{})
	want, listing := encodings(d.Images[0]), headerOf(t, d)
	if len(want) == 0 {
		t.Fatal("the program has no methods")
	}
	imports, text := headerFiles(t, d)
	flags = append(flags, "-w", "-Xclang", "-disable-objc-default-synthesize-properties")
	for i, source := range []string{listing + implement(listing), imports + implement(text)} {
		again := b.Build(fixture.Image{Name: fmt.Sprint("again", i), Kind: fixture.Object, Source: source, CompileFlags: flags})
		if diff := gocmp.Diff(want, encodings(dumpOf(t, again, premain.DumpOptions{}).Images[0])); diff != "" {
			t.Errorf("encodings (-program +headers):\n%s\n%s", diff, listing)
		}
	}
}

func TestHeadersGiveBackEveryKindOfType(t *testing.T) {
	source, err := os.ReadFile("testdata/types.m")
	if err != nil {
		t.Fatal(err)
	}
	for _, target := range []fixture.Target{{Arch: "arm64"}, {Arch: "x86_64", Fixups: fixture.Opcodes}} {
		for _, memory := range []string{"-fobjc-arc", "-fobjc-weak"} {
			t.Run(target.Arch+memory, func(t *testing.T) {
				t.Parallel()
				b := fixture.New(t, target)
				program := b.Build(fixture.Image{Name: "main", Source: string(source), CompileFlags: []string{memory, "-w"}})
				wantRoundTrip(t, b, program, memory)
			})
		}
	}
}

func TestHeadersOfTheExamplesGiveBackTheirEncodings(t *testing.T) {
	t.Parallel()
	b := fixture.New(t, fixture.Target{Platform: "ios", Version: "15.0"})
	for _, name := range []string{"Demo", "Frameworks/Widgets.framework/Widgets", "Frameworks/Analytics.framework/Analytics"} {
		alone := b.Write(path.Base(name)+"/image", b.Read("internal/demo/files/Demo.app/"+name))
		wantRoundTrip(t, b, alone, "-fobjc-arc")
	}
}

// TestCorpusDumps checks each slice's counts, and that the headers of each library compile.
func TestCorpusDumps(t *testing.T) {
	dir, compiled := corpus.Dir(t), map[string]bool{}
	for _, row := range corpus.Images() {
		name := path.Base(row.Path)
		// The compiler would take longer over the largest than over all the others.
		compile := !compiled[name] && row.Classes < 1000
		compiled[name] = true
		t.Run(row.String(), func(t *testing.T) {
			t.Parallel()
			options := premain.Options{Arch: row.Arch, Platform: row.Platform}
			d, err := premain.Dump(t.Context(), []string{row.In(dir)}, options, premain.DumpOptions{Images: []string{name}})
			if err != nil {
				t.Fatal(err)
			}
			image := d.Images[0]
			got := [...]int{len(d.Images), len(image.Classes), len(image.Categories), len(image.Protocols), image.Damage()}
			if want := [...]int{1, row.Classes, row.Categories, row.Protocols, 0}; got != want {
				t.Errorf("images, classes, categories, protocols and damage are %v, want %v", got, want)
			}
			if bad := regexp.MustCompile(`.*(types that do not fit|bad type:|// @property [^(]).*`).FindString(headerOf(t, d)); bad != "" {
				t.Errorf("not decoded: %s", bad)
			}
			if compile {
				imports, _ := headerFiles(t, d)
				fixture.New(t, fixture.Target{Arch: strings.TrimSuffix(row.Arch, "e")}).Object("all.o", imports, "-fobjc-arc", "-w")
			}
		})
	}
}

func BenchmarkDumpJitsiMeet(b *testing.B) {
	rows := corpus.Images()
	file := rows[slices.IndexFunc(rows, func(row corpus.Image) bool { return path.Base(row.Path) == "JitsiMeet" })].In(corpus.Dir(b))
	b.ReportAllocs()
	for b.Loop() {
		d, err := premain.Dump(b.Context(), []string{file}, premain.Options{}, premain.DumpOptions{})
		if err == nil {
			err = premain.WriteHeader(io.Discard, d)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
