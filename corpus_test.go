package premain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"testing"

	gomacho "github.com/blacktop/go-macho"
	goobjc "github.com/blacktop/go-macho/types/objc"
	"github.com/google/go-cmp/cmp"

	"github.com/premain-go/premain/internal/corpus"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/process"
)

// TestCorpus launches each slice of the corpus, and compares the report with the
// corpus's tables and the loaded runtime with go-macho.
func TestCorpus(t *testing.T) {
	dir := corpus.Dir(t)
	for _, row := range corpus.Images() {
		t.Run(row.String(), func(t *testing.T) {
			t.Parallel()
			options := Options{Arch: row.Arch, Platform: row.Platform, NoExec: true}
			_, err := eachProcess(t.Context(), []string{row.In(dir)}, options, func(ctx context.Context, p *process.Process) (struct{}, error) {
				p.Events.Runtime.Skipped.Observe(func(e event.Skipped) { t.Errorf("skipped entry %d of %s: %v", e.Index, e.Section, e.Err) })
				report, err := launch(ctx, p)
				if err != nil {
					return struct{}{}, err
				}
				images := p.Loader.Images()
				image := images[slices.IndexFunc(images, func(image *dyld.Image) bool { return image.Name == path.Base(row.Path) })]
				compareWithTables(t, report, row)
				return struct{}{}, compareWithGoMacho(t, p, image)
			})
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}

func compareWithTables(t *testing.T, report *LaunchReport, want corpus.Image) {
	name := path.Base(want.Path)
	image := report.Images[slices.IndexFunc(report.Images, func(image Image) bool { return image.Name == name })]
	got := want
	got.Arch, got.Initializers = report.Arch, 0
	got.Classes, got.NonLazyClasses, got.Protocols = image.Classes, image.NonLazyClasses, image.Protocols
	got.Categories, got.NonLazyCategories = image.Categories, image.NonLazyCategories
	var loads, wantLoads []string
	for _, initializer := range report.Initializers {
		switch {
		case initializer.Image != name:
		case initializer.Kind == event.Load:
			loads = append(loads, initializer.Name)
		default:
			got.Initializers++
		}
	}
	if want.FileType == "ARCHIVE" {
		// The table does not name an archive's methods, and linking adds selector references.
		if len(loads) != want.NonLazyClasses+want.NonLazyCategories {
			t.Errorf("the +load methods are %q", loads)
		}
		loads = nil
	} else {
		got.SelectorRefs = image.SelectorRefs
	}
	if got != want {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
	for _, method := range corpus.LoadMethods() {
		if method.Dir == want.Dir && method.Image == name && want.FileType != "ARCHIVE" {
			wantLoads = append(wantLoads, method.Method)
		}
	}
	slices.Sort(loads)
	slices.Sort(wantLoads)
	if diff := cmp.Diff(wantLoads, loads); diff != "" {
		t.Errorf("+load methods (-table +launch):\n%s", diff)
	}
}

// definition is a class or a category, as both readers can describe it.
type definition struct {
	Name string
	// Base is the superclass, or the class that a category extends.
	Base string
	// Methods are sorted, since realization reorders them.
	Methods, Ivars []string
}

func methodLine(side layout.Side, name, types string, imp uint64) string {
	return fmt.Sprintf("%c%s %s %#x", "-+"[side], name, types, imp)
}

// compareWithGoMacho gives go-macho the file, or what an archive was linked into.
func compareWithGoMacho(t *testing.T, p *process.Process, image *dyld.Image) error {
	file, err := gomacho.NewFile(bytes.NewReader(image.File.Data))
	if err != nil {
		return err
	}
	classes, classErr := file.GetObjCClasses()
	categories, categoryErr := file.GetObjCCategories()
	for _, err := range []error{classErr, categoryErr} {
		if err != nil && !errors.Is(err, gomacho.ErrObjcSectionNotFound) {
			return fmt.Errorf("go-macho: %w", err)
		}
	}
	// go-macho ends its list with the Swift classes behind stubs, which only Swift can build.
	classes = classes[:len(classes)-int(image.DataSection(objc.StubList).Size()/8)]
	var want []definition
	for _, class := range classes {
		d := definition{Name: class.Name, Base: class.SuperClass, Methods: goMachoMethods(class.InstanceMethods, class.ClassMethods)}
		for _, ivar := range class.Ivars {
			d.Ivars = append(d.Ivars, ivar.Name)
		}
		want = append(want, d)
	}
	for _, category := range categories {
		d := definition{Name: category.Name, Methods: goMachoMethods(category.InstanceMethods, category.ClassMethods)}
		if category.Class != nil {
			d.Base = category.Class.Name
		}
		want = append(want, d)
	}

	got := loadedDefinitions(t, p, image)
	if len(got) != len(want) {
		return fmt.Errorf("the runtime has %d classes and categories, and go-macho %d", len(got), len(want))
	}
	for i, d := range got {
		w := want[i]
		if d.Name != w.Name || d.Base != w.Base || !slices.Equal(d.Methods, w.Methods) || !slices.Equal(d.Ivars, w.Ivars) {
			t.Errorf("%s (-go-macho +runtime):\n%s", d.Name, cmp.Diff(w, d))
		}
	}
	return nil
}

func goMachoMethods(sides ...[]goobjc.Method) (lines []string) {
	for side, methods := range sides {
		for _, method := range methods {
			lines = append(lines, methodLine(layout.Side(side), method.Name, method.Types, method.ImpVMAddr))
		}
	}
	slices.Sort(lines)
	return lines
}

// loadedDefinitions finds methods where a message would: among the lists of their class.
func loadedDefinitions(t *testing.T, p *process.Process, image *dyld.Image) (all []definition) {
	rt, m := p.Runtime, p.Mem
	methods := func(cls layout.Class, category layout.Category) (lines []string) {
		for side := layout.InstanceSide; side <= layout.ClassSide; side++ {
			for _, source := range rt.MethodSources(cls, side) {
				if source.Category.Category != category || source.AtRunTime {
					continue
				}
				for method := range source.List.All(m) {
					lines = append(lines, methodLine(side, method.Name(m), method.Types(m), uint64(rt.IMP(method)-image.Slide)))
				}
			}
		}
		slices.Sort(lines)
		return lines
	}
	images := rt.Images()
	img := images[slices.IndexFunc(images, func(img *objc.Image) bool { return img.Header == image.Header })]
	for _, cls := range rt.ClassesIn(img) {
		d := definition{Name: cls.MangledName(m), Methods: methods(cls, 0)}
		if super := cls.Superclass(m); super != 0 {
			d.Base = super.MangledName(m)
		}
		for ivar := range cls.RO(m).Ivars(m).All(m) {
			d.Ivars = append(d.Ivars, ivar.Name(m))
		}
		all = append(all, d)
	}
	for addr := range img.Entries(m, objc.CategoryList) {
		category := layout.Category(addr)
		cls := category.Class(m)
		all = append(all, definition{Name: category.Name(m), Base: cls.MangledName(m), Methods: methods(cls, category)})
	}
	// go-macho does not read the categories on Swift class stubs.
	for addr := range img.Entries(m, objc.StubCategoryList) {
		if category := layout.Category(addr); len(methods(category.Class(m), category)) == 0 {
			t.Errorf("the category %s is not waiting under its stub", category.Name(m))
		}
	}
	return all
}

func BenchmarkLaunch(b *testing.B) {
	images := corpus.Images()
	largest := slices.MaxFunc(images, func(a, b corpus.Image) int { return a.Classes - b.Classes })
	paths := []string{largest.In(corpus.Dir(b))}
	for name, options := range map[string]Options{"no-exec": {NoExec: true}, "sandbox": {}} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Launch(b.Context(), paths, options); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
