package macho

import "iter"

// The export trie is a prefix tree of symbol names. A node holds the size of
// its payload, the payload if a name ends there, and its edges, each a piece of
// a name and the offset of a child.

// ExportFlags describe an export. The low two bits are a kind.
type ExportFlags uint64

const (
	ExportThreadLocal     ExportFlags = 0x01
	ExportAbsolute        ExportFlags = 0x02
	ExportWeak            ExportFlags = 0x04
	ExportReexport        ExportFlags = 0x08
	ExportResolver        ExportFlags = 0x10
	ExportFunctionVariant ExportFlags = 0x20

	exportKindMask ExportFlags = 0x03
)

// An Export is a symbol that an image offers to others.
type Export struct {
	Flags ExportFlags
	// Offset counts from the header. It is the value itself if the symbol is
	// absolute, the stub if it has a resolver, and the default if it has variants.
	Offset   uint64
	Resolver uint64 // from the header
	// A re-export names a dependency, and the symbol's name there if that differs.
	Ordinal    int
	ImportName string
}

// Weak reports a weak definition.
func (e Export) Weak() bool { return e.Flags&ExportWeak != 0 }

// Reexport reports that the symbol is defined by the dependency e.Ordinal.
func (e Export) Reexport() bool { return e.Flags&ExportReexport != 0 }

// Absolute reports that e.Offset is a value that does not slide.
func (e Export) Absolute() bool { return e.Flags&exportKindMask == ExportAbsolute }

// ThreadLocal reports that the symbol is a thread-local variable's descriptor.
func (e Export) ThreadLocal() bool { return e.Flags&exportKindMask == ExportThreadLocal }

// HasResolver reports that dlsym must call e.Resolver for the address.
func (e Export) HasResolver() bool { return e.Flags&ExportResolver != 0 }

// A NamedExport is an export with its name.
type NamedExport struct {
	Name string
	Export
}

// LookupExport finds a symbol, by its name with the underscore, in the export
// trie, or in the symbol table of an image that has none. It does not allocate,
// except for a renamed re-export.
func (f *File) LookupExport(name string) (e Export, found bool, err error) {
	if !f.linkedit.hasTrie {
		f.exportsOnce.Do(f.indexExports)
		e, found = f.exportsByName[name]
		return e, found, nil
	}
	c := cursor{data: f.linkedit.exports.in(f.Data)}
	if !c.more() {
		return e, false, nil
	}
	// An edge uses up some of the name, but for the empty one that Apple's linker
	// may put before the payload of a name that prefixes another.
	for range 2*len(name) + 2 {
		node := c.pos
		payload := c.payload()
		if name == "" && len(payload) > 0 {
			e, err = f.readExport(payload, node)
			return e, err == nil, err
		}
		child, matched := 0, 0
		for n := c.byte(); n > 0 && matched == 0 && !c.failed; n-- {
			if label, to := c.edge(); len(label) <= len(name) && string(label) == name[:len(label)] {
				child, matched = to, len(label)
			}
		}
		if c.failed {
			return e, false, f.errTrie(node)
		}
		if child == 0 {
			return e, false, nil
		}
		c.pos, name = child, name[matched:]
	}
	return e, false, errAt(f.linkedit.exports.off+uint64(c.pos), "export trie has a cycle")
}

func (f *File) errTrie(node int) error {
	return errAt(f.linkedit.exports.off+uint64(node), "export trie has a damaged node")
}

func (c *cursor) payload() []byte {
	size := c.uleb()
	if size > uint64(len(c.data)-c.pos) {
		c.fail()
		return nil
	}
	c.pos += int(size)
	return c.data[c.pos-int(size) : c.pos]
}

func (c *cursor) edge() (label []byte, child int) {
	label = c.cstring()
	offset := c.uleb()
	if offset == 0 || offset >= length(c.data) {
		c.fail()
		return nil, 0
	}
	return label, int(offset)
}

func (f *File) readExport(payload []byte, node int) (Export, error) {
	c := cursor{data: payload}
	e := Export{Flags: ExportFlags(c.uleb())}
	if e.Reexport() {
		ordinal := c.uleb()
		if ordinal == 0 || ordinal > uint64(len(f.Dependencies)) {
			return Export{}, errNumber(f.linkedit.exports.off+uint64(node), "re-export's library ordinal is out of range", ordinal)
		}
		e.Ordinal, e.ImportName = int(ordinal), string(c.cstring())
	} else if e.Offset = c.uleb(); e.HasResolver() {
		e.Resolver = c.uleb()
	}
	if c.failed {
		return Export{}, f.errTrie(node)
	}
	return e, nil
}

// Exports yields every export. An error, such as a cycle, ends the sequence.
func (f *File) Exports() iter.Seq2[NamedExport, error] {
	return func(yield func(NamedExport, error) bool) {
		visit := func(e NamedExport) bool { return yield(e, nil) }
		if !f.linkedit.hasTrie {
			f.symbolTableExports(visit)
		} else if err := f.walkTrie(visit); err != nil {
			yield(NamedExport{}, err)
		}
	}
}

func (f *File) walkTrie(visit func(NamedExport) bool) error {
	type pending struct {
		node, prefix int
		label        []byte
	}
	c := cursor{data: f.linkedit.exports.in(f.Data)}
	if !c.more() {
		return nil
	}
	// Nodes do not overlap, so a walk that reads more bytes than the trie has is
	// going round in circles. Names have a budget too: they can grow quadratically.
	unread, nameBudget := len(c.data), poolBudgetFloor+poolBudgetFactor*len(c.data)
	var name []byte
	for stack := []pending{{}}; len(stack) > 0; {
		next := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		name = append(name[:next.prefix], next.label...)
		c.pos = next.node
		payload := c.payload()
		for n := c.byte(); n > 0 && !c.failed; n-- {
			label, child := c.edge()
			stack = append(stack, pending{child, len(name), label})
		}
		if c.failed {
			return f.errTrie(next.node)
		}
		if unread -= c.pos - next.node; unread < 0 {
			return errAt(f.linkedit.exports.off+uint64(next.node), "export trie has a cycle")
		}
		if len(payload) == 0 {
			continue
		}
		if nameBudget -= len(name); nameBudget < 0 {
			return errAt(f.linkedit.exports.off+uint64(next.node), "export trie is too deep")
		}
		e, err := f.readExport(payload, next.node)
		if err != nil || !visit(NamedExport{string(name), e}) {
			return err
		}
	}
	return nil
}

func (f *File) symbolTableExports(visit func(NamedExport) bool) {
	for _, s := range f.Symbols() {
		var e Export
		switch {
		case !s.External() || s.Hidden():
			continue
		case s.Kind() == SymbolAbsolute:
			e = Export{Flags: ExportAbsolute, Offset: s.Value}
		case s.WeakDefinition():
			e = Export{Flags: ExportWeak, Offset: s.Value - f.Base}
		case s.Kind() == SymbolSection:
			e = Export{Offset: s.Value - f.Base}
		default:
			continue
		}
		if !visit(NamedExport{s.Name, e}) {
			return
		}
	}
}

func (f *File) indexExports() {
	f.exportsByName = map[string]Export{}
	f.symbolTableExports(func(e NamedExport) bool {
		f.exportsByName[e.Name] = e.Export
		return true
	})
}
