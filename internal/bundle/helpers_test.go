package bundle

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"howett.net/plist"

	"github.com/premain-go/premain/internal/macho"
)

// Planning reads only load commands, so these tests write those alone.
func image(fileType macho.FileType, arch macho.Arch, platform macho.Platform) string {
	const size = 0x4000
	var commands []byte
	count := uint32(0)
	command := func(cmd macho.Cmd, fields ...any) {
		var body []byte
		for _, field := range fields {
			body, _ = binary.Append(body, binary.LittleEndian, field)
		}
		commands, _ = binary.Append(commands, binary.LittleEndian, []uint32{uint32(cmd), uint32(8 + len(body))})
		commands, count = append(commands, body...), count+1
	}
	command(macho.CmdSegment64, []byte("__TEXT\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"), []uint64{0, size, 0, size}, []uint32{5, 5, 0, 0})
	command(macho.CmdBuildVersion, []uint32{uint32(platform), 14 << 16, 17 << 16, 0})
	switch fileType {
	case macho.TypeExecute:
		command(macho.CmdMain, []uint64{0x1000, 0})
	case macho.TypeDylib:
		command(macho.CmdIDDylib, []uint32{24, 0, 0, 0}, []byte("@rpath/Library\x00\x00"))
	}
	header, _ := binary.Append(nil, binary.LittleEndian,
		[]uint32{macho.Magic64, arch.CPU(), arch.Subtype(), uint32(fileType), count, uint32(len(commands)), 0, 0})
	if !arch.Supported() {
		header[0] = 0xce
	}
	return string(slices.Concat(header, commands, make([]byte, size-len(header)-len(commands))))
}

func fat(images ...string) string {
	const size = 0x4000
	words := []uint32{0xcafebabe, uint32(len(images))}
	for i, image := range images {
		header := []byte(image[:12])
		words = append(words, binary.LittleEndian.Uint32(header[4:]), binary.LittleEndian.Uint32(header[8:]), uint32(size*(i+1)), size, 14)
	}
	table, _ := binary.Append(nil, binary.BigEndian, words)
	return string(table) + strings.Repeat("\x00", size-len(table)) + strings.Join(images, "")
}

var (
	iosProgram = image(macho.TypeExecute, macho.ARM64, macho.IOS)
	iosLibrary = image(macho.TypeDylib, macho.ARM64, macho.IOS)
	macProgram = image(macho.TypeExecute, macho.ARM64, macho.MacOS)
	macLibrary = image(macho.TypeDylib, macho.ARM64, macho.MacOS)
	simLibrary = image(macho.TypeDylib, macho.X86_64, macho.IOSSimulator)
)

type dict = map[string]any

func encodePlist(format int, d dict) string {
	data, err := plist.Marshal(d, format)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func infoNaming(executable string) string {
	return encodePlist(plist.XMLFormat, dict{"CFBundleExecutable": executable})
}

// A tree maps names to contents. A content that starts with "->" is a symbolic link.
type tree map[string]string

func (t tree) under(prefix string) tree {
	moved := tree{}
	for name, content := range t {
		moved[prefix+name] = content
	}
	return moved
}

func (t tree) with(more tree) tree {
	both := maps.Clone(t)
	maps.Copy(both, more)
	return both
}

func (t tree) zipped(method uint16) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(t)) {
		header := &zip.FileHeader{Name: name, Method: method}
		content, isLink := strings.CutPrefix(t[name], "->")
		if isLink {
			header.SetMode(fs.ModeSymlink)
		}
		entry, err := w.CreateHeader(header)
		if err == nil {
			_, err = entry.Write([]byte(content))
		}
		if err != nil {
			panic(err)
		}
	}
	w.Close()
	return out.String()
}

