package dyld

import (
	"strings"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/macho"
)

// policy answers each question that depends on the platform or on a version.
type policy struct {
	arch     macho.Arch
	platform macho.Platform
	// running is the device's OS version, or 0 for the newest; oldest is the first
	// on which the process can be started.
	running, oldest macho.Version
}

func newPolicy(plan *bundle.Plan, running macho.Version) policy {
	p := policy{arch: plan.Arch, platform: plan.Platform, running: running, oldest: plan.MinOS}
	// Macs have had arm64 since the autumn of 2020, whatever a plist says.
	if p.arch.IsARM64() && (p.isMac() || p.platform.IsSimulator()) {
		p.oldest = max(p.oldest, autumn2020.on(p.platform))
	}
	// And iPhones since iOS 7, whatever the 32-bit slices of the same file support.
	if p.platform == macho.IOS && p.oldest != 0 {
		p.oldest = max(p.oldest, macho.NewVersion(7, 0, 0))
	}
	return p
}

// season is a set of OS versions that were released together.
type season uint8

const (
	autumn2020 season = iota
	autumn2021
	autumn2023
	spring2025
	autumn2025
)

func (s season) on(platform macho.Platform) macho.Version {
	majors := [...]uint16{14, 15, 17, 18, 26}
	switch platform.Device() {
	case macho.MacOS:
		majors = [...]uint16{11, 12, 14, 15, 26}
	case macho.WatchOS:
		majors = [...]uint16{7, 8, 10, 11, 26}
	case macho.VisionOS:
		majors = [...]uint16{1, 1, 1, 2, 26}
	case macho.DriverKit:
		majors = [...]uint16{20, 21, 23, 24, 25}
	}
	if s == spring2025 {
		return macho.NewVersion(majors[s], 4, 0)
	}
	return macho.NewVersion(majors[s], 0, 0)
}

func builtSince(build macho.Build, s season) bool { return build.SDK >= s.on(build.Platform) }

func (p policy) isMac() bool { return p.platform == macho.MacOS || p.platform == macho.MacCatalyst }

// libraryArchs is the slices that a dependency may have, best first. An arm64
// process on a recent device also takes arm64e, but not on every device, so the
// slice that works everywhere is the one examined.
func (p policy) libraryArchs() []macho.Arch {
	switch {
	case p.arch == macho.ARM64E:
		return []macho.Arch{macho.ARM64E}
	case p.arch == macho.ARM64:
		return []macho.Arch{macho.ARM64, macho.ARM64E}
	case p.platform.IsSimulator():
		return []macho.Arch{macho.X86_64}
	}
	return []macho.Arch{macho.X86_64H, macho.X86_64}
}

// buildOf gives the versions under which a file can join the process, if it can.
func (p policy) buildOf(file *macho.File) (macho.Build, bool) {
	if build, ok := file.BuildFor(p.platform); ok {
		return build, true
	}
	switch p.platform {
	case macho.MacCatalyst:
		return file.BuildFor(macho.MacOS)
	case macho.IOS:
		return file.BuildFor(macho.VisionOS)
	case macho.IOSSimulator:
		return file.BuildFor(macho.VisionOSSimulator)
	}
	return file.Build(), false
}

func (p policy) runningHas(since macho.Version) bool { return p.running == 0 || since <= p.running }
func (p policy) oldestHas(since macho.Version) bool  { return p.oldest == 0 || since <= p.oldest }

func (p policy) opensExecutables() bool   { return p.platform == macho.MacOS }
func (p policy) usesRelativeRpaths() bool { return p.platform == macho.MacOS }
func (p policy) startsUnixThread() bool   { return p.platform == macho.MacOS && p.arch.IsX86_64() }

func (p policy) readsEmbeddedVariables() bool   { return p.isMac() || p.platform.IsSimulator() }
func (p policy) readsRootPath() bool            { return p.platform.IsSimulator() }
func (p policy) toleratesFailedInsertion() bool { return p.platform.IsSimulator() }

// decrypts reports whether the loader heeds LC_ENCRYPTION_INFO_64.
func (p policy) decrypts() bool { return p.arch.IsARM64() && !p.platform.IsSimulator() }

// defaultFallbacks is the folders that are tried last for a client with an old SDK.
func (p policy) defaultFallbacks(client *macho.File, framework bool) []string {
	if client == nil {
		return nil
	}
	if build, _ := p.buildOf(client); builtSince(build, autumn2023) {
		return nil
	}
	folders := []string{"/usr/local/lib", "/usr/lib"}
	if framework {
		folders = []string{"/Library/Frameworks", "/System/Library/Frameworks"}
	}
	if !p.isMac() {
		return folders[1:]
	}
	return folders
}

func needsUUID(file *macho.File, build macho.Build) bool {
	if file.Type == macho.TypeExecute {
		return builtSince(build, autumn2025)
	}
	return builtSince(build, autumn2021)
}

func needsDependency(file *macho.File, build macho.Build) bool {
	return builtSince(build, spring2025) && impliesLibSystem(file)
}

func needsReadOnlyDataConst(build macho.Build) bool { return builtSince(build, spring2025) }
func forbidsRepeats(build macho.Build) bool         { return builtSince(build, autumn2025) }

// impliesLibSystem is false only for libSystem's own parts.
func impliesLibSystem(file *macho.File) bool {
	return !strings.HasPrefix(file.InstallName, "/usr/lib/system/")
}

// runsTerminators is false where pointers are signed.
func runsTerminators(file *macho.File) bool { return file.Arch != macho.ARM64E }
