package bundle

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/macho"
)

// A Target is what a binary is built for. A zero field matches anything.
type Target struct {
	Arch     macho.Arch
	Platform macho.Platform
}

func (t Target) String() string {
	switch {
	case t.Platform == 0:
		return t.Arch.String()
	case t.Arch == 0:
		return t.Platform.String()
	}
	return t.Arch.String() + " " + t.Platform.String()
}

// serves reports whether a slice built for t will do where want is asked for.
func (t Target) serves(want Target) bool {
	return (t.Arch == 0 || want.Arch == 0 || t.Arch == want.Arch || t.Arch == macho.X86_64H && want.Arch == macho.X86_64) &&
		(t.Platform == 0 || want.Platform == 0 || t.Platform == want.Platform)
}

// compareTargets puts the default choice first: arm64 on a device, then arm64 anywhere, then x86_64.
func compareTargets(a, b Target) int {
	platforms := []macho.Platform{macho.IOS, macho.TVOS, macho.VisionOS, macho.WatchOS, macho.MacOS, macho.IOSSimulator}
	archs := []macho.Arch{macho.ARM64, macho.ARM64E, macho.X86_64, macho.X86_64H}
	// As unsigned numbers, the -1 of what is not listed sorts last.
	rank := func(t Target) (cpu, platform, arch uint) {
		arch = uint(slices.Index(archs, t.Arch))
		return arch / 2, uint(slices.Index(platforms, t.Platform)), arch
	}
	cpuA, platformA, archA := rank(a)
	cpuB, platformB, archB := rank(b)
	return cmp.Or(cmp.Compare(cpuA, cpuB), cmp.Compare(platformA, platformB), cmp.Compare(archA, archB))
}

// A mismatchError says that a product has no slice that can be launched, or none that was asked for.
type mismatchError struct {
	have []Target
	want Target
}

func (e *mismatchError) Error() string {
	var have []string
	for _, t := range e.have {
		have = append(have, t.String())
	}
	list := strings.Join(have, ", ")
	if e.Unwrap() == nil {
		return fmt.Sprintf("no slice for %v: it has %s", e.want, list)
	}
	return fmt.Sprintf("32-bit only (%s): premain needs an arm64, arm64e or x86_64 slice", list)
}

func (e *mismatchError) Unwrap() error {
	if slices.ContainsFunc(e.have, Target.launchable) {
		return nil
	}
	return macho.Err32Bit
}

func (t Target) launchable() bool { return t.Arch == 0 || t.Arch.Supported() }

// targetsOf returns the targets of p that can be launched and serve want, best first: at least one.
func (s *Store) targetsOf(p *product, want Target) ([]Target, error) {
	var have []Target
	for _, v := range p.variants {
		have = append(have, v.targets...)
	}
	if p.binary != nil {
		var err error
		if have, err = s.targetsOfFile(p.binary, want.Arch); err != nil {
			return nil, err
		}
	}
	fit := slices.DeleteFunc(slices.Clone(have), func(t Target) bool { return !t.launchable() || !t.serves(want) })
	if len(fit) == 0 {
		return nil, s.fault(p.top, &mismatchError{have, want})
	}
	slices.SortStableFunc(fit, compareTargets)
	return fit, nil
}

// targetsOfFile fails for a damaged slice, unless another than that was asked for.
func (s *Store) targetsOfFile(n *node, want macho.Arch) ([]Target, error) {
	file, err := s.binary(n)
	if err != nil {
		return nil, err
	}
	var targets []Target
	for _, slice := range file.Slices {
		builds, err := file.builds(slice)
		if err != nil && (Target{Arch: slice.Arch}).serves(Target{Arch: want}) {
			return nil, s.fault(n, err)
		}
		for _, build := range builds {
			targets = append(targets, Target{slice.Arch, build.Platform})
		}
		if len(builds) == 0 {
			targets = append(targets, Target{Arch: slice.Arch})
		}
	}
	if len(targets) == 0 {
		return nil, s.fault(n, errors.New("a fat file with no slices"))
	}
	return targets, nil
}

// builds returns the platforms that a slice names. An archive has those of its first member that names any.
func (f *File) builds(slice macho.Slice) ([]macho.Build, error) {
	switch slice.Kind {
	case macho.KindDSYM:
		return nil, errDSYM
	case macho.KindThin:
		image, err := f.Image(slice)
		switch {
		case err != nil:
			return nil, damaged(err)
		case image.Type != macho.TypeObject && !image.Type.Loadable():
			return nil, fmt.Errorf("a Mach-O file of type %v, which dyld does not load", image.Type)
		case len(image.Builds) == 0 && image.Type != macho.TypeObject:
			return []macho.Build{image.Build()}, nil
		}
		return image.Builds, nil
	case macho.KindArchive:
		if slice.Arch != 0 && !slice.Arch.Supported() {
			return nil, nil
		}
		archive, err := f.Archive(slice)
		if err != nil {
			return nil, damaged(err)
		}
		for _, member := range archive.Members {
			if object, err := macho.Parse(member.Data); err == nil && len(object.Builds) > 0 {
				return object.Builds, nil
			}
		}
		isObject := func(m macho.Member) bool { return macho.Sniff(m.Data) != macho.KindOther }
		if len(archive.Members) > 0 && !slices.ContainsFunc(archive.Members, isObject) {
			return nil, fmt.Errorf("an archive whose first member is %w", whyNoBinary(archive.Members[0].Data))
		}
	}
	return nil, nil
}

// commonTarget chooses for libraries that have no executable: the first one's
// best target that all the others have too, or else simply its best.
func commonTarget(offers [][]Target, want Target) Target {
	chosen := offers[0][0]
	for _, t := range offers[0] {
		lacks := func(other []Target) bool { return !slices.ContainsFunc(other, t.serves) }
		if !slices.ContainsFunc(offers[1:], lacks) {
			chosen = t
			break
		}
	}
	// An object file or a library of bitcode may leave something open.
	for _, t := range slices.Concat(append(offers, []Target{want})...) {
		if t.serves(chosen) {
			chosen = Target{cmp.Or(chosen.Arch, t.Arch), cmp.Or(chosen.Platform, t.Platform)}
		}
	}
	return Target{cmp.Or(chosen.Arch, macho.ARM64), cmp.Or(chosen.Platform, macho.MacOS)}
}
