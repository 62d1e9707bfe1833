package report

import (
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/objc"
)

func (r *Recorder) images() []Image {
	all, delayed := r.process.Images(), r.process.Loader.Delayed()
	images := make([]Image, 0, len(all))
	for _, image := range all {
		if !image.Host {
			described := r.describeImage(image)
			described.Delayed = slices.Contains(delayed, image)
			images = append(images, described)
		}
	}
	return images
}

func (r *Recorder) describeImage(image *dyld.Image) Image {
	described := Image{
		Name: r.nameOf(image), Path: strings.Clone(image.Path), System: image.System, Kind: kindOf(image),
		Counts: countsOf(image), Dependencies: make([]Dependency, len(image.Dependencies)),
		LoadedBy: r.nameOf(image.Parent), Inserted: image.Inserted, Opened: image.Opened && !image.Static, Encrypted: image.IsEncrypted(),
	}
	for i, d := range image.Dependencies {
		dependency := &described.Dependencies[i]
		*dependency = Dependency{
			InstallName: strings.Clone(d.Path),
			Weak:        d.Weak(), Reexport: d.Reexport(), Upward: d.Upward(), DelayInit: d.DelayInit(),
		}
		if d.Image != nil && !d.Image.Missing {
			dependency.Image, dependency.Path = r.nameOf(d.Image), strings.Clone(d.Image.Path)
		}
	}
	file := image.File
	if file == nil {
		return described
	}
	if build, ok := file.BuildFor(r.process.Plan.Platform); ok {
		described.MinOS, described.SDK = versionText(build.MinOS), versionText(build.SDK)
	}
	if !image.Static {
		described.InstallName = strings.Clone(image.InstallName)
		if file.HasUUID {
			described.UUID = file.UUID.String()
		}
	}
	described.Fixups = Fixups{
		Format: file.FixupStyle().String(), Rebases: image.Fixups.Rebases, Binds: image.Fixups.Binds,
		DirtyPages: image.Fixups.DirtyPages, PageSize: int(file.Arch.PageSize()),
	}
	return described
}

// nameOf is an image's name, cloned once. It is empty for no image and for the host.
func (r *Recorder) nameOf(image *dyld.Image) string {
	if image == nil || image.Host {
		return ""
	}
	name, ok := r.imageNames[image]
	if !ok {
		name = strings.Clone(image.Name)
		r.imageNames[image] = name
	}
	return name
}

func kindOf(image *dyld.Image) ImageKind {
	switch {
	case image.Placeholder:
		return Placeholder
	case image.File == nil:
		return Builtin
	case image.Static:
		return Static
	case image.File.Type == macho.TypeExecute:
		return Executable
	case image.File.Type == macho.TypeBundle:
		return Bundle
	}
	return Dylib
}

func countsOf(image *dyld.Image) Counts {
	entries := func(section string) int { return int(image.DataSection(section).Size() / 8) }
	return Counts{
		Classes:           entries(objc.ClassList),
		Categories:        entries(objc.CategoryList) + entries(objc.StubCategoryList),
		Protocols:         entries(objc.ProtocolList),
		NonLazyClasses:    entries(objc.NonLazyClassList),
		NonLazyCategories: entries(objc.NonLazyCategoryList),
		SelectorRefs:      entries(objc.SelectorRefs),
	}
}

func versionText(v macho.Version) string {
	if v == 0 {
		return ""
	}
	return v.String()
}
