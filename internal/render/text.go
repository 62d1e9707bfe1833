package render

import (
	"io"
	"slices"

	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/report"
)

// Text writes what happens before main, for a person. Each section's heading
// carries its gist, so that the headings alone are the summary.
func Text(w io.Writer, r *report.Report, style Style) error {
	return write(w, r, style, func(p *page, l *report.Launch) {
		p.findings(l)
		p.images(l)
		p.classes(l)
		p.initializers(l)
		p.later(l)
		p.effects(l)
		p.swizzles(l)
		p.notChecked(l)
	})
}

// Findings is Text with only the findings, and what was not checked.
func Findings(w io.Writer, r *report.Report, style Style) error {
	return write(w, r, style, func(p *page, l *report.Launch) {
		p.findings(l)
		p.notChecked(l)
	})
}

func write(w io.Writer, r *report.Report, style Style, sections func(*page, *report.Launch)) error {
	p := newPage(w, style)
	for i, l := range r.Launches {
		p.separate(i)
		p.title(l)
		sections(p, l)
	}
	if len(r.Launches) > 1 {
		p.verdicts(r)
	}
	return p.finish()
}

func (p *page) title(l *report.Launch) {
	system := l.Platform
	if platform, err := macho.ParsePlatform(l.Platform); err == nil {
		system = platform.Title()
	}
	p.prose(0, bold.of(l.Root), plain.of("  "+phrases(
		l.Arch,
		system+when(l.MinOS != "", " "+l.MinOS+" or later"),
		when(l.OSVersion != "", "launched on "+l.OSVersion),
		when(l.Hosted, "linked into an empty app"),
	)))
	for _, note := range l.Notes {
		p.prose(2, faint.of("note: "), plain.of(note))
	}
}

// verdicts ends a report of several launches, whose first have scrolled away.
func (p *page) verdicts(r *report.Report) {
	p.line(0)
	p.heading("Launches", number(len(r.Launches)))
	var rows [][]span
	for _, l := range r.Launches {
		rows = append(rows, []span{plain.of(l.Root), tally(l)})
	}
	p.table(2, "ll", rows)
}

func tally(l *report.Launch) span {
	errors, warnings := l.Count(report.Error), l.Count(report.Warning)
	text := phrases(some(errors, "error"), some(warnings, "warning"), some(l.Count(report.Note), "note"))
	accepted := when(len(l.Accepted) > 0, " ("+number(len(l.Accepted))+" accepted by the baseline)")
	switch {
	case errors > 0:
		return red.of(text + accepted)
	case warnings > 0:
		return yellow.of(text + accepted)
	case text == "":
		return green.of("none" + when(accepted != "", " new") + accepted)
	}
	return plain.of(text + accepted)
}

// What a summary has room for. Errors and warnings are never folded.
const (
	shownNotes   = 3
	shownDetails = 4
)

func (p *page) findings(l *report.Launch) {
	p.line(0)
	p.line(0, bold.of("Findings"), plain.of("  "), tally(l))
	findings := slices.Clone(l.Findings)
	slices.SortStableFunc(findings, func(a, b report.Finding) int { return b.Severity.Rank() - a.Severity.Rank() })
	notes := l.Count(report.Note)
	hidden := notes - p.shown(notes, shownNotes)
	for _, f := range findings[:len(findings)-hidden] {
		p.finding(f)
	}
	if hidden > 0 {
		p.line(2, faint.of("… and "+count(hidden, "more note")))
	}
	if p.Verbose && len(l.Accepted) > 0 {
		p.heading("Accepted by the baseline", number(len(l.Accepted)))
		for _, f := range l.Accepted {
			p.finding(f)
		}
	}
}

func (p *page) finding(f report.Finding) {
	color := cyan
	switch f.Severity {
	case report.Error:
		color = red
	case report.Warning:
		color = yellow
	}
	p.line(2, color.of(string(f.Severity)), plain.of(": "), bold.of(f.Rule))
	p.prose(4, span{}, plain.of(f.Message))
	p.details(6, f.Details)
	p.putRemarks(4, f)
}

func (p *page) details(indent int, details []string) {
	n := p.shown(len(details), shownDetails)
	for _, detail := range details[:n] {
		p.pad(indent)
		p.wrap(indent+2, max(p.Width-indent-2, minRoom), plain.of(detail))
		p.line(0)
	}
	if n < len(details) {
		p.line(indent, faint.of(more(len(details)-n)))
	}
}

func (p *page) putRemarks(indent int, f report.Finding) {
	for _, remark := range p.remarks(f) {
		p.prose(indent, remark.ink.of(remark.label), plain.of(remark.text))
	}
}

func (p *page) notChecked(l *report.Launch) {
	if len(l.NotChecked) == 0 {
		return
	}
	p.heading("Not checked", "")
	for _, item := range l.NotChecked {
		p.prose(2, plain.of("- "), plain.of(item.What+": "+item.Why+"."))
		if p.Verbose {
			for _, subject := range item.Subjects {
				p.line(6, faint.of(subject))
			}
		}
	}
}
