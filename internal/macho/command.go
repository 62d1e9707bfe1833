package macho

import (
	"iter"
	"strings"
)

// A Cmd is the number of a load command.
type Cmd uint32

// The load commands that premain reads or writes.
const (
	CmdSymtab            Cmd = 0x02
	CmdUnixThread        Cmd = 0x05
	CmdDysymtab          Cmd = 0x0b
	CmdLoadDylib         Cmd = 0x0c
	CmdIDDylib           Cmd = 0x0d
	CmdLoadWeakDylib     Cmd = 0x18 | cmdRequired
	CmdSegment64         Cmd = 0x19
	CmdRoutines64        Cmd = 0x1a
	CmdUUID              Cmd = 0x1b
	CmdRpath             Cmd = 0x1c | cmdRequired
	CmdCodeSignature     Cmd = 0x1d
	CmdReexportDylib     Cmd = 0x1f | cmdRequired
	CmdDyldInfo          Cmd = 0x22
	CmdDyldInfoOnly      Cmd = 0x22 | cmdRequired
	CmdLoadUpwardDylib   Cmd = 0x23 | cmdRequired
	CmdVersionMinMacOS   Cmd = 0x24
	CmdVersionMinIOS     Cmd = 0x25
	CmdFunctionStarts    Cmd = 0x26
	CmdDyldEnvironment   Cmd = 0x27
	CmdMain              Cmd = 0x28 | cmdRequired
	CmdEncryptionInfo64  Cmd = 0x2c
	CmdLinkerOption      Cmd = 0x2d
	CmdVersionMinTVOS    Cmd = 0x2f
	CmdVersionMinWatchOS Cmd = 0x30
	CmdBuildVersion      Cmd = 0x32
	CmdExportsTrie       Cmd = 0x33 | cmdRequired
	CmdChainedFixups     Cmd = 0x34 | cmdRequired

	cmdRequired = 0x80000000
)

// DylibUseMarker, in place of a dependency's timestamp, says that a word of
// [DependencyFlags] follows the versions.
const DylibUseMarker = 0x1a741800

// A Command is a raw load command.
type Command struct {
	Cmd    Cmd
	Offset uint64
	Data   []byte // the whole command, number and size included
}

// Commands yields the load commands in file order.
func (f *File) Commands() iter.Seq[Command] {
	return func(yield func(Command) bool) {
		at := uint64(HeaderSize)
		for range u32(f.Data, 16) {
			size := wide(f.Data, at+4)
			if !yield(Command{Cmd(u32(f.Data, at)), at, span{at, size}.in(f.Data)}) {
				return
			}
			at += size
		}
	}
}

// minSize is the size of a command's fixed part.
func (c Cmd) minSize() int {
	switch c {
	case CmdDysymtab:
		return 80
	case CmdSegment64, CmdRoutines64:
		return 72
	case CmdDyldInfo, CmdDyldInfoOnly:
		return 48
	case CmdSymtab, CmdUUID, CmdMain, CmdEncryptionInfo64, CmdBuildVersion,
		CmdIDDylib, CmdLoadDylib, CmdLoadWeakDylib, CmdReexportDylib, CmdLoadUpwardDylib:
		return 24
	case CmdUnixThread, CmdFunctionStarts, CmdExportsTrie, CmdChainedFixups,
		CmdVersionMinMacOS, CmdVersionMinIOS, CmdVersionMinTVOS, CmdVersionMinWatchOS:
		return 16
	case CmdRpath, CmdDyldEnvironment, CmdLinkerOption:
		return 12
	}
	return 8
}

// linkedit locates the tables that are read on demand.
type linkedit struct {
	symbols, strings, indirect            span
	rebase, bind, weakBind, lazyBind      span
	chained, exports, functionStarts      span
	localRelocations, externalRelocations span

	hasOpcodes, hasChains, hasTrie bool
}

// A parser holds what is needed only while the load commands are read.
type parser struct {
	*File
	text                string // a copy of the header and commands, which names are cut from
	ids, uuids, entries int
	err                 error // the first bad string or table
}

