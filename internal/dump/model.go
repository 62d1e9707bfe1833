// Package dump copies the classes, categories and protocols of a launched process
// out of its runtime, as plain data that outlives the process.
//
// It realizes nothing and runs no guest code. Names are demangled; types stay
// encoded, for package header to spell in C.
package dump

import "slices"

// Schema is the version of the JSON form. Adding a field does not change it.
const Schema = 1

// Dump is the Objective-C declarations of some images.
type Dump struct {
	Schema int `json:"schema"`
	// Images are in load-list order, without the system's, and each file once.
	Images []*Image `json:"images"`
	// External are the classes that those in Images inherit from or extend, and
	// that are not among them. A superclass precedes its subclasses.
	External []External `json:"external"`
	// Notes tell what was skipped or guessed in the input.
	Notes []string `json:"notes"`
}

// Image is an executable or a library, with one entry for each of its lists'.
type Image struct {
	Name string `json:"name"`
	// Path is relative to the folder of the input.
	Path     string `json:"path"`
	Arch     string `json:"arch"`
	Platform string `json:"platform"`
	UUID     string `json:"uuid,omitempty"`
	// Encrypted says that nothing could be read.
	Encrypted bool `json:"encrypted,omitempty"`

	Classes []Class `json:"classes"`
	// Stubs counts the Swift classes that are built at run time, and so are not in Classes.
	Stubs int `json:"stubs,omitempty"`
	// Categories includes those on Swift class stubs, in __objc_catlist2.
	Categories []Category `json:"categories"`
	Protocols  []Protocol `json:"protocols"`
	// Unreadable tells of lists that were given up.
	Unreadable []string `json:"unreadable,omitempty"`
}

// Declaration is what classes, categories and protocols have in common.
type Declaration struct {
	// Name is empty if it is unreadable.
	Name string `json:"name"`
	// RuntimeName is the mangled name, if it differs.
	RuntimeName string `json:"runtimeName,omitempty"`
	// Address is as in the file, where a disassembler shows it. Like every
	// address, it is given only on request.
	Address uint64 `json:"address,omitempty"`
	// Member is the object file that holds the declaration, in a static library.
	Member string `json:"member,omitempty"`

	// Protocols are those adopted.
	Protocols []string `json:"protocols"`
	// Properties and Methods have those of the class before those of instances.
	// In a merged class, each side is in lookup order.
	Properties []Property `json:"properties"`
	Methods    []Method   `json:"methods"`
	// Unreadable tells of each part that was left out, and why.
	Unreadable []string `json:"unreadable,omitempty"`
}

// Class is a class with its metaclass.
type Class struct {
	Declaration
	// Superclass is empty for a root class.
	Superclass string `json:"superclass,omitempty"`
	// SuperclassMissing says that the superclass is weak-linked and absent, so
	// that this class is nil.
	SuperclassMissing bool   `json:"superclassMissing,omitempty"`
	Swift             bool   `json:"swift,omitempty"`
	InstanceSize      uint32 `json:"instanceSize"`
	Ivars             []Ivar `json:"ivars"`
}

// Category is a category, under its own name.
type Category struct {
	Declaration
	// Class is the one extended. It is empty if no symbol names it.
	Class string `json:"class"`
	// ClassMissing says that the class is nil, so that the runtime ignores the category.
	ClassMissing bool `json:"classMissing,omitempty"`
	// Stub says that the class is a Swift class stub, which is set up on first use.
	Stub bool `json:"stub,omitempty"`

	// mergedInto is the image whose class holds the members too.
	mergedInto string
}

// Protocol is one image's definition of a protocol.
type Protocol struct {
	Declaration
}

// Entry is what methods and properties have in common.
type Entry struct {
	Name string `json:"name"`
	// From is the category that supplied it, in a merged class.
	From *Source `json:"from,omitempty"`
	// Class says that it belongs to the class (+), and not to instances (-).
	Class bool `json:"class,omitempty"`
	// Optional is for the entries of a protocol.
	Optional bool `json:"optional,omitempty"`
	// Shadowed says that an earlier entry has the same name, and is found first.
	Shadowed bool `json:"shadowed,omitempty"`
}

