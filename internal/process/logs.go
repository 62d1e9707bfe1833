package process

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/debuglog"
	"github.com/premain-go/premain/internal/plaintext"
	"github.com/premain-go/premain/internal/system/libdyld"
)

// observeForLogs prints what the environment asks for, as a Mac would.
func (p *Process) observeForLogs() {
	libdyld.ObserveForLogs(&p.Events.Loader, p.Env, func(text string) { p.logf("dyld[%d]: %s\n", os.Getpid(), text) })
	printLine := func(text string) { p.logf("objc[%d]: %s\n", os.Getpid(), text) }
	// A report tells the same in its own words, so its reader gets these lines only on request.
	if p.Mode == Run || slices.ContainsFunc(p.Env, func(v string) bool { return strings.HasPrefix(v, "OBJC_") }) {
		p.Events.Runtime.Log.Observe(printLine)
	}
	debuglog.Observe(&p.Events, &p.Runtime.Options, printLine, debuglog.Symbols{
		Backtrace: func(t *cpu.Thread) string { return p.formatBacktrace(t.Backtrace()) },
		PathOf: func(a mem.Addr) string {
			if image := p.Loader.ImageAt(a); image != nil {
				return image.RealPath
			}
			return "??"
		},
	})
}

// logf writes to standard error. The guest's own stderr is not buffered, so the two keep their order.
func (p *Process) logf(format string, args ...any) {
	if p.Stderr != nil {
		_, _ = io.WriteString(p.Stderr, plaintext.Lines(fmt.Sprintf(format, args...)))
	}
}

// openMessageLog makes the file of instrumentObjcMessageSends where a Mac does.
func (p *Process) openMessageLog() (io.Writer, error) {
	if p.Mode != Run {
		return nil, errors.ErrUnsupported
	}
	return os.OpenFile(fmt.Sprintf("/tmp/msgSends-%d", os.Getpid()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}
