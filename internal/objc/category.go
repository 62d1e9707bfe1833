package objc

// Attaching a category overwrites nothing. Its lists go in front of the class's,
// and lookup stops at the first match, so the last category attached wins. Images
// are visited in runtime order, the reverse of the loader's: the executable comes
// last, and its categories beat every library's.
//
// Finding a category never realizes its class. If the class is still lazy, the
// category waits in a table under the class's address until methodize collects it.
// The instance half goes to the class and the class half to the metaclass, and
// the two travel separately.

import (
	"errors"
	"slices"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// Category is a category with the image that lists it (locstamped_category_t).
type Category struct {
	layout.Category
	Image *Image
}

// half is one side of a category that has not been attached.
type half struct {
	Category
	side layout.Side
}

type categoryTables struct {
	attachedInitially bool
	// waiting is unattachedCategories: by class, metaclass or stub, oldest first.
	waiting map[layout.Class][]half
	// attached is the same for the categories that are on their classes.
	attached map[layout.Class][]Category
}

func (c *categoryTables) init() {
	c.waiting = map[layout.Class][]half{}
	c.attached = map[layout.Class][]Category{}
}

// initialAttach is loadAllCategories: it discovers the categories of all the
// launch's images at once, the first time that it is called.
func (rt *Runtime) initialAttach() error {
	if rt.categories.attachedInitially {
		return nil
	}
	rt.categories.attachedInitially = true
	rt.Events.InitialAttach.Emit(struct{}{})
	steps := rt.stopwatch()
	defer steps.lap("initial category attach")
	return rt.discoverCategories(rt.images.all)
}

// discoverCategories is load_categories_nolock.
func (rt *Runtime) discoverCategories(images []*Image) error {
	for i := range images {
		for _, section := range [...]string{CategoryList, StubCategoryList} {
			if err := rt.eachSlot(images[i:i+1], section, rt.discoverCategory); err != nil {
				return err
			}
		}
	}
	return nil
}

func (rt *Runtime) discoverCategory(img *Image, slot mem.Addr) error {
	m := rt.Mem
	category := Category{layout.Category(m.Ptr(slot)), img}
	if rt.Analyze && !img.IsSystem && !img.hasRoomFor(m, category) {
		return errors.New("the categories list more methods than the image has room for")
	}
	cls := rt.remap(category.Class(m))
	if cls == 0 {
		if rt.Events.CategoryIgnored.Observed() {
			rt.Events.CategoryIgnored.Emit(rt.describeCategory(category, 0))
		}
		return nil
	}
	for side := layout.InstanceSide; side <= layout.ClassSide; side++ {
		if category.Methods(m, side) == 0 && category.Protocols(m) == 0 && category.Properties(m, side, img.Flags) == 0 {
			continue
		}
		target := rt.holder(cls, side)
		if target.IsRealized(m) {
			rt.attach(target, []Category{category}, true)
			continue
		}
		if rt.Events.CategoryQueued.Observed() {
			rt.Events.CategoryQueued.Emit(rt.describeCategory(category, target))
		}
		rt.categories.waiting[target] = append(rt.categories.waiting[target], half{category, side})
	}
	return nil
}

// holder is the class or metaclass under which one side of a class is kept. A stub
// has no metaclass yet, so it holds both.
func (rt *Runtime) holder(cls layout.Class, side layout.Side) layout.Class {
	if side == layout.ClassSide && !cls.IsStub(rt.Mem) {
		return cls.Isa(rt.Mem)
	}
	return cls
}

// hasRoomFor counts a category's methods against the size of the image. Only
// categories that share their lists can exceed it, and those could name billions.
func (img *Image) hasRoomFor(m *mem.Space, category Category) bool {
	const smallestMethod = 12
	for side := layout.InstanceSide; side <= layout.ClassSide; side++ {
		img.categoryMethods += uint64(category.Methods(m, side).Len(m))
	}
	return len(img.Data) == 0 || img.categoryMethods*smallestMethod <= uint64(img.Data[len(img.Data)-1].End-img.Header)
}

// attachWaiting attaches to cls one side of the categories that wait under key.
func (rt *Runtime) attachWaiting(cls, key layout.Class, side layout.Side) {
	var due []Category
	rt.dropWaiting(key, func(h half) bool {
		if h.side == side {
			due = append(due, h.Category)
		}
		return h.side == side
	})
	if len(due) > 0 {
		rt.attach(cls, due, false)
	}
}

func (rt *Runtime) dropWaiting(key layout.Class, drop func(half) bool) {
	if rest := slices.DeleteFunc(rt.categories.waiting[key], drop); len(rest) > 0 {
		rt.categories.waiting[key] = rest
	} else {
		delete(rt.categories.waiting, key)
	}
}

// attach is attachCategories, for a realized class or metaclass.
func (rt *Runtime) attach(cls layout.Class, categories []Category, existing bool) {
	m, side := rt.Mem, layout.SideOf(rt.Mem, cls)
	if rt.Events.MethodReplaced.Observed() {
		rt.announceReplacements(cls, categories)
	}
	if rt.Events.Attaching.Observed() {
		attaching := event.Attaching{Class: rt.Describe(cls), Existing: existing}
		for _, category := range categories {
			attaching.Categories = append(attaching.Categories, rt.describeCategory(category, cls))
		}
		rt.Events.Attaching.Emit(attaching)
	}
	ext := rt.extension(cls)
	for _, category := range categories {
		methods := category.Methods(m, side)
		rt.fixUpMethods(methods, category.Image.IsBundle, 0)
		rt.addMethodList(cls, methods)
		ext.Properties().Prepend(m, category.Properties(m, side, category.Image.Flags))
		if side == layout.InstanceSide {
			ext.Protocols().Prepend(m, category.Protocols(m))
		}
		rt.categories.attached[cls] = append(rt.categories.attached[cls], category)
	}
}

// announceReplacements is printReplacements. It names the first method that each
// new one hides, trying the older of the new categories before the class's own lists.
func (rt *Runtime) announceReplacements(cls layout.Class, categories []Category) {
	m, side := rt.Mem, layout.SideOf(rt.Mem, cls)
	var earlier []layout.MethodList
	for _, category := range categories {
		methods := category.Methods(m, side)
		rt.fixUpMethods(methods, category.Image.IsBundle, 0)
		for method := range methods.All(m) {
			sel := method.Sel(m)
			var hidden layout.Method
			for i := 0; i < len(earlier) && hidden == 0; i++ {
				hidden = earlier[i].Find(m, sel)
			}
			if hidden == 0 {
				hidden = rt.ownMethod(cls, sel)
			}
			// On a device the shared cache has attached the system's categories already.
			if hidden != 0 && sel != rt.Sels.Load && !category.Image.IsSystem {
				rt.Events.MethodReplaced.Emit(event.MethodReplaced{
					Category: rt.describeCategory(category, cls), Selector: sel.Name(m),
					OldIMP: rt.imp(hidden), NewIMP: rt.imp(method),
				})
			}
		}
		earlier = append(earlier, methods)
	}
}

func (rt *Runtime) describeCategory(category Category, target layout.Class) event.Category {
	return event.Category{
		Addr: mem.Addr(category.Category), Image: category.Image.Header,
		Name: category.Name(rt.Mem), Target: rt.Describe(target),
	}
}
