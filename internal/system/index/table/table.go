// Package table is the storage format of the index of system classes.
//
// A file is read where it lies, as a string in the program's read-only data, so
// opening it costs nothing and a lookup touches a page or three. It starts with
// the offset of each section and of the end. Every section but the last is an
// array of little-endian 32-bit words; the last holds the text they refer to.
// The generator and the reader are built together, so the format needs no version.
package table

import (
	"encoding/binary"
	"fmt"
	"math/bits"
)

// A Section is one array of the file.
type Section int

// The sections. Each record starts with its name, as a text reference.
const (
	Libraries   Section = iota // name, install name
	Classes                    // see ClassName
	ClassSlots                 // a hash table over Classes
	Symbols                    // see SymbolName
	SymbolSlots                // a hash table over Symbols
	Methods                    // see MethodKey; sorted by key within each class
	text
	sectionCount
)

// The words of a record in Libraries.
const (
	LibraryName = iota
	LibraryInstallName
	LibraryWords
)

// The words of a record in Classes. A class is referred to by its index plus one.
const (
	ClassName = iota
	ClassSuper
	ClassLibrary
	ClassSince
	ClassFirstMethod
	ClassMethodCount
	ClassWords
)

// The words of a record in Symbols.
const (
	SymbolName = iota
	SymbolLibrary
	SymbolSince
	SymbolValue
	SymbolWords
)

// The words of a record in Methods.
const (
	MethodKey = iota // see AppendKey
	MethodTypes
	MethodSince
	MethodValue
	MethodWords
)

// A value word holds a kind in its low byte, these flags, and a class in its high half.
const (
	Nullable  = 1 << 8
	Uncertain = 1 << 9
	Function  = 1 << 10

	ValueClassShift = 16
)

const (
	lengthBits = 9 // a text reference is offset<<lengthBits | length
	indexMask  = 1<<16 - 1
)

// AppendKey appends the key of a method: "+" or "-", its folded name, and its
// number of arguments as one byte.
func AppendKey(key []byte, isClassMethod bool, selector string) []byte {
	side := byte('-')
	if isClassMethod {
		side = '+'
	}
	key = append(key, side)
	arguments, capitalize := byte(0), false
	for _, c := range []byte(selector) {
		if c == ':' {
			arguments, capitalize = min(arguments, 254)+1, true
			continue
		}
		if capitalize && 'a' <= c && c <= 'z' {
			c -= 'a' - 'A'
		}
		key, capitalize = append(key, c), false
	}
	return append(key, arguments)
}

// A File is the content of a table file.
type File string

func le32(s string) uint32 {
	_ = s[3]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}

func (f File) start(s Section) int { return int(le32(string(f[4*s:]))) }

// Len returns the number of words in a section.
func (f File) Len(s Section) int { return (f.start(s+1) - f.start(s)) / 4 }

// Word returns word i of a section.
func (f File) Word(s Section, i int) uint32 { return le32(string(f[f.start(s)+4*i:])) }

// Text returns the text that word i of a section refers to.
func (f File) Text(s Section, i int) string {
	ref := f.Word(s, i)
	start := f.start(text) + int(ref>>lengthBits)
	return string(f[start : start+int(ref&(1<<lengthBits-1))])
}

// Find looks a name up in the hash table that follows a section of records of the given width.
//
// A slot holds a record's index plus one, under 16 bits of its name's hash, so
// that a miss, the common case, seldom reads anything else.
func (f File) Find(records Section, words int, name string) (index int, ok bool) {
	slots := records + 1
	h, mask := hash(name), f.Len(slots)-1
	for i := int(h) & mask; ; i = (i + 1) & mask {
		slot := f.Word(slots, i)
		if slot == 0 {
			return 0, false
		}
		index := int(slot&indexMask) - 1
		if (slot^h)&^indexMask == 0 && f.Text(records, index*words) == name {
			return index, true
		}
	}
}

// hash is the same on every host, unlike [hash/maphash], and takes eight bytes a step.
func hash(s string) uint32 {
	const odd = 0x9e3779b97f4a7c15
	mix := func(h uint64) uint64 {
		hi, lo := bits.Mul64(h, odd)
		return hi ^ lo
	}
	h := uint64(len(s))
	for ; len(s) >= 8; s = s[8:] {
		h = mix(h ^ uint64(le32(s)) ^ uint64(le32(s[4:]))<<32)
	}
	var tail uint64
	for _, c := range []byte(s) {
		tail = tail<<8 | uint64(c)
	}
	return uint32(mix(mix(h ^ tail)))
}

// A Builder writes a table file. It panics when the data outgrows the format.
type Builder struct {
	sections [text][]uint32
	text     []byte
	refs     map[string]uint32
}

// Text stores s, once, and returns the reference to it.
func (b *Builder) Text(s string) uint32 {
	if ref, ok := b.refs[s]; ok {
		return ref
	}
	if len(s) >= 1<<lengthBits || len(b.text) >= 1<<(32-lengthBits) {
		panic(fmt.Sprintf("table: no room for %q", s))
	}
	if b.refs == nil {
		b.refs = map[string]uint32{}
	}
	ref := uint32(len(b.text)<<lengthBits | len(s))
	b.text, b.refs[s] = append(b.text, s...), ref
	return ref
}

// Append adds words to a section.
func (b *Builder) Append(s Section, words ...uint32) { b.sections[s] = append(b.sections[s], words...) }

// Hash writes the hash table for a section whose records have these names.
func (b *Builder) Hash(records Section, names []string) {
	if len(names) >= indexMask {
		panic("table: too many names")
	}
	slots := make([]uint32, 2<<bits.Len(uint(len(names)))) // at most half full
	for index, name := range names {
		h, mask := hash(name), len(slots)-1
		i := int(h) & mask
		for slots[i] != 0 {
			i = (i + 1) & mask
		}
		slots[i] = h&^indexMask | uint32(index+1)
	}
	b.sections[records+1] = slots
}

// Bytes returns the file.
func (b *Builder) Bytes() []byte {
	file := make([]byte, 4*(sectionCount+1))
	mark := func(s Section) { binary.LittleEndian.PutUint32(file[4*s:], uint32(len(file))) }
	for s, words := range b.sections {
		mark(Section(s))
		for _, word := range words {
			file = binary.LittleEndian.AppendUint32(file, word)
		}
	}
	mark(text)
	file = append(file, b.text...)
	mark(sectionCount)
	return file
}
