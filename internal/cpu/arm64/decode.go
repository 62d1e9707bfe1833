package arm64

// An instruction is a row of a decoding table. The first row that matches counts.
type instruction struct {
	// pattern gives the 32 bits from the top: 0, 1, or a letter for a bit of an
	// operand. Spaces are for the reader.
	pattern string
	// execute runs any form of the instruction.
	execute func(*core, word)
	// plan makes the op into one that the loop runs itself, for the forms that
	// are worth it, or rejects a reserved form. A row with neither function
	// marks encodings that are all reserved.
	plan func(*op, word)
}

// matcher is an instruction with its pattern compiled.
type matcher struct {
	mask, value word
	*instruction
}

func compile(rows []instruction) []matcher {
	matchers := make([]matcher, len(rows))
	for i := range rows {
		var mask, value word
		for _, letter := range []byte(rows[i].pattern) {
			switch letter {
			case ' ':
			case '0', '1':
				mask, value = mask<<1|1, value<<1|word(letter-'0')
			default:
				mask, value = mask<<1, value<<1
			}
		}
		matchers[i] = matcher{mask, value, &rows[i]}
	}
	return matchers
}

// A table is a part of the instruction set.
type table uint8

const (
	immediateTable table = iota
	registerTable
	branchTable
	systemTable
	loadStoreTable
	atomicTable
	structureTable
	floatTable
	vectorMoveTable
	vectorIntegerTable
	vectorFloatTable
	matrixTable
	cryptoTable
	tableCount
)

func (t table) instructions() []instruction {
	return [tableCount]func() []instruction{
		immediateInstructions, registerInstructions, branchInstructions, systemInstructions,
		loadStoreInstructions, atomicInstructions, structureInstructions, floatInstructions,
		vectorMoveInstructions, vectorIntegerInstructions, vectorFloatInstructions,
		matrixInstructions, cryptoInstructions,
	}[t]()
}

// tablesFor gives the tables that may hold a word, by the architecture's
// top-level division.
func tablesFor(w word) (first, last table) {
	switch selector := w.field(28, 25); {
	case selector&0b1110 == 0b1000:
		return immediateTable, immediateTable
	case selector&0b0111 == 0b0101:
		return registerTable, registerTable
	case selector&0b0101 == 0b0100:
		return loadStoreTable, structureTable
	case selector == 0b1111 && !w.bit(30):
		return floatTable, floatTable
	case selector&0b0111 == 0b0111:
		return vectorMoveTable, cryptoTable
	}
	return branchTable, systemTable
}

// decoder compiles each table when it first has to look there.
type decoder struct{ tables [tableCount][]matcher }

func (d *decoder) find(w word) *instruction {
	for t, last := tablesFor(w); t <= last; t++ {
		if d.tables[t] == nil {
			d.tables[t] = compile(t.instructions())
		}
		for _, m := range d.tables[t] {
			if w&m.mask == m.value {
				return m.instruction
			}
		}
	}
	return nil
}

// decode fills in an op whose pc is set.
func (d *decoder) decode(o *op, w word) {
	o.kind, o.word = opUnknown, w
	found := d.find(w)
	if found == nil {
		return
	}
	if found.execute != nil {
		o.kind, o.execute = opGeneral, found.execute
	}
	if found.plan != nil {
		found.plan(o, w)
	}
}
