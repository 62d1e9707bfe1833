package objc

// These methods let reports and checks look at the runtime without disturbing
// it: they realize nothing and run no guest code.

import (
	"slices"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// ClassNamed is the class that holds a name in either spelling, or 0.
// Placeholders are not found.
func (rt *Runtime) ClassNamed(name string) layout.Class {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	return rt.classNamed(name)
}

// Categories are those that give something to one side of a class or stub, in
// the order in which they were, or will be, attached. The last one wins.
func (rt *Runtime) Categories(cls layout.Class, side layout.Side) []Category {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	return rt.categoriesOf(rt.holder(cls, side), side)
}

func (rt *Runtime) categoriesOf(holder layout.Class, side layout.Side) []Category {
	categories := slices.Clone(rt.categories.attached[holder])
	for _, waiting := range rt.categories.waiting[holder] {
		if waiting.side == side {
			categories = append(categories, waiting.Category)
		}
	}
	return categories
}

// MethodSource is one method list of a class, and where it came from.
type MethodSource struct {
	List layout.MethodList
	// Category has no Image for the class's own list, and for one added at run time.
	Category  Category
	AtRunTime bool
}

// MethodSources are the method lists of one side of a class or stub, in lookup
// order. For a class that is not realized they are those that it will have, and
// their names are to be compared as text.
func (rt *Runtime) MethodSources(cls layout.Class, side layout.Side) (sources []MethodSource) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	m, holder := rt.Mem, rt.holder(cls, side)
	categories := rt.categoriesOf(holder, side)
	if !holder.IsRealized(m) {
		rt.System.Complete(holder)
		for _, category := range slices.Backward(categories) {
			if list := category.Methods(m, side); list != 0 {
				sources = append(sources, MethodSource{List: list, Category: category})
			}
		}
		if holder.IsStub(m) {
			return sources
		}
	}
	for list := range rt.methodLists(holder) {
		source := MethodSource{List: list}
		if i := slices.IndexFunc(categories, func(c Category) bool { return c.Methods(m, side) == list }); i >= 0 {
			source.Category = categories[i]
		} else {
			source.AtRunTime = list != holder.RO(m).Methods(m)
		}
		sources = append(sources, source)
	}
	return sources
}

// RealizedClasses are the realized classes, each before its subclasses, and the
// most recently realized root or sibling first.
func (rt *Runtime) RealizedClasses() []layout.Class {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	return rt.realizedClasses()
}

func (rt *Runtime) realizedClasses() (classes []layout.Class) {
	for cls := range rt.subtree(0) {
		if !cls.IsMeta(rt.Mem) {
			classes = append(classes, cls)
		}
	}
	return classes
}

// ClassesIn is an image's class list after remapping, without classes that became nil.
func (rt *Runtime) ClassesIn(img *Image) (classes []layout.Class) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	list := img.Sections[ClassList]
	classes = slices.Grow(classes, int(rt.Mem.Accessible(list.Start, list.Size(), mem.Read)/8))
	for entry := range img.Entries(rt.Mem, ClassList) {
		if cls := rt.remap(layout.Class(entry)); cls != 0 {
			classes = append(classes, cls)
		}
	}
	return classes
}

// CompiledMethod is a method in the lists of an image's classes and categories.
type CompiledMethod struct {
	layout.Method
	// Class is 0 if a category's is missing, and Category is 0 for a class's own method.
	Class    layout.Class
	Category layout.Category
	Side     layout.Side
}

// EachCompiledMethod visits all the methods that an image defines. It passes over
// a class or category that is damaged.
func (rt *Runtime) EachCompiledMethod(img *Image, visit func(CompiledMethod)) {
	m := rt.Mem
	each := func(owner CompiledMethod, side layout.Side, list layout.MethodList) {
		for method := range list.All(m) {
			owner.Method, owner.Side = method, side
			visit(owner)
		}
	}
	for _, cls := range rt.ClassesIn(img) {
		_ = mem.Try(func() {
			each(CompiledMethod{Class: cls}, layout.InstanceSide, cls.RO(m).Methods(m))
			each(CompiledMethod{Class: cls}, layout.ClassSide, cls.Isa(m).RO(m).Methods(m))
		})
	}
	for entry := range img.Entries(m, CategoryList) {
		_ = mem.Try(func() {
			category := layout.Category(entry)
			owner := CompiledMethod{Class: rt.Remap(category.Class(m)), Category: category}
			each(owner, layout.InstanceSide, category.Methods(m, layout.InstanceSide))
			each(owner, layout.ClassSide, category.Methods(m, layout.ClassSide))
		})
	}
}
