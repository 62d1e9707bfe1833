package link

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/macho"
)

// An object is a member that takes part in the link.
type object struct {
	file    *macho.File
	member  int
	inputs  []*input // by section; nil for those that are dropped
	symbols []symbol // by index in its symbol table
}

// An input is a run of bytes that is placed as a whole: an object's section, or
// something that the linker makes.
type input struct {
	object *object        // nil if synthetic
	source *macho.Section // nil if synthetic
	out    *section       // nil for compact unwind entries, which are only read
	size   uint64
	align  uint32
	addr   uint64
	// origin stands for the object's address 0 as this section sees it, which is
	// what relocations that name a section are relative to.
	origin symbol
}

func (l *linker) readMembers(data []byte) error {
	members := []macho.Member{{Name: l.name, Data: data}}
	if macho.Sniff(data) == macho.KindArchive {
		archive, err := macho.ParseArchive(data)
		if err != nil {
			return err
		}
		members = archive.Members
	}
	l.Members = make([]Member, len(members))
	for i, m := range members {
		l.Members[i].Name = m.Name
		if err := l.readMember(i, m.Data); err != nil {
			return fmt.Errorf("member %q: %w", m.Name, err)
		}
	}
	switch {
	case len(l.objects) > 0:
		return nil
	case slices.ContainsFunc(l.Members, func(m Member) bool { return m.Bitcode }):
		return ErrOnlyBitcode
	}
	return errors.New("it holds no arm64 or x86_64 object file")
}

func (l *linker) readMember(index int, data []byte) error {
	m := &l.Members[index]
	if kind := macho.Sniff(data); kind != macho.KindThin {
		m.Skipped, m.Bitcode = kind.String(), kind == macho.KindBitcode
		return nil
	}
	f, err := macho.Parse(data)
	switch {
	case err != nil:
		return err
	case f.Type != macho.TypeObject:
		m.Skipped = f.Type.String()
		return nil
	case !f.Arch.Supported() || l.arch != 0 && f.Arch.CPU() != l.arch.CPU():
		m.Skipped = f.Arch.String() + " object file"
		return nil
	case l.arch == 0:
		l.arch, l.subtype = f.Arch, f.Subtype
	}
	o := &object{file: f, member: index, inputs: make([]*input, len(f.Sections))}
	l.objects = append(l.objects, o)
	for i := range f.Sections {
		if o.inputs[i], err = l.readSection(o, &f.Sections[i]); err != nil {
			return err
		}
	}
	l.readLinkerOptions(f)
	return l.readSymbols(o)
}

// maxAlign is the largest alignment, as a power of two, that Apple's linker takes.
const maxAlign = 15

func (l *linker) readSection(o *object, s *macho.Section) (*input, error) {
	if s.Align > maxAlign || s.Size > maxImageSize {
		return nil, fmt.Errorf("section %q has an impossible size or alignment", s.Name)
	}
	in := &input{object: o, source: s, size: s.Size, align: s.Align}
	in.origin = symbol{in: in, offset: -s.Addr, state: strong}
	switch {
	case s.Segment == "__LD" && s.Name == "__compact_unwind":
		l.unwind.capacity += uint64(len(s.Data)) / compactEntrySize
	case s.Name == "__objc_imageinfo":
		l.mergeImageInfo(s.Data)
		return nil, nil
	case s.Flags&macho.AttrDebug != 0, s.Name == "__llvm_addrsig", s.Name == "__unwind_info",
		s.Segment == "__DWARF", s.Segment == "__LLVM", s.Segment == "__LD", s.Segment == "__LINKEDIT":
		return nil, nil
	default:
		if s.Name == ehFrame {
			in.align = 0 // padding would read as the end of the table
			l.unwind.capacity += uint64(len(s.Data)) / minFDESize
		}
		l.place(in, sectionName{s.Segment, s.Name}, s.Flags)
	}
	return in, nil
}

func (l *linker) readLinkerOptions(f *macho.File) {
	note := func(list *[]string, name string) {
		if len(*list) < maxAutolinked && !slices.Contains(*list, name) {
			*list = append(*list, name)
		}
	}
	for _, words := range f.LinkerOptions {
		if len(words) == 2 && strings.HasSuffix(words[0], "framework") {
			note(&l.Frameworks, words[1])
		} else if len(words) == 1 && strings.HasPrefix(words[0], "-l") {
			note(&l.Libraries, words[0][2:])
		}
	}
}

// maxAutolinked bounds the lists of frameworks and libraries, far above real ones.
const maxAutolinked = 1024
