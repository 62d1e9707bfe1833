package foundation

import (
	"cmp"
	"math"
	"time"

	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/builtin"
)

// A date is the seconds since 2001. It is a tagged pointer if its exponent fits 7 bits.
const (
	dateSeconds = 8
	dateSize    = 16

	dateTag      layout.Tag = 6
	fractionBits            = 52
	exponentBias            = 0x3ef - 64

	unixTo2001    = 978307200
	distantFuture = 63113904000
	distantPast   = -63114076800
)

func (l *Library) dateClasses() []builtin.Class {
	stored := func() []Method {
		return []Method{Def("-timeIntervalSinceReferenceDate", "d", func(c Call) float64 { return c.secondsOf(c.self()) })}
	}
	return []builtin.Class{
		adopting(l.class("NSDate", "NSObject", &l.cls.date, 0, dateMethods, immutableMethods), copying, secureCoding),
		l.class("__NSDate", "NSDate", &l.cls.heapDate, dateSize, stored),
		l.class("__NSTaggedDate", "NSDate", &l.cls.taggedDate, 0, stored, immortalMethods),
	}
}

func (c Call) now() float64 { return float64(c.Machine.Sched.Now().UnixNano()-unixTo2001*1e9) / 1e9 }

// timeAt is a date's time, within the distant past and future.
func timeAt(seconds float64) time.Time {
	whole, fraction := math.Modf(max(distantPast, min(seconds, distantFuture)))
	return time.Unix(int64(whole)+unixTo2001, int64(fraction*1e9))
}

func (c Call) newDate(seconds float64) ID {
	bits := math.Float64bits(seconds)
	if payload := bits - exponentBias<<fractionBits; c.tagsPointers() && payload < 1<<(fractionBits+7) {
		return ID(c.objects.Target.Tagged.Make(dateTag, payload))
	}
	return c.create(c.cls.heapDate, ID(bits))
}

func (c Call) secondsOf(date ID) float64 {
	switch c.classOf(date) {
	case c.cls.taggedDate:
		_, payload := c.objects.Target.Tagged.Open(uint64(date))
		return math.Float64frombits(payload + exponentBias<<fractionBits)
	case c.cls.heapDate:
		return math.Float64frombits(c.Mem.U64(date + dateSeconds))
	}
	return c.sendForDouble(date, "timeIntervalSinceReferenceDate")
}

func dateMethods() []Method {
	own := func(c Call) float64 { return c.secondsOf(c.self()) }
	date := func(name, args string, seconds func(Call) float64) Method {
		return Def(name, "@"+args, func(c Call) ID { return c.autorelease(c.newDate(seconds(c))) })
	}
	initialize := func(c Call, self ID, seconds float64) ID {
		c.Release(self)
		return c.newDate(seconds)
	}
	isEqual := func(c Call) bool { return c.inherits(c.Ptr(2), c.cls.date) && own(c) == c.secondsOf(c.Ptr(2)) }
	return append(
		makers("date", initialize, []maker[float64]{
			{"WithTimeIntervalSinceNow:", "d", func(c Call) float64 { return c.now() + c.Double(0) }},
			{"WithTimeIntervalSince1970:", "d", func(c Call) float64 { return c.Double(0) - unixTo2001 }},
			{"WithTimeIntervalSinceReferenceDate:", "d", func(c Call) float64 { return c.Double(0) }},
			{"WithTimeInterval:sinceDate:", "d@", func(c Call) float64 { return c.Double(0) + c.secondsOf(c.Ptr(2)) }},
		}...),
		Def("-init", "@", func(c Call) ID {
			if c.classOf(c.self()) != c.cls.date {
				return c.self()
			}
			return initialize(c, c.self(), c.now())
		}),
		date("+date", "", Call.now),
		date("+now", "", Call.now),
		date("+distantFuture", "", constantly[float64](distantFuture)),
		date("+distantPast", "", constantly[float64](distantPast)),
		date("-dateByAddingTimeInterval:", "d", func(c Call) float64 { return own(c) + c.Double(0) }),
		abstract("-timeIntervalSinceReferenceDate", "d"),
		Def("+timeIntervalSinceReferenceDate", "d", Call.now),
		Def("-timeIntervalSince1970", "d", func(c Call) float64 { return own(c) + unixTo2001 }),
		Def("-timeIntervalSinceNow", "d", func(c Call) float64 { return own(c) - c.now() }),
		Def("-timeIntervalSinceDate:", "d@", func(c Call) float64 { return own(c) - c.secondsOf(c.Ptr(2)) }),
		Def("-compare:", "q@", func(c Call) int { return cmp.Compare(own(c), c.secondsOf(c.Ptr(2))) }),
		Def("-isEqual:", "B@", isEqual),
		Def("-isEqualToDate:", "B@", isEqual),
		Def("-hash", "Q", func(c Call) uint64 { return uint64(Real(own(c)).Int()) }),
		Def("-description", "@", func(c Call) ID { return c.String(timeAt(own(c)).UTC().Format("2006-01-02 15:04:05 -0700")) }),
	)
}

func dateFuncs() []Method { return []Method{Def("CFAbsoluteTimeGetCurrent", "", Call.now)} }
