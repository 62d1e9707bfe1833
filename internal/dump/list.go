package dump

import (
	"fmt"
	"sync"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
)

const (
	// A long list is read in pieces, side by side. Their number is fixed, so that
	// what a damaged file gives does not depend on the machine.
	pieces   = 4
	longList = 1024
	// maxUnreadable is how many entries of a piece may be marked before the rest is given up.
	maxUnreadable = 1000
	// maxReserved keeps a damaged section size from costing memory.
	maxReserved = 1 << 18
)

// declared is a pointer to a Class, a Category or a Protocol.
type declared[D any] interface {
	*D
	declaration() *Declaration
}

func (d *Declaration) declaration() *Declaration { return d }

// piece is some entries of a section. next is the first that has not been read.
type piece[D any] struct {
	reader    *reader
	next, end int
	read      []D
}

// readList reads what each pointer of a section leads to. read reports whether
// the entry is wanted.
func readList[D any, P declared[D]](r *reader, image *Image, img *objc.Image, section string, read func(*reader, P, mem.Addr) bool) []D {
	slots := img.Sections[section]
	count := int(r.mem.Accessible(slots.Start, slots.Size(), mem.Read) / 8)
	list := []D{}
	if r.wantedNames.matchAll() && count <= maxReserved {
		list = make([]D, 0, count)
	}
	parts := []piece[D]{{r, 0, count, list}}
	if count >= longList {
		parts = make([]piece[D], pieces)
		for i := range parts {
			from, to := count*i/pieces, count*(i+1)/pieces
			if parts[i] = (piece[D]{reader: r.fork(), next: from, end: to}); cap(list) > 0 {
				parts[i].read = list[from:from:to]
			}
		}
	}
	var group sync.WaitGroup
	for i := range parts[1:] {
		group.Go(func() { readPiece(&parts[i+1], slots.Start, section, read) })
	}
	readPiece(&parts[0], slots.Start, section, read)
	group.Wait()

	left := img.Count(section) - count
	for _, part := range parts {
		list, left = append(list, part.read...), left+part.end-part.next
		if part.reader != r {
			r.join(part.reader)
		}
	}
	if left > 0 {
		image.Unreadable = append(image.Unreadable, fmt.Sprintf("%d more entries of %s", left, section))
	}
	return list
}

func readPiece[D any, P declared[D]](p *piece[D], slots mem.Addr, section string, read func(*reader, P, mem.Addr) bool) {
	r := p.reader
	for unreadable := 0; p.next < p.end && unreadable < maxUnreadable; p.next++ {
		var empty D
		p.read = append(p.read, empty)
		entry := P(&p.read[len(p.read)-1])
		d, wanted := entry.declaration(), r.wantedNames.matchAll()
		d.Protocols, d.Properties, d.Methods = []string{}, []Property{}, []Method{}
		if err := mem.Try(func() {
			at := r.mem.Ptr(slots + 8*mem.Addr(p.next))
			if wanted = read(r, entry, at); wanted {
				r.locate(d, at)
			}
		}); err != nil {
			d.mark(fmt.Sprintf("entry %d of %s", p.next, section), err)
			unreadable++
		}
		if !wanted {
			p.read = p.read[:len(p.read)-1]
		}
	}
}

// fork is a reader of the same image that shares nothing that changes.
func (r *reader) fork() *reader {
	share := r.text.budget / pieces
	return &reader{
		Options: r.Options, process: r.process, mem: r.mem, image: r.image, wantedNames: r.wantedNames, wantedImages: r.wantedImages,
		text: textStore{budget: share, allowed: share}, classNames: map[layout.Class]string{}, sources: map[layout.Category]*Source{},
	}
}

func (r *reader) join(fork *reader) {
	r.part.named = append(r.part.named, fork.part.named...)
	r.text.budget -= fork.text.allowed - fork.text.budget
}
