package bundle

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"howett.net/plist"

	"github.com/premain-go/premain/internal/macho"
)

func firstFile(p *Plan) *File {
	if p.Executable != nil {
		return p.Executable
	}
	return p.Libraries[0]
}

func TestReach(t *testing.T) {
	files := demoApp().with(tree{
		"Demo.app/out": "->../secret", "Demo.app/outdir": "->..", "Demo.app/text": "../secret",
		"Demo.app/loop": "->loop", "Demo.app/textloop": "textloop", "Demo.app/in": "->Frameworks/Kit.framework/Kit",
		"secret": iosLibrary, "com.example.app/A.app/A": iosProgram, "com.example.app/secret": iosLibrary,
		"usr/bin/tool": macProgram, "usr/lib/libx.dylib": macLibrary,
		"build/tool": macProgram, "build/deps/libx.dylib": macLibrary,
	})
	files["Demo.ipa"] = demoApp().with(tree{"Demo.app/out": "->../../secret", "Demo.app/abs": "->" + Mount + "/secret"}).zipped(zip.Deflate)
	files.enter(t)
	for name, target := range map[string]string{"absin": "Demo.app/Runner", "absout": "secret"} {
		target, _ = realPath(target)
		if err := os.Symlink(target, "Demo.app/"+name); err != nil {
			t.Fatal(err)
		}
	}
	secret, _ := filepath.Abs("secret")
	for _, c := range []struct {
		paths, name string // name counts from the first binary's folder
		want        error
	}{
		{"Demo.app", "in", nil},
		{"Demo.app", "absin", nil},
		{"Demo.app", "../Demo.app/Runner", nil},
		{"Demo.app", "../secret", ErrOutside},
		{"Demo.app", "../../../../../.." + filepath.ToSlash(secret), ErrOutside},
		{"Demo.app", filepath.ToSlash(secret), ErrOutside},
		{"Demo.app", "out", ErrOutside},
		{"Demo.app", "absout", ErrOutside},
		{"Demo.app", "outdir/secret", ErrOutside},
		{"Demo.app", "text", macho.ErrNotMachO},
		{"Demo.app", "loop", errLinkLoop},
		{"Demo.app", "textloop", errLinkLoop},
		{"Demo.app", "Frameworks", ErrNotFile},
		{"Demo.app", "Runner/x", fs.ErrNotExist},
		{"Demo.app", "Frameworks/Kit.framework/kit", fs.ErrNotExist}, // a device minds letter case
		{"Demo.app secret", "../secret", nil},
		{"Demo.app/Runner", "../secret", ErrOutside},
		{"Demo.app/PlugIns/Widget.appex", "../../Frameworks/Kit.framework/Kit", nil},
		{"Demo.app/PlugIns/Widget.appex", "../../../secret", ErrOutside},
		{"com.example.app/A.app", "../secret", ErrOutside},
		{"Demo.ipa", "out", ErrOutside},
		{"Demo.ipa", "abs", ErrOutside},
		{"usr/bin/tool", "../lib/LIBX.dylib", nil}, // a Mac does not
		{"usr/bin/tool", "../../secret", ErrOutside},
		{"build/tool", "deps/libx.dylib", nil},
		{"build/tool", "../usr/lib/libx.dylib", ErrOutside},
	} {
		plan := open(t, Options{}, strings.Fields(c.paths)...).Plans[0]
		name := c.name
		if !filepath.IsAbs(name) {
			name = path.Dir(firstFile(plan).Path) + "/" + name
		}
		if _, err := plan.Open(name); !errors.Is(err, c.want) {
			t.Errorf("%s, %s: got %v, want %v", c.paths, c.name, err, c.want)
		}
	}
}

func TestUnconfined(t *testing.T) {
	tree{"build/tool": macProgram}.enter(t)
	in := open(t, Options{Unconfined: true}, "build/tool")
	tool := in.Plans[0].Executable
	if real, _ := realPath("build/tool"); tool.Path != path.Join("/", filepath.ToSlash(real)) || tool.OS == nil || tool.Display() != "tool" {
		t.Errorf("the executable is %s, shown as %s", tool.Path, tool.Display())
	}
	late := path.Dir(tool.Path) + "/../late"
	if _, err := in.Open(late); !errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrOutside) {
		t.Errorf("before it is written: %v", err)
	}
	if err := os.WriteFile("late", []byte(macLibrary), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := in.Open(late); err != nil {
		t.Error(err)
	}
	if again, _ := in.Open("build/tool"); again != tool {
		t.Error("one file was opened twice")
	}
}

