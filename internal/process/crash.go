package process

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/plaintext"
	"github.com/premain-go/premain/internal/system/builtin"
)

// Frame is a symbolized address of guest code.
type Frame struct {
	Addr mem.Addr
	// Image is the file's own name, or "???".
	Image string
	// Function is empty if the symbol was stripped. Offset then counts from the
	// image's header.
	Function string
	Offset   uint64
}

// String is the frame as a crash report shows it, without the image.
func (f Frame) String() string {
	switch {
	case f.Function == "" && f.Offset == 0:
		return f.Addr.String()
	case f.Function == "":
		return fmt.Sprintf("%s + %#x", f.Image, f.Offset)
	case f.Offset == 0:
		return f.Function
	}
	return fmt.Sprintf("%s + %d", f.Function, f.Offset)
}

// Frames symbolizes a backtrace.
func (p *Process) Frames(addrs []mem.Addr) []Frame {
	frames := make([]Frame, len(addrs))
	for i, addr := range addrs {
		// A return address lies past its call, and may belong to the next function.
		within := addr
		trap := p.Machine.TrapAt(addr)
		if i > 0 && trap == nil {
			within--
		}
		symbol := p.Loader.Symbolize(within)
		frame := Frame{Addr: addr, Image: "???", Function: symbol.Name}
		if symbol.Image != nil {
			frame.Image, frame.Offset = symbol.Image.Name, uint64(addr-symbol.Image.Header)
		} else if trap != nil && trap.Library != "" {
			frame.Image = path.Base(trap.Library)
		}
		if symbol.Name != "" {
			frame.Function, frame.Offset = Demangle(symbol.Name), uint64(addr-symbol.Addr)
		}
		frames[i] = frame
	}
	return frames
}

// shownFrames is how many frames a backtrace prints from each end.
const shownFrames = 24

func (p *Process) formatBacktrace(addrs []mem.Addr) string {
	var text strings.Builder
	for i, frame := range p.Frames(addrs) {
		if hidden := len(addrs) - 2*shownFrames; i < shownFrames || i >= shownFrames+hidden {
			fmt.Fprintf(&text, "%4d  %-20s %#012x  %s\n", i, plaintext.Line(frame.Image), uint64(frame.Addr), plaintext.Line(frame.String()))
		} else if i == shownFrames {
			fmt.Fprintf(&text, "      ... %d more frames\n", hidden)
		}
	}
	return text.String()
}

func (p *Process) reportCrash(err error) {
	cause := plaintext.Line(err.Error())
	crash, located := errors.AsType[*cpu.Crash](err)
	if located && crash.IsStackOverflow() {
		cause += " (stack overflow)"
	}
	if _, ok := errors.AsType[*builtin.UnimplementedError](err); ok && located {
		cause += p.callerOf(crash)
	}
	if _, printed := errors.AsType[*objc.FatalError](err); printed {
		cause = "the Objective-C runtime aborted"
	}
	p.logf("premain: %s crashed with %s: %s\n", plaintext.Line(path.Base(p.Args[0])), signalName(p.SignalOf(err)), cause)
	if located {
		p.logf("Thread %d:\n%s", crash.Thread, p.formatBacktrace(crash.Frames))
	}
}

// callerOf names the innermost frame of the program's own.
func (p *Process) callerOf(crash *cpu.Crash) string {
	for _, frame := range p.Frames(crash.Frames) {
		if !p.Machine.Traps().Contains(frame.Addr) {
			return "; it was called from " + plaintext.Line(frame.String())
		}
	}
	return ""
}

// SignalOf is the signal that an error of guest code would be on a device.
func (p *Process) SignalOf(err error) int {
	if signal, ok := p.libc.SignalOf(err); ok {
		return signal
	}
	return cpu.SIGABRT
}

func signalName(number int) string {
	names := map[int]string{
		cpu.SIGILL: "SIGILL", cpu.SIGTRAP: "SIGTRAP", cpu.SIGABRT: "SIGABRT",
		cpu.SIGFPE: "SIGFPE", cpu.SIGBUS: "SIGBUS", cpu.SIGSEGV: "SIGSEGV",
	}
	if name, ok := names[number]; ok {
		return name
	}
	return fmt.Sprintf("signal %d", number)
}
