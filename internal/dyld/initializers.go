package dyld

import (
	"fmt"
	"slices"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
)

// initializeSystem readies the built-in libraries, which all else depends on.
func (l *Loader) initializeSystem(t *cpu.Thread) error {
	if l.config.InitSystem != nil {
		if err := l.config.InitSystem(t); err != nil {
			return err
		}
	}
	return l.initializeBuiltins(t, l.Images())
}

// initializeBuiltins takes those among some newly mapped images, in the system's order.
func (l *Loader) initializeBuiltins(t *cpu.Thread, mapped []*Image) error {
	for _, image := range l.builtins {
		if image.initialized || !slices.Contains(mapped, image) {
			continue
		}
		image.initialized = true
		if err := l.notifyInit(t, image); err != nil {
			return err
		}
		if image.builtinInit != nil {
			if err := image.builtinInit(t); err != nil {
				return err
			}
		}
	}
	return nil
}

// initializerWalk is dyld's runInitializersBottomUp: depth-first, and each image
// after its dependencies. There is no phase of +load for the whole process, so a
// library's C++ constructors run before its client's +load.
type initializerWalk struct {
	*Loader
	t *cpu.Thread
	// postponed is the targets of upward dependencies.
	postponed []*Image
	// passed is the delayed images that were walked through. They stay uninitialized.
	passed map[*Image]bool
	// metStatic says that the walk came by a static library.
	metStatic bool
}

func (l *Loader) initializeFrom(t *cpu.Thread, root *Image) error {
	w := initializerWalk{Loader: l, t: t, postponed: []*Image{root}, passed: map[*Image]bool{}}
	// The root, the upward libraries met on the way, and those met on their way.
	for range 3 {
		images := w.postponed
		w.postponed = nil
		for _, image := range images {
			if err := w.visit(image); err != nil {
				return err
			}
		}
	}
	if !w.metStatic {
		return nil
	}
	// Static libraries end up in the executable. So they follow every dylib, and
	// all their +load methods come before the first of their C initializers.
	return l.initialize(t, filter(l.Images(), func(image *Image) bool { return image.Static })...)
}

func (w *initializerWalk) visit(image *Image) error {
	if image == nil || image.initialized || w.passed[image] {
		return nil
	}
	// Marking first breaks cycles, and makes a dlopen from an initializer harmless.
	delayed := image.delayed
	if delayed {
		w.passed[image] = true
	} else {
		image.initialized = true
	}
	for _, d := range image.Dependencies {
		if d.Upward() {
			w.postponed = append(w.postponed, d.Image)
		} else if err := w.visit(d.Image); err != nil {
			return err
		}
	}
	if w.metStatic = w.metStatic || image.Static; delayed || image.File == nil || image.Static {
		return nil
	}
	return w.initialize(w.t, image)
}

func (l *Loader) initialize(t *cpu.Thread, images ...*Image) error {
	for _, image := range images {
		image.initialized = true
	}
	if err := l.notifyInit(t, filter(images, (*Image).hasNonLazyObjC)...); err != nil {
		return err
	}
	for _, image := range images {
		if err := l.runFunctions(t, image); err != nil {
			return err
		}
	}
	return nil
}

func (image *Image) hasNonLazyObjC() bool {
	return image.DataSection("__objc_nlclslist").Start != 0 || image.DataSection("__objc_nlcatlist").Start != 0
}

func (l *Loader) runFunctions(t *cpu.Thread, image *Image) error {
	functions, err := l.initializersOf(image)
	if err != nil {
		return malformed(image, err)
	}
	var args []uint64
	if len(functions) > 0 && l.config.InitializerArgs != nil {
		args = l.config.InitializerArgs()
	}
	for _, f := range functions {
		l.events.Initializing.Emit(event.InitializerCall{Image: image.ImageRef, Addr: f})
		if err := l.config.RunInitializer(t, event.Initializer{Kind: event.Function, Addr: f, Image: image.Header}, args...); err != nil {
			return err
		}
	}
	return l.registerTerminators(image)
}

func (l *Loader) initializersOf(image *Image) ([]mem.Addr, error) {
	var functions []mem.Addr
	for _, offset := range image.File.Routines {
		functions = append(functions, image.Header+mem.Addr(offset))
	}
	return l.appendFunctions(functions, image, macho.SectionInitPointers, macho.SectionInitOffsets)
}

// appendFunctions reads the sections of some types, and checks the whole list.
func (l *Loader) appendFunctions(functions []mem.Addr, image *Image, types ...macho.SectionType) (_ []mem.Addr, err error) {
	defer mem.Catch(&err)
	for _, sectionType := range types {
		for _, s := range image.Sections {
			switch {
			case s.Type != sectionType || image.hides(s.Range):
			case s.Type == macho.SectionInitOffsets:
				for a := s.Start; a+4 <= s.End; a += 4 {
					functions = append(functions, image.Header+mem.Addr(l.mem.U32(a)))
				}
			default:
				for a := s.Start; a+8 <= s.End; a += 8 {
					functions = append(functions, l.mem.Ptr(a))
				}
			}
		}
	}
	for _, f := range functions {
		// A weak function that is an initializer may have been coalesced elsewhere.
		if owner := l.ImageAt(f); owner == nil || !owner.isCode(f) && !owner.System {
			return nil, fmt.Errorf("initializer or terminator %v is not in an executable segment", f)
		}
	}
	return functions, nil
}

func (l *Loader) registerTerminators(image *Image) error {
	if !runsTerminators(image.File) || l.config.AtExit == nil {
		return nil
	}
	functions, err := l.appendFunctions(nil, image, macho.SectionTermPointers)
	if err != nil {
		return malformed(image, err)
	}
	for _, f := range functions {
		l.config.AtExit(f, image.Header)
	}
	return nil
}
