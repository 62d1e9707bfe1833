package link

import (
	"encoding/binary"

	"github.com/premain-go/premain/internal/macho"
)

var le = binary.LittleEndian

// synthetic is the content that the linker adds to the members'.
type synthetic struct {
	gotSymbols, stubSymbols []*symbol
	got, stubs              *input
	objcStubs               []objcStub
	imageInfo               *input
	imageFlags              uint32
}

// An objcStub is an _objc_msgSend$selector function: it loads the selector and sends it.
type objcStub struct {
	selector        string
	code, name, ref *input
}

const (
	stubSize     = 16
	objcStubSize = 32
	codeFlags    = macho.AttrPureInstructions | macho.AttrSomeInstructions
)

func (l *linker) needGOT(s *symbol) {
	if s.got == 0 {
		l.gotSymbols = append(l.gotSymbols, s)
		s.got = int32(len(l.gotSymbols))
	}
}

func (l *linker) needStub(s *symbol) {
	if s.stub == 0 {
		l.needGOT(s)
		l.stubSymbols = append(l.stubSymbols, s)
		s.stub = int32(len(l.stubSymbols))
	}
}

func (l *linker) gotAddr(s *symbol) uint64  { return l.got.addr + 8*uint64(s.got-1) }
func (l *linker) stubAddr(s *symbol) uint64 { return l.stubs.addr + stubSize*uint64(s.stub-1) }

func (l *linker) msgSend() *symbol { return l.global("_objc_msgSend") }

func (l *linker) addObjCStub(g *symbol) {
	selector := g.name[len(objcStubPrefix):]
	stub := objcStub{
		selector: selector,
		code:     l.make(sectionName{"__TEXT", "__objc_stubs"}, codeFlags, objcStubSize, 2),
		name:     l.make(sectionName{"__TEXT", "__objc_methname"}, uint32(macho.SectionCStrings), uint64(len(selector)+1), 0),
		ref:      l.make(sectionName{"__DATA", "__objc_selrefs"}, uint32(macho.SectionLiteralPointers), 8, 3),
	}
	l.objcStubs = append(l.objcStubs, stub)
	g.in, g.state, g.private = stub.code, strong, true
	l.msgSend().required = true
	l.needGOT(l.msgSend())
}

const (
	imageHasCategoryClassProperties = 0x40
	imageSwiftVersions              = 0xffffff00
)

func (l *linker) mergeImageInfo(info []byte) {
	if len(info) < 8 {
		return
	}
	flags := le.Uint32(info[4:])
	if l.imageInfo == nil {
		l.reserveImageInfo(flags)
	}
	// Categories have the longer layout only if every member's do.
	low := (l.imageFlags|flags)&^imageSwiftVersions&^imageHasCategoryClassProperties |
		l.imageFlags&flags&imageHasCategoryClassProperties
	l.imageFlags = low | max(l.imageFlags&imageSwiftVersions, flags&imageSwiftVersions)
}

func (l *linker) reserveImageInfo(flags uint32) {
	l.imageInfo, l.imageFlags = l.make(sectionName{"__DATA", "__objc_imageinfo"}, 0, 8, 2), flags
}

func (l *linker) reserveSynthetic() {
	if n := uint64(len(l.stubSymbols)); n > 0 {
		l.stubs = l.make(sectionName{"__TEXT", "__stubs"}, codeFlags, n*stubSize, 4)
	}
	if n := uint64(len(l.gotSymbols)); n > 0 {
		l.got = l.make(sectionName{"__DATA", "__got"}, 0, n*8, 3)
	}
	// Without one, the runtime would not unique the stubs' selectors.
	if len(l.objcStubs) > 0 && l.imageInfo == nil {
		l.reserveImageInfo(imageHasCategoryClassProperties)
	}
	l.reserveUnwindInfo()
}

func (l *linker) writeSynthetic() {
	for i, s := range l.gotSymbols {
		l.pointer(l.got, 8*uint64(i), s, 0)
	}
	for i, s := range l.stubSymbols {
		l.writeJump(l.bytes(l.stubs)[i*stubSize:], l.stubAddr(s), l.gotAddr(s))
	}
	for _, stub := range l.objcStubs {
		copy(l.bytes(stub.name), stub.selector)
		l.pointer(stub.ref, 0, &stub.name.origin, 0)
		code := l.bytes(stub.code)
		n := l.writeSelectorLoad(code, stub.code.addr, stub.ref.addr)
		l.writeJump(code[n:], stub.code.addr+n, l.gotAddr(l.msgSend()))
	}
	if l.imageInfo != nil {
		le.PutUint32(l.bytes(l.imageInfo)[4:], l.imageFlags)
	}
}

// writeJump writes, at pc, a jump to the address that slot holds.
func (l *linker) writeJump(code []byte, pc, slot uint64) {
	if l.arch.IsARM64() {
		writeLoadARM64(code, 16, pc, slot)
		le.PutUint32(code[8:], 0xd61f0200) // br x16
		return
	}
	copy(code, "\xff\x25") // jmp *slot(%rip)
	le.PutUint32(code[2:], uint32(slot-pc-6))
}

// writeSelectorLoad loads the second argument from slot, and returns the code's size.
func (l *linker) writeSelectorLoad(code []byte, pc, slot uint64) uint64 {
	if l.arch.IsARM64() {
		writeLoadARM64(code, 1, pc, slot)
		return 8
	}
	copy(code, "\x48\x8b\x35") // mov slot(%rip), %rsi
	le.PutUint32(code[3:], uint32(slot-pc-7))
	return 7
}

func writeLoadARM64(code []byte, reg uint32, pc, slot uint64) {
	le.PutUint32(code, withPage(0x90000000|reg, pc, slot))                 // adrp
	le.PutUint32(code[4:], 0xf9400000|uint32(slot&0xfff)/8<<10|reg<<5|reg) // ldr
}
