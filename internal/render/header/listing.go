package header

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/dump"
	"github.com/premain-go/premain/internal/sdk"
)

// Listing writes a whole dump as one header, with each thing declared before its
// use. Swift classes go by their Swift names, which is all that C cannot read.
func Listing(out io.Writer, d *dump.Dump) error {
	if len(d.Images) == 0 {
		return nil
	}
	// The body comes first, since it tells what the preamble must declare.
	l := listing{writer: newWriter(d.Images[0]), catalog: newCatalog(d), declaredIn: map[string]*dump.Image{}}
	for image := range dependenciesFirst(d.Images, l.imagesNeededBy) {
		l.image(image)
	}
	l.flush()
	l.put("// ", signature, "\n\n")
	l.prelude(l.catalog, l.external)
	for _, chunk := range slices.Concat([][]byte{l.text}, l.body) {
		if _, err := out.Write(chunk); err != nil {
			return err
		}
	}
	return nil
}

type listing struct {
	*writer
	*catalog
	body       [][]byte
	declaredIn map[string]*dump.Image
}

const chunkSize = 256 << 10

func (l *listing) flush() {
	l.body, l.text = append(l.body, l.text), make([]byte, 0, chunkSize)
}

// next separates two declarations.
func (l *listing) next() {
	if len(l.text) > chunkSize*15/16 {
		l.flush()
	}
	l.put("\n")
}

func (l *listing) image(image *dump.Image) {
	l.next()
	l.put("#pragma mark - ", remark(image.Name), "\n")
	l.put("// ", remark(origin(image)), "\n")
	l.put("// ", count(len(image.Classes), "class", "classes"), ", ", count(len(image.Categories), "category", "categories"),
		", ", count(len(image.Protocols), "protocol", "protocols"), "\n")
	if image.Encrypted {
		l.put("// Encrypted, as App Store downloads are, so nothing can be read.\n")
	}
	for _, problem := range image.Unreadable {
		l.put("// Unreadable: ", remark(problem), "\n")
	}

	own := l.byImage[image]
	for p := range dependenciesFirst(own.distinctProtocols, func(p *dump.Protocol) (adopted []*dump.Protocol) {
		for _, name := range p.Protocols {
			adopted = append(adopted, own.protocols[name])
		}
		return adopted
	}) {
		l.next()
		l.protocol(p)
		l.needDefinedElsewhere(image, &p.Declaration)
	}
	for c := range dependenciesFirst(pointers(image.Classes), func(c *dump.Class) []*dump.Class {
		return []*dump.Class{own.classes[c.Superclass]}
	}) {
		l.next()
		l.classOnce(c, image)
		l.needDefinedElsewhere(image, &c.Declaration)
	}
	for i := range image.Categories {
		l.next()
		l.category(&image.Categories[i])
		l.needDefinedElsewhere(image, &image.Categories[i].Declaration)
	}
}

// classOnce hides from the compiler a class whose name has been declared.
func (l *listing) classOnce(c *dump.Class, image *dump.Image) {
	first := l.declaredIn[c.Name]
	if first == nil || c.Name == "" {
		l.declaredIn[c.Name] = image
		l.class(c, nil)
		return
	}
	l.put("#if 0 // A duplicate: ", remark(first.Name+" has a class of this name"), "\n")
	l.class(c, nil)
	l.put("#endif\n")
}

// needDefinedElsewhere asks for the forward declaration of each adopted protocol
// that the image does not define.
func (l *listing) needDefinedElsewhere(image *dump.Image, d *dump.Declaration) {
	for _, name := range d.Protocols {
		if l.byImage[image].protocols[name] == nil {
			l.needed.protocols = append(l.needed.protocols, l.name(name))
		}
	}
}

// imagesNeededBy are those that have the image's superclasses, and the classes that it extends.
func (l *listing) imagesNeededBy(image *dump.Image) (needed []*dump.Image) {
	need := func(name string) {
		if _, holder := l.classNamed(name, image); !slices.Contains(needed, holder) {
			needed = append(needed, holder)
		}
	}
	for i := range image.Classes {
		need(image.Classes[i].Superclass)
	}
	for i := range image.Categories {
		need(image.Categories[i].Class)
	}
	return needed
}

func origin(image *dump.Image) string {
	return strings.TrimSuffix(strings.Join([]string{image.Path, image.Arch, image.Platform, image.UUID}, ", "), ", ")
}

func count(n int, one, many string) string { return fmt.Sprint(n, " ", when(n == 1, one, many)) }

// dependenciesFirst yields each item once, after those that it needs. nil is no item.
func dependenciesFirst[T any](items []*T, needs func(*T) []*T) func(yield func(*T) bool) {
	return func(yield func(*T) bool) {
		seen := make(map[*T]bool, len(items))
		var visit func(*T) bool
		visit = func(item *T) bool {
			if item == nil || seen[item] {
				return true
			}
			seen[item] = true
			return !slices.ContainsFunc(needs(item), func(needed *T) bool { return !visit(needed) }) && yield(item)
		}
		for _, item := range items {
			if !visit(item) {
				return
			}
		}
	}
}

func pointers[T any](items []T) []*T {
	list := make([]*T, len(items))
	for i := range items {
		list[i] = &items[i]
	}
	return list
}

// catalog finds the declarations of a dump by name.
type catalog struct {
	byImage map[*dump.Image]*contents
	// holders has the first image that defines each class.
	holders  map[string]*dump.Image
	external []*dump.External
	// inFoundation are the classes that premain's own SDK declares.
	inFoundation map[string]bool
}

// contents are an image's classes and protocols: of several with one name, the first.
type contents struct {
	classes   map[string]*dump.Class
	protocols map[string]*dump.Protocol
	// distinctProtocols leaves out the copies that each member of a static library has.
	distinctProtocols []*dump.Protocol
}

func newCatalog(d *dump.Dump) *catalog {
	c := &catalog{byImage: map[*dump.Image]*contents{}, holders: map[string]*dump.Image{}, external: pointers(d.External)}
	c.inFoundation = sdk.FoundationClasses()
	unnamed := false
	for _, image := range d.Images {
		own := &contents{classes: make(map[string]*dump.Class, len(image.Classes)), protocols: map[string]*dump.Protocol{}}
		for _, class := range slices.Backward(pointers(image.Classes)) {
			own.classes[class.Name] = class
			if len(d.Images) > 1 {
				c.holders[class.Name] = cmp.Or(c.holders[class.Name], image)
			}
		}
		delete(own.classes, "")
		for _, p := range pointers(image.Protocols) {
			if p.Name == "" || own.protocols[p.Name] == nil {
				own.protocols[p.Name], own.distinctProtocols = p, append(own.distinctProtocols, p)
			}
		}
		unnamed = unnamed || slices.ContainsFunc(image.Categories, func(c dump.Category) bool { return c.Class == "" && c.Name != "" })
		c.byImage[image] = own
	}
	delete(c.holders, "")
	if unnamed {
		c.external = append(c.external, &dump.External{Name: unnamedClass})
	}
	return c
}

// classNamed is the class that an image means by a name, and the image that has it.
func (c *catalog) classNamed(name string, from *dump.Image) (*dump.Class, *dump.Image) {
	if class := c.byImage[from].classes[name]; class != nil {
		return class, from
	}
	if holder := c.holders[name]; holder != nil {
		return c.byImage[holder].classes[name], holder
	}
	return nil, nil
}
