package cpu

import (
	"math"

	"github.com/premain-go/premain/internal/mem"
)

// Arg is the i-th integer or pointer argument, counting only those. The bits
// above the argument's own width are undefined.
func (t *Thread) Arg(i int) uint64 {
	if i < t.ABI.ArgCount {
		return t.X[t.ABI.Args[i&7]&31]
	}
	return t.stackArg(i)
}

// RegisterArg is Ptr for one of the first six arguments. Unlike Ptr it is
// inlined, which the hottest built-ins notice.
func (t *Thread) RegisterArg(i int) mem.Addr { return mem.Addr(t.X[t.ABI.Args[i&7]&31]) }

func (t *Thread) stackArg(i int) uint64 {
	return t.Mem.U64(t.StackArgs() + mem.Addr(i-t.ABI.ArgCount)*8)
}

// Ptr is Arg as an address.
func (t *Thread) Ptr(i int) mem.Addr { return mem.Addr(t.Arg(i)) }

// Int is Arg as a C int.
func (t *Thread) Int(i int) int { return int(int32(t.Arg(i))) }

// Bool is Arg as a bool or BOOL.
func (t *Thread) Bool(i int) bool { return uint8(t.Arg(i)) != 0 }

// CString is a copy of the string that Arg points to.
func (t *Thread) CString(i int) string { return t.Mem.CString(t.Ptr(i)) }

// Double is the i-th floating-point argument, counting only those.
func (t *Thread) Double(i int) float64 { return math.Float64frombits(t.V[i][0]) }

// Float is Double for a float.
func (t *Thread) Float(i int) float32 { return math.Float32frombits(uint32(t.V[i][0])) }

// SetArg changes a register argument before a Jump.
func (t *Thread) SetArg(i int, v uint64) { t.X[t.ABI.Args[i]&31] = v }

// StackPointer is the thread's sp or rsp.
func (t *Thread) StackPointer() mem.Addr { return mem.Addr(t.X[t.ABI.SP&31]) }

// StackArgs is the address of the first argument on the stack.
func (t *Thread) StackArgs() mem.Addr { return t.StackPointer() + t.ABI.StackArgs }

// Caller is the address to which the present built-in will return.
func (t *Thread) Caller() mem.Addr {
	if t.ABI.Arch == ARM64 {
		return mem.Addr(t.X[LR])
	}
	return t.Mem.Ptr(t.StackPointer())
}

// Return ends a built-in with an integer result. On arm64 it overwrites Arg(0).
func (t *Thread) Return(v uint64) error {
	t.X[0] = v
	return nil
}

// ReturnPtr ends a built-in with a pointer.
func (t *Thread) ReturnPtr(a mem.Addr) error { return t.Return(uint64(a)) }

// ReturnInt ends a built-in with a signed integer.
func (t *Thread) ReturnInt(v int) error { return t.Return(uint64(v)) }

// ReturnBool ends a built-in with a bool or BOOL.
func (t *Thread) ReturnBool(v bool) error {
	if v {
		return t.Return(1)
	}
	return t.Return(0)
}

// ReturnPair ends a built-in with a structure of two words.
func (t *Thread) ReturnPair(first, second uint64) error {
	t.X[1] = second
	return t.Return(first)
}

// ReturnDouble ends a built-in with a double.
func (t *Thread) ReturnDouble(v float64) error {
	t.V[0] = Vector{math.Float64bits(v)}
	return nil
}

// ReturnFloat ends a built-in with a float.
func (t *Thread) ReturnFloat(v float32) error {
	t.V[0] = Vector{uint64(math.Float32bits(v))}
	return nil
}

// ReturnZero ends a built-in with zero in every result register, as a message
// to nil does.
func (t *Thread) ReturnZero() error {
	clear(t.V[:4])
	return t.ReturnPair(0, 0)
}

// ReturnLongDouble ends a built-in with a long double, of a double's precision.
func (t *Thread) ReturnLongDouble(v float64) error {
	t.ResultOnX87 = t.ABI.Arch == X86_64
	return t.ReturnDouble(v)
}

// VarArgs reads variadic arguments in order. On arm64 they are all on the
// stack; on x86-64 they use up the argument registers first. A copy reads on by
// itself, as after va_copy.
type VarArgs struct {
	mem          *mem.Space
	arch         Arch
	ints, floats savedRegisters
	stack        mem.Addr
}

// savedRegisters is a queue that needs no allocation, since printf is hot.
type savedRegisters struct {
	words       [floatArgCount]uint64
	next, count uint8
}

func (r *savedRegisters) add(word uint64) {
	r.words[r.count] = word
	r.count++
}

// Variadic reads what follows the built-in's named integer arguments.
func (t *Thread) Variadic(named int) *VarArgs {
	var v VarArgs
	v.startAfter(t, named)
	return &v
}

func (v *VarArgs) startAfter(t *Thread, named int) {
	v.mem, v.arch, v.stack = t.Mem, t.ABI.Arch, t.StackArgs()+mem.Addr(max(named-t.ABI.ArgCount, 0))*8
	if v.arch == X86_64 {
		for i, register := range t.ABI.Args[:6] {
			v.ints.words[i] = t.X[register&31]
		}
		for i := range v.floats.words {
			v.floats.words[i] = t.V[i][0]
		}
		v.ints.next, v.ints.count, v.floats.count = uint8(named), 6, floatArgCount
	}
}

// VaList reads the va_list that is argument i. The guest's list is not advanced.
func (t *Thread) VaList(i int) *VarArgs {
	var v VarArgs
	v.startAtList(t, i)
	return &v
}

func (v *VarArgs) startAtList(t *Thread, i int) {
	m, list := t.Mem, t.Ptr(i)
	v.mem, v.arch, v.stack = m, t.ABI.Arch, list
	if v.arch == X86_64 {
		const intsEnd, floatsEnd = 6 * 8, 6*8 + floatArgCount*16
		saved := m.Ptr(list + 16)
		v.stack = m.Ptr(list + 8)
		for offset := mem.Addr(m.U32(list)); offset < intsEnd; offset += 8 {
			v.ints.add(m.U64(saved + offset))
		}
		for offset := max(mem.Addr(m.U32(list+4)), intsEnd); offset < floatsEnd; offset += 16 {
			v.floats.add(m.U64(saved + offset))
		}
	}
}

func (v *VarArgs) next(registers *savedRegisters) uint64 {
	if registers.next < registers.count {
		registers.next++
		return registers.words[registers.next-1]
	}
	v.stack += 8
	return v.mem.U64(v.stack - 8)
}

// Word is the next integer or pointer.
func (v *VarArgs) Word() uint64 { return v.next(&v.ints) }

// Double is the next double, or promoted float.
func (v *VarArgs) Double() float64 { return math.Float64frombits(v.next(&v.floats)) }

// LongDouble is the next long double, rounded to a double.
func (v *VarArgs) LongDouble() float64 {
	if v.arch == ARM64 {
		return v.Double()
	}
	at := mem.RoundUp(v.stack, 16)
	v.stack = at + 16
	mantissa, top := v.mem.U64(at), v.mem.U16(at+8)
	const bias, special = 16383, 0x7fff
	value := math.Ldexp(float64(mantissa), int(top&special)-bias-63)
	if top&special == special && mantissa<<1 != 0 {
		value = math.NaN()
	}
	return math.Copysign(value, float64(int16(top)))
}
