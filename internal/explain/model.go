// Package explain tells all that a launched process knows of one class, or of one
// method. It realizes nothing and runs no guest code: of a class that is still
// lazy, it says what realizing it will do.
package explain

import (
	"reflect"
	"slices"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/report"
)

// Schema is the version of the JSON form. Adding a field does not change it.
const Schema = 1

// Explanation is what the launches that know a name have to say of it.
type Explanation struct {
	Schema   int       `json:"schema"`
	Name     string    `json:"name"`
	Launches []*Launch `json:"launches"`
}

// Launch is the answer of one process. It has either Classes or Lookups.
type Launch struct {
	Root string `json:"root"`
	// SameIn are the other launches that give this answer.
	SameIn   []string `json:"sameIn,omitempty"`
	Arch     string   `json:"arch"`
	Platform string   `json:"platform"`
	// Executed says that the initializers were run, so that their hooks are known.
	Executed bool `json:"executed"`
	// Classes are all those of the name, beginning with the one that holds it.
	Classes []*Class `json:"classes,omitempty"`
	// Lookups has one for each class of the name that responds to the selector.
	Lookups []*Lookup `json:"lookups,omitempty"`
}

// Kind is where a class came from.
type Kind string

// The kinds of class.
const (
	Compiled Kind = "compiled"
	// Created is made at run time.
	Created Kind = "created"
	// Builtin is the system's, as premain implements it.
	Builtin Kind = "builtin"
	// System is a placeholder for one of Apple's.
	System Kind = "system"
	// Missing is a placeholder for one that a missing library should have supplied.
	Missing Kind = "missing"
	// Absent is known only by its categories: a Swift class stub, or a weak import that is nil.
	Absent Kind = "absent"
)

// Ref names a class.
type Ref struct {
	Name string `json:"name"`
	// Image is the name of the image that has, or should have, the class.
	Image    string `json:"image,omitempty"`
	Kind     Kind   `json:"kind"`
	Realized bool   `json:"realized"`
	Swift    bool   `json:"swift,omitempty"`
	// Meta says that its metaclass is meant.
	Meta bool `json:"meta,omitempty"`
}

// Class is one class, with its metaclass.
type Class struct {
	Ref
	RuntimeName string `json:"runtimeName,omitempty"`
	// Path is the image's, and Member the object file in a static library.
	Path   string `json:"path,omitempty"`
	Member string `json:"member,omitempty"`
	// Address is as in the file.
	Address uint64 `json:"address,omitempty"`
	// MissingSuperclass is the weak-linked one whose absence makes this class nil.
	MissingSuperclass string `json:"missingSuperclass,omitempty"`

	// Realization is nil for a class that is still lazy.
	Realization *report.Realized `json:"realization,omitempty"`
	Initialized bool             `json:"initialized"`
	// CreatedBy is the initializer that made it.
	CreatedBy string `json:"createdBy,omitempty"`
	// Loads are its own +load and its categories', in call order.
	Loads []Load `json:"loads,omitempty"`

	// Superclasses begin with the nearest. Metaclasses is the chain that a class
	// method is sought in: it begins with its own, and ends with the root class.
	Superclasses []Ref    `json:"superclasses"`
	Metaclasses  []Ref    `json:"metaclasses"`
	Subclasses   []string `json:"subclasses,omitempty"`
	Protocols    []string `json:"protocols,omitempty"`

	Layout   Layout `json:"layout"`
	Instance Side   `json:"instance"`
	Class    Side   `json:"class"`
	// Hooks are the swizzled methods of both sides.
	Hooks []report.Hook `json:"hooks,omitempty"`
	// Unreadable tells of each part that was left out, and why.
	Unreadable []string `json:"unreadable,omitempty"`
}

// Load is a +load method.
type Load struct {
	Name  string `json:"name"`
	Image string `json:"image"`
	// Position counts from 1 among the launch's initializers.
	Position int           `json:"position"`
	Outcome  event.Outcome `json:"outcome"`
}

// Layout is where the ivars lie, or will once the class is realized.
type Layout struct {
	// Start is the superclass's size as the compiler knew it, and SuperclassSize as it is.
	Start          uint32 `json:"start"`
	SuperclassSize uint32 `json:"superclassSize"`
	// Slide is how far the ivars move because of that.
	Slide uint32 `json:"slide"`
	// Size is an instance's, after the slide and rounded up to a word.
	Size uint32 `json:"size"`
	// AssumedBecause is a class in the chain whose size on a device is not known.
	AssumedBecause string `json:"assumedBecause,omitempty"`
	Ivars          []Ivar `json:"ivars"`
}

