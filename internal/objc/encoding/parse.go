package encoding

import (
	"fmt"
	"strconv"
	"strings"
)

// maxDepth bounds the nesting of a type, and with it every walk over one.
const maxDepth = 128

// SyntaxError says where an encoding stops making sense.
type SyntaxError struct {
	Offset  int
	Problem string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("bad type encoding: %s at byte %d", e.Problem, e.Offset)
}

// Parse reads one type, which must be all of text. Names in the result are parts of text.
func Parse(text string) (*Type, error) {
	t, rest, err := ParsePrefix(text)
	if err == nil && rest != "" {
		return nil, &SyntaxError{len(text) - len(rest), "text after the type"}
	}
	return t, err
}

// ParsePrefix reads the type at the start of text.
func ParsePrefix(text string) (t *Type, rest string, err error) {
	p := parser{text: text}
	if t = p.parseType(false); p.err != nil {
		return nil, text, p.err
	}
	return t, text[p.at:], nil
}

// ParseSignature reads the types of a method or block, such as "v24@0:8@16".
func ParseSignature(text string) (*Signature, error) {
	p := parser{text: text}
	if text == "" {
		p.fail("no result type")
	}
	s := p.parseSignature()
	if p.at < len(text) {
		p.fail("text after the last argument")
	}
	if p.err != nil {
		return nil, p.err
	}
	return s, nil
}

// parser keeps its first error and then sees only the end of the text, so that
// every loop ends without a test of its own.
type parser struct {
	text      string
	at, depth int
	err       error
}

func (p *parser) fail(problem string) {
	if p.err == nil {
		p.err = &SyntaxError{p.at, problem}
	}
	p.at = len(p.text)
}

func (p *parser) atEnd() bool { return p.at == len(p.text) }

func (p *parser) nextIn(set string) bool {
	return !p.atEnd() && strings.IndexByte(set, p.text[p.at]) >= 0
}

func (p *parser) accept(c byte) bool {
	if p.atEnd() || p.text[p.at] != c {
		return false
	}
	p.at++
	return true
}

func (p *parser) expect(c byte) {
	if !p.accept(c) {
		p.fail(fmt.Sprintf("no %q", c))
	}
}

func (p *parser) run(set string) string {
	start := p.at
	for p.nextIn(set) {
		p.at++
	}
	return p.text[start:p.at]
}

const digits = "0123456789"

func (p *parser) number() uint64 {
	text := p.run(digits)
	n, err := strconv.ParseUint(text, 10, 64)
	if err != nil || len(text) > 1 && text[0] == '0' {
		p.fail("a bad number")
	}
	return n
}

// quoted reads up to and past the closing quote.
func (p *parser) quoted() string {
	text, _, closed := strings.Cut(p.text[p.at:], `"`)
	if !closed {
		p.fail("an unclosed quote")
		return ""
	}
	p.at += len(text) + 1
	return text
}

func (p *parser) parseSignature() *Signature {
	const usualArgs = 4
	s := &Signature{Result: p.parseSlot(), Args: make([]Slot, 0, usualArgs)}
	for !p.atEnd() && !p.nextIn(">") {
		start := p.at
		if s.Args = append(s.Args, p.parseSlot()); p.at == start {
			p.fail("no argument type")
		}
	}
	return s
}

func (p *parser) parseSlot() Slot {
	t := p.parseType(false)
	start := p.at
	p.accept('+')
	p.accept('-')
	p.run(digits)
	return Slot{t, p.text[start:p.at]}
}

// parseType reads a type. amongNames says that a field name may follow it.
func (p *parser) parseType(amongNames bool) *Type {
	t := &Type{Qualifiers: p.run(qualifiers)}
	if p.depth == maxDepth {
		p.fail("too deep a type")
	}
	if p.atEnd() || p.nextIn(`"]})>`+digits) {
		return t
	}
	p.depth++
	t.Kind = Kind(p.text[p.at])
	p.at++
	switch t.Kind {
	case Pointer, Complex, Atomic:
		t.Elem = p.parseType(amongNames)
	case BitField:
		t.Len = p.number()
	case Array:
		t.Len, t.Elem = p.number(), p.parseType(false)
		p.expect(']')
	case Vector:
		if p.accept('[') {
			t.Len = p.number()
			p.expect(',')
			t.Align, t.Elem = p.number(), p.parseType(false)
			p.expect(']')
		}
	case Struct, Union:
		p.parseRecord(t)
	case Object:
		p.parseObject(t, amongNames)
	default:
		if strings.IndexByte(scalars, byte(t.Kind)) < 0 {
			p.at--
			p.fail(fmt.Sprintf("the unknown code %q", byte(t.Kind)))
		}
	}
	p.depth--
	return t
}

func (p *parser) parseRecord(t *Type) {
	closer := t.Kind.closer()
	t.Name = p.parseTag(closer)
	if !p.accept('=') {
		p.expect(closer)
		return
	}
	t.Fields = []Field{}
	for !p.accept(closer) && p.err == nil {
		var field Field
		start := p.at
		if field.Named = p.accept('"'); field.Named {
			field.Name = p.quoted()
		}
		if field.Type = p.parseType(field.Named); p.at == start {
			p.expect(closer)
		}
		t.Fields = append(t.Fields, field)
	}
}

// parseTag reads the name of a structure. That of a C++ template may hold any
// character between its own brackets: "function<void (int)>", "(lambda at a.mm:1:2)".
func (p *parser) parseTag(closer byte) string {
	start, nesting := p.at, 0
	for ; !p.atEnd(); p.at++ {
		switch c := p.text[p.at]; {
		case nesting == 0 && (c == '=' || c == closer):
			return p.text[start:p.at]
		case c == '<' || c == '(':
			nesting++
		case nesting > 0 && (c == ')' || c == '>' && p.text[p.at-1] != '-'):
			nesting--
		}
	}
	return p.text[start:]
}

func (p *parser) parseObject(t *Type, amongNames bool) {
	if p.accept('?') {
		t.Kind = Block
		if p.accept('<') {
			t.Signature = p.parseSignature()
			p.expect('>')
		}
		return
	}
	start := p.at
	if !p.accept('"') {
		return
	}
	text := p.quoted()
	// In {S="a"@"b"i} the text names the next field, since a type follows it.
	if amongNames && !p.atEnd() && !p.nextIn(`"})`) {
		p.at = start
		return
	}
	t.Name, t.quoted = text, text == ""
	if open := strings.IndexByte(text, '<'); open >= 0 && strings.HasSuffix(text, ">") {
		t.Name, t.Protocols = text[:open], strings.Split(text[open+1:len(text)-1], "><")
	}
}
