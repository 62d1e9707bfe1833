package macho_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/macho/machotest"
)

// readAll uses every reader. Any of them may fail; none may panic or hang.
func readAll(t *testing.T, data []byte) {
	slices, _ := macho.Slices(data)
	for _, s := range slices {
		if a, err := macho.ParseArchive(s.Data); err == nil {
			_, _ = a.Index()
			for _, m := range a.Members {
				readFile(t, m.Data)
			}
		}
		readFile(t, s.Data)
	}
}

func readFile(t *testing.T, data []byte) {
	f, err := macho.Parse(data)
	if err != nil {
		return
	}
	for _, s := range f.Symbols() {
		f.SymbolAt(s.Value)
		f.FunctionAt(s.Value)
	}
	for e, err := range f.Exports() {
		if err == nil {
			_, _, _ = f.LookupExport(e.Name)
		}
	}
	x, err := f.Fixups()
	if err != nil {
		return
	}
	_ = x.Walk(func(fix macho.Fixup) {
		if fix.Offset+8 > f.VMSize || fix.Import >= len(x.Imports) {
			t.Fatalf("fixup %v is out of bounds", fix)
		}
	})
	if f.Type.Loadable() && f.VMSize < 1<<20 {
		_, _ = x.Apply(mapImage(f), 0, make([]uint64, len(x.Imports)))
	}
}

func seeds(t testing.TB) [][]byte {
	b := fixture.New(t, fixture.Target{Arch: "x86_64", Fixups: fixture.Opcodes})
	const source = `extern char environ[]; __attribute__((weak)) int w; int puts(char *); int f(void) { return puts(0); } void *p[] = {f, environ + 1, &w};`
	data := b.Read(b.Dylib("libA.dylib", source, "-headerpad", "0x100"))
	all := [][]byte{
		data,
		fat(false, 1, fatEntry{macho.X86_64, 0x1000, 0, data}),
		[]byte("!<arch>\n" + member("/", "\x00\x00\x00\x01\x00\x00\x00\x50_f\x00") + member("a.o", string(b.Read(b.Object("a.o", source))))),
	}
	for _, edit := range []machotest.Edit{machotest.Chain(6, 1), machotest.Chain(12, 3), machotest.Thread(), machotest.Classic()} {
		all = append(all, fixture.Must(machotest.Rewrite(data, edit))(t))
	}
	return all
}

func TestMutations(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, seed := range seeds(t) {
		var used []int // most of a small file is padding
		for i, b := range seed {
			if b != 0 {
				used = append(used, i)
			}
		}
		for range 3000 {
			data := bytes.Clone(seed)
			for range 1 + random.IntN(3) {
				data[min(used[random.IntN(len(used))]+random.IntN(4), len(data)-1)] = byte(random.Uint32() >> random.IntN(32))
			}
			readAll(t, data)
		}
	}
}

func FuzzFile(f *testing.F) {
	for _, seed := range seeds(f) {
		f.Add(seed)
	}
	f.Fuzz(readAll)
}

// FuzzTables puts its input where the fixup streams and the export trie go.
func FuzzTables(f *testing.F) {
	data := seeds(f)[0]
	f.Add([]byte{0x22, 0, 0x52}, []byte{0x40, 'a', 0, 0x72, 0, 0xc0, 2, 0}, []byte("\x00\x01a\x00\x05\x02\x00\x07\x00"))
	f.Fuzz(func(t *testing.T, rebase, bind, trie []byte) {
		readFile(t, fixture.Must(machotest.Rewrite(data, machotest.SetOpcodes(rebase, bind, nil, nil), machotest.SetExportTrie(trie)))(t))
	})
}
