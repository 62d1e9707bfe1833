package unwind

import (
	"golang.org/x/arch/x86/x86asm"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// Unwind tables hold for the body of a function, but a crash may come before the
// prologue has ended (a stack overflow mostly does), or on a path that has none.
// The instructions ahead tell: code that is about to build a frame or to return
// has none, and code that is about to call or to take one down has.

type frameState uint8

const (
	frameUnknown frameState = iota
	// frameAbsent says that the cursor is now as at the function's entry.
	frameAbsent
	// framePresent says that the cursor is now as in the function's body.
	framePresent
)

const maxReadAhead = 64

func (c *Cursor) readAhead() frameState {
	if c.thread.ABI.Arch == cpu.ARM64 {
		return c.readAheadARM64()
	}
	return c.readAheadX86()
}

func (c *Cursor) readAheadARM64() frameState {
	m, pc := c.thread.Mem, c.PC
	for range maxReadAhead {
		if !c.inCode(pc) {
			break
		}
		word := m.U32(pc)
		is := func(mask, bits uint32) bool { return word&mask == bits }
		isPair, isSingle := is(0xfe0003e0, 0xa80003e0), is(0xfe8003e0, 0xf80003e0) // 64 bits, based on sp
		movesLR := (isPair || isSingle) && word&31 == cpu.LR || isPair && word>>10&31 == cpu.LR
		isLoad := word&(1<<22) != 0
		switch {
		case movesLR && isLoad, is(0xfc000000, 0x94000000), is(0xfefff000, 0xd63f0000): // bl, blr
			return framePresent
		case movesLR, is(0xff8003ff, 0x910003fd): // add x29, sp, #n
			if before := c.PC - 4; c.inCode(before) && m.U32(before)&0xffc003ff == 0xd10003ff { // sub sp, sp, #n
				c.registers[cpu.SP] += uint64(m.U32(before) >> 10 & 0xfff)
			}
			return frameAbsent
		case is(0xfffff000, 0xd65f0000): // ret
			return frameAbsent
		case is(0xfc000000, 0x14000000): // b
			pc += mem.Addr(int32(word<<6) >> 4)
			continue
		case is(0xfefff000, 0xd61f0000), is(0xff000000, 0xd4000000), word>>16 == 0: // br, brk, udf
			return frameUnknown
		}
		pc += 4
	}
	return frameUnknown
}

func (c *Cursor) readAheadX86() frameState {
	const longestInstruction = 15
	m, pc, sp := c.thread.Mem, c.PC, c.registers[cpu.RSP]
	for range maxReadAhead {
		inst, err := x86asm.Decode(m.Bytes(pc, m.Accessible(pc, longestInstruction, mem.Exec)), 64)
		if err != nil {
			break
		}
		pc += mem.Addr(inst.Len)
		first, second := inst.Args[0], inst.Args[1]
		amount, isConstant := second.(x86asm.Imm)
		switch op := inst.Op; {
		case op == x86asm.MOV && first == x86asm.RBP && second == x86asm.RSP:
			c.registers[cpu.RSP] = sp + 8
			return frameAbsent
		case op == x86asm.RET:
			c.registers[cpu.RSP] = sp
			return frameAbsent
		case op == x86asm.CALL:
			c.registers[cpu.RSP] = sp
			return framePresent
		case op == x86asm.LEAVE, op == x86asm.POP && first == x86asm.RBP:
			return framePresent
		case op == x86asm.PUSH:
			sp -= 8
		case op == x86asm.POP:
			sp += 8
		case op == x86asm.SUB && first == x86asm.RSP && isConstant:
			sp -= uint64(amount)
		case op == x86asm.ADD && first == x86asm.RSP && isConstant:
			sp += uint64(amount)
		case op == x86asm.JMP:
			distance, isDirect := first.(x86asm.Rel)
			if !isDirect {
				return frameUnknown
			}
			pc += mem.Addr(distance)
		case op == x86asm.UD2, op == x86asm.INT:
			return frameUnknown
		case first == x86asm.RSP:
			return framePresent
		}
	}
	return frameUnknown
}
