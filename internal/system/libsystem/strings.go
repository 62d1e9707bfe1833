package libsystem

import (
	"math"
	"math/bits"
	"strings"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

const noLimit = math.MaxUint64

func (l *Library) stringFuncs() builtin.Funcs {
	funcs := builtin.Funcs{
		"strlen":  func(t *cpu.Thread) error { return t.ReturnInt(len(textArg(t, 0))) },
		"strnlen": func(t *cpu.Thread) error { return t.ReturnInt(len(prefixArg(t, 0, t.Arg(1)))) },
		"strdup":  func(t *cpu.Thread) error { return t.ReturnPtr(t.NewCString(textArg(t, 0))) },
		"strndup": func(t *cpu.Thread) error { return t.ReturnPtr(t.NewCString(prefixArg(t, 0, t.Arg(1)))) },

		"strcpy": strcpy, "stpcpy": stpcpy, "strncpy": strncpy, "stpncpy": stpncpy, "strlcpy": strlcpy, "strxfrm": strlcpy,
		"strcat": strcat, "strncat": strncat, "strlcat": strlcat,
		"__strcpy_chk": checkedCopy(strcpy), "__stpcpy_chk": checkedCopy(stpcpy),
		"__strncpy_chk": checked(2, strncpy), "__stpncpy_chk": checked(2, stpncpy),
		"__strlcpy_chk": checked(2, strlcpy), "__strlcat_chk": checked(2, strlcat),
		"__strcat_chk":  func(t *cpu.Thread) error { return concatenate(t, textArg(t, 1), t.Arg(2)) },
		"__strncat_chk": func(t *cpu.Thread) error { return concatenate(t, prefixArg(t, 1, t.Arg(2)), t.Arg(3)) },

		"strcmp": strcmp, "strcoll": strcmp,
		"strncmp":     func(t *cpu.Thread) error { return t.ReturnInt(compareText(t, t.Arg(2), false)) },
		"strcasecmp":  func(t *cpu.Thread) error { return t.ReturnInt(compareText(t, noLimit, true)) },
		"strncasecmp": func(t *cpu.Thread) error { return t.ReturnInt(compareText(t, t.Arg(2), true)) },

		"strchr": strchr, "index": strchr, "strrchr": strrchr, "rindex": strrchr, "strchrnul": strchrnul,
		"strstr":     func(t *cpu.Thread) error { return findText(t, noLimit, strings.Index) },
		"strnstr":    func(t *cpu.Thread) error { return findText(t, t.Arg(2), strings.Index) },
		"strcasestr": func(t *cpu.Thread) error { return findText(t, noLimit, indexFolded) },
		"strspn":     func(t *cpu.Thread) error { return t.ReturnPtr(span(t, t.Ptr(0), true) - t.Ptr(0)) },
		"strcspn":    func(t *cpu.Thread) error { return t.ReturnPtr(span(t, t.Ptr(0), false) - t.Ptr(0)) },
		"strpbrk":    strpbrk, "strsep": strsep, "strtok": l.strtok, "strtok_r": strtokR,

		"ffs":  func(t *cpu.Thread) error { return t.ReturnInt((bits.TrailingZeros32(uint32(t.Arg(0))) + 1) % 33) },
		"fls":  func(t *cpu.Thread) error { return t.ReturnInt(bits.Len32(uint32(t.Arg(0)))) },
		"ffsl": ffsl, "ffsll": ffsl, "flsl": flsl, "flsll": flsl,
	}
	withAliases(funcs, "", "_l", "strcoll", "strxfrm", "strcasecmp", "strncasecmp")
	return withAliases(funcs, "_platform_", "", "strlen", "strnlen", "strcpy", "strncpy", "strlcpy", "strlcat",
		"strcmp", "strncmp", "strchr", "strstr")
}

func ffsl(t *cpu.Thread) error { return t.ReturnInt((bits.TrailingZeros64(t.Arg(0)) + 1) % 65) }
func flsl(t *cpu.Thread) error { return t.ReturnInt(bits.Len64(t.Arg(0))) }

// textArg is the C string of argument i, in place.
func textArg(t *cpu.Thread, i int) string {
	text := t.Mem.CStringView(t.Ptr(i))
	charge(t, len(text))
	return text
}

// prefixArg is textArg for at most limit bytes.
func prefixArg(t *cpu.Thread, i int, limit uint64) string {
	text := t.Mem.CStringPrefix(t.Ptr(i), limit)
	charge(t, len(text))
	return text
}

// copyTruncated stores as much of text as fits size bytes with a terminator,
// and reports whether that is all.
func copyTruncated(m *mem.Space, to mem.Addr, size uint64, text string) bool {
	if size > 0 {
		m.SetCString(to, text[:min(uint64(len(text)), size-1)])
	}
	return uint64(len(text)) < size
}

func checkedCopy(f cpu.Func) cpu.Func {
	return func(t *cpu.Thread) error {
		if uint64(len(textArg(t, 1))) >= t.Arg(2) {
			return bufferOverflow()
		}
		return f(t)
	}
}

func strcpy(t *cpu.Thread) error {
	t.Mem.SetCString(t.Ptr(0), textArg(t, 1))
	return t.Return(t.Arg(0))
}

func stpcpy(t *cpu.Thread) error {
	text := textArg(t, 1)
	t.Mem.SetCString(t.Ptr(0), text)
	return returnIndex(t, len(text))
}

func copyPadded(t *cpu.Thread) int {
	to := t.Mem.Writable(t.Ptr(0), t.Arg(2))
	n := copy(to, prefixArg(t, 1, t.Arg(2)))
	clear(to[n:])
	charge(t, len(to))
	return n
}

func strncpy(t *cpu.Thread) error {
	copyPadded(t)
	return t.Return(t.Arg(0))
}

func stpncpy(t *cpu.Thread) error { return returnIndex(t, copyPadded(t)) }

func strlcpy(t *cpu.Thread) error {
	text := textArg(t, 1)
	copyTruncated(t.Mem, t.Ptr(0), t.Arg(2), text)
	return t.ReturnInt(len(text))
}

func concatenate(t *cpu.Thread, text string, room uint64) error {
	used := len(textArg(t, 0))
	if uint64(used+len(text)) >= room {
		return bufferOverflow()
	}
	t.Mem.SetCString(t.Ptr(0)+mem.Addr(used), text)
	return t.Return(t.Arg(0))
}

func strcat(t *cpu.Thread) error  { return concatenate(t, textArg(t, 1), noLimit) }
func strncat(t *cpu.Thread) error { return concatenate(t, prefixArg(t, 1, t.Arg(2)), noLimit) }

func strlcat(t *cpu.Thread) error {
	used, text := uint64(len(prefixArg(t, 0, t.Arg(2)))), textArg(t, 1)
	copyTruncated(t.Mem, t.Ptr(0)+mem.Addr(used), t.Arg(2)-used, text)
	return t.Return(used + uint64(len(text)))
}

func strcmp(t *cpu.Thread) error { return t.ReturnInt(compareText(t, noLimit, false)) }

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c - 'A' + 'a'
	}
	return c
}

