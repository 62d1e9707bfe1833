package dump

import (
	"cmp"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/process"
)

// Options say what to read.
type Options struct {
	// Classes and Images, if set, are patterns for the names to keep. A category
	// goes by its class's name, and by "Class(Category)".
	Classes, Images []string
	// Merged gives each class the members of its categories, as the runtime does.
	Merged bool
	// Addresses asks for those of declarations and implementations.
	Addresses bool
}

// reader copies from one process.
type reader struct {
	Options
	process *process.Process
	mem     *mem.Space
	text    textStore
	part    Part

	wantedNames, wantedImages patterns

	// image is the one being read.
	image *dyld.Image
	// links is its fixups, once a pointer has turned out to lead nowhere.
	links links
	// classNames holds the classes in part.named.
	classNames map[layout.Class]string
	sources    map[layout.Category]*Source
	members    memberBuffers
}

// Read copies the declarations of a launched process.
func Read(p *process.Process, options Options) *Part {
	r := &reader{
		Options: options, process: p, mem: p.Mem, wantedNames: newPatterns(options.Classes), wantedImages: newPatterns(options.Images),
		classNames: map[layout.Class]string{}, sources: map[layout.Category]*Source{},
	}
	r.part.Notes = slices.Clone(p.Plan.Notes)
	known := map[mem.Addr]*objc.Image{}
	for _, img := range p.Runtime.Images() {
		known[img.Header] = img
	}
	images := p.Images()
	for _, image := range images {
		if image.File != nil {
			r.text.allow(len(image.File.Data))
		}
	}
	for _, image := range images {
		if r.wantsImage(image) {
			r.image, r.links = image, nil
			read := r.readImage(cmp.Or(known[image.Header], &objc.Image{}))
			if r.wantedNames.matchAll() || len(read.Classes)+len(read.Categories)+len(read.Protocols) > 0 {
				r.part.images = append(r.part.images, read)
			}
		}
	}
	return &r.part
}

func (r *reader) wantsImage(image *dyld.Image) bool {
	return image != nil && image.File != nil && !image.System && r.wantedImages.match(image.Name)
}

func (r *reader) wants(name string) bool { return r.wantedNames.matchClass(name) }

func (r *reader) describe(image *dyld.Image) *Image {
	described := &Image{
		Name: strings.Clone(image.Name), Path: strings.Clone(image.Path), Encrypted: image.IsEncrypted(),
		Arch: image.File.Arch.String(), Platform: r.process.Plan.Platform.String(),
	}
	if image.File.HasUUID && !image.Static {
		described.UUID = image.File.UUID.String()
	}
	return described
}

func (r *reader) readImage(img *objc.Image) *Image {
	image := r.describe(r.image)
	image.Classes = readList(r, image, img, objc.ClassList, (*reader).class)
	image.Protocols = readList(r, image, img, objc.ProtocolList, (*reader).protocol)
	image.Stubs, image.Categories = img.Count(objc.StubList), []Category{}
	for _, section := range [...]string{objc.CategoryList, objc.StubCategoryList} {
		image.Categories = append(image.Categories, readList(r, image, img, section, func(r *reader, c *Category, at mem.Addr) bool {
			c.Stub = section == objc.StubCategoryList
			return r.category(c, objc.Category{Category: layout.Category(at), Image: img})
		})...)
	}
	return image
}

func (d *Declaration) mark(what string, err error) {
	d.Unreadable = append(d.Unreadable, what+": "+err.Error())
}

// try reads one part of a declaration, or marks it.
func (d *Declaration) try(what string, read func()) {
	if err := mem.Try(read); err != nil {
		d.mark(what, err)
	}
}

func (r *reader) locate(d *Declaration, at mem.Addr) {
	d.Address = r.address(at)
	if member := r.process.MemberAt(r.image, at); member != nil {
		d.Member = r.text.copy(member.Name)
	}
}

// address is where the file has what is at a, or 0.
func (r *reader) address(a mem.Addr) uint64 {
	if !r.Addresses {
		return 0
	}
	if image := r.process.Loader.ImageAt(a); image != nil && image.File != nil {
		return uint64(a - image.Slide)
	}
	return 0
}

// name names a class or a protocol, and reports whether it is wanted.
func (r *reader) name(d *Declaration, mangled string) bool {
	name := Demangle(mangled)
	if !r.wants(name) && (name == mangled || !r.wants(mangled)) {
		return false
	}
	if d.Name = r.text.keep(name); name != mangled {
		d.RuntimeName = r.text.keep(mangled)
	}
	return true
}

