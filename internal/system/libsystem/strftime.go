package libsystem

import (
	"fmt"
	"strings"
	"time"

	"github.com/premain-go/premain/internal/cpu"
)

// expansion gives the directives that one directive stands for in the C locale.
func expansion(verb byte) string {
	switch verb {
	case 'c':
		return "%a %b %e %H:%M:%S %Y"
	case 'D', 'x':
		return "%m/%d/%y"
	case 'F':
		return "%Y-%m-%d"
	case 'R':
		return "%H:%M"
	case 'r':
		return "%I:%M:%S %p"
	case 'T', 'X':
		return "%H:%M:%S"
	case 'v':
		return "%e-%b-%Y"
	case '+':
		return "%a %b %e %H:%M:%S %Z %Y"
	case 'n':
		return "\n"
	case 't':
		return "\t"
	}
	return ""
}

// numericField describes a directive that shows one field of a date, plus bias.
type numericField struct{ field, bias, digits, least, most int }

func numericFieldOf(verb byte) (f numericField, found bool) {
	i := strings.IndexByte("SMHkdemYwj", verb)
	if i < 0 {
		return f, false
	}
	return [...]numericField{
		{second, 0, 2, 0, 60}, {minute, 0, 2, 0, 59}, {hour, 0, 2, 0, 23}, {hour, 0, 2, 0, 23},
		{monthDay, 0, 2, 1, 31}, {monthDay, 0, 2, 1, 31}, {month, 1, 2, 1, 12}, {year, firstYear, 4, 0, 9999},
		{weekDay, 0, 1, 0, 6}, {yearDay, 1, 3, 1, 366},
	}[i], true
}

// nameOf gives a day's or a month's name, or "" if there is none.
func nameOf(field, value int) string {
	switch {
	case field == weekDay && 0 <= value && value < 7:
		return time.Weekday(value).String()
	case field == month && 0 <= value && value < 12:
		return time.Month(value + 1).String()
	}
	return ""
}

type dateFormatter struct {
	date
	zone   string
	offset int
	text   []byte
	limit  uint64
}

func (l *Library) strftime(t *cpu.Thread) error {
	f := dateFormatter{date: readDate(t.Mem, t.Ptr(3)), limit: min(t.Arg(1), maxBufferSize)}
	format := textArg(t, 2)
	// A program that fills in the fields itself often leaves these two undefined.
	if zone := t.Ptr(3) + tmZone; strings.Contains(format, "%Z") || strings.Contains(format, "%+") {
		if f.zone, _ = f.in(l.location(t)).Zone(); t.Mem.Ptr(zone) != 0 {
			f.zone = t.Mem.CStringPrefix(t.Mem.Ptr(zone), pathMax)
		}
	}
	f.offset = int(int32(t.Mem.U64(t.Ptr(3) + tmOffset)))
	f.format(format)
	if charge(t, 64*len(f.text)); !copyTruncated(t.Mem, t.Ptr(0), f.limit, view(f.text)) {
		return t.Return(0)
	}
	return t.ReturnInt(len(f.text))
}

func (f *dateFormatter) format(format string) {
	for format != "" && uint64(len(f.text)) < f.limit {
		if format[0] != '%' || len(format) == 1 {
			f.text, format = append(f.text, format[0]), format[1:]
			continue
		}
		modifier := byte(0)
		if format = format[1:]; len(format) > 1 && strings.IndexByte("-_0EO", format[0]) >= 0 {
			modifier, format = format[0], format[1:]
		}
		f.directive(format[0], modifier)
		format = format[1:]
	}
}

func (f *dateFormatter) directive(verb, modifier byte) {
	if value, digits, isNumber := f.number(verb); isNumber {
		layout := "%0*d"
		if modifier == '-' {
			digits = 1
		} else if modifier == '_' || modifier != '0' && strings.IndexByte("ekl", verb) >= 0 {
			layout = "%*d"
		}
		f.text = fmt.Appendf(f.text, layout, digits, value)
	} else if format := expansion(verb); format != "" {
		f.format(format)
	} else {
		f.text = append(f.text, f.word(verb)...)
	}
}

