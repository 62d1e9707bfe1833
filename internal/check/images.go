package check

import (
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/report"
)

// watchImages applies encrypted-image.
func watchImages(c *Checker) func() {
	var encrypted []event.EncryptedImage
	c.process.Events.Loader.Encrypted.Observe(func(e event.EncryptedImage) { encrypted = append(encrypted, e) })
	return func() {
		for _, e := range encrypted {
			c.add(report.Finding{
				Rule: EncryptedImage, Severity: report.Warning, Images: []string{e.Image.Name}, Details: e.Sections,
				Message: e.Image.Name + " is encrypted, as App Store downloads are. Its classes and code cannot be read.",
				Fix:     "Check the .xcarchive or the .ipa that was uploaded.",
			})
		}
	}
}
