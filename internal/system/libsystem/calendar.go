package libsystem

import (
	"math"
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

func (l *Library) calendarFuncs() builtin.Funcs {
	utc := func(*cpu.Thread) *time.Location { return time.UTC }
	own := func(which buffer) func(*cpu.Thread) mem.Addr {
		return func(t *cpu.Thread) mem.Addr { return l.buffer(t, which) }
	}
	given := func(t *cpu.Thread) mem.Addr { return t.Ptr(1) }
	fromFields := func(t *cpu.Thread) date { return readDate(t.Mem, t.Ptr(0)) }
	fromSeconds := func(t *cpu.Thread) date { return dateOf(secondsArg(t).In(l.location(t))) }
	return builtin.Funcs{
		"gmtime": l.breakDown(utc, own(timeBuffer)), "gmtime_r": l.breakDown(utc, given),
		"localtime": l.breakDown(l.location, own(timeBuffer)), "localtime_r": l.breakDown(l.location, given),
		"timegm": l.assemble(utc), "mktime": l.assemble(l.location), "timelocal": l.assemble(l.location),
		"asctime": asctime(fromFields, own(dateBuffer)), "asctime_r": asctime(fromFields, given),
		"ctime": asctime(fromSeconds, own(dateBuffer)), "ctime_r": asctime(fromSeconds, given),
		"strftime": l.strftime, "strftime_l": l.strftime, "strptime": strptime, "tzset": nothing,
	}
}

// date is the integers of a struct tm, in their order.
type date [9]int

const (
	second = iota
	minute
	hour
	monthDay
	month
	year
	weekDay
	yearDay
	daylight

	firstYear = 1900
	// The rest of a struct tm.
	tmOffset = 40
	tmZone   = 48
)

func readDate(m *mem.Space, at mem.Addr) (d date) {
	for i := range d {
		d[i] = int(int32(m.U32(at + mem.Addr(4*i))))
	}
	return d
}

func dateOf(t time.Time) date {
	d := date{t.Second(), t.Minute(), t.Hour(), t.Day(), int(t.Month()) - 1, t.Year() - firstYear, int(t.Weekday()), t.YearDay() - 1}
	if t.IsDST() {
		d[daylight] = 1
	}
	return d
}

func (d date) in(zone *time.Location) time.Time {
	return time.Date(d[year]+firstYear, time.Month(d[month]+1), d[monthDay], d[hour], d[minute], d[second], 0, zone)
}

func secondsArg(t *cpu.Thread) time.Time { return time.Unix(int64(t.Mem.U64(t.Ptr(0))), 0) }

// namedZone is a time zone with the value of TZ that named it.
type namedZone struct {
	name     string
	location *time.Location
}

func (l *Library) location(t *cpu.Thread) *time.Location {
	name, isSet := l.Getenv(t, "TZ")
	if !isSet {
		return l.host.Location(nil)
	}
	zone := l.zone.Load()
	if zone == nil || zone.name != name {
		zone = &namedZone{name, l.host.Location(&name)}
		l.zone.Store(zone)
	}
	return zone.location
}

func (l *Library) writeDate(at mem.Addr, moment time.Time) error {
	d := dateOf(moment)
	if d[year] < math.MinInt32 || d[year] > math.MaxInt32 {
		return EOVERFLOW
	}
	name, offset := moment.Zone()
	setInts(l.mem, at, d[:]...)
	setWords(l.mem, at+tmOffset, mem.Addr(offset), l.mem.Heap.Constant(name))
	return nil
}

func (l *Library) breakDown(zone func(*cpu.Thread) *time.Location, result func(*cpu.Thread) mem.Addr) cpu.Func {
	return func(t *cpu.Thread) error {
		if err := l.writeDate(result(t), secondsArg(t).In(zone(t))); err != nil {
			return failWith(t, 0, err)
		}
		return t.ReturnPtr(result(t))
	}
}

func (l *Library) assemble(zone func(*cpu.Thread) *time.Location) cpu.Func {
	return func(t *cpu.Thread) error {
		d := readDate(t.Mem, t.Ptr(0))
		moment := d.in(zone(t))
		// Fields that claim the other season's time are read with its offset.
		if start, _ := moment.ZoneBounds(); d[daylight] >= 0 && (d[daylight] > 0) != moment.IsDST() && !start.IsZero() {
			if other := start.Add(-time.Second); other.IsDST() != moment.IsDST() && moment.Sub(start) < 366*24*time.Hour {
				moment = d.in(time.FixedZone(other.Zone())).In(moment.Location())
			}
		}
		return finish(t, moment.Unix(), l.writeDate(t.Ptr(0), moment))
	}
}

func asctime(source func(*cpu.Thread) date, result func(*cpu.Thread) mem.Addr) cpu.Func {
	return func(t *cpu.Thread) error {
		const size = 26
		f := dateFormatter{date: source(t), limit: size}
		f.format("%c\n")
		copyTruncated(t.Mem, result(t), size, view(f.text))
		return t.ReturnPtr(result(t))
	}
}
