package link

import (
	"hash/crc32"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/macho"
)

func (l *linker) writeHeader(e *linkedit) {
	flags := macho.FlagDyldLink | macho.FlagTwoLevel | macho.FlagNoReexportedDylibs
	if e.weakDefinitions {
		flags |= macho.FlagWeakDefines
	}
	if slices.ContainsFunc(l.sections, func(s *section) bool { return s.kind() == macho.SectionThreadLocalVariables }) {
		flags |= macho.FlagHasTLVDescriptors
	}
	commands := l.commands(e)
	var count uint32
	for rest := commands; len(rest) > 0; rest = rest[le.Uint32(rest[4:]):] {
		count++
	}
	copy(l.Data, macho.AppendWords(nil, macho.Magic64, l.arch.CPU(), l.subtype, uint32(macho.TypeDylib),
		count, uint32(len(commands)), uint32(flags), 0))
	copy(l.Data[macho.HeaderSize:], commands)
}

// commands encodes the load commands. Their size does not depend on the layout.
func (l *linker) commands(e *linkedit) []byte {
	var b []byte
	add := func(cmd macho.Cmd, text string, fields ...uint32) {
		b = append(b, macho.EncodeCommand(cmd, text, fields...)...)
	}
	for _, seg := range l.segments {
		b = appendSegment(b, seg)
	}
	last := l.segments[len(l.segments)-1]
	b = appendSegment(b, &segment{
		name: "__LINKEDIT", prot: macho.ProtRead,
		addr: last.addr + last.size, size: alignUp(uint64(e.all.size), l.arch.PageSize()),
		offset: uint64(e.all.offset), fileSize: uint64(e.all.size),
	})
	add(macho.CmdIDDylib, "@rpath/"+l.name, 24, 0, 0, 0)
	add(macho.CmdDyldInfoOnly, "", e.rebase.offset, e.rebase.size, e.bind.offset, e.bind.size,
		0, 0, 0, 0, e.exports.offset, e.exports.size)
	add(macho.CmdSymtab, "", e.symbols.offset, e.symbols.size/macho.SymbolSize, e.strings.offset, e.strings.size)
	add(macho.CmdDysymtab, "", 0, e.locals, e.locals, e.definitions, e.locals+e.definitions, e.imports,
		0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
	add(macho.CmdFunctionStarts, "", e.functionStarts.offset, e.functionStarts.size)
	// The UUID need only be repeatable, and tell different libraries apart.
	add(macho.CmdUUID, "", crc32.ChecksumIEEE(l.Data[:e.all.offset]), crc32.ChecksumIEEE(l.Data[e.all.offset:]),
		e.all.offset, e.all.size)
	for _, build := range l.builds() {
		add(macho.CmdBuildVersion, "", uint32(build.Platform), uint32(build.MinOS), uint32(build.SDK), 0)
	}
	for _, d := range l.dependencies() {
		cmd := macho.CmdLoadDylib
		if d.Weak() {
			cmd = macho.CmdLoadWeakDylib
		}
		add(cmd, d.Path, 24, 0, 0, 0)
	}
	return b
}

func appendName(b []byte, name string) []byte {
	var field [16]byte
	copy(field[:], name)
	return append(b, field[:]...)
}

func appendSegment(b []byte, seg *segment) []byte {
	var flags uint32
	if seg.name == "__DATA_CONST" {
		flags = macho.SegmentReadOnly
	}
	count := uint32(len(seg.sections))
	b = macho.AppendWords(b, uint32(macho.CmdSegment64), macho.SegmentCommandSize+count*macho.SectionHeaderSize)
	b = appendName(b, seg.name)
	for _, v := range [...]uint64{seg.addr, seg.size, seg.offset, seg.fileSize} {
		b = le.AppendUint64(b, v)
	}
	b = macho.AppendWords(b, uint32(seg.prot), uint32(seg.prot), count, flags)
	for _, s := range seg.sections {
		b = appendName(appendName(b, s.name), s.segment)
		b = le.AppendUint64(le.AppendUint64(b, s.start.addr), s.size())
		b = macho.AppendWords(b, uint32(s.offset), s.align, 0, 0, s.flags, 0, 0, 0)
	}
	return b
}

// builds gives the platforms of the first member that names any, with the
// highest versions that a member asks for.
func (l *linker) builds() []macho.Build {
	var builds []macho.Build
	for _, o := range l.objects {
		if builds == nil {
			builds = slices.Clone(o.file.Builds)
		}
		for _, theirs := range o.file.Builds {
			for i := range builds[:min(len(builds), 2)] {
				if b := &builds[i]; b.Platform == theirs.Platform {
					b.MinOS, b.SDK = max(b.MinOS, theirs.MinOS), max(b.SDK, theirs.SDK)
				}
			}
		}
	}
	return builds
}

// dependencies turns the members' requests into system libraries. A request has
// no path, and a real link goes on without what it cannot find, so all but
// libSystem and libobjc are weak.
func (l *linker) dependencies() []macho.Dependency {
	deps := []macho.Dependency{{Path: "/usr/lib/libSystem.B.dylib"}}
	if l.imageInfo != nil {
		deps = append(deps, macho.Dependency{Path: "/usr/lib/libobjc.A.dylib"})
	}
	add := func(name, path string) {
		if name != "" && !strings.Contains(name, "/") {
			deps = append(deps, macho.Dependency{Path: path, Flags: macho.DependencyWeak})
		}
	}
	for _, name := range l.Frameworks {
		add(name, "/System/Library/Frameworks/"+name+".framework/"+name)
	}
	for _, name := range l.Libraries {
		switch {
		case name == "System", name == "objc", strings.HasPrefix(name, "swiftCompatibility"):
			// Listed above, or static.
		case name == "c++":
			add(name, "/usr/lib/libc++.1.dylib")
		case strings.HasPrefix(name, "swift"):
			add(name, "/usr/lib/swift/lib"+name+".dylib")
		default:
			add(name, "/usr/lib/lib"+name+".dylib")
		}
	}
	return deps
}
