package libobjc

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/builtin"
)

func (l *Library) taggedFuncs() builtin.Funcs {
	return builtin.Funcs{
		"_objc_registerTaggedPointerClass": func(t *cpu.Thread) error { return l.rt.RegisterTaggedClass(layout.Tag(t.Arg(0)), classArg(t, 1)) },
		"_objc_getClassForTag":             func(t *cpu.Thread) error { return t.ReturnPtr(l.rt.ClassForTag(layout.Tag(t.Arg(0))).Addr()) },
	}
}

// layoutVars tell debuggers, Swift and inline code how to read an object.
func (l *Library) layoutVars() builtin.Vars {
	shared := func(variable objc.TagVariable) func() mem.Addr {
		return func() mem.Addr { return l.rt.TagVariable(variable) }
	}
	word := func(value uint64) func() mem.Addr {
		return func() mem.Addr {
			variable := l.mem.Heap.AllocHidden(8, 0)
			l.mem.SetU64(variable, value)
			return variable
		}
	}
	const prefix = "objc_debug_taggedpointer_"
	isa, tagged := l.rt.Target.Isa, l.rt.Target.Tagged
	return builtin.Vars{
		"_objc_empty_cache":  l.rt.EmptyCache,
		"_objc_empty_vtable": word(0),

		"objc_debug_isa_class_mask":                   word(isa.ClassMask),
		"objc_debug_isa_magic_mask":                   word(isa.MagicMask),
		"objc_debug_isa_magic_value":                  word(isa.MagicValue),
		"objc_debug_class_rw_data_mask":               word(layout.DataAddress),
		"objc_debug_autoreleasepoolpage_ptr_mask":     word(1<<object.PoolRepeatShift - 1),
		"objc_debug_autoreleasepoolpage_begin_offset": word(object.PoolFirstEntry),

		"objc_debug_tag60_permutations": shared(objc.TagPermutations),
		prefix + "mask":                 shared(objc.TagMask),
		prefix + "obfuscator":           shared(objc.TagObfuscator),
		prefix + "classes":              shared(objc.TagClasses),
		prefix + "slot_shift":           word(uint64(tagged.SlotShift)),
		prefix + "slot_mask":            word(tagged.SlotMask),
		prefix + "payload_lshift":       word(uint64(64 - layout.PayloadBits - tagged.PayloadShift)),
		prefix + "payload_rshift":       word(64 - layout.PayloadBits),
		prefix + "ext_mask":             word(tagged.Marker | uint64(layout.Extended)<<tagged.TagShift),
		prefix + "ext_classes":          shared(objc.TagExtendedClasses),
		prefix + "ext_slot_shift":       word(uint64(tagged.ExtendedShift)),
		prefix + "ext_slot_mask":        word(0xff),
		prefix + "ext_payload_lshift":   word(uint64(64 - layout.ExtendedPayloadBits - tagged.ExtendedPayloadShift)),
		prefix + "ext_payload_rshift":   word(64 - layout.ExtendedPayloadBits),
	}
}
