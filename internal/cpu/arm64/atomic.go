package arm64

import (
	"sync/atomic"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// atomicInstructions are all sequentially consistent, whatever order they ask for.
//
// An exclusive store is a compare-and-swap against what the exclusive load saw.
// Unlike hardware, it also succeeds if the value has changed and changed back,
// which no C or Swift atomic can tell.
func atomicInstructions() []instruction {
	return []instruction{
		{"ss 001000 010 11111 o 11111 nnnnn ttttt", loadExclusive, nil},  // ldxr, ldaxr
		{"1s 001000 011 11111 o uuuuu nnnnn ttttt", loadExclusive, nil},  // ldxp, ldaxp
		{"ss 001000 000 rrrrr o 11111 nnnnn ttttt", storeExclusive, nil}, // stxr, stlxr
		{"1s 001000 001 rrrrr o uuuuu nnnnn ttttt", storeExclusive, nil}, // stxp, stlxp
		{"ss 001000 110 11111 o 11111 nnnnn ttttt", loadAcquire, nil},    // ldar, ldlar
		{"ss 111000 101 11111 1 10000 nnnnn ttttt", loadAcquire, nil},    // ldapr
		{"ss 001000 100 11111 o 11111 nnnnn ttttt", storeRelease, nil},   // stlr, stllr
		{"11 011001 1o0 iiiiiiiii 00 nnnnn ttttt", nil, nil},
		{"10 011001 110 iiiiiiiii 00 nnnnn ttttt", nil, nil},
		{"ss 011001 oo0 iiiiiiiii 00 nnnnn ttttt", moveOrdered, nil},         // ldapur, stlur
		{"ss 001000 1a1 rrrrr l 11111 nnnnn ttttt", compareAndSwap, nil},     // cas
		{"0s 001000 0a1 rrrr0 l 11111 nnnnn tttt0", compareAndSwapPair, nil}, // casp
		{"ss 111000 al1 rrrrr 0 ooo00 nnnnn ttttt", readModifyWrite, nil},    // ldadd, ldclr, ldeor, ldset, ldsmax...
		{"ss 111000 al1 rrrrr 1 00000 nnnnn ttttt", readModifyWrite, nil},    // swp
	}
}

// A cell is 1 to 16 bytes of memory that are accessed atomically.
type cell struct {
	*core
	addr  mem.Addr
	scale uint
}

// cellAt checks an atomic access. As on Apple's CPUs, it may be misaligned as
// long as it stays within an aligned 16 bytes.
func (c *core) cellAt(address uint64, scale uint, need mem.Perm) cell {
	a := untagged(address)
	if a%16+1<<scale > 16 {
		panic(&mem.Fault{Addr: a, Cause: errMisaligned})
	}
	c.require(need, a, 1<<scale)
	return cell{c, a, scale}
}

// word gives the aligned word that holds the cell, and the cell's first bit in
// it. It gives nil for a cell that takes two words, which Go has no atomics for.
func (l cell) word() (*atomic.Uint64, uint) {
	if l.addr%8+1<<l.scale > 8 {
		return nil, 0
	}
	return (*atomic.Uint64)(l.host(l.addr &^ 7)), uint(l.addr%8) * 8
}

func (l cell) load() cpu.Vector {
	if word, at := l.word(); word != nil {
		return cpu.Vector{word.Load() >> at & ones(8<<l.scale)}
	}
	wide := &l.engine().wide
	wide.Lock()
	defer wide.Unlock()
	return l.loadWide()
}

func (l cell) loadWide() cpu.Vector {
	if l.scale == 4 {
		return *(*cpu.Vector)(l.host(l.addr))
	}
	return cpu.Vector{l.read(l.addr, l.scale)}
}

// swap stores a value if the cell holds the expected one, and gives what it held.
func (l cell) swap(expected, v cpu.Vector) cpu.Vector {
	if word, at := l.word(); word != nil {
		for mask := ones(8 << l.scale); ; {
			whole := word.Load()
			held := whole >> at & mask
			if held != expected[0] || word.CompareAndSwap(whole, whole&^(mask<<at)|v[0]&mask<<at) {
				return cpu.Vector{held}
			}
		}
	}
	wide := &l.engine().wide
	wide.Lock()
	defer wide.Unlock()
	held := l.loadWide()
	if held == expected && l.scale == 4 {
		*(*cpu.Vector)(l.host(l.addr)) = v
	} else if held == expected {
		l.write(l.addr, l.scale, v[0])
	}
	return held
}

// update replaces the cell's value, and gives the old one.
func (l cell) update(change func(cpu.Vector) cpu.Vector) cpu.Vector {
	for {
		if old := l.load(); l.swap(old, change(old)) == old {
			return old
		}
	}
}

func (l cell) store(v uint64) { l.update(func(cpu.Vector) cpu.Vector { return cpu.Vector{v} }) }

// joined is two registers as the value of a cell that holds both.
func (l cell) joined(first, second uint) cpu.Vector {
	if l.scale == 4 {
		return cpu.Vector{l.x(first), l.x(second)}
	}
	return cpu.Vector{l.x(first)&ones(32) | l.x(second)<<32}
}

func (l cell) split(first, second uint, v cpu.Vector) {
	if l.scale != 4 {
		v = cpu.Vector{v[0] & ones(32), v[0] >> 32}
	}
	l.setX(first, v[0])
	l.setX(second, v[1])
}

func (c *core) cellOf(w word, need mem.Perm) cell { return c.cellAt(c.X[w.n()], w.field(31, 30), need) }

func (c *core) exclusiveCell(w word, need mem.Perm) (l cell, pair bool) {
	return c.cellAt(c.X[w.n()], w.field(31, 30)+w.field(21, 21), need), w.bit(21)
}

func loadExclusive(c *core, w word) {
	l, pair := c.exclusiveCell(w, mem.Read)
	c.Status.Monitored, c.Status.Seen = l.addr, l.load()
	if pair {
		l.split(w.d(), w.a(), c.Status.Seen)
	} else {
		c.setX(w.d(), c.Status.Seen[0])
	}
}

func storeExclusive(c *core, w word) {
	l, pair := c.exclusiveCell(w, mem.Write)
	v := choose(pair, l.joined(w.d(), w.a()), cpu.Vector{c.x(w.d())})
	stored := c.Status.Monitored == l.addr && l.swap(c.Status.Seen, v) == c.Status.Seen
	c.Status.Monitored = 0
	c.setX(w.m(), oneIf(!stored))
}

func loadAcquire(c *core, w word)  { c.setX(w.d(), c.cellOf(w, mem.Read).load()[0]) }
func storeRelease(c *core, w word) { c.cellOf(w, mem.Write).store(c.x(w.d())) }

func moveOrdered(c *core, w word) {
	if t, address := singleTransfer(w), c.X[w.n()]+w.signed(20, 12); t.load {
		c.setX(w.d(), t.extend(c.cellAt(address, t.scale, mem.Read).load()[0]))
	} else {
		c.cellAt(address, t.scale, mem.Write).store(c.x(w.d()))
	}
}

func compareAndSwap(c *core, w word) {
	l := c.cellOf(w, mem.Write)
	c.setX(w.m(), l.swap(cpu.Vector{c.x(w.m()) & ones(8<<l.scale)}, cpu.Vector{c.x(w.d())})[0])
}

func compareAndSwapPair(c *core, w word) {
	l := c.cellAt(c.X[w.n()], 3+w.field(30, 30), mem.Write)
	l.split(w.m(), w.m()+1, l.swap(l.joined(w.m(), w.m()+1), l.joined(w.d(), w.d()+1)))
}

// planFencedPair finds the ldp or stp that a compiler means as a 128-bit atomic
// access, by the barrier that follows the one and precedes the other. Relaxed
// accesses have no barrier, and are atomic only in each half.
func (o *op) planFencedPair(before, after word) {
	const dataBarrier, domain = 0xd50330bf, 0xf00
	plain := o.word&0xff800000 == 0xa9000000
	if plain && choose(o.word.bit(22), after, before)&^domain == dataBarrier {
		o.kind, o.execute = opGeneral, movePairAtomically
	}
}

func movePairAtomically(c *core, w word) {
	t, offset, _ := pairTransfer(w)
	switch address := c.X[w.n()] + offset; {
	case address%16 != 0:
		movePair(c, w)
	case t.load:
		l := c.cellAt(address, 4, mem.Read)
		l.split(w.d(), w.a(), l.load())
	default:
		l := c.cellAt(address, 4, mem.Write)
		l.update(func(cpu.Vector) cpu.Vector { return l.joined(w.d(), w.a()) })
	}
}

func readModifyWrite(c *core, w word) {
	l := c.cellOf(w, mem.Write)
	width := uint(8) << l.scale
	v := c.x(w.m()) & ones(width)
	c.setX(w.d(), l.update(func(held cpu.Vector) cpu.Vector {
		old := held[0]
		x, y := signExtend(old, width), signExtend(v, width)
		return cpu.Vector{[...]uint64{
			old + v, old &^ v, old ^ v, old | v,
			uint64(max(x, y)), uint64(min(x, y)), max(old, v), min(old, v), v,
		}[w.field(15, 12)]}
	})[0])
}
