package check

// An app may embed a framework that nothing links, and open it when it is needed.
// Such a framework is opened here, once the launch has been recorded, so that the
// rules see it too.

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/report"
)

func (c *Checker) openUnlinked(ctx context.Context) error {
	p := c.process
	embedded := p.Plan.Embedded()
	if len(embedded) == 0 {
		return nil
	}

	var unreadable, static []string
	refusals := map[*bundle.File]*dyld.Error{}
	linked := c.linkedNames(c.process.Images())
	for _, e := range embedded {
		switch {
		case linked[libraryName(e.Display)] || c.isSwiftRuntime(e):
		case e.File == nil:
			unreadable = append(unreadable, e.Display+": "+e.Err.Error())
		case e.File.IsStatic():
			static = append(static, e.Display)
		case e.File.Name == p.Loader.Main().Name:
			c.skip(e.Display, "nothing links it, and findings could not tell it from the executable of the same name; check it on its own", e.Display)
		default:
			c.unlinked[e.File.Name] = true
			err := p.Open(ctx, e.File)
			if refusal, ok := errors.AsType[*dyld.Error](err); ok {
				refusals[e.File] = refusal
			} else if err != nil {
				return fmt.Errorf("%s: %w", e.Display, err)
			}
		}
	}
	for _, e := range embedded {
		if refusal := refusals[e.File]; refusal != nil {
			c.add(report.Finding{
				Rule: MalformedImage, Severity: report.Error, Images: []string{e.File.Name}, Subjects: []string{e.Display},
				Message: "dyld refuses " + e.File.Name + " (" + c.portable(refusal.Message) + ").", Fix: fixDamage,
			})
		}
	}
	if len(unreadable) > 0 {
		c.skip("Embedded frameworks without a readable binary", "nothing links them, so they may hold only resources", unreadable...)
	}
	if len(static) > 0 {
		c.skip("Embedded static libraries", "dyld never loads them, so they need not be embedded", static...)
	}
	return nil
}

// libraryName is the file name of a library, given its binary or its framework.
func libraryName(name string) string {
	name = path.Base(name)
	if path.Ext(name) == ".framework" {
		return name[:len(name)-len(".framework")]
	}
	return name
}

// isSwiftRuntime reports a back-deployment library, which only old OS versions load.
func (c *Checker) isSwiftRuntime(e bundle.Embedded) bool {
	_, isSwift := c.process.System.Index.SwiftLibrarySince(path.Base(e.Display))
	return isSwift
}

// linkedNames are the libraries that this process has or asks for, and those that
// the programs inside it do: an extension's frameworks lie in its app, but are
// never in the app's process. Going by name also covers a library that dyld
// missed, and the stub that Xcode leaves in the place of a mergeable one.
func (c *Checker) linkedNames(images []*dyld.Image) map[string]bool {
	linked := map[string]bool{}
	for _, image := range images {
		if image.File == nil {
			continue
		}
		if image != c.process.Loader.Main() {
			linked[image.Name] = true
		}
		for _, d := range image.Dependencies {
			if d.Image == nil || !d.Image.System {
				linked[path.Base(d.Path)] = true
			}
		}
	}
	outer := filesByName(c.process.Plan)
	for _, inner := range c.process.Plan.Inner {
		own, seen := filesByName(inner), map[string]bool{}
		for due := []*bundle.File{inner.Executable}; len(due) > 0; due = due[1:] {
			for _, name := range dependencyNames(due[0]) {
				switch {
				case seen[name]:
				case own[name] != nil:
					due = append(due, own[name])
				case outer[name] != nil && !linked[name]:
					linked[name], due = true, append(due, outer[name])
				}
				seen[name] = true
			}
		}
	}
	return linked
}

func filesByName(plan *bundle.Plan) map[string]*bundle.File {
	files := map[string]*bundle.File{}
	for _, e := range plan.Embedded() {
		if e.File != nil {
			files[e.File.Name] = e.File
		}
	}
	return files
}

// dependencyNames passes over damage, which the launch that loads the file reports.
func dependencyNames(file *bundle.File) (names []string) {
	for _, slice := range file.Slices {
		if parsed, err := file.Image(slice); err == nil {
			for _, d := range parsed.Dependencies {
				names = append(names, path.Base(d.Path))
			}
		}
	}
	return names
}

// isUnlinked reports an image that is in the process only because openUnlinked put it there.
func (c *Checker) isUnlinked(image *dyld.Image) bool { return image.Opened && c.unlinked[image.Name] }

// qualify tells when a finding depends on a framework being opened. The app may
// never open it, and survives if dlopen fails, so that such a finding is no error.
func (c *Checker) qualify(f *report.Finding) {
	names := slices.DeleteFunc(slices.Clone(f.Images), func(name string) bool { return !c.unlinked[name] })
	if len(names) == 0 {
		return
	}
	f.Message += fmt.Sprintf(" %s %s embedded but not linked, and %s checked as if opened after launch.",
		enumerate(names), plural(len(names), "is", "are"), plural(len(names), "was", "were"))
	if f.Severity == report.Error {
		f.Severity = report.Warning
	}
}
