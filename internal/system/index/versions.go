package index

import (
	"path"
	"strings"

	"github.com/premain-go/premain/internal/macho"
)

// SymbolSince returns the OS version that an imported system symbol first
// appeared in: a class, a function or a variable, named as in a symbol table.
// It reports false when that is unknown, which is no evidence of absence.
func (x Index) SymbolSince(symbol string) (macho.Version, bool) {
	if season, ok := runtimeSeason(symbol); ok {
		return x.versionOf(season)
	}
	for _, prefix := range [...]string{"_OBJC_CLASS_$_", "_OBJC_METACLASS_$_"} {
		if name, ok := strings.CutPrefix(symbol, prefix); ok {
			class, ok := x.Class(name)
			if !ok {
				return 0, false
			}
			// The index has the simulator's version, which got Metal five years after devices.
			if name == "CAMetalLayer" && x.platform == macho.IOS {
				return version(8, 0), true
			}
			return class.Since(), class.Since() != 0
		}
	}
	found, _ := x.Symbol(symbol)
	return found.Since, found.Since != 0
}

// A season is the versions of Apple's systems that were released together.
type season struct{ iOS, macOS, watchOS macho.Version } // tvOS is numbered as iOS is

func version(major, minor macho.Version) macho.Version { return major<<16 | minor<<8 }

// seasonOf returns the season of the release of iOS with that major version,
// from 12 on, or for 12 the spring release that made Swift part of the system.
func seasonOf(iOS macho.Version) season {
	switch iOS {
	case 12:
		return season{version(12, 2), version(10, 14) | 4, version(5, 2)}
	case 13:
		return season{version(13, 0), version(10, 15), version(6, 0)}
	}
	return season{version(iOS, 0), version(iOS-3, 0), version(iOS-7, 0)}
}

func (x Index) versionOf(s season) (macho.Version, bool) {
	switch x.platform {
	case macho.IOS, macho.IOSSimulator, macho.TVOS, macho.TVOSSimulator, macho.MacCatalyst:
		return s.iOS, true
	case macho.MacOS:
		return s.macOS, true
	case macho.WatchOS, macho.WatchOSSimulator:
		return s.watchOS, true
	}
	return 0, false
}

// runtimeSeason knows the runtime support that compilers call on their own,
// once the deployment target allows it, and that no public header declares.
func runtimeSeason(symbol string) (season, bool) {
	switch symbol {
	case "_objc_alloc_init":
		return seasonOf(12), true
	case "_objc_opt_class", "_objc_opt_isKindOfClass", "_objc_opt_new", "_objc_opt_respondsToSelector",
		"_objc_opt_self", "_objc_loadClassref":
		return seasonOf(13), true
	case "_objc_claimAutoreleasedReturnValue":
		return seasonOf(16), true
	}
	// One entry point for each register that may hold the object: objc_retain_x19.
	if strings.HasPrefix(symbol, "_objc_retain_x") || strings.HasPrefix(symbol, "_objc_release_x") {
		return seasonOf(16), true
	}
	return season{}, false
}

// SwiftLibrarySince returns the OS version from which /usr/lib/swift has the
// library of that file name. An app that supports an older one must embed it.
// The version is 0 on a platform that has always had Swift. It reports false
// for a name that is not a Swift system library's.
//
// The overlay of a framework, such as libswiftCoreML.dylib, counts from when
// Swift joined the system, although a later one came with its framework: this
// errs on the side of silence.
func (x Index) SwiftLibrarySince(name string) (macho.Version, bool) {
	if !strings.HasPrefix(name, "libswift") || !strings.HasSuffix(name, ".dylib") {
		return 0, false
	}
	s := seasonOf(12)
	switch strings.TrimSuffix(name, ".dylib") {
	case "libswift_Concurrency":
		s = seasonOf(15)
	case "libswift_StringProcessing", "libswift_RegexParser", "libswiftRegexBuilder", "libswiftDistributed":
		s = seasonOf(16)
	case "libswiftObservation":
		s = seasonOf(17)
	case "libswiftSynchronization":
		s = seasonOf(18)
	case "libswiftCompatibilitySpan":
		s = season{version(26, 0), version(26, 0), version(26, 0)}
	}
	since, _ := x.versionOf(s)
	return since, true
}

// LibrarySince returns the OS version that first had the system library with
// that install name: a Swift library, or one of iOS's later frameworks. It
// reports false when that is unknown.
func (x Index) LibrarySince(installName string) (macho.Version, bool) {
	dir, name := path.Split(installName)
	if dir == "/usr/lib/swift/" {
		return x.SwiftLibrarySince(name)
	}
	if !x.Covers() || !strings.HasPrefix(dir, "/System/Library/Frameworks/") {
		return 0, false
	}
	since := frameworkSince(name)
	return since, since != 0
}

// frameworkSince is a list, not derived from the classes' versions, because a
// framework's Swift interface may be older than its first class.
func frameworkSince(name string) macho.Version {
	switch name {
	case "AuthenticationServices", "CarPlay", "NaturalLanguage", "Network":
		return version(12, 0)
	case "BackgroundTasks", "Combine", "CoreHaptics", "CryptoKit", "LinkPresentation", "MetricKit", "PencilKit",
		"QuickLookThumbnailing", "RealityKit", "SoundAnalysis", "SwiftUI", "VisionKit":
		return version(13, 0)
	case "AppClip", "AppTrackingTransparency", "NearbyInteraction", "UniformTypeIdentifiers", "WidgetKit":
		return version(14, 0)
	case "AdServices":
		return version(14, 3)
	case "CoreLocationUI", "GroupActivities", "MusicKit", "ShazamKit":
		return version(15, 0)
	case "AppIntents", "Charts", "CoreTransferable", "PushToTalk", "RoomPlan", "SharedWithYou", "WeatherKit":
		return version(16, 0)
	case "SensitiveContentAnalysis", "SwiftData", "Symbols", "TipKit":
		return version(17, 0)
	case "AdAttributionKit":
		return version(17, 4)
	case "AccessorySetupKit", "LockedCameraCapture":
		return version(18, 0)
	case "AlarmKit", "FoundationModels":
		return version(26, 0)
	}
	return 0
}
