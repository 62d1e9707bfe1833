package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/report"
)

func (c *comparison) initializers() (changes []Change, costs []Cost) {
	all := newPairing(c.old.Initializers, c.new.Initializers)
	named := func(i report.Initializer, _ side) string {
		if i.Stripped {
			return ""
		}
		return report.Stable(i.Name)
	}
	all.byIf(named, func(was, is report.Initializer) bool { return c.sameHome(was.Image, is.Image) })
	// A stripped function may be any other of its image, so only their number can differ.
	// Equal costs tell best which of them are the same.
	function := func(i report.Initializer, s side) string { return string(i.Kind) + c.home(i.Image, s) }
	unknown := func(was, is report.Initializer) bool { return was.Stripped || is.Stripped }
	all.byIf(function, func(was, is report.Initializer) bool { return unknown(was, is) && was.Instructions == is.Instructions })
	all.byIf(function, unknown)
	all.by(named)

	changes = slices.Concat(
		all.changes(describeInitializer),
		all.moves(func(was, is report.Initializer) bool { return !unknown(was, is) }, describeInitializer),
	)
	for was, is := range all.pairs() {
		item := describeInitializer(is)
		changes = append(changes, changed(item, c.imageAspect(was.Image, is.Image))...)
		if !c.executed {
			continue
		}
		// The other outcomes tell how far the sandbox got, and not what a device does.
		if was.Outcome == event.Crashed || is.Outcome == event.Crashed {
			changes = append(changes, changed(item, aspect{"outcome", string(was.Outcome), string(is.Outcome)})...)
		}
		if was.Instructions != is.Instructions {
			costs = append(costs, Cost{Name: is.Name, Image: is.Image, Old: was.Instructions, New: is.Instructions})
		}
	}
	slices.SortStableFunc(costs, func(a, b Cost) int { return cmp.Compare(b.Size(), a.Size()) })
	return changes, costs
}

func describeInitializer(i report.Initializer) Change {
	change := Change{Name: i.Name, Image: i.Image, Origin: i.Origin}
	if i.Stripped {
		change.Detail = "stripped"
	}
	return change
}

func (c *comparison) sameHome(was, is string) bool {
	return c.home(was, oldSide) == c.home(is, newSide)
}

// imageAspect differs if code went to another image.
func (c *comparison) imageAspect(was, is string) aspect {
	if c.sameHome(was, is) {
		return aspect{}
	}
	return aspect{"image", was, is}
}

// realizedIn leaves out what the initializers realized, unless they ran in both launches.
func (c *comparison) realizedIn(l *report.Launch) []report.Realized {
	return slices.DeleteFunc(slices.Clone(l.Realized), func(r report.Realized) bool { return r.System || !c.executed && r.By != "" })
}

func (c *comparison) realized() []Change {
	classes := newPairing(c.realizedIn(c.old), c.realizedIn(c.new))
	classes.by(func(r report.Realized, s side) string { return report.Stable(r.Class) + "\x00" + c.home(r.Image, s) })
	classes.by(func(r report.Realized, _ side) string { return report.Stable(r.Class) })
	changes := classes.changes(describeClass)
	for was, is := range classes.pairs() {
		changes = append(changes, changed(describeClass(is), c.imageAspect(was.Image, is.Image))...)
	}
	return changes
}

func describeClass(r report.Realized) Change {
	why := string(r.Reason)
	if r.For != "" {
		why += " of " + r.For
	} else if r.By != "" {
		why += " in " + r.By
	}
	return Change{Name: r.Class, Image: r.Image, Origin: r.Origin, Detail: why}
}

func (c *comparison) swizzles() []Change {
	if !c.executed {
		return nil
	}
	all := newPairing(c.old.Swizzles, c.new.Swizzles)
	method := func(z report.Swizzle, _ side) string { return report.Stable(z.Method) }
	all.byIf(method, func(was, is report.Swizzle) bool { return was.By == is.By && c.sameHome(was.Image, is.Image) })
	// The same hook, whose installer was renamed, stripped or moved.
	all.byIf(method, func(was, is report.Swizzle) bool { return c.sameHome(was.Image, is.Image) })
	all.byIf(method, func(was, is report.Swizzle) bool { return was.By == is.By })
	changes := all.changes(describeSwizzle)
	for was, is := range all.pairs() {
		aspects := []aspect{c.imageAspect(was.Image, is.Image)}
		if isMethod(was.New.Name) && isMethod(is.New.Name) {
			aspects = append(aspects, aspect{"hook", was.New.Name, is.New.Name})
		}
		changes = append(changes, changed(describeSwizzle(is), aspects...)...)
	}
	return changes
}

// isMethod tells the names that survive stripping from those of blocks and functions.
func isMethod(name string) bool {
	return (strings.HasPrefix(name, "-[") || strings.HasPrefix(name, "+[")) && strings.HasSuffix(name, "]")
}

func describeSwizzle(z report.Swizzle) Change {
	change := Change{Name: z.Method, Image: z.Image}
	if z.By != "" {
		change.Detail = "by " + z.By
	}
	return change
}
