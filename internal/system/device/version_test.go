package device

import (
	"testing"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/macho"
)

func TestReleasesOfOneYearShareTheirFoundation(t *testing.T) {
	foundationOf := func(platform macho.Platform, major uint16) float64 {
		plan := new(bundle.Plan)
		plan.Platform = platform
		return New(Config{Plan: plan, OSVersion: macho.NewVersion(major, 0, 0)}).frameworkVersion()
	}
	want := foundationOf(macho.IOS, 18)
	for platform, major := range map[macho.Platform]uint16{macho.MacOS: 15, macho.TVOS: 18, macho.WatchOS: 11, macho.VisionOS: 2} {
		if got := foundationOf(platform, major); got != want {
			t.Errorf("%v %d has Foundation %v, and iOS 18 has %v", platform, major, got, want)
		}
	}
}
