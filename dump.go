package premain

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/dump"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/process"
	"github.com/premain-go/premain/internal/render/header"
)

// The parts of a dump. They are plain data, whose JSON form is what
// premain dump --json prints.
type (
	// Declarations are the classes, categories and protocols of some images.
	Declarations = dump.Dump
	// DumpedImage is the declarations of an executable or a library.
	DumpedImage = dump.Image
	// Declaration is what classes, categories and protocols have in common.
	Declaration = dump.Declaration
	// Class is a class with its metaclass.
	Class = dump.Class
	// Category is a category, under its own name.
	Category = dump.Category
	// Protocol is one image's definition of a protocol.
	Protocol = dump.Protocol
	// Member is what methods and properties have in common.
	Member = dump.Entry
	// MemberSource is the category that gave a merged class a member.
	MemberSource = dump.Source
	// Method is a method, under its selector.
	Method = dump.Method
	// Property is a declared property.
	Property = dump.Property
	// Ivar is an instance variable.
	Ivar = dump.Ivar
	// ExternalClass is a superclass, or an extended class, that is outside the dump.
	ExternalClass = dump.External
)

// DumpOptions say what a dump holds. The zero value is everything, as compiled.
type DumpOptions struct {
	// Classes keeps only the classes, their categories, and the protocols whose
	// names match one of these patterns; Images does so for images. A pattern is a
	// whole name, in which * stands for any text and ? for any character.
	Classes, Images []string
	// Merged gives each class the members of its categories, in lookup order.
	Merged bool
	// Addresses adds those of declarations and implementations, as in the file.
	Addresses bool
}

// Dump loads the paths as [Launch] does, runs none of their code, and copies the
// Objective-C declarations of every image that is not the system's. Libraries that
// a bundle embeds and does not link are included. What is damaged is marked as
// unreadable, and is no error.
func Dump(ctx context.Context, paths []string, options Options, what DumpOptions) (*Declarations, error) {
	options.NoExec = true
	parts, err := eachProcess(ctx, paths, options, func(ctx context.Context, p *process.Process) (*dump.Part, error) {
		var notes []string
		p.Loader.Salvage = func(image *dyld.Image, damage error) {
			notes = append(notes, fmt.Sprintf("%s is damaged, and a device would refuse it: %v", image.Path, damage))
		}
		if err := p.Launch(ctx); err != nil {
			return nil, err
		}
		leftOut := openEmbedded(ctx, p)
		part := dump.Read(p, dump.Options(what))
		part.Notes = slices.Concat(part.Notes, notes, leftOut)
		return part, nil
	})
	if err != nil {
		return nil, err
	}
	return dump.Join(parts...), nil
}

// openEmbedded opens the libraries that the app would have to open itself, and
// tells of those that cannot be.
func openEmbedded(ctx context.Context, p *process.Process) (notes []string) {
	for _, library := range p.Plan.Embedded() {
		err := library.Err
		if err == nil {
			err = p.Open(ctx, library.File)
		}
		if err != nil {
			cause, _, _ := strings.Cut(err.Error(), "\n")
			notes = append(notes, fmt.Sprintf("%s is left out: %s", library.Display, cause))
		}
	}
	return notes
}

// WriteHeader writes declarations as one Objective-C header.
func WriteHeader(w io.Writer, d *Declarations) error { return header.Listing(w, d) }

// WriteHeaders writes a header for each class, category and protocol into dir, and
// tells how many. It writes nothing outside dir, and replaces no file but its own.
func WriteHeaders(ctx context.Context, dir string, d *Declarations) (int, error) {
	return header.WriteFiles(ctx, dir, d)
}