// enter writes the tree to a new folder and makes that the working directory.
func (t tree) enter(tb testing.TB) {
	tb.Helper()
	tb.Chdir(tb.TempDir())
	for name, content := range t {
		err := os.MkdirAll(filepath.Dir(name), 0o755)
		if target, isLink := strings.CutPrefix(content, "->"); isLink {
			err = errors.Join(err, os.Symlink(target, name))
		} else {
			err = errors.Join(err, os.WriteFile(name, []byte(content), 0o644))
		}
		if err != nil {
			tb.Fatal(err)
		}
	}
}

func open(t *testing.T, options Options, paths ...string) *Inputs {
	t.Helper()
	in, err := Open(t.Context(), paths, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := in.Close(); err != nil {
			t.Error(err)
		}
	})
	return in
}

// summary gives a line for each plan: root, target, executable, +libraries, (embedded) and notes.
func summary(in *Inputs) string {
	var b strings.Builder
	for _, p := range in.Plans {
		short := func(display string) string { return strings.TrimPrefix(display, p.Root+"/") }
		fmt.Fprintf(&b, "%s, %v:", p.Root, p.Target)
		if p.Executable != nil {
			fmt.Fprintf(&b, " %s", short(p.Executable.Display()))
		}
		for _, library := range p.Libraries {
			fmt.Fprintf(&b, " +%s", short(library.Display()))
		}
		for _, e := range p.Embedded() {
			if e.Err != nil {
				e.Display += ": " + e.Err.Error()
			}
			fmt.Fprintf(&b, " (%s)", short(e.Display))
		}
		for _, note := range p.Notes {
			fmt.Fprintf(&b, "\n  %s", note)
		}
		b.WriteString("\n")
	}
	return strings.TrimSpace(b.String())
}

func demoApp() tree {
	return tree{
		"Info.plist": encodePlist(plist.BinaryFormat,
			dict{"CFBundleExecutable": "Runner", "CFBundleIdentifier": "com.example.demo", "MinimumOSVersion": "15.2"}),
		"Runner":                                   iosProgram,
		"Runner.debug.dylib":                       iosLibrary,
		"Frameworks/Kit.framework/Kit":             iosLibrary,
		"Frameworks/Caf\u00e9.framework/Caf\u00e9": iosLibrary,
		"PlugIns/Widget.appex/Widget":              iosProgram,
		"PlugIns/Tests.xctest/Tests":               image(macho.TypeBundle, macho.ARM64, macho.IOS),
		"AppClips/Clip.app/Clip":                   iosProgram,
		"AppClips/Clip.app/Info.plist":             encodePlist(plist.XMLFormat, dict{"NSAppClip": dict{}}),
		"Watch/Watch.app/Watch":                    image(macho.TypeExecute, macho.ARM64_32, macho.WatchOS),
		"Assets.bundle/Info.plist":                 infoNaming("Assets"),
	}.under("Demo.app/")
}

const demoSummary = "Demo.app, arm64 ios: Runner (Runner.debug.dylib) (Frameworks/Caf\u00e9.framework/Caf\u00e9) (Frameworks/Kit.framework/Kit)" + `
  skipped Demo.app/Watch/Watch.app: 32-bit only (arm64_32): premain needs an arm64, arm64e or x86_64 slice
Demo.app/PlugIns/Widget.appex, arm64 ios: Widget
Demo.app/AppClips/Clip.app, arm64 ios: Clip`

func xcframework(name string) tree {
	variant := func(id, platform, flavor, arch string) dict {
		return dict{
			"LibraryIdentifier": id, "LibraryPath": name + ".framework",
			"SupportedPlatform": platform, "SupportedPlatformVariant": flavor, "SupportedArchitectures": []string{arch},
		}
	}
	binary := "/" + name + ".framework/" + name
	return tree{
		"Info.plist": encodePlist(plist.XMLFormat, dict{"AvailableLibraries": []dict{
			variant("mac", "macos", "", "arm64"), variant("sim", "ios", "simulator", "x86_64"),
			variant("device", "ios", "", "arm64"), variant("deleted", "tvos", "", "arm64"),
		}}),
		"mac" + binary: macLibrary, "sim" + binary: simLibrary, "device" + binary: iosLibrary,
	}.under(name + ".xcframework/")
}