func (f *dateFormatter) number(verb byte) (value, digits int, isNumber bool) {
	d := f.date
	if n, found := numericFieldOf(verb); found {
		return d[n.field] + n.bias, n.digits, true
	}
	sinceMonday := (d[weekDay] + 6) % 7
	isoYear, isoWeek := time.Date(d[year]+firstYear, 1, d[yearDay]+1, 0, 0, 0, 0, time.UTC).ISOWeek()
	switch verb {
	case 'C':
		return (d[year] + firstYear) / 100, 2, true
	case 'y':
		return (d[year] + firstYear) % 100, 2, true
	case 'I', 'l':
		return (d[hour]+11)%12 + 1, 2, true
	case 'u':
		return sinceMonday + 1, 1, true
	case 'U':
		return (d[yearDay] + 7 - d[weekDay]) / 7, 2, true
	case 'W':
		return (d[yearDay] + 7 - sinceMonday) / 7, 2, true
	case 'V':
		return isoWeek, 2, true
	case 'G':
		return isoYear, 4, true
	case 'g':
		return isoYear % 100, 2, true
	case 's':
		return int(d.in(time.UTC).Unix()) - f.offset, 1, true
	}
	return 0, 0, false
}

func (f *dateFormatter) word(verb byte) string {
	switch verb {
	case 'A':
		return nameOf(weekDay, f.date[weekDay])
	case 'B':
		return nameOf(month, f.date[month])
	case 'a':
		return (f.word('A') + "???")[:3]
	case 'b', 'h':
		return (f.word('B') + "???")[:3]
	case 'p':
		if f.date[hour] < 12 {
			return "AM"
		}
		return "PM"
	case 'Z':
		return f.zone
	case 'z':
		return time.Unix(0, 0).In(time.FixedZone("", f.offset)).Format("-0700")
	}
	return string([]byte{verb})
}

type dateParser struct {
	date
	in *input
}

func strptime(t *cpu.Thread) error {
	p := dateParser{readDate(t.Mem, t.Ptr(2)), stringInput(t, t.Ptr(0), narrow)}
	before := p.date
	if !p.parse(textArg(t, 1)) {
		return t.Return(0)
	}
	if [3]int(p.date[monthDay:]) != [3]int(before[monthDay:]) && p.date[monthDay] > 0 {
		day := dateOf(p.date.in(time.UTC))
		p.date[weekDay], p.date[yearDay] = day[weekDay], day[yearDay]
	}
	setInts(t.Mem, t.Ptr(2), p.date[:]...)
	return t.ReturnPtr(p.in.at)
}

func (p *dateParser) parse(format string) bool {
	for i := 0; i < len(format); i++ {
		switch c := format[i]; {
		case isSpace(int(c)):
			p.in.skipSpace()
		case c == '%' && i+1 < len(format) && format[i+1] != '%':
			if i++; !p.directive(format[i]) {
				return false
			}
		case p.in.peek(0) != int(c):
			return false
		default:
			if p.in.skip(1); c == '%' {
				i++
			}
		}
	}
	return true
}

func (p *dateParser) directive(verb byte) bool {
	if n, found := numericFieldOf(verb); found {
		return p.number(n)
	}
	switch verb {
	case 'y':
		found := p.number(numericField{year, 0, 2, 0, 99})
		if p.date[year] < 69 {
			p.date[year] += 100
		}
		return found
	case 'I', 'l':
		return p.number(numericField{hour, 0, 2, 1, 12})
	case 'p':
		afternoon := p.in.has(0, "pm")
		if !afternoon && !p.in.has(0, "am") {
			return false
		}
		if p.date[hour] %= 12; afternoon {
			p.date[hour] += 12
		}
		p.in.skip(2)
		return true
	case 'a', 'A':
		return p.name(weekDay)
	case 'b', 'B', 'h':
		return p.name(month)
	}
	return expansion(verb) != "" && p.parse(expansion(verb))
}

func (p *dateParser) number(n numericField) bool {
	p.in.skipSpace()
	value, length := 0, 0
	for ; length < n.digits && digitValue(p.in.peek(length)) < 10; length++ {
		value = value*10 + digitValue(p.in.peek(length))
	}
	p.in.skip(length)
	p.date[n.field] = value - n.bias
	return length > 0 && n.least <= value && value <= n.most
}

func (p *dateParser) name(field int) bool {
	for value := 0; nameOf(field, value) != ""; value++ {
		whole := strings.ToLower(nameOf(field, value))
		for _, name := range [...]string{whole, whole[:3]} {
			if p.in.has(0, name) {
				p.in.skip(len(name))
				p.date[field] = value
				return true
			}
		}
	}
	return false
}
