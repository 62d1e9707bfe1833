package report

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/process"
)

// An image calls another's functions through a table of pointers, and fishhook and
// its kin overwrite those. No API is involved, so the tables are compared with copies.

type pointerWatch struct {
	tables []pointerTable
	size   uint64
	// due has the images that were loaded since the last look.
	due []mem.Addr
}

type pointerTable struct {
	image *dyld.Image
	at    mem.Addr
	was   []byte
}

type rebinding struct {
	symbol      string
	images      []string
	replacement *code
}

// watch copies the tables of new images, which are bound by the time that code runs.
func (w *pointerWatch) watch(p *process.Process) {
	for _, header := range w.due {
		image := p.Loader.ImageAt(header)
		if image == nil || image.System {
			continue
		}
		for _, section := range image.Sections {
			size := section.Size() &^ 7
			isTable := section.Type == macho.SectionNonLazyPointers || section.Type == macho.SectionLazyPointers
			if isTable && p.Mem.Accessible(section.Start, size, mem.Read) == size {
				w.tables = append(w.tables, pointerTable{image, section.Start, slices.Clone(p.Mem.Bytes(section.Start, size))})
				w.size += size
			}
		}
	}
	w.due = nil
}

// bytesPerInstruction keeps the comparison cheaper than the code that it follows.
// Finding a symbol's pointer takes far more instructions than this lets pass.
const bytesPerInstruction = 4096

func (r *Recorder) noteRebindings(entry *run, instructions uint64) {
	w, m := &r.pointers, r.process.Mem
	if instructions < w.size/bytesPerInstruction {
		return
	}
	for _, table := range w.tables {
		size := uint64(len(table.was))
		if m.Accessible(table.at, size, mem.Read) < size || bytes.Equal(m.Bytes(table.at, size), table.was) ||
			r.process.Loader.ImageAt(table.at) != table.image {
			continue
		}
		for offset := mem.Addr(0); offset < mem.Addr(size); offset += 8 {
			if old, now := mem.Addr(binary.LittleEndian.Uint64(table.was[offset:])), m.Ptr(table.at+offset); old != now {
				r.rebound(entry, table.image, r.importAt(table.at+offset, old), r.codeAt(now))
			}
		}
		copy(table.was, m.Bytes(table.at, size))
	}
}

// importAt names the symbol of a pointer by what it first pointed to.
func (r *Recorder) importAt(slot, old mem.Addr) string {
	if r.imports[slot] == "" {
		r.imports[slot] = strings.Clone(r.process.Loader.Symbolize(old).Name)
	}
	return r.imports[slot]
}

func (r *Recorder) rebound(entry *run, image *dyld.Image, symbol string, replacement *code) {
	i := slices.IndexFunc(entry.rebound, func(b rebinding) bool { return b.symbol == symbol && b.replacement == replacement })
	if i < 0 && (symbol == "" || len(entry.rebound) == maxEntries) {
		return
	}
	if i < 0 {
		i, entry.rebound = len(entry.rebound), append(entry.rebound, rebinding{symbol: symbol, replacement: replacement})
	}
	note(entry, &entry.rebound[i].images, r.nameOf(image))
}
