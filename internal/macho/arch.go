package macho

import "fmt"

// An Arch is a CPU type and subtype, without the variants that do not matter
// to a loader: capability bits, arm64's V8 subtype and arm64e's ABI version.
// The zero Arch means none.
type Arch uint64

const (
	cpu64      = 0x01000000
	cpuI386    = 7
	cpuX86_64  = cpuI386 | cpu64
	cpuARM     = 12
	cpuARM64   = cpuARM | cpu64
	cpuARM6432 = cpuARM | 0x02000000
	cpuPPC     = 18
	cpuAny     = 0xffffffff

	subtypeMask = 0x00ffffff
)

// The first four are supported; the others exist to be named in messages.
const (
	ARM64   Arch = cpuARM64 << 32
	ARM64E  Arch = cpuARM64<<32 | 2
	X86_64  Arch = cpuX86_64<<32 | 3
	X86_64H Arch = cpuX86_64<<32 | 8

	I386     Arch = cpuI386<<32 | 3
	ARMv6    Arch = cpuARM<<32 | 6
	ARMv7    Arch = cpuARM<<32 | 9
	ARMv7s   Arch = cpuARM<<32 | 11
	ARMv7k   Arch = cpuARM<<32 | 12
	ARM64_32 Arch = cpuARM6432<<32 | 1
	PPC      Arch = cpuPPC << 32
	PPC64    Arch = (cpuPPC | cpu64) << 32
)

var archNames = [...]struct {
	arch Arch
	name string
}{
	{ARM64, "arm64"}, {ARM64E, "arm64e"}, {X86_64, "x86_64"}, {X86_64H, "x86_64h"},
	{I386, "i386"}, {ARMv6, "armv6"}, {ARMv7, "armv7"}, {ARMv7s, "armv7s"}, {ARMv7k, "armv7k"},
	{ARM64_32, "arm64_32"}, {PPC, "ppc"}, {PPC64, "ppc64"},
}

func archOf(cpu, subtype uint32) Arch {
	subtype &= subtypeMask
	switch {
	case cpu == cpuARM64 && subtype == 1:
		return ARM64
	case cpu == cpuARM6432:
		return ARM64_32
	case cpu&^cpu64 == cpuPPC:
		subtype = 0
	}
	return Arch(cpu)<<32 | Arch(subtype)
}

// ParseArch is the inverse of [Arch.String].
func ParseArch(name string) (Arch, error) {
	for _, a := range archNames {
		if a.name == name {
			return a.arch, nil
		}
	}
	return 0, fmt.Errorf("unknown architecture %q (want arm64, arm64e, x86_64 or x86_64h)", name)
}

func (a Arch) String() string {
	for _, known := range archNames {
		if known.arch == a {
			return known.name
		}
	}
	return fmt.Sprintf("cpu(%#x,%#x)", a.CPU(), a.Subtype())
}

// CPU is the header's cputype.
func (a Arch) CPU() uint32 { return uint32(a >> 32) }

// Subtype is the header's cpusubtype, without capability bits.
func (a Arch) Subtype() uint32 { return uint32(a) }

// IsARM64 reports arm64 and arm64e.
func (a Arch) IsARM64() bool { return a.CPU() == cpuARM64 }

// IsX86_64 reports x86_64 and x86_64h.
func (a Arch) IsX86_64() bool { return a.CPU() == cpuX86_64 }

// Supported reports whether images of this architecture can be loaded.
func (a Arch) Supported() bool { return a.IsARM64() || a.IsX86_64() }

// PageSize is the size of a page on the architecture's devices.
func (a Arch) PageSize() uint64 {
	if a.IsARM64() || a == ARM64_32 {
		return 0x4000
	}
	return 0x1000
}

// MarshalText returns the architecture's name.
func (a Arch) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText accepts what [ParseArch] does.
func (a *Arch) UnmarshalText(text []byte) (err error) {
	*a, err = ParseArch(string(text))
	return err
}
