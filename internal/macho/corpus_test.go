package macho_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"testing"

	gomacho "github.com/blacktop/go-macho"

	"github.com/premain-go/premain/internal/corpus"
	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/macho"
)

func corpusSlice(t testing.TB, image corpus.Image) macho.Slice {
	data := fixture.Must(os.ReadFile(image.In(corpus.Dir(t))))(t)
	slice, ok := macho.Pick(fixture.Must(macho.Slices(data))(t), fixture.Must(macho.ParseArch(image.Arch))(t))
	if !ok {
		t.Fatalf("no %s slice", image.Arch)
	}
	return slice
}

func TestCorpus(t *testing.T) {
	for _, image := range corpus.Images() {
		t.Run(image.String(), func(t *testing.T) {
			t.Parallel()
			slice := corpusSlice(t, image)
			if image.FileType == "ARCHIVE" {
				checkIndex(t, slice.Data)
				return
			}
			f := fixture.Must(macho.Parse(slice.Data))(t)
			if want := fixture.Must(macho.ParsePlatform(image.Platform))(t); f.Build().Platform != want {
				t.Errorf("platform is %v, want %v", f.Build().Platform, want)
			}
			compareWithGoMacho(t, f)
		})
	}
}

// checkIndex checks that each symbol of the index is defined by the member that it names.
func checkIndex(t *testing.T, data []byte) {
	a := fixture.Must(macho.ParseArchive(data))(t)
	defined := map[macho.IndexEntry]bool{}
	for i, m := range a.Members {
		for _, s := range fixture.Must(macho.Parse(m.Data))(t).Symbols() {
			defined[macho.IndexEntry{Name: s.Name, Member: i}] = s.Kind() != macho.SymbolUndefined || s.Common()
		}
	}
	index := fixture.Must(a.Index())(t)
	if len(index) == 0 {
		t.Error("the index is empty")
	}
	for _, e := range index {
		if !defined[e] {
			t.Errorf("%s does not define %s", a.Members[e.Member].Name, e.Name)
		}
	}
}

func compareWithGoMacho(t *testing.T, f *macho.File) {
	peer := fixture.Must(gomacho.NewFile(bytes.NewReader(f.Data)))(t)
	var paths []string
	for _, d := range f.Dependencies {
		paths = append(paths, d.Path)
	}
	equal(t, "dependencies", paths, peer.ImportedLibraries())

	for e, err := range f.Exports() {
		if found, ok, _ := f.LookupExport(e.Name); err != nil || !ok || found != e.Export {
			t.Fatalf("export %v: lookup gives %v, walk gives %v", e, found, err)
		}
	}
	for _, s := range peer.Symtab.Syms {
		const externalInSection = 0xf
		if e, ok, _ := f.LookupExport(s.Name); s.Type == externalInSection && (!ok || f.Base+e.Offset != s.Value) {
			t.Errorf("%s is at %#x, but exported as %v", s.Name, s.Value, e)
		}
	}

	var got, want []string
	x := fixture.Must(f.Fixups())(t)
	err := x.Walk(func(fix macho.Fixup) {
		if fix.Import == macho.Rebase {
			if target := f.Base + fix.Value&(1<<56-1); f.SegmentAt(target) == nil && f.SegmentAt(target-1) == nil {
				t.Fatalf("rebase at %#x leaves the image: %#x", fix.Offset, target)
			}
		} else if imp := x.Imports[fix.Import]; !imp.Coalesce {
			got = append(got, fmt.Sprintf("%#x %s", f.Base+fix.Offset, imp.Name))
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	if f.FixupStyle() == macho.FixupsChained {
		chains := fixture.Must(fixture.Must(peer.DyldChainedFixups())(t).Parse())(t)
		for i := range chains.Starts {
			for _, b := range chains.Starts[i].Binds() {
				want = append(want, fmt.Sprintf("%#x %s", fixture.Must(peer.GetVMAddress(b.Offset()))(t), b.Name()))
			}
		}
	} else {
		for _, b := range fixture.Must(peer.GetBindInfo())(t) {
			if b.Kind.String() != "WEAK" {
				want = append(want, fmt.Sprintf("%#x %s", b.Start+b.SegOffset, b.Name))
			}
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("%d binds differ from go-macho's %d", len(got), len(want))
	}
}
