package dyld

import (
	"errors"
	"slices"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
)

// RegisterRuntime is _dyld_objc_register_callbacks. Before it returns, Mapped is
// called with the images that are loaded. Config.InitSystem calls it.
func (l *Loader) RegisterRuntime(t *cpu.Thread, runtime Runtime) error {
	l.runtime = &runtime
	return l.notifyMapped(t, l.Images())
}

func (l *Loader) notifyMapped(t *cpu.Thread, images []*Image) error {
	// The runtime reads a batch backwards, and so the executable last. Static
	// libraries would be in the executable, in the order given.
	batch := filter(images, func(image *Image) bool { return image.hasObjC && image.Static })
	slices.Reverse(batch)
	batch = append(batch, filter(images, func(image *Image) bool { return image.hasObjC && !image.System && !image.Static })...)
	for i := len(l.builtins) - 1; i >= 0; i-- {
		if builtin := l.builtins[i]; builtin.hasObjC && slices.Contains(images, builtin) {
			batch = append(batch, builtin)
		}
	}
	if l.runtime == nil || len(batch) == 0 {
		return nil
	}
	for _, image := range batch {
		l.notified("objc-mapped", image)
	}
	// The runtime rewrites selector and class references, which may be constants.
	if err := l.protectConstants(batch, true); err != nil {
		return err
	}
	if err := l.runtime.Mapped(t, batch); err != nil {
		return errors.Join(err, l.protectConstants(batch, false))
	}
	return l.protectConstants(batch, false)
}

func (l *Loader) notifyInit(t *cpu.Thread, images ...*Image) error {
	images = filter(images, func(image *Image) bool { return image.hasObjC || image.System })
	if l.runtime == nil || len(images) == 0 {
		return nil
	}
	for _, image := range images {
		l.notified("objc-init", image)
	}
	return l.runtime.Init(t, images)
}

func (l *Loader) notifyUnmapped(t *cpu.Thread, image *Image) error {
	if l.runtime == nil || !image.hasObjC {
		return nil
	}
	l.notified("objc-unmapped", image)
	return l.runtime.Unmapped(t, image)
}

func (l *Loader) notified(callback string, image *Image) {
	l.events.Notified.Emit(event.LoaderNotification{Callback: callback, Image: image.ImageRef})
}

// ImageCallback is told of an image that joins or leaves the load list.
type ImageCallback func(t *cpu.Thread, image *Image) error

// OnAddImage calls back for each image that is loaded, and later for each new one.
// The image that holds the address owner is never unloaded.
func (l *Loader) OnAddImage(t *cpu.Thread, owner mem.Addr, callback ImageCallback) error {
	if err := l.lock.Lock(t); err != nil {
		return err
	}
	defer l.lock.Unlock()
	l.pin(owner)
	l.onAdd = append(l.onAdd, callback)
	return l.callBack(t, "add", []ImageCallback{callback}, l.Images())
}

// OnRemoveImage calls back for each image that is about to be unloaded.
func (l *Loader) OnRemoveImage(t *cpu.Thread, owner mem.Addr, callback ImageCallback) error {
	if err := l.lock.Lock(t); err != nil {
		return err
	}
	defer l.lock.Unlock()
	l.pin(owner)
	l.onRemove = append(l.onRemove, callback)
	return nil
}

func (l *Loader) pin(a mem.Addr) {
	if image := l.ImageAt(a); image != nil {
		l.locked(func() { image.permanent = true })
	}
}

func (l *Loader) callBack(t *cpu.Thread, kind string, callbacks []ImageCallback, images []*Image) error {
	for _, callback := range callbacks {
		for _, image := range images {
			l.notified(kind, image)
			if err := callback(t, image); err != nil {
				return err
			}
		}
	}
	return nil
}
