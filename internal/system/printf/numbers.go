package printf

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"unsafe"
)

// view spares a copy of digits that are about to be copied anyway.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func (d *directive) signOf(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.sign == '+':
		return "+"
	case d.sign == ' ':
		return " "
	}
	return ""
}

func upper(b []byte) {
	for i, c := range b {
		if 'a' <= c && c <= 'z' {
			b[i] = c - 'a' + 'A'
		}
	}
}

func (p *Printer) integer(d *directive, word uint64) error {
	var f field
	unused, base := 64-8*d.size, 10
	value := word << unused >> unused
	switch d.verb {
	case 'd', 'i':
		signed := int64(word) << unused >> unused
		if value, f.prefix = uint64(signed), d.signOf(signed < 0); signed < 0 {
			value = -value
		}
	case 'o':
		base = 8
	case 'p':
		value, base, f.prefix = word, 16, "0x"
	case 'x':
		if base = 16; d.alternate && value != 0 {
			f.prefix = "0x"
		}
	case 'X':
		if base = 16; d.alternate && value != 0 {
			f.prefix = "0X"
		}
	}
	digits := p.scratch[:0]
	if value != 0 || d.precision != 0 {
		digits = strconv.AppendUint(digits, value, base)
	}
	if d.verb == 'X' {
		upper(digits)
	}
	if d.precision >= 0 {
		d.zero, f.leadingZeros = false, max(d.precision-len(digits), 0)
	}
	if d.verb == 'o' && d.alternate && view(digits) != "0" {
		f.leadingZeros = max(f.leadingZeros, 1)
	}
	f.body = view(digits)
	return p.field(d, &f)
}

// exactDigits is more than any double has after its point. The rest are zeros.
const exactDigits = 1100

func (p *Printer) float(d *directive, value float64) error {
	f := field{prefix: d.signOf(math.Signbit(value))}
	value = math.Abs(value)
	text := p.scratch[:0]
	const lower = 'a' - 'A'
	switch {
	case math.IsNaN(value):
		text, f.prefix, d.zero = append(text, "nan"...), "", false
	case math.IsInf(value, 0):
		text, d.zero = append(text, "inf"...), false
	case d.verb|lower == 'a':
		text, f.trailingZeros = appendHexFloat(text, value, d.precision)
		f.prefix += "0" + string(d.verb+'x'-'a')
	default:
		text, f.trailingZeros = appendDecimal(text, value, d.verb|lower, d)
	}
	end := len(text)
	if !math.IsNaN(value) && !math.IsInf(value, 0) {
		if d.verb|lower != 'f' {
			if i := bytes.LastIndexAny(text, "+-"); i > 0 {
				end = i - 1
			}
		}
		if d.alternate && bytes.IndexByte(text, '.') < 0 {
			text = slices.Insert(text, end, '.')
			end++
		}
	}
	if d.verb&lower == 0 {
		upper(text)
	}
	f.body, f.suffix = view(text[:end]), view(text[end:])
	return p.field(d, &f)
}

func appendDecimal(text []byte, value float64, style byte, d *directive) (digits []byte, moreZeros int) {
	precision := d.precision
	if precision < 0 {
		precision = 6
	}
	if style == 'g' {
		precision = max(precision, 1)
		scientific := strconv.AppendFloat(text, value, 'e', min(precision-1, exactDigits), 64)
		exponent, _ := strconv.Atoi(view(scientific[bytes.IndexByte(scientific, 'e')+1:]))
		if style = 'e'; -4 <= exponent && exponent < precision {
			style, precision = 'f', precision-exponent
		}
		precision--
		if !d.alternate {
			return trimZeros(strconv.AppendFloat(text, value, style, min(precision, exactDigits), 64)), 0
		}
	}
	return strconv.AppendFloat(text, value, style, min(precision, exactDigits), 64), max(precision-exactDigits, 0)
}

// trimZeros drops the zeros that end a fraction, and then a bare point.
func trimZeros(text []byte) []byte {
	if bytes.IndexByte(text, '.') < 0 {
		return text
	}
	end := bytes.IndexByte(text, 'e')
	if end < 0 {
		end = len(text)
	}
	kept := bytes.TrimSuffix(bytes.TrimRight(text[:end], "0"), []byte("."))
	return append(text[:len(kept)], text[end:]...)
}

// appendHexFloat gives %a's text without its 0x.
func appendHexFloat(text []byte, value float64, precision int) (digits []byte, moreZeros int) {
	const allDigits = 13
	text = strconv.AppendFloat(text, value, 'x', max(min(precision, allDigits), -1), 64)[len("0x"):]
	// Go writes at least two digits of exponent, and C at least one.
	if i := bytes.IndexByte(text, 'p') + len("p+"); text[i] == '0' {
		text = append(text[:i], text[i+1:]...)
	}
	return text, max(precision-allDigits, 0)
}
