package machotest

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/macho"
)

// Parts are the places in a file where damage tells, each a window on the file's
// own bytes. Damage spread evenly would nearly all fall on code that never runs.
type Parts struct {
	// Headers has the Mach-O header and each load command.
	Headers [][]byte
	// Tables has fixups, exports, symbols and relocations.
	Tables [][]byte
	// Metadata has the Objective-C sections, and the data that they point into.
	Metadata [][]byte
	// Rest has the other sections: code, strings and unwind tables.
	Rest [][]byte
}

// PartsOf takes apart a thin file, or each member of an archive.
func PartsOf(data []byte) (parts Parts) {
	if archive, err := macho.ParseArchive(data); err == nil {
		const memberHeaderSize = 60
		for _, member := range archive.Members {
			parts.Headers = append(parts.Headers, data[member.Offset:][:memberHeaderSize])
			parts.add(member.Data)
		}
	}
	parts.add(data)
	return parts
}

func (p *Parts) add(data []byte) {
	file, err := macho.Parse(data)
	if err != nil {
		return
	}
	p.Headers = append(p.Headers, data[:macho.HeaderSize])
	for command := range file.Commands() {
		p.Headers = append(p.Headers, data[command.Offset:][:len(command.Data)])
		p.addTables(data, command)
	}
	for _, section := range file.Sections {
		switch name := section.Name; {
		case len(section.Data) < 4 || section.Flags&macho.AttrDebug != 0:
		case strings.HasPrefix(name, "__objc_"), name == "__data", name == "__cfstring":
			p.Metadata = append(p.Metadata, section.Data)
		default:
			p.Rest = append(p.Rest, section.Data)
		}
	}
}

func (p *Parts) addTables(data []byte, command macho.Command) {
	// Commands give a table as an offset and a count.
	table := func(field int, entrySize uint32) {
		if size := le.Uint32(command.Data[field+4:]) * entrySize; size >= 4 {
			p.Tables = append(p.Tables, data[le.Uint32(command.Data[field:]):][:size])
		}
	}
	switch command.Cmd {
	case macho.CmdDyldInfo, macho.CmdDyldInfoOnly:
		for field := 8; field < 48; field += 8 {
			table(field, 1)
		}
	case macho.CmdChainedFixups, macho.CmdExportsTrie, macho.CmdFunctionStarts:
		table(8, 1)
	case macho.CmdSymtab:
		table(8, 16)
		table(16, 1)
	case macho.CmdSegment64:
		const segmentSize, sectionSize, relocations = 72, 80, 56
		for section := segmentSize; section < len(command.Data); section += sectionSize {
			table(section+relocations, 8)
		}
	}
}

// All lists the parts of every kind.
func (p Parts) All() [][]byte { return slices.Concat(p.Headers, p.Tables, p.Metadata, p.Rest) }

// Damage changes a few words of the file, and returns the way back.
func (p Parts) Damage(random *rand.Rand) (repair func()) {
	kinds := slices.DeleteFunc([][][]byte{p.Headers, p.Tables, p.Tables, p.Metadata, p.Metadata, p.Metadata, p.Rest},
		func(parts [][]byte) bool { return len(parts) == 0 })
	parts := kinds[random.IntN(len(kinds))]
	var words, saved [][]byte
	for range 1 << random.IntN(5) {
		part := parts[random.IntN(len(parts))]
		pick := func() []byte { return part[4*random.IntN(len(part)/4):][:4] }
		word := pick()
		words, saved = append(words, word), append(saved, slices.Clone(word))
		switch value := le.Uint32(word); random.IntN(5) {
		case 0:
			le.PutUint32(word, value^1<<random.IntN(32))
		case 1:
			word[random.IntN(4)] = byte(random.Uint32())
		case 2: // often another pointer that is valid, which makes cycles
			copy(word, pick())
		case 3:
			le.PutUint32(word, value+8*random.Uint32N(21)-80)
		default:
			le.PutUint32(word, []uint32{0, 1, 0xffff, 1 << 20, 1<<31 - 1, 1 << 31, 1<<32 - 1}[random.IntN(7)])
		}
	}
	return func() {
		for i, word := range slices.Backward(words) {
			copy(word, saved[i])
		}
	}
}