func TestFrameworkLinksAreMended(t *testing.T) {
	version := tree{"Kit": macLibrary, "Resources/Info.plist": encodePlist(plist.XMLFormat, dict{"CFBundleIdentifier": "kit"})}
	lost := version.under("Versions/A/")
	for name, files := range map[string]tree{
		"intact": lost.with(tree{"Versions/Current": "->A", "Kit": "->Versions/Current/Kit", "Resources": "->Versions/Current/Resources"}),
		"lost":   lost,
		"copied": lost.with(version).with(version.under("Versions/Current/")),
		"text":   lost.with(tree{"Versions/Current": "A", "Kit": "Versions/Current/Kit", "Resources": "Versions/Current/Resources"}),
	} {
		for _, arg := range []string{"Kit.framework", "Kit.zip"} {
			t.Run(name+" "+arg, func(t *testing.T) {
				files := files.under("Kit.framework/")
				files.with(tree{"Kit.zip": files.zipped(zip.Deflate)}).enter(t)
				in := open(t, Options{}, arg)
				plan := in.Plans[0]
				if got := summary(in); got != "Kit.framework, arm64 macos: +Versions/A/Kit" || plan.Info.Identifier() != "kit" {
					t.Errorf("got %s, %v", got, plan.Info)
				}
				for _, name := range []string{"Kit", "Versions/Current/Kit"} {
					if file, err := in.Open(plan.Bundle + "/" + name); file != plan.Libraries[0] {
						t.Errorf("%s is another file, or %v", name, err)
					}
				}
			})
		}
	}
}

func TestTextLinks(t *testing.T) {
	tree{
		"v1/libx.1.dylib": macLibrary, "current": "v1", "libx.dylib": "current\\libx.1.dylib\r\n",
		"smb.dylib": "XSym\n0010\n0123456789abcdef0123456789abcdef\nlibx.dylib\n" + strings.Repeat(" ", 1000),
	}.enter(t)
	if got := summary(open(t, Options{}, "smb.dylib", "libx.dylib")); got != "libx.1.dylib, arm64 macos: +libx.1.dylib" {
		t.Error(got)
	}
}

func TestBesideAndLocate(t *testing.T) {
	xcframework("A").with(xcframework("B")).with(demoApp()).with(tree{
		"C.framework/C": simLibrary, "libd.dylib": simLibrary, "Demo.app/Misplaced/kit": iosLibrary,
	}).enter(t)
	plan := open(t, Options{Arch: macho.X86_64}, "A.xcframework").Plans[0]
	for installName, want := range map[string]string{
		"@rpath/B.framework/B":      "B.xcframework/sim/B.framework/B",
		"@rpath/C.framework/C":      "C.framework/C",
		"/usr/local/lib/libd.dylib": "libd.dylib",
		"@rpath/E.framework/E":      "",
	} {
		got := ""
		if file := plan.Beside(plan.Libraries[0], installName); file != nil {
			got = file.Display()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", installName, got, want)
		}
	}
	for _, widget := range []*Plan{open(t, Options{}, "Demo.app").Plans[1], open(t, Options{}, "Demo.app/PlugIns/Widget.appex").Plans[0]} {
		var got []string
		for _, file := range widget.Locate("@rpath/Kit.framework/Kit") {
			got = append(got, file.Display())
		}
		if fmt.Sprint(got) != "[Demo.app/Frameworks/Kit.framework/Kit Demo.app/Misplaced/kit]" {
			t.Errorf("located %v", got)
		}
	}
}

func TestEachFileIsParsedOnce(t *testing.T) {
	tree{"Demo.ipa": demoApp().zipped(zip.Deflate)}.enter(t)
	in := open(t, Options{}, "Demo.ipa")
	images := make([]*macho.File, 8)
	var all sync.WaitGroup
	for i := range images {
		all.Go(func() {
			in.Plans[i%len(in.Plans)].Embedded()
			if file, err := in.Open(in.Plans[0].Bundle + "/PlugIns/../Frameworks/Kit.framework/Kit"); err == nil {
				images[i], _ = file.Image(file.Slices[0])
			}
		})
	}
	all.Wait()
	for _, image := range images {
		if image == nil || image != images[0] {
			t.Fatalf("got %v", images)
		}
	}
}

