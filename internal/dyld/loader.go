package dyld

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
)

// Limits on what a launch may ask for. Real apps stay far below them.
const (
	// MaxImages counts the images loaded at one time, placeholders included.
	MaxImages = 16384
	// MaxDependencies counts the libraries that one image names.
	MaxDependencies = 4096
	// MaxAttempts counts the paths tried in one launch or dlopen.
	MaxAttempts = 1 << 18
	// MaxReexportDepth counts the re-exports that lead to one symbol.
	MaxReexportDepth = 256
)

// Loader is the dynamic loader of one process. It is safe for concurrent use by
// guest threads.
type Loader struct {
	// Salvage, if set before the launch, is told of an image whose fixups are
	// damaged, which is then kept with those that could be applied.
	Salvage func(*Image, error)

	config Config
	mem    *mem.Space
	events *event.Loader
	policy policy
	env    environment
	main   *Image

	// lock makes dlopen and dlclose take turns. It is held while guest code runs,
	// and guards the callbacks.
	lock            cpu.Lock
	runtime         *Runtime
	onAdd, onRemove []ImageCallback
	threadLocalKeys uint32
	collecting      bool

	// mu guards the rest, and is never held while guest code runs.
	mu             sync.Mutex
	list, delayed  []*Image
	byName         map[string]*Image // by install name and by real path
	byFile         map[*bundle.File]*Image
	builtins       []*Image
	missing        map[string]*Image
	newerLibraries map[string]bool
	flat, weak     exportIndex
	interposers    map[mem.Addr][]interposer
	unbound        []unboundImport

	// view lets anyone read the load list with no lock.
	view atomic.Pointer[view]
}

// New makes a loader that has loaded nothing yet.
func New(config Config) *Loader {
	l := &Loader{
		config: config, mem: config.Machine.Mem, events: config.Events,
		policy: newPolicy(config.Plan, config.OSVersion),
		byName: map[string]*Image{}, byFile: map[*bundle.File]*Image{},
		missing: map[string]*Image{}, newerLibraries: map[string]bool{},
		weak: exportIndex{weakOnly: true},
	}
	l.view.Store(&view{})
	return l
}

func (l *Loader) locked(f func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	f()
}

// view is the load list at one moment.
type view struct {
	list, delayed []*Image
	ranges        []imageRange // by address
}

type imageRange struct {
	mem.Range
	image *Image
}

// Main is the executable, or the empty host. It is nil before the launch.
func (l *Loader) Main() *Image { return l.main }

// OldestOS is the first OS version on which the process can be started, or 0 if
// that is unknown.
func (l *Loader) OldestOS() macho.Version { return l.policy.oldest }

// Images is the load list, which the caller must not change. It includes the
// host, if there is one.
func (l *Loader) Images() []*Image { return l.view.Load().list }

// Delayed is the images that are loaded and bound, but wait for a dlopen to be
// initialized.
func (l *Loader) Delayed() []*Image { return l.view.Load().delayed }

// ImageAt is the image whose memory or traps hold an address, or nil.
func (l *Loader) ImageAt(a mem.Addr) *Image {
	v := l.view.Load()
	i, exact := slices.BinarySearchFunc(v.ranges, a, func(r imageRange, a mem.Addr) int { return cmp.Compare(r.Start, a) })
	if !exact {
		i--
	}
	if i >= 0 && v.ranges[i].Contains(a) {
		return v.ranges[i].image
	}
	if trap := l.config.Machine.TrapAround(a); trap != nil && trap.Library != "" {
		if i := slices.IndexFunc(v.list, func(image *Image) bool { return image.InstallName == trap.Library }); i >= 0 {
			return v.list[i]
		}
		return findBuiltin(v.list, trap.Library)
	}
	return nil
}

// publish shows the lists to readers, once a change to them is complete.
func (l *Loader) publish() {
	v := &view{list: slices.Clone(l.list), delayed: slices.Clone(l.delayed)}
	for _, image := range l.loaded() {
		for _, r := range image.ranges {
			v.ranges = append(v.ranges, imageRange{r, image})
		}
	}
	slices.SortFunc(v.ranges, func(a, b imageRange) int { return cmp.Compare(a.Start, b.Start) })
	l.view.Store(v)
}

// loaded is the load list and then the delayed list, in a new slice.
func (l *Loader) loaded() []*Image { return slices.Concat(l.list, l.delayed) }

// add appends an image to the load list.
func (l *Loader) add(image *Image) {
	l.list = append(l.list, image)
	image.position = len(l.list)
	for _, name := range [...]string{image.InstallName, image.RealPath} {
		if name != "" && l.byName[name] == nil {
			l.byName[name] = image
		}
	}
	if image.Source != nil {
		l.byFile[image.Source] = image
	}
	l.events.Loaded.Emit(image.ImageRef)
}

// renumber follows a change to the order of the lists. Delayed images are
// numbered beyond any that the load list may gain.
func (l *Loader) renumber() {
	for i, image := range l.list {
		image.position, image.delayed = i+1, false
	}
	for i, image := range l.delayed {
		image.position, image.delayed = 2*MaxImages+i, true
	}
}

// remove takes images out of the lists and unmaps them.
func (l *Loader) remove(images []*Image) error {
	for _, image := range images {
		image.position = 0
		for _, name := range [...]string{image.InstallName, image.RealPath} {
			if l.byName[name] == image {
				delete(l.byName, name)
			}
		}
		delete(l.byFile, image.Source)
	}
	removed := func(image *Image) bool { return image.position == 0 }
	l.list, l.delayed = slices.DeleteFunc(l.list, removed), slices.DeleteFunc(l.delayed, removed)
	l.unbound = slices.DeleteFunc(l.unbound, func(u unboundImport) bool { return removed(u.image) })
	l.flat, l.weak = exportIndex{}, exportIndex{weakOnly: true}
	l.renumber()
	l.publish()

	var errs []error
	for _, image := range images {
		l.events.Unloaded.Emit(image.ImageRef)
		if !image.keepMapped {
			errs = append(errs, l.unmap(image))
		}
	}
	return errors.Join(errs...)
}
