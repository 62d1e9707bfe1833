package check

import (
	"fmt"
	"path"
	"slices"

	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/report"
)

// loss is what a category's method stands in front of.
type loss uint8

const (
	ownMethod loss = iota
	systemMethod
	// likelySystemMethod is a match in the index that is not certain.
	likelySystemMethod
	inheritedMethod
)

// overriding is the cause of one category-override finding.
type overriding struct {
	image *dyld.Image
	loss  loss
	// home is the image of the class, for an ownMethod.
	home *dyld.Image
}

// override takes the categories that define one method, and the class's own definition.
func (k *categoryCheck) override(t target, added []definition, own *definition) {
	winner := added[max(slices.IndexFunc(added, func(d definition) bool { return !k.isUnlinked(d.image) }), 0)]
	note := func(cause overriding, format string, args ...any) {
		cause.image = winner.image
		k.overrides.add(cause, evidence{t.String(), t.in(winner) + fmt.Sprintf(format, args...)})
	}
	isInitialize := t.selector == "initialize" && t.side == layout.ClassSide
	known, isKnown := k.systemMethod(t.half, t.selector)
	switch {
	case own != nil && !own.image.System:
		if m := k.process.Mem; own.Types(m) != winner.Types(m) {
			note(overriding{home: own.image}, " replaces %v, and the types differ: %s and %s", t, winner.Types(m), own.Types(m))
		} else {
			note(overriding{home: own.image}, " replaces %v", t)
		}
	case own != nil, isKnown && !known.Uncertain:
		note(overriding{loss: systemMethod}, " replaces the method of %s", k.process.HomeOf(t.cls).Name)
	case isInitialize:
		// Headers do not declare +initialize, though most system classes have one.
		if k.isSystemClass(t.cls) {
			note(overriding{loss: systemMethod}, " replaces whatever +initialize %s has in %s", t.class, k.process.HomeOf(t.cls).Name)
		}
	case isKnown:
		note(overriding{loss: likelySystemMethod}, " may replace the method of %s", k.process.HomeOf(t.cls).Name)
	default:
		switch super := k.inheritedFrom(t); {
		case super == 0:
		case k.isSystemClass(t.cls):
			note(overriding{loss: inheritedMethod}, " hides %s, and replaces any override that %s has privately",
				t.side.MethodName(k.className(super), t.selector), t.class)
		case t.selector != "dealloc": // which always calls super
			note(overriding{loss: inheritedMethod}, " hides %s", t.side.MethodName(k.className(super), t.selector))
		}
	}
}

func (k *categoryCheck) reportOverrides() {
	for cause, items := range k.overrides.all() {
		f := report.Finding{
			Rule: CategoryOverride, Severity: report.Warning, Images: namesOf(cause.image.ImageRef), Winner: cause.image.Name,
			Fix: "Give the method a prefix (abc_name), or override it in a subclass. To keep the original running, swizzle it and call it.",
		}
		f.Subjects, f.Details = unzip(items)
		n, name := len(f.Subjects), k.label(cause.image.ImageRef)
		who := fmt.Sprintf(plural(n, "A category in %s", "Categories in %s"), name)
		what := some(f.Subjects, "method", "methods")
		switch cause.loss {
		case ownMethod:
			f.Images = namesOf(cause.image.ImageRef, cause.home.ImageRef)
			f.Message = fmt.Sprintf("%s %s %s of %s. The class's own code never runs, and the category cannot call it.",
				who, plural(n, "replaces", "replace"), what, k.label(cause.home.ImageRef))
		case systemMethod:
			f.Message = fmt.Sprintf("%s %s %s of the system. Apple's code no longer runs, for any caller in the process.", who, plural(n, "replaces", "replace"), what)
		case likelySystemMethod:
			f.Severity = report.Note
			f.Message = fmt.Sprintf("%s may replace %s of the system. The public headers have such a name, but do not settle whether the class implements exactly this selector.", who, what)
		case inheritedMethod:
			f.Severity = report.Note
			f.Message = fmt.Sprintf("%s %s %s, which the class inherits. The superclass's code runs only if the category calls super.", who, plural(n, "defines", "define"), what)
			f.Fix = "If that is meant, nothing. Otherwise give the method a prefix (abc_name), or override it in a subclass."
		}
		if slices.ContainsFunc(f.Subjects, isInitializeMethod) {
			f.Fix += " Move the code of +initialize to +load, or behind a dispatch_once."
		}
		k.add(f)
	}
}

func isInitializeMethod(name string) bool {
	matched, _ := path.Match(`+\[* initialize\]`, name)
	return matched
}
