package encoding

import (
	"errors"
	"strings"
)

// ErrPrematureEnd is an unclosed bracket, in the words of the runtime's fatal error.
var ErrPrematureEnd = errors.New("Object: SubtypeUntil: end of type encountered prematurely") //nolint:staticcheck // Apple's wording

// Split cuts the first type off a method's types as the runtime does, for
// method_copyArgumentType and its kin, and drops the number after it.
//
// The runtime does not parse. It takes "R", "j" and "A" for whole types and knows
// nothing of @"Class", and programs can see that. For the meaning, use ParseSignature.
func Split(types string) (first, rest string, err error) {
	end := len(types) - len(strings.TrimLeft(types, "rnNoOV^"))
	switch tail := types[end:]; {
	case tail == "":
	case strings.HasPrefix(tail, "@?"):
		end += 2
	case strings.IndexByte(openers, tail[0]) >= 0:
		length := bracketed(tail)
		if length == 0 {
			return "", "", ErrPrematureEnd
		}
		end += length
	default:
		end++
	}
	rest = strings.TrimPrefix(strings.TrimPrefix(types[end:], "+"), "-")
	return types[:end], strings.TrimLeft(rest, digits), nil
}

const openers, closers = "[{(", "]})"

// bracketed is the length of the bracket that opens text, or 0 if it is not closed.
func bracketed(text string) int {
	closer, nesting := closers[strings.IndexByte(openers, text[0])], 0
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == closer && nesting == 0:
			return i + 1
		case strings.IndexByte(openers, c) >= 0:
			nesting++
		case strings.IndexByte(closers, c) >= 0:
			nesting--
		}
	}
	return 0
}

// ArgumentCount is method_getNumberOfArguments: it counts self and _cmd too.
func ArgumentCount(types string) (count int, err error) {
	for _, types, err = Split(types); types != ""; count++ {
		_, types, err = Split(types)
	}
	return count, err
}

// Argument is the type of one argument as the runtime sees it, or "" if there is none.
func Argument(types string, index uint32) (argument string, err error) {
	for _, types, err = Split(types); types != ""; index-- {
		if argument, types, err = Split(types); index == 0 {
			return argument, err
		}
	}
	return "", err
}
