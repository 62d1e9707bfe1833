package printf

import (
	"math"
	"strings"

	"github.com/premain-go/premain/internal/cpu"
)

// directive is what follows one %.
type directive struct {
	// verb is 0 if the format ends first.
	verb byte
	// sign is what precedes a positive number: '+', ' ' or 0.
	sign                  byte
	left, zero, alternate bool
	longDouble            bool
	// size is the bytes of an integer argument; 8 also marks wide text.
	size int
	// precision is negative if there is none.
	width, precision int
	// These say which argument holds the value, the width and the precision:
	// a position counted from 1, next, or 0 for a size that is not an argument.
	position, widthFrom, precisionFrom int
}

// next is the position of the argument after the last one used.
const next = -1

// maxPosition is NL_ARGMAX, roughly: it bounds the table of arguments.
const maxPosition = 4096

// parse reads a directive and returns what follows it. Like Darwin, it takes
// flags, sizes and modifiers in any order.
func (d *directive) parse(s string, annotations bool) string {
	d.position, d.precision, d.size = next, -1, 4
	for s != "" {
		c := s[0]
		if '1' <= c && c <= '9' {
			var n int
			if n, s = number(s); strings.HasPrefix(s, "$") {
				d.position, s = n, s[1:]
			} else {
				d.width = n
			}
			continue
		}
		s = s[1:]
		switch c {
		case '-':
			d.left = true
		case '+':
			d.sign = c
		case ' ':
			d.sign = max(d.sign, c)
		case '#':
			d.alternate = true
		case '0':
			d.zero = true
		case '\'': // The C locale has no thousands separator.
		case '*':
			d.widthFrom, s = starPosition(s)
		case '.':
			if strings.HasPrefix(s, "*") {
				d.precisionFrom, s = starPosition(s[1:])
			} else {
				d.precision, s = number(s)
			}
		case 'h':
			d.size = max(d.size/2, 1)
		case 'l', 'q', 'j', 'z', 't':
			d.size = 8
		case 'L':
			d.longDouble = true
		case 'D', 'O', 'U', 'C', 'S':
			d.verb, d.size = c-'A'+'a', 8
			return s
		default:
			if c != '{' || !annotations {
				d.verb = c
				return s
			}
			_, s, _ = strings.Cut(s, "}")
		}
	}
	return ""
}

func number(s string) (n int, rest string) {
	for s != "" && '0' <= s[0] && s[0] <= '9' {
		n, s = min(n*10+int(s[0]-'0'), maxCount+1), s[1:]
	}
	return n, s
}

func starPosition(s string) (position int, rest string) {
	if n, rest := number(s); n > 0 && strings.HasPrefix(rest, "$") {
		return n, rest[1:]
	}
	return next, s
}

func (d *directive) takeSizes(args *arguments) {
	if d.widthFrom != 0 {
		if d.width = int(int32(args.word(d.widthFrom))); d.width < 0 {
			d.left, d.width = true, -d.width
		}
	}
	if d.precisionFrom != 0 {
		d.precision = int(int32(args.word(d.precisionFrom)))
	}
}

// arguments come from a list, one after the other, or from values, by position.
type arguments struct {
	list   *cpu.VarArgs
	values []uint64
	last   int
}

func (a *arguments) advance(position int) int {
	if a.last++; position != next {
		a.last = position
	}
	return a.last
}

func (a *arguments) word(position int) uint64 {
	if a.list != nil {
		return a.list.Word()
	}
	if i := a.advance(position); i <= len(a.values) {
		return a.values[i-1]
	}
	return 0
}

func (a *arguments) float(position int, long bool) float64 {
	switch {
	case a.list == nil:
		return math.Float64frombits(a.word(position))
	case long:
		return a.list.LongDouble()
	}
	return a.list.Double()
}

type argumentType uint8

const (
	wordType argumentType = iota
	doubleType
	longDoubleType
)

// readInOrder reads all the arguments of a format that names them by position.
// Where each one lies depends on the types of those before it.
func (p *Printer) readInOrder(format string, list *cpu.VarArgs) []uint64 {
	var types []argumentType
	var cursor arguments
	note := func(position int, kind argumentType) {
		if position != 0 && cursor.advance(position) <= maxPosition {
			types = append(types, make([]argumentType, max(cursor.last-len(types), 0))...)
			types[cursor.last-1] = kind
		}
	}
	for _, rest, found := strings.Cut(format, "%"); found; _, rest, found = strings.Cut(rest, "%") {
		var d directive
		rest = d.parse(rest, p.Describe != nil)
		note(d.widthFrom, wordType)
		note(d.precisionFrom, wordType)
		isFloat := strings.IndexByte("fFeEgGaA", d.verb) >= 0
		switch {
		case isFloat && d.longDouble:
			note(d.position, longDoubleType)
		case isFloat:
			note(d.position, doubleType)
		case strings.IndexByte("diuoxXpcsn", d.verb) >= 0, d.verb == '@' && p.Describe != nil:
			note(d.position, wordType)
		}
	}
	values, inOrder := make([]uint64, len(types)), arguments{list: list}
	for i, kind := range types {
		if kind == wordType {
			values[i] = inOrder.word(next)
		} else {
			values[i] = math.Float64bits(inOrder.float(next, kind == longDoubleType))
		}
	}
	return values
}