func TestZipEntriesThatLie(t *testing.T) {
	honest := tree{"a": iosLibrary}.zipped(zip.Deflate)
	for want, change := range map[string]func(*zip.FileHeader){
		"would pass the limit":     func(h *zip.FileHeader) { h.UncompressedSize64 = MinZipAllowance + 1 },
		"over the limit":           func(h *zip.FileHeader) { h.UncompressedSize64 = MaxFileSize + 1 },
		"unexpected EOF":           func(h *zip.FileHeader) { h.UncompressedSize64++ },
		"checksum":                 func(h *zip.FileHeader) { h.CRC32++ },
		"password":                 func(h *zip.FileHeader) { h.Flags |= 1 },
		"compression method 9 is ": func(h *zip.FileHeader) { h.Method = 9 },
	} {
		r, err := zip.NewReader(strings.NewReader(honest), int64(len(honest)))
		if err != nil {
			t.Fatal(err)
		}
		var out bytes.Buffer
		w := zip.NewWriter(&out)
		change(&r.File[0].FileHeader)
		if err := errors.Join(w.Copy(r.File[0]), w.Close()); err != nil {
			t.Fatal(err)
		}
		_, err = OpenFS(fstest.MapFS{"a.zip": {Data: out.Bytes()}}, []string{"a.zip"}, Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCancel(t *testing.T) {
	tree{"Demo.ipa": demoApp().zipped(zip.Deflate)}.enter(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Open(ctx, []string{"Demo.ipa"}, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestPlistThatExplodes(t *testing.T) {
	// Each array holds the next one twice.
	const depth = 60
	data, offsets := []byte("bplist00"), []byte{}
	for i := range byte(depth) {
		offsets, data = append(offsets, byte(len(data))), append(data, 0xa2, i+1, i+1)
	}
	offsets, data = append(offsets, byte(len(data))), append(data, 0x09)
	trailer := [32]byte{6: 1, 7: 1, 15: depth + 1, 31: byte(len(data))}
	for _, data := range [][]byte{bytes.Join([][]byte{data, offsets, trailer[:]}, nil), bytes.Repeat([]byte("("), MaxPlistSize)} {
		if isTame(data) {
			t.Errorf("%.10q is tame", data)
		}
	}
}

func FuzzInfo(f *testing.F) {
	for _, format := range []int{plist.XMLFormat, plist.BinaryFormat, plist.OpenStepFormat} {
		f.Add([]byte(encodePlist(format, dict{"CFBundleExecutable": "A", "List": []any{1, "é", []byte("x"), dict{"a": true}}})))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if info, err := ParseInfo(data); err != nil && info.Dictionary != nil {
			t.Error("both a result and an error")
		}
	})
}

func FuzzZip(f *testing.F) {
	f.Add([]byte(tree{
		"A.app/A": iosProgram, "A.app/Frameworks/K.framework/Versions/A/K": iosLibrary, "A.app/PlugIns/W.appex/W": "->../../A",
	}.zipped(zip.Deflate)))
	f.Add([]byte(xcframework("K").zipped(zip.Deflate)))
	f.Fuzz(func(t *testing.T, data []byte) {
		in, err := OpenFS(fstest.MapFS{"in": {Data: data}}, []string{"in"}, Options{})
		if err != nil {
			if _, ok := errors.AsType[*Error](err); !ok {
				t.Errorf("no file is named in %v", err)
			}
			return
		}
		defer in.Close()
		if summary(in) == "" {
			t.Error("neither a plan nor an error")
		}
	})
}

func BenchmarkOpenApp(b *testing.B) {
	app := tree{"A": iosProgram, "Info.plist": infoNaming("A")}
	for i := range 200 {
		app[fmt.Sprintf("Frameworks/F%d.framework/F%[1]d", i)] = iosLibrary
		app[fmt.Sprintf("PlugIns/E%d.appex/E%[1]d", i%10)] = iosProgram
	}
	for i := range 10_000 {
		app[fmt.Sprintf("Assets/%d/%d.png", i%100, i)] = ""
	}
	app = app.under("A.app/")
	app.with(tree{"A.ipa": app.under("Payload/").zipped(zip.Deflate)}).enter(b)
	for _, name := range []string{"A.app", "A.ipa"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				in, err := Open(b.Context(), []string{name}, Options{})
				if err != nil {
					b.Fatal(err)
				}
				in.Plans[0].Embedded()
				in.Close()
			}
		})
	}
}
