package check

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/event"
)

// label is an image's name in a sentence: its path, if another image has that name.
func (c *Checker) label(image event.ImageRef) string {
	if c.namesakes[image.Name] > 1 && !image.System {
		return image.Path
	}
	return image.Name
}

// namesOf is for a finding's Images. The empty host is no image of the user's.
func namesOf(images ...event.ImageRef) (names []string) {
	for i, image := range images {
		if !image.Host && image.Name != "" && !slices.Contains(images[:i], image) {
			names = append(names, image.Name)
		}
	}
	return names
}

// plural chooses between the words for one and for any other number.
func plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// some names the only item ("the class Cart"), or counts them ("60 classes").
func some(items []string, one, many string) string {
	if len(items) == 1 {
		return "the " + one + " " + items[0]
	}
	return fmt.Sprintf("%d %s", len(items), many)
}

// enumerate is "A", "A and B", or "A, B, C and 5 more".
func enumerate(items []string) string {
	const shown = 3
	last := len(items) - 1
	switch {
	case last <= 0:
		return strings.Join(items, "")
	case last > shown:
		return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// distinct sorts texts and drops repeats, so that link order does not change a finding.
func distinct[T cmp.Ordered](items []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

// groups gathers items by cause, and keeps the order in which the causes came.
type groups[Cause comparable, Item any] struct {
	causes []Cause
	items  map[Cause][]Item
}

func (g *groups[Cause, Item]) add(cause Cause, item Item) {
	if g.items == nil {
		g.items = map[Cause][]Item{}
	}
	if g.items[cause] == nil {
		g.causes = append(g.causes, cause)
	}
	g.items[cause] = append(g.items[cause], item)
}

func (g *groups[Cause, Item]) all() iter.Seq2[Cause, []Item] {
	return func(yield func(Cause, []Item) bool) {
		for _, cause := range g.causes {
			if !yield(cause, g.items[cause]) {
				return
			}
		}
	}
}

// evidence is one subject of a finding, and the line that tells of it.
type evidence struct{ subject, detail string }

func unzip(items []evidence) (subjects, details []string) {
	slices.SortStableFunc(items, func(a, b evidence) int { return strings.Compare(a.subject, b.subject) })
	for _, item := range items {
		subjects, details = append(subjects, item.subject), append(details, item.detail)
	}
	return slices.Compact(subjects), slices.Compact(details)
}
