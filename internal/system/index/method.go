package index

import (
	"iter"
	"sort"
	"strings"

	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/system/index/table"
)

// The index's source folds selectors into identifiers: hitTest:withEvent: is
// hitTestWithEvent, with two arguments. A lookup folds its selector likewise.
// With at most one argument that loses nothing. With more it loses where the
// inner colons were, so that hitTestWith:event: matches too.

// A Method is a public method of a system class.
type Method struct {
	Class         Class // the highest class that declares it
	IsClassMethod bool
	Folded        string
	Arguments     int
	Since         macho.Version // 0 if its header gives none
	Result        Value

	// Types is a type encoding without offsets. It is right about the number of
	// arguments and which are objects, but gives "q" for every Number, "^v" for
	// every pointer and "{?=}" for a rare structure: it is not for comparing.
	Types string

	// Uncertain is set when the class may have no method of exactly this
	// selector: the getter of a Boolean property, which may or may not start
	// with "is"; a method that only a protocol asks for; or a selector whose
	// colons are in unlikely places.
	Uncertain bool
}

// Selector returns the method's selector, if folding has not lost it.
func (m Method) Selector() (string, bool) {
	if m.Arguments > 1 {
		return "", false
	}
	return m.Folded + strings.Repeat(":", m.Arguments), true
}

// Key is what a method shares with the selectors that fold to it.
func (m Method) Key() string { return m.Folded + string([]byte{byte(m.Arguments)}) }

// KeyOf is the [Method.Key] of the methods that a selector may mean.
func KeyOf(selector string) string { return string(table.AppendKey(nil, false, selector)[1:]) }

// Method looks for a method that the class declares and its superclasses do not.
func (c Class) Method(selector string, isClassMethod bool) (Method, bool) {
	var buffer [128]byte
	key := table.AppendKey(buffer[:0], isClassMethod, selector)
	first, count := int(c.word(table.ClassFirstMethod)), int(c.word(table.ClassMethodCount))
	i := sort.Search(count, func(i int) bool { return keyAt(first+i) >= string(key) })
	if i == count || keyAt(first+i) != string(key) || key[len(key)-1] > 0 && !strings.HasSuffix(selector, ":") {
		return Method{}, false
	}
	m := c.methodAt(first + i)
	m.Uncertain = m.Uncertain || !isConventional(selector)
	return m, true
}

// Lookup looks for a method as a message would: in the class, in its
// superclasses and, for a class method, among the root's instance methods.
func (c Class) Lookup(selector string, isClassMethod bool) (Method, bool) {
	for {
		if m, ok := c.Method(selector, isClassMethod); ok {
			return m, true
		}
		super, ok := c.Superclass()
		switch {
		case ok:
			c = super
		case isClassMethod:
			isClassMethod = false
		default:
			return Method{}, false
		}
	}
}

// Methods yields what [Class.Method] can find, class methods first.
func (c Class) Methods() iter.Seq[Method] {
	return func(yield func(Method) bool) {
		for i := range int(c.word(table.ClassMethodCount)) {
			if !yield(c.methodAt(int(c.word(table.ClassFirstMethod)) + i)) {
				return
			}
		}
	}
}

func keyAt(i int) string { return file().Text(table.Methods, i*table.MethodWords+table.MethodKey) }

func (c Class) methodAt(i int) Method {
	record, key := i*table.MethodWords, keyAt(i)
	value := file().Word(table.Methods, record+table.MethodValue)
	return Method{
		Class:         c,
		IsClassMethod: key[0] == '+',
		Folded:        key[1 : len(key)-1],
		Arguments:     int(key[len(key)-1]),
		Since:         macho.Version(file().Word(table.Methods, record+table.MethodSince)),
		Result:        valueOf(value),
		Types:         file().Text(table.Methods, record+table.MethodTypes),
		Uncertain:     value&table.Uncertain != 0,
	}
}

// isConventional reports whether a selector's inner colons are where Cocoa's
// naming rules put them: after a noun, and before a lower-case word or an acronym.
func isConventional(selector string) bool {
	for {
		part, rest, _ := strings.Cut(selector, ":")
		if rest == "" {
			return true
		}
		for _, preposition := range [...]string{"And", "At", "By", "For", "From", "In", "Of", "On", "To", "Using", "With"} {
			if strings.HasSuffix(part, preposition) {
				return false
			}
		}
		if rest[0] == ':' || isUpper(rest[0]) && (len(rest) < 2 || !isUpper(rest[1])) {
			return false
		}
		selector = rest
	}
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
