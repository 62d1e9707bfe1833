package arm64

import (
	"math"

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
func (c *core) run(o *op) (err error) {
	var a mem.Addr // the address of an access, or of the next block
	for {
		// The commonest ops are tested for first, in the order in which they tend to
		// come. A host predicts these branches far sooner than the switch's jump.
		if o.kind == opLoad64 {
			if a = c.offset(o); !c.may(mem.Read, a, 8) {
				goto general
			}
			*c.at(o.d) = *(*uint64)(c.host(a))
			o = o.next()
		}
		for o.kind == opAddImm {
			*c.at(o.d) = (*c.at(o.n) + o.imm) & o.mask
			o = o.next()
		}
		if o.kind == opStore64 {
			if a = c.offset(o); !c.may(mem.Write, a, 8) {
				goto general
			}
			*(*uint64)(c.host(a)) = *c.at(o.d)
			o = o.next()
		}
		if o.kind >= opBranchEqual {
			if o.kind == opBranchStub {
				*c.at(o.d) = o.imm
				if !c.may(mem.Read, o.target, 1) { // it is aligned
					return c.fault(o)
				}
				a = c.pointer(o.target)
				c.X[x16] = uint64(a)
				goto leave
			}
			if o.kind == opBranchRegister {
				a = mem.Addr(*c.at(o.n))
				*c.at(o.d) = o.imm
				goto leave
			}
			if o.kind != opBranchEqual {
				goto builtIn
			}
			if x, y := c.subtract(o); (x == y) == o.sense {
				goto branch
			}
			o = o.next()
			continue
		}

		for ; o.kind < opLoad64; o = o.next() {
			switch o.kind {
			case opGeneral:
				goto general
			case opNothing:

			case opConstant:
				*c.at(o.d) = o.imm
			case opInsert:
				*c.at(o.d) = *c.at(o.d)&o.mask | o.imm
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
				*c.at(o.d) = (*c.at(o.n) + uint64(int32(*c.at(o.m)))<<(o.shift&63)) & o.mask
			case opShift:
				*c.at(o.d) = c.operand(o)
			case opShiftSigned:
				*c.at(o.d) = uint64(int64(*c.at(o.n)<<(o.imm&63))>>(o.shift&63)) & o.mask
			case opMultiplyAdd:
				*c.at(o.d) = (*c.at(o.a) + *c.at(o.n)**c.at(o.m)*o.imm) & o.mask
			case opSelect:
				*c.at(o.d) = choose(c.holds(o.when), *c.at(o.n), (*c.at(o.m)^o.bias)+o.imm) & o.mask
			case opAndFlags:
				result := *c.at(o.n) & (*c.at(o.m) + o.imm) & o.mask
				*c.at(o.d), c.Status.NZCV = result, signAndZero(result<<(o.shift&63))

			case opMoveVector:
				*c.at(o.d), *c.at(o.d + 8) = *c.at(o.n), *c.at(o.n + 8)&o.mask
			case opSetVector:
				*c.at(o.d), *c.at(o.d + 8) = o.imm, o.imm&o.mask
			case opFloatAdd:
				if !c.setDouble(o, c.double(o.n, 0)+c.double(o.m, 0)) {
					goto general
				}
			case opFloatSub:
				if !c.setDouble(o, c.double(o.n, 0)-c.double(o.m, 0)) {
					goto general
				}
			case opFloatMul:
				if !c.setDouble(o, c.double(o.n, 0)*c.double(o.m, 0)) {
					goto general
				}
			case opFloatDiv:
				if !c.setDouble(o, c.double(o.n, 0)/c.double(o.m, 0)) {
					goto general
				}
			case opFloatMulAdd:
				if !c.setDouble(o, math.FMA(c.double(o.n, o.mask), c.double(o.m, 0), c.double(o.a, o.imm))) {
					goto general
				}

			case opLoad32:
				if a = c.offset(o); !c.may(mem.Read, a, 4) {
					goto general
				}
				*c.at(o.d) = uint64(*(*uint32)(c.host(a)))
			case opStore32:
				if a = c.offset(o); !c.may(mem.Write, a, 4) {
					goto general
				}
				*(*uint32)(c.host(a)) = uint32(*c.at(o.d))
			case opLoadSigned32:
				if a = c.indexed(o); !c.may(mem.Read, a, 4) {
					goto general
				}
				*c.at(o.d) = uint64(*(*int32)(c.host(a)))
			case opLoadDouble:
				if a = c.indexed(o); !c.may(mem.Read, a, 8) {
					goto general
				}
				*c.at(o.d), *c.at(o.d + 8) = *(*uint64)(c.host(a)), 0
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
			case opLoadVectors:
				if a = c.offset(o); !c.may(mem.Read, a, 32) {
					goto general
				}
				c.writeBack(o)
				pair := (*[2]cpu.Vector)(c.host(a))
				*c.vectorAt(o.d) = pair[0]
				*c.vectorAt(o.m) = pair[1]
			case opStoreVectors:
				if a = c.offset(o); !c.may(mem.Write, a, 32) {
					goto general
				}
				pair := (*[2]cpu.Vector)(c.host(a))
				pair[0] = *c.vectorAt(o.d)
				pair[1] = *c.vectorAt(o.m)
				c.writeBack(o)

			case opBranchIf:
				if c.holds(o.when) {
					goto branch
				}
			case opSubFlags:
				c.subtract(o)
			case opBranchLess:
				if x, y := c.subtract(o); (x^o.bias < y^o.bias) == o.sense {
					goto branch
				}
			case opBranchGreater:
				if x, y := c.subtract(o); (x^o.bias > y^o.bias) == o.sense {
					goto branch
				}
			case opBranchZero:
				if (*c.at(o.n)&o.mask == 0) == o.sense {
					goto branch
				}
			case opBranch:
				*c.at(o.d) = o.imm
				goto branch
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
		}
		continue

	general:
		// The charge is made first in case the instruction faults.
		c.PC = o.pc
		c.Fuel -= int64(o.count)
		o.execute(c, o.word)
		c.Fuel += int64(o.count)
		o = o.next()
		continue

	builtIn:
		if o.kind != opTrap {
			receiver, class := mem.Addr(c.X[0]), mem.Addr(0)
			if o.kind == opSend {
				if !c.may(mem.Read, receiver, 8) {
					goto trap
				}
				class = c.pointer(receiver) & mem.Addr(o.mask)
			} else {
				if !c.may(mem.Read, receiver, 16) {
					goto trap
				}
				if receiver, a = c.pointer(receiver), c.pointer(receiver+8)+superclassOffset; !c.may(mem.Read, a, 8) {
					goto trap
				}
				class = c.pointer(a)
			}
			if !c.may(mem.Read, class+cacheOffset, 8) {
				goto trap
			}
			cache, selector := c.pointer(class+cacheOffset), mem.Addr(c.X[1])
			for probe := range mem.Addr(maxProbes) {
				a = cache&(1<<cacheMaskShift-1) + (selector^selector>>7-probe)&(cache>>cacheMaskShift)*bucketSize
				if !c.may(mem.Read, a, bucketSize) {
					break
				}
				if b := (*bucket)(c.host(a)); b.selector == selector {
					if a = b.implementation ^ class; a == class {
						break
					}
					c.X[0] = uint64(receiver)
					goto leave
				}
			}
		}
	trap:
		c.PC = o.pc
		if err := o.trap.Func((*cpu.Thread)(c)); err != nil {
			if err = (*cpu.Thread)(c).Recover(err); err != nil {
				return err
			}
		}
		if a = c.PC; !(*cpu.Thread)(c).TakeJump() {
			a = mem.Addr(c.X[cpu.LR])
		}
		goto leave

	branch:
		a = o.target
	leave:
		if c.Fuel -= int64(o.count); c.Fuel >= 0 {
			if next := o.link.Load(); next != nil {
				if next.pc != a {
					if o = c.engine().cached(a); o == nil {
						goto unlinked
					}
				} else if o = next; o.kind >= opTrap {
					goto builtIn
				}
				continue
			}
		}
	unlinked:
		if o, err = c.leaveSlowly(o, a); err != nil {
			return err
		}
	}
}
