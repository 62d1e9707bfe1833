package macho

import (
	"errors"
	"fmt"
)

var (
	// ErrNotMachO reports content that is no Mach-O file at all.
	ErrNotMachO = errors.New("not a Mach-O file")
	// Err32Bit reports a 32-bit Mach-O file.
	Err32Bit = errors.New("32-bit Mach-O files are not supported")
)

// A FormatError reports damaged or invalid content.
type FormatError struct {
	Offset uint64 // of the faulty record, from the start of the bytes being parsed
	Msg    string
	Value  string // the offending value, quoted if it is text; may be empty
}

func (e *FormatError) Error() string {
	if e.Value == "" {
		return fmt.Sprintf("%s at offset %#x", e.Msg, e.Offset)
	}
	return fmt.Sprintf("%s (%s) at offset %#x", e.Msg, e.Value, e.Offset)
}

func errAt(off uint64, msg string) error {
	return &FormatError{Offset: off, Msg: msg}
}

func errNumber(off uint64, msg string, value uint64) error {
	return &FormatError{off, msg, fmt.Sprintf("%#x", value)}
}

func errName(off uint64, msg, name string) error {
	return &FormatError{off, msg, fmt.Sprintf("%q", name)}
}
