package check

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/report"
)

// rivals are two images that define the same thing.
type rivals struct{ winner, loser *dyld.Image }

// twins are two classes of one name.
type twins struct {
	name          string
	winner, loser layout.Class
}

// namesake is an image, and a system library with which it shares class names.
type namesake struct {
	image   *dyld.Image
	library string
}

// watchDuplicates applies duplicate-class.
func watchDuplicates(c *Checker) func() {
	var duplicates groups[rivals, twins]
	var namesakes groups[namesake, string]
	loader := c.process.Loader
	c.process.Events.Runtime.DuplicateClass.Observe(func(d event.DuplicateClass) {
		pair := rivals{loader.ImageAt(d.Winner.Addr), loader.ImageAt(d.Loser.Addr)}
		classes := twins{strings.Clone(d.Loser.Name), layout.Class(d.Winner.Addr), layout.Class(d.Loser.Addr)}
		switch {
		case pair.winner == nil || pair.loser == nil:
			return // made at run time
		case pair.winner.System:
			if _, isPublic := c.systemLibraryOf(classes.name); !isPublic {
				namesakes.add(namesake{pair.loser, pair.winner.Name}, classes.name)
			}
			return
		}
		duplicates.add(pair, classes)
	})
	return func() {
		for pair, classes := range duplicates.all() {
			c.reportDuplicates(pair, classes)
		}
		c.eachClass(func(image *dyld.Image, cls layout.Class) {
			name := cls.MangledName(c.process.Mem)
			if library, ok := c.systemLibraryOf(name); ok {
				namesakes.add(namesake{image, library}, name)
			}
		})
		for clash, names := range namesakes.all() {
			c.add(c.systemDuplicates(clash, distinct(names)))
		}
	}
}

// systemLibraryOf names the system library that has a class on the device.
func (c *Checker) systemLibraryOf(class string) (string, bool) {
	p := c.process
	if known, ok := p.System.Index.Class(class); ok && (p.OSVersion == 0 || known.Since() <= p.OSVersion) {
		return known.Library().Name, true
	}
	if p.Sysroot != nil {
		if library, ok := p.Sysroot.For(p.Plan.Arch, p.Plan.Platform).ClassLibrary(class); ok {
			return path.Base(library.InstallName), true
		}
	}
	return "", false
}

func (c *Checker) systemDuplicates(clash namesake, names []string) report.Finding {
	f := report.Finding{
		Rule: DuplicateClass, Severity: report.Warning, Subjects: names, Images: []string{clash.library, clash.image.Name}, Winner: clash.library,
		Fix: "Rename " + plural(len(names), "it", "them") + " with a prefix of three letters or more (in Swift, change the name in @objc(...)).",
	}
	when := "The"
	if !slices.ContainsFunc(c.process.Images(), func(image *dyld.Image) bool { return image.System && image.Name == clash.library }) {
		when = "Whenever " + clash.library + " is loaded, as other system frameworks may cause, the"
	}
	f.Message = fmt.Sprintf("%s defines %s, which the system has in %s. %s system's wins: NSClassFromString, nibs and archives get it, and not this one.",
		c.label(clash.image.ImageRef), some(names, "class", "classes"), clash.library, when)
	if len(names) > 1 {
		f.Details = names
	}
	return f
}

