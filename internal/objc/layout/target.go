package layout

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/macho"
)

// Target is the layouts that differ between builds of the runtime.
type Target struct {
	Isa    Isa
	Tagged Tagged
	Cache  Cache
	// FastMeta and FastCxxDestructor are the fast flags whose bit depends on the CPU.
	FastMeta, FastCxxDestructor FastFlags
}

// The fast flags of x86-64.
const (
	X86FastMeta          FastFlags = 1 << 0
	X86FastCxxDestructor FastFlags = 1 << 2
)

// NewTarget gives the layouts of the runtime that a program would meet.
func NewTarget(arch cpu.Arch, signsPointers bool, platform macho.Platform) Target {
	if arch == cpu.X86_64 {
		t := Target{Isa: isaX86(), Tagged: taggedLowBit(), Cache: Cache{}, FastMeta: X86FastMeta, FastCxxDestructor: X86FastCxxDestructor}
		if platform.IsSimulator() {
			t.Tagged = taggedHighBit()
		}
		return t
	}
	t := Target{Isa: isaARM64(), Tagged: taggedSplit(), Cache: Cache{ARM64: true}, FastMeta: 1 << 2, FastCxxDestructor: 1 << 0}
	if signsPointers || platform.IsSimulator() {
		t.Isa = isaARM64E()
	}
	return t
}
