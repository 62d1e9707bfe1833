package standin

import (
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/system/foundation"
)

// Zero is a harmless answer from most functions. These are the ones on which
// it makes code give up, or try again for ever.

const (
	zlibStreamEnd = 1
	sqliteDone    = 101
)

// functionAnswer is nil for an absent function whose type says enough.
func functionAnswer(name string) cpu.Func {
	answer := func(result int) cpu.Func { return func(t *cpu.Thread) error { return t.ReturnInt(result) } }
	switch name {
	case "inflate", "deflate":
		return answer(zlibStreamEnd)
	case "sqlite3_threadsafe":
		return answer(1)
	case "sqlite3_step":
		return answer(sqliteDone)
	case "sqlite3_open", "sqlite3_open_v2":
		return handleIn(1)
	case "sqlite3_prepare", "sqlite3_prepare_v2":
		return handleIn(3)
	case "NXGetLocalArchInfo":
		return localArchInfo
	case "mach_msg":
		return machMessage
	}
	return nil
}

// handleIn succeeds, and stores an opaque handle where an argument points.
func handleIn(argument int) cpu.Func {
	return func(t *cpu.Thread) error {
		t.Mem.SetPtr(t.Ptr(argument), t.NewCString(""))
		return t.ReturnZero()
	}
}

func localArchInfo(t *cpu.Thread) error {
	const size, description, littleEndian = 32, 24, 1
	name := t.NewCString("arm64")
	info := t.Alloc(size)
	t.Mem.SetPtr(info, name)
	t.Mem.SetU64(info+8, uint64(macho.ARM64.CPU()))
	t.Mem.SetU64(info+16, littleEndian)
	t.Mem.SetPtr(info+description, name)
	return t.ReturnPtr(info)
}

// machMessage never delivers one. Crash reporters keep a thread waiting here.
func machMessage(t *cpu.Thread) error {
	const send, receive, timeout, timedOut = 0x1, 0x2, 0x100, 0x10004003
	switch t.Arg(1) & (send | receive | timeout) {
	case receive | timeout:
		return t.ReturnInt(timedOut)
	case receive:
		for {
			if err := t.Machine.Sched.Park(t, time.Time{}); err != nil {
				return err
			}
		}
	}
	return t.ReturnZero()
}

// methodAnswer is nil for an absent method whose type says enough.
func (s *StandIn) methodAnswer(name string) func(foundation.Call) foundation.ID {
	switch name {
	case "+[NSLocale preferredLanguages]", "-[NSBundle preferredLocalizations]":
		return func(c foundation.Call) foundation.ID { return c.Array(c.String("en")) }
	case "+[NSDictionary dictionaryWithContentsOfFile:]", "-[NSDictionary initWithContentsOfFile:]":
		// The receiver may be the mutable class.
		return func(c foundation.Call) foundation.ID {
			return c.Send(s.DictionaryAt(c, c.Text(c.Ptr(2))), "mutableCopy")
		}
	case "-[NSString stringByAddingPercentEscapesUsingEncoding:]", "-[NSString stringByAddingPercentEncodingWithAllowedCharacters:]",
		"-[NSString stringByReplacingPercentEscapesUsingEncoding:]", "-[NSString stringByRemovingPercentEncoding]":
		return func(c foundation.Call) foundation.ID { return c.String(c.Text(c.Ptr(0))) }
	}
	return s.urlMethod(name)
}
