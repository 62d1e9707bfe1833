package dyld

import (
	"errors"
	"slices"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// Mode is the flags of dlopen.
type Mode uint32

// The RTLD_* flags.
const (
	Lazy     Mode = 0x1
	Now      Mode = 0x2
	Local    Mode = 0x4
	Global   Mode = 0x8
	NoLoad   Mode = 0x10
	NoDelete Mode = 0x80
	First    Mode = 0x100
)

// Open is dlopen, called from an image, or from the executable if that is nil.
// It never keeps going: it fails with an *Error, as the guest expects it may. With
// NoLoad it gives nil for a library that is not loaded.
func (l *Loader) Open(t *cpu.Thread, path string, mode Mode, caller *Image) (*Image, error) {
	op := &operation{Loader: l, opening: true, bindNow: mode&Now != 0}
	s := op.newOpenSearch(path, caller)
	if mode&NoLoad != 0 {
		return s.reopen(mode)
	}
	return s.open(t, mode)
}

// OpenFile is a dlopen by the executable of a file of the plan's store. A loader
// that keeps going announces the faults, and gives nil for a file that it refuses.
func (l *Loader) OpenFile(t *cpu.Thread, file *bundle.File) (*Image, error) {
	op := &operation{Loader: l, opening: true, keepGoing: l.config.KeepGoing}
	s := op.newSearch(file.Path, l.main, &rpathStack{image: l.main}, asNamed)
	s.file = file
	image, err := s.open(t, Lazy)
	if !slices.Contains(l.config.Plan.Libraries, file) {
		l.reportUnbound()
	}
	return image, err
}

// Preflight is dlopen_preflight: whether a path leads to a file that fits the process.
func (l *Loader) Preflight(path string, caller *Image) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := (&operation{Loader: l}).newOpenSearch(path, caller)
	if m, err := s.find(); err != nil || m.found() {
		return err
	}
	return failure(ReasonLibraryMissing, "%s", s.triedMessage())
}

func (op *operation) newOpenSearch(path string, caller *Image) *search {
	stack := &rpathStack{image: op.main}
	if caller == nil || caller.File == nil {
		caller = op.main
	}
	if caller != op.main {
		stack = &rpathStack{caller, stack}
	}
	return op.newSearch(path, caller, stack, asOpened)
}

func (s *search) reopen(mode Mode) (*Image, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	m, err := s.find()
	if m.image == nil || m.image.delayed || m.image.position == 0 {
		return nil, err
	}
	m.image.retain(mode)
	return m.image, nil
}

func (image *Image) retain(mode Mode) {
	image.openCount++
	image.hidden = image.hidden && mode&Local != 0
	image.keepMapped = image.keepMapped || mode&NoDelete != 0
}

func (s *search) open(t *cpu.Thread, mode Mode) (image *Image, err error) {
	defer mem.Catch(&err)
	if err := s.lock.Lock(t); err != nil {
		return nil, err
	}
	defer s.lock.Unlock()

	image, activated, err := s.loadAndBind(mode)
	if image == nil {
		return nil, err
	}
	if err := s.callBack(t, "add", s.onAdd, activated); err != nil {
		return nil, err
	}
	if err := s.notifyMapped(t, activated); err != nil {
		return nil, err
	}
	if err := s.initializeBuiltins(t, activated); err != nil {
		return nil, err
	}
	// A dynamic reference can wake an image that is no dependency of the target.
	for _, root := range append([]*Image{image}, activated...) {
		if err := s.initializeFrom(t, root); err != nil {
			return nil, err
		}
	}
	return image, nil
}

// loadAndBind is the part of dlopen that can fail. It then leaves no trace, and no
// callback has seen any of its images.
func (s *search) loadAndBind(mode Mode) (image *Image, activated []*Image, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.first = len(s.list)
	defer func() {
		if err != nil && len(s.added()) > 0 {
			image, err = nil, errors.Join(err, s.remove(slices.Clone(s.added())))
		}
	}()
	defer mem.Catch(&err)

	if image, err = s.load(); err != nil {
		return nil, nil, err
	}
	if image == nil && s.keepGoing {
		s.reportMissing(&s.events.MissingLibrary, s.notLoadedMessage())
		return nil, nil, nil
	}
	if image == nil {
		return nil, nil, failure(ReasonLibraryMissing, "%s", s.triedMessage())
	}
	roots := []*Image{image}
	if len(s.added()) > 0 {
		image.hidden = mode&Local != 0
		expand := func() (err error) {
			if err = s.expand(image, &rpathStack{image, s.stack}); err == nil && image.Static {
				roots, err = s.loadStatic()
			}
			return err
		}
		if err := inOrder(expand, s.addBuiltins, s.resolveImports, s.applyFixups, s.prepareThreadLocals, s.retryUnbound); err != nil {
			return nil, nil, err
		}
	}
	image.retain(mode)
	if len(s.added()) > 0 || image.delayed {
		activated = s.settleDelayed(roots, s.added())
		s.publish()
	}
	return image, activated, nil
}

// loadStatic loads all the plan's static libraries. They are parts of one link,
// so each may use any other's symbols. One that is refused is told of in its turn.
func (s *search) loadStatic() (images []*Image, err error) {
	for _, file := range s.config.Plan.Libraries {
		if !file.IsStatic() {
			continue
		}
		part := s.newSearch(file.Path, s.main, s.stack, asNamed)
		part.file = file
		isNew := s.byFile[file] == nil
		image, err := part.load()
		if image != nil && isNew {
			err = s.expand(image, &rpathStack{image, s.stack})
		}
		if err != nil {
			return nil, err
		}
		if image != nil {
			images = append(images, image)
		}
	}
	return images, nil
}
