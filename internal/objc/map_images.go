package objc

import (
	"slices"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// MapImages is map_images: the loader's call with newly bound images, in its
// own order. The launch's images come as one batch, and each dlopen brings another.
func (rt *Runtime) MapImages(t *cpu.Thread, images []*Image) error {
	if err := rt.mapImages(t, images); err != nil {
		return err
	}
	for _, hook := range rt.Hooks.loadImage.all() {
		if err := announceImages(t, hook, images); err != nil {
			return err
		}
	}
	return nil
}

func (rt *Runtime) mapImages(t *cpu.Thread, images []*Image) (err error) {
	defer mem.Catch(&err)
	rt.lock(t)
	defer rt.mu.Unlock()

	first := rt.protocols == nil
	if !first {
		if err := rt.initialAttach(); err != nil {
			return err
		}
	}
	rt.Events.ImagesMapping.Emit(len(images))

	// The runtime walks the loader's array backwards. This is why a library's
	// class beats the executable's, and the executable's category the library's.
	batch := slices.Clone(images)
	slices.Reverse(batch)
	for _, img := range batch {
		if err := rt.addImage(img); err != nil {
			return err
		}
	}
	return rt.readImages(t, batch, first)
}

func (rt *Runtime) addImage(img *Image) error {
	if info := img.Sections[ImageInfo]; info.Size() >= 8 && rt.Mem.Accessible(info.Start, 8, mem.Read) == 8 {
		img.Flags = layout.ImageFlags(rt.Mem.U32(info.Start + 4))
	}
	rt.images.add(img)
	rt.Events.ImageAdded.Emit(img.describe())

	needsGC := img.Flags&layout.ImageRequiresGC != 0 || img.IsExecutable && img.Flags&layout.ImageSupportsGC != 0
	if !needsGC || rt.Program.Platform != macho.MacOS {
		return nil
	}
	err := rt.Fatalf("%s requires Objective-C garbage collection, which is no longer supported.", img.Path)
	if !rt.Analyze {
		return err
	}
	rt.Events.Skipped.Emit(event.Skipped{Image: img.Header, Section: ImageInfo, Err: err})
	return nil
}

// readImages is _read_images. Each pass covers the whole batch before the next
// begins, so that an image may use what any other defines.
func (rt *Runtime) readImages(t *cpu.Thread, batch []*Image, first bool) error {
	steps := rt.stopwatch()
	if first {
		rt.firstTime(batch)
		steps.lap("first time tasks")
	}
	for _, pass := range []struct {
		name string
		run  func(*cpu.Thread, []*Image) error
	}{
		{"fix up selector references", rt.uniqueSelectorRefs},
		{"discover classes", rt.discoverClasses},
		{"remap classes", rt.remapClassRefs},
		{"fix up objc_msgSend_fixup", rt.repairMessageRefs},
		{"discover protocols", rt.discoverProtocols},
		{"fix up @protocol references", rt.remapProtocolRefs},
		{"discover categories", rt.discoverLateCategories},
		{"realize non-lazy classes", rt.realizeNonLazyClasses},
		{"realize future classes", rt.realizeFutureClasses},
	} {
		if err := pass.run(t, batch); err != nil {
			return err
		}
		steps.lap(pass.name)
	}
	if rt.Options.On(DebugNonfragileIvars) {
		return rt.realizeAll(t)
	}
	return nil
}

// firstTime settles what holds for the whole process, and sizes the tables.
func (rt *Runtime) firstTime(batch []*Image) {
	total := func(section string) (n int) {
		for _, img := range batch {
			n += img.Count(section)
		}
		return n
	}
	// A damaged section size must not cost memory.
	const maxHint = 1 << 20
	rt.initSelectors(min(total(SelectorRefs), maxHint))
	rt.classes.named = make(map[string]layout.Class, min(total(ClassList), maxHint))
	rt.protocols = make(map[string]layout.Protocol, min(total(ProtocolList), maxHint))
	rt.plainIsaOnly = rt.forbidsNonPointerIsa()
	rt.initTaggedPointers()
	rt.Events.LaunchClasses.Emit(total(ClassList))
}

func (rt *Runtime) forbidsNonPointerIsa() bool {
	program := rt.Program
	if program.Platform == macho.MacOS && rt.images.executable != nil {
		if _, marked := rt.images.executable.Sections[rawIsaMarker]; marked || program.PredatesAutumn(2015) {
			return true
		}
	}
	return rt.Options.On(DisableNonpointerIsa) || rt.Machine.ABI.Arch == cpu.X86_64 && program.Platform.IsSimulator()
}

// uniqueSelectorRefs makes equal names in different images one selector. Small
// method lists name their methods through these references, so it comes first.
func (rt *Runtime) uniqueSelectorRefs(_ *cpu.Thread, batch []*Image) error {
	return rt.eachSlot(batch, SelectorRefs, func(img *Image, slot mem.Addr) error {
		name := rt.Mem.Ptr(slot)
		if sel := mem.Addr(rt.uniqueSel(name, img.IsBundle)); sel != name {
			rt.Mem.SetPtr(slot, sel)
		}
		return nil
	})
}

func (rt *Runtime) discoverClasses(_ *cpu.Thread, batch []*Image) error {
	return rt.eachSlot(systemFirst(batch), ClassList, func(img *Image, slot mem.Addr) error {
		_, err := rt.readClass(layout.Class(rt.Mem.Ptr(slot)), img.IsBundle)
		return err
	})
}

// systemFirst gives the built-in libraries the head start that the shared cache has.
func systemFirst(batch []*Image) []*Image {
	var system, others []*Image
	for _, img := range batch {
		if img.IsSystem {
			system = append(system, img)
		} else {
			others = append(others, img)
		}
	}
	return append(system, others...)
}

// remapClassRefs points references at classes that moved or became nil. The
// class lists stay as they are, and are remapped on each use.
func (rt *Runtime) remapClassRefs(_ *cpu.Thread, batch []*Image) error {
	if len(rt.classes.remapped) == 0 {
		return nil
	}
	remapSlot := func(_ *Image, slot mem.Addr) error {
		if moved, ok := rt.classes.remapped[layout.Class(rt.Mem.Ptr(slot))]; ok {
			rt.Mem.SetPtr(slot, moved.Addr())
		}
		return nil
	}
	if err := rt.eachSlot(batch, classRefs, remapSlot); err != nil {
		return err
	}
	return rt.eachSlot(batch, superRefs, remapSlot)
}

func (rt *Runtime) discoverProtocols(_ *cpu.Thread, batch []*Image) error {
	isa := rt.classes.named[completeProtocol]
	return rt.eachSlot(systemFirst(batch), ProtocolList, func(_ *Image, slot mem.Addr) error {
		rt.readProtocol(layout.Protocol(rt.Mem.Ptr(slot)), isa)
		return nil
	})
}

// remapProtocolRefs makes @protocol(P) the same object in every image.
func (rt *Runtime) remapProtocolRefs(_ *cpu.Thread, batch []*Image) error {
	return rt.eachSlot(batch, protocolRefs, func(_ *Image, slot mem.Addr) error {
		listed := layout.Protocol(rt.Mem.Ptr(slot))
		if winner := rt.remapProtocol(listed); winner != listed {
			rt.Mem.SetPtr(slot, mem.Addr(winner))
		}
		return nil
	})
}

// discoverLateCategories does nothing for the launch's images, whose categories
// wait for the first load_images.
func (rt *Runtime) discoverLateCategories(_ *cpu.Thread, batch []*Image) error {
	if !rt.categories.attachedInitially {
		return nil
	}
	return rt.discoverCategories(batch)
}

// realizeNonLazyClasses realizes the classes that must be ready before any
// message: those with +load, and those whose instances the compiler lays out.
func (rt *Runtime) realizeNonLazyClasses(_ *cpu.Thread, batch []*Image) error {
	return rt.eachSlot(batch, NonLazyClassList, func(_ *Image, slot mem.Addr) error {
		cls := rt.remap(layout.Class(rt.Mem.Ptr(slot)))
		if cls == 0 {
			return nil
		}
		rt.addAllocated(cls)
		if cls.IsSwiftStable(rt.Mem) && cls.RO(rt.Mem).SwiftInitializer(rt.Mem) != 0 {
			return rt.Fatalf("Swift class %s with a metadata initializer is not allowed to be non-lazy", rt.Name(cls))
		}
		rt.realize(cls, cause{reason: event.NonLazy})
		return nil
	})
}

// realizeFutureClasses realizes the reservations that discoverClasses filled.
// Whoever reserved one may have made instances already, with a plain isa.
func (rt *Runtime) realizeFutureClasses(*cpu.Thread, []*Image) error {
	resolved := rt.classes.resolvedFutures
	rt.classes.resolvedFutures = nil
	for _, cls := range resolved {
		if cls.IsSwiftStable(rt.Mem) {
			return rt.Fatalf("Swift class is not allowed to be future")
		}
		if rt.realize(cls, cause{reason: event.API}) != 0 {
			rt.requireRawIsa(cls, false)
		}
	}
	return nil
}
