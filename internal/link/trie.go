package link

import (
	"encoding/binary"

	"github.com/premain-go/premain/internal/macho"
)

// A trieWriter writes an export trie in one pass. It pads each child's offset
// to a fixed width, so that the offset can be filled in when the child is written.
type trieWriter struct {
	b     []byte
	start int
}

const trieOffsetWidth = 5

// appendTrie writes the trie of symbols, which are sorted and have distinct names.
func appendTrie(b []byte, symbols []*symbol) []byte {
	if len(symbols) == 0 {
		return b
	}
	w := trieWriter{b, len(b)}
	w.node(symbols, 0)
	return w.b
}

// node writes the subtree of the symbols that share their first depth bytes.
func (w *trieWriter) node(symbols []*symbol, depth int) {
	if s := symbols[0]; len(s.name) == depth {
		var buffer [2 * binary.MaxVarintLen64]byte
		payload := binary.AppendUvarint(binary.AppendUvarint(buffer[:0], uint64(exportFlags(s))), s.addr())
		w.b, symbols = append(append(w.b, byte(len(payload))), payload...), symbols[1:]
	} else {
		w.b = append(w.b, 0)
	}
	type child struct {
		symbols      []*symbol
		depth, field int
	}
	children := make([]child, 0, 8)
	count := len(w.b)
	w.b = append(w.b, 0)
	for len(symbols) > 0 {
		first, n := symbols[0].name, 1
		for n < len(symbols) && symbols[n].name[depth] == first[depth] {
			n++
		}
		last, shared := symbols[n-1].name, depth
		for shared < len(first) && shared < len(last) && first[shared] == last[shared] {
			shared++
		}
		w.b = append(append(w.b, first[depth:shared]...), 0)
		children = append(children, child{symbols[:n], shared, len(w.b)})
		w.b, symbols = append(w.b, make([]byte, trieOffsetWidth)...), symbols[n:]
	}
	w.b[count] = byte(len(children))
	for _, c := range children {
		offset := len(w.b) - w.start
		for i := range trieOffsetWidth - 1 {
			w.b[c.field+i], offset = byte(offset)|0x80, offset>>7
		}
		w.b[c.field+trieOffsetWidth-1] = byte(offset)
		w.node(c.symbols, c.depth)
	}
}

func exportFlags(s *symbol) (flags macho.ExportFlags) {
	if s.in == nil {
		return macho.ExportAbsolute
	}
	if s.in.out.kind() == macho.SectionThreadLocalVariables {
		flags = macho.ExportThreadLocal
	}
	if s.state == weak {
		flags |= macho.ExportWeak
	}
	return flags
}
