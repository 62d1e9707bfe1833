// Package printf formats text as Darwin's printf does. The C library, os_log
// and Foundation all use it; they differ only in where the text goes and in
// whether %@ means anything.
package printf

import (
	"errors"
	"strconv"
	"strings"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// The errors after which C's printf returns -1. Any other ends the guest.
var (
	ErrEncoding = errors.New("a wide character has no multibyte form")
	ErrOverflow = errors.New("the formatted text is longer than INT_MAX")
)

// Describe gives the text that %@ stands for. The object may be nil.
type Describe func(object mem.Addr) (string, error)

// Sink takes a Printer's text when there is much of it, so that a guest cannot
// make the host hold it all. It returns the buffer with which to go on.
type Sink interface {
	Drain(text []byte) ([]byte, error)
}

// Printer appends formatted text to Buf. It may be used again and again.
type Printer struct {
	Thread *cpu.Thread
	Buf    []byte
	// Sink may be nil, and the text is then limited to MaxText.
	Sink Sink
	// Describe, if set, selects Foundation's dialect: %@ works, %C and %S are
	// UTF-16, and annotations such as %{public}s are passed over.
	Describe Describe
	// Source is the format's address. As on Darwin, %n aborts unless it is in
	// read-only memory.
	Source mem.Addr
	// Latin1 is the C locale, in which a wide character becomes one byte.
	Latin1 bool
	// Wide makes widths and precisions refer to characters, not bytes.
	Wide bool

	// offset, added to the length of Buf, gives the bytes printed so far.
	offset int
	// scratch holds the digits of all but the longest numbers.
	scratch [64]byte
}

const (
	// MaxText bounds the text of a Printer that has no Sink.
	MaxText = 64 << 20
	// drainSize is the length at which the Sink gets the text.
	drainSize = 64 << 10
	maxCount  = 1<<31 - 1
)

// Sprint formats into a string. describe is nil for C's dialect.
func Sprint(t *cpu.Thread, format string, args *cpu.VarArgs, describe Describe) (string, error) {
	p := Printer{Thread: t, Describe: describe}
	_, err := p.Print(format, args)
	return string(p.Buf), err
}

// Print formats variadic arguments and returns the length of their text.
func (p *Printer) Print(format string, args *cpu.VarArgs) (int, error) {
	if strings.IndexByte(format, '$') >= 0 {
		return p.PrintValues(format, p.readInOrder(format, args))
	}
	return p.print(format, &arguments{list: args})
}

// PrintValues is Print for arguments that are already read: an integer or
// pointer as itself, a floating-point number as the bits of a double.
func (p *Printer) PrintValues(format string, values []uint64) (int, error) {
	return p.print(format, &arguments{values: values})
}

func (p *Printer) count() int { return p.offset + len(p.Buf) }

func (p *Printer) print(format string, args *arguments) (int, error) {
	p.offset = -len(p.Buf)
	for i, due := 0, drainSize; i < len(format); {
		if p.count() > due {
			if err := p.drain(); err != nil {
				return p.count(), err
			}
			due = p.count() + drainSize
		}
		if c := format[i]; c != '%' {
			p.Buf, i = append(p.Buf, c), i+1
			continue
		}
		if i+1 < len(format) && format[i+1] == 'd' {
			// The commonest directive by far needs no parsing.
			p.Buf, i = strconv.AppendInt(p.Buf, int64(int32(args.word(next))), 10), i+2
			continue
		}
		var d directive
		i = len(format) - len(d.parse(format[i+1:], p.Describe != nil))
		if d.widthFrom|d.precisionFrom != 0 {
			d.takeSizes(args)
		}
		if err := p.convert(&d, args); err != nil {
			return p.count(), err
		}
	}
	if p.count() > maxCount {
		return p.count(), ErrOverflow
	}
	return p.count(), p.Thread.Spend(uint64(len(format) + min(p.count(), drainSize)))
}

func (p *Printer) convert(d *directive, args *arguments) error {
	switch d.verb {
	case 0:
		return nil
	case 'd', 'i', 'u', 'o', 'x', 'X', 'p':
		return p.integer(d, args.word(d.position))
	case 'f', 'F', 'e', 'E', 'g', 'G', 'a', 'A':
		return p.float(d, args.float(d.position, d.longDouble))
	case 'c':
		return p.character(d, args.word(d.position))
	case 's':
		return p.cString(d, mem.Addr(args.word(d.position)))
	case 'n':
		return p.storeCount(d, mem.Addr(args.word(d.position)))
	case '@':
		if p.Describe != nil {
			return p.object(d, mem.Addr(args.word(d.position)))
		}
	}
	return p.padded(d, string([]byte{d.verb}))
}

func (p *Printer) storeCount(d *directive, to mem.Addr) error {
	m := p.Thread.Mem
	if perm, isMapped := m.Perm(p.Source); !isMapped || perm&mem.Write != 0 {
		return &cpu.Signal{Number: cpu.SIGTRAP, Reason: "%n used in a non-immutable format string"}
	}
	for i := range mem.Addr(d.size) {
		m.SetU8(to+i, uint8(p.count()>>(8*i)))
	}
	return nil
}

// write drains within a long text. Otherwise that waits for the directive's end.
func (p *Printer) write(text string) error {
	for ; len(text) > drainSize; text = text[drainSize:] {
		p.Buf = append(p.Buf, text[:drainSize]...)
		if err := p.drain(); err != nil {
			return err
		}
	}
	p.Buf = append(p.Buf, text...)
	return nil
}

func (p *Printer) drain() (err error) {
	switch count := p.count(); {
	case count > maxCount:
		return ErrOverflow
	case p.Sink != nil:
		p.Buf, err = p.Sink.Drain(p.Buf)
		if p.offset = count - len(p.Buf); err != nil {
			return err
		}
	case count > MaxText:
		return mem.ErrOutOfMemory
	}
	return p.Thread.Spend(drainSize)
}

const (
	spaces = "                                                                "
	zeros  = "0000000000000000000000000000000000000000000000000000000000000000"
)

// repeat writes n of spaces or zeros.
func (p *Printer) repeat(run string, n int) error {
	if n > maxCount-p.count() {
		return ErrOverflow
	}
	for done := 0; done < n; done += len(run) {
		if done > 0 && done%drainSize == 0 {
			if err := p.drain(); err != nil {
				return err
			}
		}
		p.Buf = append(p.Buf, run[:min(n-done, len(run))]...)
	}
	return nil
}

// field is a conversion's text before it is padded to its width. The zeros are
// only counted, since a precision may ask for two billion.
type field struct {
	prefix        string
	leadingZeros  int
	body          string
	trailingZeros int
	suffix        string
}

func (p *Printer) padded(d *directive, text string) error {
	if d.width == 0 {
		return p.write(text)
	}
	return p.field(d, &field{body: text})
}

func (p *Printer) field(d *directive, f *field) error {
	if d.width|f.leadingZeros|f.trailingZeros|len(f.prefix)|len(f.suffix) == 0 {
		return p.write(f.body)
	}
	before, after := 0, 0
	gap := max(d.width-len(f.prefix)-f.leadingZeros-p.length(f.body)-f.trailingZeros-len(f.suffix), 0)
	switch {
	case d.left:
		after = gap
	case d.zero:
		f.leadingZeros += gap
	default:
		before = gap
	}
	if err := p.runThen(spaces, before, f.prefix); err != nil {
		return err
	}
	if err := p.runThen(zeros, f.leadingZeros, f.body); err != nil {
		return err
	}
	if f.trailingZeros+len(f.suffix)+after == 0 {
		return nil
	}
	if err := p.runThen(zeros, f.trailingZeros, f.suffix); err != nil {
		return err
	}
	return p.repeat(spaces, after)
}

func (p *Printer) runThen(run string, n int, text string) error {
	if n > 0 {
		if err := p.repeat(run, n); err != nil {
			return err
		}
	}
	if text == "" {
		return nil
	}
	return p.write(text)
}
