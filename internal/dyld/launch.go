package dyld

import (
	"errors"
	"path"
	"slices"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
)

// Launch does all that comes before main, and then opens the libraries that the
// plan names beside its executable. A fault of the program's is an *Error; any
// other error is a callback's or the host's.
func (l *Loader) Launch(t *cpu.Thread) (err error) {
	defer mem.Catch(&err)
	if err := l.lock.Lock(t); err != nil {
		return err
	}
	defer l.lock.Unlock()

	roots, err := l.loadProgram()
	if err != nil {
		return err
	}
	// libSystem comes first. In its initializer the runtime registers, and is told
	// of every image at once.
	if err := l.initializeSystem(t); err != nil {
		return err
	}
	// Each inserted library and then the executable: dependencies before clients.
	for _, root := range roots {
		if err := l.initializeFrom(t, root); err != nil {
			return err
		}
	}
	if !l.main.Host {
		for _, file := range l.config.Plan.Libraries {
			if _, err := l.OpenFile(t, file); err != nil {
				return err
			}
		}
	}
	l.reportUnbound()
	return nil
}

// loadProgram maps and binds the program, and returns the roots of its initialization.
func (l *Loader) loadProgram() (roots []*Image, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	defer l.publish()
	op := &operation{Loader: l, keepGoing: l.config.KeepGoing}
	err = inOrder(
		op.prepareBuiltins,  // they join the load list when an image names them
		op.loadExecutable,   // or make an empty host
		op.loadInserted,     // DYLD_INSERT_LIBRARIES, ahead of the executable
		op.loadDependencies, // of the executable, then of each inserted library
		op.addBuiltins,      // those that no image named
		op.resolveImports,   // each import once
		op.findInterposers,  // which redirect the imports of all other images
		op.applyFixups,      // rebase and bind
		op.prepareThreadLocals,
	)
	if err != nil {
		return nil, err
	}
	for _, image := range l.list {
		image.permanent = true
	}
	roots = slices.Concat(op.inserted, []*Image{l.main})
	l.settleDelayed(roots, l.list)
	return roots, nil
}

func inOrder(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// operation is one launch or dlopen, while it loads and binds. It holds Loader.mu.
type operation struct {
	*Loader
	keepGoing bool
	// opening marks a dlopen, and bindNow its RTLD_NOW.
	opening, bindNow bool
	// first is the length of the load list before the operation.
	first    int
	attempts int
	inserted []*Image
	resolved []resolvedImage
}

// added is the images that the operation has loaded.
func (op *operation) added() []*Image { return op.list[op.first:] }

func (op *operation) loadExecutable() error {
	file := op.config.Plan.Executable
	if file == nil {
		op.main = op.newHost()
		op.add(op.main)
		op.env = readEnvironment(op.config.Env, nil)
		return nil
	}
	c, refusal := op.inspect(file, asExecutable)
	if refusal != nil && (c == nil || !op.keepGoing) {
		return failure(ReasonOther, "%s: %s", file.Path, refusal.Reason)
	}
	var err error
	if op.main, err = op.load(c, nil); err != nil {
		return err
	}
	var embedded []string
	if op.policy.readsEmbeddedVariables() {
		embedded = c.file.Environment
	}
	op.env = readEnvironment(op.config.Env, embedded)
	return nil
}

// newHost makes the app into which libraries are linked when there is no executable.
func (op *operation) newHost() *Image {
	host := op.newSynthetic(path.Join(bundle.Mount, "Host.app/Host"), macho.TypeExecute, 0)
	host.Host, host.Path, host.InstallName = true, "Host.app/Host", ""
	return host
}

func (op *operation) loadInserted() error {
	for _, name := range op.env.inserted {
		s := op.newSearch(name, op.main, nil, asDependency)
		s.inserting = true
		image, err := s.load()
		switch {
		case err != nil:
			return err
		case image != nil && !image.Inserted && !image.System:
			image.Inserted, op.inserted = true, append(op.inserted, image)
		case image != nil || op.policy.toleratesFailedInsertion():
		case op.keepGoing:
			s.reportMissing(&op.events.MissingLibrary, s.insertionMessage())
		default:
			return failure(ReasonLibraryMissing, "%s", s.insertionMessage())
		}
	}
	op.list = append(op.list[1:], op.main)
	op.renumber()
	return nil
}

func (op *operation) loadDependencies() error {
	program := &rpathStack{image: op.main}
	if err := op.expand(op.main, program); err != nil {
		return err
	}
	for _, image := range op.inserted {
		if err := op.expand(image, program); err != nil {
			return err
		}
	}
	return nil
}

// Entry is where the executable starts.
func (l *Loader) Entry() (mem.Addr, macho.EntryKind, error) {
	if l.main.Host {
		return 0, macho.EntryNone, errors.New("a library has no entry point")
	}
	entry := l.main.File.Entry
	addr := l.main.Header + mem.Addr(entry.Offset)
	switch {
	case entry.Kind == macho.EntryUnixThread && !l.policy.startsUnixThread():
		return 0, entry.Kind, failure(ReasonOther, "main executable is missing LC_MAIN")
	case entry.Kind == macho.EntryNone || !l.main.isCode(addr):
		return 0, entry.Kind, failure(ReasonOther, "main executable has no entry point")
	}
	return addr, entry.Kind, nil
}

func (image *Image) isCode(a mem.Addr) bool {
	return slices.ContainsFunc(image.Segments, func(s Segment) bool { return s.Perm&mem.Exec != 0 && s.Contains(a) })
}
