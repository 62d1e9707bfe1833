package check

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/report"
)

// orphan is a class that became nil.
type orphan struct {
	name  string
	image *dyld.Image
	// super is 0 if the class's own superclass is the absent one.
	super layout.Class
	// losses are its categories and its +load.
	losses []string
}

// absentClass is a weak import that was not found.
type absentClass struct{ name, library string }

// watchSuperclasses applies missing-superclass.
func watchSuperclasses(c *Checker) func() {
	p := c.process
	orphans := map[layout.Class]*orphan{}
	var order []layout.Class
	p.Events.Runtime.MissingSuperclass.Observe(func(e event.Class) {
		cls := layout.Class(e.Addr)
		if image := p.Loader.ImageAt(e.Addr); image != nil && image.File != nil {
			orphans[cls], order = &orphan{name: strings.Clone(e.Name), image: image, super: cls.Superclass(p.Mem)}, append(order, cls)
		}
	})
	return func() {
		if len(order) == 0 {
			return
		}
		c.eachCategory(func(_ *dyld.Image, category layout.Category, cls layout.Class) {
			if o := orphans[cls]; o != nil {
				o.losses = append(o.losses, "the category "+category.Name(p.Mem))
			}
		})
		var byCause groups[absentClass, *orphan]
		imports := map[*dyld.Image]map[mem.Addr]absentClass{}
		for _, cls := range order {
			// A chain that ends elsewhere ends in a damaged class, which has its own finding.
			root, steps := cls, 0
			for ; orphans[root] != nil && orphans[root].super != 0 && steps < len(order); steps++ {
				root = orphans[root].super
			}
			top := orphans[root]
			if top == nil || top.super != 0 {
				continue
			}
			if imports[top.image] == nil {
				imports[top.image] = weakClassImports(top.image)
			}
			if c.hasLoad(cls) {
				orphans[cls].losses = append(orphans[cls].losses, "+load")
			}
			byCause.add(imports[top.image][root.Addr()+layout.ClassSuperclass], orphans[cls])
		}
		for absent, subclasses := range byCause.all() {
			c.add(c.missingSuperclass(absent, subclasses))
		}
	}
}

func (c *Checker) hasLoad(cls layout.Class) (found bool) {
	m := c.process.Mem
	// The runtime never reads the methods of a nil class, so damage there is harmless.
	_ = mem.Try(func() {
		for method := range ownMethods(m, cls, layout.ClassSide).All(m) {
			found = found || method.Name(m) == "load"
		}
	})
	return found
}

// weakClassImports tells which class each slot was to get. The slot holds only nil.
func weakClassImports(image *dyld.Image) map[mem.Addr]absentClass {
	slots := map[mem.Addr]absentClass{}
	fixups, err := image.File.Fixups()
	if err != nil {
		return slots
	}
	// The loader has applied these fixups, so they are sound.
	_ = fixups.Walk(func(f macho.Fixup) {
		if f.Import == macho.Rebase || !fixups.Imports[f.Import].Weak {
			return
		}
		imported := fixups.Imports[f.Import]
		absent := absentClass{name: objc.DemangleClass(strings.TrimPrefix(imported.Name, classSymbol))}
		if imported.Ordinal > 0 {
			absent.library = path.Base(image.Dependencies[imported.Ordinal-1].Path)
		}
		slots[image.Header+mem.Addr(f.Offset)] = absent
	})
	return slots
}

func (c *Checker) missingSuperclass(absent absentClass, subclasses []*orphan) report.Finding {
	f := report.Finding{Rule: MissingSuperclass, Severity: report.Warning}
	var items []evidence
	var images []event.ImageRef
	for _, o := range subclasses {
		detail := o.name + " in " + c.label(o.image.ImageRef)
		if len(o.losses) > 0 {
			detail += " loses " + enumerate(distinct(o.losses))
		}
		if items = append(items, evidence{o.name, detail}); !slices.Contains(images, o.image.ImageRef) {
			images = append(images, o.image.ImageRef)
		}
	}
	f.Subjects, f.Details = unzip(items)
	f.Images = namesOf(images...)
	super, supplier := "A superclass", "the library that defines it"
	if absent.name != "" {
		super = "The superclass " + absent.name
	}
	if absent.library != "" {
		super, supplier = super+" of "+absent.library, "a version of "+absent.library+" that has it"
	}
	f.Message = fmt.Sprintf("%s is linked weakly and is absent. The launch goes on, but %s %s nil: messages do nothing, and categories and +load are dropped.",
		super, some(f.Subjects, "subclass", "subclasses"), plural(len(f.Subjects), "becomes", "become"))
	f.Fix = "Embed " + supplier + ". If it is meant to be optional, test the subclass for nil before each use, or guard it with @available."
	return f
}
