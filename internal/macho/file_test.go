package macho_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/macho/machotest"
)

func command(f *macho.File, cmd macho.Cmd) macho.Command {
	for c := range f.Commands() {
		if c.Cmd == cmd {
			return c
		}
	}
	return macho.Command{}
}

func patched(data []byte, at uint64, value uint32) []byte {
	data = bytes.Clone(data)
	le.PutUint32(data[at:], value)
	return data
}

func TestLoadCommands(t *testing.T) {
	old := macho.NewVersion(12, 1, 0)
	f := rewrite(t, library(builder(t, "x86_64")),
		machotest.AddRpath("@loader_path"),
		machotest.AddEnvironment("DYLD_LIBRARY_PATH=/x"),
		machotest.SetDependency("libSystem.B.dylib", macho.DependencyUpward),
		machotest.AddDependency("/weak", macho.DependencyWeak),
		machotest.AddDependency("/late", macho.DependencyDelayInit|macho.DependencyWeak),
		machotest.AddDependency("/re", macho.DependencyReexport|macho.DependencyWeak|macho.DependencyDelayInit),
		machotest.AddCommand(macho.EncodeCommand(macho.CmdLinkerOption, "-framework\x00UIKit", 2)),
		machotest.AddCommand(macho.EncodeCommand(macho.CmdRoutines64, "", append([]uint32{0x500}, make([]uint32, 15)...)...)),
		machotest.SetBuilds(),
		machotest.AddCommand(macho.EncodeCommand(macho.CmdVersionMinIOS, "", uint32(old), uint32(old))),
		machotest.SetSDK(macho.NewVersion(26, 0, 0)),
		machotest.SetSegmentFlags("__DATA", macho.SegmentReadOnly),
		machotest.Encrypt())
	equal(t, "identity", []string{f.Type.String(), f.Arch.String(), f.InstallName, f.CurrentVersion.String()},
		[]string{"dylib", "x86_64", "@rpath/libA.dylib", "1.2.3"})
	equal(t, "rpaths", f.Rpaths[len(f.Rpaths)-2:], []string{"@loader_path", "@loader_path"})
	equal(t, "environment", f.Environment, []string{"DYLD_LIBRARY_PATH=/x"})
	equal(t, "options", f.LinkerOptions, [][]string{{"-framework", "UIKit"}})
	equal(t, "routines", f.Routines, []uint64{0x500})
	equal(t, "builds", f.Builds, []macho.Build{{Platform: macho.IOSSimulator, MinOS: old, SDK: 26 << 16}})
	equal(t, "encrypted", f.Encrypted(), true)
	equal(t, "segment flags", f.Segment("__DATA").Flags, macho.SegmentReadOnly)
	kinds := map[string][4]bool{}
	for _, d := range f.Dependencies {
		if d.Flags != 0 {
			kinds[d.Path] = [4]bool{d.Weak(), d.Reexport(), d.Upward(), d.DelayInit()}
		}
	}
	equal(t, "dependencies", kinds, map[string][4]bool{
		"/usr/lib/libSystem.B.dylib": {2: true}, "/weak": {0: true}, "/late": {0: true, 3: true}, "/re": {1: true},
	})
	equal(t, "assumed build", rewrite(t, f.Data, machotest.SetBuilds()).Build().MinOS.String(), "10.5")
}

func TestEntryPoints(t *testing.T) {
	b := builder(t, "x86_64")
	f := fixture.Must(macho.Parse(b.Read(b.Executable("main", "int main() {}", "-headerpad", "0x400"))))(t)
	main := offsetOf(t, f, "_main")
	equal(t, "LC_MAIN", f.Entry, macho.Entry{Kind: macho.EntryMain, Offset: main})

	state := make([]uint32, 2+42)
	state[2+32], state[2+33] = uint32(f.Base+main), uint32(f.Base>>32)
	both := fixture.Must(machotest.Rewrite(f.Data, machotest.AddCommand(macho.EncodeCommand(macho.CmdUnixThread, "", state...))))(t)
	_, err := macho.Parse(both)
	wantFormatError(t, err, "more than one LC_MAIN")
	const ignored = 0x7f
	thread := fixture.Must(macho.Parse(patched(both, command(f, macho.CmdMain).Offset, ignored)))(t)
	equal(t, "LC_UNIXTHREAD", thread.Entry, macho.Entry{Kind: macho.EntryUnixThread, Offset: main})
	_, err = macho.Parse(patched(f.Data, command(f, macho.CmdMain).Offset, ignored))
	wantFormatError(t, err, "neither LC_MAIN")
}