func (p *parser) readCommands() error {
	end := HeaderSize + wide(p.Data, 20)
	if end > length(p.Data) {
		return errNumber(20, "truncated: load commands extend past the end of the file", end)
	}
	var segments, sections uint64
	for i, at := uint32(0), uint64(HeaderSize); i < u32(p.Data, 16); i++ {
		if !fits(at, 8, end) {
			return errNumber(at, "load command starts past the end of the commands", uint64(i))
		}
		cmd, size := Cmd(u32(p.Data, at)), wide(p.Data, at+4)
		if size < uint64(cmd.minSize()) || size%4 != 0 || !fits(at, size, end) {
			return errNumber(at, "load command has a bad size", size)
		}
		if cmd == CmdSegment64 {
			segments, sections = segments+1, sections+size/SectionHeaderSize
		}
		at += size
	}
	p.text = string(p.Data[:end])
	p.Segments = make([]Segment, 0, segments)
	p.Sections = make([]Section, 0, sections) // never regrown: segments point into it
	for c := range p.Commands() {
		if p.readCommand(c); p.err != nil {
			break
		}
	}
	return p.err
}

func (p *parser) readCommand(c Command) {
	b, l := c.Data, &p.linkedit
	switch c.Cmd {
	case CmdSegment64:
		p.err = p.readSegment(c)
	case CmdIDDylib:
		p.ids++
		p.InstallName = p.string(c)
		p.CurrentVersion, p.CompatibilityVersion = Version(u32(b, 16)), Version(u32(b, 20))
	case CmdLoadDylib:
		p.readDependency(c, 0)
	case CmdLoadWeakDylib:
		p.readDependency(c, DependencyWeak)
	case CmdReexportDylib:
		p.readDependency(c, DependencyReexport)
	case CmdLoadUpwardDylib:
		p.readDependency(c, DependencyUpward)
	case CmdRpath:
		p.Rpaths = append(p.Rpaths, p.string(c))
	case CmdDyldEnvironment:
		p.Environment = append(p.Environment, p.string(c))
	case CmdLinkerOption:
		p.readLinkerOption(c)
	case CmdUUID:
		p.uuids++
		p.UUID, p.HasUUID = UUID(b[8:]), true
	case CmdMain:
		p.entries++
		p.Entry = Entry{EntryMain, u64(b, 8), u64(b, 16)}
	case CmdUnixThread:
		p.entries++
		p.readThread(c)
	case CmdRoutines64:
		p.Routines = append(p.Routines, u64(b, 8))
	case CmdEncryptionInfo64:
		p.Encryption = Encryption{wide(b, 8), wide(b, 12), u32(b, 16)}
		if p.Encrypted() {
			p.table(c, 8, 1, "the encrypted range")
		}
	case CmdBuildVersion:
		p.Builds = append(p.Builds, Build{Platform(u32(b, 8)), Version(u32(b, 12)), Version(u32(b, 16))})
	case CmdVersionMinMacOS:
		p.readVersionMin(c, MacOS, MacOS)
	case CmdVersionMinIOS:
		p.readVersionMin(c, IOS, IOSSimulator)
	case CmdVersionMinTVOS:
		p.readVersionMin(c, TVOS, TVOSSimulator)
	case CmdVersionMinWatchOS:
		p.readVersionMin(c, WatchOS, WatchOSSimulator)
	case CmdSymtab:
		l.symbols = p.table(c, 8, SymbolSize, "the symbol table")
		l.strings = p.table(c, 16, 1, "the string table")
	case CmdDysymtab:
		l.indirect = p.table(c, 56, 4, "the indirect symbol table")
		l.externalRelocations = p.table(c, 64, relocationSize, "the external relocation table")
		l.localRelocations = p.table(c, 72, relocationSize, "the local relocation table")
	case CmdDyldInfo, CmdDyldInfoOnly:
		l.hasOpcodes = true
		l.rebase = p.table(c, 8, 1, "the rebase stream")
		l.bind = p.table(c, 16, 1, "the bind stream")
		l.weakBind = p.table(c, 24, 1, "the weak bind stream")
		l.lazyBind = p.table(c, 32, 1, "the lazy bind stream")
		if !l.hasTrie {
			l.exports, l.hasTrie = p.table(c, 40, 1, "the export trie"), true
		}
	case CmdExportsTrie:
		l.exports, l.hasTrie = p.table(c, 8, 1, "the export trie"), true
	case CmdChainedFixups:
		l.chained, l.hasChains = p.table(c, 8, 1, "the chained fixup table"), true
	case CmdFunctionStarts:
		l.functionStarts = p.table(c, 8, 1, "the function starts table")
	}
}

