package check

import (
	"fmt"
	"slices"

	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/report"
)

// novelty is a system symbol or library, and the OS version that first had it.
type novelty struct {
	name  string
	since macho.Version
}

// watchVersions applies too-new.
func watchVersions(c *Checker) func() {
	p := c.process
	oldest := c.oldestOS()
	symbols, libraries := map[mem.Addr][]novelty{}, map[string]macho.Version{}
	p.Events.Loader.Bound.Observe(func(b event.SymbolBinding) {
		// A static library does not say where its imports come from.
		if b.Weak || !b.Provider.System && b.Provider.Name != "" {
			return
		}
		if since, known := p.System.Index.SymbolSince(b.Symbol); known && since > oldest {
			symbols[b.Importer.Header] = append(symbols[b.Importer.Header], novelty{b.Symbol, since})
		}
	})
	p.Events.Loader.NewerLibrary.Observe(func(m event.MissingLibrary) { libraries[m.Path] = m.Since })
	p.Events.Loader.MissingLibrary.Observe(func(m event.MissingLibrary) {
		if c.lacksOnDevice(m) {
			libraries[m.Path] = m.Since
		}
	})
	return func() {
		for _, image := range c.process.Images() {
			if image.File == nil || oldest == 0 || c.isGuestsChoice(image) {
				continue
			}
			needs := symbols[image.Header]
			for _, d := range image.Dependencies {
				if since := libraries[d.Path]; since != 0 && !d.Weak() {
					needs = append(needs, novelty{d.Path, since})
				}
			}
			if len(needs) > 0 {
				c.add(c.tooNew(image, needs))
			} else {
				c.checkMinimumOS(image)
			}
		}
	}
}

// oldestOS is the first OS version on which the process must launch, or 0 if that is unknown.
func (c *Checker) oldestOS() macho.Version { return c.process.Loader.OldestOS() }

// lacksOnDevice reports a system library that came after the OS version asked for.
func (c *Checker) lacksOnDevice(m event.MissingLibrary) bool {
	return c.process.OSVersion != 0 && m.Since > c.process.OSVersion
}

// isGuestsChoice reports an image that an initializer opened, which it may do
// only on the OS versions that suit the image.
func (c *Checker) isGuestsChoice(image *dyld.Image) bool {
	if !image.Opened {
		return false
	}
	for image.Parent != nil && image.Parent.Opened {
		image = image.Parent
	}
	return !c.isUnlinked(image) && !slices.Contains(c.process.Plan.Libraries, image.Source)
}

func (c *Checker) osName(v macho.Version) string {
	return c.process.Plan.Platform.Device().Title() + " " + v.String()
}

func (c *Checker) tooNew(image *dyld.Image, needs []novelty) report.Finding {
	f := report.Finding{Rule: TooNew, Severity: report.Error, Images: namesOf(image.ImageRef)}
	var items []evidence
	var needed macho.Version
	embeddable := true
	for _, n := range needs {
		items, needed = append(items, evidence{n.name, n.name + " came with " + c.osName(n.since)}), max(needed, n.since)
		embeddable = embeddable && len(n.name) > 0 && n.name[0] == '@'
	}
	f.Subjects, f.Details = unzip(items)
	name, oldest := c.label(image.ImageRef), c.oldestOS()
	if device := c.process.OSVersion; device != 0 {
		oldest = min(oldest, device)
	}
	f.Message = fmt.Sprintf("%s needs %s, and so %s or later. ", name, enumerate(f.Subjects), c.osName(needed))
	switch {
	case c.process.Plan.Executable == nil:
		// Only the app's deployment target decides, and there is no app.
		f.Severity = report.Warning
		f.Message += fmt.Sprintf("It claims to run on %v, but an app that links it crashes on every version before %v.", oldest, needed)
	case image.Opened:
		f.Message += fmt.Sprintf("It cannot be opened from %s up to, but not including, %v.", c.osName(oldest), needed)
	default:
		f.Message += fmt.Sprintf("%s supports %s, and crashes on every version from there up to, but not including, %v.",
			c.process.Plan.Executable.Name, c.osName(oldest), needed)
	}
	f.Fix = c.fixDeploymentTarget(name, needed) + " Link what is newer weakly (Optional), and guard its use with @available."
	if embeddable {
		f.Fix = fmt.Sprintf("Set ALWAYS_EMBED_SWIFT_STANDARD_LIBRARIES = YES in the app target, or raise its deployment target to %v.", needed)
	}
	return f
}

// checkMinimumOS is for an image with no import that is known to be too new.
func (c *Checker) checkMinimumOS(image *dyld.Image) {
	plan := c.process.Plan
	build, ok := image.File.BuildFor(plan.Platform)
	// The stub that Xcode embeds for a framework without code names any version.
	if !ok || build.MinOS <= c.oldestOS() || plan.Executable == nil || c.isUnlinked(image) && !hasCode(image) {
		return
	}
	name := c.label(image.ImageRef)
	c.add(report.Finding{
		Rule: TooNew, Severity: report.Warning, Images: namesOf(image.ImageRef), Subjects: []string{image.Name},
		Message: fmt.Sprintf("%s was built for %s, but the app supports %v. dyld loads it on the older versions all the same, and it crashes there if it uses anything that they lack.",
			name, c.osName(build.MinOS), c.oldestOS()),
		Fix: c.fixDeploymentTarget(name, build.MinOS),
	})
}

func hasCode(image *dyld.Image) bool { return image.Section("__TEXT", "__text").Size() > 0 }

func (c *Checker) fixDeploymentTarget(name string, needed macho.Version) string {
	return fmt.Sprintf("Build %s with a deployment target of %v (in Xcode, the podspec or Package.swift), or raise the app's to %v.", name, c.oldestOS(), needed)
}
