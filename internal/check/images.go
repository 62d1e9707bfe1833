package check

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/report"
)

const fixDamage = "Build or download it again, and look for a build step that edits, strips or only partly copies it."

type flawed struct {
	image event.ImageRef
	flaw  event.Flaw
}

// watchImages applies encrypted-image, and the loader's half of malformed-image.
func watchImages(c *Checker) func() {
	var encrypted []event.EncryptedImage
	var flaws groups[flawed, event.MalformedImage]
	events := &c.process.Events.Loader
	events.Encrypted.Observe(func(e event.EncryptedImage) { encrypted = append(encrypted, e) })
	events.Malformed.Observe(func(m event.MalformedImage) { flaws.add(flawed{m.Image, m.Flaw}, m) })
	return func() {
		for _, same := range flaws.all() {
			c.add(c.malformed(same))
		}
		for _, e := range encrypted {
			c.add(report.Finding{
				Rule: EncryptedImage, Severity: report.Warning, Images: namesOf(e.Image), Subjects: []string{e.Image.Name},
				Message: c.label(e.Image) + " is encrypted, as App Store downloads are. A device decrypts it, but here its classes, categories and code " +
					"cannot be read. Its libraries and imports were checked.",
				Details: []string{"unreadable: " + strings.Join(e.Sections, " ")},
				Fix:     "Check the .xcarchive, or the .ipa that Xcode exported for upload.",
			})
		}
	}
}

// malformed is for flaws of one kind in one image.
func (c *Checker) malformed(flaws []event.MalformedImage) report.Finding {
	first := flaws[0]
	f := report.Finding{Rule: MalformedImage, Severity: report.Error, Images: namesOf(first.Image), Fix: fixFlaw(first.Flaw)}
	var messages []string
	for _, m := range flaws {
		if messages = append(messages, m.Message); m.Subject != "" {
			f.Subjects = append(f.Subjects, m.Subject)
		}
	}
	f.Message = fmt.Sprintf("%s is malformed: %s. ", c.label(first.Image), enumerate(messages))
	if first.Fatal {
		f.Message += fmt.Sprintf("It was built with the %s SDK, so dyld refuses it.", c.osName(first.Build.SDK))
	} else {
		f.Severity = report.Warning
		f.Message += fmt.Sprintf("dyld allows that for the %s SDK that it was built with, but not for those of Xcode 26, and macOS 15.4 refused it whatever the SDK.",
			c.osName(first.Build.SDK))
	}
	return f
}

func fixFlaw(flaw event.Flaw) string {
	switch flaw {
	case event.RepeatedRpath:
		return "List the path once in Runpath Search Paths (LD_RUNPATH_SEARCH_PATHS), where $(inherited) may bring it from a Pods .xcconfig. " +
			"For a prebuilt library, use install_name_tool -delete_rpath."
	case event.RepeatedDependency:
		return "Name the library once in Link Binary With Libraries and Other Linker Flags, and look for an install_name_tool -change that makes two names equal."
	case event.NoUUID:
		return "Remove -no_uuid from Other Linker Flags."
	case event.NoDependency:
		return "Link it with libSystem: remove -nostdlib from Other Linker Flags, or add -lSystem."
	}
	return "Link it again with the linker of a current Xcode, and do not edit its segments afterwards."
}

// portable takes out of a message of the loader's or the runtime's what depends
// on this run: where the input lies, and addresses.
func (c *Checker) portable(message string) string {
	if !strings.Contains(message, bundle.Mount) && !strings.Contains(message, " 0x") {
		return message
	}
	for _, image := range c.process.Images() {
		if image.File != nil {
			message = strings.ReplaceAll(message, image.RealPath, image.Path)
		}
	}
	message = strings.ReplaceAll(message, strings.TrimSuffix(bundle.Mount, "/")+"/", "")
	return regexp.MustCompile(` at (offset )?0x[0-9a-f]+`).ReplaceAllString(message, "")
}