// name reads a segment or section name, which has no NUL if it fills its field.
func (p *parser) name(at uint64) string { return untilNUL(p.text[at : at+16]) }

// string reads the string that a command's first field points to.
func (p *parser) string(c Command) string {
	if off := wide(c.Data, 8); off >= uint64(c.Cmd.minSize()) && off < length(c.Data) {
		if s, _, ok := strings.Cut(p.text[c.Offset+off:c.Offset+length(c.Data)], "\x00"); ok {
			return s
		}
	}
	p.err = errNumber(c.Offset, "load command's string lies outside the command", uint64(c.Cmd))
	return ""
}

// table reads an offset and a count of entries.
func (p *parser) table(c Command, field, entrySize uint64, what string) span {
	s := span{wide(c.Data, field), wide(c.Data, field+4) * entrySize}
	if s.size == 0 {
		return span{}
	}
	if !fits(s.off, s.size, length(p.Data)) {
		p.err = errNumber(c.Offset, "truncated: "+what+" extends past the end of the file", s.off+s.size)
		return span{}
	}
	return s
}

func (p *parser) readDependency(c Command, flags DependencyFlags) {
	b := c.Data
	if len(b) >= 28 && u32(b, 8) == 28 && u32(b, 12) == DylibUseMarker {
		flags = DependencyFlags(u32(b, 24))
	}
	if flags&DependencyReexport != 0 {
		flags &^= DependencyWeak | DependencyDelayInit
	}
	p.Dependencies = append(p.Dependencies, Dependency{p.string(c), flags, Version(u32(b, 16)), Version(u32(b, 20))})
}

// readVersionMin reads a command from before simulators were platforms of their own.
func (p *parser) readVersionMin(c Command, platform, onIntel Platform) {
	if p.Arch.IsX86_64() {
		platform = onIntel
	}
	p.Builds = append(p.Builds, Build{platform, Version(u32(c.Data, 8)), Version(u32(c.Data, 12))})
}

func (p *parser) readLinkerOption(c Command) {
	rest := p.text[c.Offset+12 : c.Offset+length(c.Data)]
	var words []string
	for range u32(c.Data, 8) {
		word, after, ok := strings.Cut(rest, "\x00")
		if !ok {
			p.err = errAt(c.Offset, "linker option has fewer strings than it declares")
			return
		}
		words, rest = append(words, word), after
	}
	p.LinkerOptions = append(p.LinkerOptions, words)
}

// readThread finds the program counter among the saved registers.
func (p *parser) readThread(c Command) {
	pc := uint64(16 + 16*8) // rip
	if p.Arch.IsARM64() {
		pc = 16 + 32*8
	}
	if !fits(pc, 8, length(c.Data)) {
		p.err = errNumber(c.Offset, "LC_UNIXTHREAD is too small for its registers", length(c.Data))
		return
	}
	p.Entry = Entry{Kind: EntryUnixThread, Offset: u64(c.Data, pc)}
}

// layOut finds the image's extent, and turns addresses into offsets from the header.
func (p *parser) layOut() {
	if text := p.Segment("__TEXT"); text != nil {
		p.Base = text.Addr
	}
	for i := range p.Segments {
		if s := &p.Segments[i]; s.Size > 0 && s.Addr >= p.Base {
			p.VMSize = max(p.VMSize, s.Addr+s.Size-p.Base)
		}
	}
	if p.Entry.Kind == EntryUnixThread {
		p.Entry.Offset -= p.Base
	}
	for i := range p.Routines {
		p.Routines[i] -= p.Base
	}
}
