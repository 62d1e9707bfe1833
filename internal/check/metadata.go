package check

import (
	"errors"
	"fmt"
	"slices"

	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/report"
)

// damage is a piece of Objective-C metadata that could not be read or used.
type damage struct {
	what string
	err  error
}

// watchMetadata applies swift-load, and the runtime's half of malformed-image.
// It concludes after the rules that read classes, since they too meet damage.
func watchMetadata(c *Checker) func() {
	var swiftLoads groups[*dyld.Image, event.Category]
	p := c.process
	p.Events.Runtime.Skipped.Observe(func(s event.Skipped) {
		image := p.Loader.ImageAt(s.Image)
		if fatal, ok := errors.AsType[*objc.SwiftLoadError](s.Err); ok {
			swiftLoads.add(image, fatal.Category)
		} else {
			c.damaged(image, fmt.Sprintf("entry %d of %s", s.Index, s.Section), s.Err)
		}
	})
	return func() {
		for image, categories := range swiftLoads.all() {
			c.add(c.swiftLoad(image, categories))
		}
		for image, pieces := range c.damage.all() {
			c.add(c.damagedImage(image, pieces))
		}
		if len(c.hidden) > 0 {
			c.skip("What "+enumerate(distinct(c.hidden))+" adds to the classes of an encrypted image", "their names and methods cannot be read", distinct(c.hidden)...)
		}
	}
}

// damaged notes a failure to read an image's metadata. Ciphertext is no damage.
func (c *Checker) damaged(image *dyld.Image, what string, err error) {
	if image == nil {
		return
	}
	if fault, ok := errors.AsType[*mem.Fault](err); ok {
		if home := c.process.Loader.ImageAt(fault.Addr); home != nil && home.Encrypted.Contains(fault.Addr) {
			c.hidden = append(c.hidden, image.Name)
			return
		}
	}
	c.damage.add(image, damage{what, err})
}

func (c *Checker) damagedImage(image *dyld.Image, pieces []damage) report.Finding {
	f := report.Finding{Rule: MalformedImage, Severity: report.Error, Images: namesOf(image.ImageRef), Subjects: []string{image.Name}, Fix: fixDamage}
	for _, d := range pieces {
		cause := "it leads to memory that cannot be read"
		if fault, ok := errors.AsType[*mem.Fault](d.err); !ok {
			cause = c.portable(d.err.Error())
		} else if fault.Cause != nil {
			cause = fault.Cause.Error()
		}
		f.Details = append(f.Details, d.what+": "+cause)
	}
	f.Details = slices.Compact(f.Details)
	f.Message = fmt.Sprintf("%s has Objective-C metadata that the runtime cannot use (%s). The process crashes when the runtime comes to it, at launch or when the class is first used.",
		c.label(image.ImageRef), f.Details[0])
	if len(f.Details) == 1 {
		f.Details = nil
	}
	return f
}

func (c *Checker) swiftLoad(image *dyld.Image, categories []event.Category) report.Finding {
	f := report.Finding{
		Rule: SwiftLoad, Severity: report.Error, Images: namesOf(image.ImageRef),
		Fix: "Move the code of +load to an Objective-C class of its own, or to a function with __attribute__((constructor)). " +
			"If it is in a pod or a package, update that.",
	}
	var loads []string
	for _, category := range categories {
		class := category.Target.Name
		if class == "" {
			class = c.stubName(layout.Class(category.Target.Addr))
		}
		f.Subjects, loads = append(f.Subjects, class), append(loads, "+["+class+"("+category.Name+") load]")
	}
	f.Subjects, loads = distinct(f.Subjects), distinct(loads)
	if len(loads) > 1 {
		f.Details = loads
	}
	f.Message = fmt.Sprintf("%s has %s, but a category on a Swift class may not have +load. The runtime aborts the process when it loads %[1]s.",
		c.label(image.ImageRef), enumerate(loads))
	return f
}
