package libobjc

import (
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/builtin"
)

func (a *api) imageFuncs() builtin.Funcs {
	byPath := func(t *cpu.Thread, img *objc.Image) bool {
		return t.Arg(0) != 0 && img.Path == a.mem.CStringView(t.Ptr(0))
	}
	byHeader := func(t *cpu.Thread, img *objc.Image) bool { return img.Header == t.Ptr(0) }
	itself := func(_ *cpu.Thread, cls layout.Class) (mem.Addr, error) { return cls.Addr(), nil }
	return builtin.Funcs{
		"objc_copyImageNames": func(t *cpu.Thread) error {
			var names []mem.Addr
			for _, img := range a.rt.Images() {
				names = append(names, a.mem.Heap.Constant(img.Path))
			}
			return returnList(t, names, 1, t.Ptr(0))
		},
		"class_getImageName":                orNil(a.getImageName),
		"objc_copyClassNamesForImage":       a.listImage(byPath, a.rt.ClassName),
		"objc_copyClassNamesForImageHeader": a.listImage(byHeader, a.rt.ClassName),
		"objc_copyClassesForImage":          a.listImage(byPath, itself),
		"objc_enumerateClasses":             a.enumerateClasses,
		"_objc_beginClassEnumeration":       a.beginEnumeration,
		"_objc_enumerateNextClass":          a.enumerateNext,
		"_objc_endClassEnumeration":         a.endEnumeration,
	}
}

func (a *api) getImageName(t *cpu.Thread) error {
	hook := a.rt.Hooks.ImageName.Get()
	if hook == 0 {
		return t.ReturnPtr(a.imageNameOf(classArg(t, 0)))
	}
	result := t.Alloc(8)
	defer t.Free(result)
	found, err := t.Call(hook, t.Arg(0), uint64(result))
	if err != nil {
		return err
	}
	if uint8(found) == 0 {
		return t.Return(0)
	}
	return t.ReturnPtr(a.mem.Ptr(result))
}

func (a *api) imageNameOf(cls layout.Class) mem.Addr {
	if img := a.rt.ImageOf(cls.Addr()); img != nil {
		return a.mem.Heap.Constant(img.Path)
	}
	return 0
}

// listImage makes a function that lists something of each class of an image.
// An image with no classes gives an empty list, and an unknown one NULL.
func (a *api) listImage(is func(*cpu.Thread, *objc.Image) bool, entry func(*cpu.Thread, layout.Class) (mem.Addr, error)) cpu.Func {
	return func(t *cpu.Thread) error {
		images := a.rt.Images()
		i := slices.IndexFunc(images, func(img *objc.Image) bool { return is(t, img) })
		var entries []mem.Addr
		if i < 0 {
			return returnList(t, entries, 1, t.Ptr(1))
		}
		for _, cls := range a.rt.ClassesIn(images[i]) {
			word, err := entry(t, cls)
			if err != nil {
				return err
			}
			entries = append(entries, word)
		}
		return t.ReturnPtr(newArray(t, entries, 1, t.Ptr(1)))
	}
}

// madeClasses stands for the classes that belong to no image.
const madeClasses = ^mem.Addr(0)

func (a *api) enumerateClasses(t *cpu.Thread) error {
	classes, err := a.matchingClasses(t)
	if err != nil {
		return err
	}
	stop := t.Alloc(1)
	defer t.Free(stop)
	for i := 0; i < len(classes) && a.mem.U8(stop) == 0 && err == nil; i++ {
		_, err = object.Block(t.Arg(4)).Call(t, uint64(classes[i]), uint64(stop))
	}
	return err
}

// matchingClasses applies the arguments image, name prefix, protocol and superclass.
func (a *api) matchingClasses(t *cpu.Thread) (matching []layout.Class, err error) {
	classes, err := a.classesOfImage(t, t.Ptr(0))
	if err != nil {
		return nil, err
	}
	protocol, ancestor := layout.Protocol(t.Arg(2)), classArg(t, 3)
	for _, cls := range classes {
		if prefix := t.Ptr(1); prefix != 0 {
			name, err := a.rt.ClassName(t, cls)
			if err != nil {
				return nil, err
			}
			if !strings.HasPrefix(a.mem.CStringView(name), a.mem.CStringView(prefix)) {
				continue
			}
		}
		if ancestor != 0 && !cls.Superclass(a.mem).DescendsFrom(a.mem, ancestor) {
			continue
		}
		conforms := protocol == 0
		for at := range cls.Lineage(a.mem) {
			if conforms || err != nil {
				break
			}
			conforms, err = a.rt.ClassConforms(at, protocol)
		}
		if conforms {
			matching = append(matching, cls)
		}
	}
	return matching, err
}

// classesOfImage takes NULL for the caller's image, a Mach header or a handle from dlopen.
func (a *api) classesOfImage(t *cpu.Thread, image mem.Addr) ([]layout.Class, error) {
	if image == madeClasses {
		return a.rt.MadeClasses(), nil
	}
	images := a.rt.Images()
	find := func(header mem.Addr) int {
		return slices.IndexFunc(images, func(img *objc.Image) bool { return img.Header == header })
	}
	i := find(image)
	if i < 0 {
		function, argument := "_dyld_get_dlopen_image_header", image
		if image == 0 {
			function, argument = "dyld_image_header_containing_address", t.Caller()
		}
		header, err := t.Call(a.rt.System.Symbol(function), uint64(argument))
		if err != nil {
			return nil, err
		}
		if header == 0 {
			a.rt.Logf("unable to find mach header for image")
		}
		if i = find(mem.Addr(header)); i < 0 {
			return nil, nil
		}
	}
	return a.rt.ClassesIn(images[i]), nil
}

// An enumerator is the caller's to move, so it holds all its state: a hidden block
// with the classes, and the address of the next one in it.
const enumeratorNext = 8

func (a *api) beginEnumeration(t *cpu.Thread) error {
	classes, err := a.matchingClasses(t)
	list := a.mem.Heap.AllocHidden(8*uint64(len(classes)+1), 0)
	for i, cls := range classes {
		a.mem.SetPtr(list+8*mem.Addr(i), cls.Addr())
	}
	a.mem.SetPtr(t.Ptr(4), list)
	a.mem.SetPtr(t.Ptr(4)+enumeratorNext, list)
	return err
}

func (a *api) enumerateNext(t *cpu.Thread) error {
	next := a.mem.Ptr(t.Ptr(0) + enumeratorNext)
	if next == 0 || a.mem.Ptr(next) == 0 {
		return t.Return(0)
	}
	a.mem.SetPtr(t.Ptr(0)+enumeratorNext, next+8)
	return t.ReturnPtr(a.mem.Ptr(next))
}

func (a *api) endEnumeration(t *cpu.Thread) error {
	a.mem.Heap.FreeHidden(a.mem.Ptr(t.Ptr(0)))
	a.mem.SetPtr(t.Ptr(0), 0)
	a.mem.SetPtr(t.Ptr(0)+enumeratorNext, 0)
	return nil
}
