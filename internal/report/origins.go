package report

import (
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/debuginfo"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/process"
)

// Origin is the pod, package or library that code came from, as a dSYM or a link map tells.
type Origin = debuginfo.Origin

// Source is an origin of some of a finding's subjects, in one image.
type Source struct {
	Image string `json:"image"`
	Origin
	Subjects []string `json:"subjects"`
}

// described is an image that has a dSYM or a link map.
type described struct {
	*dyld.Image
	// classes are by name, with their unslid addresses.
	classes map[string]uint64
}

func describedImages(p *process.Process) (images []described) {
	for _, image := range p.Loader.Images() {
		if image.Debug == nil {
			continue
		}
		d := described{image, map[string]uint64{}}
		for _, img := range p.Runtime.Images() {
			if img.Header != image.Header {
				continue
			}
			for class := range img.Entries(p.Mem, objc.ClassList) {
				// A damaged class has no origin, and the checks tell of it.
				_ = mem.Try(func() { d.classes[p.Runtime.Name(layout.Class(class))] = uint64(class - image.Slide) })
			}
		}
		images = append(images, d)
	}
	return images
}

// originsOf takes the name of a class or of a method.
func (d described) originsOf(name string) []Origin {
	if addr, isClass := d.classes[name]; isClass {
		return []Origin{d.Debug.OriginOfClass(name, addr)}
	}
	return d.Debug.OriginsOfMethod(name)
}

// AddOrigins names the origin of each initializer, realized class and finding, for the
// images that have a dSYM or a link map. Call it when the findings are complete.
func (l *Launch) AddOrigins(p *process.Process) {
	for _, image := range describedImages(p) {
		l.Notes = slices.Concat(l.Notes, image.Debug.Mismatches, image.Debug.Damage())
		// A report tells code by its image's name, which says nothing if two have it.
		if !slices.ContainsFunc(p.Loader.Images(), func(other *dyld.Image) bool { return other != image.Image && other.Name == image.Name }) {
			l.addOriginsIn(image)
		}
		for i := range l.Findings {
			if f := &l.Findings[i]; slices.Contains(f.Images, image.Name) {
				for _, subject := range f.Subjects {
					f.addSources(image.Name, subject, append(image.originsOf(subject), l.actorsOn(image.Name, subject)...))
				}
			}
		}
	}
}

func (l *Launch) addOriginsIn(image described) {
	for _, list := range [][]Initializer{l.Initializers, l.Later} {
		for i := range list {
			if list[i].Image == image.Name && list[i].Offset != 0 {
				list[i].Origin = image.Debug.OriginAt(image.File.Base + list[i].Offset)
			}
		}
	}
	for i := range l.Realized {
		class := &l.Realized[i]
		if addr, ok := image.classes[class.Class]; ok && class.Image == image.Name {
			class.Origin = image.Debug.OriginOfClass(class.Class, addr)
		}
	}
}

// actorsOn gives the origins of an image's initializers that are a subject, or swizzled it.
func (l *Launch) actorsOn(image, subject string) (origins []Origin) {
	for _, list := range [][]Initializer{l.Initializers, l.Later} {
		for i := range list {
			if actor := &list[i]; actor.Image == image && (actor.Name == subject || slices.Contains(actor.Effects.Swizzled, subject)) {
				origins = append(origins, actor.Origin)
			}
		}
	}
	return origins
}

func (f *Finding) addSources(image, subject string, origins []Origin) {
	for _, origin := range origins {
		i := slices.IndexFunc(f.Sources, func(s Source) bool { return s.Image == image && s.Origin == origin })
		switch {
		case origin == Origin{}:
		case i < 0:
			f.Sources = append(f.Sources, Source{strings.Clone(image), origin, []string{subject}})
		case !slices.Contains(f.Sources[i].Subjects, subject):
			f.Sources[i].Subjects = append(f.Sources[i].Subjects, subject)
		}
	}
}
