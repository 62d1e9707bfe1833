package dyld

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/macho"
)

// role is the capacity in which a file is loaded.
type role uint8

const (
	asDependency role = iota
	asOpened          // by the guest's dlopen
	asNamed           // by the user, in the plan
	asExecutable
)

// search is one request for a library.
type search struct {
	*operation
	path   string
	client *Image
	stack  *rpathStack
	role   role
	// file is set if the request names a file, so that nothing need be sought.
	file            *bundle.File
	weak, inserting bool

	refusals []event.LibraryAttempt
	// flawed is the first file that only its SDK's rules refuse.
	flawed *candidate
	// since is the OS version that first had the library, if the system has it.
	since macho.Version
}

// match is what a search found: a loaded image, a file, or a system library.
type match struct {
	image     *Image
	candidate *candidate
	system    string
}

func (m match) found() bool { return m != match{} }

func (op *operation) newSearch(name string, client *Image, stack *rpathStack, r role) *search {
	return &search{operation: op, path: name, client: client, stack: stack, role: r}
}

// load finds the library and loads it, unless it is loaded. It gives nil if there is none.
func (s *search) load() (*Image, error) {
	m, err := s.find()
	switch {
	case err != nil || !m.found():
		return nil, err
	case m.image != nil:
		if m.image.position == 0 { // a built-in library, named for the first time
			m.image.Parent = s.client
			s.add(m.image)
		}
		return m.image, nil
	case len(s.list)+len(s.delayed) >= MaxImages:
		return nil, failure(ReasonOther, "%s: more images than the limit of %d", s.path, MaxImages)
	case m.candidate != nil:
		return s.operation.load(m.candidate, s.client)
	}
	return s.addPlaceholder(m.system, s.client), nil
}

func (s *search) find() (match, error) {
	if image := s.loadedAlready(); image != nil {
		return match{image: image}, nil
	}
	s.events.Searching.Emit(event.LibrarySearch{Path: s.path, Client: s.client.ImageRef})
	var m match
	if s.file != nil {
		m = s.tryFile(s.file, location{path: s.path, source: "named"})
	} else {
		var err error
		if m, err = s.tryLocations(); err != nil {
			return m, err
		}
	}
	if !m.found() && s.main.Host && s.role == asDependency && s.client.Source != nil && !IsSystemPath(s.path) {
		if file := s.config.Plan.Beside(s.client.Source, s.path); file != nil {
			m = s.tryFile(file, location{path: file.Path, source: "beside its client"})
		}
	}
	// Loading a flawed library reports the flaw, and shows what else is wrong.
	if !m.found() && s.keepGoing && !s.weak {
		m.candidate = s.flawed
	}
	return m, nil
}

// loadedAlready is dyld's shortcut: the first image with an @rpath install name
// serves every later client, whatever their run paths.
func (s *search) loadedAlready() *Image {
	switch {
	case s.file != nil:
		return s.byFile[s.file]
	case IsSystemPath(s.path):
		if image := s.byName[s.path]; image != nil {
			return image
		}
		return findBuiltin(s.builtins, s.path)
	case strings.HasPrefix(s.path, atRpath+"/"), path.IsAbs(s.path) && s.role == asDependency,
		s.main.Host && strings.HasPrefix(s.path, atExecutable+"/"):
		return s.byName[s.path]
	}
	return nil
}

// tryLocations gives the first match. If that is a system library which older
// supported OS versions lack, it goes on to see what they would find.
func (s *search) tryLocations() (match, error) {
	var newer match
	for at := range s.locations() {
		if s.attempts++; s.attempts > MaxAttempts {
			return match{}, failure(ReasonOther, "%s: more paths to try than the limit of %d", s.path, MaxAttempts)
		}
		if at.system && newer.found() {
			continue
		}
		m := s.try(at)
		switch {
		case !m.found():
		case newer.found():
			return newer, nil
		case at.system && s.concernsOlderOS():
			newer = m
			s.refusals = append(s.refusals, absent(at, fs.ErrNotExist))
		default:
			return m, nil
		}
	}
	if newer.found() && !s.newerLibraries[s.path] {
		s.newerLibraries[s.path] = true
		s.reportMissing(&s.events.NewerLibrary, s.notLoadedMessage())
	}
	return newer, nil
}

