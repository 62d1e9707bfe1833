package explain

import (
	"iter"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/dump"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/report"
)

func newClass(ref Ref) *Class {
	return &Class{
		Ref: ref, Superclasses: []Ref{}, Metaclasses: []Ref{}, Layout: Layout{Ivars: []Ivar{}},
		Instance: Side{Lists: []List{}}, Class: Side{Lists: []List{}},
	}
}

func (e *Explainer) class(cls layout.Class) *Class {
	c := newClass(Ref{Name: strings.Clone(e.nameOf(cls)), Kind: Compiled})
	try(&c.Unreadable, "the class", func() { e.identity(c, cls) })
	try(&c.Unreadable, "its state", func() { e.history(c, cls) })
	try(&c.Unreadable, "the hierarchy", func() { e.hierarchy(c, cls) })
	if !c.IsOpaque() {
		try(&c.Unreadable, "the ivars", func() { e.layOut(c, cls) })
	}
	try(&c.Unreadable, "the protocols", func() { e.protocols(c, cls) })
	for side, s := range [...]*Side{layout.InstanceSide: &c.Instance, layout.ClassSide: &c.Class} {
		if !c.IsOpaque() {
			try(&c.Unreadable, "the structures", func() { e.structures(s, cls, layout.Side(side)) })
		}
		s.Lists = e.comparedLists(cls, layout.Side(side), &c.Unreadable)
		for _, list := range s.Lists {
			for i := range list.Methods {
				if hook := e.hookOf(cls, layout.Side(side), &list.Methods[i]); hook != nil {
					c.Hooks = append(c.Hooks, *hook)
				}
			}
		}
	}
	return c
}

func (e *Explainer) identity(c *Class, cls layout.Class) {
	c.Ref, c.Address = e.ref(cls), e.fileAddress(cls.Addr())
	if mangled := cls.MangledName(e.mem); mangled != c.Name {
		c.RuntimeName = strings.Clone(mangled)
	}
	if home := e.process.HomeOf(cls); home.Image == nil {
		c.Path = strings.Clone(home.InstallName)
	} else {
		c.Path = strings.Clone(home.Image.Path)
		if member := e.process.MemberAt(home.Image, cls.Addr()); member != nil {
			c.Member = strings.Clone(member.Name)
		}
	}
	if e.runtime.Remap(cls) != 0 {
		return
	}
	c.MissingSuperclass = "its superclass"
	for _, image := range e.dumpOf(c.Name) {
		for _, class := range image.Classes {
			if class.Name == c.Name && image.Path == c.Path && class.Superclass != "" {
				c.MissingSuperclass = class.Superclass
			}
		}
	}
}

// dumpOf has the names that pointers were linked by, which the runtime has lost.
func (e *Explainer) dumpOf(class string) []*dump.Image {
	return dump.Join(dump.Read(e.process, dump.Options{Classes: []string{class}, Addresses: true})).Images
}

// history is what the launch did with a class.
func (e *Explainer) history(c *Class, cls layout.Class) {
	name := e.runtime.Name(cls)
	if c.Realized {
		c.Initialized = cls.IsInitialized(e.mem)
		if i := slices.IndexFunc(e.launch.Realized, func(r report.Realized) bool { return r.Class == name && r.Image == c.Image }); i >= 0 {
			c.Realization = &e.launch.Realized[i]
		}
	}
	// A duplicate's +load has the same name, and so may its categories'.
	loads := map[MethodRef]bool{{layout.ClassSide.MethodName(name, "load"), c.Image}: true}
	for _, category := range e.runtime.Categories(cls, layout.ClassSide) {
		loads[MethodRef{layout.ClassSide.MethodName(name+"("+category.Name(e.mem)+")", "load"), e.imageOf(category)}] = true
	}
	for i, run := range slices.Concat(e.launch.Initializers, e.launch.Later) {
		if run.Kind == event.Load && loads[MethodRef{run.Name, run.Image}] {
			c.Loads = append(c.Loads, Load{Name: run.Name, Image: run.Image, Position: i + 1, Outcome: run.Outcome})
		}
		if c.Kind == Created && slices.ContainsFunc(run.Effects.Created, func(made report.CreatedClass) bool { return made.Name == name }) {
			c.CreatedBy = run.Name
		}
	}
}

func (e *Explainer) imageOf(category objc.Category) string {
	return strings.Clone(e.process.Loader.ImageAt(category.Image.Header).Name)
}

func (e *Explainer) hierarchy(c *Class, cls layout.Class) {
	for _, super := range e.lineage(cls.Superclass(e.mem)) {
		c.Superclasses = append(c.Superclasses, e.ref(super))
	}
	if c.MissingSuperclass != "" {
		return
	}
	for _, meta := range e.lineage(cls.Isa(e.mem)) {
		c.Metaclasses = append(c.Metaclasses, e.ref(meta))
	}
	for sub, name := range e.everyClass() {
		if sub.Superclass(e.mem) == cls && e.ref(sub).Kind != Builtin {
			c.Subclasses = append(c.Subclasses, strings.Clone(name))
		}
	}
}

