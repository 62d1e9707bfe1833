package libsystem

import (
	"math"
	"math/bits"
	"strconv"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

func (l *Library) parseFuncs() builtin.Funcs {
	signed, unsigned := strtol(narrow, (integer).signed), strtol(narrow, (integer).unsigned)
	wideSigned, wideUnsigned := strtol(wide, (integer).signed), strtol(wide, (integer).unsigned)
	funcs := builtin.Funcs{
		"strtol": signed, "strtoll": signed, "strtoq": signed, "strtoimax": signed,
		"strtoul": unsigned, "strtoull": unsigned, "strtouq": unsigned, "strtoumax": unsigned,
		"wcstol": wideSigned, "wcstoll": wideSigned, "wcstoul": wideUnsigned, "wcstoull": wideUnsigned,
		"strtof": strtod(narrow, single), "strtod": strtod(narrow, double), "strtold": strtod(narrow, extended),
		"wcstof": strtod(wide, single), "wcstod": strtod(wide, double), "wcstold": strtod(wide, extended),
		"atoi": atol, "atol": atol, "atoll": atol, "atof": atof, "strtonum": l.strtonum,
	}
	return withAliases(funcs, "", "_l", "strtol", "strtoll", "strtoul", "strtoull", "strtof", "strtod", "strtold")
}

// The sizes of char and wchar_t.
const (
	narrow = 1
	wide   = 4
)

// input is text that is parsed with look-ahead, from memory or from a stream.
type input struct {
	t *cpu.Thread
	// at and unit are a string's present place and the size of its characters.
	at, unit mem.Addr
	// read, if set, supplies the text instead. ahead is what was only looked at.
	read  func() (int, error)
	ahead []byte
	err   error
	// limit is the width of the present field. used counts what was skipped.
	limit, used int
}

func stringInput(t *cpu.Thread, at, unit mem.Addr) *input {
	return &input{t: t, at: at, unit: unit, limit: math.MaxInt}
}

// peek gives the i-th character from here, or eof. It may look at most one
// further than it has looked before.
func (in *input) peek(i int) int {
	in.t.Fuel--
	switch {
	case i >= in.limit:
		return eof
	case in.read != nil:
		return in.peekStream(i)
	}
	var c int
	if at := in.at + mem.Addr(i)*in.unit; in.unit == wide {
		c = int(in.t.Mem.U32(at))
	} else {
		c = int(in.t.Mem.U8(at))
	}
	if c == 0 {
		return eof
	}
	return c
}

func (in *input) peekStream(i int) int {
	if i == len(in.ahead) && i < maxBufferSize && in.err == nil {
		var c int
		if c, in.err = in.read(); c != eof {
			in.ahead = append(in.ahead, byte(c))
		}
	}
	if i >= len(in.ahead) {
		return eof
	}
	return int(in.ahead[i])
}

func (in *input) skip(n int) {
	in.at, in.used, in.limit = in.at+mem.Addr(n)*in.unit, in.used+n, in.limit-n
	if in.read != nil {
		in.ahead = in.ahead[:copy(in.ahead, in.ahead[n:])]
	}
}

func isSpace(c int) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func (in *input) skipSpace() {
	for isSpace(in.peek(0)) {
		in.skip(1)
	}
}

// has reports whether a lower-case word stands at i, in either case.
func (in *input) has(i int, word string) bool {
	for j := range len(word) {
		if c := in.peek(i + j); c < 0 || c > 0x7f || lower(byte(c)) != word[j] {
			return false
		}
	}
	return true
}

func digitValue(c int) int {
	switch {
	case '0' <= c && c <= '9':
		return c - '0'
	case 'a' <= c|0x20 && c|0x20 <= 'z':
		return c | 0x20 - 'a' + 10
	}
	return math.MaxInt
}

// sign gives the length of the sign that stands at i.
func (in *input) sign(i int) (length int, negative bool) {
	if c := in.peek(i); c == '+' || c == '-' {
		return 1, c == '-'
	}
	return 0, false
}

// digits gives the end of the digits that begin at i.
func (in *input) digits(i, base int) int {
	for digitValue(in.peek(i)) < base {
		i++
	}
	return i
}

type integer struct {
	magnitude          uint64
	negative, overflow bool
}

func (n integer) unsigned() (value uint64, inRange bool) {
	switch {
	case n.overflow:
		return math.MaxUint64, false
	case n.negative:
		return -n.magnitude, true
	}
	return n.magnitude, true
}

func (n integer) signed() (value uint64, inRange bool) {
	limit := uint64(math.MaxInt64)
	if n.negative {
		limit++
	}
	if n.overflow || n.magnitude > limit {
		return limit, false
	}
	return n.unsigned()
}

// integer reads a number. If there is none, it skips nothing.
func (in *input) integer(base int) (n integer, found bool) {
	var start int
	start, n.negative = in.sign(0)
	switch {
	case (base == 0 || base == 16) && in.has(start, "0x") && digitValue(in.peek(start+2)) < 16:
		start, base = start+2, 16
	case base == 0 && in.peek(start) == '0':
		base = 8
	case base == 0:
		base = 10
	}
	end := start
	for digit := digitValue(in.peek(end)); digit < base; digit = digitValue(in.peek(end)) {
		high, low := bits.Mul64(n.magnitude, uint64(base))
		sum, carry := bits.Add64(low, uint64(digit), 0)
		n.magnitude, n.overflow, end = sum, n.overflow || high|carry != 0, end+1
	}
	if end > start {
		in.skip(end)
	}
	return n, end > start
}

// float reads a number as strtod does, and sets errno if it is out of range.
func (in *input) float(p precision) (value float64, found bool) {
	start, negative := in.sign(0)
	value, end := in.special(start)
	if end == 0 {
		if value, end = in.finite(start, p); end == 0 {
			return 0, false
		}
	}
	if in.skip(end); negative {
		value = math.Copysign(value, -1)
	}
	return value, true
}

// quietNaN has the bits of C's NAN, which Go's has not.
func quietNaN() float64 { return math.Float64frombits(0x7ff8 << 48) }

func (in *input) special(start int) (value float64, end int) {
	switch {
	case in.has(start, "infinity"):
		return math.Inf(1), start + len("infinity")
	case in.has(start, "inf"):
		return math.Inf(1), start + len("inf")
	case in.has(start, "nan("):
		if end = in.digits(start+len("nan("), 36); in.peek(end) == ')' {
			return quietNaN(), end + 1
		}
		fallthrough
	case in.has(start, "nan"):
		return quietNaN(), start + len("nan")
	}
	return 0, 0
}

// mantissa gives the end of digits with an optional point, or 0 without a digit.
func (in *input) mantissa(start, base int) int {
	end, least := in.digits(start, base), start+1
	if in.peek(end) == '.' {
		end, least = in.digits(end+1, base), least+1
	}
	if end < least {
		return 0
	}
	return end
}

func (in *input) finite(start int, p precision) (value float64, end int) {
	marker, first := "p", start+len("0x")
	if in.has(start, "0x") {
		end = in.mantissa(first, 16)
	}
	if end == 0 {
		if marker, first, end = "e", start, in.mantissa(start, 10); end == 0 {
			return 0, 0
		}
	}
	mantissaEnd := end
	if in.has(end, marker) {
		length, _ := in.sign(end + 1)
		if after := in.digits(end+1+length, 10); after > end+1+length {
			end = after
		}
	}
	text, nonzero := make([]byte, 0, 32), false
	for i := start; i < end; i++ {
		c := byte(in.peek(i))
		text, nonzero = append(text, c), nonzero || first <= i && i < mantissaEnd && c > '0'
	}
	if end == mantissaEnd {
		text = append(text, marker+"0"...)
	}
	size, smallest := 64, 0x1p-1022
	if p == single {
		size, smallest = 32, 0x1p-126
	}
	value, err := strconv.ParseFloat(view(text), size)
	if err != nil || nonzero && value < smallest {
		setErrno(in.t, ERANGE)
	}
	return value, end
}

// setEnd stores the end of a number through argument 1.
func setEnd(t *cpu.Thread, in *input, found bool) {
	if found {
		setOptional(t.Mem, t.Ptr(1), in.at)
	} else {
		setOptional(t.Mem, t.Ptr(1), t.Ptr(0))
	}
}

func strtol(unit mem.Addr, convert func(integer) (uint64, bool)) cpu.Func {
	return func(t *cpu.Thread) error {
		in, base := stringInput(t, t.Ptr(0), unit), t.Int(2)
		var n integer
		found := false
		if in.skipSpace(); base == 0 || 2 <= base && base <= 36 {
			n, found = in.integer(base)
		}
		setEnd(t, in, found)
		value, inRange := convert(n)
		if !found {
			setErrno(t, EINVAL)
		} else if !inRange {
			setErrno(t, ERANGE)
		}
		return t.Return(value)
	}
}

func strtod(unit mem.Addr, p precision) cpu.Func {
	return func(t *cpu.Thread) error {
		in := stringInput(t, t.Ptr(0), unit)
		in.skipSpace()
		value, found := in.float(p)
		setEnd(t, in, found)
		return p.result(t, value)
	}
}

func atol(t *cpu.Thread) error {
	in := stringInput(t, t.Ptr(0), narrow)
	in.skipSpace()
	n, _ := in.integer(10)
	value, _ := n.signed()
	return t.Return(value)
}

func atof(t *cpu.Thread) error {
	in := stringInput(t, t.Ptr(0), narrow)
	in.skipSpace()
	value, _ := in.float(double)
	return t.ReturnDouble(value)
}

func (l *Library) strtonum(t *cpu.Thread) error {
	in, least, most := stringInput(t, t.Ptr(0), narrow), int64(t.Arg(1)), int64(t.Arg(2))
	in.skipSpace()
	n, found := in.integer(10)
	value, inRange := n.signed()
	problem, e := "too large", ERANGE
	switch {
	case !found || in.peek(0) != eof || least > most:
		problem, e = "invalid", EINVAL
	case int64(value) < least || !inRange && n.negative:
		problem = "too small"
	case int64(value) <= most && inRange:
		setOptional(t.Mem, t.Ptr(3), mem.Addr(0))
		return t.Return(value)
	}
	setOptional(t.Mem, t.Ptr(3), l.mem.Heap.Constant(problem))
	return failWith(t, 0, e)
}
