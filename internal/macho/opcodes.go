package macho

// LC_DYLD_INFO describes fixups as four small programs: rebase, bind, lazy bind
// and weak bind. A byte holds an opcode in its high half and an immediate in its
// low half. Most opcodes set a register of the machine (segment, offset, symbol,
// library, addend); the others emit a run of evenly spaced fixups.

// Opcodes of the rebase stream.
const (
	RebaseDone          = 0x00
	RebaseSetType       = 0x10
	RebaseSetSegment    = 0x20
	RebaseAdvance       = 0x30
	RebaseAdvanceScaled = 0x40
	RebaseDoImmTimes    = 0x50
	RebaseDoTimes       = 0x60
	RebaseDoAdvance     = 0x70
	RebaseDoTimesSkip   = 0x80
)

// Opcodes of the three bind streams.
const (
	BindDone              = 0x00
	BindSetOrdinalImm     = 0x10
	BindSetOrdinal        = 0x20
	BindSetSpecialOrdinal = 0x30
	BindSetSymbol         = 0x40
	BindSetType           = 0x50
	BindSetAddend         = 0x60
	BindSetSegment        = 0x70
	BindAdvance           = 0x80
	BindDo                = 0x90
	BindDoAdvance         = 0xa0
	BindDoAdvanceScaled   = 0xb0
	BindDoTimesSkip       = 0xc0
	BindThreaded          = 0xd0
)

// Immediates of the opcodes above.
const (
	FixupTypePointer     = 1
	BindFlagWeakImport   = 1
	ThreadedSetTableSize = 0
	ThreadedApply        = 1
)

// A position is where a stream's next fixup goes.
type position struct {
	segment int
	offset  uint64
}

// claim checks a run of count slots, stride bytes apart, before any is visited,
// so that a hostile count costs nothing. It returns the run's segment.
func (w *walker) claim(at uint64, p position, count, stride uint64) (*fixupSegment, error) {
	if p.segment < 0 || p.segment >= len(w.segments) {
		return nil, errAt(at, "fixup names no segment, or one that does not exist")
	}
	seg := &w.segments[p.segment]
	size := length(seg.data)
	if !fits(p.offset, 8, size) || count > 1 && (stride == 0 || count-1 > (size-8-p.offset)/stride) {
		return nil, errName(at, msgOutsideSegment, w.file.Segments[p.segment].Name)
	}
	if count > w.budget {
		return nil, errNumber(at, msgTooManyFixups, count)
	}
	w.budget -= count
	return seg, nil
}

func (w *walker) walkOpcodes() error {
	if err := w.walkRebases(); err != nil {
		return err
	}
	m := bindMachine{walker: w, order: w.order}
	return m.runStreams()
}

func (w *walker) walkRebases() error {
	stream := w.file.linkedit.rebase
	c := cursor{data: stream.in(w.file.Data)}
	p := position{segment: -1}
	for c.more() {
		at := stream.off + uint64(c.pos)
		b := c.byte()
		imm := uint64(b & 0xf)
		count, stride := uint64(0), uint64(8)
		switch b & 0xf0 {
		case RebaseDone:
			return nil
		case RebaseSetType:
			if imm != FixupTypePointer {
				return errNumber(at, "unsupported rebase type", imm)
			}
		case RebaseSetSegment:
			p = position{int(imm), c.uleb()}
		case RebaseAdvance:
			p.offset += c.uleb()
		case RebaseAdvanceScaled:
			p.offset += 8 * imm
		case RebaseDoImmTimes:
			count = imm
		case RebaseDoTimes:
			count = c.uleb()
		case RebaseDoAdvance:
			count, stride = 1, 8+c.uleb()
		case RebaseDoTimesSkip:
			count, stride = c.uleb(), 8+c.uleb()
		default:
			return errNumber(at, "unknown rebase opcode", uint64(b))
		}
		if c.failed {
			return errAt(at, "rebase opcode has a damaged operand")
		}
		if count == 0 {
			continue
		}
		seg, err := w.claim(at, p, count, stride)
		if err != nil {
			return err
		}
		for range count {
			w.rebase(seg, p.offset)
			p.offset += stride
		}
	}
	return nil
}

// A bindMachine runs the bind streams. It does so twice: first to collect the
// distinct imports and the order in which they come up, then to emit the binds,
// taking imports from that order with no string work.
type bindMachine struct {
	*walker
	seen  importSet // non-nil in the first pass
	order []int32
}

func (x *Fixups) readOpcodeImports() error {
	m := bindMachine{walker: x.newWalker(nil), seen: importSet{}}
	err := m.runStreams()
	x.order = m.order
	return err
}

func (m *bindMachine) runStreams() error {
	l := &m.file.linkedit
	if err := m.run(l.bind, Import{}); err != nil {
		return err
	}
	m.threaded = nil
	if err := m.run(l.lazyBind, Import{Lazy: true}); err != nil {
		return err
	}
	return m.run(l.weakBind, Import{Ordinal: OrdinalWeakDefinition, Coalesce: true})
}

