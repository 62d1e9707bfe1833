package libcxx

import (
	"bytes"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/system/builtin"
)

// The mangled prefixes of std::string's members.
const (
	stringScope  = "St3__112basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEE"
	member       = "_ZN" + stringScope
	constMember  = "_ZNK" + stringScope
	stringResult = "RS5_"
)

// source reads a text from the arguments from the i-th on. Most members come in
// one overload for each source.
type source func(t *cpu.Thread, i int) (text, error)

func fromCString(t *cpu.Thread, i int) (text, error) {
	return textOf(t.Mem.Bytes(t.Ptr(i), uint64(len(t.Mem.CStringView(t.Ptr(i)))))), nil
}

func fromBytes(t *cpu.Thread, i int) (text, error) {
	return textOf(t.Mem.Bytes(t.Ptr(i), t.Arg(i+1))), nil
}
func fromFill(t *cpu.Thread, i int) (text, error) {
	return text{size: t.Arg(i), fill: byte(t.Arg(i + 1))}, nil
}
func fromChar(t *cpu.Thread, i int) (text, error) { return text{size: 1, fill: byte(t.Arg(i))}, nil }
func fromNothing(*cpu.Thread, int) (text, error)  { return text{}, nil }

func (r *Runtime) fromString(t *cpu.Thread, i int) (text, error) {
	return textOf(r.stringAt(t.Ptr(i)).bytes()), nil
}

func (r *Runtime) fromSubstring(t *cpu.Thread, i int) (text, error) {
	part, err := r.stringAt(t.Ptr(i)).part(t, t.Arg(i+1), t.Arg(i+2))
	return textOf(part), err
}

// target says what a member replaces, and where its source's arguments begin.
type target func(t *cpu.Thread, s cxxString) (position, count uint64, sourceArgument int)

func rawMemory(_ *cpu.Thread, s cxxString) (uint64, uint64, int) {
	s.r.newString(s.at)
	return 0, 0, 1
}

func everything(*cpu.Thread, cxxString) (uint64, uint64, int)     { return 0, npos, 1 }
func atEnd(_ *cpu.Thread, s cxxString) (uint64, uint64, int)      { return s.size(), 0, 1 }
func atPosition(t *cpu.Thread, _ cxxString) (uint64, uint64, int) { return t.Arg(1), 0, 2 }
func inRange(t *cpu.Thread, _ cxxString) (uint64, uint64, int)    { return t.Arg(1), t.Arg(2), 3 }

func (r *Runtime) editor(where target, what source) cpu.Func {
	return func(t *cpu.Thread) error {
		s := r.stringAt(t.Ptr(0))
		position, count, argument := where(t, s)
		added, err := what(t, argument)
		if err != nil {
			return err
		}
		return thenThis(t, s.splice(t, position, count, added))
	}
}

