package dyld

import (
	"iter"
	"path"
	"slices"
	"strings"
)

const (
	atRpath      = "@rpath"
	atExecutable = "@executable_path"
	atLoader     = "@loader_path"
	swiftFolder  = "/usr/lib/swift"
)

// location is a path at which a library may be.
type location struct {
	path, source string
	// system says that the system may supply the library under this path.
	system bool
}

// locations yields the paths for a request, in the order in which dyld tries them.
func (s *search) locations() iter.Seq[location] {
	tail, isFramework := tailOf(s.path)
	paths, kind := s.env.libraries, "LIBRARY"
	if isFramework {
		paths, kind = s.env.frameworks, "FRAMEWORK"
	}
	return func(yield func(location) bool) {
		if !s.inFolders(yield, paths.first, tail, "DYLD_"+kind+"_PATH") {
			return
		}
		if newer := s.newerVersion(paths.versioned, tail); newer != "" {
			yield(location{path: newer, source: "DYLD_VERSIONED_" + kind + "_PATH"})
			return
		}
		if s.policy.readsRootPath() && path.IsAbs(s.path) && !s.inFolders(yield, s.env.roots, s.path[1:], "DYLD_ROOT_PATH") {
			return
		}
		if !s.asWritten(yield) || s.role == asOpened && !isFramework && strings.Contains(s.path, "/") {
			return
		}
		if paths.hasFallback {
			s.inFolders(yield, paths.fallback, tail, "DYLD_FALLBACK_"+kind+"_PATH")
		} else {
			s.inFolders(yield, s.policy.defaultFallbacks(s.client.File, isFramework), tail, "default fallback")
		}
	}
}

// tailOf is what a search folder is joined with: from X.framework on for a
// framework's binary, and otherwise the last component.
func tailOf(name string) (tail string, isFramework bool) {
	leaf := name[strings.LastIndexByte(name, '/')+1:]
	if end := strings.LastIndex(name, ".framework/"); end >= 0 {
		if start := strings.LastIndexByte(name[:end], '/') + 1; name[start:end] == leaf {
			return name[start:], true
		}
	}
	return leaf, false
}

func (s *search) inFolders(yield func(location) bool, folders []string, tail, source string) bool {
	for _, folder := range folders {
		folder, ok := s.expandPrefix(folder, s.main)
		if name := join(folder, tail); ok && !s.withSuffixes(yield, location{path: name, source: source, system: isStockLibrary(name)}) {
			return false
		}
	}
	return true
}

// isStockLibrary is true of libraries that every system has. A path that a search
// has put together is otherwise no evidence that there is one.
func isStockLibrary(name string) bool {
	switch strings.TrimPrefix(name, "/usr/lib/") {
	case "libSystem.B.dylib", "libobjc.A.dylib", "libc++.1.dylib", "libc++abi.dylib", "libz.1.dylib", "libbz2.1.0.dylib",
		"liblzma.5.dylib", "libiconv.2.dylib", "libexpat.1.dylib", "libxml2.2.dylib", "libsqlite3.dylib", "libresolv.9.dylib":
		return path.IsAbs(name)
	}
	return false
}

func (s *search) asWritten(yield func(location) bool) bool {
	if rest, ok := strings.CutPrefix(s.path, atRpath+"/"); ok {
		return s.inRpaths(yield, rest)
	}
	if s.role == asOpened && !path.IsAbs(s.path) && !strings.HasPrefix(s.path, "@") {
		if !s.inRpaths(yield, s.path) || !s.withSuffixes(yield, location{path: "/usr/lib/" + s.path, source: "default path", system: true}) {
			return false
		}
	}
	loader := s.client
	if s.inserting {
		loader = nil
	}
	name, ok := s.expandPrefix(s.path, loader)
	return !ok || s.withSuffixes(yield, location{path: name, source: "original path", system: IsSystemPath(s.path)})
}

