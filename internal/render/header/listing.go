package header

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/premain-go/premain/internal/dump"
)

// Listing writes a whole dump as one header, with each thing declared before its
// use. Swift classes go by their Swift names, which is all that C cannot read.
func Listing(out io.Writer, d *dump.Dump) error {
	if len(d.Images) == 0 {
		return nil
	}
	l := listing{writer: newWriter(d.Images[0]), catalog: newCatalog(d), declaredIn: map[string]*dump.Image{}}
	for image := range dependenciesFirst(d.Images, l.imagesNeededBy) {
		l.plan(image)
	}
	l.text = make([]byte, 0, bufferSize)
	l.put("// ", signature, "\n\n")
	l.prelude(l.catalog, l.external)
	if _, err := out.Write(l.text); err != nil {
		return err
	}
	return l.write(out)
}

// listing is written in two passes. The first spells every type, and so learns
// what the prelude must declare. The second only looks them up, on all cores.
type listing struct {
	*writer
	*catalog
	paragraphs []func(*writer)
	declaredIn map[string]*dump.Image
}

// bufferSize holds most batches, since growing a buffer makes garbage.
const bufferSize = 128 << 10

func (l *listing) write(out io.Writer) error {
	const batchSize = 64
	writers := make([]*writer, runtime.GOMAXPROCS(0))
	for i := range writers {
		writers[i] = l.reader()
		writers[i].text = make([]byte, 0, bufferSize)
	}
	for round := range slices.Chunk(l.paragraphs, batchSize*len(writers)) {
		var group sync.WaitGroup
		batches := slices.Collect(slices.Chunk(round, batchSize))
		for i, batch := range batches {
			group.Go(func() {
				w := writers[i]
				w.text = w.text[:0]
				for _, write := range batch {
					w.put("\n")
					write(w)
				}
			})
		}
		group.Wait()
		for _, w := range writers[:len(batches)] {
			if _, err := out.Write(w.text); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *listing) plan(image *dump.Image) {
	own := l.byImage[image]
	add := func(d *dump.Declaration, write func(*writer)) {
		l.spellMembers(d)
		for _, name := range d.Protocols {
			if own.protocols[name] == nil {
				l.needed.protocols = append(l.needed.protocols, l.name(name))
			}
		}
		l.paragraphs = append(l.paragraphs, write)
	}
	l.paragraphs = append(l.paragraphs, func(w *writer) { w.banner(image) })

	for p := range dependenciesFirst(own.distinctProtocols, func(p *dump.Protocol) (adopted []*dump.Protocol) {
		for _, name := range p.Protocols {
			adopted = append(adopted, own.protocols[name])
		}
		return adopted
	}) {
		add(&p.Declaration, func(w *writer) { w.protocol(p) })
	}
	for c := range dependenciesFirst(pointers(image.Classes), func(c *dump.Class) []*dump.Class {
		return []*dump.Class{own.classes[c.Superclass]}
	}) {
		for i := range c.Ivars {
			l.typeOfIvar(c, &c.Ivars[i])
		}
		first := l.declaredIn[c.Name]
		if first == nil && c.Name != "" {
			l.declaredIn[c.Name] = image
		}
		add(&c.Declaration, func(w *writer) { w.classOrDuplicate(c, first) })
	}
	for _, c := range pointers(image.Categories) {
		add(&c.Declaration, func(w *writer) { w.category(c) })
	}
}

func (w *writer) banner(image *dump.Image) {
	w.put("#pragma mark - ", remark(image.Name), "\n")
	w.put("// ", remark(origin(image)), "\n")
	w.put("// ", count(len(image.Classes), "class", "classes"), ", ", count(len(image.Categories), "category", "categories"),
		", ", count(len(image.Protocols), "protocol", "protocols"), "\n")
	if image.Stubs > 0 {
		w.put("// Not shown: ", count(image.Stubs, "Swift class stub", "Swift class stubs"), ", which Swift builds at run time.\n")
	}
	if image.Encrypted {
		w.put("// Encrypted, as App Store downloads are, so nothing can be read.\n")
	}
	for _, problem := range image.Unreadable {
		w.put("// Unreadable: ", remark(problem), "\n")
	}
}

// classOrDuplicate hides a class from the compiler if an image has declared its name first.
func (w *writer) classOrDuplicate(c *dump.Class, first *dump.Image) {
	if first == nil {
		w.class(c, nil)
		return
	}
	w.put("#if 0 // A duplicate: ", remark(first.Name+" has a class of this name"), "\n")
	w.class(c, nil)
	w.put("#endif\n")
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
