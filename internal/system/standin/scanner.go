package standin

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/foundation"
)

// scannerMethod is nil unless it is a method of NSScanner that SDKs take their keys
// and versions apart with. They will not start if that fails.
func (s *StandIn) scannerMethod(name string) func(foundation.Call) {
	switch name {
	case "+[NSScanner scannerWithString:]", "-[NSScanner initWithString:]":
		return func(c foundation.Call) {
			self := s.receiverOrNew(c, name)
			s.setProperty(c, self, "string", c.String(c.Text(c.Ptr(2))))
			s.setProperty(c, self, "charactersToBeSkipped", c.Send(s.Objects.ClassNamed("NSCharacterSet").Addr(), "whitespaceAndNewlineCharacterSet"))
			c.Check(c.ReturnPtr(self))
		}
	case "-[NSScanner scanLocation]":
		return func(c foundation.Call) { c.Check(c.ReturnInt(s.location(c))) }
	case "-[NSScanner setScanLocation:]":
		return func(c foundation.Call) { s.setLocation(c, int(c.Arg(2))) }
	case "-[NSScanner isAtEnd]":
		return func(c foundation.Call) {
			_, rest := s.unscanned(c)
			c.Check(c.ReturnBool(rest == ""))
		}
	case "-[NSScanner scanString:intoString:]":
		return s.scanText(func(c foundation.Call, rest string) string {
			if wanted := c.Text(c.Ptr(2)); len(rest) >= len(wanted) && strings.EqualFold(rest[:len(wanted)], wanted) {
				return rest[:len(wanted)]
			}
			return ""
		})
	case "-[NSScanner scanUpToString:intoString:]":
		return s.scanText(func(c foundation.Call, rest string) string {
			before, _, _ := strings.Cut(rest, c.Text(c.Ptr(2)))
			return before
		})
	case "-[NSScanner scanCharactersFromSet:intoString:]":
		return s.scanText(func(c foundation.Call, rest string) string { return span(c, rest, c.Ptr(2), true) })
	case "-[NSScanner scanUpToCharactersFromSet:intoString:]":
		return s.scanText(func(c foundation.Call, rest string) string { return span(c, rest, c.Ptr(2), false) })
	case "-[NSScanner scanInt:]":
		return s.scanNumber(10, 32)
	case "-[NSScanner scanInteger:]", "-[NSScanner scanLongLong:]":
		return s.scanNumber(10, 64)
	case "-[NSScanner scanHexInt:]":
		return s.scanNumber(16, 32)
	case "-[NSScanner scanHexLongLong:]":
		return s.scanNumber(16, 64)
	}
	return nil
}

// receiverOrNew is the object that an initializer or a factory method sets up.
func (s *StandIn) receiverOrNew(c foundation.Call, name string) foundation.ID {
	if name[0] == '-' {
		return c.Ptr(0)
	}
	made, err := s.instanceOf(c.Thread, layout.Class(c.Ptr(0)))
	c.Check(err)
	return made
}

func (s *StandIn) location(c foundation.Call) int {
	return int(c.Send(s.property(c, c.Ptr(0), "scanLocation"), "integerValue"))
}

func (s *StandIn) setLocation(c foundation.Call, at int) {
	s.setProperty(c, c.Ptr(0), "scanLocation", c.Number(foundation.Integer(int64(at))))
}

// unscanned is the text after the characters that are skipped, and where it starts.
func (s *StandIn) unscanned(c foundation.Call) (start int, rest string) {
	start = s.location(c)
	rest = c.Text(c.Send(s.property(c, c.Ptr(0), "string"), "substringFromIndex:", foundation.ID(start)))
	skipped := span(c, rest, s.property(c, c.Ptr(0), "charactersToBeSkipped"), true)
	return start + units(skipped), rest[len(skipped):]
}

// span is the beginning of a text whose characters are all in a set, or all outside it.
func span(c foundation.Call, text string, set foundation.ID, inside bool) string {
	for i, r := range text {
		if isMember := c.Send(set, "characterIsMember:", foundation.ID(r))&1 != 0; isMember != inside {
			return text[:i]
		}
	}
	return text
}

// units is a text's length as Foundation counts it.
func units(text string) int { return len(utf16.Encode([]rune(text))) }

// scan moves past the prefix that take chooses, and returns it.
func (s *StandIn) scan(c foundation.Call, take func(foundation.Call, string) string) string {
	start, rest := s.unscanned(c)
	taken := take(c, rest)
	if taken != "" {
		s.setLocation(c, start+units(taken))
	}
	return taken
}

func (s *StandIn) scanText(take func(foundation.Call, string) string) func(foundation.Call) {
	return func(c foundation.Call) {
		taken := s.scan(c, take)
		if taken != "" && c.Ptr(3) != 0 {
			c.Mem.SetPtr(c.Ptr(3), c.String(taken))
		}
		c.Check(c.ReturnBool(taken != ""))
	}
}

func (s *StandIn) scanNumber(base, bits int) func(foundation.Call) {
	return func(c foundation.Call) {
		// A number that is too large is the largest, as the parsers make it.
		var number uint64
		taken := s.scan(c, func(_ foundation.Call, rest string) string {
			if base == 16 {
				digits := regexp.MustCompile(`^(0[xX])?[[:xdigit:]]+`).FindString(rest)
				number, _ = strconv.ParseUint(strings.TrimPrefix(strings.ToLower(digits), "0x"), base, bits)
				return digits
			}
			digits := regexp.MustCompile(`^[-+]?\d+`).FindString(rest)
			signed, _ := strconv.ParseInt(digits, base, bits)
			number = uint64(signed)
			return digits
		})
		switch into := c.Ptr(2); {
		case taken == "" || into == 0:
		case bits == 32:
			c.Mem.SetU32(into, uint32(number))
		default:
			c.Mem.SetU64(into, number)
		}
		c.Check(c.ReturnBool(taken != ""))
	}
}
