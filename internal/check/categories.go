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
	image *dyld.Image
	// category is empty for a class's own method.
	category string
	// merged says that the linker put it in one list with another of its name.
	merged bool
}

// methodTable has the definitions of each selector in lookup order.
type methodTable struct {
	selectors   []string
	definitions map[string][]definition
}

// categoryCheck applies category-collision and category-override.
type categoryCheck struct {
	*Checker
	tables map[half]*methodTable
	// scratch is reused, since every method list in the process goes through it.
	scratch    []layout.Sel
	collisions groups[rivals, clash]
	overrides  groups[overriding, evidence]
}

func watchCategories(c *Checker) func() {
	return func() {
		k := categoryCheck{Checker: c, tables: map[half]*methodTable{}}
		m, done := c.process.Mem, map[half]bool{}
		examine := func(h half) {
			if !done[h] {
				done[h] = true
				k.examine(h)
			}
		}
		c.eachCategory(func(_ *dyld.Image, category layout.Category, cls layout.Class) {
			for _, side := range bothSides {
				if cls != 0 && category.Methods(m, side) != 0 {
					examine(half{cls, side})
				}
			}
		})
		// The linker may have merged a class's categories into its own list.
		c.eachClass(func(_ *dyld.Image, cls layout.Class) {
			for _, side := range bothSides {
				if k.hasRepeats(ownMethods(m, cls, side)) {
					examine(half{cls, side})
				}
			}
		})
		k.reportCollisions()
		k.reportOverrides()
	}
}

// hasRepeats compares addresses and reads no text: a linker that merges lists has
// also merged equal names.
func (k *categoryCheck) hasRepeats(list layout.MethodList) bool {
	m := k.process.Mem
	k.scratch = k.scratch[:0]
	for method := range list.All(m) {
		k.scratch = append(k.scratch, method.Sel(m))
	}
	slices.Sort(k.scratch)
	return len(slices.Compact(k.scratch)) < len(k.scratch)
}

// table leaves out what was added at run time, which is the swizzle rules' business.
func (k *categoryCheck) table(h half) *methodTable {
	if t := k.tables[h]; t != nil {
		return t
	}
	p, t := k.process, &methodTable{definitions: map[string][]definition{}}
	for _, source := range p.Runtime.MethodSources(h.cls, h.side) {
		d := definition{image: p.Loader.ImageAt(h.cls.Addr())}
		if source.Category.Image != nil {
			d.image, d.category = p.Loader.ImageAt(source.Category.Image.Header), cmp.Or(source.Category.Name(p.Mem), "?")
		}
		if source.AtRunTime || d.image == nil {
			continue
		}
		for d.Method = range source.List.All(p.Mem) {
			t.add(p.Mem, d, source.List)
		}
	}
	k.tables[h] = t
	return t
}

func (t *methodTable) add(m *mem.Space, d definition, list layout.MethodList) {
	selector := d.Name(m)
	earlier := t.definitions[selector]
	if len(earlier) == 0 {
		t.selectors = append(t.selectors, selector)
	} else if last := &earlier[len(earlier)-1]; list.Index(m, last.Method) >= 0 {
		if last.StoredIMP(m) == d.StoredIMP(m) {
			return // one method, listed twice
		}
		last.merged, d.merged = true, true
	}
	t.definitions[selector] = append(earlier, d)
}

func (k *categoryCheck) examine(h half) {
	t := k.table(h)
	for _, selector := range t.selectors {
		// Each +load is called directly, so none hides another.
		if selector == "load" && h.side == layout.ClassSide {
			continue
		}
		all := t.definitions[selector]
		if len(all) == 1 && all[0].category == "" {
			continue
		}
		var added []definition
		var own *definition
		for i, d := range all {
			if d.merged {
				d.category = k.mergedCategory(d)
			}
			// A linker that puts the class's own method first has replaced nothing.
			if i == 0 {
				d.category = cmp.Or(d.category, unknownCategory)
			}
			if d.category != "" && !d.image.System {
				added = append(added, d)
			} else if own == nil {
				own = &d
			}
		}
		if len(added) > 0 {
			method := target{h, k.className(h.cls), selector}
			slices.SortStableFunc(added, k.precedence)
			k.collide(method, added)
			k.override(method, added, own)
		}
	}
}

// target is a method that a category defines.
type target struct {
	half
	class, selector string
}

func (t target) String() string { return methodName(t.side, t.class, t.selector) }

// in is the method as its category's symbol names it.
func (t target) in(d definition) string {
	if d.category == unknownCategory {
		return t.String()
	}
	return methodName(t.side, t.class+"("+d.category+")", t.selector)
}

// unknownCategory stands for the name of a merged category in a stripped image.
const unknownCategory = "?"

// mergedCategory recovers from a method's symbol the category that it was written in.
func (k *categoryCheck) mergedCategory(d definition) string {
	imp := d.StoredIMP(k.process.Mem)
	symbol := k.process.Loader.Symbolize(imp)
	owner, _, isMethod := strings.Cut(symbol.Name, " ")
	if !isMethod || symbol.Addr != imp {
		return unknownCategory
	}
	_, category, _ := strings.Cut(strings.TrimSuffix(owner, ")"), "(")
	return category
}

// precedence corrects the runtime's order for static libraries, which it met as
// dylibs. They end up in the executable, whose categories beat any dylib's, and
// there the library that is linked last wins.
func (k *categoryCheck) precedence(a, b definition) int {
	rank := func(d definition) int {
		switch {
		case d.image.Static:
			return slices.Index(k.process.Plan.Libraries, d.image.Source) + 1
		case d.image.Opened:
			return len(k.process.Plan.Libraries) + 1
		}
		return 0
	}
	return rank(b) - rank(a)
}

// isSystemClass is false for the stand-in of a class whose own library is missing.
func (c *Checker) isSystemClass(cls layout.Class) bool {
	p := c.process
	if p.System.IsPlaceholder(cls) {
		library, isSystem := p.System.PlaceholderLibrary(cls)
		return isSystem && library != ""
	}
	image := p.Loader.ImageAt(cls.Addr())
	return image != nil && image.System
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
		if _, ok := k.systemMethod(h, t.selector); ok || len(k.table(h).definitions[t.selector]) > 0 {
			return super
		}
		if super.IsStub(m) {
			break
		}
	}
	return 0
}
