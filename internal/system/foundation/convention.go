package foundation

import (
	"encoding/binary"
	"slices"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/encoding"
	"github.com/premain-go/premain/internal/system/builtin"
)

// Forwarding, NSInvocation and key-value coding call and answer methods whose
// types they learn only at run time. A convention is the compiler's decision made
// again: it cuts each value into pieces, and says in which register or stack slot
// each piece travels. Read one way, it takes a call apart; read the other, it makes one.
type convention struct {
	result passing
	args   []passing
	// ints, floats and stack count what the arguments use up.
	ints, floats, stack uint64
	// frameSize is the room for the result and all arguments in an NSInvocation.
	frameSize uint64
}

// passing is how one value travels.
type passing struct {
	*encoding.Type
	size, frameOffset uint64
	pieces            []piece
	// indirect says that the value stays in memory, and its address travels.
	indirect bool
}

type place uint8

const (
	intRegister place = iota
	floatRegister
	onStack
)

type piece struct {
	place place
	// at is a register's index, or an offset among the stack arguments.
	at           uint64
	offset, size uint64
}

const floatArgRegisters = 8

// convention is that of a method's or a block's types.
func (c Call) convention(types string) *convention {
	if known, ok := c.conventions.Load(types); ok {
		return known.(*convention)
	}
	c.spend(64 * uint64(len(types)))
	signature, err := encoding.ParseSignature(types)
	if err != nil {
		c.raiseUnsupportedType(types)
	}
	v := &convention{}
	v.result = c.classify(v, signature.Result.Type)
	switch {
	case c.isX86() && v.result.Kind == encoding.LongDouble:
		c.Check(&builtin.UnimplementedError{Name: "an invocation that returns a long double on x86-64"})
	case v.result.indirect && c.isX86():
		v.ints++
	}
	for _, arg := range signature.Args {
		v.args = append(v.args, c.assign(v, c.classify(v, arg.Type)))
	}
	c.limit(v.frameSize)
	c.conventions.Store(types, v)
	return v
}

// classify cuts a value into pieces for registers, numbered as for a result.
func (c Call) classify(v *convention, t *encoding.Type) passing {
	p := passing{Type: t, size: 8, frameOffset: v.frameSize}
	// An array argument is a pointer.
	if t.Kind != encoding.Array {
		p.size = c.layoutOf(t).Size
	}
	v.frameSize += mem.RoundUp(p.size, 16)
	const largestInRegisters, largestOfFloats = 16, 32
	var scalars []scalar
	if p.size <= largestOfFloats && t.Kind != encoding.Array {
		scalars = c.scalarsOf(t, 0)
	}
	switch {
	case !c.isX86() && isHomogeneous(scalars):
		for offset := uint64(0); offset < p.size; offset += scalars[0].size {
			p.pieces = append(p.pieces, piece{floatRegister, size(p.pieces), offset, scalars[0].size})
		}
	case p.size > largestInRegisters, slices.ContainsFunc(scalars, func(s scalar) bool { return s.kind == encoding.LongDouble && c.isX86() }):
		p.indirect = true
	case t.Kind == encoding.Vector:
		p.pieces = []piece{{place: floatRegister, size: p.size}}
	default:
		var used [2]uint64
		for offset := uint64(0); offset < p.size; offset += 8 {
			where := intRegister
			if c.isX86() && len(scalars) > 0 && !slices.ContainsFunc(scalars, func(s scalar) bool { return s.offset&^7 == offset && !s.isFloat() }) {
				where = floatRegister
			}
			p.pieces = append(p.pieces, piece{where, used[where], offset, min(8, p.size-offset)})
			used[where]++
		}
	}
	return p
}

type scalar struct {
	kind         encoding.Kind
	offset, size uint64
}

func (s scalar) isFloat() bool {
	return isReal(s.kind) || s.kind == encoding.LongDouble || s.kind == encoding.Half || s.kind == encoding.Vector && s.size <= 16
}

// isHomogeneous reports whether arm64 gives each scalar a floating-point register.
func isHomogeneous(scalars []scalar) bool {
	const mostMembers = 4
	return len(scalars) > 0 && !slices.ContainsFunc(scalars, func(s scalar) bool {
		return !s.isFloat() || s.size != scalars[0].size || s.offset >= mostMembers*s.size
	})
}

func (c Call) scalarsOf(t *encoding.Type, offset uint64) (scalars []scalar) {
	c.spend(1)
	switch t.Kind {
	case encoding.Void:
	case encoding.BitField:
		return []scalar{{t.Kind, offset, 1}}
	case encoding.Struct, encoding.Union:
		for i, at := range c.layoutOf(t).Offsets {
			scalars = append(scalars, c.scalarsOf(t.Fields[i].Type, offset+at)...)
		}
	case encoding.Array, encoding.Complex:
		for at, step := uint64(0), c.layoutOf(t.Elem).Size; at < c.layoutOf(t).Size; at += step {
			scalars = append(scalars, c.scalarsOf(t.Elem, offset+at)...)
		}
	default:
		for at, length := uint64(0), c.layoutOf(t).Size; at == 0 || at < length && (t.Kind == encoding.Int128 || t.Kind == encoding.UInt128); at += 8 {
			scalars = append(scalars, scalar{t.Kind, offset + at, length})
		}
	}
	return scalars
}