// compareText gives the difference of the first bytes in which arguments 0 and 1 differ.
func compareText(t *cpu.Thread, left uint64, foldCase bool) int {
	for a, b := t.Ptr(0), t.Ptr(1); left > 0; {
		size := min(left, restOfPage(a), restOfPage(b))
		second := t.Mem.Bytes(b, size)
		for i, x := range t.Mem.Bytes(a, size) {
			y := second[i]
			if x != y && foldCase {
				x, y = lower(x), lower(y)
			}
			if x != y || x == 0 {
				charge(t, i)
				return int(x) - int(y)
			}
		}
		charge(t, size)
		a, b, left = a+mem.Addr(size), b+mem.Addr(size), left-size
	}
	return 0
}

// findByteOrEnd stops early, so that splitting a long text takes linear time.
func findByteOrEnd(t *cpu.Thread) mem.Addr {
	const step = 256
	for at := t.Ptr(0); ; at += step {
		piece := t.Mem.CStringPrefix(at, step)
		if i := strings.IndexByte(piece, byte(t.Arg(1))); i >= 0 {
			return at + mem.Addr(i)
		}
		if len(piece) < step {
			return at + mem.Addr(len(piece))
		}
		charge(t, step)
	}
}

func strchrnul(t *cpu.Thread) error { return t.ReturnPtr(findByteOrEnd(t)) }

