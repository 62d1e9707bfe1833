package diff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/premain-go/premain/internal/report"
)

func (c *comparison) imageChanges() []Change {
	changes := c.images.changes(describeImage)
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(systemRank(a), systemRank(b)) })
	changes = append(changes, c.images.moves(func(_, is report.Image) bool { return !is.System }, describeImage)...)
	for was, is := range c.images.pairs() {
		if is.System {
			continue
		}
		aspects := []aspect{
			{"kind", string(was.Kind), string(is.Kind)},
			{"classes", strconv.Itoa(was.Classes), strconv.Itoa(is.Classes)},
			{"categories", strconv.Itoa(was.Categories), strconv.Itoa(is.Categories)},
		}
		if was.Kind == is.Kind {
			aspects = append(aspects, aspect{"install name", report.Stable(was.InstallName), report.Stable(is.InstallName)})
		}
		// Otherwise the launch's own minimum has said it.
		if was.MinOS != c.old.MinOS || is.MinOS != c.new.MinOS {
			aspects = append(aspects, aspect{"minimum OS", was.MinOS, is.MinOS})
		}
		changes = append(changes, changed(Change{Name: is.Name}, aspects...)...)
	}
	return changes
}

const systemLibrary = "system library"

// systemRank puts the user's images before Apple's.
func systemRank(change Change) int {
	if strings.HasPrefix(change.Detail, systemLibrary) {
		return 1
	}
	return 0
}

func describeImage(i report.Image) Change {
	detail := string(i.Kind)
	if i.System {
		detail = systemLibrary
	}
	if i.LoadedBy != "" {
		detail += ", loaded by " + i.LoadedBy
	}
	return Change{Name: i.Name, Detail: detail}
}
