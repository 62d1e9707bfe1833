package link

import (
	"errors"
	"fmt"

	"github.com/premain-go/premain/internal/macho"
)

// A form is how an address is written into the bytes.
type form uint8

const (
	pointer    form = iota // the address itself
	difference             // less another symbol's
	relative               // less the field's own
	branch26               // arm64 b and bl
	page21                 // arm64 adrp
	pageOff12              // arm64 add, load or store after adrp
)

// A reference is a relocation, or a pair of them, in terms that both CPUs share.
type reference struct {
	offset        uint64 // in the input
	target, minus *symbol
	addend        uint64
	size          uint8
	form          form
	viaGOT        bool // the address wanted is that of the target's GOT slot
	call          bool
}

// references decodes an input's relocations.
func (l *linker) references(in *input, visit func(reference) error) error {
	decode := decodeX86
	if l.arch.IsARM64() {
		decode = decodeARM64
	}
	var ref reference // a pair's first half carries over in minus or addend
	for rel := range in.object.file.Relocations(in.source) {
		if l.arch.IsARM64() && rel.Type == macho.RelocARM64Addend {
			ref.addend = uint64(int32(rel.Symbol<<8) >> 8)
			continue
		}
		ref.offset, ref.size = uint64(rel.Offset), rel.Size
		var err error
		switch ref.target, err = l.target(in, rel); {
		case err != nil:
		case rel.Size < 4 || ref.offset+uint64(rel.Size) > uint64(len(in.source.Data)):
			err = errors.New("it has a bad size or lies outside the section")
		case l.arch.IsARM64() && rel.Type == macho.RelocARM64Subtractor,
			l.arch.IsX86_64() && rel.Type == macho.RelocX86Subtractor:
			ref.minus = ref.target
			continue
		case rel.Type == macho.RelocUnsigned:
			if ref.addend = signed(in.source.Data[ref.offset:], rel.Size); ref.minus != nil {
				ref.form = difference
			}
			err = visit(ref)
		default:
			if err = decode(&ref, in, rel); err == nil {
				err = visit(ref)
			}
		}
		if err != nil {
			return fmt.Errorf("relocation of type %d at %#x: %w", rel.Type, rel.Offset, err)
		}
		ref = reference{}
	}
	return nil
}

func signed(b []byte, size uint8) uint64 {
	if size == 4 {
		return uint64(int32(le.Uint32(b)))
	}
	return le.Uint64(b)
}

func (l *linker) target(in *input, rel macho.Relocation) (*symbol, error) {
	o := in.object
	if !rel.Extern {
		if rel.Symbol == 0 || int(rel.Symbol) > len(o.inputs) || o.inputs[rel.Symbol-1] == nil {
			return nil, errors.New("it refers to a section that is not linked")
		}
		return &o.inputs[rel.Symbol-1].origin, nil
	}
	if int(rel.Symbol) >= len(o.symbols) {
		return nil, errors.New("its symbol does not exist")
	}
	s := &o.symbols[rel.Symbol]
	if s.global != nil && (s.in == nil || s.in == s.global.in || !in.keepsOwn(s)) {
		s = s.global
	}
	return l.follow(s), nil
}

// keepsOwn reports whether the input refers to its object's definition of a
// symbol even though another won. Unwind tables describe their own code, and a
// class that is defined twice stays two classes, for the runtime to find.
func (in *input) keepsOwn(s *symbol) bool {
	switch in.source.Name {
	case "__compact_unwind", ehFrame:
		return true
	case "__objc_classlist", "__objc_nlclslist", "__objc_data", "__objc_const":
		return s.state == strong
	}
	return false
}

var errUnsupported = errors.New("it is not supported")

func decodeARM64(ref *reference, in *input, rel macho.Relocation) error {
	switch rel.Type {
	case macho.RelocARM64Branch26:
		ref.form, ref.call = branch26, true
	case macho.RelocARM64Page21:
		ref.form = page21
	case macho.RelocARM64PageOff12:
		ref.form = pageOff12
	// A thread-local's descriptor is loaded from a slot like any other address.
	case macho.RelocARM64GOTLoadPage21, macho.RelocARM64TLVLoadPage21:
		ref.form, ref.viaGOT = page21, true
	case macho.RelocARM64GOTLoadPageOff12, macho.RelocARM64TLVLoadPageOff12:
		ref.form, ref.viaGOT = pageOff12, true
	case macho.RelocARM64PointerToGOT:
		if ref.viaGOT = true; rel.PCRel {
			ref.form = relative
		}
	case macho.RelocARM64AuthenticatedPointer: // the high half says how to sign it
		ref.addend = signed(in.source.Data[ref.offset:], 4)
	default:
		return errUnsupported
	}
	return nil
}

func decodeX86(ref *reference, in *input, rel macho.Relocation) error {
	switch rel.Type {
	case macho.RelocX86Signed, macho.RelocX86Signed1, macho.RelocX86Signed2, macho.RelocX86Signed4:
	case macho.RelocX86Branch:
		ref.call = true
	case macho.RelocX86GOTLoad, macho.RelocX86GOT, macho.RelocX86TLV:
		ref.viaGOT = true
	default:
		return errUnsupported
	}
	// The field already allows for an immediate that follows it. Against a symbol
	// it holds an addend; against a section, the displacement within the object.
	ref.form, ref.addend = relative, signed(in.source.Data[ref.offset:], rel.Size)
	if rel.Extern {
		ref.addend -= 4
	} else {
		ref.addend += in.source.Addr + ref.offset
	}
	return nil
}
