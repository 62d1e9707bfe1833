package premain_test

import (
	"encoding/binary"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/demo"
	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/macho/machotest"
	"github.com/premain-go/premain/internal/render"
)

// A patch is 8 bytes of a fuzzer's input: which part, which word of it, and the bits to flip.
const patchSize = 8

// fuzzDemo patches the chosen parts of the demo's binaries, and hands the app to try.
func fuzzDemo(f *testing.F, choose func(machotest.Parts) [][]byte, try func(*testing.T, fs.FS)) {
	files := fstest.MapFS{}
	var parts [][]byte
	for _, name := range []string{"Demo", "Frameworks/Widgets.framework/Widgets", "Frameworks/Analytics.framework/Analytics", "Info.plist"} {
		data := fixture.Must(fs.ReadFile(demo.Files(), demo.App+"/"+name))(f)
		files[demo.App+"/"+name] = &fstest.MapFile{Data: data}
		parts = append(parts, choose(machotest.PartsOf(data))...)
	}
	le := binary.LittleEndian
	// Patching twice leaves the files as they were.
	apply := func(patches []byte) {
		for patch := range slices.Chunk(patches[:len(patches)&^(patchSize-1)], patchSize) {
			part := parts[int(le.Uint16(patch))%len(parts)]
			word := part[4*(int(le.Uint16(patch[2:]))%(len(part)/4)):]
			le.PutUint32(word, le.Uint32(word)^le.Uint32(patch[4:]))
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for seed := range 60 {
		var patches []byte
		for range 1 + seed%6 {
			patches = le.AppendUint32(le.AppendUint32(patches, random.Uint32()), random.Uint32()>>random.IntN(32))
		}
		f.Add(patches)
	}
	f.Fuzz(func(t *testing.T, patches []byte) {
		apply(patches)
		defer apply(patches)
		try(t, files)
	})
}

// launchAndPrint must come to a report that can be printed, or to an error.
func launchAndPrint(t *testing.T, options premain.Options) {
	report, err := premain.Launch(t.Context(), []string{demo.App}, options)
	if err != nil {
		t.Log(err)
	} else if err := render.Text(io.Discard, report, render.Style{Verbose: true}); err != nil {
		t.Fatal(err)
	}
}

// FuzzLaunch damages anything, code included, and runs the initializers in the sandbox.
func FuzzLaunch(f *testing.F) {
	fuzzDemo(f, machotest.Parts.All, func(t *testing.T, files fs.FS) { launchAndPrint(t, premain.Options{FS: files}) })
}

// FuzzMetadata damages only what the Objective-C runtime reads, and also dumps it.
func FuzzMetadata(f *testing.F) {
	fuzzDemo(f, func(parts machotest.Parts) [][]byte { return parts.Metadata }, func(t *testing.T, files fs.FS) {
		options := premain.Options{FS: files, NoExec: true}
		launchAndPrint(t, options)
		for _, merged := range []bool{false, true} {
			dumped, err := premain.Dump(t.Context(), []string{demo.App}, options, premain.DumpOptions{Merged: merged})
			if err != nil {
				t.Log(err)
			} else if err := premain.WriteHeader(io.Discard, dumped); err != nil {
				t.Fatal(err)
			}
		}
	})
}
