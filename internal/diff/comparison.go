package diff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/premain-go/premain/internal/report"
)

// comparison is two launches of one program.
type comparison struct {
	old, new *report.Launch
	ignored  []string
	// executed says that the initializers ran in both.
	executed bool
	images   *pairing[report.Image]
	// renamed has the new name of each old image.
	renamed map[string]string
}

func newComparison(before, after *report.Launch, ignored []string) *comparison {
	c := &comparison{old: before, new: after, ignored: ignored, executed: before.Executed && after.Executed, renamed: map[string]string{}}
	c.images = newPairing(before.Images, after.Images)
	c.images.by(func(i report.Image, _ side) string { return i.Name + strconv.FormatBool(i.System) })
	c.images.by(func(i report.Image, _ side) string { return i.UUID })
	c.images.by(func(i report.Image, _ side) string { return i.InstallName })
	// What the user named is the same thing on both sides, whatever its file is called.
	c.images.by(func(i report.Image, s side) string {
		if !i.System && i.Name == c.launch(s).Images[0].Name && (!c.launch(s).Hosted || c.hasOneRoot(s)) {
			return "root"
		}
		return ""
	})
	for was, is := range c.images.pairs() {
		c.renamed[was.Name] = is.Name
	}
	return c
}

func (c *comparison) launch(s side) *report.Launch {
	if s == newSide {
		return c.new
	}
	return c.old
}

func (c *comparison) hasOneRoot(s side) bool {
	return !slices.ContainsFunc(c.launch(s).Images[1:], func(i report.Image) bool { return !i.System && i.LoadedBy == "" })
}

func (c *comparison) whyNotExecuted() string {
	switch {
	case c.old.Executed:
		return "they did not run in the new launch"
	case c.new.Executed:
		return "they did not run in the old launch"
	}
	return "they ran in neither launch"
}

// home is the name under which an image's code is compared. Xcode's debug builds keep
// the app's code in a library beside it.
func (c *comparison) home(image string, s side) string {
	image = strings.TrimSuffix(image, ".debug.dylib")
	if s == oldSide {
		return cmp.Or(c.renamed[image], image)
	}
	return image
}

// stable is the name under which a subject or a function is compared.
func (c *comparison) stable(name string, s side) string {
	name = report.Stable(name)
	if image, stripped := strings.CutSuffix(name, "+"+report.Elided); stripped {
		return c.home(image, s) + "+" + report.Elided
	}
	return name
}

// aspect is one thing about an item, before and after.
type aspect struct{ name, old, new string }

// changed describes the aspects that differ.
func changed(item Change, aspects ...aspect) (changes []Change) {
	for _, a := range aspects {
		if a.old != a.new {
			item.Change, item.Detail, item.Old, item.New = Changed, a.name, cmp.Or(a.old, "none"), cmp.Or(a.new, "none")
			changes = append(changes, item)
		}
	}
	return changes
}

func (c *comparison) target() []Change {
	was, is := c.old, c.new
	return slices.Concat(
		changed(Change{Name: "architecture"}, aspect{"", was.Arch, is.Arch}),
		changed(Change{Name: "platform"}, aspect{"", was.Platform, is.Platform}),
		changed(Change{Name: "minimum OS"}, aspect{"", was.MinOS, is.MinOS}),
		changed(Change{Name: "device's OS"}, aspect{"", cmp.Or(was.OSVersion, "newest"), cmp.Or(is.OSVersion, "newest")}),
	)
}

func (c *comparison) cost() (costs []Cost) {
	was, is := c.old.Totals, c.new.Totals
	for _, total := range []struct {
		name     string
		old, new int
	}{
		{"images", was.Images, is.Images},
		{"classes", was.Classes, is.Classes},
		{"categories", was.Categories, is.Categories},
		{"protocols", was.Protocols, is.Protocols},
		{"selector references", was.SelectorRefs, is.SelectorRefs},
		{"rebases", was.Rebases, is.Rebases},
		{"binds", was.Binds, is.Binds},
		{"dirty pages", was.DirtyPages, is.DirtyPages},
		{"realized classes", len(c.realizedIn(c.old)), len(c.realizedIn(c.new))},
		{"+load methods", was.LoadMethods, is.LoadMethods},
		{"C initializers", was.Functions, is.Functions},
	} {
		costs = append(costs, Cost{Name: total.name, Old: uint64(total.old), New: uint64(total.new)})
	}
	if c.executed {
		costs = append(costs, Cost{Name: "instructions", Old: was.Instructions, New: is.Instructions})
	}
	return slices.DeleteFunc(costs, func(cost Cost) bool { return cost.Size() == 0 })
}
