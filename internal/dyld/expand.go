package dyld

import (
	"github.com/premain-go/premain/internal/macho"
)

// rpathStack is the chain of images whose expansion led to a request, innermost
// first. Their LC_RPATH commands, in that order, are what @rpath stands for.
type rpathStack struct {
	image *Image
	outer *rpathStack
}

// expand loads what an image depends on, as dyld's loadDependents does. The
// order is neither breadth-first nor depth-first: all of an image's own libraries
// are loaded, and then each is expanded in full. With main → A, B; A → C; C → E;
// B → D, the load list is main A B C E D.
func (op *operation) expand(image *Image, outer *rpathStack) error {
	if image == nil || image.expanded {
		return nil
	}
	image.expanded = true
	stack := &rpathStack{image, outer}
	load := op.loadNamedBy
	if image.Host {
		load = op.linkIntoHost
	}
	if err := load(image, stack); err != nil {
		return err
	}
	for _, d := range image.Dependencies {
		if err := op.expand(d.Image, stack); err != nil {
			return err
		}
	}
	return nil
}

func (op *operation) loadNamedBy(client *Image, stack *rpathStack) error {
	names := client.File.Dependencies
	if len(names) == 0 && impliesLibSystem(client.File) {
		names = []macho.Dependency{{Path: libSystem}}
	}
	client.Dependencies = make([]Dependency, 0, len(names))
	for _, d := range names {
		image, err := op.loadDependency(client, d, stack)
		if err != nil {
			return err
		}
		client.Dependencies = append(client.Dependencies, Dependency{d, image})
	}
	return nil
}

// loadDependency gives nil for a weak library that is absent.
func (op *operation) loadDependency(client *Image, d macho.Dependency, stack *rpathStack) (*Image, error) {
	s := op.newSearch(d.Path, client, stack, asDependency)
	s.weak = d.Weak()
	image, err := s.load()
	switch {
	case err != nil || image != nil:
		return image, err
	case d.Weak():
		if op.keepGoing {
			s.reportMissing(&op.events.AbsentLibrary, s.notLoadedMessage())
		}
		return nil, nil
	case !op.keepGoing:
		return nil, failure(ReasonLibraryMissing, "%s", s.notLoadedMessage())
	}
	if op.missing[d.Path] == nil {
		op.missing[d.Path] = newMissing(d.Path, client)
		s.reportMissing(&op.events.MissingLibrary, s.notLoadedMessage())
	}
	return op.missing[d.Path], nil
}

// linkIntoHost makes the plan's libraries the dependencies of the empty host.
func (op *operation) linkIntoHost(host *Image, stack *rpathStack) error {
	for _, file := range op.config.Plan.Libraries {
		s := op.newSearch(file.Path, host, stack, asNamed)
		s.file = file
		image, err := s.load()
		switch {
		case err != nil:
			return err
		case image != nil:
			host.Dependencies = append(host.Dependencies, Dependency{macho.Dependency{Path: image.InstallName}, image})
		case op.keepGoing:
			s.reportMissing(&op.events.MissingLibrary, s.notLoadedMessage())
		default:
			return failure(ReasonLibraryMissing, "%s", s.notLoadedMessage())
		}
	}
	return nil
}

// settleDelayed sorts images by whether they are needed yet. One that the roots
// reach only through delay-init dependencies leaves the load list, and one that
// they now reach comes back. added is the tail of the load list that is new. The
// result is what became active: formerly delayed images first.
func (l *Loader) settleDelayed(roots, added []*Image) (activated []*Image) {
	roots = append(filter(added, func(image *Image) bool { return image.interposes || image.IsBuiltin() }), roots...)
	needed := reachable(roots, func(d Dependency) bool { return !d.DelayInit() })
	isNeeded := func(image *Image) bool { return needed[image] }
	isDelayed := func(image *Image) bool { return !needed[image] }

	woken, fresh := filter(l.delayed, isNeeded), filter(added, isNeeded)
	l.delayed = append(filter(l.delayed, isDelayed), filter(added, isDelayed)...)
	l.list = append(append(l.list[:len(l.list)-len(added)], fresh...), woken...)
	l.renumber()
	return append(woken, fresh...)
}
