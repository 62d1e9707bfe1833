package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/diff"
	"github.com/premain-go/premain/internal/report"
)

// What a summary of changes has room for. New errors and warnings are never folded.
const (
	shownChanges      = 12
	shownMildFindings = 5
	shownCosts        = 5
)

// Diff writes what changed, for a person. It writes nothing if nothing did.
func Diff(w io.Writer, d *diff.Difference, style Style) error {
	if d.Empty() {
		return nil
	}
	p := newPage(w, style)
	for i, l := range d.Launches {
		p.separate(i)
		p.line(0, bold.of(rootsOf(l)), plain.of(when(l.Change != diff.Changed, "  "+string(l.Change))))
		for _, section := range changeSections(l) {
			p.heading(section.title, section.gist)
			section.write(p, 2)
		}
		if len(l.Cost)+len(l.InitializerCost) > 0 {
			p.heading("Cost", "")
			p.table(2, "lrlrrr", slices.Concat(costRows(l.Cost), p.initializerCostRows(l)))
		}
	}
	if len(d.Notes) > 0 {
		p.heading("Not compared", "")
		for _, note := range d.Notes {
			p.prose(2, plain.of("- "), plain.of(note+"."))
		}
	}
	return p.finish()
}

func rootsOf(l *diff.Launch) string {
	if l.Change == diff.Changed && l.Old != l.New {
		return l.Old + " → " + l.New
	}
	return cmp.Or(l.New, l.Old)
}

// changeSection is a list of changes. Each of its lines begins with a mark or with spaces.
type changeSection struct {
	title, gist string
	write       func(p *page, indent int)
}

func changeSections(l *diff.Launch) (sections []changeSection) {
	list := func(title string, changes []diff.Change) {
		kinds := make([]diff.Kind, len(changes))
		for i, change := range changes {
			kinds[i] = change.Change
		}
		if len(changes) > 0 {
			sections = append(sections, changeSection{title, gistOf(kinds), func(p *page, indent int) { p.changes(indent, changes) }})
		}
	}
	list("Target", l.Target)
	if len(l.Findings) > 0 {
		kinds := make([]diff.Kind, len(l.Findings))
		for i, f := range l.Findings {
			kinds[i] = f.Change
		}
		sections = append(sections, changeSection{"Findings", gistOf(kinds), func(p *page, indent int) { p.changedFindings(indent, l.Findings) }})
	}
	list("Winners", l.Winners)
	list("Images", l.Images)
	list("Initializers", l.Initializers)
	list("Classes realized before main", l.Realized)
	list("Swizzles", l.Swizzles)
	return sections
}

func changeKinds() []diff.Kind {
	return []diff.Kind{diff.Added, diff.Removed, diff.Moved, diff.Changed}
}

// gistOf is such as "2 added, 1 moved".
func gistOf(kinds []diff.Kind) string {
	counts := map[diff.Kind]int{}
	for _, kind := range kinds {
		counts[kind]++
	}
	var parts []string
	for _, kind := range changeKinds() {
		parts = append(parts, when(counts[kind] > 0, number(counts[kind])+" "+string(kind)))
	}
	return phrases(parts...)
}

// markOf is as in a context diff, which GitHub colours.
func markOf(kind diff.Kind) span {
	switch kind {
	case diff.Added:
		return green.of("+")
	case diff.Removed:
		return red.of("-")
	}
	return yellow.of("!")
}

// changes folds each kind by itself, so that many additions hide no removal.
func (p *page) changes(indent int, changes []diff.Change) {
	var rows [][]span
	for _, kind := range changeKinds() {
		some := slices.DeleteFunc(slices.Clone(changes), func(c diff.Change) bool { return c.Change != kind })
		n := p.shown(len(some), shownChanges)
		for _, c := range some[:n] {
			detail := c.Detail
			if kind == diff.Changed {
				detail += when(detail != "", ": ") + c.Old + " → " + c.New
			}
			rows = append(rows, []span{markOf(kind), plain.of(c.Name), cyan.of(c.Image + from(c.Origin)), faint.of(detail)})
		}
		if n < len(some) {
			rows = append(rows, []span{markOf(kind), faint.of(more(len(some) - n))})
		}
	}
	p.table(indent, "llll", rows)
}

func (p *page) changedFindings(indent int, findings []diff.Finding) {
	isMild := func(f diff.Finding) bool { return f.Change == diff.Removed || f.Severity == report.Note }
	grave := slices.DeleteFunc(slices.Clone(findings), isMild)
	mild := slices.DeleteFunc(slices.Clone(findings), func(f diff.Finding) bool { return !isMild(f) })
	n := p.shown(len(mild), shownMildFindings)
	for _, f := range slices.Concat(grave, mild[:n]) {
		p.line(indent, markOf(f.Change), plain.of("  "+when(f.OldSeverity != "", string(f.OldSeverity)+" → ")+string(f.Severity)+": "), bold.of(f.Rule))
		p.changedFinding(indent+5, f)
	}
	if n < len(mild) {
		p.line(indent+3, faint.of(more(len(mild)-n)))
	}
}

func (p *page) changedFinding(indent int, f diff.Finding) {
	only := p.list(f.Only, annotatedSubjects) + "."
	switch {
	case f.Change == diff.Removed && len(f.Only) > 0:
		p.prose(indent, plain.of("No longer, in "+strings.Join(f.Images, " and ")+": "), plain.of(only))
	case f.Change == diff.Removed:
		p.prose(indent, span{}, faint.of(f.Message))
	default:
		p.prose(indent, span{}, plain.of(f.Message))
		if len(f.Only) > 0 {
			p.prose(indent, yellow.of("New: "), plain.of(only))
		} else {
			p.details(indent+2, f.Details)
		}
		p.putRemarks(indent, f.Finding)
	}
}

func costRows(costs []diff.Cost) (rows [][]span) {
	for _, c := range costs {
		delta, percent := growthOf(c)
		color := green
		if c.New > c.Old {
			color = yellow
		}
		rows = append(rows, []span{plain.of(c.Name), faint.of(number(c.Old)), faint.of("→"), plain.of(number(c.New)), color.of(delta), faint.of(percent)})
	}
	return rows
}

// initializerCostRows follow the total of instructions, which is the last.
func (p *page) initializerCostRows(l *diff.Launch) [][]span {
	n := p.shown(len(l.InitializerCost), shownCosts)
	rows := costRows(l.InitializerCost[:n])
	for _, row := range rows {
		row[0].text = "  in " + row[0].text
	}
	if n < len(l.InitializerCost) {
		rows = append(rows, []span{faint.of("  … and in " + number(len(l.InitializerCost)-n) + " more")})
	}
	return rows
}

// growthOf is such as "+1,200" and "+8%".
func growthOf(c diff.Cost) (delta, percent string) {
	sign := "+"
	if c.New < c.Old {
		sign = "-"
	}
	if share := 100 * float64(c.Size()) / float64(c.Old); c.Old > 0 && share >= 0.5 {
		percent = fmt.Sprintf("%s%s%%", sign, number(uint64(share+0.5)))
	}
	return sign + number(c.Size()), percent
}
