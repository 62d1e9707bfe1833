// Package header writes a dump as Objective-C: one declaration, a listing of all,
// or a file for each.
//
// It spells each type so that clang encodes it the same way again. What cannot
// be declared, such as .cxx_destruct or a method that another hides, is written
// as a comment, so that nothing is left out and the whole still compiles.
package header

import (
	"strings"

	"github.com/premain-go/premain/internal/dump"
)

// Printer writes declarations one at a time, each to be read by itself: with no
// imports, and with no definitions of the named structures.
type Printer struct{ w *writer }

// NewPrinter makes a printer for the declarations of an image.
func NewPrinter(image *dump.Image) Printer {
	w := newWriter(image)
	w.alone = true
	return Printer{w}
}

// Class is the @interface of a class.
func (p Printer) Class(c *dump.Class) string {
	p.w.class(c, nil)
	return p.w.take()
}

// Category is the @interface of a category.
func (p Printer) Category(c *dump.Category) string {
	p.w.category(c)
	return p.w.take()
}

// Method is the declaration of a method, on one line and with no semicolon.
func (p Printer) Method(m *dump.Method) string {
	p.w.method(m, nil)
	return strings.TrimRight(strings.TrimPrefix(p.w.take(), "// "), ";\n")
}

// Ivar is the declaration of an ivar, on one line and with no semicolon.
func (p Printer) Ivar(name, encoded string) string {
	return strings.Join(strings.Fields(p.w.variable(encoded, false).of(name)), " ")
}
