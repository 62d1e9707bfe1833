package layout

import "github.com/premain-go/premain/internal/mem"

// These give the addresses of a list's entries, for a reader that must go on past
// one that faults.

func (l list) appendTo(entries []mem.Addr) []mem.Addr {
	for i := range l.count {
		entries = append(entries, l.at(i))
	}
	return entries
}

// AppendEntries appends each Method.
func (l MethodList) AppendEntries(m *mem.Space, to []mem.Addr) []mem.Addr {
	return l.entries(m).appendTo(to)
}

// AppendEntries appends each Ivar.
func (l IvarList) AppendEntries(m *mem.Space, to []mem.Addr) []mem.Addr {
	return sizedList(m, mem.Addr(l), IvarSize).appendTo(to)
}

// AppendEntries appends each Property.
func (l PropertyList) AppendEntries(m *mem.Space, to []mem.Addr) []mem.Addr {
	return sizedList(m, mem.Addr(l), PropertySize).appendTo(to)
}

// AppendEntries appends the address of each pointer to a Protocol.
func (l ProtocolList) AppendEntries(m *mem.Space, to []mem.Addr) []mem.Addr {
	return l.entries(m).appendTo(to)
}

func (l ProtocolList) entries(m *mem.Space) list {
	if l == 0 {
		return list{}
	}
	return newList(m, mem.Addr(l)+listHeader, 8, m.U64(mem.Addr(l)), 8)
}
