package render

import (
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/report"
)

// What a summary has room for.
const (
	// Up to allInitializers, none is folded. Beyond, a run shows its first shownOfRun.
	allInitializers = 16
	shownOfRun      = 4
	shownSwizzles   = 10
)

func (p *page) initializers(l *report.Launch) {
	all := l.Initializers
	if len(all) == 0 {
		p.heading("Initializers", "none: no +load method and no C initializer")
		return
	}
	p.heading("Initializers", phrases(
		some(l.Totals.LoadMethods, "+load method"), some(l.Totals.Functions, "C initializer"), "in call order",
	)+when(l.Totals.Instructions > 0, "; "+count(l.Totals.Instructions, "instruction")))

	notable := notableIn(l)
	var rows [][]span
	for start := 0; start < len(all); {
		end := start + runLength(all[start:])
		limit := end - start
		if len(all) > allInitializers {
			limit = p.shown(limit, shownOfRun)
		}
		image := all[start].Image
		if start > 0 && all[start-1].Image == image {
			image = ""
		}
		for i := start; i < end; {
			next := i
			for next >= start+limit && next < end && !notable(all[next]) {
				next++
			}
			if next-i > 1 {
				rows, i = append(rows, foldedRow(all[i:next])), next
			} else {
				rows, i = append(rows, initializerRow(i+1, when(i == start, image), all[i])), i+1
			}
		}
		start = end
	}
	p.table(2, "rllrl", rows)
}

// runLength counts the initializers that have the first one's image and kind.
func runLength(all []report.Initializer) (n int) {
	for n < len(all) && all[n].Image == all[0].Image && all[n].Kind == all[0].Kind {
		n++
	}
	return n
}

// notableIn tells the initializers that a summary never folds: those that failed,
// that swizzle, or that are a tenth of the whole cost.
func notableIn(l *report.Launch) func(report.Initializer) bool {
	swizzlers := map[string]bool{}
	for _, s := range l.Swizzles {
		swizzlers[s.By] = true
	}
	return func(i report.Initializer) bool {
		return i.Outcome == event.Stopped || i.Outcome == event.Crashed || swizzlers[i.Name] || i.Instructions > l.Totals.Instructions/10
	}
}

func initializerRow(position int, image string, i report.Initializer) []span {
	row := []span{faint.of(number(position)), cyan.of(image), plain.of(i.Name)}
	if i.Outcome == event.NotRun {
		return row
	}
	row = append(row, faint.of(number(i.Instructions)))
	outcome := string(i.Outcome) + when(i.Cause != "", ": "+i.Cause)
	switch i.Outcome {
	case event.Crashed:
		return append(row, red.of(outcome))
	case event.Stopped:
		return append(row, yellow.of(outcome))
	case event.Partial:
		return append(row, faint.of(outcome))
	}
	return row
}

func foldedRow(run []report.Initializer) []span {
	noun := "more C initializer"
	if run[0].Kind == event.Load {
		noun = "more +load method"
	}
	row := []span{{}, {}, faint.of("… " + count(len(run), noun))}
	var instructions uint64
	for _, i := range run {
		instructions += i.Instructions
	}
	if instructions > 0 {
		row = append(row, faint.of(number(instructions)))
	}
	return row
}

func (p *page) swizzles(l *report.Launch) {
	if len(l.Swizzles) == 0 {
		return
	}
	p.heading("Swizzles", count(len(l.Swizzles), "method")+" given another implementation, in order")
	n := p.shown(len(l.Swizzles), shownSwizzles)
	var rows [][]span
	for _, s := range l.Swizzles[:n] {
		rows = append(rows, []span{plain.of(s.Method), faint.of(when(s.By != "", "by "+s.By+" in "+s.Image))})
	}
	if n < len(l.Swizzles) {
		rows = append(rows, []span{faint.of("… and " + number(len(l.Swizzles)-n) + " more")})
	}
	p.table(2, "ll", rows)
}