func (c *Checker) reportDuplicates(pair rivals, classes []twins) {
	f := report.Finding{Rule: DuplicateClass, Severity: report.Warning, Images: namesOf(pair.winner.ImageRef, pair.loser.ImageRef), Winner: pair.winner.Name}
	winner, loser := c.label(pair.winner.ImageRef), c.label(pair.loser.ImageRef)
	var differing, alike []string
	for _, t := range classes {
		var difference string
		var isCopy bool
		if mem.Try(func() { difference, isCopy = c.compare(t, winner, loser), c.isLinkersCopy(pair, t) }) != nil {
			difference = "a copy cannot be read"
		}
		switch {
		case isCopy:
			continue
		case difference != "":
			differing = append(differing, t.name+" differs: "+difference)
		default:
			alike = append(alike, t.name)
		}
		f.Subjects = append(f.Subjects, t.name)
	}
	if f.Subjects = distinct(f.Subjects); len(f.Subjects) == 0 {
		return
	}
	if len(f.Subjects) > 1 || len(differing) > 0 {
		f.Details = slices.Concat(distinct(differing), distinct(alike))
	}
	what := some(f.Subjects, "class", "classes")
	switch {
	case pair.winner == pair.loser:
		f.Message = fmt.Sprintf("%s defines %s twice. Lookups by name get the first.", winner, what)
		f.Fix = "Compile each source file into the target once, or rename one of the two."
	case pair.winner.Static && pair.loser.Static:
		f.Message = fmt.Sprintf("%s and %s both define %s. The linker takes the copy of %[1]s, which comes first, or fails with duplicate symbols if it loads both, as with -ObjC.",
			winner, loser, what)
		f.Fix = "Link only one copy: get a build of one of the two that depends on the shared code and does not contain it."
	default:
		f.Message = fmt.Sprintf("%s and %s both define %s. Lookups by name get the copy in %[1]s, while %[2]s goes on using its own, "+
			"so singletons exist twice and casts between the two fail.", winner, loser, what)
		f.Fix = "Link the shared code once. Make it a dynamic framework that both use (use_frameworks! in CocoaPods, a product of type: .dynamic in SwiftPM), " +
			"or take the static library out of one target. If the classes are unrelated, rename one."
	}
	switch len(differing) {
	case 0:
		f.Message += " The copies have the same methods and ivars."
	case len(f.Subjects):
		f.Message += " The copies differ."
	default:
		f.Message += fmt.Sprintf(" The copies of %d differ.", len(differing))
	}
	c.add(f)
}

// isLinkedInto reports a static library that was given with an executable. What the
// two have in common is the linker's copy of the library, and is in the process once.
func (c *Checker) isLinkedInto(library, program *dyld.Image) bool {
	return library.Static && program == c.process.Loader.Main()
}

// isLinkersCopy reports whether the executable got a class from a static library,
// and notes that. The linker may have merged categories into it.
func (c *Checker) isLinkersCopy(pair rivals, t twins) bool {
	library, program, original, copied := pair.winner, pair.loser, t.winner, t.loser
	if !library.Static {
		library, program, original, copied = program, library, copied, original
	}
	if !c.isLinkedInto(library, program) {
		return false
	}
	has := c.outline(copied).traits
	for _, trait := range c.outline(original).traits {
		if _, found := slices.BinarySearch(has, trait); !found {
			return false
		}
	}
	c.linkedIn[library] = true
	return true
}

// compare tells how two classes differ in what their metadata shows, or gives "".
func (c *Checker) compare(t twins, winner, loser string) string {
	ours, theirs := c.outline(t.winner), c.outline(t.loser)
	var parts []string
	only := func(image string, has, lacks []string) {
		has = slices.DeleteFunc(slices.Clone(has), func(trait string) bool {
			_, shared := slices.BinarySearch(lacks, trait)
			return shared
		})
		if len(has) > 0 {
			parts = append(parts, "only "+image+" has "+enumerate(has))
		}
	}
	only(winner, ours.traits, theirs.traits)
	only(loser, theirs.traits, ours.traits)
	if len(parts) == 0 && !slices.Equal(ours.types, theirs.types) {
		return "the types of its methods, or the types or order of its ivars"
	}
	return strings.Join(parts, "; ")
}

// outline is a class's interface: its sorted names, and the types that go with them.
type outline struct{ traits, types []string }

func (c *Checker) outline(cls layout.Class) (o outline) {
	m := c.process.Mem
	if super := cls.Superclass(m); super != 0 {
		o.traits = append(o.traits, "the superclass "+c.className(super))
	}
	for _, side := range bothSides {
		for method := range ownMethods(m, cls, side).All(m) {
			name := side.String() + method.Name(m)
			o.traits, o.types = append(o.traits, name), append(o.types, name+" "+method.Types(m))
		}
	}
	o.types = distinct(o.types)
	for ivar := range cls.RO(m).Ivars(m).All(m) {
		o.traits, o.types = append(o.traits, "the ivar "+ivar.Name(m)), append(o.types, ivar.Name(m)+" "+ivar.Type(m))
	}
	o.traits = distinct(o.traits)
	return o
}
