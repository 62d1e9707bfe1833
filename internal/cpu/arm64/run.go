package arm64

import (
	"math/bits"
	"unsafe"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// Run implements cpu.Engine.
func (e *Engine) Run(t *cpu.Thread) (err error) {
	defer mem.Catch(&err)
	o := e.cached(t.PC)
	if o == nil {
		if o, err = e.resolve(nil, t.PC); err != nil {
			return err
		}
	}
	c := (*core)(t)
	c.Status.Base, c.Status.Perms = c.Mem.Raw()
	return c.run(o)
}

// run is the interpreter's loop. It is one function, with gotos, because a call
// costs more than most instructions do. c.PC is stale while it runs, and is set
// before anything that could look at it.
func (c *core) run(o *op) error {
	var (
		a  mem.Addr // the address of an access, or of the next block
		ok bool
	)
	for {
		switch o.kind {
		case opGeneral:
			goto general
		case opNothing:

		case opConstant:
			*c.at(o.d) = o.imm
		case opInsert:
			*c.at(o.d) = *c.at(o.d)&o.mask | o.imm
		case opAddImm:
			*c.at(o.d) = (*c.at(o.n) + o.imm) & o.mask
		case opAdd:
			*c.at(o.d) = (*c.at(o.n) + c.operand(o)) & o.mask
		case opSub:
			*c.at(o.d) = (*c.at(o.n) - c.operand(o)) & o.mask
		case opAnd:
			*c.at(o.d) = *c.at(o.n) & c.operand(o) & o.mask
		case opOr:
			*c.at(o.d) = (*c.at(o.n) | c.operand(o)) & o.mask
		case opXor:
			*c.at(o.d) = (*c.at(o.n) ^ c.operand(o)) & o.mask
		case opAddWord:
			*c.at(o.d) = (*c.at(o.n) + (uint64(int32(*c.at(o.m)))&o.imm)<<(o.shift&63)) & o.mask
		case opShiftRight:
			*c.at(o.d) = *c.at(o.n) >> (o.shift & 63) & o.mask
		case opShiftSigned:
			*c.at(o.d) = uint64(int64(*c.at(o.n)<<(o.imm&63))>>(o.shift&63)) & o.mask
		case opMultiplyAdd:
			*c.at(o.d) = (*c.at(o.a) + *c.at(o.n)**c.at(o.m)) & o.mask
		case opSelect:
			*c.at(o.d) = choose(c.holds(o.when), *c.at(o.n), *c.at(o.m)+o.imm) & o.mask
		case opSubFlags:
			x, y := *c.at(o.n)<<(o.shift&63), (*c.at(o.m)+o.imm)<<(o.shift&63)
			*c.at(o.d), c.Status.NZCV = (x-y)>>(o.shift&63), subtractionFlags(x, y)
		case opAndFlags:
			result := *c.at(o.n) & (*c.at(o.m) + o.imm) & o.mask
			*c.at(o.d), c.Status.NZCV = result, signAndZero(result<<(o.shift&63))

		case opLoad64:
			if a = c.offset(o); !c.may(mem.Read, a, 8) {
				goto general
			}
			*c.at(o.d) = *(*uint64)(c.host(a))
		case opLoad32:
			if a = c.offset(o); !c.may(mem.Read, a, 4) {
				goto general
			}
			*c.at(o.d) = uint64(*(*uint32)(c.host(a)))
		case opStore64:
			if a = c.offset(o); !c.may(mem.Write, a, 8) {
				goto general
			}
			*(*uint64)(c.host(a)) = *c.at(o.d)
		case opStore32:
			if a = c.offset(o); !c.may(mem.Write, a, 4) {
				goto general
			}
			*(*uint32)(c.host(a)) = uint32(*c.at(o.d))
		case opLoadFixed:
			*c.at(o.n) = o.imm
			if a = o.target; !c.may(mem.Read, a, 8) {
				return c.fault(o)
			}
			*c.at(o.d) = *(*uint64)(c.host(a))

		case opLoadIndexed8:
			if a = c.indexed(o); !c.may(mem.Read, a, 1) {
				goto general
			}
			c.writeBack(o)
			*c.at(o.d) = uint64(*(*uint8)(c.host(a)))
		case opLoadIndexed16:
			if a = c.indexed(o); !c.may(mem.Read, a, 2) {
				goto general
			}
			c.writeBack(o)
			*c.at(o.d) = uint64(*(*uint16)(c.host(a)))
		case opLoadIndexed32:
			if a = c.indexed(o); !c.may(mem.Read, a, 4) {
				goto general
			}
			c.writeBack(o)
			*c.at(o.d) = uint64(*(*uint32)(c.host(a)))
		case opLoadIndexed64:
			if a = c.indexed(o); !c.may(mem.Read, a, 8) {
				goto general
			}
			c.writeBack(o)
			*c.at(o.d) = *(*uint64)(c.host(a))
		case opLoadIndexed128:
			if a = c.indexed(o); !c.may(mem.Read, a, 16) {
				goto general
			}
			c.writeBack(o)
			*c.vectorAt(o.d) = *(*cpu.Vector)(c.host(a))
		case opStoreIndexed8:
			if a = c.indexed(o); !c.may(mem.Write, a, 1) {
				goto general
			}
			*(*uint8)(c.host(a)) = uint8(*c.at(o.d))
			c.writeBack(o)
		case opStoreIndexed16:
			if a = c.indexed(o); !c.may(mem.Write, a, 2) {
				goto general
			}
			*(*uint16)(c.host(a)) = uint16(*c.at(o.d))
			c.writeBack(o)
		case opStoreIndexed32:
			if a = c.indexed(o); !c.may(mem.Write, a, 4) {
				goto general
			}
			*(*uint32)(c.host(a)) = uint32(*c.at(o.d))
			c.writeBack(o)
		case opStoreIndexed64:
			if a = c.indexed(o); !c.may(mem.Write, a, 8) {
				goto general
			}
			*(*uint64)(c.host(a)) = *c.at(o.d)
			c.writeBack(o)
		case opStoreIndexed128:
			if a = c.indexed(o); !c.may(mem.Write, a, 16) {
				goto general
			}
			*(*cpu.Vector)(c.host(a)) = *c.vectorAt(o.d)
			c.writeBack(o)

		case opLoadPair:
			if a = c.offset(o); !c.may(mem.Read, a, 16) {
				goto general
			}
			c.writeBack(o)
			pair := (*[2]uint64)(c.host(a))
			*c.at(o.d), *c.at(o.m) = pair[0], pair[1]
		case opStorePair:
			if a = c.offset(o); !c.may(mem.Write, a, 16) {
				goto general
			}
			pair := (*[2]uint64)(c.host(a))
			pair[0], pair[1] = *c.at(o.d), *c.at(o.m)
			c.writeBack(o)

		case opBranchIf:
			if c.holds(o.when) {
				goto branch
			}
		case opBranchZero:
			if *c.at(o.n)&o.mask == 0 {
				goto branch
			}
		case opBranchNonzero:
			if *c.at(o.n)&o.mask != 0 {
				goto branch
			}
		case opSubBranch:
			x, y := *c.at(o.n)<<(o.shift&63), (*c.at(o.m)+o.imm)<<(o.shift&63)
			*c.at(o.d), c.Status.NZCV = (x-y)>>(o.shift&63), subtractionFlags(x, y)
			if c.holds(o.when) {
				goto branch
			}
		case opBranch:
			*c.at(o.d) = o.imm
			goto branch
		case opBranchRegister:
			a = mem.Addr(*c.at(o.n))
			*c.at(o.d) = o.imm
			goto leave
		case opBranchStub:
			*c.at(o.d) = o.imm
			if a = o.target; !c.may(mem.Read, a, 8) {
				return c.fault(o)
			}
			a = *(*mem.Addr)(c.host(a))
			c.X[x16] = uint64(a)
			goto leave
		case opTrap:
			c.PC = o.pc
			if err := (*cpu.Thread)(c).Enter(o.trap); err != nil {
				return err
			}
			a = c.PC
			goto leave
		case opReturnToGo:
			c.PC = o.pc
			return nil
		case opException, opUnknown:
			if err := c.raise(o); err != nil {
				return err
			}
			a = o.pc + 4
			goto leave
		}
		o = o.next()
		continue

	general:
		// The charge is made first in case the instruction faults.
		c.PC = o.pc
		c.Fuel -= int64(o.count)
		o.execute(c, o.word)
		c.Fuel += int64(o.count)
		o = o.next()
		continue

	branch:
		a = o.target
	leave:
		c.Fuel -= int64(o.count)
		if c.Fuel >= 0 {
			next := o.link.Load()
			if ok = next != nil; ok && next.pc != a {
				next = c.engine().cached(a)
				ok = next != nil
			}
			if ok {
				o = next
				continue
			}
		}
		{
			var err error
			if o, err = c.leaveSlowly(o, a); err != nil {
				return err
			}
		}
	}
}

// leaveSlowly finds the next block when fuel is out or no link leads there.
func (c *core) leaveSlowly(from *op, pc mem.Addr) (*op, error) {
	c.PC = pc
	if c.Fuel < 0 {
		if err := (*cpu.Thread)(c).Refuel(); err != nil {
			return nil, err
		}
	}
	return c.engine().resolve(from, pc)
}

// fault describes an op's bad access, and leaves the thread at the load or
// store itself, even if that was fused with other instructions.
func (c *core) fault(o *op) error {
	a := o.target
	c.PC = o.pc
	c.Fuel -= int64(o.count)
	switch o.kind {
	case opLoadFixed:
		c.PC = mem.Addr(o.mask)
	case opBranchStub:
		c.PC, c.X[x16] = mem.Addr(o.mask)+4, uint64(a&^(mem.PageSize-1))
		c.Fuel++
	}
	return &mem.Fault{Addr: a, Need: mem.Read}
}

func (c *core) operand(o *op) uint64   { return *c.at(o.m)<<(o.shift&63) + o.imm }
func (c *core) offset(o *op) mem.Addr  { return mem.Addr(*c.at(o.n) + o.imm) }
func (c *core) indexed(o *op) mem.Addr { return mem.Addr(*c.at(o.n) + c.operand(o)) }
func (c *core) writeBack(o *op)        { *c.at(o.a) = *c.at(o.n) + o.mask }

// may reports whether the guest may access size bytes, at most a page, at a.
func (c *core) may(need mem.Perm, a, size mem.Addr) bool {
	page, perms := a>>mem.PageShift, unsafe.Pointer(c.Status.Perms)
	return page < mem.Top>>mem.PageShift &&
		*(*mem.Perm)(unsafe.Add(perms, page))&*(*mem.Perm)(unsafe.Add(perms, (a+size-1)>>mem.PageShift))&need != 0
}

// host is where a guest address lies in the host. The caller has asked may.
func (c *core) host(a mem.Addr) unsafe.Pointer {
	return unsafe.Add(c.Status.Base, a)
}

// wordsAt is guest code in place. It need not be readable by the guest.
func wordsAt(space *mem.Space, a mem.Addr, count int) []word {
	base, _ := space.Raw()
	return unsafe.Slice((*word)(unsafe.Add(base, a)), count)
}

// The functions for flags take 32-bit values in the high half of 64 bits.

func signAndZero(result uint64) uint64 { return result>>63*flagN + oneIf(result == 0)*flagZ }

func subtractionFlags(x, y uint64) uint64 {
	return signAndZero(x-y) + oneIf(x >= y)*flagC + ((x^y)&(x^(x-y)))>>63*flagV
}

// addWithCarry is the adder behind every addition and subtraction that sets flags.
func addWithCarry(x, y, carry uint64, width uint) (sum, flags uint64) {
	spare := 64 - width
	x, y = x<<spare, y<<spare
	// Ones below a narrow operand pass the carry up to it.
	sum, carry = bits.Add64(x|(1<<spare-1), y, carry)
	overflow := (x ^ sum) & (y ^ sum) >> 63
	sum >>= spare
	return sum, signAndZero(sum<<spare) | carry*flagC | overflow*flagV
}
