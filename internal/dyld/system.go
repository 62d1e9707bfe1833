package dyld

import (
	"path"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
)

const libSystem = "/usr/lib/libSystem.B.dylib"

func (op *operation) prepareBuiltins() error {
	builtins, err := op.config.System.Builtins()
	for _, b := range builtins {
		image := op.newSynthetic(b.InstallName, macho.TypeDylib, b.Header)
		image.System, image.expanded, image.onDemand, image.lateSections = true, true, b.OnDemand, b.LateSections
		image.Sections, image.hasObjC, image.builtinInit = b.Sections, len(b.Sections) > 0, b.Init
		image.ranges = append(slices.DeleteFunc(image.ranges, func(header mem.Range) bool {
			return slices.ContainsFunc(b.Ranges, func(r mem.Range) bool { return r.Contains(header.Start) })
		}), b.Ranges...)
		op.builtins = append(op.builtins, image)
	}
	return err
}

func (op *operation) addBuiltins() error {
	// A static library does not say which frameworks it needs.
	demanded := slices.ContainsFunc(op.added(), func(image *Image) bool {
		return image.Static || image.Placeholder && strings.Contains(image.InstallName, ".framework/")
	})
	for _, image := range op.builtins {
		if image.position == 0 && (!image.onDemand || demanded) {
			op.add(image)
		}
		if image.position != 0 && image.lateSections != nil {
			image.Sections, image.lateSections = image.lateSections(), nil
			image.hasObjC = len(image.Sections) > 0
		}
	}
	return nil
}

func (op *operation) addPlaceholder(installName string, client *Image) *Image {
	image := op.newSynthetic(installName, macho.TypeDylib, 0)
	image.System, image.Placeholder, image.expanded = true, true, true
	image.Parent, image.Opened, image.permanent = client, op.opening, true
	op.add(image)
	return image
}

func newMissing(installName string, client *Image) *Image {
	return &Image{
		ImageRef:    event.ImageRef{Name: path.Base(installName), Path: installName},
		InstallName: installName, Placeholder: true, Missing: true, Parent: client, expanded: true,
	}
}

// newSynthetic makes an image that has no file. Unless it comes with a header it
// gets one with no load commands, which guests that list the images can read.
func (l *Loader) newSynthetic(name string, fileType macho.FileType, header mem.Addr) *Image {
	if header == 0 {
		header = l.mem.Heap.Alloc(nil, macho.HeaderSize)
		for i, word := range [...]uint32{macho.Magic64, l.policy.arch.CPU(), l.policy.arch.Subtype(), uint32(fileType)} {
			l.mem.SetU32(header+mem.Addr(4*i), word)
		}
	}
	return &Image{
		ImageRef: event.ImageRef{Name: path.Base(name), Path: name, Header: header},
		RealPath: name, InstallName: name,
		ranges: []mem.Range{{Start: header, End: header + macho.HeaderSize}},
	}
}

// findBuiltin matches a name as the system's symbolic links would.
func findBuiltin(images []*Image, name string) *Image {
	folder, stem := unversioned(name)
	for _, image := range images {
		if image.IsBuiltin() {
			if f, s := unversioned(image.InstallName); f == folder && s == stem {
				return image
			}
		}
	}
	return nil
}

// unversioned reduces /usr/lib/libobjc.A.dylib to /usr/lib/ and libobjc, and a
// framework's binary to the folder around the framework and its name.
func unversioned(name string) (folder, stem string) {
	tail, isFramework := tailOf(name)
	stem, _, _ = strings.Cut(tail, ".")
	switch {
	case !isFramework && !strings.HasSuffix(tail, ".dylib"):
		stem = tail
	case stem == "libc", stem == "libm", stem == "libdl", stem == "libpthread":
		stem = "libSystem"
	}
	return name[:len(name)-len(tail)], stem
}

// hasUnknownExports reports whether a library is loaded whose symbols are unknown.
func (l *Loader) hasUnknownExports() bool {
	return l.main.Host || len(l.missing) > 0 ||
		slices.ContainsFunc(l.loaded(), func(image *Image) bool { return image.Placeholder })
}
