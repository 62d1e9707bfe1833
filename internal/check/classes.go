package check

// The rules read classes where the runtime left them. They realize nothing, and
// each reading is guarded, because a lazy class has not been looked at before.

import (
	"iter"
	"strings"

	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
)

var bothSides = [...]layout.Side{layout.InstanceSide, layout.ClassSide}

// objcImages yields the user's images that the runtime has read, as both know them.
func (c *Checker) objcImages() iter.Seq2[*dyld.Image, *objc.Image] {
	return func(yield func(*dyld.Image, *objc.Image) bool) {
		for _, img := range c.process.Runtime.Images() {
			if image := c.process.Loader.ImageAt(img.Header); image != nil && !image.System && !yield(image, img) {
				return
			}
		}
	}
}

// eachClass visits the user's classes that did not become nil.
func (c *Checker) eachClass(visit func(*dyld.Image, layout.Class)) {
	for image, img := range c.objcImages() {
		for _, cls := range c.process.Runtime.ClassesIn(img) {
			if err := mem.Try(func() { visit(image, cls) }); err != nil {
				c.damaged(image, c.describeClass(cls), err)
			}
		}
	}
}

// eachCategory visits the user's categories, with their classes as linked.
func (c *Checker) eachCategory(visit func(*dyld.Image, layout.Category, layout.Class)) {
	m := c.process.Mem
	for image, img := range c.objcImages() {
		for _, section := range [...]string{objc.CategoryList, objc.StubCategoryList} {
			for entry := range img.Entries(m, section) {
				category := layout.Category(entry)
				if err := mem.Try(func() { visit(image, category, category.Class(m)) }); err != nil {
					c.damaged(image, "a category", err)
				}
			}
		}
	}
}

func (c *Checker) describeClass(cls layout.Class) string {
	var name string
	if mem.Try(func() { name = c.className(cls) }) != nil {
		return "a class"
	}
	return "the class " + name
}

func (c *Checker) className(cls layout.Class) string {
	if cls.IsStub(c.process.Mem) {
		return c.stubName(cls)
	}
	return c.process.Runtime.Name(cls)
}

// stubName names a Swift class that only the Swift runtime could lay out. The stub
// itself has no name, but its symbol may.
func (c *Checker) stubName(stub layout.Class) string {
	symbol := c.process.Loader.Symbolize(stub.Addr())
	if name, isClass := strings.CutPrefix("_"+symbol.Name, classSymbol); isClass && symbol.Addr == stub.Addr() {
		return objc.DemangleClass(name)
	}
	if symbol.Name != "" && symbol.Addr == stub.Addr() {
		return symbol.Name
	}
	return "SwiftClassStub"
}

// ownMethods is the list that one side of a class was compiled with.
func ownMethods(m *mem.Space, cls layout.Class, side layout.Side) layout.MethodList {
	if side == layout.ClassSide {
		cls = cls.Isa(m)
	}
	return cls.RO(m).Methods(m)
}
