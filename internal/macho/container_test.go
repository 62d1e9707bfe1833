package macho_test

import (
	"encoding/binary"
	"fmt"
	"testing"

	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/macho/machotest"
)

func TestSniff(t *testing.T) {
	for data, want := range map[string]macho.Kind{
		"":                 macho.KindOther,
		"\xcf\xfa\xed\xfe": macho.KindThin,
		"\xce\xfa\xed\xfe": macho.Kind32Bit,
		"\xfe\xed\xfa\xce": macho.Kind32Bit,
		"BC\xc0\xde":       macho.KindBitcode,
		"!<arch>\n":        macho.KindArchive,

		"\xca\xfe\xba\xbe\x00\x00\x00\x02":         macho.KindFat,
		"\xca\xfe\xba\xbe\x00\x00\x00\x34":         macho.KindOther, // Java
		"\xcf\xfa\xed\xfe12345678\x0a\x00\x00\x00": macho.KindDSYM,
	} {
		equal(t, fmt.Sprintf("%q", data), macho.Sniff([]byte(data)), want)
	}
}

type fatEntry struct {
	arch         macho.Arch
	offset, size int
	data         []byte
}

func fat(wide bool, count int, entries ...fatEntry) []byte {
	be := binary.BigEndian
	b := be.AppendUint32([]byte{0xca, 0xfe, 0xba, 0xbe}, uint32(count))
	for _, e := range entries {
		b = be.AppendUint32(be.AppendUint32(b, e.arch.CPU()), e.arch.Subtype())
		if size := len(e.data) + e.size; wide {
			b[3] = 0xbf
			b = be.AppendUint64(be.AppendUint64(be.AppendUint64(b, uint64(e.offset)), uint64(size)), 0)
		} else {
			b = be.AppendUint32(be.AppendUint32(be.AppendUint32(b, uint32(e.offset)), uint32(size)), 0)
		}
	}
	for _, e := range entries {
		b = append(append(b, make([]byte, e.offset-len(b))...), e.data...)
	}
	return b
}

func TestFat(t *testing.T) {
	const second = 1 << 20
	intel, arm := library(builder(t, "x86_64")), library(builder(t, "arm64"))
	x86, arm64 := fatEntry{macho.X86_64, 0x1000, 0, intel}, fatEntry{macho.ARM64, second, 0, arm}
	signed := fixture.Must(machotest.Rewrite(arm, machotest.SetArch(macho.ARM64E)))(t)
	for name, c := range map[string]struct {
		data []byte
		want macho.Arch
	}{
		"32-bit table":        {fat(false, 2, x86, arm64), macho.ARM64},
		"64-bit table":        {fat(true, 2, x86, arm64), macho.ARM64},
		"hidden arm64":        {fat(false, 1, x86, arm64), macho.ARM64},
		"not hidden in 64":    {fat(true, 1, x86, arm64), macho.X86_64},
		"bare arm64e subtype": {fat(false, 2, x86, fatEntry{macho.ARM64E, second, 0, signed}), macho.ARM64E},
		"thin":                {intel, macho.X86_64},
	} {
		s, _ := macho.Pick(fixture.Must(macho.Slices(c.data))(t), macho.ARM64E, macho.ARM64, macho.X86_64)
		equal(t, name, fixture.Must(macho.Parse(s.Data))(t).Arch, c.want)
	}
	for want, data := range map[string][]byte{
		"no slices":             fat(false, 0),
		"too many slices":       fat(false, 17),
		"inside the fat header": fat(false, 2),
		"repeats":               fat(false, 2, x86, fatEntry{macho.X86_64, second, 0, intel}),
		"overlaps another":      fat(false, 2, fatEntry{macho.X86_64, 0x1000, second - len(intel), intel}, arm64),
		"past the end":          fat(false, 1, fatEntry{macho.ARM64, second, 1, arm}),
		"not page aligned":      fat(false, 1, fatEntry{macho.ARM64, 0x1000, 0, arm}),
		"holds x86_64 code":     fat(false, 1, fatEntry{macho.ARM64, second, 0, intel}),
		"not a Mach-O":          fat(false, 1, fatEntry{macho.ARM64, second, 0, []byte("text")}),
	} {
		_, err := macho.Slices(data)
		wantFormatError(t, err, want)
	}
}

func member(name, body string) string {
	return fmt.Sprintf("%-48s%-10d`\n%s%s", name, len(body), body, "\n"[:len(body)%2])
}

func TestArchives(t *testing.T) {
	const long = "a name that is long.o"
	b := builder(t, "arm64")
	object := string(b.Read(b.Object("a.o", "int a;")))
	const anyCPUBitcode = "\xde\xc0\x17\x0b............\xff\xff\xff\xff."
	for name, data := range map[string]string{
		"BSD": member("__.SYMDEF", "\x08\x00\x00\x00\x00\x00\x00\x00\xaa\x00\x00\x00\x04\x00\x00\x00_a\x00\x00") +
			member("b.o", anyCPUBitcode) + member("#1/24", long+"\x00\x00\x00"+object),
		"GNU": member("/", "\x00\x00\x00\x01\x00\x00\x00\xf6_a\x00") + member("//", long+"/\n") +
			member("b.o/", anyCPUBitcode) + member("/0", object),
	} {
		data := []byte("!<arch>\n" + data)
		a := fixture.Must(macho.ParseArchive(data))(t)
		equal(t, name, []string{a.Members[0].Name, a.Members[1].Name, string(a.Members[1].Data)}, []string{"b.o", long, object})
		equal(t, name+" index", fixture.Must(a.Index())(t), []macho.IndexEntry{{Name: "_a", Member: 1}})
		equal(t, name+" architecture", fixture.Must(macho.Slices(data))(t)[0].Arch, macho.ARM64)
	}
	for want, data := range map[string]string{
		"inside a member's header": "a.o",
		"past the end":             member("a.o", "1234")[:62],
		"damaged header":           member("a.o", "")[1:] + " ",
		"bad name length":          member("#1/9", "ab"),
		"outside the name table":   member("/5", "ab"),
	} {
		_, err := macho.ParseArchive([]byte("!<arch>\n" + data))
		wantFormatError(t, err, want)
	}
}
