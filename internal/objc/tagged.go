package objc

import (
	"encoding/binary"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// tagTables is where tagged pointers find their classes. It lies in guest
// memory, with the variables from which client code makes such pointers inline.
type tagTables struct{ base mem.Addr }

// TagVariable is an offset in that memory.
type TagVariable mem.Addr

// The variables, which libobjc exports as objc_debug_taggedpointer_ and a suffix.
const (
	TagClasses         TagVariable = 0
	TagExtendedClasses TagVariable = TagClasses + 16*8
	TagMask            TagVariable = TagExtendedClasses + 256*8
	TagObfuscator      TagVariable = TagMask + 8
	TagPermutations    TagVariable = TagObfuscator + 8
	tagTablesSize                  = TagPermutations + 8
)

// TagVariable is a variable's address. It may be asked before Init; the values
// are there once the first images are mapped.
func (rt *Runtime) TagVariable(variable TagVariable) mem.Addr {
	if rt.tags.base == 0 {
		rt.tags.base = rt.alloc(uint64(tagTablesSize))
	}
	return rt.tags.base + mem.Addr(variable)
}

// initTaggedPointers is initializeTaggedPointerObfuscator.
func (rt *Runtime) initTaggedPointers() {
	tagged := &rt.Target.Tagged
	if rt.Options.On(DisableTaggedPointers) {
		tagged.Marker = 0
	}
	if !rt.Options.On(DisableTagObfuscation) && !rt.Program.PredatesAutumn(2018) {
		var random [16]byte
		rt.Machine.Sched.Random(random[:])
		tagged.Obfuscate(binary.LittleEndian.Uint64(random[:]), binary.LittleEndian.Uint64(random[8:]))
	}
	rt.Mem.SetU64(rt.TagVariable(TagMask), tagged.Marker)
	rt.Mem.SetU64(rt.TagVariable(TagObfuscator), tagged.Obfuscator)
	copy(rt.Mem.Writable(rt.TagVariable(TagPermutations), 8), tagged.Permutation[:])
}

func (rt *Runtime) classOfTagged(word uint64) layout.Class {
	tagged := &rt.Target.Tagged
	slot := rt.TagVariable(TagClasses) + mem.Addr(8*tagged.Slot(word))
	if tag, _ := tagged.Open(word); tag > layout.Extended {
		if cls := rt.Mem.Ptr(rt.tagSlot(tag)); cls != 0 {
			return layout.Class(cls)
		}
	}
	return layout.Class(rt.Mem.Ptr(slot))
}

func (rt *Runtime) tagSlot(tag layout.Tag) mem.Addr {
	tagged := &rt.Target.Tagged
	word := tagged.Make(tag, 0)
	if tag > layout.Extended {
		return rt.TagVariable(TagExtendedClasses) + mem.Addr(8*tagged.ExtendedSlot(word))
	}
	return rt.TagVariable(TagClasses) + mem.Addr(8*tagged.Slot(word))
}

// ClassForTag is _objc_getClassForTag.
func (rt *Runtime) ClassForTag(tag layout.Tag) layout.Class {
	if tag == layout.Extended || tag > layout.LastTag || rt.Target.Tagged.Marker == 0 {
		return 0
	}
	return layout.Class(rt.Mem.Ptr(rt.tagSlot(tag)))
}

// RegisterTaggedClass is _objc_registerTaggedPointerClass. A class of 0 frees the tag.
func (rt *Runtime) RegisterTaggedClass(tag layout.Tag, cls layout.Class) error {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	if rt.Target.Tagged.Marker == 0 {
		return rt.Fatalf("tagged pointers are disabled")
	}
	if tag == layout.Extended || tag > layout.LastTag {
		return rt.Fatalf("tag index %d is invalid", tag)
	}
	if old := rt.ClassForTag(tag); cls != 0 && old != 0 && old != cls {
		return rt.Fatalf("tag index %d used for two different classes (was %v %s, now %v %s)",
			tag, old.Addr(), rt.Name(old), cls.Addr(), rt.Name(cls))
	}
	rt.Mem.SetPtr(rt.tagSlot(tag), cls.Addr())
	if tag > layout.Extended {
		rt.Mem.SetPtr(rt.tagSlot(layout.Extended), rt.classes.named["__NSUnrecognizedTaggedPointer"].Addr())
	}
	return nil
}
