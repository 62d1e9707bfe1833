package objc

import (
	"maps"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// UnmapImage is unmap_image: the loader's call before a bundle's memory goes.
// As on a device, categories that are attached to other images' classes stay,
// and a class that lost its name to one of this image does not get it now.
func (rt *Runtime) UnmapImage(t *cpu.Thread, header mem.Addr) (err error) {
	defer mem.Catch(&err)
	if err := rt.loads.lock.Lock(t); err != nil {
		return err
	}
	defer rt.loads.lock.Unlock()
	rt.lock(t)
	defer rt.mu.Unlock()
	img := rt.images.withHeader(header)
	if img == nil {
		return nil
	}
	m := rt.Mem
	rt.Events.ImageUnmapping.Emit(img.describe())
	if rt.Options.On(DebugUnload) {
		rt.warnOfLeftovers(img)
	}
	rt.cancelLoads(img)
	for key := range rt.categories.waiting {
		rt.dropWaiting(key, func(h half) bool { return h.Image == img })
	}

	// A class may need its superclass to be detached, so none is freed until all are.
	classes := map[layout.Class]struct{}{}
	for _, section := range [...]string{ClassList, NonLazyClassList} {
		for entry := range img.Entries(m, section) {
			if cls := rt.remap(layout.Class(entry)); cls != 0 {
				classes[cls], classes[cls.Isa(m)] = struct{}{}, struct{}{}
			}
		}
	}
	for cls := range classes {
		rt.detach(cls)
	}
	for cls := range classes {
		rt.freeRealization(cls)
	}

	// The next image may be mapped at the same address, so no table may refer to this one.
	inImage := func(a mem.Addr) bool { return rt.images.holding(a) == img }
	maps.DeleteFunc(rt.classes.remapped, func(old, _ layout.Class) bool { return inImage(old.Addr()) })
	maps.DeleteFunc(rt.protocols, func(_ string, p layout.Protocol) bool { return inImage(mem.Addr(p)) })
	maps.DeleteFunc(rt.smallIMPs, func(method layout.Method, _ mem.Addr) bool { return img.textHolds(mem.Addr(method)) })
	rt.images.remove(img)
	return nil
}

func (rt *Runtime) warnOfLeftovers(img *Image) {
	m := rt.Mem
	for entry := range img.Entries(m, CategoryList) {
		category := layout.Category(entry)
		if cls := rt.remap(category.Class(m)); cls != 0 && cls.IsRealized(m) && rt.images.holding(cls.Addr()) != img {
			rt.Logf("UNLOAD DEBUG: category %s(%s) stays attached although its image is gone", rt.Name(cls), category.Name(m))
		}
	}
}

// detach is detach_class: it takes a class or metaclass out of every table.
func (rt *Runtime) detach(cls layout.Class) {
	m := rt.Mem
	if cls.IsRealized(m) {
		rt.unlink(cls)
	}
	if name := cls.MangledName(m); rt.classes.named[name] == cls {
		rt.setNamed(name, 0)
	}
	delete(rt.categories.waiting, cls)
	delete(rt.categories.attached, cls)
	delete(rt.classes.nonMeta, cls)
	delete(rt.classes.allocated, cls)
}

// freeRealization is free_class: it frees whatever of a class is on the heap.
func (rt *Runtime) freeRealization(cls layout.Class) {
	m := rt.Mem
	if !cls.IsRealized(m) {
		return
	}
	rw, ro := cls.RW(m), cls.RO(m)
	rt.Target.Cache.Free(m, cls)
	for list := range rt.methodLists(cls) {
		if rt.onHeap(mem.Addr(list)) {
			for method := range list.All(m) {
				rt.freeIfOnHeap(method.TypesAddr(m))
			}
		}
		rt.freeIfOnHeap(mem.Addr(list))
	}
	// A duplicate shares its original's other lists, so only a made class owns its own.
	if rw.Flags(m)&(layout.RWConstructing|layout.RWConstructed) != 0 {
		rt.freeMembers(cls)
	}
	if ext := rw.Ext(m); ext != 0 {
		ext.Methods().Free(m)
		ext.Properties().Free(m)
		ext.Protocols().Free(m)
		rt.freeIfOnHeap(mem.Addr(ext))
	}
	if rw.Flags(m)&layout.RWCopiedRO != 0 {
		rt.freeIfOnHeap(mem.Addr(ro))
	}
	rt.freeIfOnHeap(mem.Addr(rw))
}

func (rt *Runtime) freeMembers(cls layout.Class) {
	m := rt.Mem
	ro := cls.RO(m)
	for ivar := range ro.Ivars(m).All(m) {
		rt.freeIfOnHeap(ivar.OffsetVariable(m), ivar.NameAddr(m), ivar.TypeAddr(m))
	}
	for list := range rt.propertyLists(cls) {
		for property := range list.All(m) {
			rt.freeIfOnHeap(property.NameAddr(m), property.AttributesAddr(m))
		}
		rt.freeIfOnHeap(mem.Addr(list))
	}
	for list := range rt.protocolLists(cls) {
		rt.freeIfOnHeap(mem.Addr(list))
	}
	rt.freeIfOnHeap(mem.Addr(ro.Ivars(m)), ro.Name(m))
	if !cls.IsMeta(m) {
		rt.freeIfOnHeap(ro.Get(m, layout.ROIvarLayout), ro.Get(m, layout.ROWeakIvarLayout))
	}
}

func (rt *Runtime) onHeap(a mem.Addr) bool { return a != rt.emptyString() && rt.Mem.Heap.Size(a) != 0 }

// freeIfOnHeap is try_free.
func (rt *Runtime) freeIfOnHeap(blocks ...mem.Addr) {
	for _, a := range blocks {
		if rt.onHeap(a) {
			rt.Mem.Heap.Free(nil, a)
		}
	}
}
