package objc

import (
	"cmp"
	"iter"
	"slices"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// The sections through which the runtime finds an image's metadata. All else is
// reached through pointers.
const (
	ImageInfo           = "__objc_imageinfo"
	ClassList           = "__objc_classlist"
	NonLazyClassList    = "__objc_nlclslist"
	CategoryList        = "__objc_catlist"
	StubCategoryList    = "__objc_catlist2"
	NonLazyCategoryList = "__objc_nlcatlist"
	ProtocolList        = "__objc_protolist"
	StubList            = "__objc_stublist"
	SelectorRefs        = "__objc_selrefs"
	classRefs           = "__objc_classrefs"
	superRefs           = "__objc_superrefs"
	protocolRefs        = "__objc_protorefs"
	messageRefs         = "__objc_msgrefs"
	rawIsaMarker        = "__objc_rawisa"
	allowedDuplicates   = "__objc_dupclass"
)

// Image is an image that has Objective-C metadata (header_info).
type Image struct {
	Path                   string
	Header                 mem.Addr
	IsExecutable, IsBundle bool
	// IsSystem marks a built-in library. Like an image of the shared cache, it
	// wins over any other that defines the same class or protocol.
	IsSystem bool
	// Sections are those of the __DATA segments, by name.
	Sections map[string]mem.Range
	// Data are the segments in which a class may lie.
	Data []mem.Range

	// Flags are set when the image is mapped.
	Flags layout.ImageFlags

	// categoryMethods counts those in the categories discovered so far.
	categoryMethods uint64
}

// Count is the number of pointers in a section.
func (img *Image) Count(section string) int { return int(img.Sections[section].Size() / 8) }

// Entries yields the pointers in a section, or nothing if it cannot be read.
func (img *Image) Entries(m *mem.Space, section string) iter.Seq[mem.Addr] {
	return func(yield func(mem.Addr) bool) {
		r := img.Sections[section]
		end := r.Start + mem.Addr(m.Accessible(r.Start, r.Size(), mem.Read))
		for slot := r.Start; slot+8 <= end && yield(m.Ptr(slot)); slot += 8 {
		}
	}
}

func (img *Image) describe() event.RuntimeImage {
	return event.RuntimeImage{
		Path: img.Path, Header: img.Header, IsBundle: img.IsBundle, IsSystem: img.IsSystem,
		HasClassProperties: img.Flags&layout.ImageHasClassProperties != 0,
	}
}

// imageList is the images in runtime order: each batch reversed, as it arrived.
type imageList struct {
	all        []*Image
	executable *Image
	// data is every image's data segments, by address.
	data []dataSegment
}

type dataSegment struct {
	mem.Range
	image *Image
}

func (l *imageList) add(img *Image) {
	l.all = append(l.all, img)
	if img.IsExecutable && l.executable == nil {
		l.executable = img
	}
	for _, r := range img.Data {
		i, _ := l.search(r.Start)
		l.data = slices.Insert(l.data, i, dataSegment{r, img})
	}
}

func (l *imageList) remove(img *Image) {
	l.all = slices.DeleteFunc(slices.Clone(l.all), func(other *Image) bool { return other == img })
	l.data = slices.DeleteFunc(l.data, func(s dataSegment) bool { return s.image == img })
}

func (l *imageList) search(a mem.Addr) (int, bool) {
	return slices.BinarySearchFunc(l.data, a, func(s dataSegment, a mem.Addr) int {
		if s.Contains(a) {
			return 0
		}
		return cmp.Compare(s.Start, a)
	})
}

// holding is the image in whose data a lies, or nil.
func (l *imageList) holding(a mem.Addr) *Image {
	if i, found := l.search(a); found {
		return l.data[i].image
	}
	return nil
}

func (l *imageList) withHeader(header mem.Addr) *Image {
	if i := slices.IndexFunc(l.all, func(img *Image) bool { return img.Header == header }); i >= 0 {
		return l.all[i]
	}
	return nil
}

// Images are the images that the runtime knows, in runtime order.
func (rt *Runtime) Images() []*Image {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	return slices.Clip(rt.images.all)
}

// ImageOf is the image whose data holds a class, category or protocol, or nil.
func (rt *Runtime) ImageOf(a mem.Addr) *Image {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	return rt.images.holding(a)
}

// maxSkipped is how many entries of one section may be skipped before the rest
// is given up too.
const maxSkipped = 1000

// eachSlot calls visit with the address of each pointer in a section of each image.
func (rt *Runtime) eachSlot(images []*Image, section string, visit func(img *Image, slot mem.Addr) error) error {
	for _, img := range images {
		r, skipped := img.Sections[section], 0
		for slot := r.Start; slot+8 <= r.End && skipped < maxSkipped; slot += 8 {
			err := visitSlots(img, &slot, r.End, visit)
			if err == nil {
				break
			}
			if !rt.Analyze || rt.Machine.Stopped() != nil {
				return err
			}
			skipped++
			rt.Events.Skipped.Emit(event.Skipped{Image: img.Header, Section: section, Index: int(slot-r.Start) / 8, Err: err})
		}
	}
	return nil
}

// visitSlots leaves *slot at the entry that failed.
func visitSlots(img *Image, slot *mem.Addr, end mem.Addr, visit func(*Image, mem.Addr) error) (err error) {
	defer mem.Catch(&err)
	for ; *slot+8 <= end; *slot += 8 {
		if err := visit(img, *slot); err != nil {
			return err
		}
	}
	return nil
}

// inBundle reports whether a lies in an image that can be unloaded.
func (l *imageList) inBundle(a mem.Addr) bool {
	return slices.ContainsFunc(l.all, func(img *Image) bool { return img.IsBundle && img.textHolds(a) })
}

// textHolds reports whether a lies between the image's header and its data.
func (img *Image) textHolds(a mem.Addr) bool {
	return len(img.Data) > 0 && img.Header <= a && a < img.Data[0].Start
}
