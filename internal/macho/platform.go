package macho

import (
	"fmt"
	"strconv"
	"strings"
)

// A Platform is an operating system, numbered as in LC_BUILD_VERSION.
// The zero Platform means none.
type Platform uint32

const (
	MacOS Platform = iota + 1
	IOS
	TVOS
	WatchOS
	BridgeOS
	MacCatalyst
	IOSSimulator
	TVOSSimulator
	WatchOSSimulator
	DriverKit
	VisionOS
	VisionOSSimulator
)

var platforms = [...]struct {
	name, title string
	device      Platform
}{
	MacOS:             {"macos", "macOS", MacOS},
	IOS:               {"ios", "iOS", IOS},
	TVOS:              {"tvos", "tvOS", TVOS},
	WatchOS:           {"watchos", "watchOS", WatchOS},
	BridgeOS:          {"bridgeos", "bridgeOS", BridgeOS},
	MacCatalyst:       {"maccatalyst", "macCatalyst", MacCatalyst},
	IOSSimulator:      {"ios-simulator", "iOS-simulator", IOS},
	TVOSSimulator:     {"tvos-simulator", "tvOS-simulator", TVOS},
	WatchOSSimulator:  {"watchos-simulator", "watchOS-simulator", WatchOS},
	DriverKit:         {"driverkit", "DriverKit", DriverKit},
	VisionOS:          {"visionos", "visionOS", VisionOS},
	VisionOSSimulator: {"visionos-simulator", "visionOS-simulator", VisionOS},
}

// ParsePlatform is the inverse of [Platform.String], in any letter case. It
// also takes the spellings of Apple's tools, such as "xros" and "ios-sim".
func ParsePlatform(name string) (Platform, error) {
	base, variant, _ := strings.Cut(strings.ToLower(name), "-")
	switch base {
	case "xros":
		base = "visionos"
	case "macosx", "osx":
		base = "macos"
	case "catalyst":
		base = "maccatalyst"
	}
	switch variant {
	case "":
	case "sim":
		base += "-simulator"
	default:
		base += "-" + variant
	}
	for p := MacOS; p.known(); p++ {
		if platforms[p].name == base {
			return p, nil
		}
	}
	return 0, fmt.Errorf("unknown platform %q (want a name such as ios, ios-simulator, macos or maccatalyst)", name)
}

func (p Platform) known() bool { return p != 0 && uint64(p) < uint64(len(platforms)) }

// String is the name used in JSON and on the command line: "ios-simulator".
func (p Platform) String() string {
	if !p.known() {
		return fmt.Sprintf("platform(%d)", uint32(p))
	}
	return platforms[p].name
}

// Title is the name used in prose and in dyld's messages: "iOS-simulator".
func (p Platform) Title() string {
	if !p.known() {
		return p.String()
	}
	return platforms[p].title
}

// Device is the platform that a simulator imitates, or else p itself.
func (p Platform) Device() Platform {
	if !p.known() {
		return p
	}
	return platforms[p].device
}

// IsSimulator reports whether p is one of the simulators.
func (p Platform) IsSimulator() bool { return p.Device() != p }

// MarshalText returns the platform's name.
func (p Platform) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText accepts what [ParsePlatform] does.
func (p *Platform) UnmarshalText(text []byte) (err error) {
	*p, err = ParsePlatform(string(text))
	return err
}

// A Version is X.Y.Z packed in 16, 8 and 8 bits, so versions compare with <.
type Version uint32

// NewVersion packs a version.
func NewVersion(major uint16, minor, patch uint8) Version {
	return Version(major)<<16 | Version(minor)<<8 | Version(patch)
}

// ParseVersion reads "17", "17.4" or "17.4.1".
func ParseVersion(s string) (Version, error) {
	var v Version
	shift, bits := 16, 16
	for part := range strings.SplitSeq(s, ".") {
		n, err := strconv.ParseUint(part, 10, bits)
		if err != nil || shift < 0 {
			return 0, fmt.Errorf("invalid version %q (want a form such as 17 or 17.4)", s)
		}
		v |= Version(n) << shift
		shift, bits = shift-8, 8
	}
	return v, nil
}

// Major is the X of X.Y.Z.
func (v Version) Major() int { return int(v >> 16) }

// Minor is the Y of X.Y.Z.
func (v Version) Minor() int { return int(v >> 8 & 0xff) }

// Patch is the Z of X.Y.Z.
func (v Version) Patch() int { return int(v & 0xff) }

// String leaves out a zero patch level, as Apple's tools do.
func (v Version) String() string {
	if v.Patch() == 0 {
		return fmt.Sprintf("%d.%d", v.Major(), v.Minor())
	}
	return fmt.Sprintf("%d.%d.%d", v.Major(), v.Minor(), v.Patch())
}

// MarshalText returns the dotted form.
func (v Version) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText accepts what [ParseVersion] does.
func (v *Version) UnmarshalText(text []byte) (err error) {
	*v, err = ParseVersion(string(text))
	return err
}

// A Build names a platform that an image was built for.
type Build struct {
	Platform Platform
	MinOS    Version
	SDK      Version
}
