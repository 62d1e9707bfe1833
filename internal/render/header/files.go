package header

import (
	"context"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/premain-go/premain/internal/dump"
	"github.com/premain-go/premain/internal/outfile"
)

const (
	typesFile      = "_types"
	externalFolder = "_external"
)

// WriteFiles writes a header for each declaration into dir, and tells how many.
// With several images, each has a folder. Each header compiles by itself.
func WriteFiles(ctx context.Context, dir string, d *dump.Dump) (headers int, err error) {
	if len(d.Images) == 0 {
		return 0, nil
	}
	f := &files{
		writer: newWriter(d.Images[0]), catalog: newCatalog(d),
		paths: map[*dump.Declaration]string{}, externalPaths: map[string]string{}, taken: scope{typesFile: 1, externalFolder: 1},
	}
	f.identifiers, f.madeUp = map[string]string{}, scope{}
	f.plan(d)
	return len(f.paths), outfile.WriteAll(ctx, dir, "// "+signature, f.all)
}

type files struct {
	*writer
	*catalog
	all           []outfile.File
	paths         map[*dump.Declaration]string
	externalPaths map[string]string
	taken         scope
}

func (f *files) plan(d *dump.Dump) {
	images := slices.DeleteFunc(slices.Clone(d.Images), func(image *dump.Image) bool {
		return len(image.Classes)+len(image.Categories)+len(image.Protocols) == 0
	})
	for _, image := range images {
		var folder string
		if len(images) > 1 {
			folder = f.taken.take(fileName(image.Name), foldName)
		}
		for _, c := range pointers(image.Classes) {
			f.add(image, &c.Declaration, folder, c.Name, c.Superclass, func() { f.class(c, f.clashingIvars(c, image)) })
		}
		for _, c := range pointers(image.Categories) {
			f.add(image, &c.Declaration, folder, classOf(c)+"+"+c.Name, classOf(c), func() { f.category(c) })
		}
		for _, p := range f.byImage[image].distinctProtocols {
			f.add(image, &p.Declaration, folder, p.Name+"-Protocol", "", func() { f.protocol(p) })
		}
	}
	for _, class := range f.external {
		if f.headerOfClass(class) == inEverySDK(rootHeader) {
			continue
		}
		name := f.newPath(externalFolder, class.Name)
		f.externalPaths[class.Name] = name
		f.all = append(f.all, outfile.File{Name: name, Content: func() string { return f.standInFile(name, class, d.Images) }})
	}
	// This comes last, when every structure has been met.
	f.all = append(f.all, outfile.File{Name: typesFile + ".h", Content: func() string {
		f.put("// ", signature, " What all the headers need.\n\n")
		f.prelude(f.catalog, nil)
		return f.take()
	}})
}

func (f *files) newPath(folder, name string) string {
	return f.taken.take(path.Join(folder, fileName(name)), foldName) + ".h"
}

// add plans the file of a declaration, which needs the class called base.
func (f *files) add(image *dump.Image, d *dump.Declaration, folder, name, base string, write func()) {
	own := f.newPath(folder, name)
	f.paths[d] = own
	f.all = append(f.all, outfile.File{Name: own, Content: func() string {
		write()
		needed := f.needed
		body := f.take()

		f.put("// ", signature, " ", remark(origin(image)), "\n\n")
		f.include(own, typesFile+".h")
		f.include(own, f.pathOfClass(base, image))
		for _, adopted := range d.Protocols {
			if p := f.byImage[image].protocols[adopted]; p != nil {
				f.include(own, f.paths[&p.Declaration])
			} else {
				needed.protocols = append(needed.protocols, f.name(adopted))
			}
		}
		f.paragraph()
		f.forward(needed)
		f.paragraph()
		return f.take() + body
	}})
}

func (f *files) pathOfClass(name string, from *dump.Image) string {
	if class, _ := f.classNamed(name, from); class != nil {
		return f.paths[&class.Declaration]
	}
	return f.externalPaths[name]
}

func (f *files) standInFile(own string, class *dump.External, images []*dump.Image) string {
	f.put("// ", signature, " This class is defined outside the dump.\n\n")
	f.include(own, typesFile+".h")
	f.include(own, f.pathOfClass(class.Superclass, images[0]))
	f.paragraph()
	blocks := &systemBlocks{writer: f.writer, imported: map[string]bool{}}
	blocks.standIn(class, f.headerOfClass(class))
	blocks.close()
	return strings.TrimRight(f.take(), "\n") + "\n"
}

// include imports another of the files, if there is one.
func (f *files) include(from, name string) {
	switch folder := path.Dir(from); {
	case name == "":
		return
	case path.Dir(name) == folder:
		name = path.Base(name)
	case folder != ".":
		name = "../" + name
	}
	f.put(`#import "`, name, "\"\n")
}

// clashingIvars gives other names to the ivars that a superclass has too. That is
// allowed in an @implementation, where they were, but not in an @interface.
func (f *files) clashingIvars(c *dump.Class, image *dump.Image) map[string]string {
	const maxDepth = 100
	own, renamed := map[string]bool{}, map[string]string{}
	for _, ivar := range c.Ivars {
		own[ivar.Name] = ivar.Name != ""
	}
	super := c
	for depth := 0; depth < maxDepth && len(own) > 0; depth++ {
		if super, image = f.classNamed(super.Superclass, image); super == nil {
			break
		}
		for _, ivar := range super.Ivars {
			if own[ivar.Name] {
				renamed[ivar.Name] = identifier(ivar.Name) + "_" + f.name(c.Name)
			}
		}
	}
	return renamed
}

// maxFileName leaves room for a number and a suffix on every file system.
const maxFileName = 120

// fileName is a name that any system takes for one ordinary file.
func fileName(name string) string {
	name = strings.Map(func(r rune) rune {
		if r != '$' && isWordRune(r) || r == '+' || r == '-' || r == '.' {
			return r
		}
		return '_'
	}, name)
	name = strings.ToValidUTF8(name[:min(len(name), maxFileName)], "")
	name = strings.TrimRight(name, ".")
	stem, _, _ := strings.Cut(strings.ToUpper(name), ".")
	isDevice := slices.Contains([]string{"CON", "PRN", "AUX", "NUL"}, stem) ||
		len(stem) == 4 && (stem[:3] == "COM" || stem[:3] == "LPT") && stem[3] >= '0' && stem[3] <= '9'
	if stem == "" || name[0] == '-' || isDevice {
		return "_" + name
	}
	// A folder must not take the name of a header.
	if strings.HasSuffix(foldName(name), ".h") {
		return name + "_"
	}
	return name
}

// foldName is the same for names that a Mac or Windows takes for one file.
func foldName(name string) string { return strings.ToLower(strings.ToUpper(norm.NFD.String(name))) }
