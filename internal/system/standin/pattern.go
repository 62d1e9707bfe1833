package standin

import (
	"math"
	"regexp"

	"github.com/premain-go/premain/internal/system/foundation"
)

// patternMethod is nil unless it is a method for regular expressions. SDKs check
// their keys with those, and will not start if that fails. Go's syntax has the
// usual part of ICU's.
func (s *StandIn) patternMethod(name string) func(foundation.Call) {
	switch name {
	case "+[NSRegularExpression regularExpressionWithPattern:options:error:]", "-[NSRegularExpression initWithPattern:options:error:]":
		return func(c foundation.Call) { s.compile(c, name) }
	case "-[NSRegularExpression numberOfMatchesInString:options:range:]":
		return func(c foundation.Call) { c.Check(c.ReturnInt(len(s.matches(c, name)))) }
	case "-[NSRegularExpression matchesInString:options:range:]":
		return func(c foundation.Call) { c.Check(c.ReturnPtr(c.Array(s.matches(c, name)...))) }
	case "-[NSRegularExpression firstMatchInString:options:range:]":
		return func(c foundation.Call) { c.Check(c.ReturnPtr(append(s.matches(c, name), 0)[0])) }
	case "-[NSTextCheckingResult numberOfRanges]":
		return func(c foundation.Call) { c.Check(c.ReturnInt(len(c.Elements(s.property(c, c.Ptr(0), rangesKey))) / 2)) }
	case "-[NSTextCheckingResult range]":
		return func(c foundation.Call) { s.returnRange(c, 0) }
	case "-[NSTextCheckingResult rangeAtIndex:]":
		return func(c foundation.Call) { s.returnRange(c, c.Ptr(2)) }
	}
	return nil
}

// rangesKey names a match's locations and lengths, in turns.
const rangesKey = "ranges"

func (s *StandIn) compile(c foundation.Call, name string) {
	const caseInsensitive, maxLength, maxPatterns = 1, 1024, 1024
	self, pattern := s.receiverOrNew(c, name), c.Text(c.Ptr(2))
	if c.Arg(3) == caseInsensitive {
		pattern = "(?i)" + pattern
	}
	delete(s.patterns, self)
	if c.Arg(3) <= caseInsensitive && len(pattern) <= maxLength && len(s.patterns) < maxPatterns {
		s.patterns[self], _ = regexp.Compile(pattern)
	}
	c.Check(c.ReturnPtr(self))
}

func (s *StandIn) matches(c foundation.Call, name string) (results []foundation.ID) {
	pattern, cls := s.patterns[c.Ptr(0)], s.System.Class("NSTextCheckingResult")
	if pattern == nil || cls == 0 {
		s.Events.Assumed.Emit(name)
		return nil
	}
	text := c.Text(c.Send(c.Ptr(2), "substringWithRange:", c.Ptr(4), c.Ptr(5)))
	c.Check(c.Spend(uint64(len(text) * len(pattern.String()))))
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		var numbers []foundation.ID
		for i := 0; i < len(match); i += 2 {
			c.Check(c.Spend(uint64(len(text))))
			location, length := math.MaxInt64, 0 // NSNotFound
			if match[i] >= 0 {
				location, length = int(c.Arg(4))+units(text[:match[i]]), units(text[match[i]:match[i+1]])
			}
			numbers = append(numbers, c.Number(foundation.Integer(int64(location))), c.Number(foundation.Integer(int64(length))))
		}
		result, err := s.instanceOf(c.Thread, cls)
		c.Check(err)
		s.setProperty(c, result, rangesKey, c.Array(numbers...))
		results = append(results, result)
	}
	return results
}

func (s *StandIn) returnRange(c foundation.Call, nth foundation.ID) {
	number := func(at foundation.ID) uint64 {
		return uint64(c.Send(c.Send(s.property(c, c.Ptr(0), rangesKey), "objectAtIndex:", at), "integerValue"))
	}
	c.Check(c.ReturnPair(number(2*nth), number(2*nth+1)))
}
