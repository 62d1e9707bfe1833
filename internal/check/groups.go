package check

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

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

// distinct sorts texts and drops repeats, so that link order does not change a finding.
func distinct[T cmp.Ordered](items []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}