func (r *Runtime) stringFuncs() builtin.Funcs {
	destructor := func(t *cpu.Thread) error { return thenThis(t, r.stringAt(t.Ptr(0)).destroy(t)) }
	return builtin.Funcs{
		member + "C1ERKS5_":                         r.editor(rawMemory, r.fromString),
		member + "C2ERKS5_":                         r.editor(rawMemory, r.fromString),
		member + "C1ERKS5_RKS4_":                    r.editor(rawMemory, r.fromString),
		member + "C2ERKS5_RKS4_":                    r.editor(rawMemory, r.fromString),
		member + "C1ERKS5_mmRKS4_":                  r.editor(rawMemory, r.fromSubstring),
		member + "C2ERKS5_mmRKS4_":                  r.editor(rawMemory, r.fromSubstring),
		member + "6__initEPKcm":                     r.editor(rawMemory, fromBytes),
		member + "25__init_copy_ctor_externalEPKcm": r.editor(rawMemory, fromBytes),
		member + "6__initEmc":                       r.editor(rawMemory, fromFill),
		member + "6__initEPKcmm":                    r.initWithRoom,
		member + "D1Ev":                             destructor,
		member + "D2Ev":                             destructor,

		member + "aSERKS5_":                 r.editor(everything, r.fromString),
		member + "aSEc":                     r.editor(everything, fromChar),
		member + "6assignEPKc":              r.editor(everything, fromCString),
		member + "6assignEPKcm":             r.editor(everything, fromBytes),
		member + "6assignEmc":               r.editor(everything, fromFill),
		member + "6assignERKS5_mm":          r.editor(everything, r.fromSubstring),
		member + "17__assign_externalEPKc":  r.editor(everything, fromCString),
		member + "17__assign_externalEPKcm": r.editor(everything, fromBytes),
		member + "17__assign_no_aliasILb0EEE" + stringResult + "PKcm": r.editor(everything, fromBytes),
		member + "17__assign_no_aliasILb1EEE" + stringResult + "PKcm": r.editor(everything, fromBytes),

		member + "9push_backEc":                      r.editor(atEnd, fromChar),
		member + "6appendEPKc":                       r.editor(atEnd, fromCString),
		member + "6appendEPKcm":                      r.editor(atEnd, fromBytes),
		member + "6appendEmc":                        r.editor(atEnd, fromFill),
		member + "6appendERKS5_mm":                   r.editor(atEnd, r.fromSubstring),
		member + "6insertEmPKc":                      r.editor(atPosition, fromCString),
		member + "6insertEmPKcm":                     r.editor(atPosition, fromBytes),
		member + "6insertEmmc":                       r.editor(atPosition, fromFill),
		member + "6insertEmRKS5_mm":                  r.editor(atPosition, r.fromSubstring),
		member + "6insertENS_11__wrap_iterIPKcEEc":   r.insertAtIterator,
		member + "7replaceEmmPKc":                    r.editor(inRange, fromCString),
		member + "7replaceEmmPKcm":                   r.editor(inRange, fromBytes),
		member + "7replaceEmmmc":                     r.editor(inRange, fromFill),
		member + "7replaceEmmRKS5_mm":                r.editor(inRange, r.fromSubstring),
		member + "5eraseEmm":                         r.editor(inRange, fromNothing),
		member + "26__erase_external_with_moveEmm":   r.editor(inRange, fromNothing),
		member + "6resizeEmc":                        r.resize,
		member + "7reserveEm":                        func(t *cpu.Thread) error { return r.stringAt(t.Ptr(0)).reserve(t, t.Arg(1)) },
		member + "9__grow_byEmmmmmm":                 r.growBy(func(t *cpu.Thread) text { return text{size: t.Arg(6)} }),
		member + "21__grow_by_and_replaceEmmmmmmPKc": r.growBy(func(t *cpu.Thread) text { return textOf(r.mem.Bytes(t.Ptr(7), t.Arg(6))) }),

		member + "2atEm":                          r.characterAt,
		constMember + "2atEm":                     r.characterAt,
		constMember + "4copyEPcmm":                r.copyOut,
		constMember + "7compareEPKc":              r.comparer(everything, fromCString),
		constMember + "7compareEmmPKc":            r.comparer(inRange, fromCString),
		constMember + "7compareEmmPKcm":           r.comparer(inRange, fromBytes),
		constMember + "7compareEmmRKS5_mm":        r.comparer(inRange, r.fromSubstring),
		constMember + "4findEcm":                  r.searcher(find, true),
		constMember + "4findEPKcmm":               r.searcher(find, false),
		constMember + "5rfindEcm":                 r.searcher(findLast, true),
		constMember + "5rfindEPKcmm":              r.searcher(findLast, false),
		constMember + "13find_first_ofEPKcmm":     r.searcher(scan(1, true), false),
		constMember + "17find_first_not_ofEPKcmm": r.searcher(scan(1, false), false),
		constMember + "12find_last_ofEPKcmm":      r.searcher(scan(-1, true), false),
		constMember + "16find_last_not_ofEPKcmm":  r.searcher(scan(-1, false), false),

		"_ZNSt3__1plIcNS_11char_traitsIcEENS_9allocatorIcEEEENS_12basic_stringIT_T0_T1_EEPKS6_RKS9_": r.concatenate,
	}
}

func (r *Runtime) initWithRoom(t *cpu.Thread) error {
	s := r.newString(t.Ptr(0))
	if err := s.reserve(t, t.Arg(3)); err != nil {
		return err
	}
	return s.append(t, textOf(r.mem.Bytes(t.Ptr(1), t.Arg(2))))
}

