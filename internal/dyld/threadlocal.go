package dyld

import (
	"errors"
	"math"

	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
)

// ThreadLocal is the descriptor of a thread-local variable. Code calls the
// function in its first word, with its address, to get the variable's.
//
// The linker leaves the variable's offset in the third word. The loader packs
// into the second and third all that is needed to make a thread's copy of the
// image's variables, so that an access never has to ask the loader.
type ThreadLocal mem.Addr

// The fields of a descriptor that the loader has packed.
const (
	TLVKey      = 8
	TLVOffset   = 12
	tlvTemplate = 16
	tlvSize     = 20
	tlvEnd      = 24
)

// Key numbers the variable's image, from 1.
func (v ThreadLocal) Key(m *mem.Space) uint32 { return m.U32(mem.Addr(v) + TLVKey) }

// Offset is the variable's place in its image's block.
func (v ThreadLocal) Offset(m *mem.Space) mem.Addr { return mem.Addr(m.U32(mem.Addr(v) + TLVOffset)) }

// Block gives the size of the image's block, and its first content, or 0 for zeroes.
func (v ThreadLocal) Block(m *mem.Space) (template mem.Addr, size uint64) {
	field := mem.Addr(v) + tlvTemplate
	if distance := int32(m.U32(field)); distance != 0 {
		template = field + mem.Addr(distance)
	}
	return template, uint64(m.U32(mem.Addr(v) + tlvSize))
}

func (op *operation) prepareThreadLocals() error {
	for _, image := range op.added() {
		if image.hasThreadLocals() {
			op.threadLocalKeys++
			if err := op.rewriteDescriptors(image, op.threadLocalKeys); err != nil {
				return malformed(image, err)
			}
		}
	}
	return nil
}

func (image *Image) hasThreadLocals() bool {
	return image.File != nil && image.File.Flags&macho.FlagHasTLVDescriptors != 0
}

func (l *Loader) rewriteDescriptors(image *Image, key uint32) (err error) {
	defer mem.Catch(&err)
	var template mem.Range
	for _, s := range image.Sections {
		if s.Type == macho.SectionThreadLocalRegular || s.Type == macho.SectionThreadLocalZeroFill {
			if template.Start == 0 {
				template.Start = s.Start
			}
			template.End = s.End
		}
	}
	if template.Size() > math.MaxUint32 {
		return errors.New("thread-local variables take 4 GB or more")
	}
	hasContent := image.hasSection(macho.SectionThreadLocalRegular)
	for _, s := range image.Sections {
		for v := s.Start; s.Type == macho.SectionThreadLocalVariables && v+tlvEnd <= s.End; v += tlvEnd {
			offset, distance := l.mem.U64(v+tlvTemplate), int64(template.Start-(v+tlvTemplate))
			if !hasContent {
				distance = 0
			}
			if offset > template.Size() || distance != int64(int32(distance)) {
				return errors.New("a thread-local variable lies outside the thread-local sections")
			}
			l.mem.SetU32(v+TLVKey, key)
			l.mem.SetU32(v+TLVOffset, uint32(offset))
			l.mem.SetU32(v+tlvTemplate, uint32(distance))
			l.mem.SetU32(v+tlvSize, uint32(template.Size()))
		}
	}
	return nil
}
