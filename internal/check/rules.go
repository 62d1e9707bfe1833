package check

import (
	"slices"

	"github.com/premain-go/premain/internal/report"
)

// Rule is a kind of finding. docs/checks.md has a section for each, headed by its ID.
type Rule struct {
	ID string
	// Severity is that of the usual finding. One that rests on an assumption, or
	// whose fault is harmless where it lies, is milder.
	Severity report.Severity
	// Summary is one sentence.
	Summary string
}

// The IDs of the rules.
const (
	MissingLibrary    = "missing-library"
	WrongPlatform     = "wrong-platform"
	MissingSymbol     = "missing-symbol"
	TooNew            = "too-new"
	MalformedImage    = "malformed-image"
	EncryptedImage    = "encrypted-image"
	DuplicateClass    = "duplicate-class"
	CategoryCollision = "category-collision"
	CategoryOverride  = "category-override"
	MissingSuperclass = "missing-superclass"
	SwiftLoad         = "swift-load"
	NeedsObjCFlag     = "needs-objc-flag"
	LoadCrash         = "load-crash"
	SwizzleUndone     = "swizzle-undone"
	SwizzleConflict   = "swizzle-conflict"
)

// Rules lists every rule, in the order in which a device would meet the faults.
func Rules() []Rule {
	return []Rule{
		{MissingLibrary, report.Error, "A library that an image needs is not where dyld looks for it."},
		{WrongPlatform, report.Error, "A library was built for another platform or CPU."},
		{MissingSymbol, report.Error, "An image imports a symbol that its library does not export."},
		{TooNew, report.Error, "An image needs a newer OS than the oldest that the app supports."},
		{MalformedImage, report.Error, "dyld or the Objective-C runtime refuses an image."},
		{EncryptedImage, report.Warning, "An image is encrypted, so its classes and code cannot be checked."},
		{DuplicateClass, report.Warning, "Two images define a class of the same name."},
		{CategoryCollision, report.Warning, "Two categories add the same method to a class."},
		{CategoryOverride, report.Warning, "A category replaces a method of its class."},
		{MissingSuperclass, report.Warning, "A weak-linked superclass is absent, so its subclasses are nil."},
		{SwiftLoad, report.Error, "A Swift class has a +load method, which aborts the runtime."},
		{NeedsObjCFlag, report.Note, "The linker drops a static library's categories unless it gets -ObjC."},
		{LoadCrash, report.Error, "A +load method or an initializer crashes."},
		{SwizzleUndone, report.Warning, "Two methods are exchanged twice, which removes the hook."},
		{SwizzleConflict, report.Warning, "Two images hook the same method."},
	}
}

// IDs lists the IDs of the rules.
func IDs() (ids []string) {
	for _, rule := range Rules() {
		ids = append(ids, rule.ID)
	}
	return ids
}

// IsRule reports whether a rule has that ID.
func IsRule(id string) bool { return slices.Contains(IDs(), id) }

// NeedsExecution reports whether a rule finds nothing unless the initializers run.
func NeedsExecution(id string) bool {
	return id == LoadCrash || id == SwizzleUndone || id == SwizzleConflict
}