// concernsOlderOS leaves out the host, into which Xcode would embed Swift.
func (s *search) concernsOlderOS() bool {
	return s.keepGoing && !s.weak && !s.main.Host && !s.policy.oldestHas(s.since)
}

func (s *search) try(at location) match {
	if at.system {
		if m := s.trySystem(at.path); m.found() {
			s.announce(event.LibraryAttempt{Path: at.path, Source: at.source})
			return m
		}
	}
	if image := s.byName[at.path]; image != nil && !image.System && image.File != nil {
		return s.tryFile(image.Source, at)
	}
	file, err := s.config.Plan.Open(at.path)
	if err != nil {
		s.refuse(absent(at, err))
		return match{}
	}
	return s.tryFile(file, at)
}

func (s *search) trySystem(name string) match {
	if builtin := findBuiltin(s.builtins, name); builtin != nil {
		return match{image: builtin}
	}
	loaded := s.byName[name]
	// A program that is run can cope with a failed dlopen, but not with a
	// placeholder. Nor is a bare name any evidence of a system library.
	if s.role == asOpened && (!s.config.KeepGoing || name != s.path) {
		return match{image: loaded}
	}
	since, exists := s.config.System.Library(name)
	if exists {
		s.since = since
	}
	switch {
	case loaded != nil:
		return match{image: loaded}
	case exists && s.policy.runningHas(since):
		return match{system: name}
	}
	return match{}
}

func (s *search) tryFile(file *bundle.File, at location) match {
	m := match{image: s.byFile[file]}
	if m.image == nil {
		c, refusal := s.inspect(file, s.role)
		if refusal != nil {
			if s.flawed == nil {
				s.flawed = c
			}
			refusal.Path, refusal.Source = at.path, at.source
			s.refuse(*refusal)
			return match{}
		}
		m.candidate = c
	}
	s.announce(event.LibraryAttempt{Path: at.path, Source: at.source})
	return m
}

// absent explains why the store gave no binary for a path.
func absent(at location, err error) event.LibraryAttempt {
	a := event.LibraryAttempt{Path: at.path, Source: at.source, Refusal: event.NoSuchFile, Reason: "no such file"}
	switch {
	case errors.Is(err, fs.ErrNotExist) && IsSystemPath(at.path):
		a.Reason += ", not in dyld cache"
	case errors.Is(err, bundle.ErrOutside):
		a.Refusal = event.OutOfReach
	case errors.Is(err, fs.ErrNotExist):
	case errors.Is(err, bundle.ErrNotFile):
		a.Refusal, a.Reason = event.NotALibrary, "not a file"
	default:
		if fault, ok := errors.AsType[*bundle.Error](err); ok {
			err = fault.Err
		}
		a.Refusal, a.Reason = event.InvalidImage, err.Error()
	}
	return a
}

func (s *search) refuse(a event.LibraryAttempt) {
	s.refusals = append(s.refusals, a)
	s.announce(a)
}

func (s *search) announce(a event.LibraryAttempt) {
	if s.events.Attempted.Observed() {
		a.Path = s.display(a.Path)
		s.events.Attempted.Emit(a)
	}
}

func (l *Loader) display(name string) string { return l.config.Plan.Store.Display(path.Clean(name)) }

func (s *search) reportMissing(topic *event.Topic[event.MissingLibrary], message string) {
	m := event.MissingLibrary{Path: s.path, Chain: s.client.Chain(), Since: s.since, Named: s.role == asNamed, Message: message}
	if m.Named {
		m.Path = s.file.Display()
	}
	tried, listed := map[string]bool{}, map[string]bool{}
	for _, a := range s.refusals {
		if a.Path = s.display(a.Path); !tried[a.Path] {
			tried[a.Path], m.Attempts = true, append(m.Attempts, a)
		}
	}
	for _, rpath := range s.rpaths() {
		if !listed[rpath] {
			listed[rpath], m.Rpaths = true, append(m.Rpaths, rpath)
		}
	}
	_, refused := m.Refused()
	m.HostMaySupply = s.main.Host && !refused && !IsSystemPath(s.path)
	topic.Emit(m)
}