func (s *search) inRpaths(yield func(location) bool, rest string) bool {
	for owner, rpath := range s.rpaths() {
		folder, ok := s.expandPrefix(rpath, owner)
		if !ok || !path.IsAbs(folder) && !s.policy.usesRelativeRpaths() {
			continue
		}
		// An @rpath library is the user's to ship, unless it is Swift's.
		isSwift := strings.HasPrefix(rest, "libswift") && strings.HasSuffix(rest, ".dylib") && path.Clean(rpath) == swiftFolder
		if isSwift {
			folder = swiftFolder
		}
		if !s.withSuffixes(yield, location{path: join(folder, rest), source: atRpath, system: isSwift}) {
			return false
		}
	}
	return true
}

// rpaths yields the run paths in force, each with the image that holds it. The
// host has the one run path that every app has and that needs no executable.
func (s *search) rpaths() iter.Seq2[*Image, string] {
	return func(yield func(*Image, string) bool) {
		for entry := s.stack; entry != nil; entry = entry.outer {
			var rpaths []string
			if entry.image.Host {
				rpaths = []string{swiftFolder}
			} else if entry.image.File != nil {
				rpaths = entry.image.File.Rpaths
			}
			for _, rpath := range rpaths {
				if !yield(entry.image, rpath) {
					return
				}
			}
		}
	}
}

// expandPrefix replaces @executable_path, or @loader_path by the folder of
// loader. A name with any other @ cannot be used.
func (s *search) expandPrefix(name string, loader *Image) (string, bool) {
	if !strings.HasPrefix(name, "@") {
		return name, true
	}
	prefix, _, _ := strings.Cut(name, "/")
	rest := name[len(prefix):]
	switch {
	case prefix == atLoader && loader != nil && loader.File != nil:
		return path.Dir(loader.RealPath) + rest, true
	case prefix == atExecutable && !s.main.Host:
		folder := path.Dir(s.main.RealPath)
		for rest == "/.." || strings.HasPrefix(rest, "/../") {
			folder, rest = path.Dir(folder), rest[len("/.."):]
		}
		return strings.TrimSuffix(folder, "/") + rest, true
	}
	return "", false
}

// join leaves ".." alone, because it must follow symbolic links.
func join(folder, tail string) string { return strings.TrimSuffix(folder, "/") + "/" + tail }

// withSuffixes yields a location, after its variants for DYLD_IMAGE_SUFFIX.
func (s *search) withSuffixes(yield func(location) bool, at location) bool {
	for _, suffix := range s.env.suffixes {
		extension := path.Ext(at.path)
		if !yield(location{path: strings.TrimSuffix(at.path, extension) + suffix + extension, source: "DYLD_IMAGE_SUFFIX"}) {
			return false
		}
	}
	return yield(at)
}

// newerVersion finds the library with the requested install name and the highest
// version, if that is higher than the original's. A system library's is unknown.
func (s *search) newerVersion(folders []string, tail string) (newest string) {
	if len(folders) == 0 || IsSystemPath(s.path) {
		return ""
	}
	names := []string{s.path}
	for _, folder := range folders {
		if folder, ok := s.expandPrefix(folder, s.main); ok {
			names = append(names, join(folder, tail))
		}
	}
	var best *candidate
	for _, name := range names {
		file, err := s.config.Plan.Open(name)
		if err != nil {
			continue
		}
		c, refusal := s.inspect(file, asDependency)
		if refusal == nil && c.file.InstallName == s.path && (best == nil || c.file.CurrentVersion > best.file.CurrentVersion) {
			best, newest = c, name
		}
	}
	if slices.Index(names, newest) == 0 {
		return ""
	}
	return newest
}

// IsSystemPath leaves out /System/Volumes, where a Mac keeps its users' files.
func IsSystemPath(name string) bool {
	name = path.Clean(name)
	return strings.HasPrefix(name, "/usr/lib/") || strings.HasPrefix(name, "/System/") && !strings.HasPrefix(name, "/System/Volumes/")
}
