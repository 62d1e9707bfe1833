package sdk

import (
	"path/filepath"
	"slices"
	"strings"
)

// The target when the arguments name none.
const (
	defaultArch    = "arm64"
	defaultVersion = "-mmacosx-version-min=13.0"
)

// IsSource reports whether clang would compile a file of this name.
func IsSource(name string) bool {
	switch filepath.Ext(name) {
	case ".c", ".m", ".mm", ".cc", ".cpp", ".cxx", ".s", ".S":
		return true
	}
	return false
}

// invocation is what the driver needs to know of clang's arguments.
type invocation struct {
	// rest is the arguments without -arch and -o.
	rest    []string
	arches  []string
	output  string
	sources []string

	family                 family
	hasTarget, hasVersion  bool
	noLink, noStdLibraries bool
}

func parse(args []string) invocation {
	var in invocation
	for i := 0; i < len(args); i++ {
		start, flag := i, args[i]
		name, value, _ := strings.Cut(flag, "=")
		if takesValue(flag) && i+1 < len(args) {
			i++
			value = args[i]
		}
		switch {
		case name == "-arch" && value != "":
			if !slices.Contains(in.arches, value) {
				in.arches = append(in.arches, value)
			}
			continue
		case flag == "-o" && value != "":
			in.output = value
			continue
		case name == "-target" || name == "--target":
			in.hasTarget = true
			in.notePlatform(value)
		case strings.HasPrefix(name, "-m") && strings.HasSuffix(name, "-version-min"):
			in.hasVersion = true
			in.notePlatform(name)
		case slices.Contains([]string{"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"}, flag):
			in.noLink = true
		case flag == "-nostdlib" || flag == "-nodefaultlibs":
			in.noStdLibraries = true
		case !strings.HasPrefix(flag, "-") && IsSource(flag):
			in.sources = append(in.sources, flag)
		}
		in.rest = append(in.rest, args[start:i+1]...)
	}
	return in
}

// takesValue lists the flags whose value could be mistaken for a flag or a source.
func takesValue(flag string) bool {
	switch flag {
	case "-o", "-arch", "-target", "-include", "-Xlinker", "-Xclang", "-Xassembler", "-Xpreprocessor", "-mllvm":
		return true
	}
	return false
}

func (in *invocation) notePlatform(text string) {
	if strings.Contains(text, "ios") || strings.Contains(text, "iphone") {
		in.family = iOS
	}
}

// clangArguments is the whole command line for one architecture, which may be
// empty, as may the output.
func (in *invocation) clangArguments(tools Toolchain, root, arch, output string) []string {
	// The user is not warned about the driver's flags, whichever steps run.
	quietly := func(flags ...string) []string {
		return slices.Concat([]string{"--start-no-unused-arguments"}, flags, []string{"--end-no-unused-arguments"})
	}
	args := quietly("-isysroot", root, "-nostdinc++", "-cxx-isystem", filepath.Join(root, "usr", "include", "c++", "v1"),
		"-fuse-ld=lld", "--ld-path="+tools.Linker,
		// Left to itself, clang would link Foundation into every ARC program.
		"-nodefaultlibs")
	if !in.hasTarget {
		args = append(args, "-target", defaultArch+"-apple-darwin")
		if !in.hasVersion {
			args = append(args, defaultVersion)
		}
		if arch == "" {
			arch = defaultArch
		}
	}
	if arch != "" {
		args = append(args, "-arch", arch)
	}
	if output != "" {
		args = append(args, "-o", output)
	}
	args = append(args, in.rest...)
	if !in.noLink && !in.noStdLibraries {
		args = append(args, quietly("-lobjc", "-lSystem", "-Xlinker", filepath.Join(root, onDemand))...)
	}
	return args
}