func (r *Runtime) insertAtIterator(t *cpu.Thread) error {
	s := r.stringAt(t.Ptr(0))
	position := t.Ptr(1) - s.data()
	if err := s.splice(t, uint64(position), 0, text{size: 1, fill: byte(t.Arg(2))}); err != nil {
		return err
	}
	return t.ReturnPtr(s.data() + position)
}

func (r *Runtime) resize(t *cpu.Thread) error {
	s := r.stringAt(t.Ptr(0))
	kept := min(s.size(), t.Arg(1))
	return s.splice(t, kept, npos, text{size: t.Arg(1) - kept, fill: byte(t.Arg(2))})
}

// growBy takes (old capacity, more, old size, position, removed, added size).
func (r *Runtime) growBy(added func(*cpu.Thread) text) cpu.Func {
	return func(t *cpu.Thread) error {
		capacity := max(t.Arg(1)+min(t.Arg(2), maxStringSize), 2*t.Arg(1))
		return r.stringAt(t.Ptr(0)).move(t, capacity, edit{t.Arg(3), t.Arg(4), t.Arg(5), added(t)})
	}
}

func (r *Runtime) characterAt(t *cpu.Thread) error {
	s := r.stringAt(t.Ptr(0))
	if t.Arg(1) >= s.size() {
		return r.throwStd(t, outOfRange, "basic_string")
	}
	return t.ReturnPtr(s.data() + t.Ptr(1))
}

func (r *Runtime) copyOut(t *cpu.Thread) error {
	part, err := r.stringAt(t.Ptr(0)).part(t, t.Arg(3), t.Arg(2))
	if err != nil {
		return err
	}
	return t.ReturnInt(copy(r.mem.Writable(t.Ptr(1), uint64(len(part))), part))
}

func (r *Runtime) comparer(where target, what source) cpu.Func {
	return func(t *cpu.Thread) error {
		s := r.stringAt(t.Ptr(0))
		position, count, argument := where(t, s)
		own, err := s.part(t, position, count)
		if err != nil {
			return err
		}
		other, err := what(t, argument)
		if err != nil {
			return err
		}
		return t.ReturnInt(bytes.Compare(own, other.bytes))
	}
}

// search gives an index, or -1, which is npos.
type search func(haystack, needle []byte, from uint64) int

func (r *Runtime) searcher(f search, ofCharacter bool) cpu.Func {
	return func(t *cpu.Thread) error {
		haystack, needle := r.stringAt(t.Ptr(0)).bytes(), []byte{byte(t.Arg(1))}
		if !ofCharacter {
			needle = r.mem.Bytes(t.Ptr(1), t.Arg(3))
		}
		if err := spendOnBytes(t, uint64(len(haystack))); err != nil {
			return err
		}
		return t.ReturnInt(f(haystack, needle, t.Arg(2)))
	}
}

func find(haystack, needle []byte, from uint64) int {
	if from <= uint64(len(haystack)) {
		if i := bytes.Index(haystack[from:], needle); i >= 0 {
			return int(from) + i
		}
	}
	return -1
}

func findLast(haystack, needle []byte, from uint64) int {
	end := min(min(from, maxStringSize)+uint64(len(needle)), uint64(len(haystack)))
	return bytes.LastIndex(haystack[:end], needle)
}

// scan looks in a direction for a character that is, or is not, in a set.
func scan(step int, inSet bool) search {
	return func(haystack, set []byte, from uint64) int {
		var members [256]bool
		for _, c := range set {
			members[c] = true
		}
		i := int(min(from, uint64(len(haystack))))
		if step < 0 {
			i = min(i, len(haystack)-1)
		}
		for ; 0 <= i && i < len(haystack); i += step {
			if members[haystack[i]] == inSet {
				return i
			}
		}
		return -1
	}
}

// concatenate is operator+(const char *, const string &).
func (r *Runtime) concatenate(t *cpu.Thread) error {
	_, first := resultInMemory(t)
	return r.returnString(t, append([]byte(t.Mem.CStringView(t.Ptr(first))), r.stringAt(t.Ptr(first+1)).bytes()...))
}

func (r *Runtime) returnString(t *cpu.Thread, content []byte) error {
	result, _ := resultInMemory(t)
	if err := r.newString(result).append(t, textOf(content)); err != nil {
		return err
	}
	return t.ReturnPtr(result)
}
