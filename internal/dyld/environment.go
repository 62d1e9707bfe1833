package dyld

import (
	"slices"
	"strings"
)

// environment is the DYLD_* variables that steer the search, read once.
type environment struct {
	libraries, frameworks searchPaths
	roots, suffixes       []string
	inserted              []string
}

// searchPaths is the folders for one kind of library.
type searchPaths struct {
	first, versioned, fallback []string
	// hasFallback is set even by an empty variable, which turns the defaults off.
	hasFallback bool
}

// readEnvironment puts the folders of LC_DYLD_ENVIRONMENT after those of the process.
func readEnvironment(process, embedded []string) (env environment) {
	for i, setting := range slices.Concat(process, embedded) {
		name, value, _ := strings.Cut(setting, "=")
		if i >= len(process) && !strings.HasSuffix(name, "_PATH") {
			continue
		}
		list := env.listFor(name)
		if list == nil {
			continue
		}
		for item := range strings.SplitSeq(value, ":") {
			if item != "" {
				*list = append(*list, item)
			}
		}
	}
	return env
}

func (env *environment) listFor(variable string) *[]string {
	switch variable {
	case "DYLD_LIBRARY_PATH":
		return &env.libraries.first
	case "DYLD_FRAMEWORK_PATH":
		return &env.frameworks.first
	case "DYLD_VERSIONED_LIBRARY_PATH":
		return &env.libraries.versioned
	case "DYLD_VERSIONED_FRAMEWORK_PATH":
		return &env.frameworks.versioned
	case "DYLD_FALLBACK_LIBRARY_PATH":
		env.libraries.hasFallback = true
		return &env.libraries.fallback
	case "DYLD_FALLBACK_FRAMEWORK_PATH":
		env.frameworks.hasFallback = true
		return &env.frameworks.fallback
	case "DYLD_ROOT_PATH":
		return &env.roots
	case "DYLD_IMAGE_SUFFIX":
		return &env.suffixes
	case "DYLD_INSERT_LIBRARIES":
		return &env.inserted
	}
	return nil
}
