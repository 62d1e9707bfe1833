package foundation

import (
	"math"
	"strconv"
	"strings"
)

// A shape is one of the structures of doubles that NSValue knows by name.
type shape struct{ name, types string }

func shapes() [3]shape {
	return [...]shape{{"Point", "{CGPoint=dd}"}, {"Size", "{CGSize=dd}"}, {"Rect", "{CGRect={CGPoint=dd}{CGSize=dd}}"}}
}

func describeShape(raw []byte) string {
	if len(raw) > 16 {
		return "{" + describeShape(raw[:16]) + ", " + describeShape(raw[16:]) + "}"
	}
	number := func(raw []byte) string {
		return strconv.FormatFloat(math.Float64frombits(uint64(wordOf(raw))), 'g', 17, 64)
	}
	return "{" + number(raw) + ", " + number(raw[8:]) + "}"
}

func geometryMethods() (methods []Method) {
	for _, s := range shapes() {
		methods = append(methods,
			Def("+valueWith"+s.name+":", "@"+s.types, func(c Call) ID { return c.value(c.receive(c.convention("@@:" + s.types))[2], s.types) }),
			Method{"-" + strings.ToLower(s.name) + "Value", s.types, func(c Call) {
				v := c.convention(s.types + "@:")
				c.answer(v, fit(c.bytesOfValue(wordOf(c.receive(v)[0])), v.result.size))
			}})
	}
	return methods
}

func geometryFuncs() (funcs []Method) {
	for _, s := range shapes() {
		funcs = append(funcs, Def("NSStringFrom"+s.name, "", func(c Call) ID { return c.String(describeShape(c.receive(c.convention("@" + s.types))[0])) }))
	}
	return funcs
}