func (r *reader) class(c *Class, at mem.Addr) bool {
	m, cls := r.mem, layout.Class(at)
	c.Ivars = []Ivar{}
	ro := cls.RO(m)
	if !r.name(&c.Declaration, m.CStringView(ro.Name(m))) {
		return false
	}
	c.Swift, c.InstanceSize = cls.IsSwift(m), ro.InstanceSize(m)
	if ro.Flags(m)&layout.RORoot == 0 {
		c.try("the superclass", func() {
			c.Superclass = r.classAt(at + layout.ClassSuperclass)
			c.SuperclassMissing = !c.Swift && cls.Superclass(m) == 0
		})
	}

	members := r.membersOf(&c.Declaration)
	c.try("the ivars", func() { c.Ivars = members.ivars(ro.Ivars(m)) })
	c.try("the metaclass", func() { r.classSide(members, cls, cls.Isa(m).RO(m), layout.ClassSide) })
	c.try("the categories", func() { r.classSide(members, cls, ro, layout.InstanceSide) })
	members.finish()
	return true
}

func (r *reader) classSide(members members, cls layout.Class, ro layout.RO, side layout.Side) {
	m := r.mem
	if side == layout.InstanceSide {
		members.protocols(ro.Protocols(m))
	}
	if r.Merged {
		for _, category := range slices.Backward(r.process.Runtime.Categories(cls, side)) {
			members.categorySide(category, side, r.source(category))
		}
	}
	entry := Entry{Class: side == layout.ClassSide}
	members.properties(ro.Properties(m), entry)
	members.methods(ro.Methods(m), 0, entry)
}

func (r *reader) source(category objc.Category) *Source {
	if r.sources[category.Category] == nil {
		source := &Source{Image: r.text.keep(r.process.Loader.ImageAt(category.Image.Header).Name)}
		// A category whose name is unreadable is attached all the same.
		_ = mem.Try(func() { source.Category = r.text.keep(category.Name(r.mem)) })
		r.sources[category.Category] = source
	}
	return r.sources[category.Category]
}

func (r *reader) category(c *Category, category objc.Category) bool {
	m, rt := r.mem, r.process.Runtime
	cls := category.Class(m)
	c.try("the name", func() { c.Name = r.text.keep(category.Name(m)) })
	c.try("the class", func() {
		c.Class = r.classAt(mem.Addr(category.Category) + layout.CategoryClass)
		c.ClassMissing = rt.Remap(cls) == 0
		if r.Merged && !c.ClassMissing && r.wants(c.Class) {
			c.mergedInto = r.imageThatShows(cls)
		}
	})
	if !r.wants(c.Class) && !r.wants(c.Class+"("+c.Name+")") {
		return false
	}
	members := r.membersOf(&c.Declaration)
	c.try("the class side", func() { members.categorySide(category, layout.ClassSide, nil) })
	c.try("the instance side", func() { members.categorySide(category, layout.InstanceSide, nil) })
	members.finish()
	return true
}

// imageThatShows is the key of the image among whose classes the dump has cls, or "".
func (r *reader) imageThatShows(cls layout.Class) string {
	holder := r.process.Loader.ImageAt(cls.Addr())
	if !r.wantsImage(holder) || holder.IsEncrypted() || cls.IsStub(r.mem) {
		return ""
	}
	return r.describe(holder).key()
}

func (r *reader) protocol(p *Protocol, at mem.Addr) bool {
	m, protocol := r.mem, layout.Protocol(at)
	if !r.name(&p.Declaration, protocol.MangledName(m)) {
		return false
	}
	members := r.membersOf(&p.Declaration)
	p.try("the members", func() {
		members.protocols(protocol.Adopted(m))
		for _, side := range [...]layout.Side{layout.ClassSide, layout.InstanceSide} {
			entry := Entry{Class: side == layout.ClassSide}
			members.properties(protocol.Properties(m, side), entry)
			for _, entry.Optional = range [...]bool{false, true} {
				kind := layout.KindOf(!entry.Optional, side)
				// If an earlier list is damaged, it has been marked, and the plain types will do.
				var extended mem.Addr
				_ = mem.Try(func() { extended = protocol.ExtendedTypes(m, kind) })
				members.methods(protocol.Methods(m, kind), extended, entry)
			}
		}
	})
	members.finish()
	markOptionalProperties(p)
	return true
}
