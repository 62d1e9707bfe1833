package bundle

import (
	"archive/zip"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/unicode/norm"

	"github.com/premain-go/premain/internal/corpus"
	"github.com/premain-go/premain/internal/macho"
)

func TestAnAppIsTheSameHoweverItArrives(t *testing.T) {
	app, payload := demoApp(), demoApp().under("Payload/")
	windows, decomposed := tree{}, tree{}
	for name, content := range payload {
		windows[strings.ReplaceAll(name, "/", `\`)] = content
		decomposed[norm.NFD.String(name)] = content
	}
	finder := payload.with(tree{
		"__MACOSX/Payload/Demo.app/._Runner": "junk", "Payload/.DS_Store": "junk",
		"Payload/Demo.app/Frameworks/._libx.dylib": "junk", "SwiftSupport/libswiftCore.dylib": iosLibrary,
	})
	for path, files := range map[string]tree{
		"Demo.app":          app,
		"Demo.app/":         app,
		"Demo.app/Watch/..": app,
		"link":              app.with(tree{"link": "->Demo.app"}),
		"my build/製品":       app.with(tree{"Kit.framework/Kit": iosLibrary}).under("my build/製品/"),
		"Demo.ipa":          {"Demo.ipa": payload.zipped(zip.Deflate)},
		"STORED.IPA":        {"STORED.IPA": payload.zipped(zip.Store)},
		"finder":            {"finder": finder.under("Demo 2/").zipped(zip.Deflate)},
		"windows.zip":       {"windows.zip": windows.zipped(zip.Deflate)},
		"decomposed.zip":    {"decomposed.zip": decomposed.zipped(zip.Deflate)},
		"artifact.zip":      {"artifact.zip": tree{"out/Demo.ipa": payload.zipped(zip.Deflate)}.zipped(zip.Deflate)},
		"Installed.app":     app.under("Installed.app/Wrapper/"),
		"Demo.xcarchive": app.under("Products/Applications/").with(tree{
			"Info.plist": infoNaming(""), "SwiftSupport/libswiftCore.dylib": iosLibrary,
			"dSYMs/Demo.app.dSYM/Contents/Resources/DWARF/Demo": image(macho.TypeDSYM, macho.ARM64, macho.IOS),
		}).under("Demo.xcarchive/"),
	} {
		t.Run(path, func(t *testing.T) {
			files.enter(t)
			in := open(t, Options{}, path)
			want := demoSummary
			if path == "Installed.app" {
				want = strings.ReplaceAll(want, "Demo.app", "Installed.app/Wrapper/Demo.app")
			}
			if diff := cmp.Diff(want, norm.NFC.String(summary(in))); diff != "" {
				t.Error(diff)
			}
			for _, name := range []string{"Caf\u00e9", "Cafe\u0301"} {
				file, err := in.Open(in.Plans[0].Bundle + "/Frameworks/" + name + ".framework/" + name)
				if err != nil || string(file.Data) != iosLibrary {
					t.Errorf("%+q: %v", name, err)
				}
			}
		})
	}
}

func TestOpenFS(t *testing.T) {
	fsys := fstest.MapFS{}
	for name, content := range demoApp() {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	in, err := OpenFS(fsys, []string{"Demo.app"}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	if diff := cmp.Diff(demoSummary, summary(in)); diff != "" {
		t.Error(diff)
	}
	app, widget, clip := in.Plans[0], in.Plans[1], in.Plans[2]
	if app.Info.Identifier() != "com.example.demo" || app.Bundle != Mount+"/Demo.app" || widget.Host != app {
		t.Errorf("got %+v", app)
	}
	// The extension cannot be installed on less than its app needs; the clip can.
	if got := app.MinOS.String() + " " + widget.MinOS.String() + " " + clip.MinOS.String(); got != "15.2 15.2 14.0" {
		t.Errorf("minimum versions are %s", got)
	}
}

func TestPlans(t *testing.T) {
	universal := fat(simLibrary, image(macho.TypeDylib, macho.ARMv7, macho.IOS), image(macho.TypeDylib, macho.ARM64E, macho.IOS), iosLibrary)
	noPlist := xcframework("Kit")
	delete(noPlist, "Kit.xcframework/Info.plist")
	for name, c := range map[string]struct {
		files   tree
		paths   string
		options Options
		want    string
	}{
		"fat":             {tree{"a": universal}, "a", Options{}, "a, arm64 ios: +a"},
		"fat by arch":     {tree{"a": universal}, "a", Options{Arch: macho.ARM64E}, "a, arm64e ios: +a"},
		"fat by platform": {tree{"a": universal}, "a", Options{Platform: macho.IOSSimulator}, "a, x86_64 ios-simulator: +a"},
		"common target": {
			tree{"a": universal, "b": simLibrary}, "a b a", Options{},
			"a, x86_64 ios-simulator: +a +b\n  took x86_64 ios-simulator, since not all of the libraries have arm64 ios",
		},
		"no common target": {tree{"a": iosLibrary, "b": simLibrary}, "a b", Options{}, "a, arm64 ios: +a +b"},
		"executable anywhere": {
			tree{"a": macLibrary, "b": macLibrary, "main": macProgram}, "b main a", Options{}, "main, arm64 macos: main +b +a",
		},
		"same names": {
			tree{"v1/a": iosLibrary, "v2/a": iosLibrary}, "v2/a v1/a", Options{}, "v2/a, arm64 ios: +v2/a +v1/a",
		},
		"xcframework": {xcframework("Kit"), "Kit.xcframework", Options{}, "Kit.xcframework, arm64 ios: +device/Kit.framework/Kit"},
		"xcframework by arch": {
			xcframework("Kit"), "Kit.xcframework", Options{Arch: macho.X86_64}, "Kit.xcframework, x86_64 ios-simulator: +sim/Kit.framework/Kit",
		},
		"xcframework by executable": {
			xcframework("Kit").with(tree{"main": macProgram}), "main Kit.xcframework", Options{},
			"main, arm64 macos: main +Kit.xcframework/mac/Kit.framework/Kit",
		},
		"xcframework without plist": {noPlist, "Kit.xcframework", Options{}, "Kit.xcframework, arm64 ios: +device/Kit.framework/Kit"},
		"renamed without plist": {
			tree{"A.APP/Main": iosProgram, "A.APP/PkgInfo": "APPL"}, "A.APP", Options{}, "A.APP, arm64 ios: Main",
		},
		"no suffix": {tree{"A/Main": iosProgram, "A/Info.plist": infoNaming("Main")}, "A", Options{}, "A, arm64 ios: Main"},
		"zip of contents": {
			tree{"A.zip": tree{"Main": iosProgram, "Info.plist": infoNaming("Main")}.zipped(zip.Deflate)}, "A.zip", Options{},
			"A.zip, arm64 ios: Main",
		},
		"damaged plist": {
			tree{"A.app/A": iosProgram, "A.app/Info.plist": "bplist00junk"}, "A.app", Options{},
			"A.app, arm64 ios: A\n  A.app: its Info.plist is damaged; took \"A\" as its binary",
		},
		"broken framework": {
			tree{"A.app/A": iosProgram, "A.app/Frameworks/B.framework/B": "", "A.app/Frameworks/C.framework/C.h": ""}, "A.app", Options{},
			"A.app, arm64 ios: A (Frameworks/B.framework/B: not a Mach-O file: it is empty)" +
				" (Frameworks/C.framework: a folder with no Mach-O binary in it)",
		},
		"mac app": {
			tree{
				"Info.plist": infoNaming("Main"), "MacOS/Main": macProgram, "MacOS/tool": macProgram, "MacOS/run.sh": "#!/bin/sh",
				"XPCServices/S.xpc/Contents/MacOS/S":                            macProgram,
				"Library/LoginItems/L.app/Contents/MacOS/L":                     image(macho.TypeExecute, macho.X86_64, macho.MacOS),
				"Helpers/Script.app/Contents/MacOS/Script":                      "#!/bin/sh",
				"Frameworks/U.framework/Versions/B/U":                           macLibrary,
				"Frameworks/U.framework/Versions/B/Update.app/Contents/MacOS/X": macProgram,
			}.under("M.app/Contents/"), "M.app", Options{},
			`M.app, arm64 macos: Contents/MacOS/Main (Contents/Frameworks/U.framework/Versions/B/U)
  skipped M.app/Contents/Helpers/Script.app: its executable is a script
M.app/Contents/XPCServices/S.xpc, arm64 macos: Contents/MacOS/S
M.app/Contents/Library/LoginItems/L.app, x86_64 macos: Contents/MacOS/L
M.app/Contents/MacOS/tool, arm64 macos: M.app/Contents/MacOS/tool
M.app/Contents/Frameworks/U.framework/Versions/B/Update.app, arm64 macos: Contents/MacOS/X`,
		},
		"extension alone": {demoApp(), "Demo.app/PlugIns/Widget.appex", Options{}, "Demo.app/PlugIns/Widget.appex, arm64 ios: Widget"},
		"extension twice": {demoApp(), "Demo.app Demo.app/PlugIns/Widget.appex", Options{}, demoSummary},
	} {
		t.Run(name, func(t *testing.T) {
			c.files.enter(t)
			if diff := cmp.Diff(c.want, summary(open(t, c.options, strings.Fields(c.paths)...))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	const lfs = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"
	dSYM := image(macho.TypeDSYM, macho.ARM64, macho.IOS)
	ipa := demoApp().under("Payload/").zipped(zip.Deflate)
	nested := tree{"a": iosLibrary}.zipped(zip.Store)
	for range MaxZipNesting {
		nested = tree{"z": nested}.zipped(zip.Store)
	}
	tree{
		"android.a": fmt.Sprintf("!<arch>\n%-48s%-10d`\n\x7fELF", "a.o/", 4),
		"empty":     "", "text": "hello\n", "elf": "\x7fELF\x02\x01", "lfs": lfs, "dwarf": dSYM, "fatdwarf": fat(dSYM),
		"short": iosProgram[:100], "shortfat": fat(iosProgram)[:5000], "ios": iosProgram,
		"old":             fat(image(macho.TypeExecute, macho.ARMv7, macho.IOS), image(macho.TypeExecute, macho.I386, macho.IOSSimulator)),
		"folder/a/readme": "", "A.dSYM/Contents/Resources/DWARF/A": dSYM,
		"Lfs.framework/Lfs": lfs, "Gone.app/Info.plist": infoNaming("Gone"), "Gone.app/Frameworks/K.framework/K": iosLibrary,
		"Escape.app/Info.plist": infoNaming("../ios"), "Link.app/Link": "->../ios",
		"Ext.app/Ext": iosProgram, "Ext.app/PlugIns/W.appex/W": iosProgram[:100],
		"Text.framework/Text": "Versions/Current/Text", "X.xcframework/Info.plist": "",
		"short.ipa": ipa[:len(ipa)/2], "docs.zip": tree{"readme": "hi"}.zipped(zip.Deflate), "nested.zip": nested,
		"slip.zip": tree{"../a": iosLibrary}.zipped(zip.Store),
	}.enter(t)
	for path, want := range map[string]string{
		"empty":          "empty: not a Mach-O file: it is empty",
		"android.a":      "android.a: an archive whose first member is not a Mach-O file but an ELF file",
		"text":           "text: not a Mach-O file",
		"elf":            "elf: not a Mach-O file but an ELF file",
		"lfs":            "lfs: not a Mach-O file but a Git LFS pointer",
		"Lfs.framework/": "Lfs.framework/Lfs: not a Mach-O file but a Git LFS pointer",
		"dwarf":          "dwarf: a dSYM",
		"fatdwarf":       "fatdwarf: a dSYM",
		"A.dSYM":         "A.dSYM: a dSYM",
		"short":          "short: truncated",
		"shortfat":       "shortfat: truncated",
		"old":            "old: 32-bit only (armv7, i386)",
		"folder":         "folder: a folder with no Mach-O binary",
		"Gone.app":       `Gone.app: its Info.plist names the executable "Gone", which is not in it`,
		"Escape.app":     `Escape.app: its Info.plist names the executable "../ios"`,
		"Link.app":       "Link.app: a folder with no Mach-O binary",
		"Ext.app":        "Ext.app/PlugIns/W.appex/W: truncated",
		"Text.framework": "Text.framework/Text: not a Mach-O file but a symbolic link turned into text",
		"X.xcframework":  "X.xcframework: an .xcframework with no library",
		"short.ipa":      "short.ipa: a truncated or damaged zip",
		"docs.zip":       "docs.zip: a zip with no Mach-O binary",
		"slip.zip":       "slip.zip: a zip with no Mach-O binary",
		"nested.zip":     "nested.zip/z/z/z: zips are nested deeper than the limit",
		"absent":         "absent: ",
	} {
		_, err := Open(t.Context(), []string{path}, Options{})
		if _, ok := errors.AsType[*Error](err); !ok || !strings.HasPrefix(filepath.ToSlash(err.Error()), want) {
			t.Errorf("%s: got %v, want %s", path, err, want)
		}
	}
	if _, err := Open(t.Context(), []string{"ios"}, Options{Arch: macho.X86_64}); err == nil || err.Error() != "ios: no slice for x86_64: it has arm64 ios" {
		t.Errorf("another architecture: %v", err)
	}
	if _, err := Open(t.Context(), []string{"ios", "old"}, Options{}); !errors.Is(err, macho.Err32Bit) {
		t.Errorf("a 32-bit file among others: %v", err)
	}
}

func TestCorpus(t *testing.T) {
	dir := corpus.Dir(t)
	for _, image := range corpus.Images() {
		arch, _ := macho.ParseArch(image.Arch)
		platform, _ := macho.ParsePlatform(image.Platform)
		// Name the outermost bundle, and it must lead back to the image.
		path := filepath.FromSlash(outermostBundle(filepath.ToSlash(image.In(dir))))
		plan := open(t, Options{Arch: arch, Platform: platform}, path).Plans[0]
		files := append([]*File{plan.Executable}, plan.Libraries...)
		for _, e := range plan.Embedded() {
			files = append(files, e.File)
		}
		found := false
		for _, f := range files {
			found = found || f != nil && strings.HasSuffix(image.Path, f.Display()) && f.IsStatic() == (image.FileType == "ARCHIVE")
		}
		if !found || plan.Target != (Target{arch, platform}) || len(plan.Notes) > 0 {
			t.Errorf("%v: got %+v", image, plan)
		}
	}
	if _, err := Open(t.Context(), []string{filepath.Join(dir, "ios-test-app", "TestApp.app.zip")}, Options{}); !errors.Is(err, macho.Err32Bit) {
		t.Errorf("the 32-bit app: %v", err)
	}
}
