package explain

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/dump"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/process"
	"github.com/premain-go/premain/internal/report"
	"github.com/premain-go/premain/internal/system/builtin"
)

// Explainer answers for one process. It clones each string that it keeps.
type Explainer struct {
	process  *process.Process
	runtime  *objc.Runtime
	mem      *mem.Space
	recorder *report.Recorder
	launch   *report.Launch
	changes  map[layout.Method]*change
}

// change is what the runtime's API has done to a method.
type change struct {
	added bool
	// compiled is its first implementation, and now its last, if that differs.
	compiled mem.Addr
	now      *report.Implementation
}

// Observe starts to watch a process that has not been launched.
func Observe(p *process.Process) *Explainer {
	e := &Explainer{process: p, runtime: p.Runtime, mem: p.Mem, recorder: report.Record(p), changes: map[layout.Method]*change{}}
	p.Events.Runtime.MethodChanged.Observe(func(changed event.MethodChanged) {
		c := e.changes[layout.Method(changed.Method)]
		if c == nil {
			c = &change{added: changed.Change == event.MethodAdded, compiled: changed.OldIMP}
			e.changes[layout.Method(changed.Method)] = c
		}
		if c.now = nil; c.added || changed.NewIMP != c.compiled {
			c.now = e.recorder.Implementation(changed.NewIMP)
		}
	})
	return e
}

// Knows reports whether the launched process has a class of the name.
func (e *Explainer) Knows(name Name) bool { return len(e.classesNamed(name.class)) > 0 }

// Explain answers once, after the launch. Its error is a [*NotFoundError].
func (e *Explainer) Explain(name Name) (*Launch, error) {
	e.launch = e.recorder.Finish()
	e.launch.AddOrigins(e.process)
	l := e.launch
	answer := &Launch{Root: l.Root, Arch: l.Arch, Platform: l.Platform, Executed: l.Executed}
	classes := e.classesNamed(name.class)
	switch {
	case len(classes) == 0:
		absent := e.absentClass(name.class)
		if absent == nil {
			return nil, e.noClass(name)
		}
		answer.Classes = []*Class{absent}
	case name.selector == "":
		for _, cls := range classes {
			answer.Classes = append(answer.Classes, e.class(cls))
		}
	default:
		return answer, e.lookUp(answer, classes, name)
	}
	return answer, nil
}

// everyClass yields the classes of the images and those made at run time, with
// their full names, which may be views. It passes over one that is damaged.
func (e *Explainer) everyClass() iter.Seq2[layout.Class, string] {
	return func(yield func(layout.Class, string) bool) {
		var classes []layout.Class
		for _, img := range e.runtime.Images() {
			for entry := range img.Entries(e.mem, objc.ClassList) {
				classes = append(classes, layout.Class(entry))
			}
		}
		_ = mem.Try(func() { classes = append(classes, e.runtime.MadeClasses()...) })
		for _, cls := range classes {
			var name string
			if mem.Try(func() { name = e.nameOf(cls) }) == nil && !yield(cls, name) {
				return
			}
		}
	}
}

func (e *Explainer) nameOf(cls layout.Class) string { return dump.Demangle(cls.MangledName(e.mem)) }

// bare is a Swift class's name without its module.
func bare(name string) string { return name[strings.IndexByte(name, '.')+1:] }

// classesNamed begins with the class that holds the name. A Swift class may be
// named without its module, if that leaves no doubt.
func (e *Explainer) classesNamed(name string) (classes []layout.Class) {
	name = dump.Demangle(name)
	var inModules []layout.Class
	for cls, full := range e.everyClass() {
		if full == name && !slices.Contains(classes, cls) {
			classes = append(classes, cls)
		} else if full != name && bare(full) == name {
			inModules = append(inModules, cls)
		}
	}
	if len(classes) > 0 {
		if i := slices.Index(classes, e.runtime.ClassNamed(classes[0].MangledName(e.mem))); i > 0 {
			classes[0], classes[i] = classes[i], classes[0]
		}
	}
	// On a device, the shared cache is asked first.
	if system := e.process.System.Class(name); system != 0 && !slices.Contains(classes, system) {
		return slices.Insert(classes, 0, system)
	}
	if missing := e.process.System.PlaceholderNamed(name); missing != 0 {
		return append(classes, missing)
	}
	if len(classes) == 0 && len(inModules) == 1 {
		return inModules
	}
	return classes
}

func (e *Explainer) noClass(name Name) error {
	if e.runtime.ProtocolNamed(name.class) != 0 {
		return &NotFoundError{Problem: name.class + " is a protocol, which has no code; premain dump --class shows it"}
	}
	missing := &NotFoundError{Problem: "there is no class " + name.class}
	for _, image := range e.launch.Images {
		if image.Encrypted {
			missing.Problem += ", unless it is in " + image.Name + ", which is encrypted"
			break
		}
	}
	missing.Suggestions = closest(name.class, func(yield func(string, func() string) bool) {
		var full string
		suggestion := func() string {
			if name.selector == "" {
				return full
			}
			return name.sides[0].MethodName(full, name.selector)
		}
		for _, full = range e.everyClass() {
			if !yield(full, suggestion) || bare(full) != full && !yield(bare(full), suggestion) {
				return
			}
		}
		for class := range e.process.System.Index.Classes() {
			if full = class.Name(); !yield(full, suggestion) {
				return
			}
		}
	})
	return missing
}

func (e *Explainer) ref(cls layout.Class) Ref {
	m := e.mem
	ref := Ref{Name: strings.Clone(e.nameOf(cls)), Kind: Created, Realized: cls.IsRealized(m), Swift: cls.IsSwift(m), Meta: cls.IsMeta(m)}
	home := e.process.HomeOf(cls)
	switch ref.Image = strings.Clone(home.Name); {
	case home.Placeholder && home.System:
		ref.Kind = System
	case home.Placeholder:
		ref.Kind = Missing
	case home.System:
		ref.Kind = Builtin
	case home.Image != nil:
		ref.Kind = Compiled
	}
	return ref
}

// IsOpaque reports whether the class on a device has methods and ivars that are
// not seen here. Of the built-in classes, only the runtime's own are whole.
func (r Ref) IsOpaque() bool {
	return r.Kind == System || r.Kind == Missing || r.Kind == Builtin && r.Image != path.Base(builtin.LibObjC)
}

// lineage is a class and its superclasses, as far as they can be read. Swift sets
// some up only on first use.
func (e *Explainer) lineage(cls layout.Class) (classes []layout.Class) {
	_ = mem.Try(func() {
		for at := range cls.Lineage(e.mem) {
			if at.IsStub(e.mem) || slices.Contains(classes, at) || e.nameOf(at) == "" {
				return
			}
			classes = append(classes, at)
		}
	})
	return classes
}

// fileAddress is where the file has what is at a, or 0.
func (e *Explainer) fileAddress(a mem.Addr) uint64 {
	if image := e.process.Loader.ImageAt(a); image != nil && image.File != nil && !image.Static {
		return uint64(a - image.Slide)
	}
	return 0
}

// try reads one part of an answer, or marks it.
func try(unreadable *[]string, what string, read func()) {
	if err := mem.Try(read); err != nil {
		*unreadable = append(*unreadable, what+": "+err.Error())
	}
}
