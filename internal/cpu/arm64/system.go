package arm64

import (
	"fmt"
	"sync/atomic"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

const (
	// timerFrequency is that of Apple's CPUs, in hertz.
	timerFrequency = 24_000_000
	// cacheLine is what dc zva zeroes.
	cacheLine = 64

	// roundingField is all that FPCR keeps. As on a CPU without a feature, the
	// bits for flushing to zero and for traps read back as zero.
	roundingField = 3 << 22

	nop word = 0xd503201f
)

// systemInstructions are exceptions, hints, barriers and the system registers
// that user code may use.
func systemInstructions() []instruction {
	return []instruction{
		{"11010100 000 iiiiiiiiiiiiiiii 00001", nil, planException}, // svc
		{"11010100 001 iiiiiiiiiiiiiiii 00000", nil, planException}, // brk
		{"00000000 000 00000 iiiiiiiiiiiiiiii", nil, planException}, // udf

		{"1101010100 0 00 011 0010 iiii iii 11111", nil, planNothing},       // nop, yield, bti, pacibsp...
		{"1101010100 0 00 011 0011 iiii 010 11111", clearExclusive, nil},    // clrex
		{"1101010100 0 00 011 0011 iiii 10o 11111", barrier, nil},           // dsb, dmb
		{"1101010100 0 00 011 0011 iiii 110 11111", nil, planResync},        // isb
		{"1101010100 0 00 011 0011 0000 111 11111", nil, planNothing},       // sb
		{"1101010100 0 00 011 0100 000i 010 11111", nil, planNothing},       // msr dit
		{"1101010100 0 00 000 0100 0000 000 11111", invertCarry, nil},       // cfinv
		{"1101010100 0 00 000 0100 0000 001 11111", fromExternalFlags, nil}, // xaflag
		{"1101010100 0 00 000 0100 0000 010 11111", toExternalFlags, nil},   // axflag

		{"1101010100 0 01 011 0111 0100 001 ttttt", zeroCacheLine, nil},  // dc zva
		{"1101010100 0 01 011 0111 0101 001 ttttt", invalidateCode, nil}, // ic ivau
		{"1101010100 0 01 011 0111 101o 001 ttttt", nil, planNothing},    // dc cvac, cvau
		{"1101010100 0 01 011 0111 1110 001 ttttt", nil, planNothing},    // dc civac

		{"1101010100 1 11 011 1101 0000 011 ttttt", reads(func(c *core) uint64 { return uint64(c.TSD) }), nil},   // tpidrro_el0
		{"1101010100 1 11 011 1101 0000 010 ttttt", reads(func(*core) uint64 { return 0 }), nil},                 // tpidr_el0: the CPU's number
		{"1101010100 1 11 011 1110 0000 000 ttttt", reads(func(*core) uint64 { return timerFrequency }), nil},    // cntfrq_el0
		{"1101010100 1 11 011 1110 0000 o01 ttttt", reads(timer), nil},                                           // cntpct_el0, cntpctss_el0
		{"1101010100 1 11 011 1110 0000 o10 ttttt", reads(timer), nil},                                           // cntvct_el0, cntvctss_el0
		{"1101010100 1 11 011 0000 0000 111 ttttt", reads(func(*core) uint64 { return 4 }), nil},                 // dczid_el0: log2 of a line's words
		{"1101010100 1 11 011 0100 0010 000 ttttt", reads(func(c *core) uint64 { return c.flags() << 28 }), nil}, // nzcv
		{"1101010100 1 11 011 0100 0100 000 ttttt", reads(func(c *core) uint64 { return c.Status.FPCR }), nil},
		{"1101010100 1 11 011 0100 0100 001 ttttt", reads(func(c *core) uint64 { return c.Status.FPSR }), nil},
		{"1101010100 0 11 011 0100 0010 000 ttttt", func(c *core, w word) { c.Status.NZCV = c.x(w.d()) >> 28 & 15 }, nil},
		{"1101010100 0 11 011 0100 0100 000 ttttt", func(c *core, w word) { c.Status.FPCR = c.x(w.d()) & roundingField }, nil},
		{"1101010100 0 11 011 0100 0100 001 ttttt", func(c *core, w word) { c.Status.FPSR = c.x(w.d()) & ones(32) }, nil},
	}
}

// reads makes an mrs instruction.
func reads(register func(*core) uint64) func(*core, word) {
	return func(c *core, w word) { c.setX(w.d(), register(c)) }
}

func timer(c *core) uint64 {
	now := c.Machine.Sched.Now()
	return uint64(now.Unix())*timerFrequency + uint64(now.Nanosecond())*timerFrequency/1e9
}

func planException(o *op, _ word) { o.kind = opException }

// planResync ends the block, so that what follows is looked up afresh.
func planResync(o *op, _ word) {
	o.planTarget(opBranch, 1)
	o.planReturnAddress(false)
}

// raise executes svc, brk, udf or an unknown word. Only svc can succeed.
func (c *core) raise(o *op) error {
	e := c.engine()
	c.PC = o.pc
	c.Fuel -= int64(o.count)
	switch w, number := o.word, int64(int32(c.X[x16])); {
	case o.kind == opUnknown:
		return &UnknownInstructionError{uint32(w)}
	case !w.bit(31):
		return &cpu.Signal{Number: cpu.SIGILL, Reason: fmt.Sprintf("illegal instruction (udf #%#x)", uint32(w))}
	case w.bit(21):
		return &cpu.Signal{Number: cpu.SIGTRAP, Reason: fmt.Sprintf("trap instruction (brk #%#x)", w.field(20, 5))}
	case e.SystemCall == nil:
		return &SystemCallError{number}
	default:
		failed, err := e.SystemCall((*cpu.Thread)(c), number)
		if err != nil {
			return err
		}
		c.Status.NZCV = c.flags()&^flagC | oneIf(failed)*flagC
	}
	c.Fuel += int64(o.count)
	return nil
}

func clearExclusive(c *core, _ word) { c.Status.Monitored = 0 }
func invertCarry(c *core, _ word)    { c.Status.NZCV = c.flags() ^ flagC }

// toExternalFlags rewrites the result of fcmp as x86 has it: Z and C alone tell
// the four outcomes apart.
func toExternalFlags(c *core, _ word) {
	const eq, vs = 0, 6
	unordered := c.holds(conditionOf(vs))
	c.Status.NZCV = oneIf(unordered || c.holds(conditionOf(eq)))*flagZ | choose(unordered, 0, c.flags()&flagC)
}

func fromExternalFlags(c *core, _ word) {
	c.Status.NZCV = [4]uint64{flagN, flagC, flagC | flagV, flagZ | flagC}[c.flags()/flagC&3]
}

// barrier orders the host's accesses: Go's atomic operations are all full fences.
func barrier(c *core, _ word) { atomic.AddUint64(&c.Status.Discard, 1) }

func zeroCacheLine(c *core, w word) {
	clear(c.Mem.Writable(untagged(c.x(w.d()))&^(cacheLine-1), cacheLine))
}

func invalidateCode(c *core, w word) {
	a := untagged(c.x(w.d()))
	c.engine().Invalidate(mem.Range{Start: a, End: a + 1})
}
