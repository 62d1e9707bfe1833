package printf

import (
	"unicode/utf16"
	"unicode/utf8"

	"github.com/premain-go/premain/internal/mem"
)

// length is the size of text in the units that widths count.
func (p *Printer) length(text string) int {
	if p.Wide {
		return utf8.RuneCountInString(text)
	}
	return len(text)
}

// truncate cuts text to a precision.
func (p *Printer) truncate(text string, precision int) string {
	if precision < 0 || precision >= len(text) {
		return text
	}
	if !p.Wide && p.Describe == nil {
		return text[:precision]
	}
	for i := range text {
		if precision--; precision < 0 {
			return text[:i]
		}
	}
	return text
}

func (p *Printer) character(d *directive, word uint64) error {
	text := append(p.scratch[:0], byte(word))
	var err error
	switch {
	case d.size == 8 && p.Describe != nil:
		text, err = p.appendWide(text[:0], rune(uint16(word)))
	case d.size == 8:
		text, err = p.appendWide(text[:0], rune(word))
	}
	if err != nil {
		return err
	}
	return p.padded(d, view(text))
}

func (p *Printer) appendWide(text []byte, r rune) ([]byte, error) {
	switch {
	case p.Latin1 && uint32(r) <= 0xff:
		return append(text, byte(r)), nil
	case p.Latin1, !utf8.ValidRune(r) && p.Describe == nil:
		return nil, ErrEncoding
	}
	return utf8.AppendRune(text, r), nil
}

func (p *Printer) cString(d *directive, at mem.Addr) error {
	m := p.Thread.Mem
	switch {
	case at == 0:
		return p.padded(d, p.truncate("(null)", d.precision))
	case d.size == 8:
		return p.wideString(d, at)
	case d.precision >= 0 && !p.Wide:
		// An array that fills the precision needs no terminator.
		return p.padded(d, m.CStringPrefix(at, uint64(d.precision)))
	}
	return p.padded(d, p.truncate(m.CStringView(at), d.precision))
}

func (p *Printer) wideString(d *directive, at mem.Addr) error {
	var text []byte
	for used := 0; used != d.precision; {
		var r rune
		if r, at = p.nextWide(at); r == 0 {
			break
		}
		longer, err := p.appendWide(text, r)
		if err != nil {
			return err
		}
		if used += p.length(view(longer[len(text):])); d.precision >= 0 && used > d.precision {
			break
		}
		text = longer
	}
	return p.padded(d, view(text))
}

func (p *Printer) nextWide(at mem.Addr) (r rune, after mem.Addr) {
	m := p.Thread.Mem
	if p.Describe == nil {
		return rune(m.U32(at)), at + 4
	}
	if r = rune(m.U16(at)); utf16.IsSurrogate(r) && m.U16(at+2) != 0 {
		return utf16.DecodeRune(r, rune(m.U16(at+2))), at + 4
	}
	return r, at + 2
}

func (p *Printer) object(d *directive, object mem.Addr) error {
	text, err := p.Describe(object)
	if err != nil {
		return err
	}
	return p.padded(d, text)
}
