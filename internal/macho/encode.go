package macho

import "encoding/binary"

// The few encoders that the linker and the test rewriter share.

// AppendSLEB appends v as SLEB128. ULEB128 is [binary.AppendUvarint].
func AppendSLEB(b []byte, v int64) []byte {
	for v < -0x40 || v >= 0x40 {
		b, v = append(b, byte(v)|0x80), v>>7
	}
	return append(b, byte(v)&0x7f)
}

// AppendWords appends little-endian 32-bit words.
func AppendWords(b []byte, words ...uint32) []byte {
	for _, w := range words {
		b = binary.LittleEndian.AppendUint32(b, w)
	}
	return b
}

// EncodeCommand builds a load command from its 32-bit fields and, unless it is
// empty, a string to follow them.
func EncodeCommand(cmd Cmd, text string, fields ...uint32) []byte {
	b := AppendWords(AppendWords(nil, uint32(cmd), 0), fields...)
	if text != "" {
		b = append(append(b, text...), 0)
	}
	b = append(b, make([]byte, -len(b)&7)...)
	binary.LittleEndian.PutUint32(b[4:], uint32(len(b)))
	return b
}

// AppendImport appends the bind opcodes that select an import. They leave out
// the library of a bind in the weak stream, which has none.
func AppendImport(b []byte, imp Import) []byte {
	switch {
	case imp.Coalesce:
	case imp.Ordinal <= 0:
		b = append(b, BindSetSpecialOrdinal|byte(imp.Ordinal)&0xf)
	default:
		b = binary.AppendUvarint(append(b, BindSetOrdinal), uint64(imp.Ordinal))
	}
	opcode := byte(BindSetSymbol)
	if imp.Weak {
		opcode |= BindFlagWeakImport
	}
	return append(append(append(b, opcode), imp.Name...), 0)
}
