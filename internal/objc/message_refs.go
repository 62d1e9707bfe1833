package objc

import (
	"strings"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// repairMessageRefs is fixupMessageRef. Old x86-64 compilers sent some messages
// through a pair of function and selector, whose function was objc_msgSend_fixup
// or a variant. Each becomes the variant's "_fixedup" form, which sends the
// pair's selector, or the entry point that short-cuts that selector.
func (rt *Runtime) repairMessageRefs(_ *cpu.Thread, batch []*Image) error {
	if rt.Machine.ABI.Arch != cpu.X86_64 {
		return nil
	}
	const pairSize = 16
	return rt.eachSlot(batch, messageRefs, func(img *Image, slot mem.Addr) error {
		if (slot-img.Sections[messageRefs].Start)%pairSize != 0 {
			return nil
		}
		sel := rt.uniqueSel(rt.Mem.Ptr(slot+8), img.IsBundle)
		rt.Mem.SetPtr(slot+8, mem.Addr(sel))
		if trap := rt.Machine.TrapAt(rt.Mem.Ptr(slot)); trap != nil && strings.HasSuffix(trap.Name, "_fixup") {
			rt.Mem.SetPtr(slot, rt.System.Symbol(repairedEntry(trap.Name, sel.Name(rt.Mem))))
		}
		return nil
	})
}

func repairedEntry(fixup, selector string) string {
	if fixup == "objc_msgSend_fixup" {
		switch selector {
		case "alloc", "retain", "release", "autorelease":
			return "objc_" + selector
		case "allocWithZone:":
			return "objc_allocWithZone"
		}
	}
	return strings.TrimSuffix(fixup, "_fixup") + "_fixedup"
}
