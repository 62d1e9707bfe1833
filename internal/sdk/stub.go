package sdk

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/system/builtin"
)

// A family is the platforms that share install names, and hence an SDK.
type family int

const (
	macOS family = iota
	iOS
)

// foundationOnIOS is Foundation's install name where frameworks have no versions.
const foundationOnIOS = "/System/Library/Frameworks/Foundation.framework/Foundation"

// onDemand is a stub that stands for libSystem and re-exports Foundation and
// libc++. A linker binds the symbols of a re-exported system library to that
// library itself, and records it as a dependency only if one of them is used.
const onDemand = "on-demand.tbd"

// Stub describes a library to the linker, for every target that the SDK supports.
type Stub struct {
	InstallName string
	// Symbols are spelled as in a symbol table, with their leading underscore.
	Symbols   []string
	Reexports []string
}

// TBD is the content of the stub's .tbd file.
func (s Stub) TBD() []byte {
	const targets = "[ arm64-macos, x86_64-macos, arm64-ios, arm64-ios-simulator, x86_64-ios-simulator ]"
	text := fmt.Appendf(nil, "--- !tapi-tbd\ntbd-version: 4\ntargets: %s\ninstall-name: %q\n", targets, s.InstallName)
	section := func(title, key string, names []string) {
		if len(names) > 0 {
			text = fmt.Appendf(text, "%s:\n  - targets: %s\n    %s:\n", title, targets, key)
		}
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
			text = fmt.Appendf(text, "      - %q\n", name)
		}
	}
	section("reexported-libraries", "libraries", s.Reexports)
	section("exports", "symbols", s.Symbols)
	return append(text, "...\n"...)
}

// stubs gives an SDK's .tbd files.
func stubs(family family, libraries []builtin.Library) tree {
	symbols := map[string][]string{
		// The linker asks for this by itself, and it alone has no underscore.
		builtin.LibSystem: {"dyld_stub_binder"},
		// For old OS versions @available mentions this, only to keep CoreFoundation linked.
		builtin.Foundation: {"_CFBundleGetVersionNumber"},
	}
	for _, library := range libraries {
		symbols[library.InstallName] = append(symbols[library.InstallName], exports(library)...)
	}
	stub := func(installName string) Stub { return Stub{InstallName: installName, Symbols: symbols[installName]} }
	system, objc, cxx, foundation := stub(builtin.LibSystem), stub(builtin.LibObjC), stub(builtin.LibCxx), stub(builtin.Foundation)
	if family == iOS {
		foundation.InstallName = foundationOnIOS
	}

	files := tree{}
	// Each library is found by its install name, and by the names of -l and -framework.
	add := func(s Stub, names ...string) {
		content := s.TBD()
		files[strings.TrimSuffix(s.InstallName[1:], ".dylib")+".tbd"] = content
		for _, name := range names {
			files[name+".tbd"] = content
		}
	}
	add(system, "usr/lib/libSystem", "usr/lib/libc", "usr/lib/libm", "usr/lib/libdl", "usr/lib/libpthread")
	add(objc, "usr/lib/libobjc")
	add(cxx, "usr/lib/libc++", "usr/lib/libc++abi")
	add(foundation, frameworksDir+"/Foundation.framework/Foundation", frameworksDir+"/CoreFoundation.framework/CoreFoundation")
	files[onDemand] = Stub{
		InstallName: system.InstallName,
		Reexports:   []string{foundation.InstallName, cxx.InstallName},
	}.TBD()
	return files
}

func exports(library builtin.Library) []string {
	var names []string
	for _, funcs := range library.Funcs {
		names = slices.AppendSeq(names, maps.Keys(funcs))
	}
	for _, vars := range library.Vars {
		names = slices.AppendSeq(names, maps.Keys(vars))
	}
	for _, class := range library.Classes {
		names = append(names, "OBJC_CLASS_$_"+class.Name, "OBJC_METACLASS_$_"+class.Name)
		for _, ivar := range class.Ivars {
			names = append(names, "OBJC_IVAR_$_"+class.Name+"."+ivar.Name)
		}
		if class.Symbol != "" {
			names = append(names, class.Symbol)
		}
	}
	for i, name := range names {
		names[i] = "_" + name
	}
	return names
}