// allows reports whether the stream whose imports look like imp may use an opcode.
func (imp *Import) allows(opcode byte) bool {
	switch opcode {
	case BindSetOrdinalImm, BindSetOrdinal, BindSetSpecialOrdinal:
		return !imp.Coalesce
	case BindSetType, BindAdvance, BindDoAdvance, BindDoAdvanceScaled, BindDoTimesSkip:
		return !imp.Lazy
	case BindThreaded:
		return !imp.Lazy && !imp.Coalesce
	}
	return opcode < BindThreaded
}

func (m *bindMachine) run(stream span, imp Import) error {
	const stale = -1
	c := cursor{data: stream.in(m.file.Data)}
	var text string
	if m.seen != nil {
		text = string(c.data)
	}
	p := position{segment: -1}
	index, addend, named := stale, int64(0), false
	for c.more() {
		at := stream.off + uint64(c.pos)
		b := c.byte()
		opcode, imm := b&0xf0, uint64(b&0xf)
		if !imp.allows(opcode) {
			return errNumber(at, "bind opcode is unknown, or not allowed in its stream", uint64(b))
		}
		count, stride := uint64(0), uint64(8)
		switch opcode {
		case BindDone:
			if !imp.Lazy {
				return nil
			}
		case BindSetOrdinalImm:
			imp.Ordinal, index = int(imm), stale
		case BindSetOrdinal:
			imp.Ordinal, index = int(min(c.uleb(), 1<<30)), stale
		case BindSetSpecialOrdinal:
			imp.Ordinal, index = -int(-imm&0xf), stale
		case BindSetSymbol:
			start := c.pos
			if name := c.cstring(); m.seen != nil {
				imp.Name = text[start : start+len(name)]
			}
			imp.Weak, index, named = imm&BindFlagWeakImport != 0, stale, true
		case BindSetType:
			if imm != FixupTypePointer {
				return errNumber(at, "unsupported bind type", imm)
			}
		case BindSetAddend:
			addend = c.sleb()
		case BindSetSegment:
			p = position{int(imm), c.uleb()}
		case BindAdvance:
			p.offset += c.uleb()
		case BindDo:
			count = 1
		case BindDoAdvance:
			count, stride = 1, 8+c.uleb()
		case BindDoAdvanceScaled:
			count, stride = 1, 8+8*imm
		case BindDoTimesSkip:
			count, stride = c.uleb(), 8+c.uleb()
		case BindThreaded:
			if err := m.thread(&c, at, imm, p); err != nil {
				return err
			}
		}
		if c.failed {
			return errAt(at, "bind opcode has a damaged operand")
		}
		if count == 0 {
			continue
		}
		if index == stale {
			if !named {
				return errAt(at, "bind has no symbol")
			}
			var err error
			if index, err = m.nextImport(at, imp); err != nil {
				return err
			}
		}
		if m.threaded != nil {
			m.threaded = append(m.threaded, Fixup{Import: index, Value: uint64(addend)})
			continue
		}
		if m.seen != nil {
			continue
		}
		seg, err := m.claim(at, p, count, stride)
		if err != nil {
			return err
		}
		for range count {
			m.fix(seg, p.offset, index, uint64(addend))
			p.offset += stride
		}
	}
	return nil
}

func (m *bindMachine) nextImport(at uint64, imp Import) (int, error) {
	if m.seen == nil {
		if len(m.order) == 0 {
			return 0, errAt(at, "bind stream changed while it was being read")
		}
		index := m.order[0]
		m.order = m.order[1:]
		return int(index), nil
	}
	// Interning hashes the name, and a stream can ask for that with two bytes.
	cost := uint64(len(imp.Name)) / poolBudgetFactor
	if cost > m.budget {
		return 0, errAt(at, "bind stream repeats its symbols too often")
	}
	m.budget -= cost
	index, err := m.seen.intern(m.Fixups, at, imp)
	m.order = append(m.order, index)
	return int(index), err
}

// thread handles the forerunner of chained fixups, from the first arm64e
// toolchains: binds fill a table, and chains then refer to it.
func (m *bindMachine) thread(c *cursor, at, imm uint64, p position) error {
	switch {
	case imm == ThreadedSetTableSize:
		c.uleb() // the table grows as needed
		m.threaded = []Fixup{}
		return nil
	case imm != ThreadedApply:
		return errNumber(at, "unknown threaded bind opcode", imm)
	case m.threaded == nil:
		return errAt(at, "threaded bind has no import table")
	case m.seen != nil:
		return nil
	}
	seg, err := m.claim(at, p, 1, 8)
	if err != nil {
		return err
	}
	return m.walkChain(p.segment, PointerARM64E, p.offset, length(seg.data))
}
