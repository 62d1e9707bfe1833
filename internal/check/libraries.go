package check

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/report"
)

// watchLibraries applies missing-library and wrong-platform.
func watchLibraries(c *Checker) func() {
	var requests []request
	events := &c.process.Events.Loader
	events.MissingLibrary.Observe(func(m event.MissingLibrary) { requests = append(requests, request{c, m, false}) })
	events.AbsentLibrary.Observe(func(m event.MissingLibrary) { requests = append(requests, request{c, m, true}) })
	return func() {
		var outside []string
		told := map[string]bool{}
		for _, r := range requests {
			told[r.Path] = told[r.Path] || !r.weak
		}
		for _, r := range requests {
			if r.weak && told[r.Path] {
				continue
			}
			told[r.Path] = true
			if f, isFault := r.judge(); isFault {
				c.add(f)
			} else if !r.weak && !c.lacksOnDevice(r.MissingLibrary) {
				outside = append(outside, r.Path)
			}
		}
		if len(outside) > 0 {
			c.skip("Whether "+enumerate(outside)+" can be loaded", "dyld would look outside what was given", outside...)
		}
	}
}

// request is a library that could not be loaded.
type request struct {
	*Checker
	event.MissingLibrary
	weak bool
}

// judge tells why the library was not loaded, unless that is no fault or is not known.
func (r request) judge() (f report.Finding, isFault bool) {
	f = report.Finding{Rule: MissingLibrary, Severity: report.Error, Subjects: []string{r.Path}, Images: namesOf(r.Chain...)}
	var cause string
	refused, exists := r.Refused()
	switch stray := r.strayCopy(); {
	case r.lacksOnDevice(r.MissingLibrary):
		return f, false // it is too-new's
	case exists:
		f.Images = append(f.Images, path.Base(refused.Path))
		f.Rule, cause, f.Fix = r.unfit(refused)
	case stray != nil:
		cause, f.Fix = r.misplaced(stray)
	case r.weak:
		return f, false
	case r.HostMaySupply:
		f.Severity = report.Warning
		f.Message = fmt.Sprintf("%s needs %s, which was not given. An app that does not embed it crashes at launch.", r.label(r.Client()), r.Path)
		f.Fix = "Name " + r.product() + " on the command line too, and list it as a dependency in the podspec or in Package.swift."
		return f, true
	case r.mayLieOutside():
		return f, false
	case dyld.IsSystemPath(r.Path):
		cause = "which the sysroot does not have"
		f.Fix = "Remove it from Link Binary With Libraries, or set its status there to Optional."
	default:
		cause = "which is not embedded"
		f.Fix = "Add " + r.product() + " to the app target's Frameworks, Libraries, and Embedded Content, with Embed & Sign. " +
			"With CocoaPods or SwiftPM, make it a dependency of the app target itself."
	}
	f.Message, f.Details = r.need()+", "+cause+". "+r.consequence(), r.trail()
	if r.weak {
		f.Severity = report.Warning
	}
	return f, true
}

func (r request) need() string {
	if r.Named {
		return "The process is to load " + r.Path
	}
	return r.label(r.Client()) + " needs " + r.Path
}

func (r request) consequence() string {
	switch {
	case r.weak:
		return "The link is weak, so the launch goes on without it, and all its symbols are nil."
	case r.Named:
		return "Nothing in it was checked."
	}
	return r.failure(r.Client(), "Library not loaded")
}

// trail is the chain of images that leads to the library, and every path tried.
func (r request) trail() (lines []string) {
	if r.Named {
		return nil
	}
	lines = []string{strings.Join(append(namesOf(r.Chain...), path.Base(r.Path)), " → ")}
	for _, a := range r.Attempts {
		reason := r.portable(a.Reason)
		if a.Refusal == event.WrongPlatform {
			reason = "built for " + enumerate(a.Have)
		}
		lines = append(lines, "tried "+r.portable(a.Path)+" ("+reason+")")
	}
	if len(r.Attempts) == 0 {
		lines = append(lines, "tried nothing: there is no run path (LC_RPATH)")
	}
	return lines
}

// product is the library as Xcode lists it.
func (r request) product() string {
	name := path.Base(r.Path)
	if strings.Contains(r.Path, name+".framework/") {
		return name + ".framework"
	}
	return name
}

// unfit is for a file that is there, and that dyld refuses.
func (r request) unfit(a event.LibraryAttempt) (rule, cause, fix string) {
	which := "but " + a.Path
	if r.Named {
		which = "which"
	}
	target := r.process.Plan.Target
	switch a.Refusal {
	case event.WrongPlatform:
		return WrongPlatform, fmt.Sprintf("%s was built for %s, not for %s", which, enumerate(a.Have), enumerate(a.Need)),
			fmt.Sprintf("Embed the build for %s. Given an .xcframework (xcodebuild -create-xcframework), Xcode, CocoaPods and SwiftPM pick it themselves.", enumerate(a.Need))
	case event.WrongArch:
		return WrongPlatform, fmt.Sprintf("%s has code for %s, not for %v", which, enumerate(a.Have), target.Arch),
			fmt.Sprintf("Rebuild it with %v in ARCHS and not in EXCLUDED_ARCHS, and with ONLY_ACTIVE_ARCH = NO, or get an .xcframework that has %v for %s.",
				target.Arch, target.Arch, target.Platform.Title())
	case event.NotALibrary:
		return MissingLibrary, fmt.Sprintf("%s is no dynamic library (%s)", which, a.Reason),
			"Embed the library that was linked against: one built with MACH_O_TYPE = mh_dylib."
	}
	return MalformedImage, fmt.Sprintf("%s cannot be loaded (%s)", which, r.portable(a.Reason)), fixDamage
}

