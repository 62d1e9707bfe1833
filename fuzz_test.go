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
	"github.com/premain-go/premain/internal/render"
)

// launchDamaged overwrites some words of one of the demo's binaries. Whatever comes
// of it must be a report that can be printed, or an error.
func launchDamaged(t *testing.T, seed uint64, words uint8) {
	files := fstest.MapFS{}
	binaries := []string{"Demo.app/Demo", "Demo.app/Frameworks/Widgets.framework/Widgets", "Demo.app/Frameworks/Analytics.framework/Analytics"}
	for _, name := range append(binaries, "Demo.app/Info.plist") {
		files[name] = &fstest.MapFile{Data: must(fs.ReadFile(demo.Files(), name))(t)}
	}
	random := rand.New(rand.NewPCG(seed, 0))
	data := files[binaries[random.IntN(len(binaries))]].Data

	// Most of so small a file is padding.
	var used []int
	for at := 0; at+4 <= len(data); at += 4 {
		if binary.LittleEndian.Uint32(data[at:]) != 0 {
			used = append(used, at)
		}
	}
	for range words {
		word := data[used[random.IntN(len(used))]:][:4]
		switch random.IntN(3) {
		case 0:
			word[random.IntN(4)] ^= 1 << random.IntN(8)
		case 1:
			copy(word, data[used[random.IntN(len(used))]:])
		default:
			copy(word, slices.Repeat([]byte{byte(-random.IntN(2))}, 4))
		}
	}
	report, err := premain.Launch(t.Context(), []string{demo.App}, premain.Options{FS: files})
	if err != nil {
		t.Log(err)
	} else if err := render.Text(io.Discard, report, render.Style{Verbose: true}); err != nil {
		t.Fatal(err)
	}
}

func FuzzLaunch(f *testing.F) {
	for seed := range uint64(100) {
		f.Add(seed, uint8(1+seed%8))
	}
	f.Fuzz(launchDamaged)
}
