package unwind

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// DWARF's call frame instructions are a program that moves through a function
// and updates a row of rules as the prologue takes effect.

// The DW_CFA opcodes. The first three carry an operand in their low six bits.
const (
	cfaAdvance = 0x40
	cfaOffset  = 0x80
	cfaRestore = 0xc0

	cfaNop              = 0x00
	cfaSetLocation      = 0x01
	cfaAdvance1         = 0x02
	cfaAdvance2         = 0x03
	cfaAdvance4         = 0x04
	cfaOffsetExtended   = 0x05
	cfaRestoreExtended  = 0x06
	cfaUndefined        = 0x07
	cfaSameValue        = 0x08
	cfaRegister         = 0x09
	cfaRememberState    = 0x0a
	cfaRestoreState     = 0x0b
	cfaDefine           = 0x0c
	cfaDefineRegister   = 0x0d
	cfaDefineOffset     = 0x0e
	cfaDefineExpression = 0x0f
	cfaExpression       = 0x10
	cfaOffsetSigned     = 0x11
	cfaDefineSigned     = 0x12
	cfaDefineOffsetSign = 0x13
	cfaValueOffset      = 0x14
	cfaValueOffsetSign  = 0x15
	cfaValueExpression  = 0x16
	cfaNegateSigning    = 0x2d
	cfaArgumentsSize    = 0x2e
	cfaNegativeOffset   = 0x2f
)

const maxRememberedRows = 64

type row struct {
	base   register
	offset int64
	rules  [registerCount]save
	// outermost says that the function has no caller.
	outermost bool
}

type cfiMachine struct {
	*fde
	arch     cpu.Arch
	location mem.Addr
	pushed   uint64
	row
	initial    row
	remembered []row
}

// layoutAt runs the programs up to the instruction at pc.
func (f *fde) layoutAt(abi *cpu.ABI, pc mem.Addr) layout {
	m := cfiMachine{fde: f, arch: abi.Arch, location: f.function.Start, row: row{base: register(abi.SP)}}
	if f.returnColumn != uint64(returnRegister(abi.Arch)) {
		malformed(f.initialProgram.at, "the return address is in an unusual register")
	}
	m.run(f.initialProgram, pc)
	m.initial = m.row
	m.run(f.program, pc)
	if m.outermost {
		panic(&mem.Fault{Cause: ErrNoInfo})
	}
	l := layout{base: m.base, offset: m.offset, pushed: m.pushed}
	// Rules that read a register come first, before any register is overwritten.
	for _, places := range [][2]place{{inRegister, inRegister}, {inMemory, isAddress}} {
		for _, rule := range m.rules {
			if rule.place == places[0] || rule.place == places[1] {
				l.saves = append(l.saves, rule)
			}
		}
	}
	return l
}

func (m *cfiMachine) run(r reader, pc mem.Addr) {
	for r.more() && m.location <= pc {
		opcode := r.u8()
		switch low := uint64(opcode & 0x3f); opcode & 0xc0 {
		case cfaAdvance:
			m.advance(low)
		case cfaOffset:
			m.set(low, inMemory, m.scaled(int64(r.uleb())))
		case cfaRestore:
			m.restore(low)
		default:
			m.execute(opcode, &r)
		}
	}
}

func (m *cfiMachine) execute(opcode uint8, r *reader) {
	switch opcode {
	case cfaNop, cfaNegateSigning:
	case cfaSetLocation:
		m.location = r.pointer(m.addresses)
	case cfaAdvance1:
		m.advance(uint64(r.u8()))
	case cfaAdvance2:
		m.advance(uint64(r.u16()))
	case cfaAdvance4:
		m.advance(uint64(r.u32()))
	case cfaOffsetExtended:
		m.set(r.uleb(), inMemory, m.scaled(int64(r.uleb())))
	case cfaOffsetSigned:
		m.set(r.uleb(), inMemory, m.scaled(r.sleb()))
	case cfaNegativeOffset:
		m.set(r.uleb(), inMemory, -m.scaled(int64(r.uleb())))
	case cfaValueOffset:
		m.set(r.uleb(), isAddress, m.scaled(int64(r.uleb())))
	case cfaValueOffsetSign:
		m.set(r.uleb(), isAddress, m.scaled(r.sleb()))
	case cfaRegister:
		m.set(r.uleb(), inRegister, int64(m.source(r)))
	case cfaRestoreExtended:
		m.restore(r.uleb())
	case cfaSameValue:
		m.set(r.uleb(), unchanged, 0)
	case cfaUndefined:
		column := r.uleb()
		m.set(column, unchanged, 0)
		m.outermost = m.outermost || column == m.returnColumn
	case cfaRememberState:
		if m.remembered = append(m.remembered, m.row); len(m.remembered) > maxRememberedRows {
			malformed(r.at, "too many remembered states")
		}
	case cfaRestoreState:
		last := len(m.remembered) - 1
		if last < 0 {
			malformed(r.at, "no remembered state to restore")
		}
		m.row, m.remembered = m.remembered[last], m.remembered[:last]
	case cfaDefine:
		m.base, m.offset = m.source(r), int64(r.uleb())
	case cfaDefineSigned:
		m.base, m.offset = m.source(r), m.scaled(r.sleb())
	case cfaDefineRegister:
		m.base = m.source(r)
	case cfaDefineOffset:
		m.offset = int64(r.uleb())
	case cfaDefineOffsetSign:
		m.offset = m.scaled(r.sleb())
	case cfaArgumentsSize:
		m.pushed = r.uleb()
	case cfaDefineExpression, cfaExpression, cfaValueExpression:
		// Only hand-written assembly has them.
		malformed(r.at, "DWARF expressions are not supported")
	default:
		malformed(r.at, "unknown call frame instruction")
	}
}

func (m *cfiMachine) advance(steps uint64) { m.location += mem.Addr(steps * m.codeAlignment) }
func (m *cfiMachine) scaled(n int64) int64 { return n * m.dataAlignment }

// tracked gives the register of a DWARF column, if a caller can depend on it.
func (m *cfiMachine) tracked(column uint64) (register, bool) {
	const columnOfD8 = 64 + 8
	if m.arch == cpu.X86_64 {
		return register(column), column <= uint64(rip)
	}
	if column-columnOfD8 < savedVectors {
		return d8 + register(column-columnOfD8), true
	}
	return register(column), column <= cpu.SP
}

// source reads the number of a register whose value a rule needs.
func (m *cfiMachine) source(r *reader) register {
	source, ok := m.tracked(r.uleb())
	if !ok {
		malformed(r.at, "a rule depends on an unknown register")
	}
	return source
}

func (m *cfiMachine) set(column uint64, where place, operand int64) {
	if r, ok := m.tracked(column); ok {
		m.rules[r] = save{register: r, place: where, operand: operand}
	}
}

func (m *cfiMachine) restore(column uint64) {
	if r, ok := m.tracked(column); ok {
		m.rules[r] = m.initial.rules[r]
	}
}
