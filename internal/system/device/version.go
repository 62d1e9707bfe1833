package device

import (
	"fmt"
	"math"
	"slices"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
	"github.com/premain-go/premain/internal/system/foundation"
)

// numbers are the major, minor and patch versions.
func (l *Library) numbers() []uint64 {
	v := uint64(l.OSVersion)
	return []uint64{v >> 16, v >> 8 & 0xff, v & 0xff}
}

// An NSOperatingSystemVersion is too large for registers. arm64 passes its address,
// and has x8 for that of a result. x86-64 passes it on the stack, and puts the
// address of a result first.
func (l *Library) versionMethods() []method {
	const versionType = "{NSOperatingSystemVersion=qqq}"
	return []method{
		foundation.Def("-operatingSystemVersion", versionType, func(c call) id {
			result := c.Ptr(0)
			if c.ABI.Arch == cpu.ARM64 {
				result = mem.Addr(c.X[cpu.X8])
			}
			for i, number := range l.numbers() {
				c.Mem.SetU64(result+8*mem.Addr(i), number)
			}
			return result
		}),
		foundation.Def("-isOperatingSystemAtLeastVersion:", "B"+versionType, func(c call) bool {
			at := c.StackArgs()
			if c.ABI.Arch == cpu.ARM64 {
				at = c.Ptr(2)
			}
			return slices.Compare(l.numbers(), []uint64{c.Mem.U64(at), c.Mem.U64(at + 8), c.Mem.U64(at + 16)}) >= 0
		}),
		foundation.Def("-operatingSystemVersionString", "@", text(fmt.Sprintf("Version %v", l.OSVersion))),
	}
}

// frameworkVersion is NSFoundationVersionNumber. Code compares it with the numbers
// of old releases, so that of the first release of each year is near enough.
func (l *Library) frameworkVersion() float64 {
	iOS := l.OSVersion.Major()
	switch platform := l.Plan.Platform.Device(); {
	case iOS >= 26:
	case platform == macho.MacOS && iOS == 10:
		iOS = int(l.numbers()[1]) - 2
	case platform == macho.MacOS:
		iOS += 3
	case platform == macho.WatchOS:
		iOS += 7
	case platform == macho.VisionOS:
		iOS += 16
	}
	const first = 8
	byYear := [...]float64{1140.11, 1240.1, 1348, 1443.13, 1556, 1673.126, 1751.108, 1854, 1946.102, 2048.1, 3038.1, 4040.1}
	return byYear[min(max(iOS-first, 0), len(byYear)-1)]
}

func (l *Library) versionVars() builtin.Vars {
	m := l.Objects.Mem
	number := func() mem.Addr {
		at := m.Heap.Alloc(nil, 8)
		m.SetU64(at, math.Float64bits(l.frameworkVersion()))
		return at
	}
	return builtin.Vars{
		"NSFoundationVersionNumber": number, "kCFCoreFoundationVersionNumber": number,
		// All that matters of an allocator is that this one is not the default.
		"kCFAllocatorNull": l.Foundation.StringConstant("kCFAllocatorNull"),
	}
}

// versionFuncs are those with which @available reads SystemVersion.plist, in code
// from before Xcode 12.
func (l *Library) versionFuncs() []method {
	const stringType = 7
	parse := func(c call) id {
		info, err := bundle.ParseInfo(slices.Clone(c.BytesOf(c.Ptr(1))))
		if err != nil {
			l.Events.Assumed.Emit("CFPropertyListCreateWithData")
			return 0
		}
		return c.Retain(propertyList(c, info.Dictionary))
	}
	return []method{
		foundation.Def("CFDataCreateWithBytesNoCopy", "", func(c call) id { return c.Retain(c.Data(c.Mem.Bytes(c.Ptr(1), c.Arg(2)))) }),
		foundation.Def("CFPropertyListCreateWithData", "", parse),
		foundation.Def("CFPropertyListCreateFromXMLData", "", parse),
		foundation.Def("CFStringGetTypeID", "", constant(stringType)),
		foundation.Def("CFGetTypeID", "", func(c call) int {
			if l.isKind(c, c.Ptr(0), "NSString") {
				return stringType
			}
			l.Events.Assumed.Emit("CFGetTypeID")
			return 1
		}),
	}
}

func (l *Library) isKind(c call, obj id, class string) bool {
	return uint8(c.Send(obj, "isKindOfClass:", l.Objects.ClassNamed(class).Addr())) != 0
}
