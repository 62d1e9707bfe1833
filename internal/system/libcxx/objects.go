package libcxx

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// Objects is Objective-C's share in exceptions. What it throws is a block of
// memory that holds the object, and after it a type info.
type Objects struct {
	// IsType reports whether a type info describes a class or id.
	IsType func(typeInfo mem.Addr) bool
	// Catches reports whether a clause with such a type info takes an object.
	Catches func(t *cpu.Thread, typeInfo, object mem.Addr) (bool, error)
	// Destroy is called when the last handler is done with a thrown object.
	Destroy func(t *cpu.Thread, object mem.Addr) error
	// Leaving is called for each Objective-C frame that the second phase reaches.
	Leaving func(t *cpu.Thread, frame Extent) error
	// Uncaught is called when the default terminate handler finds an object.
	Uncaught func(t *cpu.Thread, object mem.Addr) error
}

// SetObjects connects the Objective-C runtime, before guest code runs.
func (r *Runtime) SetObjects(objects Objects) { r.objects = objects }

func (r *Runtime) isObjectType(info typeInfo) bool {
	return r.objects.IsType != nil && r.objects.IsType(info.at)
}

// ThrowObject throws an object, whose type info is made of vtable, name and class.
// The calling built-in returns the result.
func (r *Runtime) ThrowObject(t *cpu.Thread, object, vtable, name, class mem.Addr) error {
	block := r.allocateException(t, 32)
	r.setWords(block, object, vtable, name, class)
	return r.throw(t, block, block+8, 0)
}

// Extent identifies one activation of a @try: its frame, and its landing pad.
type Extent struct{ SP, Pad mem.Addr }

// Extent is that of the call that the frame is making.
func (f *Frame) Extent() Extent { return Extent{SP: f.SP(), Pad: f.Site.Call.Pad} }

// NearestTry finds the closest caller of the present built-in that is Objective-C
// code within a @try.
func (r *Runtime) NearestTry(t *cpu.Thread) (Extent, bool) {
	var found Extent
	// The visit returns no error, and a stack that cannot be walked has no @try.
	_ = r.eachCaller(t, func(f *Frame) (bool, error) {
		if language, _ := f.Language(t.Machine); language == ObjectiveC && len(f.Site.Call.Clauses) > 0 {
			found = f.Extent()
		}
		return found.SP == 0, nil
	})
	return found, found.SP != 0
}
