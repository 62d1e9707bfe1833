package dyld

import (
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
)

// Close is dlclose. When it undoes an image's last Open, every image that nothing
// needs any more is unloaded.
func (l *Loader) Close(t *cpu.Thread, image *Image) (err error) {
	defer mem.Catch(&err)
	if err := l.lock.Lock(t); err != nil {
		return err
	}
	defer l.lock.Unlock()
	var last bool
	l.locked(func() {
		last = image.openCount == 1
		image.openCount = max(image.openCount-1, 0)
	})
	// An exit handler may call dlclose. The outer call then finds what it freed.
	if !last || l.collecting {
		return nil
	}
	l.collecting = true
	defer func() { l.collecting = false }()
	for dead := l.unneeded(); len(dead) > 0; dead = l.unneeded() {
		if err := l.unload(t, dead); err != nil {
			return err
		}
	}
	return nil
}

func (l *Loader) unneeded() []*Image {
	l.mu.Lock()
	defer l.mu.Unlock()
	roots := filter(l.loaded(), func(image *Image) bool { return image.openCount > 0 || image.isPermanent() })
	needed := reachable(roots, func(Dependency) bool { return true })
	return filter(l.loaded(), func(image *Image) bool { return !needed[image] })
}

// isPermanent is true of images that others keep pointers into.
func (image *Image) isPermanent() bool {
	return image.permanent || image.System || image.hasObjC && image.File.Type != macho.TypeBundle ||
		image.hasThreadLocals() || image.hasSection(macho.SectionDTraceDOF) ||
		slices.ContainsFunc(image.Sections, func(s Section) bool { return strings.HasPrefix(s.Name, "__swift5_") })
}

func (l *Loader) unload(t *cpu.Thread, dead []*Image) (err error) {
	// Nobody was told of an image that is still delayed.
	announced := filter(dead, func(image *Image) bool { return !image.delayed })
	if err := l.runExitHandlers(t, announced); err != nil {
		return err
	}
	if err := l.callBack(t, "remove", l.onRemove, announced); err != nil {
		return err
	}
	for _, image := range announced {
		if err := l.notifyUnmapped(t, image); err != nil {
			return err
		}
	}
	l.locked(func() { err = l.remove(dead) })
	return err
}

func (l *Loader) runExitHandlers(t *cpu.Thread, images []*Image) error {
	for i := 0; i < len(images) && l.config.Finalize != nil; i++ {
		if err := l.config.Finalize(t, images[i].ranges[0]); err != nil {
			return err
		}
	}
	return nil
}
