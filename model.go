package premain

import (
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/report"
)

// The parts of a report. They are plain data, whose JSON form is what
// premain launch --json prints.
type (
	// Report is all the launches that some paths call for.
	Report = report.Report
	// LaunchReport is what one process does before main.
	LaunchReport = report.Launch
	// Totals are sums over the images that are not the system's.
	Totals = report.Totals
	// Image is an executable or a library in the process.
	Image = report.Image
	// ImageKind is "executable", "dylib", "bundle", "static", "builtin" or "placeholder".
	ImageKind = report.ImageKind
	// Counts are the lengths of an image's lists of classes, categories and protocols.
	Counts = report.Counts
	// Fixups are the pointers that the loader writes into an image.
	Fixups = report.Fixups
	// Dependency is a library that an image names.
	Dependency = report.Dependency
	// Realized is a class that the runtime laid out and linked before main.
	Realized = report.Realized
	// Reason is "non-lazy", "superclass", "category-load", "message" or "api".
	Reason = event.Reason
	// Slide is the move of a class's ivars past a superclass that has grown.
	Slide = report.Slide
	// SlidIvar is an ivar's offset before and after a slide.
	SlidIvar = report.SlidIvar
	// Initializer is a +load method, or a function that runs because its image was loaded.
	Initializer = report.Initializer
	// InitializerKind is "load" or "function"; after the launch, "queued" or "call".
	InitializerKind = event.InitializerKind
	// Outcome is "not-run", "completed", "partial", "stopped" or "crashed".
	Outcome = event.Outcome
	// Swizzle is a method that was given another implementation.
	Swizzle = report.Swizzle
	// Technique is "exchange", "replace" or "override".
	Technique = report.Technique
	// Hook is a swizzled method, with its implementations in call order.
	Hook = report.Hook
	// Implementation is the code of a method.
	Implementation = report.Implementation
	// Link is one implementation in a hook's chain.
	Link = report.Link
	// Effects are what an initializer did.
	Effects = report.Effects
	// CreatedClass is a class that was made at run time.
	CreatedClass = report.CreatedClass
	// Observer is code that asked to be told of something.
	Observer = report.Observer
	// Work is code that was left to run later, or on another thread.
	Work = report.Work
	// WorkKind is "thread", "async", "after", "source" or "notify".
	WorkKind = event.WorkKind
	// Request is a call that would reach outside the process on a device.
	Request = report.Request
	// RequestKind is such as "file", "network", "library" or "syscall".
	RequestKind = event.RequestKind
	// Rebinding is an imported symbol that was pointed at other code.
	Rebinding = report.Rebinding
	// Frame is a line of a backtrace.
	Frame = report.Frame
	// Finding is one cause of trouble, with its fix.
	Finding = report.Finding
	// Origin is the pod, package or library that code came from.
	Origin = report.Origin
	// FindingSource is an origin of some of a finding's subjects.
	FindingSource = report.Source
	// Severity is how much a finding matters.
	Severity = report.Severity
	// NotChecked is a question that the launch could not answer.
	NotChecked = report.NotChecked
)

// The severities.
const (
	// Error means that the launch fails on a device.
	Error = report.Error
	// Warning means that the launch goes on, but probably not as was meant.
	Warning = report.Warning
	// Note is worth knowing, or rests on an assumption.
	Note = report.Note
)
