package macho

import "encoding/binary"

// A Kind is what a file's first bytes say that it is.
type Kind uint8

const (
	KindOther   Kind = iota
	KindThin         // a 64-bit little-endian Mach-O file, other than a dSYM
	KindFat          // a universal file, with a 32- or 64-bit table
	Kind32Bit        // a 32-bit or big-endian Mach-O file
	KindArchive      // a static library
	KindBitcode      // LLVM bitcode, raw or wrapped
	KindDSYM         // a 64-bit Mach-O file of debug symbols
)

// SniffLen is the number of leading bytes that [Sniff] needs.
const SniffLen = 16

// Magic64 starts every supported Mach-O file, in little-endian order.
const Magic64 = 0xfeedfacf

const (
	magic32             = 0xfeedface
	magicFat            = 0xcafebabe
	magicFat64          = 0xcafebabf
	magicBitcode        = 0xdec04342
	magicBitcodeWrapper = 0x0b17c0de
	magicArchive        = "!<arch>\n"

	// A Java class file shares the fat magic, and has its version, 45 or more,
	// where the number of slices would be.
	firstJavaVersion = 45
)

// Sniff classifies a file by its first bytes.
func Sniff(data []byte) Kind {
	if len(data) < 4 {
		return KindOther
	}
	switch u32(data, 0) {
	case Magic64:
		if len(data) >= SniffLen && FileType(u32(data, 12)) == TypeDSYM {
			return KindDSYM
		}
		return KindThin
	case magic32:
		return Kind32Bit
	case magicBitcode, magicBitcodeWrapper:
		return KindBitcode
	}
	switch binary.BigEndian.Uint32(data) {
	case magic32, Magic64:
		return Kind32Bit
	case magicFat, magicFat64:
		if len(data) < 8 || binary.BigEndian.Uint32(data[4:]) < firstJavaVersion {
			return KindFat
		}
	}
	if len(data) >= len(magicArchive) && string(data[:len(magicArchive)]) == magicArchive {
		return KindArchive
	}
	return KindOther
}

func (k Kind) String() string {
	return [...]string{
		"unknown file", "Mach-O file", "universal file", "32-bit Mach-O file",
		"static library", "LLVM bitcode", "dSYM",
	}[k]
}
