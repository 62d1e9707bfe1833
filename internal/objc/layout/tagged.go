package layout

// Tagged is how a pointer carries a small value instead of an address. A marker
// bit says so; a 3-bit tag picks the class; tag 7 means that 8 more bits do.
// The word is XORed with a random Obfuscator, so that nobody relies on its bits.
type Tagged struct {
	// Marker is 0 when tagged pointers are disabled.
	Marker uint64
	// The class tables are indexed by the word as it is, still obfuscated.
	SlotShift, ExtendedShift           uint8
	SlotMask                           uint64
	TagShift                           uint8
	PayloadShift, ExtendedPayloadShift uint8

	Obfuscator uint64
	// Split is arm64's layout, in which the tag is permuted rather than XORed.
	Split       bool
	Permutation [8]uint8
}

// Tag says which class a tagged pointer has.
type Tag uint16

// The range of tags. Extended itself is no class's tag.
const (
	Extended Tag = 7
	LastTag  Tag = 263
)

const (
	// PayloadBits and ExtendedPayloadBits are the sizes of the values that fit.
	PayloadBits, ExtendedPayloadBits = 60, 52
	// neverObfuscated marks the words that compilers emit as constants.
	neverObfuscated = 1<<63 | 1<<62 | 7
)

func taggedLowBit() Tagged {
	return Tagged{Marker: 1, SlotMask: 0xf, TagShift: 1, PayloadShift: 4, ExtendedShift: 4, ExtendedPayloadShift: 12}
}

func taggedHighBit() Tagged {
	return Tagged{Marker: 1 << 63, SlotShift: 60, SlotMask: 0xf, TagShift: 60, ExtendedShift: 52}
}

func taggedSplit() Tagged {
	return Tagged{
		Marker: 1 << 63, SlotMask: 7, PayloadShift: 3, ExtendedShift: 55, ExtendedPayloadShift: 3,
		Split: true, Permutation: [8]uint8{0, 1, 2, 3, 4, 5, 6, 7},
	}
}

// Obfuscate takes the obfuscator and the permutation from two random words.
func (l *Tagged) Obfuscate(word, shuffle uint64) {
	l.Obfuscator = word &^ l.Marker
	if !l.Split {
		return
	}
	l.Obfuscator &^= neverObfuscated
	for n := uint64(Extended); n > 1; n, shuffle = n-1, shuffle/n {
		l.Permutation[n-1], l.Permutation[shuffle%n] = l.Permutation[shuffle%n], l.Permutation[n-1]
	}
}

// Is reports whether the word is a tagged pointer.
func (l *Tagged) Is(word uint64) bool { return word&l.Marker != 0 }

// Slot indexes the table of basic tags.
func (l *Tagged) Slot(word uint64) uint64 { return word >> l.SlotShift & l.SlotMask }

// ExtendedSlot indexes the table of extended tags.
func (l *Tagged) ExtendedSlot(word uint64) uint64 { return word >> l.ExtendedShift & 0xff }

// Make builds a tagged pointer from the low bits of payload.
func (l *Tagged) Make(tag Tag, payload uint64) uint64 {
	word := l.Marker | uint64(min(tag, Extended))<<l.TagShift
	if tag > Extended {
		word |= uint64(tag-Extended-1)<<l.ExtendedShift | payload&(1<<ExtendedPayloadBits-1)<<l.ExtendedPayloadShift
	} else {
		word |= payload & (1<<PayloadBits - 1) << l.PayloadShift
	}
	switch {
	case !l.Split:
		return word ^ l.Obfuscator
	case word&neverObfuscated == neverObfuscated:
		return word
	}
	return (word^l.Obfuscator)&^7 | uint64(l.Permutation[word&7])
}

// Open undoes Make. The payload is not sign-extended.
func (l *Tagged) Open(word uint64) (Tag, uint64) {
	if !l.Split || word&neverObfuscated != neverObfuscated {
		word ^= l.Obfuscator
	}
	tag := Tag(word >> l.TagShift & 7)
	for l.Split && l.Permutation[tag] != uint8(word&7) {
		tag = (tag + 1) & 7
	}
	if tag != Extended {
		return tag, word >> l.PayloadShift & (1<<PayloadBits - 1)
	}
	return Extended + 1 + Tag(l.ExtendedSlot(word)), word >> l.ExtendedPayloadShift & (1<<ExtendedPayloadBits - 1)
}
