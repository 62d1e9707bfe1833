package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/premain-go/premain/internal/plaintext"
)

// progress keeps one line of a terminal up to date with the step in hand, after
// the first second, so that quick work shows nothing.
type progress struct {
	out   io.Writer
	width int

	mu      sync.Mutex
	step    string
	started time.Time
	timer   *time.Timer
	shown   int // the characters on the line
}

// progressOn gives a premain.Options.Progress for out, which does nothing unless that is a terminal.
func progressOn(out io.Writer) func(step string) {
	if file, ok := out.(*os.File); ok {
		if width, _, _ := term.GetSize(int(file.Fd())); width > 0 {
			return (&progress{out: out, width: width}).set
		}
	}
	return func(string) {}
}

func (p *progress) set(step string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case step == "":
		p.timer.Stop()
		if p.shown > 0 {
			fmt.Fprintf(p.out, "\r%s\r", strings.Repeat(" ", p.shown))
		}
		p.shown = 0
	case p.step == "":
		p.started, p.timer = time.Now(), time.AfterFunc(time.Second, p.draw)
	}
	p.step = step
}

func (p *progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.step == "" {
		return
	}
	// A line that wrapped could not be erased.
	line := fmt.Sprintf("%-*.*s", p.shown, p.width-1, fmt.Sprintf("%.0f s  %s", time.Since(p.started).Seconds(), plaintext.Line(p.step)))
	fmt.Fprint(p.out, "\r"+line)
	p.shown = utf8.RuneCountInString(line)
	p.timer.Reset(time.Second)
}
