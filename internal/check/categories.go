package check

// A category overwrites nothing: its methods go in front of the class's, and a
// lookup stops at the first match. So for each class that has categories, the
// rules list who defines each selector, in lookup order. The first is the winner,
// and the others never run.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/index"
)

// half is the instance methods or the class methods of a class.
type half struct {
	cls  layout.Class
	side layout.Side
}

// definition is one implementation of a selector.
type definition struct {
	layout.Method
	list     layout.MethodList
	selector string
	image    *dyld.Image
	// category is empty for a class's own method.
	category string
	// merged says that the linker put it in one list with another of its name.
	merged bool
}

// contest is the definitions of one method, in lookup order.
type contest struct {
	target
	definitions []definition
}

// categoryCheck applies category-collision and category-override.
type categoryCheck struct {
	*Checker
	examined map[half]bool
	repeats  repeatFinder
	// scratch and sels are reused from one class to the next.
	scratch []definition
	sels    []layout.Sel
	// merged wait for the names of their categories.
	merged []contest
	// selectors has a set for each half that was asked twice, and nil after once.
	selectors  map[half]map[string]bool
	collisions groups[rivals, clash]
	overrides  groups[overriding, evidence]
}

func watchCategories(c *Checker) func() {
	return func() {
		k := &categoryCheck{Checker: c, examined: map[half]bool{}, selectors: map[half]map[string]bool{}}
		m := c.process.Mem
		// The linker may have merged a class's categories into its own list. That
		// search reads every list in the process, so it gets a core of its own.
		found := make(chan []repeating, 1)
		go func() { found <- c.repeatingHalves() }()
		c.eachCategory(func(_ *dyld.Image, category layout.Category, cls layout.Class) {
			for _, side := range bothSides {
				if cls != 0 && category.Methods(m, side) != 0 {
					k.examine(half{cls, side})
				}
			}
		})
		for _, r := range <-found {
			if r.err == nil {
				r.err = mem.Try(func() { k.examine(r.half) })
			}
			if r.err != nil {
				c.damaged(r.image, c.describeClass(r.cls), r.err)
			}
		}
		k.judgeMerged()
		k.reportCollisions()
		k.reportOverrides()
	}
}

// examine judges each method that a category adds to one half of a class.
func (k *categoryCheck) examine(h half) {
	if k.examined[h] {
		return
	}
	k.examined[h] = true
	all, class := k.gather(h), k.className(h.cls)
	for len(all) > 0 {
		n := 1
		for n < len(all) && all[n].selector == all[0].selector {
			n++
		}
		c := contest{target{h, class, all[0].selector}, markMerged(k.process.Mem, all[:n])}
		switch all = all[n:]; {
		case c.selector == "load" && h.side == layout.ClassSide:
			// Each +load is called directly, so none hides another.
		case slices.ContainsFunc(c.definitions, func(d definition) bool { return d.merged }):
			c.definitions = slices.Clone(c.definitions)
			k.merged = append(k.merged, c)
		case c.definitions[0].category != "":
			k.judge(c)
		}
	}
}

// gather sorts by selector the methods of the categories, and those of the class
// that have a rival. What was added at run time is the swizzle rules' business.
func (k *categoryCheck) gather(h half) []definition {
	p, all := k.process, k.scratch[:0]
	bySelector := func(a, b definition) int { return strings.Compare(a.selector, b.selector) }
	for _, source := range p.Runtime.MethodSources(h.cls, h.side) {
		d := definition{list: source.List, image: p.Loader.ImageAt(h.cls.Addr())}
		if source.Category.Image != nil {
			d.image, d.category = p.Loader.ImageAt(source.Category.Image.Header), cmp.Or(source.Category.Name(p.Mem), unknownCategory)
		}
		if source.AtRunTime || d.image == nil {
			continue
		}
		if d.category != "" || k.repeats.in(p.Mem, d.list) {
			for i := range d.list.Len(p.Mem) {
				d.Method = d.list.At(p.Mem, i)
				d.selector = d.Name(p.Mem)
				all = append(all, d)
			}
			continue
		}
		slices.SortStableFunc(all, bySelector)
		rivals, initials := all, initials{}
		for _, rival := range rivals {
			initials.add(rival.selector)
		}
		for i, sel := range k.selsOf(d.list) {
			if !initials.admit(p.Mem, sel) {
				continue
			}
			d.Method, d.selector = d.list.At(p.Mem, i), sel.Name(p.Mem)
			if _, hasRival := slices.BinarySearchFunc(rivals, d, bySelector); hasRival {
				all = append(all, d)
			}
		}
	}
	slices.SortStableFunc(all, bySelector)
	k.scratch = all
	return all
}

