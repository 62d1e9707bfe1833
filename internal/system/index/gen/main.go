// Command gen writes the index of system classes, ios.index, from the
// TypeScript declarations of the iOS SDK. It needs npm for the first run.
package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/corpus"
	"github.com/premain-go/premain/internal/system/index/table"
)

func main() {
	if err := generate("ios.index"); err != nil {
		fmt.Fprintln(os.Stderr, "gen:", err)
		os.Exit(1)
	}
}

func generate(output string) error {
	cache, err := corpus.Location()
	if err != nil {
		return err
	}
	dir, err := corpus.SystemTypes().Fetch(context.Background(), cache)
	if err != nil {
		return err
	}
	dir = filepath.Join(dir, "lib", "ios", "objc-x86_64")
	files, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	s := newSDK()
	for _, file := range files {
		module := strings.TrimSuffix(strings.TrimPrefix(file.Name(), "objc!"), ".d.ts")
		if slices.Contains(nativeScriptModules, module) {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, file.Name()))
		if err != nil {
			return err
		}
		s.parse(module, string(text))
	}
	s.correct()
	return os.WriteFile(output, s.encode(), 0o644)
}

func newSDK() *sdk {
	return &sdk{
		classes: map[string]*declaration{}, interfaces: map[string]*declaration{},
		structs: map[string]bool{}, enums: map[string]bool{},
	}
}

// nativeScriptModules are NativeScript's own code, not the system's.
var nativeScriptModules = []string{"NSCWinterTC", "NativeScriptEmbedder", "NativeScriptUtils", "TNSWidgets", "nsswiftsupport"}

// libraryOf returns the library that a module of the SDK belongs to.
func libraryOf(module string) (name, installName string) {
	switch module {
	case "_LocationEssentials":
		module = "CoreLocation"
	case "UIUtilities":
		module = "UIKit"
	case "ObjectiveC":
		return "libobjc", "/usr/lib/libobjc.A.dylib"
	case "AppleArchive":
		return "libAppleArchive", "/usr/lib/libAppleArchive.dylib"
	case "AppleTextureEncoder":
		return "libate", "/usr/lib/libate.dylib"
	case "Compression":
		return "libcompression", "/usr/lib/libcompression.dylib"
	case "ICU":
		return "libicucore", "/usr/lib/libicucore.A.dylib"
	case "SQLite3":
		return "libsqlite3", "/usr/lib/libsqlite3.dylib"
	case "Spatial":
		return "libswiftSpatial", "/usr/lib/swift/libswiftSpatial.dylib"
	case "zlib":
		return "libz", "/usr/lib/libz.1.dylib"
	case "CommonCrypto", "Darwin", "_DarwinFoundation1", "_DarwinFoundation2", "_DarwinFoundation3",
		"Dispatch", "DispatchIntrospection", "MachO", "XPC",
		"asl", "dnssd", "networkext", "notify", "os", "os_object", "os_workgroup", "simd":
		return "libSystem", "/usr/lib/libSystem.B.dylib"
	}
	return module, "/System/Library/Frameworks/" + module + ".framework/" + module
}

type encoder struct {
	*sdk
	table.Builder
	classNames []string // sorted
	libraries  []string
}

func (s *sdk) encode() []byte {
	e := &encoder{sdk: s, classNames: slices.Sorted(maps.Keys(s.classes))}
	for _, name := range e.classNames {
		e.Text(name) // side by side, so that lookups touch few pages
	}
	e.encodeSymbols()
	e.encodeClasses()
	return e.Bytes()
}

func (e *encoder) encodeClasses() {
	var methodCount uint32
	for _, name := range e.classNames {
		class := e.classes[name]
		methods := e.methodsOf(class)
		e.Append(table.Classes, e.Text(name), e.class(class.super), e.library(class.module),
			uint32(class.since), methodCount, uint32(len(methods)))
		for _, key := range slices.Sorted(maps.Keys(methods)) {
			m := methods[key]
			e.Append(table.Methods, e.Text(key), e.Text(e.types(m.member)), uint32(m.since),
				e.value(m.member)|flag(m.uncertain, table.Uncertain))
		}
		methodCount += uint32(len(methods))
	}
	e.Hash(table.Classes, e.classNames)
}

func (e *encoder) encodeSymbols() {
	oldest := map[string]symbol{}
	for _, sym := range e.symbols {
		if old, ok := oldest[sym.name]; !ok || sym.since < old.since {
			oldest[sym.name] = sym
		}
	}
	names := slices.Sorted(maps.Keys(oldest))
	for _, name := range names {
		sym := oldest[name]
		e.Append(table.Symbols, e.Text(name), e.library(sym.module), uint32(sym.since),
			e.value(sym.member)|flag(!sym.isProperty, table.Function))
	}
	e.Hash(table.Symbols, names)
}

func (e *encoder) value(m member) uint32 {
	v := e.valueOf(m.name, m.result)
	return uint32(v.kind) | flag(v.nullable, table.Nullable) | e.class(v.class)<<table.ValueClassShift
}

func flag(set bool, bit uint32) uint32 {
	if set {
		return bit
	}
	return 0
}

// class returns the reference to a class, or 0 if there is none of that name.
func (e *encoder) class(name string) uint32 {
	i, ok := slices.BinarySearch(e.classNames, name)
	return flag(ok, uint32(i+1))
}

func (e *encoder) library(module string) uint32 {
	name, installName := libraryOf(module)
	if !slices.Contains(e.libraries, name) {
		e.libraries = append(e.libraries, name)
		e.Append(table.Libraries, e.Text(name), e.Text(installName))
	}
	return uint32(slices.Index(e.libraries, name))
}
