package macho_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/macho/machotest"
)

var le = binary.LittleEndian

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantFormatError(t testing.TB, err error, text string) {
	t.Helper()
	if _, ok := errors.AsType[*macho.FormatError](err); !ok || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want a format error about %q", err, text)
	}
}

const librarySource = `
extern char environ[], maybe[] __attribute__((weak_import));
int puts(const char *);
char own[64] = "x";
static int hidden(void) { return puts("hidden"); }
__attribute__((weak)) int soft = 1;
_Thread_local int local = 2;
int own2(void) { return local; }
void *table[3000] = {own + 5, environ, environ + 7, maybe, &soft, hidden, own + 0x2a00000000000000,
	[1000] = own, [1003] = own, [1006] = own, [2000] = environ, [2003] = environ, [2006] = environ, [2999] = own};
`

func library(b *fixture.Builder) []byte {
	return b.Read(b.Dylib("libA.dylib", librarySource, "-headerpad", "0x400", "-rpath", "@loader_path", "-current_version", "1.2.3"))
}

func builder(t testing.TB, arch string) *fixture.Builder {
	return fixture.New(t, fixture.Target{Arch: arch, Fixups: fixture.Chained})
}

func rewrite(t testing.TB, data []byte, edits ...machotest.Edit) *macho.File {
	t.Helper()
	return fixture.Must(macho.Parse(fixture.Must(machotest.Rewrite(data, edits...))(t)))(t)
}

func mapImage(f *macho.File) []byte {
	image := make([]byte, f.VMSize)
	for _, s := range f.Segments {
		if s.Size > 0 && s.Addr >= f.Base {
			copy(image[s.Addr-f.Base:], s.Data)
		}
	}
	return image
}

// applied fixes up an image, and describes what each slot then holds.
func applied(t testing.TB, f *macho.File) map[uint64]string {
	t.Helper()
	const base, imports = 0x7_0000_0000, 0x100_0000_0000
	x := fixture.Must(f.Fixups())(t)
	targets := make([]uint64, len(x.Imports))
	for i := range targets {
		targets[i] = imports + uint64(i)<<24 + 1<<23
	}
	image := mapImage(f)
	fixture.Must(x.Apply(image, base, targets))(t)
	slots := map[uint64]string{}
	err := x.Walk(func(fix macho.Fixup) {
		if v := le.Uint64(image[fix.Offset:]); v&imports == 0 {
			slots[fix.Offset] = fmt.Sprintf("%#x", v-base)
		} else {
			i := (v - imports) >> 24
			slots[fix.Offset] = fmt.Sprintf("%s%+d weak=%v", x.Imports[i].Name, int64(v-targets[i]), x.Imports[i].Weak)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return slots
}

func offsetOf(t testing.TB, f *macho.File, name string) uint64 {
	t.Helper()
	for _, s := range f.Symbols() {
		if s.Name == name && s.Kind() == macho.SymbolSection {
			return s.Value - f.Base
		}
	}
	t.Fatalf("no symbol %s", name)
	return 0
}
