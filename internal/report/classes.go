package report

import (
	"cmp"
	"strings"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/builtin"
)

// classLog is the classes that were realized.
type classLog struct {
	entries []classEntry
	byAddr  map[mem.Addr]int
}

type classEntry struct {
	Realized
	by runID
	// sizeUnknown says that instances may have another size on a device.
	sizeUnknown bool
}

func (c *classLog) find(cls mem.Addr) *classEntry {
	if i, ok := c.byAddr[cls]; ok {
		return &c.entries[i]
	}
	return nil
}

func (r *Recorder) observeClasses() {
	r.classes.byAddr = map[mem.Addr]int{}
	events := &r.process.Events.Runtime
	events.Realizing.Observe(r.realizing)
	events.IvarsSlid.Observe(r.ivarsSlid)
	events.Methodizing.Observe(r.laidOut)
}

func (r *Recorder) realizing(e event.Realizing) {
	if e.Class.IsMeta {
		return
	}
	swift := e.SwiftStable || e.SwiftLegacy
	entry := classEntry{
		Realized: Realized{Class: strings.Clone(e.Class.Name), Reason: e.Reason, Assumed: swift},
		by:       r.currentID(), sizeUnknown: swift,
	}
	if subclass := r.classes.find(e.For); subclass != nil {
		entry.For = subclass.Class
	}
	if home := r.process.HomeOf(layout.Class(e.Class.Addr)); home.Placeholder {
		// What a static library leaves undefined has no known home.
		entry.Image, entry.System, entry.sizeUnknown = cmp.Or(strings.Clone(home.Name), "(unknown)"), true, true
	} else if image := home.Image; image != nil {
		entry.Image, entry.System = r.nameOf(image), image.System
		// Of the built-in classes, only the runtime's own have Apple's layout.
		entry.sizeUnknown = swift || image.System && image.InstallName != builtin.LibObjC
	}
	r.classes.byAddr[e.Class.Addr] = len(r.classes.entries)
	r.classes.entries = append(r.classes.entries, entry)
}

func (r *Recorder) ivarsSlid(e event.IvarsSlid) {
	entry := r.classes.find(e.Class.Addr)
	if entry == nil || entry.System {
		return
	}
	entry.Slide = &Slide{
		SuperclassWas: e.CompiledStart, SuperclassIs: e.SuperSize, Distance: e.Distance, Ivars: make([]SlidIvar, len(e.Ivars)),
	}
	for i, ivar := range e.Ivars {
		entry.Slide.Ivars[i] = SlidIvar{Name: strings.Clone(ivar.Name), From: ivar.Offset, To: ivar.Offset + e.Distance}
	}
}

// laidOut comes when the class has its final superclass, which is itself laid out.
func (r *Recorder) laidOut(cls event.Class) {
	if cls.IsMeta {
		return
	}
	entry, super := r.classes.find(cls.Addr), r.classes.find(layout.Class(cls.Addr).Superclass(r.process.Mem).Addr())
	if entry != nil && super != nil {
		entry.Superclass = super.Class
		entry.OffsetsAssumed = super.sizeUnknown && !entry.System
		entry.sizeUnknown = entry.sizeUnknown || super.sizeUnknown
	}
}

// realized also enters each class among the effects of the code that realized it.
func (r *Recorder) realized() []Realized {
	realized := make([]Realized, 0, len(r.classes.entries))
	for i := range r.classes.entries {
		entry := &r.classes.entries[i]
		if entry.by != 0 {
			by := r.run(entry.by)
			if entry.By = by.Name; !entry.System {
				by.Effects.Realized = append(by.Effects.Realized, entry.Class)
			}
			if by.later {
				continue
			}
		}
		realized = append(realized, entry.Realized)
	}
	return realized
}
