package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/report"
)

// What a summary has room for.
const (
	shownDoers   = 12
	shownEffects = 3
	shownLater   = 5
)

// later lists the queued work and the calls.
func (p *page) later(l *report.Launch) {
	if len(l.Later) == 0 {
		return
	}
	calls := 0
	for i := range l.Later {
		if l.Later[i].Kind == event.Call {
			calls++
		}
	}
	p.heading("After launch", phrases(when(calls < len(l.Later), count(len(l.Later)-calls, "piece")+" of queued work"), some(calls, "call")))
	var rows [][]span
	limit, left, image := p.shown(len(l.Later), shownLater), 0, ""
	for n, i := range l.Later {
		if n >= limit && i.Kind != event.Call && i.Outcome != event.Crashed {
			left++
			continue
		}
		row := initializerRow(n+1, when(i.Image != image, i.Image), i)
		if queued := when(i.QueuedBy != "", "queued by "+i.QueuedBy+when(i.Awaited, ", which waits for it")); queued != "" {
			const outcome = 4
			row = append(row, faint.of(""))[:outcome+1]
			row[outcome] = row[outcome].ink.of(phrases(row[outcome].text, queued))
		}
		rows, image = append(rows, row), i.Image
	}
	if left > 0 {
		rows = append(rows, []span{{}, {}, faint.of(more(left))})
	}
	p.table(2, "rllrl", rows)
}

// An effectLine is one kind of effect. A minor one is left out of a summary.
type effectLine struct {
	label   string
	entries []string
	minor   bool
	// apart puts each entry on a line of its own.
	apart bool
}

func describeAll[E any](list []E, describe func(E) string) []string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = describe(e)
	}
	return texts
}

func effectLines(i *report.Initializer) []effectLine {
	e := &i.Effects
	lines := []effectLine{
		{label: "swizzles", entries: e.Swizzled},
		{label: "adds", entries: e.Added},
		{label: "creates", entries: describeAll(e.Created, func(c report.CreatedClass) string {
			return c.Name + when(c.Superclass != "", " : "+c.Superclass)
		})},
		{label: "rebinds", entries: describeAll(e.Rebound, func(r report.Rebinding) string {
			return r.Symbol + " to " + r.Replacement.Name + " for " + count(len(r.Images), "image")
		})},
		{label: "observes", entries: describeAll(e.Observers, func(o report.Observer) string { return o.Of + " with " + o.Handler })},
		{label: "queues", entries: describeAll(e.Queued, func(w report.Work) string {
			return w.Function + when(w.Kind == event.Thread, " on a new thread") + when(w.Queue != "", " on "+w.Queue) + when(w.Delay != "", " after "+w.Delay)
		})},
		{label: "asks for", entries: describeAll(e.Requests, func(r report.Request) string {
			return when(r.Kind == event.SyscallRequest, "svc ") + r.Function + when(r.Argument != "", " "+r.Argument)
		})},
		{label: "misses", entries: e.MissingClasses},
		{label: "prints", entries: withoutTabs(e.Output), apart: true},
		{label: "initializes", entries: e.Initialized, minor: true},
		{label: "realizes", entries: e.Realized, minor: true},
		{label: "assumes", entries: e.Assumed},
		{label: "ends in", entries: describeAll(i.OwnFrames(), func(f report.Frame) string { return f.Function }), apart: true, minor: i.Outcome != event.Stopped},
	}
	return slices.DeleteFunc(lines, func(line effectLine) bool { return len(line.entries) == 0 })
}

// A doer is an initializer with its effects, and the number of others that have the same.
type doer struct {
	*report.Initializer
	lines []effectLine
	alike int
}

// doers leaves out of a summary what only woke classes, and folds repeats.
func (p *page) doers(l *report.Launch) (doers []*doer) {
	first := map[string]*doer{}
	for _, list := range [...][]report.Initializer{l.Initializers, l.Later} {
		for i := range list {
			d := &doer{Initializer: &list[i], lines: effectLines(&list[i])}
			if !p.Verbose {
				d.lines = slices.DeleteFunc(d.lines, func(line effectLine) bool { return line.minor })
			}
			switch key := fmt.Sprint(d.Image, d.lines); {
			case len(d.lines) == 0:
			case first[key] != nil && !p.Verbose:
				first[key].alike++
				p.folded = true
			default:
				first[key], doers = d, append(doers, d)
			}
		}
	}
	return doers
}

func (p *page) effects(l *report.Launch) {
	doers := p.doers(l)
	if len(doers) == 0 {
		return
	}
	p.heading("Effects", "what the code did in the sandbox")
	n := p.shown(len(doers), shownDoers)
	for _, d := range doers[:n] {
		p.line(2, bold.of(d.Name), plain.of(when(d.alike > 0, " and "+number(d.alike)+" more")), cyan.of(when(d.Image != "", "  "+d.Image)))
		for _, line := range d.lines {
			p.effect(line)
		}
		if d.Effects.Truncated {
			p.line(4, faint.of("… and more than a report holds"))
		}
	}
	if n < len(doers) {
		p.line(2, faint.of(more(len(doers)-n)))
	}
}

func (p *page) effect(line effectLine) {
	label := func(text string) span { return faint.of(fmt.Sprintf("%-12s", text)) }
	if !line.apart {
		p.prose(4, label(line.label), plain.of(p.list(line.entries, shownEffects)))
		return
	}
	n := p.shown(len(line.entries), shownEffects)
	for i, entry := range line.entries[:n] {
		p.prose(4, label(when(i == 0, line.label)), plain.of(entry))
	}
	if n < len(line.entries) {
		p.line(4, label(""), faint.of(more(len(line.entries)-n)))
	}
}

// withoutTabs keeps the indentation of a guest's output from showing as escapes.
func withoutTabs(lines []string) (spaced []string) {
	for _, line := range lines {
		spaced = append(spaced, strings.ReplaceAll(line, "\t", "    "))
	}
	return spaced
}
