package libcxx

import (
	"math"
	"strconv"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// conversionFuncs is to_string and the stoi family.
func (r *Runtime) conversionFuncs() builtin.Funcs {
	const parse = "ERKNS_12basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEEEPm"
	integer := func(format func(uint64) string) cpu.Func {
		return func(t *cpu.Thread) error {
			_, first := resultInMemory(t)
			return r.returnString(t, []byte(format(t.Arg(first))))
		}
	}
	signed := integer(func(v uint64) string { return strconv.FormatInt(int64(v), 10) })
	unsigned := integer(func(v uint64) string { return strconv.FormatUint(v, 10) })
	return builtin.Funcs{
		"_ZNSt3__19to_stringEi": integer(func(v uint64) string { return strconv.Itoa(int(int32(v))) }),
		"_ZNSt3__19to_stringEj": integer(func(v uint64) string { return strconv.Itoa(int(uint32(v))) }),
		"_ZNSt3__19to_stringEl": signed,
		"_ZNSt3__19to_stringEx": signed,
		"_ZNSt3__19to_stringEm": unsigned,
		"_ZNSt3__19to_stringEy": unsigned,
		"_ZNSt3__19to_stringEf": func(t *cpu.Thread) error { return r.returnString(t, formatFixed(float64(t.Float(0)))) },
		"_ZNSt3__19to_stringEd": func(t *cpu.Thread) error { return r.returnString(t, formatFixed(t.Double(0))) },

		"_ZNSt3__14stoi" + parse + "i":   r.parser("stoi", "strtol"),
		"_ZNSt3__14stol" + parse + "i":   r.parser("stol", "strtol"),
		"_ZNSt3__15stoll" + parse + "i":  r.parser("stoll", "strtoll"),
		"_ZNSt3__15stoul" + parse + "i":  r.parser("stoul", "strtoul"),
		"_ZNSt3__16stoull" + parse + "i": r.parser("stoull", "strtoull"),
		"_ZNSt3__14stof" + parse:         r.parser("stof", "strtof"),
		"_ZNSt3__14stod" + parse:         r.parser("stod", "strtod"),
	}
}

// formatFixed is printf's %f.
func formatFixed(v float64) []byte {
	switch {
	case math.IsNaN(v):
		return []byte("nan")
	case math.IsInf(v, 1):
		return []byte("inf")
	case math.IsInf(v, -1):
		return []byte("-inf")
	}
	return strconv.AppendFloat(nil, v, 'f', 6, 64)
}

// parser makes name(string, &used, base) of a C function, with exceptions for errors.
func (r *Runtime) parser(name, cFunction string) cpu.Func {
	return func(t *cpu.Thread) error {
		const outOfRangeErrno = 34
		location, err := r.call(t, "__error")
		if err != nil {
			return err
		}
		errno, start, endSlot := r.mem.Atomic32(mem.Addr(location)), r.stringAt(t.Ptr(0)).data(), t.Alloc(8)
		defer t.Free(endSlot)
		saved := errno.Swap(0)
		result, err := t.CallWith(r.config.Lookup(cFunction), cpu.Arguments{Ints: []uint64{uint64(start), uint64(endSlot), t.Arg(2)}})
		value, used := result.Ints[0], r.mem.Ptr(endSlot)-start
		switch failure := errno.Swap(saved); {
		case err != nil:
			return err
		case failure == outOfRangeErrno || name == "stoi" && int64(value) != int64(int32(value)):
			return r.throwStd(t, outOfRange, name+": out of range")
		case used == 0:
			return r.throwStd(t, invalidArgument, name+": no conversion")
		}
		if t.Ptr(1) != 0 {
			r.mem.SetPtr(t.Ptr(1), used)
		}
		t.V[0] = result.Floats[0]
		return t.Return(value)
	}
}
