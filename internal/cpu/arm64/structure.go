package arm64

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// structureInstructions are ld1 to ld4 and st1 to st4. They move an array of
// structures in memory to or from a register for each member.
func structureInstructions() []instruction {
	return []instruction{
		{"0 q 0011000 l 0 00000 oooo zz nnnnn ttttt", moveStructures, checkStructures},
		{"0 q 0011001 l 0 mmmmm oooo zz nnnnn ttttt", moveStructures, checkStructures},
		{"0 q 0011010 l r 00000 ooos zz nnnnn ttttt", moveStructure, checkStructure},
		{"0 q 0011011 l r mmmmm ooos zz nnnnn ttttt", moveStructure, checkStructure},
	}
}

// structuresLayout gives the number of registers, which is 0 if the word is
// reserved, and whether they are members or just follow each other.
func structuresLayout(w word) (registers uint, interleaved bool) {
	return [16]uint{0: 4, 2: 4, 4: 3, 6: 3, 7: 1, 8: 2, 10: 2}[w.field(15, 12)], !w.bit(13)
}

func checkStructures(o *op, w word) {
	if registers, interleaved := structuresLayout(w); registers == 0 || interleaved && !vAll.allow(w, w.field(11, 10)) {
		o.kind = opUnknown
	}
}

// structureAddress checks an access of size bytes, and steps the base register.
func (c *core) structureAddress(w word, size uint) mem.Addr {
	a := untagged(c.X[w.n()])
	c.require(choose(w.bit(22), mem.Read, mem.Write), a, mem.Addr(size))
	if w.bit(23) {
		c.X[w.n()] += choose(w.m() == zeroRegister, uint64(size), c.X[w.m()])
	}
	return a
}

func (c *core) moveLane(w word, v *cpu.Vector, i, scale uint, a mem.Addr) {
	if l := bitsOf(scale); w.bit(22) {
		l.set(v, i, c.read(a, scale))
	} else {
		c.write(a, scale, l.get(v, i))
	}
}

func moveStructures(c *core, w word) {
	registers, interleaved := structuresLayout(w)
	scale := choose(interleaved, w.field(11, 10), 3)
	count := bitsOf(scale).count(w)
	a := c.structureAddress(w, registers*count<<scale)
	for r := range registers {
		v := &c.V[(w.d()+r)%32]
		if w.bit(22) {
			*v = cpu.Vector{}
		}
		for i := range count {
			c.moveLane(w, v, i, scale, a+mem.Addr(choose(interleaved, i*registers+r, r*count+i)<<scale))
		}
	}
}

// replicates marks ld1r to ld4r, which load a structure into every lane.
func replicates(w word) bool { return w.field(15, 14) == 3 }

// structureLane gives the size of one structure's members, and the offset in
// bytes of their lane.
func structureLane(w word) (scale, offset uint) {
	scale, offset = w.field(15, 14), w.field(30, 30)<<3|w.field(12, 10)
	if replicates(w) {
		return w.field(11, 10), 0
	}
	if scale == 2 && offset%2 == 1 {
		return 3, offset - 1
	}
	return scale, offset
}

func checkStructure(o *op, w word) {
	if scale, offset := structureLane(w); offset%(1<<scale) != 0 || replicates(w) && (!w.bit(22) || w.bit(12)) {
		o.kind = opUnknown
	}
}

func moveStructure(c *core, w word) {
	members := w.field(13, 13)<<1 + w.field(21, 21) + 1
	scale, offset := structureLane(w)
	a := c.structureAddress(w, members<<scale)
	for r := range members {
		v := &c.V[(w.d()+r)%32]
		c.moveLane(w, v, offset>>scale, scale, a+mem.Addr(r<<scale))
		if replicates(w) {
			*v = bitsOf(scale).broadcast(v[0])
			v[1] *= oneIf(w.full())
		}
	}
}
