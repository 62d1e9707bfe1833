package macho

// Images from before Mac OS X 10.6 have no fixup table. Local relocations are
// their rebases and external ones their binds, with the addend in the slot; and
// the indirect symbol table names the symbol for each slot of the pointer sections.

const (
	indirectLocal    = 0x80000000
	indirectAbsolute = 0x40000000
)

// A classicFixup is a slot and its import, or Rebase.
type classicFixup struct {
	position
	imp       int
	hasAddend bool
}

// A classicReader gathers the fixups of an image into a list.
type classicReader struct {
	*walker
	seen    importSet
	symbols []Symbol
}

func (x *Fixups) readClassicImports() error {
	f := x.file
	if !f.Type.Loadable() {
		return nil
	}
	r := classicReader{walker: x.newWalker(nil), seen: importSet{}}
	for _, s := range f.Symbols() {
		r.symbols = append(r.symbols, s)
	}
	for _, table := range []span{f.linkedit.localRelocations, f.linkedit.externalRelocations} {
		if err := r.readRelocations(table); err != nil {
			return err
		}
	}
	for i := range f.Sections {
		if s := &f.Sections[i]; s.Type() == SectionNonLazyPointers || s.Type() == SectionLazyPointers {
			if err := r.readPointers(s); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *classicReader) readRelocations(table span) error {
	// On x86_64 addresses count from the first writable segment.
	origin := r.file.Base
	for i := range r.file.Segments {
		if s := &r.file.Segments[i]; r.file.Arch.IsX86_64() && s.Prot&ProtWrite != 0 {
			origin = s.Addr
			break
		}
	}
	at := table.off
	for rel := range r.file.relocations(table) {
		if rel.Type != RelocUnsigned || rel.Size != 8 || rel.PCRel {
			return errNumber(at, "unsupported relocation in a linked image", uint64(rel.Type))
		}
		fix := classicFixup{imp: Rebase, hasAddend: true}
		if rel.Extern {
			var err error
			if fix.imp, err = r.importOf(at, rel.Symbol, false); err != nil {
				return err
			}
		}
		if err := r.add(at, origin+uint64(int32(rel.Offset)), fix); err != nil {
			return err
		}
		at += relocationSize
	}
	return nil
}

func (r *classicReader) readPointers(s *Section) error {
	table := r.file.linkedit.indirect
	first := uint64(s.Reserved1) * 4
	if !fits(first, s.Size/8*4, table.size) {
		return errName(table.off, "section extends past the end of the indirect symbol table", s.Name)
	}
	for i := range s.Size / 8 {
		at := table.off + first + 4*i
		fix := classicFixup{imp: Rebase}
		switch symbol := u32(r.file.Data, at); {
		case symbol&indirectAbsolute != 0:
			continue
		case symbol != indirectLocal:
			var err error
			if fix.imp, err = r.importOf(at, symbol, s.Type() == SectionLazyPointers); err != nil {
				return err
			}
		}
		if err := r.add(at, s.Addr+8*i, fix); err != nil {
			return err
		}
	}
	return nil
}

func (r *classicReader) importOf(at uint64, symbol uint32, lazy bool) (int, error) {
	if uint64(symbol) >= uint64(len(r.symbols)) {
		return 0, errNumber(at, "symbol index is out of range", uint64(symbol))
	}
	s := r.symbols[symbol]
	imp := Import{Name: s.Name, Ordinal: int(s.Desc >> 8), Weak: s.WeakImport(), Lazy: lazy}
	switch {
	case s.WeakDefinition():
		imp.Ordinal = OrdinalWeakDefinition
	case r.file.Flags&FlagTwoLevel == 0:
		imp.Ordinal = OrdinalFlat
	case s.Kind() != SymbolUndefined:
		imp.Ordinal = OrdinalSelf
	case imp.Ordinal >= 0xfe:
		imp.Ordinal -= 0x100
	}
	index, err := r.seen.intern(r.Fixups, at, imp)
	return int(index), err
}

func (r *classicReader) add(at, addr uint64, fix classicFixup) error {
	fix.segment = -1
	for i := range r.file.Segments {
		if s := &r.file.Segments[i]; s.Contains(addr) {
			fix.position = position{i, addr - s.Addr}
			break
		}
	}
	_, err := r.claim(at, fix.position, 1, 8)
	r.classic = append(r.classic, fix)
	return err
}

func (w *walker) walkClassic() {
	for _, fix := range w.classic {
		switch seg := &w.segments[fix.segment]; {
		case fix.imp == Rebase:
			w.rebase(seg, fix.offset)
		case fix.hasAddend:
			w.fix(seg, fix.offset, fix.imp, u64(seg.data, fix.offset))
		default:
			w.fix(seg, fix.offset, fix.imp, 0)
		}
	}
}