func strchr(t *cpu.Thread) error {
	if at := findByteOrEnd(t); t.Mem.U8(at) == byte(t.Arg(1)) {
		return t.ReturnPtr(at)
	}
	return t.Return(0)
}

func strrchr(t *cpu.Thread) error {
	text := textArg(t, 0)
	if byte(t.Arg(1)) == 0 {
		return returnIndex(t, len(text))
	}
	return returnIndex(t, strings.LastIndexByte(text, byte(t.Arg(1))))
}

// findText searches ever longer beginnings of argument 0 for argument 1.
func findText(t *cpu.Thread, limit uint64, index func(haystack, needle string) int) error {
	needle := textArg(t, 1)
	for window := uint64(256); ; window *= 4 {
		haystack := prefixArg(t, 0, min(window, limit))
		if i := index(haystack, needle); i >= 0 || uint64(len(haystack)) < window {
			return returnIndex(t, i)
		}
	}
}

func indexFolded(haystack, needle string) int {
	fold := func(text string) string {
		folded := []byte(text)
		for i, c := range folded {
			folded[i] = lower(c)
		}
		return view(folded)
	}
	return strings.Index(fold(haystack), fold(needle))
}

// span passes over bytes that are, or are not, in argument 1.
func span(t *cpu.Thread, start mem.Addr, inSet bool) mem.Addr {
	var set [256]bool
	for _, c := range []byte(textArg(t, 1)) {
		set[c] = true
	}
	set[0] = !inSet
	at := start
	for set[t.Mem.U8(at)] == inSet {
		at++
	}
	charge(t, 16*uint64(at-start))
	return at
}

func strpbrk(t *cpu.Thread) error {
	if at := span(t, t.Ptr(0), false); t.Mem.U8(at) != 0 {
		return t.ReturnPtr(at)
	}
	return t.Return(0)
}

// cutToken ends the token at start, and returns what follows it, or 0.
func cutToken(t *cpu.Thread, start mem.Addr) mem.Addr {
	end := span(t, start, false)
	if t.Mem.U8(end) == 0 {
		return 0
	}
	t.Mem.SetU8(end, 0)
	return end + 1
}

func strsep(t *cpu.Thread) error {
	start := t.Mem.Ptr(t.Ptr(0))
	if start != 0 {
		t.Mem.SetPtr(t.Ptr(0), cutToken(t, start))
	}
	return t.ReturnPtr(start)
}

// nextToken goes on at argument 0, or else at saved.
func nextToken(t *cpu.Thread, saved func() mem.Addr) (token, rest mem.Addr) {
	if token = t.Ptr(0); token == 0 {
		if token = saved(); token == 0 {
			return 0, 0
		}
	}
	if token = span(t, token, true); t.Mem.U8(token) == 0 {
		return 0, 0
	}
	return token, cutToken(t, token)
}

func (l *Library) strtok(t *cpu.Thread) error {
	state := l.threads.Of(t)
	token, rest := nextToken(t, func() mem.Addr { return state.token })
	state.token = rest
	return t.ReturnPtr(token)
}

func strtokR(t *cpu.Thread) error {
	token, rest := nextToken(t, func() mem.Addr { return t.Mem.Ptr(t.Ptr(2)) })
	t.Mem.SetPtr(t.Ptr(2), rest)
	return t.ReturnPtr(token)
}
