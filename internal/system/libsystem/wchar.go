package libsystem

import (
	"cmp"
	"slices"
	"unicode"
	"unsafe"

	"golang.org/x/text/width"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
	"github.com/premain-go/premain/internal/system/printf"
)

func (l *Library) wideFuncs() builtin.Funcs {
	whole := func(*cpu.Thread) uint64 { return noLimit }
	counted := func(t *cpu.Thread) uint64 { return t.Arg(2) }
	funcs := builtin.Funcs{
		"wcslen":  func(t *cpu.Thread) error { return t.ReturnInt(len(wideArg(t, 0))) },
		"wcsnlen": func(t *cpu.Thread) error { return t.ReturnInt(len(wideText(t, t.Ptr(0), t.Arg(1)))) },
		"wcscpy":  wcscpy, "wcsncpy": wcsncpy, "wcslcpy": wcslcpy, "wcsdup": wcsdup,
		"wcscat": wcscat(whole), "wcsncat": wcscat(counted),
		"wcscmp": wcscmp(whole), "wcscoll": wcscmp(whole), "wcsncmp": wcscmp(counted),
		"wcschr": wcschr, "wcsrchr": wcsrchr, "wcsstr": wcsstr,
		"wcsspn":  func(t *cpu.Thread) error { return t.ReturnInt(wideSpan(t, true)) },
		"wcscspn": func(t *cpu.Thread) error { return t.ReturnInt(wideSpan(t, false)) },
		"wmemcpy": wmemmove, "wmemmove": wmemmove, "wmemset": wmemset, "wmemcmp": wmemcmp, "wmemchr": wmemchr,
		"wcwidth": wcwidth,

		"___mb_cur_max": l.maxCharacterSize, "btowc": l.singleByte, "wctob": l.singleByte, "mbsinit": returns(1),
		"mbtowc":   func(t *cpu.Thread) error { return t.ReturnInt(max(l.decodeOne(t, t.Ptr(0), 1), -1)) },
		"mblen":    func(t *cpu.Thread) error { return t.ReturnInt(max(l.decodeOne(t, 0, 0), -1)) },
		"mbrtowc":  func(t *cpu.Thread) error { return t.ReturnInt(l.decodeOne(t, t.Ptr(0), 1)) },
		"mbrlen":   func(t *cpu.Thread) error { return t.ReturnInt(l.decodeOne(t, 0, 0)) },
		"wctomb":   func(t *cpu.Thread) error { return l.encodeOne(t, 0) },
		"wcrtomb":  func(t *cpu.Thread) error { return l.encodeOne(t, 1) },
		"mbstowcs": converter(l.decodeString), "mbsrtowcs": resumable(l.decodeString),
		"wcstombs": converter(l.encodeString), "wcsrtombs": resumable(l.encodeString),

		"fputwc": l.onArg(1, l.fputwc), "putwc": l.onArg(1, l.fputwc), "putwchar": l.onStandard(1, l.fputwc),
		"fputws": l.onArg(1, func(t *cpu.Thread, s *stream) error { return finish(t, 0, l.writeWide(s, wideArg(t, 0))) }),
		"fwide":  l.onArg(0, fwide),
	}
	addVariadic(funcs, "wprintf", "vwprintf", 0, func(t *cpu.Thread, format mem.Addr, args cpu.VarArgs) error {
		return l.printWide(t, l.standard(1), format, &args)
	})
	addVariadic(funcs, "fwprintf", "vfwprintf", 1, func(t *cpu.Thread, format mem.Addr, args cpu.VarArgs) error {
		return l.printWide(t, t.Ptr(0), format, &args)
	})
	addVariadic(funcs, "swprintf", "vswprintf", 2, swprintf)
	return funcs
}

func asRunes(b []byte) []rune {
	return unsafe.Slice((*rune)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/wide)
}

// wideArray and writableWideArray are guest memory itself.
func wideArray(t *cpu.Thread, at mem.Addr, count uint64) []rune {
	charge(t, product(count, wide))
	return asRunes(t.Mem.Bytes(at, product(count, wide)))
}

func writableWideArray(t *cpu.Thread, at mem.Addr, count uint64) []rune {
	t.Mem.Writable(at, product(count, wide))
	return wideArray(t, at, count)
}

func wideText(t *cpu.Thread, at mem.Addr, limit uint64) []rune {
	var count uint64
	for count < limit && t.Mem.U32(at+mem.Addr(count)*wide) != 0 {
		count++
	}
	return wideArray(t, at, count)
}

func wideArg(t *cpu.Thread, i int) []rune { return wideText(t, t.Ptr(i), noLimit) }

func setWideText(t *cpu.Thread, at mem.Addr, text []rune) {
	to := writableWideArray(t, at, uint64(len(text))+1)
	to[copy(to, text)] = 0
}

func wcscpy(t *cpu.Thread) error {
	setWideText(t, t.Ptr(0), wideArg(t, 1))
	return t.Return(t.Arg(0))
}

func wcsncpy(t *cpu.Thread) error {
	to := writableWideArray(t, t.Ptr(0), t.Arg(2))
	clear(to[copy(to, wideText(t, t.Ptr(1), t.Arg(2))):])
	return t.Return(t.Arg(0))
}

func wcslcpy(t *cpu.Thread) error {
	text := wideArg(t, 1)
	if t.Arg(2) > 0 {
		setWideText(t, t.Ptr(0), text[:min(uint64(len(text)), t.Arg(2)-1)])
	}
	return t.ReturnInt(len(text))
}

