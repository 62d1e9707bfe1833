package debuginfo

import (
	"testing"

	"github.com/premain-go/premain/internal/bundle"
)

func FuzzLinkMap(f *testing.F) {
	f.Add(ld64Map)
	f.Add(primeMap)
	f.Fuzz(func(t *testing.T, text string) {
		sources, err := readLinkMap(&bundle.File{Data: []byte(text)})
		if err != nil {
			return
		}
		table := sources[0].table()
		table.indexCode()
		for _, file := range table.files {
			table.originOf(file.name)
		}
		for _, symbol := range table.symbols {
			if found, ok := extentAt(table.symbols, symbol.start); ok && (symbol.start < found.start || symbol.start >= found.end) {
				t.Errorf("%#x is not in %+v", symbol.start, found)
			}
		}
	})
}