// strayCopy is the library, if it is in the bundle but not where dyld looked. A
// copy that belongs to another program, such as a watch app, does not count.
func (r request) strayCopy() *bundle.File {
	plan := r.process.Plan
	if plan.Executable == nil || r.Named || dyld.IsSystemPath(r.Path) {
		return nil
	}
	for _, file := range plan.Locate(r.Path) {
		if owner := programAround(file.Path); !file.IsStatic() && strings.HasPrefix(plan.Executable.Path, owner) {
			return file
		}
	}
	return nil
}

// programAround is the innermost app or extension that holds a file, with a final slash.
func programAround(name string) string {
	for name = path.Dir(name); name != "/" && name != "."; name = path.Dir(name) {
		if suffix := path.Ext(name); suffix == ".app" || suffix == ".appex" || suffix == ".xpc" {
			return name + "/"
		}
	}
	return ""
}

func (r request) misplaced(file *bundle.File) (cause, fix string) {
	cause = "and does not find it, though it is at " + file.Display()
	tail, usesRpath := strings.CutPrefix(r.Path, "@rpath/")
	if !usesRpath {
		return cause + ": that install name does not lead there", fmt.Sprintf(
			"Build %s with DYLIB_INSTALL_NAME_BASE = @rpath (or change a prebuilt one with install_name_tool -id), and link %s again.",
			r.product(), r.label(r.Client()))
	}
	// A Mac framework's binary lies behind symbolic links, so only the first component is compared.
	first, _, _ := strings.Cut(tail, "/")
	if end := strings.LastIndex(file.Path+"/", "/"+first+"/"); end >= 0 {
		if _, err := r.process.Plan.Open(file.Path[:end] + "/" + tail); err == nil {
			way, _ := filepath.Rel(path.Dir(r.process.Plan.Executable.Path), file.Path[:end]) // both are absolute
			rpath := strings.TrimSuffix("@executable_path/"+filepath.ToSlash(way), "/.")
			return cause + ": no run path leads there", fmt.Sprintf(
				"Add %s to Runpath Search Paths (LD_RUNPATH_SEARCH_PATHS) of the target %s.", rpath, r.process.Plan.Executable.Name)
		}
	}
	return cause + ": the paths differ", "Embed it as " + tail + ", in exactly that letter case, or link against the copy that is embedded."
}

// mayLieOutside reports whether the library may be in a place that was not given.
// A Mac, and so a simulator, has other folders. On a device an app has only its
// bundle, but an extension that was given alone has its app's too.
func (r request) mayLieOutside() bool {
	plan := r.process.Plan
	if strings.Contains(r.Path, "/PrivateFrameworks/") && dyld.IsSystemPath(r.Path) {
		return true // an SDK leaves most of them out
	}
	onMac := plan.Platform == macho.MacOS || plan.Platform == macho.MacCatalyst || plan.Platform.IsSimulator()
	isLoneExtension := plan.Host == nil && path.Ext(plan.Bundle) == ".appex" && !path.IsAbs(r.Path)
	// An app can be moved, so a path relative to it is meant to stay inside it.
	isElsewhere := func(name string) bool {
		return !strings.HasPrefix(name, "@") && !dyld.IsSystemPath(path.Join(name, path.Base(r.Path)))
	}
	if (plan.Host != nil || path.Ext(plan.Bundle) == ".app") && !isElsewhere(r.Path) &&
		(!strings.HasPrefix(r.Path, "@rpath/") || !slices.ContainsFunc(r.Rpaths, isElsewhere)) {
		return false
	}
	return (onMac || isLoneExtension) && slices.ContainsFunc(r.Attempts, func(a event.LibraryAttempt) bool {
		return a.Refusal == event.OutOfReach && a.Source != "default fallback"
	})
}

// failure says what comes of one of dyld's errors in an image.
func (c *Checker) failure(image event.ImageRef, words string) string {
	switch loaded := c.process.Loader.ImageAt(image.Header); {
	case loaded == nil || loaded.Opened:
		return fmt.Sprintf("dlopen fails with %q.", words)
	case c.process.Plan.Executable == nil:
		return fmt.Sprintf("An app that links it crashes at launch with %q.", words)
	}
	return fmt.Sprintf("%s crashes at launch with %q.", c.process.Plan.Executable.Name, words)
}
