package bundle

import (
	"errors"
	"slices"

	"github.com/premain-go/premain/internal/macho"
)

// A variant is one build in an .xcframework, such as ios-arm64_x86_64-simulator.
type variant struct {
	library *node // a framework, an archive or a dylib
	targets []Target
}

// variantsOf lists the builds of an .xcframework: at least one. It goes by the
// Info.plist, as Xcode does, so that only the chosen binary is ever inflated.
func (s *Store) variantsOf(dir *node, info Info) ([]variant, error) {
	var variants []variant
	listed, _ := info.Dictionary["AvailableLibraries"].([]any)
	for _, entry := range listed {
		dictionary, _ := entry.(map[string]any)
		if v := s.listedVariant(dir, Info{dictionary}); v.library != nil && len(v.targets) > 0 {
			variants = append(variants, v)
		}
	}
	if len(variants) > 0 {
		return variants, nil
	}
	excuse := s.fault(dir, errors.New("an .xcframework with no library in it"))
	for _, folder := range s.contents(dir) {
		for _, library := range s.contents(folder) {
			if !library.within(folder) || !hasSuffix(library.name, ".framework") && !isBinary(library) {
				continue
			}
			p, err := s.libraryAt(library)
			var targets []Target
			if err == nil {
				targets, err = s.targetsOfFile(p.binary, 0)
			}
			if err != nil {
				excuse = err
				continue
			}
			variants = append(variants, variant{library, targets})
		}
	}
	if len(variants) == 0 {
		return nil, excuse
	}
	return variants, nil
}

// listedVariant has no library if the folder is gone: people delete the builds that they do not need.
func (s *Store) listedVariant(dir *node, entry Info) variant {
	var v variant
	folder := s.findDir(dir, "./"+entry.String("LibraryIdentifier"))
	if folder == nil {
		return v
	}
	if library := s.find(folder, "./"+entry.String("LibraryPath")); library != nil && library != folder && library.parent.within(dir) {
		v.library = library
	}
	name := entry.String("SupportedPlatform")
	switch flavor := entry.String("SupportedPlatformVariant"); flavor {
	case "":
	case "maccatalyst":
		name = flavor
	default:
		name += "-" + flavor
	}
	platform, err := macho.ParsePlatform(name)
	if err != nil {
		return v
	}
	archs, _ := entry.Dictionary["SupportedArchitectures"].([]any)
	for _, entry := range archs {
		name, _ := entry.(string)
		if arch, err := macho.ParseArch(name); err == nil {
			v.targets = append(v.targets, Target{arch, platform})
		}
	}
	return v
}

// libraryAt makes a product, with a binary, of a framework or a file.
func (s *Store) libraryAt(n *node) (*product, error) {
	if !n.isDir() {
		return &product{top: n, binary: n}, nil
	}
	if hasSuffix(n.name, ".xcframework") {
		return nil, s.fault(n, errors.New("an .xcframework where one library should be"))
	}
	p, err := s.bundleAt(n)
	if err == nil && (p == nil || p.binary == nil) {
		err = s.fault(n, errNoBinary)
	}
	return p, err
}

// variantFor returns p itself, or if it is an .xcframework its build for the
// target. Failing that it is the nearest build, which the loader will refuse
// with its reason.
func (s *Store) variantFor(p *product, target Target) (*product, error) {
	if p.binary != nil {
		return p, nil
	}
	for _, want := range [...]Target{target, {Platform: target.Platform}, {Arch: target.Arch}} {
		for _, v := range p.variants {
			if slices.ContainsFunc(v.targets, want.serves) {
				return s.libraryAt(v.library)
			}
		}
	}
	return s.libraryAt(p.variants[0].library)
}