// Ivar is an instance variable, with its offset before and after the slide.
type Ivar struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Size     uint32 `json:"size"`
	Compiled uint32 `json:"compiled"`
	Offset   uint32 `json:"offset"`
}

// Side is the class or its metaclass.
type Side struct {
	// RO is nil for a placeholder. RW comes with realization, and RWE with the
	// first change to the lists.
	RO  *RO  `json:"ro,omitempty"`
	RW  *RW  `json:"rw,omitempty"`
	RWE *RWE `json:"rwe,omitempty"`
	// Lists are in lookup order.
	Lists []List `json:"methodLists"`
}

// RO is what the compiler knew of a class (class_ro_t).
type RO struct {
	Flags      []string `json:"flags"`
	Methods    int      `json:"methods"`
	Ivars      int      `json:"ivars"`
	Properties int      `json:"properties"`
	Protocols  int      `json:"protocols"`
}

// RW is what the runtime keeps for a realized class (class_rw_t).
type RW struct {
	Flags []string `json:"flags"`
}

// RWE counts the lists of a class that has been changed (class_rw_ext_t).
type RWE struct {
	MethodLists   int `json:"methodLists"`
	PropertyLists int `json:"propertyLists"`
	ProtocolLists int `json:"protocolLists"`
}

// Source is where a method list came from.
type Source string

// The sources of methods.
const (
	Own      Source = "class"
	Category Source = "category"
	// Added is by class_addMethod and its kin.
	Added Source = "added"
	// Assumed is a method that Apple's headers declare, or that an initializer took to exist.
	Assumed Source = "system"
)

// List is methods from one source.
type List struct {
	Source   Source   `json:"source"`
	Category string   `json:"category,omitempty"`
	Image    string   `json:"image,omitempty"`
	Methods  []Method `json:"methods"`
}

// Method is one definition of a selector.
type Method struct {
	// Name is such as "-[UIView(Track) layoutSubviews]".
	Name     string `json:"name"`
	Selector string `json:"selector"`
	Source   Source `json:"source"`
	Image    string `json:"image,omitempty"`
	Types    string `json:"types,omitempty"`
	// Address is that of the code it was compiled with, as in the file.
	Address uint64 `json:"address,omitempty"`
	// Now is the code that it has been given at run time, and AddedBy the
	// initializer that added it.
	Now     *report.Implementation `json:"now,omitempty"`
	AddedBy string                 `json:"addedBy,omitempty"`

	// ShadowedBy is the method of the same class that is found instead, so that
	// no message reaches this one. Shadows are those that this one hides so.
	ShadowedBy *MethodRef  `json:"shadowedBy,omitempty"`
	Shadows    []MethodRef `json:"shadows,omitempty"`
	// Overrides is the inherited method, which super still reaches.
	Overrides *MethodRef `json:"overrides,omitempty"`

	// isBuiltin says that it stands for one of Apple's.
	isBuiltin bool
}

// MethodRef names a method.
type MethodRef struct {
	Name  string `json:"name"`
	Image string `json:"image,omitempty"`
}

// Lookup is the way of one message.
type Lookup struct {
	// Method is the message, such as "-[Button layoutSubviews]".
	Method string `json:"method"`
	// Path is the whole chain, also past the winner.
	Path []Step `json:"path"`
	// Winner is nil if nothing that is known responds.
	Winner *Method `json:"winner"`
	// Unseen are Apple's classes that are searched before the winner, and may override it.
	Unseen []string `json:"unseen,omitempty"`
	// Hook is the winner's chain, if it was swizzled. Swizzles are those that
	// touched the selector anywhere on the path, in order.
	Hook     *report.Hook     `json:"hook,omitempty"`
	Swizzles []report.Swizzle `json:"swizzles,omitempty"`
	// Unreadable tells of each part that was left out, and why.
	Unreadable []string `json:"unreadable,omitempty"`
}

// Step is a class or a metaclass on a lookup path.
type Step struct {
	Ref
	// Lists counts those that are searched.
	Lists int `json:"lists"`
	// Methods are its definitions of the selector. Only the first can be found.
	Methods []Method `json:"methods"`
}

// Join makes one explanation of the answers of several launches.
func Join(name string, answers []*Launch) *Explanation {
	e := &Explanation{Schema: Schema, Name: name}
	for _, answer := range answers {
		i := slices.IndexFunc(e.Launches, func(l *Launch) bool {
			return reflect.DeepEqual(l.Classes, answer.Classes) && reflect.DeepEqual(l.Lookups, answer.Lookups)
		})
		if i < 0 {
			e.Launches = append(e.Launches, answer)
		} else {
			e.Launches[i].SameIn = append(e.Launches[i].SameIn, answer.Root)
		}
	}
	return e
}
