package objc

import (
	"slices"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// loadQueues holds the +load methods that are due. The lock guards all of it,
// and is held while they run.
type loadQueues struct {
	lock                cpu.Lock
	classes, categories []loadable
	running             bool
}

// loadable is a +load method. Its implementation is taken when it is queued, and
// is called directly: no message is sent, so +initialize does not run, and a
// category's +load does not hide the class's.
type loadable struct {
	event.Initializer
	cls layout.Class
}

// SwiftLoadError is the fatal error of a category with +load on a Swift class.
type SwiftLoadError struct {
	Category event.Category
	fatal    error
}

func (e *SwiftLoadError) Error() string { return e.fatal.Error() }
func (e *SwiftLoadError) Unwrap() error { return e.fatal }

// LoadImage is load_images: the loader's call just before an image's C initializers.
// Several headers are the parts of what would be one image: its static libraries.
func (rt *Runtime) LoadImage(t *cpu.Thread, headers ...mem.Addr) (err error) {
	defer mem.Catch(&err)
	if err := rt.loads.lock.Lock(t); err != nil {
		return err
	}
	defer rt.loads.lock.Unlock()
	for _, header := range headers {
		if err := rt.scheduleLoads(t, header); err != nil {
			return err
		}
	}
	return rt.callLoads(t)
}

// scheduleLoads is prepare_load_methods.
func (rt *Runtime) scheduleLoads(t *cpu.Thread, header mem.Addr) error {
	rt.lock(t)
	defer rt.mu.Unlock()
	img := rt.images.withHeader(header)
	if img == nil {
		return nil
	}
	rt.Events.ImageLoading.Emit(img.describe())
	if img.Count(NonLazyClassList) == 0 && img.Count(NonLazyCategoryList) == 0 {
		return nil
	}
	if err := rt.initialAttach(); err != nil {
		return err
	}
	if err := rt.eachSlot([]*Image{img}, NonLazyClassList, rt.scheduleClassLoad); err != nil {
		return err
	}
	return rt.eachSlot([]*Image{img}, NonLazyCategoryList, rt.scheduleCategoryLoad)
}

// scheduleClassLoad is schedule_class_load: superclasses go first, whatever their image.
func (rt *Runtime) scheduleClassLoad(img *Image, slot mem.Addr) error {
	m := rt.Mem
	var due []layout.Class
	for cls := range rt.remap(layout.Class(m.Ptr(slot))).Lineage(m) {
		if !cls.IsRealized(m) || cls.Has(m, layout.RWLoaded) {
			break
		}
		due = append(due, cls)
	}
	for _, cls := range slices.Backward(due) {
		cls.RW(m).Set(m, layout.RWLoaded)
		// Only the class's own list counts: not a category's +load, nor an inherited one.
		if imp := rt.loadMethodIn(cls.Isa(m).RO(m).Methods(m)); imp != 0 {
			home := rt.images.holding(cls.Addr())
			if home == nil {
				home = img
			}
			rt.enqueue(&rt.loads.classes, cls, event.Initializer{Addr: imp, Image: home.Header})
		}
	}
	return nil
}

func (rt *Runtime) scheduleCategoryLoad(img *Image, slot mem.Addr) error {
	m := rt.Mem
	category := Category{layout.Category(m.Ptr(slot)), img}
	cls := rt.remap(category.Class(m))
	if cls == 0 {
		return nil
	}
	if cls.IsStub(m) || cls.IsSwiftStable(m) {
		return &SwiftLoadError{
			rt.describeCategory(category, cls),
			rt.Fatalf("Swift class extensions and categories on Swift classes are not allowed to have +load methods"),
		}
	}
	// This is the only way in which a category makes its class be realized.
	if rt.realize(cls, cause{reason: event.CategoryLoad}) == 0 {
		return nil
	}
	if imp := rt.loadMethodIn(category.Methods(m, layout.ClassSide)); imp != 0 {
		rt.enqueue(&rt.loads.categories, cls, event.Initializer{Addr: imp, Image: img.Header, Category: category.Name(m)})
	}
	return nil
}

func (rt *Runtime) loadMethodIn(list layout.MethodList) mem.Addr {
	for method := range list.All(rt.Mem) {
		if method.Name(rt.Mem) == "load" {
			return rt.imp(method)
		}
	}
	return 0
}

func (rt *Runtime) enqueue(queue *[]loadable, cls layout.Class, load event.Initializer) {
	load.Kind, load.Class = event.Load, rt.Name(cls)
	rt.Events.LoadScheduled.Emit(load)
	*queue = append(*queue, loadable{load, cls})
}

// callLoads is call_load_methods. A +load that opens another image comes back
// here; the inner call leaves the new methods to the outer one.
func (rt *Runtime) callLoads(t *cpu.Thread) error {
	q := &rt.loads
	if q.running || len(q.classes)+len(q.categories) == 0 {
		return nil
	}
	q.running = true
	defer func() { q.running = false }()

	return rt.inPool(t, func() error {
		for len(q.classes)+len(q.categories) > 0 {
			// All classes, even those queued meanwhile; then the categories present now.
			for len(q.classes) > 0 {
				if err := rt.callNextLoad(t, &q.classes); err != nil {
					return err
				}
			}
			for n := len(q.categories); n > 0 && len(q.categories) > 0; n-- {
				if err := rt.callNextLoad(t, &q.categories); err != nil {
					return err
				}
			}
			if len(q.categories) > 0 {
				rt.Events.CategoriesWaiting.Emit(len(q.categories))
			}
		}
		return nil
	})
}

func (rt *Runtime) callNextLoad(t *cpu.Thread, queue *[]loadable) error {
	next := (*queue)[0]
	*queue = (*queue)[1:]
	return rt.RunInitializer(t, next.Initializer, uint64(next.cls), uint64(rt.Sels.Load))
}

// inPool runs f inside an autorelease pool. When analysing, the pool is the
// business of whoever runs each initializer, so that its cost is charged there.
func (rt *Runtime) inPool(t *cpu.Thread, f func() error) error {
	if rt.Analyze {
		return f()
	}
	token, err := t.Call(rt.System.Symbol("objc_autoreleasePoolPush"))
	if err == nil {
		err = f()
	}
	if err == nil {
		_, err = t.Call(rt.System.Symbol("objc_autoreleasePoolPop"), token)
	}
	return err
}

// cancelLoads unschedules the +load methods of an image that is going away.
func (rt *Runtime) cancelLoads(img *Image) {
	for _, queue := range [...]*[]loadable{&rt.loads.categories, &rt.loads.classes} {
		*queue = slices.DeleteFunc(*queue, func(l loadable) bool {
			if l.Image == img.Header {
				rt.Events.LoadUnscheduled.Emit(l.Initializer)
			}
			return l.Image == img.Header
		})
	}
}
