package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
)

// initializerLog is the initializers that were called. Functions get their names
// last, so that each symbol table is read once.
type initializerLog struct {
	entries []Initializer
	// running has the innermost last: one that opens a library waits for that library's.
	running []initializerID
	unnamed map[*dyld.Image][]initializerID
}

// initializerID counts the entries from 1. Zero is no initializer.
type initializerID int

func (id initializerID) in(initializers []Initializer) Initializer {
	if id == 0 {
		return Initializer{}
	}
	return initializers[id-1]
}

func (l *initializerLog) current() initializerID {
	if len(l.running) == 0 {
		return 0
	}
	return l.running[len(l.running)-1]
}

func (r *Recorder) observeInitializers() {
	r.initializers.unnamed = map[*dyld.Image][]initializerID{}
	events := &r.process.Events.Process
	events.InitializerBegan.Observe(r.initializerBegan)
	events.InitializerEnded.Observe(r.initializerEnded)
}

func (r *Recorder) initializerBegan(e event.Initializer) {
	log := &r.initializers
	image := r.process.Loader.ImageAt(e.Image)
	if image == nil || image.System {
		log.running = append(log.running, 0)
		return
	}
	id := initializerID(len(log.entries) + 1)
	entry := Initializer{Kind: e.Kind, Image: r.nameOf(image), Outcome: event.Stopped, Offset: uint64(e.Addr - image.Header)}
	switch {
	case e.Kind == event.Function:
		log.unnamed[image] = append(log.unnamed[image], id)
	case e.Category == "":
		entry.Name = "+[" + e.Class + " load]"
	default:
		entry.Name = "+[" + e.Class + "(" + e.Category + ") load]"
	}
	log.entries, log.running = append(log.entries, entry), append(log.running, id)
}

func (r *Recorder) initializerEnded(e event.InitializerEnded) {
	log := &r.initializers
	id := log.current()
	log.running = log.running[:max(len(log.running)-1, 0)]
	if id == 0 {
		return
	}
	entry := &log.entries[id-1]
	entry.Outcome, entry.Instructions = e.Outcome, e.Instructions
	if e.Err != nil {
		entry.Cause = strings.Clone(e.Err.Error())
	}
}

func (r *Recorder) namedInitializers() []Initializer {
	log := &r.initializers
	for image, ids := range log.unnamed {
		addrs := make([]mem.Addr, len(ids))
		for i, id := range ids {
			addrs[i] = image.Header + mem.Addr(log.entries[id-1].Offset)
		}
		for i, symbol := range image.NamesAt(addrs) {
			log.entries[ids[i]-1].nameAfter(symbol)
		}
	}
	return orEmpty(slices.Clip(log.entries))
}

// maxDemangledBits caps a demangled name at 4 KiB: templates can expand exponentially.
const maxDemangledBits = 12

func (i *Initializer) nameAfter(symbol string) {
	if i.Stripped = symbol == ""; i.Stripped {
		i.Name = fmt.Sprintf("%s+%#x", i.Image, i.Offset)
	} else {
		i.Name = strings.Clone(demangle.Filter(symbol, demangle.MaxLength(maxDemangledBits)))
	}
}
