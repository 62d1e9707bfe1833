package objc

import (
	"sync"
	"sync/atomic"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// Hooks are the guest functions that take part in the runtime's work. The Swift
// runtime is their main user.
type Hooks struct {
	GetClass, ImageName, LazyClassNamer, CacheMiss Hook

	loadImage, willInitialize, copyFixup callbacks
	messageLog                           MessageLog
	// inLockedHook counts the running hooks that Apple's runtime calls with its lock held.
	inLockedHook atomic.Int32
}

// Hook is one guest function, or 0. Calling the previous one is its own job.
type Hook struct{ function atomic.Uint64 }

// Get is the present function.
func (h *Hook) Get() mem.Addr { return mem.Addr(h.function.Load()) }

// Set installs a function.
func (h *Hook) Set(function mem.Addr) { h.function.Store(uint64(function)) }

type callback struct{ function, context mem.Addr }

// callbacks is a list that only grows.
type callbacks struct {
	mu   sync.Mutex
	list []callback
}

func (c *callbacks) add(added callback) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.list = append(c.list, added)
}

func (c *callbacks) all() []callback {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.list
}

// AddLoadImageFunc is objc_addLoadImageFunc: function is called with the header
// of each present image now, and of each later one when it has been read.
func (rt *Runtime) AddLoadImageFunc(t *cpu.Thread, function mem.Addr) error {
	hook := callback{function: function}
	rt.Hooks.loadImage.add(hook)
	rt.Hooks.inLockedHook.Add(1)
	defer rt.Hooks.inLockedHook.Add(-1)
	return announceImages(t, hook, rt.Images())
}

func announceImages(t *cpu.Thread, hook callback, images []*Image) error {
	for _, img := range images {
		// The second argument is the loader's opaque handle for the image.
		if _, err := t.Call(hook.function, uint64(img.Header), uint64(img.Header)); err != nil {
			return err
		}
	}
	return nil
}

// AddWillInitializeFunc is _objc_addWillInitializeClassFunc: function is called
// for each class whose +initialize has begun, and before each later one.
func (rt *Runtime) AddWillInitializeFunc(t *cpu.Thread, function, context mem.Addr) error {
	rt.lock(t)
	defer rt.mu.Unlock()
	rt.Hooks.willInitialize.add(callback{function, context})
	var begun []layout.Class
	for cls := range rt.subtree(0) {
		if !cls.IsMeta(rt.Mem) && cls.Isa(rt.Mem).Has(rt.Mem, layout.RWInitializing|layout.RWInitialized) {
			begun = append(begun, cls)
		}
	}
	for _, cls := range begun {
		if _, err := rt.call(t, function, uint64(context), uint64(cls)); err != nil {
			return err
		}
	}
	return nil
}

// AddCopyFixupFunc is _objc_setClassCopyFixupHandler: function is called with
// both classes whenever a Swift class's data is copied for a new one.
func (rt *Runtime) AddCopyFixupFunc(function mem.Addr) {
	rt.Hooks.copyFixup.add(callback{function: function})
}

// MessageLog is told of a lookup. implementer has no address if it failed.
type MessageLog func(cls, implementer event.Class, selector string)

// LogMessages is instrumentObjcMessageSends: while log is not nil, nothing is
// cached, so that it sees every message.
func (rt *Runtime) LogMessages(log MessageLog) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	rt.Hooks.messageLog = log
	rt.flushCaches(0)
}