func TestMalformedImages(t *testing.T) {
	data := library(builder(t, "arm64"))
	f := fixture.Must(macho.Parse(data))(t)
	edited := func(edit machotest.Edit) []byte { return fixture.Must(machotest.Rewrite(data, edit))(t) }
	repeated := func(cmd macho.Cmd) []byte { return edited(machotest.AddCommand(command(f, cmd).Data)) }
	text, linkedit := uint64(macho.HeaderSize), uint64(bytes.Index(data, []byte("__LINKEDIT"))-8)
	for want, data := range map[string][]byte{
		"inside the Mach-O header":      data[:20],
		"load commands extend":          data[:100],
		"segment extends past the end":  data[:len(data)-1],
		"bad size":                      patched(data, text+4, 0),
		"starts past the end":           patched(data, 16, 1000),
		"more sections than":            patched(data, text+64, 1000),
		"no __TEXT":                     patched(data, text+8, 'x'),
		"does not start at file offset": patched(data, text+40, 8),
		"outside its segment":           patched(data, text+72+40, 1<<30),
		"overlaps another in memory":    patched(data, linkedit+24, 8),
		"overlaps another in the file":  patched(data, linkedit+40, 8),
		"larger in the file":            patched(data, linkedit+32, 8),
		"symbol table extends":          patched(data, command(f, macho.CmdSymtab).Offset+12, 1<<30),
		"string lies outside":           patched(data, command(f, macho.CmdRpath).Offset+8, 1000),
		"no LC_ID_DYLIB":                edited(machotest.RemoveCommands(macho.CmdIDDylib)),
		"more than one LC_ID_DYLIB":     repeated(macho.CmdIDDylib),
		"more than one LC_UUID":         repeated(macho.CmdUUID),
	} {
		_, err := macho.Parse(data)
		wantFormatError(t, err, want)
	}
	if _, err := macho.Parse(patched(data, 0, 0xfeedface)); !errors.Is(err, macho.Err32Bit) {
		t.Errorf("32-bit file: %v", err)
	}
	for _, other := range []string{"", "#!/bin/sh", "!<arch>\n"} {
		if _, err := macho.Parse([]byte(other)); !errors.Is(err, macho.ErrNotMachO) {
			t.Errorf("%q: %v", other, err)
		}
	}
}

func TestSymbolsAndExports(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		f := fixture.Must(macho.Parse(library(b)))(t)
		hidden, own := offsetOf(t, f, "_hidden"), offsetOf(t, f, "_own")
		s, _ := f.SymbolAt(hidden + 1)
		equal(t, "nearest symbol", s.Name, "_hidden")
		if s, ok := f.SymbolAt(f.VMSize); ok {
			t.Errorf("%s reaches out of its section", s.Name)
		}
		equal(t, "exact symbols", f.SymbolNames([]uint64{own, hidden + 1, hidden}), []string{"_own", "", "_hidden"})
		start, _ := f.FunctionAt(hidden + 1)
		equal(t, "function", start, hidden)

		var names []string
		for e, err := range f.Exports() {
			names = append(names, fixture.Must(e, err)(t).Name)
			equal(t, e.Name, e.Offset, offsetOf(t, f, e.Name))
			equal(t, e.Name+" kind", []bool{e.Weak(), e.ThreadLocal(), e.Absolute()}, []bool{e.Name == "_soft", e.Name == "_local", false})
		}
		slices.Sort(names)
		equal(t, "exports", names, []string{"_local", "_own", "_own2", "_soft", "_table"})
		for _, name := range []string{"", "_", "_ow", "_own", "_own2", "_own22", "_hidden"} {
			_, found, _ := f.LookupExport(name)
			equal(t, "has "+name, found, slices.Contains(names, name))
		}
	})
}

func TestTries(t *testing.T) {
	data := library(builder(t, "arm64"))
	trie := func(b string) *macho.File { return rewrite(t, data, machotest.SetExportTrie([]byte(b))) }
	// Apple's linker may reach the payload of "a" by an empty edge from the node that "ab" shares.
	f := trie("\x00\x01a\x00\x05" + "\x00\x02\x00\x0cb\x00\x11" + "\x03\x10\x07\x09\x00" + "\x04\x08\x01c\x00\x00")
	for name, want := range map[string]macho.Export{
		"a":  {Flags: macho.ExportResolver, Offset: 7, Resolver: 9},
		"ab": {Flags: macho.ExportReexport, Ordinal: 1, ImportName: "c"},
	} {
		got, _, _ := f.LookupExport(name)
		equal(t, name, got, want)
	}
	equal(t, "allocations", testing.AllocsPerRun(10, func() { _, _, _ = f.LookupExport("a") }), 0)

	for b, want := range map[string]string{
		"\x00\x01\x00\x04\x00\x01\x00\x04": "cycle",
		"\x00\x01a\x00\x7f":                "damaged node",
		"\x7f":                             "damaged node",
		"\x03\x08\x63\x00\x00":             "ordinal is out of range",
	} {
		_, _, err := trie(b).LookupExport("")
		wantFormatError(t, err, want)
		for _, err = range trie(b).Exports() {
			if err != nil {
				break
			}
		}
		wantFormatError(t, err, want)
	}
}

func TestNames(t *testing.T) {
	for p := macho.MacOS; p <= macho.VisionOSSimulator; p++ {
		var got macho.Platform
		if err := got.UnmarshalText(fixture.Must(p.MarshalText())(t)); err != nil || got != p || fixture.Must(macho.ParsePlatform(p.Title()))(t) != p {
			t.Errorf("%v became %v, %v", p, got, err)
		}
	}
	equal(t, "simulator", fixture.Must(macho.ParsePlatform("xros-sim"))(t).Device(), macho.VisionOS)
	equal(t, "unknown", []string{macho.Platform(99).Title(), macho.Arch(1 << 32).String()}, []string{"platform(99)", "cpu(0x1,0x0)"})
	for text, want := range map[string]string{"17": "17.0", "17.4": "17.4", "10.15.7": "10.15.7", "": "", "1.256": "", "1.2.3.4": "", "x": ""} {
		v, err := macho.ParseVersion(text)
		if (err != nil) != (want == "") || err == nil && v.String() != want {
			t.Errorf("version %q: %v, %v", text, v, err)
		}
	}
}
