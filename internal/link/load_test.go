package link_test

import (
	"bytes"
	"encoding/binary"
	"testing"

	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/link"
	"github.com/premain-go/premain/internal/macho"
)

// mapped is a linked image in memory at address 0, with import i bound to importBase+i<<20.
type mapped struct {
	*macho.File
	linked  *link.Image
	memory  []byte
	imports []macho.Import
}

const importBase = 1 << 40

func load(t testing.TB, data []byte) *mapped {
	t.Helper()
	m := &mapped{linked: fixture.Must(link.Link("lib.a", data))(t)}
	m.File = fixture.Must(macho.Parse(m.linked.Data))(t)
	m.memory = make([]byte, m.VMSize)
	for _, s := range m.Segments {
		copy(m.memory[s.Addr:], s.Data)
	}
	fixups := fixture.Must(m.Fixups())(t)
	m.imports = fixups.Imports
	targets := make([]uint64, len(m.imports))
	for i := range targets {
		targets[i] = importBase + uint64(i)<<20
	}
	fixture.Must(fixups.Apply(m.memory, 0, targets))(t)
	for e, err := range m.Exports() {
		if found, ok, _ := m.LookupExport(e.Name); err != nil || !ok || found != e.Export {
			t.Fatalf("export %v: lookup gives %v, walk gives %v", e, found, err)
		}
	}
	return m
}

func (m *mapped) pointer(addr uint64) uint64 { return binary.LittleEndian.Uint64(m.memory[addr:]) }

func (m *mapped) cstring(addr uint64) string {
	s, _, _ := bytes.Cut(m.memory[addr:], []byte{0})
	return string(s)
}
