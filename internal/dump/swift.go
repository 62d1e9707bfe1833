package dump

// Swift gives the runtime its names in a prefix mangling: the kinds of the nested
// types from the innermost out, then the module, then the names from the
// outermost in. _TtCV4Shop4Cart4Line is the class Line in the struct Shop.Cart.
// Symbols have a newer, postfix form: $s4Shop4CartV4LineCN.

import (
	"strconv"
	"strings"
)

// Demangle is the name that Swift's authors use for a class or a protocol. Unlike
// the runtime, it also decodes nested and private ones. Any other name is
// returned as it is.
func Demangle(mangled string) string {
	rest, ok := strings.CutPrefix(mangled, "_Tt")
	if !ok {
		return mangled
	}
	d := demangler{rest: rest}
	var name string
	if d.accept("P") {
		name = d.context(0) + "." + d.declaration()
		d.failed = d.failed || !d.accept("_")
	} else {
		name = d.nominal(0)
	}
	if d.failed || d.rest != "" {
		return mangled
	}
	return name
}

type demangler struct {
	rest   string
	failed bool
	// words are those of earlier identifiers, to which a symbol may refer.
	words []string
}

const (
	nominalKinds = "CVO" // class, struct, enum
	maxNesting   = 32
)

func (d *demangler) accept(prefix string) (found bool) {
	d.rest, found = strings.CutPrefix(d.rest, prefix)
	return found
}

func (d *demangler) nextIn(set string) bool {
	return d.rest != "" && strings.IndexByte(set, d.rest[0]) >= 0
}

func (d *demangler) nominal(depth int) string {
	if !d.nextIn(nominalKinds) || depth > maxNesting {
		d.failed = true
		return ""
	}
	d.rest = d.rest[1:]
	return d.context(depth+1) + "." + d.declaration()
}

func (d *demangler) context(depth int) string {
	switch {
	case d.nextIn(nominalKinds):
		return d.nominal(depth)
	case d.accept("E"):
		// An extension: the module that has it, then the type that it extends.
		d.counted()
		return d.nominal(depth)
	case d.accept("s"):
		return "Swift"
	case d.accept("So"):
		return "__C"
	}
	return d.counted()
}

// declaration is a name. A private one carries a hash of its file, without which
// two would look the same.
func (d *demangler) declaration() string {
	if d.accept("P") {
		file := d.counted()
		return "(" + d.counted() + " in " + file + ")"
	}
	return d.counted()
}

// counted is a length and that many bytes.
func (d *demangler) counted() string {
	text := strings.TrimLeft(d.rest, "0123456789")
	n, err := strconv.Atoi(d.rest[:len(d.rest)-len(text)])
	if err != nil || d.rest[0] == '0' || n > len(text) {
		d.failed, d.rest = true, ""
		return ""
	}
	d.rest = text[n:]
	return text[:n]
}

// demangleSymbol is the class whose metadata (N) or stub (Ms, Mt) a Swift symbol
// is. A Swift symbol of another shape is returned as it is, and any other as "".
func demangleSymbol(symbol string) string {
	rest, ok := strings.CutPrefix(symbol, "$s")
	if !ok {
		return ""
	}
	d := demangler{rest: rest}
	name := "Swift"
	if !d.accept("s") {
		name = d.identifier()
	}
	for !d.failed && d.rest != "N" && d.rest != "Ms" && d.rest != "Mt" {
		name += "." + d.identifier()
		if d.failed = d.failed || !d.nextIn(nominalKinds); !d.failed {
			d.rest = d.rest[1:]
		}
	}
	if d.failed {
		return symbol
	}
	return name
}

// identifier is counted text or, after a 0, a mix of that and letters that stand
// for earlier words. A capital is the last such letter.
func (d *demangler) identifier() string {
	if !d.accept("0") {
		return d.literal()
	}
	var name string
	for !d.failed {
		if d.rest == "" || d.rest[0] <= '9' {
			name += d.literal()
			continue
		}
		letter := d.rest[0]
		index := int(letter|0x20) - 'a'
		if d.failed = index < 0 || index >= len(d.words); d.failed {
			break
		}
		if name, d.rest = name+d.words[index], d.rest[1:]; letter <= 'Z' {
			if !d.accept("0") {
				name += d.literal()
			}
			break
		}
	}
	return name
}

// literal is counted text, whose words of two letters or more are remembered.
func (d *demangler) literal() string {
	text, start := d.counted(), -1
	isUpper := func(i int) bool { return text[i] >= 'A' && text[i] <= 'Z' }
	for i := 0; i <= len(text); i++ {
		if start >= 0 && (i == len(text) || text[i] == '_' || isUpper(i) && !isUpper(i-1)) {
			if i-start >= 2 {
				d.words = append(d.words, text[start:i])
			}
			start = -1
		}
		if start < 0 && i < len(text) && text[i] != '_' && text[i] > '9' {
			start = i
		}
	}
	return text
}