func (e *Explainer) protocols(c *Class, cls layout.Class) {
	lists := []layout.ProtocolList{cls.RO(e.mem).Protocols(e.mem)}
	for _, category := range e.runtime.Categories(cls, layout.InstanceSide) {
		lists = append(lists, category.Protocols(e.mem))
	}
	if rw := cls.RW(e.mem); rw != 0 && rw.Ext(e.mem) != 0 {
		lists = slices.AppendSeq(lists, rw.Ext(e.mem).Protocols().All(e.mem))
	}
	for _, list := range lists {
		for protocol := range list.All(e.mem) {
			c.Protocols = append(c.Protocols, strings.Clone(dump.Demangle(protocol.MangledName(e.mem))))
		}
	}
	slices.Sort(c.Protocols)
	c.Protocols = slices.Compact(c.Protocols)
}

// layOut follows the slides from the root down: those that were made, and those
// that realizing the rest will make.
func (e *Explainer) layOut(c *Class, cls layout.Class) {
	m, l := e.mem, &c.Layout
	var pending uint32
	for _, at := range slices.Backward(e.lineage(cls)) {
		ro := at.RO(m)
		if l.SuperclassSize, pending = l.Size, 0; !at.IsRealized(m) {
			pending = objc.SlideDistance(m, ro, ro.InstanceStart(m), l.SuperclassSize)
		}
		l.Size = ro.InstanceSize(m) + pending
		if ref := e.ref(at); ref.IsOpaque() || ref.Swift {
			l.AssumedBecause = ref.Name
		}
	}
	var made uint32
	if c.Realization != nil && c.Realization.Slide != nil {
		made = c.Realization.Slide.Distance
	}
	ro := cls.RO(m)
	l.Start, l.Slide, l.Size = ro.InstanceStart(m)-made, made+pending, mem.RoundUp(l.Size, 8)
	for ivar := range ro.Ivars(m).All(m) {
		if ivar.OffsetVariable(m) != 0 {
			l.Ivars = append(l.Ivars, Ivar{
				Name: strings.Clone(ivar.Name(m)), Type: strings.Clone(ivar.Type(m)), Size: ivar.Size(m),
				Compiled: ivar.Offset(m) - made, Offset: ivar.Offset(m) + pending,
			})
		}
	}
}

func (e *Explainer) structures(s *Side, cls layout.Class, side layout.Side) {
	m := e.mem
	if side == layout.ClassSide {
		cls = cls.Isa(m)
	}
	ro := cls.RO(m)
	s.RO = &RO{
		Methods: ro.Methods(m).Len(m), Ivars: length(ro.Ivars(m).All(m)),
		Properties: length(ro.Properties(m).All(m)), Protocols: length(ro.Protocols(m).All(m)),
		Flags: flagNames(ro.Flags(m), []flag[layout.ROFlags]{
			{layout.ROMeta, "meta"}, {layout.RORoot, "root"}, {layout.ROARC, "ARC"}, {layout.ROHidden, "hidden"},
			{layout.ROCxxStructors, "C++ structors"}, {layout.ROCxxDestructorOnly, "destructor only"},
			{layout.ROException, "exception"}, {layout.ROSwiftInitializer, "Swift initializer"},
			{layout.ROWeakWithoutARC, "weak without ARC"}, {layout.RONoAssociations, "forbids associated objects"},
			{layout.ROFromBundle, "from a bundle"},
		}),
	}
	rw := cls.RW(m)
	if rw == 0 {
		return
	}
	s.RW = &RW{Flags: flagNames(rw.Flags(m), []flag[layout.RWFlags]{
		{layout.RWRealized, "realized"}, {layout.RWInitializing, "initializing"}, {layout.RWInitialized, "initialized"},
		{layout.RWLoaded, "loaded"}, {layout.RWCopiedRO, "ro copied"}, {layout.RWConstructed, "constructed"},
		{layout.RWHasAssociations, "instances have associated objects"}, {layout.RWNoAssociations, "forbids associated objects"},
	})}
	if ext := rw.Ext(m); ext != 0 {
		s.RWE = &RWE{
			MethodLists: length(ext.Methods().All(m)), PropertyLists: length(ext.Properties().All(m)), ProtocolLists: length(ext.Protocols().All(m)),
		}
	}
}

type flag[F ~uint32] struct {
	bit  F
	name string
}

func flagNames[F ~uint32](flags F, known []flag[F]) []string {
	names := []string{}
	for _, f := range known {
		if flags&f.bit != 0 {
			names = append(names, f.name)
		}
	}
	return names
}

func length[E any](entries iter.Seq[E]) (n int) {
	for range entries {
		n++
	}
	return n
}

// absentClass gathers the categories of a class that is not in the process, or is nil.
func (e *Explainer) absentClass(name string) (c *Class) {
	name = dump.Demangle(name)
	for _, image := range e.dumpOf(name) {
		for _, category := range slices.Backward(image.Categories) {
			if category.Class != name && bare(category.Class) != name {
				continue
			}
			if c == nil {
				c = newClass(Ref{Name: category.Class, Kind: Absent, Swift: !category.ClassMissing})
			}
			var lists [2]List
			for _, method := range category.Methods {
				side := layout.SideFor(method.Class)
				lists[side].Methods = append(lists[side].Methods, Method{
					Name: side.MethodName(c.Name+"("+category.Name+")", method.Name), Selector: method.Name,
					Source: Category, Image: image.Name, Types: method.Types, Address: method.Address,
				})
			}
			for side, s := range [...]*Side{&c.Instance, &c.Class} {
				if methods := lists[side].Methods; methods != nil {
					s.Lists = append(s.Lists, List{Source: Category, Category: category.Name, Image: image.Name, Methods: methods})
				}
			}
		}
	}
	if c != nil {
		markShadows(c.Instance.Lists)
		markShadows(c.Class.Lists)
	}
	return c
}
