package libsystem

import (
	"math"
	"strings"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

func (l *Library) scanfFuncs() builtin.Funcs {
	funcs := builtin.Funcs{}
	addVariadic(funcs, "scanf", "vscanf", 0, func(t *cpu.Thread, format mem.Addr, args cpu.VarArgs) error {
		return l.scanStream(t, l.standard(0), format, args)
	})
	addVariadic(funcs, "fscanf", "vfscanf", 1, func(t *cpu.Thread, format mem.Addr, args cpu.VarArgs) error {
		return l.scanStream(t, t.Ptr(0), format, args)
	})
	addVariadic(funcs, "sscanf", "vsscanf", 1, sscanf)
	addVariadic(funcs, "sscanf_l", "vsscanf_l", 2, sscanf)
	addVariadic(funcs, "swscanf", "vswscanf", 1, func(t *cpu.Thread, format mem.Addr, args cpu.VarArgs) error {
		return t.ReturnInt(scan(stringInput(t, t.Ptr(0), wide), string(wideText(t, format, noLimit)), args))
	})
	return funcs
}

func sscanf(t *cpu.Thread, format mem.Addr, args cpu.VarArgs) error {
	return t.ReturnInt(scan(stringInput(t, t.Ptr(0), narrow), t.Mem.CStringView(format), args))
}

func (l *Library) scanStream(t *cpu.Thread, file, format mem.Addr, args cpu.VarArgs) error {
	return l.withStream(t, file, func(s *stream) error {
		in := &input{t: t, limit: math.MaxInt, read: func() (int, error) { return l.readByte(s) }}
		count := scan(in, t.Mem.CStringView(format), args)
		if len(in.ahead) > 0 {
			s.unread(in.ahead...)
		}
		if in.err != nil {
			return failWith(t, count, in.err)
		}
		return t.ReturnInt(count)
	})
}

// conversion is what follows one % of scanf.
type conversion struct {
	verb                  byte
	discard, longDouble   bool
	position, width, size int
	// set is the text between the brackets of %[.
	set string
}

func parseConversion(s string) (c conversion, rest string) {
	c.size = 4
	for i := 0; i < len(s); i++ {
		switch letter := s[i]; letter {
		case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
			c.width = min(c.width*10+int(letter-'0'), math.MaxInt32)
		case '$':
			c.position, c.width = c.width, 0
		case '*':
			c.discard = true
		case 'h':
			c.size = max(c.size/2, 1)
		case 'l', 'q', 'j', 'z', 't':
			c.size = 8
		case 'L':
			c.size, c.longDouble = 8, true
		case 'D', 'O', 'C', 'S':
			c.verb, c.size = lower(letter), 8
			return c, s[i+1:]
		case '[':
			// A bracket that comes first is a member.
			first := min(len(s)-len(strings.TrimPrefix(s[i+1:], "^"))+1, len(s))
			members, rest, _ := strings.Cut(s[first:], "]")
			c.verb, c.set = letter, s[i+1:first+len(members)]
			return c, rest
		default:
			c.verb = letter
			return c, s[i+1:]
		}
	}
	return c, ""
}

// scan returns the count of assignments, or eof if the input ended before any conversion.
func scan(in *input, format string, args cpu.VarArgs) int {
	assigned, atEnd, all := 0, eof, args
	charge(in.t, 16*len(format))
	for format != "" {
		literal := format[0]
		in.limit, format = math.MaxInt, format[1:]
		c := conversion{discard: true}
		if literal == '%' {
			c, format = parseConversion(format)
		}
		if isSpace(int(literal)) || c.verb != 0 && strings.IndexByte("c[n", c.verb) < 0 {
			in.skipSpace()
		}
		if isSpace(int(literal)) {
			continue
		}
		if c.verb != 'n' && in.peek(0) == eof {
			return atEnd
		}
		if c.verb == 0 || c.verb == '%' {
			if in.peek(0) != int(literal) {
				break
			}
			in.skip(1)
			continue
		}
		var to mem.Addr
		if c.position > 0 {
			args = all
			for range c.position - 1 {
				args.Word()
			}
			charge(in.t, 16*c.position)
		}
		if !c.discard {
			to = mem.Addr(args.Word())
		}
		if !c.convert(in, to) {
			break
		}
		if c.verb != 'n' {
			if !c.discard {
				assigned++
			}
			atEnd = assigned
		}
	}
	return assigned
}

func (c *conversion) convert(in *input, to mem.Addr) bool {
	if c.width > 0 {
		in.limit = c.width
	}
	switch c.verb {
	case 'n':
		c.store(in.t.Mem, to, uint64(in.used), c.size)
		return true
	case 'd', 'u':
		return c.integer(in, to, 10)
	case 'i':
		return c.integer(in, to, 0)
	case 'o':
		return c.integer(in, to, 8)
	case 'p':
		c.size = 8
		fallthrough
	case 'x', 'X':
		return c.integer(in, to, 16)
	case 'a', 'e', 'f', 'g', 'A', 'E', 'F', 'G':
		return c.float(in, to)
	case 'c':
		in.limit = max(c.width, 1)
		return c.text(in, to, func(int) bool { return true })
	case 's':
		return c.text(in, to, func(char int) bool { return !isSpace(char) })
	case '[':
		return c.text(in, to, c.inSet)
	}
	return false
}

func (c *conversion) store(m *mem.Space, to mem.Addr, value uint64, size int) {
	if c.discard {
		return
	}
	for i := range mem.Addr(size) {
		m.SetU8(to+i, uint8(value>>(8*i)))
	}
}

func (c *conversion) integer(in *input, to mem.Addr, base int) bool {
	n, found := in.integer(base)
	value, _ := n.unsigned()
	if c.verb == 'd' || c.verb == 'i' {
		value, _ = n.signed()
	}
	if found {
		c.store(in.t.Mem, to, value, c.size)
	}
	return found
}

func (c *conversion) float(in *input, to mem.Addr) bool {
	p := single
	if c.longDouble {
		p = extended
	} else if c.size == 8 {
		p = double
	}
	value, found := in.float(p)
	if found && !c.discard {
		p.store(in.t, to, value)
	}
	return found
}

func (c *conversion) text(in *input, to mem.Addr, accepts func(int) bool) bool {
	unit, start := narrow, in.used
	if c.size == 8 {
		unit = wide
	}
	for char := in.peek(0); char != eof && accepts(char); char = in.peek(0) {
		c.store(in.t.Mem, to, uint64(char), unit)
		to += mem.Addr(unit)
		in.skip(1)
	}
	if in.used > start && c.verb != 'c' {
		c.store(in.t.Mem, to, 0, unit)
	}
	return in.used > start
}

func (c *conversion) inSet(char int) bool {
	set, inverted := strings.CutPrefix(c.set, "^")
	for i := range len(set) {
		if set[i] == '-' && i > 0 && i+1 < len(set) && set[i-1] <= set[i+1] {
			if int(set[i-1]) <= char && char <= int(set[i+1]) {
				return !inverted
			}
		} else if int(set[i]) == char {
			return !inverted
		}
	}
	return inverted
}