func (k *categoryCheck) judge(c contest) {
	var added []definition
	var own *definition
	for i, d := range c.definitions {
		if d.category != "" && !d.image.System {
			added = append(added, d)
		} else if own == nil {
			own = &c.definitions[i]
		}
	}
	if len(added) > 0 {
		k.collide(c.target, added)
		k.override(c.target, added, own)
	}
}

// target is a method that a category defines.
type target struct {
	half
	class, selector string
}

func (t target) String() string { return t.side.MethodName(t.class, t.selector) }

// in is the method as its category's symbol names it.
func (t target) in(d definition) string {
	if d.category == unknownCategory {
		return t.String()
	}
	return t.side.MethodName(t.class+"("+d.category+")", t.selector)
}

// unknownCategory stands for the name of a merged category in a stripped image.
const unknownCategory = "?"

// isSystemClass is false for the stand-in of a class whose own library is missing.
func (c *Checker) isSystemClass(cls layout.Class) bool {
	home := c.process.HomeOf(cls)
	return home.System && home.Name != ""
}

// systemMethod looks a method up in the index, without the superclasses.
func (c *Checker) systemMethod(h half, selector string) (index.Method, bool) {
	p := c.process
	if !c.isSystemClass(h.cls) {
		return index.Method{}, false
	}
	class, ok := p.System.Index.Class(p.Runtime.Name(h.cls))
	if !ok {
		return index.Method{}, false
	}
	method, ok := class.Method(selector, h.side == layout.ClassSide)
	return method, ok && (p.OSVersion == 0 || method.Since <= p.OSVersion)
}

// inheritedFrom is the nearest superclass that has a method, or 0.
func (k *categoryCheck) inheritedFrom(t target) layout.Class {
	m := k.process.Mem
	if t.cls.IsStub(m) {
		return 0
	}
	for super := range t.cls.Superclass(m).Lineage(m) {
		h := half{super, t.side}
		if _, ok := k.systemMethod(h, t.selector); ok || k.defines(h, t.selector) {
			return super
		}
		if super.IsStub(m) {
			break
		}
	}
	return 0
}

// defines reports whether a class or its categories have a method. Most classes
// are asked once, and are not worth a set.
func (k *categoryCheck) defines(h half, selector string) bool {
	set, asked := k.selectors[h]
	if set != nil {
		return set[selector]
	}
	if asked {
		set = map[string]bool{}
	}
	m, found, wanted := k.process.Mem, false, initials{}
	wanted.add(selector)
	for _, source := range k.process.Runtime.MethodSources(h.cls, h.side) {
		if source.AtRunTime {
			continue
		}
		for _, sel := range k.selsOf(source.List) {
			if found = found || wanted.admit(m, sel) && sel.Name(m) == selector; asked {
				set[sel.Name(m)] = true
			}
		}
	}
	k.selectors[h] = set
	return found
}

// selsOf is valid until the next call.
func (k *categoryCheck) selsOf(list layout.MethodList) []layout.Sel {
	k.sels = list.AppendSels(k.process.Mem, k.sels[:0])
	return k.sels
}

// initials is a set of first letters. Names lie all over an image, and the CPU can
// fetch the first bytes of many at once, but measures whole ones in turn.
type initials [256]bool

func (set *initials) add(name string) {
	var first byte
	if name != "" {
		first = name[0]
	}
	set[first] = true
}

func (set *initials) admit(m *mem.Space, sel layout.Sel) bool { return set[m.U8(mem.Addr(sel))] }
