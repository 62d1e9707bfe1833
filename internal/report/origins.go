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
		for class := range p.RuntimeImage(image).Entries(p.Mem, objc.ClassList) {
			// A damaged class has no origin, and the checks tell of it.
			_ = mem.Try(func() { d.classes[p.Runtime.Name(layout.Class(class))] = uint64(class - image.Slide) })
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
		actors := l.actorsIn(image.Name)
		for i := range l.Findings {
			if f := &l.Findings[i]; slices.Contains(f.Images, image.Name) {
				f.addSources(image, actors)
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

// actorsIn has the origins of an image's initializers, under their names and under the
// methods that they swizzled.
func (l *Launch) actorsIn(image string) map[string][]Origin {
	actors := map[string][]Origin{}
	for _, actor := range slices.Concat(l.Initializers, l.Later) {
		if actor.Image == image {
			for _, subject := range append([]string{actor.Name}, actor.Effects.Swizzled...) {
				actors[subject] = append(actors[subject], actor.Origin)
			}
		}
	}
	return actors
}

func (f *Finding) addSources(image described, actors map[string][]Origin) {
	places := map[Origin]int{}
	for _, subject := range f.Subjects {
		for _, origin := range append(image.originsOf(subject), actors[subject]...) {
			i, known := places[origin]
			switch {
			case origin == Origin{}:
			case !known:
				places[origin] = len(f.Sources)
				f.Sources = append(f.Sources, Source{strings.Clone(image.Name), origin, []string{subject}})
			case f.Sources[i].Subjects[len(f.Sources[i].Subjects)-1] != subject:
				f.Sources[i].Subjects = append(f.Sources[i].Subjects, subject)
			}
		}
	}
}
