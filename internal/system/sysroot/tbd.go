package sysroot

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/macho"
)

// A .tbd file stands in for a library in an SDK. It lists the library's
// symbols, in groups that each apply to some targets, and then any libraries
// that it re-exports and that have no file of their own. Versions 3 and 4 are
// YAML, one document to a library, and version 5 is JSON.

// A stub is one library of a .tbd file.
type stub struct {
	installName string
	targets     []bundle.Target
	groups      []group
}

type group struct {
	targets   []bundle.Target
	symbols   []string // as in a symbol table
	reexports []string // install names
}

const (
	classPrefix     = "_OBJC_CLASS_$_"
	metaclassPrefix = "_OBJC_METACLASS_$_"
)

// addObjC adds the symbols that the Objective-C lists stand for. An exception type implies its class.
func (g *group) addObjC(classes, exceptionTypes, ivars []string) {
	for _, name := range slices.Concat(classes, exceptionTypes) {
		g.symbols = append(g.symbols, classPrefix+name, metaclassPrefix+name)
	}
	for _, name := range exceptionTypes {
		g.symbols = append(g.symbols, "_OBJC_EHTYPE_$_"+name)
	}
	for _, name := range ivars {
		g.symbols = append(g.symbols, "_OBJC_IVAR_$_"+name)
	}
}

// parseTBD returns the libraries of a file, its own first.
func parseTBD(data []byte) ([]stub, error) {
	parse := parseYAML
	if data = bytes.TrimPrefix(data, []byte("\ufeff")); bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		parse = parseJSON
	}
	stubs, err := parse(data)
	if err == nil && (len(stubs) == 0 || stubs[0].installName == "") {
		err = errors.New("it describes no library")
	}
	if err != nil {
		return nil, fmt.Errorf("not a .tbd file of version 3, 4 or 5: %w", err)
	}
	return stubs, nil
}

// parseTargets reads names such as "arm64-ios-simulator", leaving out those that it does not know.
func parseTargets(names []string) []bundle.Target {
	var targets []bundle.Target
	for _, name := range names {
		archName, platformName, _ := strings.Cut(name, "-")
		arch, archErr := macho.ParseArch(archName)
		platform, platformErr := macho.ParsePlatform(platformName)
		if archErr == nil && platformErr == nil {
			targets = append(targets, bundle.Target{Arch: arch, Platform: platform})
		}
	}
	return targets
}

// yamlLibrary has the keys of versions 3 and 4.
type yamlLibrary struct {
	Version     int         `yaml:"tbd-version"`
	InstallName string      `yaml:"install-name"`
	Archs       []string    `yaml:"archs"`
	Platform    string      `yaml:"platform"`
	Targets     []string    `yaml:"targets"`
	Exports     []yamlGroup `yaml:"exports"`
	Reexports   []yamlGroup `yaml:"reexports"`
	Libraries   []yamlGroup `yaml:"reexported-libraries"`
}

type yamlGroup struct {
	Archs          []string `yaml:"archs"`
	Targets        []string `yaml:"targets"`
	Symbols        []string `yaml:"symbols"`
	Weak           []string `yaml:"weak-symbols"`
	WeakV3         []string `yaml:"weak-def-symbols"`
	ThreadLocal    []string `yaml:"thread-local-symbols"`
	Classes        []string `yaml:"objc-classes"`
	ExceptionTypes []string `yaml:"objc-eh-types"`
	Ivars          []string `yaml:"objc-ivars"`
	Libraries      []string `yaml:"libraries"`
	LibrariesV3    []string `yaml:"re-exports"`
}

func parseYAML(data []byte) ([]stub, error) {
	var stubs []stub
	for documents := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			return stubs, nil
		} else if err != nil {
			return nil, err
		}
		var library yamlLibrary
		if err := document.Decode(&library); err != nil {
			return nil, err
		}
		if library.Version != 4 && (len(document.Content) == 0 || document.Content[0].Tag != "!tapi-tbd-v3") {
			return nil, errors.New("another version")
		}
		s := stub{installName: library.InstallName, targets: library.targets(library.Targets, library.Archs)}
		for _, y := range slices.Concat(library.Exports, library.Reexports, library.Libraries) {
			g := group{
				targets:   library.targets(y.Targets, y.Archs),
				symbols:   slices.Concat(y.Symbols, y.Weak, y.WeakV3, y.ThreadLocal),
				reexports: slices.Concat(y.Libraries, y.LibrariesV3),
			}
			g.addObjC(y.Classes, y.ExceptionTypes, y.Ivars)
			s.groups = append(s.groups, g)
		}
		stubs = append(stubs, s)
	}
}

// targets reads version 4's targets, or version 3's architectures.
func (l *yamlLibrary) targets(targets, archs []string) []bundle.Target {
	platforms := []string{l.Platform, l.Platform + "-simulator"} // version 3 does not tell them apart
	switch l.Platform {
	case "macosx":
		platforms = []string{"macos"}
	case "iosmac":
		platforms = []string{"maccatalyst"}
	case "zippered":
		platforms = []string{"macos", "maccatalyst"}
	}
	for _, arch := range archs {
		for _, platform := range platforms {
			targets = append(targets, arch+"-"+platform)
		}
	}
	return parseTargets(targets)
}

type jsonLibrary struct {
	TargetInfo   []struct{ Target string } `json:"target_info"`
	InstallNames []struct{ Name string }   `json:"install_names"`
	Exports      []jsonGroup               `json:"exported_symbols"`
	Reexports    []jsonGroup               `json:"reexported_symbols"`
	Libraries    []jsonGroup               `json:"reexported_libraries"`
}

type jsonGroup struct {
	Targets    []string // absent for all of the library's
	Names      []string
	Data, Text struct {
		Global, Weak   []string
		ThreadLocal    []string `json:"thread_local"`
		Classes        []string `json:"objc_class"`
		ExceptionTypes []string `json:"objc_eh_type"`
		Ivars          []string `json:"objc_ivar"`
	}
}

func parseJSON(data []byte) ([]stub, error) {
	var file struct {
		Version   int         `json:"tapi_tbd_version"`
		Main      jsonLibrary `json:"main_library"`
		Libraries []jsonLibrary
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	if file.Version != 5 {
		return nil, errors.New("another version")
	}
	var stubs []stub
	for _, library := range append([]jsonLibrary{file.Main}, file.Libraries...) {
		var s stub
		if len(library.InstallNames) > 0 {
			s.installName = library.InstallNames[0].Name
		}
		for _, info := range library.TargetInfo {
			s.targets = append(s.targets, parseTargets([]string{info.Target})...)
		}
		for _, j := range slices.Concat(library.Exports, library.Reexports, library.Libraries) {
			g := group{targets: s.targets, reexports: j.Names}
			if j.Targets != nil {
				g.targets = parseTargets(j.Targets)
			}
			g.symbols = slices.Concat(j.Data.Global, j.Data.Weak, j.Data.ThreadLocal, j.Text.Global, j.Text.Weak)
			g.addObjC(j.Data.Classes, j.Data.ExceptionTypes, j.Data.Ivars)
			g.addObjC(j.Text.Classes, j.Text.ExceptionTypes, j.Text.Ivars)
			s.groups = append(s.groups, g)
		}
		stubs = append(stubs, s)
	}
	return stubs, nil
}
