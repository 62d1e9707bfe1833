package arm64

// An instruction is a row of a decoding table. The first row that matches counts.
type instruction struct {
	// pattern gives the 32 bits from the top: 0, 1, or a letter for a bit of an
	// operand. Spaces are for the reader.
	pattern string
	// execute runs any form of the instruction.
	execute func(*core, word)
	// plan makes the op into one that the loop runs itself, for the forms that
	// are worth it. A row with neither function marks reserved encodings.
	plan func(*op, word)
}

// matcher is an instruction with its pattern compiled.
type matcher struct {
	mask, value word
	*instruction
}

func compile(table []instruction) []matcher {
	matchers := make([]matcher, len(table))
	for i := range table {
		var mask, value word
		for _, letter := range []byte(table[i].pattern) {
			switch letter {
			case ' ':
			case '0', '1':
				mask, value = mask<<1|1, value<<1|word(letter-'0')
			default:
				mask, value = mask<<1, value<<1
			}
		}
		matchers[i] = matcher{mask, value, &table[i]}
	}
	return matchers
}

// group is one of the top-level divisions of the instruction set.
type group uint8

const (
	immediateGroup group = iota
	registerGroup
	branchGroup
	memoryGroup
	floatGroup
	vectorGroup
	groupCount
)

func groupOf(w word) group {
	switch selector := w.field(28, 25); {
	case selector&0b1110 == 0b1000:
		return immediateGroup
	case selector&0b0111 == 0b0101:
		return registerGroup
	case selector&0b0101 == 0b0100:
		return memoryGroup
	case selector == 0b1111 && !w.bit(30):
		return floatGroup
	case selector&0b0111 == 0b0111:
		return vectorGroup
	}
	return branchGroup
}

func (g group) table() []instruction {
	switch g {
	case immediateGroup:
		return immediateInstructions()
	case registerGroup:
		return registerInstructions()
	case branchGroup:
		return append(branchInstructions(), systemInstructions()...)
	case memoryGroup:
		return append(loadStoreInstructions(), atomicInstructions()...)
	case floatGroup:
		return floatInstructions()
	}
	return nil
}

// decoder compiles each group's table when it first meets the group.
type decoder struct{ groups [groupCount][]matcher }

// decode fills in an op whose pc is set.
func (d *decoder) decode(o *op, w word) {
	o.kind, o.word = opUnknown, w
	g := groupOf(w)
	if d.groups[g] == nil {
		d.groups[g] = compile(g.table())
	}
	for _, m := range d.groups[g] {
		if w&m.mask != m.value {
			continue
		}
		if m.execute != nil {
			o.kind, o.execute = opGeneral, m.execute
		}
		if m.plan != nil {
			m.plan(o, w)
		}
		return
	}
}