func wcsdup(t *cpu.Thread) error {
	text := wideArg(t, 0)
	block := t.Alloc(uint64(len(text)+1) * wide)
	setWideText(t, block, text)
	return t.ReturnPtr(block)
}

func wcscat(limit func(*cpu.Thread) uint64) cpu.Func {
	return func(t *cpu.Thread) error {
		setWideText(t, t.Ptr(0)+mem.Addr(len(wideArg(t, 0)))*wide, wideText(t, t.Ptr(1), limit(t)))
		return t.Return(t.Arg(0))
	}
}

func wcscmp(limit func(*cpu.Thread) uint64) cpu.Func {
	return func(t *cpu.Thread) error {
		return t.ReturnInt(slices.Compare(wideText(t, t.Ptr(0), limit(t)), wideText(t, t.Ptr(1), limit(t))))
	}
}

func wcschr(t *cpu.Thread) error {
	terminated := wideArray(t, t.Ptr(0), uint64(len(wideArg(t, 0)))+1)
	return returnIndex(t, wide*slices.Index(terminated, rune(t.Arg(1))))
}

func wcsrchr(t *cpu.Thread) error {
	for i, c := range slices.Backward(wideArray(t, t.Ptr(0), uint64(len(wideArg(t, 0)))+1)) {
		if c == rune(t.Arg(1)) {
			return returnIndex(t, wide*i)
		}
	}
	return t.Return(0)
}

func wcsstr(t *cpu.Thread) error {
	haystack, needle := wideArg(t, 0), wideArg(t, 1)
	for i := 0; i+len(needle) <= len(haystack); i++ {
		if slices.Equal(haystack[i:i+len(needle)], needle) {
			return returnIndex(t, wide*i)
		}
		if err := t.Spend(uint64(len(needle))); err != nil {
			return err
		}
	}
	return t.Return(0)
}

func wideSpan(t *cpu.Thread, inSet bool) int {
	text, set := wideArg(t, 0), slices.Sorted(slices.Values(wideArg(t, 1)))
	for i, c := range text {
		if _, found := slices.BinarySearch(set, c); found != inSet {
			return i
		}
	}
	return len(text)
}

func wmemmove(t *cpu.Thread) error {
	move(t, t.Ptr(0), t.Ptr(1), product(t.Arg(2), wide))
	return t.Return(t.Arg(0))
}

func wmemset(t *cpu.Thread) error {
	c := t.Arg(1)
	repeat(t, t.Ptr(0), product(t.Arg(2), wide), byte(c), byte(c>>8), byte(c>>16), byte(c>>24))
	return t.Return(t.Arg(0))
}

func wmemcmp(t *cpu.Thread) error {
	return t.ReturnInt(slices.Compare(wideArray(t, t.Ptr(0), t.Arg(2)), wideArray(t, t.Ptr(1), t.Arg(2))))
}

func wmemchr(t *cpu.Thread) error {
	return returnIndex(t, wide*slices.Index(wideArray(t, t.Ptr(0), t.Arg(2)), rune(t.Arg(1))))
}

func wcwidth(t *cpu.Thread) error {
	c := rune(t.Arg(0))
	switch kind := width.LookupRune(c).Kind(); {
	case c == 0 || unicode.In(c, unicode.Mn, unicode.Me, unicode.Cf):
		return t.Return(0)
	case !unicode.IsGraphic(c):
		return t.ReturnInt(-1)
	case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
		return t.Return(2)
	}
	return t.Return(1)
}

func fwide(t *cpu.Thread, s *stream) error {
	s.orientation = cmp.Or(s.orientation, cmp.Compare(t.Int(1), 0))
	return t.ReturnInt(s.orientation)
}

func (l *Library) writeWide(s *stream, text []rune) (err error) {
	var encoded []byte
	for _, c := range text {
		if encoded, err = l.appendEncoded(encoded, c); err != nil {
			return s.failed(err)
		}
	}
	s.orientation = cmp.Or(s.orientation, 1)
	return s.write(view(encoded))
}

func (l *Library) fputwc(t *cpu.Thread, s *stream) error {
	return finish(t, t.Int(0), l.writeWide(s, []rune{rune(t.Arg(0))}))
}

func formatWide(t *cpu.Thread, format mem.Addr, args *cpu.VarArgs) ([]rune, error) {
	p := printf.Printer{Thread: t, Source: format, Wide: true}
	_, err := p.Print(string(wideText(t, format, noLimit)), args)
	return []rune(view(p.Buf)), err
}

func (l *Library) printWide(t *cpu.Thread, file, format mem.Addr, args *cpu.VarArgs) error {
	text, err := formatWide(t, format, args)
	if err == nil {
		err = l.withStream(t, file, func(s *stream) error { return l.writeWide(s, text) })
	}
	return finish(t, len(text), err)
}

func swprintf(t *cpu.Thread, format mem.Addr, args cpu.VarArgs) error {
	text, err := formatWide(t, format, &args)
	if t.Arg(1) > 0 {
		setWideText(t, t.Ptr(0), text[:min(uint64(len(text)), t.Arg(1)-1)])
	}
	if err == nil && uint64(len(text)) >= t.Arg(1) {
		err = EOVERFLOW
	}
	return finish(t, len(text), err)
}
