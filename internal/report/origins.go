package report

import (
	"slices"

	"github.com/premain-go/premain/internal/debuginfo"
	"github.com/premain-go/premain/internal/dyld"
)

// Origin is the pod, package or library that code came from, as a dSYM or a link map tells.
type Origin = debuginfo.Origin

// Source is an origin of some of a finding's subjects, in one image.
type Source struct {
	Image string `json:"image"`
	Origin
	Subjects []string `json:"subjects"`
}

// AddOrigins names the origin of each initializer, realized class and finding, for the
// images that have a dSYM or a link map. Call it when the findings are complete.
func (l *Launch) AddOrigins(images []*dyld.Image) {
	described := map[string]*dyld.Image{}
	for _, image := range images {
		if image.Debug != nil {
			described[image.Name] = image
			l.Notes = slices.Concat(l.Notes, image.Debug.Mismatches, image.Debug.Damage())
		}
	}
	if len(described) == 0 {
		return
	}
	for _, list := range [][]Initializer{l.Initializers, l.Later} {
		for i := range list {
			if image := described[list[i].Image]; image != nil && list[i].Offset != 0 {
				list[i].Origin = image.Debug.OriginAt(image.File.Base + list[i].Offset)
			}
		}
	}
	for i := range l.Realized {
		if image := described[l.Realized[i].Image]; image != nil {
			if origins := image.Debug.OriginsOf(l.Realized[i].Class); len(origins) > 0 {
				l.Realized[i].Origin = origins[0]
			}
		}
	}
	for i := range l.Findings {
		f := &l.Findings[i]
		for _, name := range f.Images {
			if image := described[name]; image != nil {
				for _, subject := range f.Subjects {
					f.addSources(name, subject, append(image.Debug.OriginsOf(subject), l.actorsOn(name, subject)...))
				}
			}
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
			f.Sources = append(f.Sources, Source{image, origin, []string{subject}})
		case !slices.Contains(f.Sources[i].Subjects, subject):
			f.Sources[i].Subjects = append(f.Sources[i].Subjects, subject)
		}
	}
}
