package render

import (
	"bufio"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/premain-go/premain/internal/plaintext"
)

// Style is how text is laid out.
type Style struct {
	// Verbose shows everything. Otherwise long lists are folded.
	Verbose bool
	Color   bool
	// Width is the terminal's, at which prose is wrapped. With 0 it is not wrapped,
	// so that a message in a log stays on one line, where grep finds it.
	Width int
}

const (
	// maxWidth keeps prose readable on a wide terminal.
	maxWidth = 110
	// minRoom is the narrowest column that prose is wrapped to.
	minRoom = 30
)

// ink is the parameter of an SGR escape sequence.
type ink string

const (
	plain  ink = ""
	bold   ink = "1"
	faint  ink = "2"
	red    ink = "1;31"
	green  ink = "32"
	yellow ink = "1;33"
	cyan   ink = "36"
)

// span is text in one ink. Text reaches a page in no other way, so all is escaped.
type span struct {
	text string
	ink  ink
}

func (i ink) of(text string) span { return span{plaintext.Line(text), i} }

func (s span) width() int { return utf8.RuneCountInString(s.text) }

// page is buffered text. The first failed write is reported by Flush.
type page struct {
	*bufio.Writer
	Style
	// folded says that something was left out for want of Verbose.
	folded bool
}

func newPage(w io.Writer, style Style) *page {
	return &page{Writer: bufio.NewWriterSize(w, 32<<10), Style: style}
}

func (p *page) put(s span) {
	if p.Color && s.ink != plain && s.text != "" {
		s.text = "\x1b[" + string(s.ink) + "m" + s.text + "\x1b[0m"
	}
	_, _ = p.WriteString(s.text)
}

func (p *page) pad(n int) {
	for range n {
		_ = p.WriteByte(' ')
	}
}

func (p *page) line(indent int, spans ...span) {
	p.pad(indent)
	for _, s := range spans {
		p.put(s)
	}
	_ = p.WriteByte('\n')
}

// separate leaves a gap before each part but the first, which is number 0.
func (p *page) separate(part int) {
	if part > 0 {
		p.line(0)
		p.line(0)
	}
}

// finish says how to unfold what was folded, and flushes.
func (p *page) finish() error {
	if p.folded {
		p.line(0)
		p.line(0, faint.of("Long lists are folded; -v shows everything."))
	}
	return p.Flush()
}

// heading begins a section, with its gist beside it.
func (p *page) heading(title, gist string) {
	p.line(0)
	if gist != "" {
		gist = "  " + gist
	}
	p.prose(0, bold.of(title), plain.of(gist))
}

// prose is a label and text, whose further lines begin under its first word.
func (p *page) prose(indent int, label, text span) {
	rest := strings.TrimLeft(text.text, " ")
	hang := indent + label.width() + len(text.text) - len(rest)
	p.pad(indent)
	p.put(label)
	p.pad(len(text.text) - len(rest))
	p.wrap(hang, max(min(p.Width, maxWidth)-hang, minRoom), span{rest, text.ink})
	p.line(0)
}

// wrap writes text that begins at the column hang, in lines that have this much room.
func (p *page) wrap(hang, room int, text span) {
	rest := text.text
	for p.Width > 0 && len(rest) > room {
		cut := breakBefore(rest, room)
		if cut < 0 {
			break
		}
		p.line(0, span{rest[:cut], text.ink})
		p.pad(hang)
		rest = rest[cut+1:]
	}
	p.put(span{rest, text.ink})
}

// breakBefore is the last space that fits, or else the first, or -1. A method's
// name, such as -[UIView init], is never broken, nor a number from its noun.
func breakBefore(text string, room int) int {
	cut, inMethod := -1, false
	for i := 0; i < len(text) && (i <= room || cut < 0); i++ {
		switch text[i] {
		case '[', ']':
			inMethod = text[i] == '['
		case ' ':
			word := text[strings.LastIndexByte(text[:i], ' ')+1 : i]
			if isNumber := strings.Trim(word, "0123456789,") == "" && !strings.HasSuffix(word, ","); !inMethod && !isNumber {
				cut = i
			}
		}
	}
	return cut
}

const (
	// maxColumn keeps one long name from pushing a whole column off the screen.
	maxColumn = 64
	// maxCell is where a summary cuts a name: a C++ template's can fill the screen.
	maxCell = 160
)

func (p *page) shortened(s span) span {
	if p.Verbose || s.width() <= maxCell {
		return s
	}
	p.folded = true
	return span{string([]rune(s.text)[:maxCell-1]) + "…", s.ink}
}

// table aligns rows. Each letter of align is a column's: 'l' or 'r'. A row may be
// short, and its last cell, if aligned left, is free to run past its column.
func (p *page) table(indent int, align string, rows [][]span) {
	widths, longest := make([]int, len(align)), make([]int, len(align))
	for _, row := range rows {
		for i, cell := range row {
			longest[i] = max(longest[i], cell.width())
			if (i < len(row)-1 || align[i] == 'r') && cell.width() <= maxColumn {
				widths[i] = max(widths[i], cell.width())
			}
		}
	}
	for _, row := range rows {
		at, owed := 0, indent
		for i, cell := range row {
			slack := max(widths[i]-cell.width(), 0)
			if align[i] == 'r' {
				owed, slack = owed+slack, 0
			}
			if cell = p.shortened(cell); cell.text != "" && i > 0 && i == len(row)-1 && align[i] == 'l' {
				p.lastCell(indent, at, at+owed, longest[i], cell)
			} else if cell.text != "" {
				p.pad(owed)
				p.put(cell)
				at, owed = at+owed+cell.width(), 0
			}
			if owed += slack; widths[i] > 0 || cell.text != "" {
				owed += 2
			}
		}
		p.line(0)
	}
}

// lastCell ends a row that is written up to at. If its column has too little room
// for the longest cell, words go on the next line; a single name stays in place.
func (p *page) lastCell(indent, at, column, longest int, cell span) {
	if room := p.Width - column; p.Width > 0 && room < min(longest, minRoom) && breakBefore(cell.text, 0) >= 0 {
		if at > 0 {
			p.line(0)
		}
		at, column = 0, indent+4
	}
	p.pad(column - at)
	p.wrap(column, p.Width-column, cell)
}

// shown is how many of n items to print, when a summary has room for limit. It
// never hides just one, since saying so would take its place.
func (p *page) shown(n, limit int) int {
	if p.Verbose || n <= limit+1 {
		return n
	}
	p.folded = true
	return limit
}

// list is "a, b, c and 4 more".
func (p *page) list(names []string, limit int) string {
	n := p.shown(len(names), limit)
	text := strings.Join(names[:n], ", ")
	if n < len(names) {
		text += " and " + number(len(names)-n) + " more"
	}
	return text
}