// assign gives an argument the next free registers, or else the stack.
func (c Call) assign(v *convention, p passing) passing {
	length, align := p.size, uint64(8)
	if p.Kind != encoding.Array {
		align = max(c.layoutOf(p.Type).Align, 1)
	}
	if p.indirect && !c.isX86() {
		length, align, p.pieces = 8, 8, []piece{{size: 8}}
	}
	next := [...]uint64{intRegister: v.ints, floatRegister: v.floats}
	for i, part := range p.pieces {
		p.pieces[i].at = next[part.place]
		next[part.place]++
	}
	fits := next[intRegister] <= uint64(c.ABI.ArgCount) && next[floatRegister] <= floatArgRegisters
	if fits && (!p.indirect || !c.isX86()) {
		v.ints, v.floats = next[intRegister], next[floatRegister]
		return p
	}
	if c.isX86() {
		// A large value is copied to the stack, and later ones may still get registers.
		p.indirect, align = false, max(align, 8)
	} else {
		// Apple's arm64 packs the stack, except for structures that would be in integer registers.
		v.ints, v.floats = min(next[intRegister], uint64(c.ABI.ArgCount)), min(next[floatRegister], floatArgRegisters)
		if (p.Kind == encoding.Struct || p.Kind == encoding.Union) && p.pieces[0].place == intRegister {
			align = max(align, 8)
		}
	}
	p.pieces = []piece{{place: onStack, at: mem.RoundUp(v.stack, align), size: length}}
	v.stack = p.pieces[0].at + mem.RoundUp(length, align)
	return p
}

func wordBytes(word ID) []byte { return binary.LittleEndian.AppendUint64(nil, uint64(word)) }

// fit cuts bytes to a length, or pads them with zeroes.
func fit(raw []byte, length uint64) []byte { return append(make([]byte, 0, length), raw...)[:length] }

// wordOf reads up to eight bytes.
func wordOf(raw []byte) ID {
	var word [8]byte
	copy(word[:], raw)
	return ID(binary.LittleEndian.Uint64(word[:]))
}

// gather puts a value together from its registers.
func (p passing) gather(ints func(i int) uint64, floats []cpu.Vector) (value []byte) {
	for _, part := range p.pieces {
		var raw []byte
		if part.place == intRegister {
			raw = wordBytes(ID(ints(int(part.at))))
		} else {
			raw = append(wordBytes(ID(floats[part.at][0])), wordBytes(ID(floats[part.at][1]))...)
		}
		value = append(value, raw[:part.size]...)
	}
	return value
}

// scatter is the inverse of gather.
func (p passing) scatter(value []byte, ints []uint64, floats []cpu.Vector, stack []byte) {
	for _, part := range p.pieces {
		switch raw := value[part.offset:][:part.size]; {
		case part.place == onStack:
			copy(stack[part.at:], raw)
		case part.place == floatRegister:
			floats[part.at] = cpu.Vector{uint64(wordOf(raw)), uint64(wordOf(raw[min(8, len(raw)):]))}
		case p.Kind == encoding.Char || p.Kind == encoding.Short:
			// Small integers travel extended.
			ints[part.at] = numberFromBits(p.Kind, uint64(wordOf(raw))).bits
		default:
			ints[part.at] = uint64(wordOf(raw))
		}
	}
}

// receive reads the arguments of the present call.
func (c Call) receive(v *convention) [][]byte {
	return mapped(v.args, func(p passing) (value []byte) {
		if len(p.pieces) > 0 && p.pieces[0].place == onStack {
			value = c.bytes(c.StackArgs()+mem.Addr(p.pieces[0].at), p.pieces[0].size)
		} else {
			value = p.gather(c.Arg, c.V[:])
		}
		if p.indirect {
			value = c.bytes(wordOf(value), p.size)
		}
		return slices.Clone(value)
	})
}

// answer ends the present call with a result.
func (c Call) answer(v *convention, result []byte) {
	switch {
	case !v.result.indirect:
		_ = c.ReturnZero()
		v.result.scatter(result, c.X[:], c.V[:], nil)
	case c.isX86():
		c.write(c.Ptr(0), result)
		_ = c.Return(c.Arg(0))
	default:
		c.write(mem.Addr(c.X[cpu.X8]), result)
	}
}

// invoke calls a function, and gives the bytes of its result.
func (c Call) invoke(function mem.Addr, v *convention, values [][]byte) []byte {
	frame := c.Alloc(v.frameSize)
	defer c.Free(frame)
	args := cpu.Arguments{Ints: make([]uint64, v.ints), Floats: make([]cpu.Vector, v.floats), Stack: make([]byte, v.stack), Indirect: frame}
	if v.result.indirect && c.isX86() {
		args.Ints[0] = uint64(frame)
	}
	for i, p := range v.args {
		value := fit(values[i], p.size)
		if p.indirect {
			c.write(frame+mem.Addr(p.frameOffset), value)
			value = wordBytes(frame + mem.Addr(p.frameOffset))
		}
		p.scatter(value, args.Ints, args.Floats, args.Stack)
	}
	results := must(c.CallWith(function, args))
	if v.result.indirect {
		return slices.Clone(c.bytes(frame, v.result.size))
	}
	return v.result.gather(func(i int) uint64 { return results.Ints[i] }, results.Floats[:])
}

// messenger is the variant of objc_msgSend that a convention needs.
func (c Call) messenger(v *convention) mem.Addr {
	if v.result.indirect && c.isX86() {
		return c.objects.System.Symbol("objc_msgSend_stret")
	}
	return c.objects.System.Symbol("objc_msgSend")
}
