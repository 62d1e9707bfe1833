package objc

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// swiftKind is how the name of a Swift class or protocol is spelt for the
// runtime: _TtC4Shop4Cart is the class Shop.Cart, _TtP4Shop4Item_ a protocol.
type swiftKind struct{ prefix, suffix string }

var (
	swiftClass    = swiftKind{"_TtC", ""}
	swiftProtocol = swiftKind{"_TtP", "_"}
)

// DemangleClass is the name that people and class_getName use. Only the simple
// Module.Name form is decoded; any other name is returned as it is.
func DemangleClass(name string) string { return demangle(name, swiftClass) }

// DemangleProtocol is DemangleClass for a protocol.
func DemangleProtocol(name string) string { return demangle(name, swiftProtocol) }

func demangle(mangled string, kind swiftKind) string {
	rest, ok := strings.CutPrefix(mangled, kind.prefix)
	if !ok {
		return mangled
	}
	module := "Swift"
	if rest, ok = strings.CutPrefix(rest, "s"); !ok {
		module, rest = cutCounted(rest)
	}
	name, rest := cutCounted(rest)
	if module == "" || name == "" || rest != kind.suffix {
		return mangled
	}
	return module + "." + name
}

// cutCounted takes a length and that many bytes off the front of s.
func cutCounted(s string) (field, rest string) {
	rest = strings.TrimLeft(s, "0123456789")
	n, err := strconv.Atoi(s[:len(s)-len(rest)])
	if err != nil || s[0] == '0' || n > len(rest) {
		return "", ""
	}
	return rest[:n], rest[n:]
}

func mangle(name string, kind swiftKind) (string, bool) {
	module, rest, ok := strings.Cut(name, ".")
	if !ok || module == "" || rest == "" || strings.Contains(rest, ".") {
		return "", false
	}
	if module == "Swift" {
		module = "s"
	} else {
		module = strconv.Itoa(len(module)) + module
	}
	return fmt.Sprintf("%s%s%d%s%s", kind.prefix, module, len(rest), rest, kind.suffix), true
}

// Name is nameForLogging: a class's demangled name, which may be a view of guest
// memory. It takes no lock and changes nothing.
func (rt *Runtime) Name(cls layout.Class) string {
	if cls == 0 {
		return "nil"
	}
	return DemangleClass(cls.MangledName(rt.Mem))
}

// keep is strdupIfMutable: the address of a string with the same text that will
// last. A nil string becomes "".
func (rt *Runtime) keep(s mem.Addr) mem.Addr {
	if s == 0 {
		return rt.emptyString()
	}
	text := rt.Mem.CStringView(s)
	if perm, _ := rt.Mem.Perm(s); perm&mem.Write == 0 && !rt.images.inBundle(s) {
		return s
	}
	return rt.Mem.Heap.NewCString(nil, text)
}