// Source is where a list of a merged class came from.
type Source struct {
	Category string `json:"category"`
	Image    string `json:"image"`
}

// Method is a method, under its selector.
type Method struct {
	Entry
	// Types is the type encoding, such as "v24@0:8@16".
	Types string `json:"types"`
	// ExtendedTypes is a protocol's encoding that also names classes and blocks.
	ExtendedTypes string `json:"extendedTypes,omitempty"`
	// Address is that of the implementation, in the file that holds it.
	Address uint64 `json:"address,omitempty"`
}

// Property is a declared property.
type Property struct {
	Entry
	// Attributes is such as `T@"NSString",C,N,V_name`.
	Attributes string `json:"attributes"`
}

// Ivar is an instance variable.
type Ivar struct {
	Name string `json:"name"`
	// Type is the type encoding. Swift leaves it empty.
	Type string `json:"type"`
	// Offset is the compiler's, unless the launch has realized the class and slid it.
	Offset uint32 `json:"offset"`
	Size   uint32 `json:"size"`
}

// External is a class that is defined outside the dump.
type External struct {
	Name string `json:"name"`
	// Superclass is empty for a root class. For a class that nothing is known
	// of, it is NSObject.
	Superclass string `json:"superclass,omitempty"`
	// Library is the install name of the library that has it, if that is known.
	Library string `json:"library,omitempty"`
	System  bool   `json:"system,omitempty"`
}

// Part is the images of one launch.
type Part struct {
	images []*Image
	// named are the classes that the images refer to, with their superclasses.
	named []External
	Notes []string
}

// Join makes one dump of several launches. An image that they share is taken
// from the first.
func Join(parts ...*Part) *Dump {
	d := &Dump{Schema: Schema, Images: []*Image{}, External: []External{}, Notes: []string{}}
	owners := map[string]*Part{}
	for _, part := range parts {
		first := len(d.Images)
		for _, image := range part.images {
			if owners[image.key()] == nil {
				owners[image.key()] = part
				d.Images = append(d.Images, image)
			}
		}
		for _, image := range d.Images[first:] {
			// A category stays if its class is shown as another launch has it.
			image.Categories = slices.DeleteFunc(image.Categories, func(c Category) bool { return owners[c.mergedInto] == part })
		}
		for _, note := range part.Notes {
			if !slices.Contains(d.Notes, note) {
				d.Notes = append(d.Notes, note)
			}
		}
	}
	d.addExternal(parts)
	return d
}

func (d *Dump) addExternal(parts []*Part) {
	outside := map[string]*External{}
	for _, part := range slices.Backward(parts) {
		for i := range part.named {
			outside[part.named[i].Name] = &part.named[i]
		}
	}
	for _, image := range d.Images {
		for i := range image.Classes {
			delete(outside, image.Classes[i].Name)
		}
	}
	var need func(name string)
	need = func(name string) {
		if class := outside[name]; class != nil {
			delete(outside, name)
			need(class.Superclass)
			d.External = append(d.External, *class)
		}
	}
	for _, image := range d.Images {
		for i := range image.Classes {
			need(image.Classes[i].Superclass)
		}
		for i := range image.Categories {
			need(image.Categories[i].Class)
		}
	}
}

// key tells apart the slices of a file, which two launches may choose differently.
func (image *Image) key() string { return image.Arch + " " + image.Path }

// Damage counts the marks of unreadable parts in the image.
func (image *Image) Damage() int {
	n := len(image.Unreadable)
	for i := range image.Classes {
		n += len(image.Classes[i].Unreadable)
	}
	for i := range image.Categories {
		n += len(image.Categories[i].Unreadable)
	}
	for i := range image.Protocols {
		n += len(image.Protocols[i].Unreadable)
	}
	return n
}
