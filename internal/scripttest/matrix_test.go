package scripttest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/cpu/native"
)

// A setting is one value of an axis.
type setting struct {
	name string
	// arch is the CPU that the setting calls for, if any.
	arch string
	// flags are for cc, and env is for the script.
	flags, env []string
}

type axis struct {
	name     string
	settings []setting
}

func axes() []axis {
	return []axis{
		{"arch", []setting{{name: "arm64"}, {name: "x86_64", arch: "x86_64"}}},
		{"fixups", []setting{{name: "chained"}, {name: "opcodes", flags: []string{"-Wl,-no_fixup_chains"}}}},
		{"engine", engines()},
		{"opt", []setting{{name: "O0"}, {name: "O2", flags: []string{"-O2"}}}},
		{"memory", []setting{{name: "mrc"}, {name: "arc", flags: []string{"-fobjc-arc"}}}},
	}
}

// engines lists the ways in which this host can run a program.
func engines() []setting {
	all := []setting{{name: "interpreter"}}
	if native.Available() {
		all = append(all, setting{name: "native", arch: "x86_64"},
			setting{name: "trapping", arch: "x86_64", env: []string{"PREMAIN_FAST_PATHS=0"}})
	}
	return all
}

// A variant is one setting of every axis.
type variant struct {
	name     string
	settings map[string]setting
}

// variantsOf gives the variants that a script's matrix line asks for.
func variantsOf(script string) ([]variant, error) {
	chosen, err := parseMatrix(script)
	if err != nil {
		return nil, err
	}
	variants := []variant{{settings: map[string]setting{}}}
	for _, axis := range axes() {
		names, varies := chosen[axis.name]
		delete(chosen, axis.name)
		settings := axis.settings
		if !varies {
			settings = settings[:1]
		} else if names != nil {
			settings = slices.DeleteFunc(settings, func(s setting) bool { return !slices.Contains(names, s.name) })
			// Only an engine may be absent from a host.
			if len(settings) != len(names) && axis.name != "engine" {
				return nil, fmt.Errorf("matrix: %s has not all of the values %q", axis.name, names)
			}
		}
		var product []variant
		for _, v := range variants {
			for _, s := range settings {
				next := variant{name: v.name, settings: maps.Clone(v.settings)}
				next.settings[axis.name] = s
				if varies {
					next.name = strings.TrimPrefix(v.name+"-"+s.name, "-")
				}
				product = append(product, next)
			}
		}
		variants = product
	}
	if len(chosen) > 0 {
		return nil, fmt.Errorf("matrix: unknown axes %q", slices.Sorted(maps.Keys(chosen)))
	}
	for i := range variants {
		variants[i].name = cmp.Or(variants[i].name, "once")
	}
	return variants, nil
}

// parseMatrix gives the values named for each axis; nil stands for all.
func parseMatrix(script string) (map[string][]string, error) {
	presets := map[string][]string{"load": {"arch", "fixups"}, "program": {"engine", "opt", "memory"}}
	commands, _, _ := strings.Cut("\n"+script, "\n-- ")
	_, line, found := strings.Cut(commands, "\n# matrix:")
	if !found && strings.Contains(commands, "matrix:") {
		return nil, fmt.Errorf("the matrix line must begin %q", "# matrix:")
	}
	line, _, _ = strings.Cut(line, "\n")
	chosen := map[string][]string{}
	for word := range strings.FieldsSeq(line) {
		if name, values, narrowed := strings.Cut(word, "="); narrowed {
			chosen[name] = strings.Split(values, ",")
		} else if preset := presets[word]; preset != nil {
			for _, name := range preset {
				chosen[name] = nil
			}
		} else {
			chosen[word] = nil
		}
	}
	return chosen, nil
}

func (v variant) arch() string {
	return cmp.Or(v.settings["engine"].arch, v.settings["arch"].arch, "arm64")
}

func (v variant) value(axis string) string {
	if axis == "arch" {
		return v.arch()
	}
	return v.settings[axis].name
}

func (v variant) flags() (flags []string) {
	for _, axis := range axes() {
		flags = append(flags, v.settings[axis.name].flags...)
	}
	return flags
}

func (v variant) environment() (env []string) {
	for axis, s := range v.settings {
		env = append(append(env, strings.ToUpper(axis)+"="+v.value(axis)), s.env...)
	}
	return env
}

func (v variant) condition(text string) (bool, error) {
	axis, value, _ := strings.Cut(text, ":")
	if _, known := v.settings[axis]; !known {
		return false, fmt.Errorf("unknown condition %q", text)
	}
	return v.value(axis) == value, nil
}
