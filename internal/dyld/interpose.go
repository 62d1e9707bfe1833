package dyld

import (
	"slices"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
)

// interposer is a library's replacement for one function.
type interposer struct {
	image       *Image
	replacement mem.Addr
}

const tupleSize = 16

// findInterposers collects the (replacement, original) pairs of the dylibs that
// are loaded at launch.
func (op *operation) findInterposers() error {
	for _, r := range op.resolved {
		for _, s := range r.image.Sections {
			isTuples := s.Type == macho.SectionInterposing || s.Name == "__interpose" && isDataSegment(s.Segment)
			if isTuples && r.image.File.Type == macho.TypeDylib {
				if err := op.readTuples(r, s.Range); err != nil {
					return malformed(r.image, err)
				}
			}
		}
	}
	return nil
}

// readTuples works from the fixups, since nothing is written until the table is whole.
func (op *operation) readTuples(r resolvedImage, section mem.Range) error {
	tuples := map[mem.Addr]event.Interposition{}
	var order []mem.Addr
	err := r.fixups.Walk(func(f macho.Fixup) {
		slot := r.image.Header + mem.Addr(f.Offset)
		if !section.Contains(slot) || f.Import != macho.Rebase && r.targets[f.Import] == macho.Unbound {
			return
		}
		value, symbol := r.image.Header+mem.Addr(f.Value), ""
		if f.Import != macho.Rebase {
			value, symbol = mem.Addr(r.targets[f.Import]+f.Value), r.fixups.Imports[f.Import].Name
		}
		start := slot - (slot-section.Start)%tupleSize
		tuple := tuples[start]
		if slot == start {
			tuple.Replacement = value
		} else {
			tuple.Original, tuple.Symbol = value, symbol
		}
		tuples[start], order = tuple, append(order, start)
	})
	slices.Sort(order)
	for _, start := range slices.Compact(order) {
		tuple := tuples[start]
		if tuple.Original == 0 || tuple.Replacement == 0 {
			continue
		}
		if op.interposers == nil {
			op.interposers = map[mem.Addr][]interposer{}
		}
		op.interposers[tuple.Original] = append(op.interposers[tuple.Original], interposer{r.image, tuple.Replacement})
		r.image.interposes, tuple.Image = true, r.image.ImageRef
		op.events.Interposed.Emit(tuple)
	}
	return err
}

// interposed is what a client gets for an address. The last interposer wins, and
// each interposer itself gets the one before it, so that they form a chain.
func (l *Loader) interposed(original mem.Addr, client *Image) mem.Addr {
	target := original
	for _, i := range l.interposers[original] {
		if i.image == client {
			break
		}
		target = i.replacement
	}
	return target
}
