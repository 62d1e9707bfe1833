package diff

import (
	"iter"
	"slices"
	"sort"
)

// side is which of the two launches something belongs to.
type side bool

const (
	oldSide side = false
	newSide side = true
)

// pairing finds each item of a new list in an old one. The surest test goes first, and
// each further one sees only what is left.
type pairing[T any] struct {
	old, new []T
	// oldOf has, for each new item, the index of its old one or -1.
	oldOf []int
	taken []bool
}

func newPairing[T any](before, after []T) *pairing[T] {
	return &pairing[T]{old: before, new: after, oldOf: slices.Repeat([]int{-1}, len(after)), taken: make([]bool, len(before))}
}

// by pairs the items that have the same key, in order. An empty key pairs with nothing.
func (p *pairing[T]) by(key func(T, side) string) { p.byIf(key, func(_, _ T) bool { return true }) }

// byIf is by for the pairs that also pass a test.
func (p *pairing[T]) byIf(key func(T, side) string, fits func(before, after T) bool) {
	waiting := map[string][]int{}
	for i, item := range p.old {
		if k := key(item, oldSide); k != "" && !p.taken[i] {
			waiting[k] = append(waiting[k], i)
		}
	}
	for j, item := range p.new {
		if p.oldOf[j] >= 0 {
			continue
		}
		k := key(item, newSide)
		if n := slices.IndexFunc(waiting[k], func(i int) bool { return fits(p.old[i], item) }); n >= 0 {
			queue := waiting[k]
			p.oldOf[j], p.taken[queue[n]] = queue[n], true
			copy(queue[1:], queue[:n])
			waiting[k] = queue[1:]
		}
	}
}

// pairs yields each old item that has a new one, in the new order.
func (p *pairing[T]) pairs() iter.Seq2[T, T] {
	return func(yield func(T, T) bool) {
		for j, i := range p.oldOf {
			if i >= 0 && !yield(p.old[i], p.new[j]) {
				return
			}
		}
	}
}

func (p *pairing[T]) added() (items []T) {
	for j, i := range p.oldOf {
		if i < 0 {
			items = append(items, p.new[j])
		}
	}
	return items
}

func (p *pairing[T]) removed() (items []T) {
	for i, taken := range p.taken {
		if !taken {
			items = append(items, p.old[i])
		}
	}
	return items
}

// changes describes the items that came, then those that went.
func (p *pairing[T]) changes(describe func(T) Change) (changes []Change) {
	added := p.added()
	for n, item := range slices.Concat(added, p.removed()) {
		change := describe(item)
		if change.Change = Added; n >= len(added) {
			change.Change = Removed
		}
		changes = append(changes, change)
	}
	return changes
}

// moves describes the fewest items whose moves explain the new order, among the pairs
// that count: those outside a longest run that kept its order. Each is placed by an item
// of that run which it has passed.
func (p *pairing[T]) moves(counts func(before, after T) bool, describe func(T) Change) (changes []Change) {
	var order []int
	for j, i := range p.oldOf {
		if i >= 0 && counts(p.old[i], p.new[j]) {
			order = append(order, j)
		}
	}
	steady := p.longestRun(order)
	for _, j := range order {
		next, found := slices.BinarySearch(steady, j)
		if found {
			continue
		}
		change := describe(p.new[j])
		if change.Change = Moved; next < len(steady) && p.oldOf[steady[next]] < p.oldOf[j] {
			change.Detail = "now before " + describe(p.new[steady[next]]).Name
		} else {
			change.Detail = "now after " + describe(p.new[steady[next-1]]).Name
		}
		changes = append(changes, change)
	}
	return changes
}

// longestRun is a longest part of some new items, by index, whose old ones are in the same order.
func (p *pairing[T]) longestRun(order []int) []int {
	// ends[n] ends the best run of n+1 items so far.
	var ends []int
	previous := map[int]int{}
	for _, j := range order {
		n := sort.Search(len(ends), func(n int) bool { return p.oldOf[ends[n]] > p.oldOf[j] })
		if n > 0 {
			previous[j] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, j)
		}
		ends[n] = j
	}
	for n := len(ends) - 1; n > 0; n-- {
		ends[n-1] = previous[ends[n]]
	}
	return ends
}
