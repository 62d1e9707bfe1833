package device

import (
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/system/foundation"
)

// An NSUserDefaults is as on an app's first launch, and is never saved. Its fields
// are mutable dictionaries.
const (
	storedDefaults = iota
	registeredDefaults
)

func (l *Library) defaultsMethods() []method {
	suite := func(c call, name string) id {
		return l.singleton("defaults "+name, func() id {
			table := func() id { return c.Send(l.Objects.ClassNamed("NSMutableDictionary").Addr(), "dictionary") }
			return l.create(c, l.cls.defaults, table(), table())
		})
	}
	ofKind := func(class string) func(call) id {
		return func(c call) id {
			if value := l.readDefault(c); l.isKind(c, value, class) {
				return value
			}
			return 0
		}
	}
	number := func(c call) foundation.Number {
		switch value := l.readDefault(c); {
		case c.IsNumber(value):
			return c.NumberOf(value)
		case l.isKind(c, value, "NSString") && c.Send(value, "integerValue") != 0:
			return foundation.Integer(int64(c.Send(value, "integerValue")))
		case l.isKind(c, value, "NSString"):
			return foundation.Boolean(uint8(c.Send(value, "boolValue")) != 0)
		}
		return foundation.Integer(0)
	}
	setObject := func(c call) { l.writeDefault(c, c.Ptr(2), c.Ptr(3)) }
	return []method{
		foundation.Def("+standardUserDefaults", "@", func(c call) id { return suite(c, "") }),
		foundation.Def("-init", "@", func(c call) id { return c.Retain(suite(c, "")) }),
		foundation.Def("-initWithSuiteName:", "@@", func(c call) id { return c.Retain(suite(c, c.Text(c.Ptr(2)))) }),
		foundation.Void("-registerDefaults:", "@", func(c call) {
			for _, entry := range c.Entries(c.Ptr(2)) {
				l.request(c, event.DefaultsRequest, c.Describe(entry.Key), false)
				l.putDefault(c, registeredDefaults, entry.Value, entry.Key)
			}
		}),
		foundation.Def("-objectForKey:", "@@", l.readDefault),
		foundation.Def("-valueForKey:", "@@", l.readDefault),
		foundation.Def("-stringForKey:", "@@", ofKind("NSString")),
		foundation.Def("-arrayForKey:", "@@", ofKind("NSArray")),
		foundation.Def("-stringArrayForKey:", "@@", ofKind("NSArray")),
		foundation.Def("-dictionaryForKey:", "@@", ofKind("NSDictionary")),
		foundation.Def("-dataForKey:", "@@", ofKind("NSData")),
		foundation.Def("-boolForKey:", "B@", func(c call) bool { return number(c).Float() != 0 }),
		foundation.Def("-integerForKey:", "q@", func(c call) int { return int(number(c).Int()) }),
		foundation.Def("-doubleForKey:", "d@", func(c call) float64 { return number(c).Float() }),
		foundation.Def("-floatForKey:", "f@", func(c call) float32 { return float32(number(c).Float()) }),
		foundation.Void("-setObject:forKey:", "@@", setObject),
		foundation.Void("-setValue:forKey:", "@@", setObject),
		foundation.Void("-removeObjectForKey:", "@", func(c call) { l.writeDefault(c, 0, c.Ptr(2)) }),
		foundation.Void("-setBool:forKey:", "B@", func(c call) { l.writeDefault(c, c.Number(foundation.Boolean(c.Bool(2))), c.Ptr(3)) }),
		foundation.Void("-setInteger:forKey:", "q@", func(c call) { l.writeDefault(c, c.Number(foundation.Integer(int64(c.Arg(2)))), c.Ptr(3)) }),
		foundation.Void("-setDouble:forKey:", "d@", func(c call) { l.writeDefault(c, c.Number(foundation.Real(c.Double(0))), c.Ptr(2)) }),
		foundation.Void("-setFloat:forKey:", "f@", func(c call) { l.writeDefault(c, c.Number(foundation.Real(float64(c.Float(0)))), c.Ptr(2)) }),
		foundation.Def("-synchronize", "B", constant(true)),
	}
}

func (l *Library) readDefault(c call) id {
	key := c.Ptr(2)
	value := l.getDefault(c, storedDefaults, key)
	// An earlier launch may have stored something.
	if l.request(c, event.DefaultsRequest, c.Describe(key), value == 0); value == 0 {
		return l.getDefault(c, registeredDefaults, key)
	}
	return value
}

func (l *Library) writeDefault(c call, value, key id) {
	l.request(c, event.DefaultsRequest, c.Describe(key), false)
	l.putDefault(c, storedDefaults, c.Send(c.Send(value, "copy"), "autorelease"), key)
}

// getDefault gives a value that lasts even if some thread replaces it.
func (l *Library) getDefault(c call, table int, key id) (value id) {
	holding(c, &l.usingDefaults, func() { value = c.Retain(c.Send(field(table)(c), "objectForKey:", key)) })
	return c.Send(value, "autorelease")
}

func (l *Library) putDefault(c call, table int, value, key id) {
	holding(c, &l.usingDefaults, func() { c.Send(field(table)(c), "setObject:forKeyedSubscript:", value, key) })
}
