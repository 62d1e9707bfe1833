package debuginfo

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"
	"sync"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/macho"
)

// linkMap is what a linker writes for -map. ld64, ld-prime and lld share its form:
//
//	# Path: /build/Demo.app/Demo
//	# Arch: arm64
//	# Object files:
//	[  1] /build/libKit.a(Tracker.o)
//	# Sections:
//	0x100004000	0x00000120	__TEXT	__text
//	# Symbols:
//	0x100004000	0x00000024	[  1] +[Tracker load]
//	# Dead Stripped Symbols:
//
// They differ in their spacing, and in that ld-prime numbers an archive's members:
// libKit.a[2](Tracker.o). A string literal is a symbol too, with any bytes in its name.
type linkMap struct {
	output, arch string
	objects      map[uint64]string
	sections     []mappedSection
	read         func() *table
}

type mappedSection struct {
	segment, name string
	addr, size    uint64
}

func isLinkMapPath(name string) bool {
	name = strings.ToLower(path.Base(name))
	return strings.HasSuffix(name, ".map") || strings.Contains(name, "linkmap") || strings.HasSuffix(name, ".txt") && strings.Contains(name, "map")
}

func readLinkMap(file *bundle.File) ([]source, error) {
	text := bytes.TrimPrefix(file.Data, []byte("\ufeff"))
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("# Path:")) {
		return nil, errOtherFormat{errors.New(`it does not begin with "# Path:"; set LD_GENERATE_MAP_FILE=YES to have Xcode write one`)}
	}
	head, symbols, complete := bytes.Cut(text, []byte("\n# Symbols:"))
	if !complete {
		return nil, errors.New(`truncated: it ends before "# Symbols:"`)
	}
	m := &linkMap{objects: map[uint64]string{}}
	for line := range strings.Lines(string(head)) {
		m.readHeadLine(strings.TrimSpace(line))
	}
	m.read = sync.OnceValue(func() *table { return m.readSymbols(symbols) })
	return []source{m}, nil
}

func (m *linkMap) readHeadLine(line string) {
	if output, ok := strings.CutPrefix(line, "# Path:"); ok {
		m.output = path.Base(slashed(strings.TrimSpace(output)))
	} else if arch, ok := strings.CutPrefix(line, "# Arch:"); ok {
		m.arch = strings.TrimSpace(arch)
	} else if index, object, ok := cutIndex(line); ok && index != 0 {
		m.objects[index] = slashed(object)
	} else if addr, size, rest, ok := cutExtent(line); ok {
		if names := strings.Fields(rest); len(names) == 2 {
			m.sections = append(m.sections, mappedSection{names[0], names[1], addr, size})
		}
	}
}

// slashed is for lld on Windows.
func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

func (m *linkMap) readSymbols(text []byte) *table {
	text, _, _ = bytes.Cut(text, []byte("\n# Dead Stripped Symbols:"))
	t := &table{}
	for line := range strings.Lines(string(text)) {
		addr, size, rest, ok := cutExtent(line)
		index, name, indexed := cutIndex(strings.TrimRight(rest, "\r\n"))
		if !ok || !indexed || size == 0 || strings.HasPrefix(name, "literal string:") {
			continue
		}
		if !isLabel(name) {
			t.symbols = append(t.symbols, extent{addr, addr + size, name})
		}
		switch object, last := m.objects[index], len(t.files)-1; {
		case object == "":
		case last >= 0 && t.files[last].name == object && t.files[last].end == addr:
			t.files[last].end += size
		default:
			t.files = append(t.files, extent{addr, addr + size, object})
		}
	}
	sortExtents(t.symbols)
	sortExtents(t.files)
	return t
}

// cutExtent reads the address and the size that begin a line.
func cutExtent(line string) (addr, size uint64, rest string, ok bool) {
	addr, rest, hasAddr := cutHex(line)
	size, rest, hasSize := cutHex(rest)
	return addr, size, rest, hasAddr && hasSize
}

func cutHex(text string) (n uint64, rest string, ok bool) {
	end := strings.IndexAny(text, " \t")
	if end < 0 || !strings.HasPrefix(text, "0x") {
		return 0, "", false
	}
	n, err := strconv.ParseUint(text[2:end], 16, 64)
	return n, strings.TrimLeft(text[end:], " \t"), err == nil
}

// cutIndex reads "[  1] rest".
func cutIndex(text string) (index uint64, rest string, ok bool) {
	digits, rest, closed := strings.Cut(text, "]")
	if !closed || !strings.HasPrefix(digits, "[") {
		return 0, "", false
	}
	index, err := strconv.ParseUint(strings.TrimSpace(digits[1:]), 10, 32)
	return index, strings.TrimSpace(rest), err == nil
}

func (m *linkMap) table() *table { return m.read() }

// match has no UUID to go by, so every section must lie where the map says.
func (m *linkMap) match(name string, file *macho.File) (ok bool, mismatch string) {
	if m.output != name || m.arch != "" && m.arch != file.Arch.String() {
		return false, ""
	}
	compared := 0
	for _, mapped := range m.sections {
		// Stripping may remove a section, such as that of bitcode.
		if s := file.Section(mapped.segment, mapped.name); s != nil {
			if compared++; s.Addr != mapped.addr || s.Size != mapped.size {
				return false, fmt.Sprintf("the link map of %s is of another build, and was not used: its section %s differs from the binary's", name, mapped.name)
			}
		}
	}
	return compared > 0, ""
}
