package macho

import (
	"bytes"
	"encoding/binary"
	"iter"
	"strconv"
	"strings"
)

// An Archive is a static library in ar format, of the BSD or the GNU flavour.
type Archive struct {
	Members []Member // in file order, without the symbol index and name table

	index Member
}

// A Member is one file of an archive. Names may repeat.
type Member struct {
	Name   string
	Offset uint64 // of the member's header, which is how the index refers to it
	Data   []byte
}

// An IndexEntry says which member defines a symbol.
type IndexEntry struct {
	Name   string
	Member int // index in [Archive.Members]
}

const memberHeaderSize = 60

// ParseArchive lists the members of a static library.
func ParseArchive(data []byte) (*Archive, error) {
	if Sniff(data) != KindArchive {
		return nil, errAt(0, "not a static library")
	}
	a := new(Archive)
	for m, err := range members(data) {
		switch {
		case err != nil:
			return nil, err
		case m.isIndex():
			a.index = m
		default:
			a.Members = append(a.Members, m)
		}
	}
	return a, nil
}

func (m Member) isIndex() bool {
	return strings.HasPrefix(m.Name, "__.SYMDEF") || m.Name == "/" || m.Name == "/SYM64/"
}

// members yields every member but GNU's table of long names.
func members(data []byte) iter.Seq2[Member, error] {
	return func(yield func(Member, error) bool) {
		var longNames string
		for at := uint64(len(magicArchive)); at < length(data); {
			m, next, err := readMember(data, at, longNames)
			if err != nil {
				yield(Member{}, err)
				return
			}
			if m.Name == "//" {
				longNames = string(m.Data)
			} else if !yield(m, nil) {
				return
			}
			at = next
		}
	}
}

func readMember(data []byte, at uint64, longNames string) (m Member, next uint64, err error) {
	if !fits(at, memberHeaderSize, length(data)) {
		return m, 0, errAt(at, "truncated: the archive ends inside a member's header")
	}
	header := string(data[at : at+memberHeaderSize])
	size, err := strconv.ParseUint(strings.TrimSpace(header[48:58]), 10, 64)
	if err != nil || header[58:] != "`\n" {
		return m, 0, errAt(at, "archive member has a damaged header")
	}
	body := span{at + memberHeaderSize, size}
	if !fits(body.off, body.size, length(data)) {
		return m, 0, errNumber(at, "truncated: archive member extends past the end of the file", size)
	}
	m = Member{Name: strings.TrimRight(header[:16], " "), Offset: at, Data: body.in(data)}
	switch {
	case m.Name == "//" || m.isIndex():
	case strings.HasPrefix(m.Name, "#1/"): // BSD: the name opens the body
		n, err := strconv.ParseUint(m.Name[3:], 10, 64)
		if err != nil || n > size {
			return m, 0, errName(at, "archive member has a bad name length", m.Name)
		}
		m.Name, m.Data = untilNUL(string(m.Data[:n])), m.Data[n:]
	case strings.HasPrefix(m.Name, "/"): // GNU: an offset in the name table
		n, err := strconv.ParseUint(m.Name[1:], 10, 64)
		if err != nil || n >= uint64(len(longNames)) {
			return m, 0, errName(at, "archive member's name is outside the name table", m.Name)
		}
		m.Name, _, _ = strings.Cut(longNames[n:min(n+maxMemberName, uint64(len(longNames)))], "/\n")
	default:
		m.Name = strings.TrimSuffix(m.Name, "/")
	}
	return m, body.off + size + size&1, nil
}

// maxMemberName bounds the search for the end of a GNU long name.
const maxMemberName = 4096

// archiveArch is the architecture of the first member that has one.
func archiveArch(data []byte) (Arch, uint32, error) {
	for m, err := range members(data) {
		if err != nil {
			return 0, 0, err
		}
		if m.isIndex() || Sniff(m.Data) == KindArchive {
			continue
		}
		if s, _, err := describe(m.Data); err == nil && s.Arch != 0 {
			return s.Arch, s.Subtype, nil
		}
	}
	return 0, 0, nil
}

// Index reads the table of contents that ranlib wrote. It is empty if there is none.
func (a *Archive) Index() ([]IndexEntry, error) {
	if a.index.Name == "" {
		return nil, nil
	}
	byOffset := make(map[uint64]int, len(a.Members))
	for i, m := range a.Members {
		byOffset[m.Offset] = i
	}
	var entries []IndexEntry
	add := func(name string, offset uint64) bool {
		member, ok := byOffset[offset]
		entries = append(entries, IndexEntry{name, member})
		return ok
	}
	word := uint64(4)
	if strings.Contains(a.index.Name, "64") {
		word = 8
	}
	read := readBSDIndex
	if a.index.Name[0] == '/' {
		read = readGNUIndex
	}
	if !read(a.index.Data, word, add) {
		return nil, errAt(a.index.Offset, "archive has a damaged symbol index")
	}
	return entries, nil
}

// readBSDIndex reads a byte count, (name, member) pairs, a byte count and the names.
func readBSDIndex(data []byte, word uint64, add func(string, uint64) bool) bool {
	get := wide
	if word == 8 {
		get = u64
	}
	if length(data) < 2*word {
		return false
	}
	size := get(data, 0)
	if size > length(data)-2*word || size%(2*word) != 0 {
		return false
	}
	names := newStringPool(data[size+2*word:])
	for at := word; at < word+size; at += 2 * word {
		name, ok := names.at(get(data, at))
		if !ok || !add(name, get(data, at+word)) {
			return false
		}
	}
	return true
}

// readGNUIndex reads a big-endian count, the members, and the names in the same order.
func readGNUIndex(data []byte, word uint64, add func(string, uint64) bool) bool {
	get := func(at uint64) uint64 {
		if word == 8 {
			return binary.BigEndian.Uint64(data[at:])
		}
		return uint64(binary.BigEndian.Uint32(data[at:]))
	}
	if length(data) < word || get(0) >= length(data)/word {
		return false
	}
	end := (get(0) + 1) * word
	names := data[end:]
	for at := word; at < end; at += word {
		name, rest, ok := bytes.Cut(names, []byte{0})
		if !ok || !add(string(name), get(at)) {
			return false
		}
		names = rest
	}
	return true
}
