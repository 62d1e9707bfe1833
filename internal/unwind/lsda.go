package unwind

import "github.com/premain-go/premain/internal/mem"

// CallSite is what a function's LSDA (language-specific data area, in
// __gcc_except_tab) wants done when one of its calls throws.
type CallSite struct {
	// Err is set if the LSDA cannot be read.
	Err error
	// Listed is false for a call that was promised not to throw.
	Listed bool
	// Code is the stretch of the function that shares this treatment.
	Code mem.Range
	// Pad is where to land, or 0 if the exception just passes through.
	Pad mem.Addr
	// Cleanup says that the pad has work to do even if no clause matches.
	Cleanup bool
	// Clauses are tried in order.
	Clauses []Clause
}

// Clause is a catch clause, or an exception specification such as throw(A, B).
type Clause struct {
	// Selector tells the landing pad which clause was chosen. It is negative for a
	// specification.
	Selector int64
	// Type is the type info that a catch clause takes, or 0 for everything.
	Type mem.Addr
	// Allowed is what a specification lets pass. It "catches" all else.
	Allowed []mem.Addr
}

// maxClauses ends a chain of actions that loops, and a list that has no end.
const maxClauses = 1 << 10

// typeTable is indexed backwards from its end. Specifications follow the end.
type typeTable struct {
	mem      *mem.Space
	end      mem.Addr
	encoding pointerEncoding
}

func decodeCallSite(m *mem.Space, lsda, function, pc mem.Addr) CallSite {
	r, padBase := unbounded(m, lsda), function
	if encoding := r.encoding(); encoding != omitted {
		padBase = r.pointer(encoding)
	}
	types := typeTable{mem: m, encoding: r.encoding()}
	if types.encoding != omitted {
		distance := mem.Addr(r.uleb())
		types.end = r.at + distance
	}
	encoding := r.encoding()
	for sites := r.block(r.uleb()); sites.more(); {
		start := function + sites.number(encoding)
		code := mem.Range{Start: start, End: start + sites.number(encoding)}
		pad, action := sites.number(encoding), sites.uleb()
		if pc < code.Start {
			break
		}
		if !code.Contains(pc) {
			continue
		}
		call := CallSite{Listed: true, Code: code}
		if pad != 0 {
			call.Pad, call.Cleanup = padBase+pad, action == 0
			if action != 0 {
				call.readActions(unbounded(m, sites.end+mem.Addr(action-1)), types)
			}
		}
		return call
	}
	return CallSite{}
}

func (c *CallSite) readActions(r reader, types typeTable) {
	for range maxClauses {
		switch filter := r.sleb(); {
		case filter == 0:
			c.Cleanup = true
		case filter > 0:
			c.Clauses = append(c.Clauses, Clause{Selector: filter, Type: types.at(uint64(filter))})
		default:
			c.Clauses = append(c.Clauses, Clause{Selector: filter, Allowed: types.list(mem.Addr(-filter - 1))})
		}
		field := r.at
		next := r.sleb()
		if next == 0 {
			return
		}
		r.at = field + mem.Addr(next)
	}
	malformed(r.at, "a chain of actions has no end")
}

func (t typeTable) at(index uint64) mem.Addr {
	if t.encoding == omitted || t.encoding.size() == 0 {
		malformed(t.end, "a clause has no table of types")
	}
	r := unbounded(t.mem, t.end-mem.Addr(index)*t.encoding.size())
	return r.pointer(t.encoding)
}

func (t typeTable) list(offset mem.Addr) (types []mem.Addr) {
	r := unbounded(t.mem, t.end+offset)
	for index := r.uleb(); index != 0; index = r.uleb() {
		if types = append(types, t.at(index)); len(types) > maxClauses {
			malformed(r.at, "an exception specification has no end")
		}
	}
	return types
}
