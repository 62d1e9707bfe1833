package render

import (
	"slices"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/report"
)

// What a summary has room for. A run is the initializers of one image and kind.
const (
	shownInitializers = 16
	shownOfRun        = 4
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

	var rows [][]span
	if l.Totals.Instructions > 0 {
		rows = append(rows, []span{{}, {}, {}, faint.of("instructions")})
	}
	shown, image := p.initializersShown(l), ""
	for i := 0; i < len(all); {
		next := i
		for next < len(all) && !shown[next] {
			next++
		}
		if next-i > 1 {
			rows, i, p.folded = append(rows, foldedRow(all[i:next], image)), next, true
			continue
		}
		rows = append(rows, initializerRow(i+1, when(all[i].Image != image, all[i].Image), all[i]))
		image, i = all[i].Image, i+1
	}
	p.table(2, "rllrl", rows)
}

// initializersShown shares a summary's room among the runs. If there are too many
// even for one line each, the first and the last get it.
func (p *page) initializersShown(l *report.Launch) []bool {
	all := l.Initializers
	if p.Verbose || len(all) <= shownInitializers {
		return slices.Repeat([]bool{true}, len(all))
	}
	var runs []int
	for i := range all {
		if i == 0 || all[i].Image != all[i-1].Image || all[i].Kind != all[i-1].Kind {
			runs = append(runs, i)
		}
	}
	shown, notable := make([]bool, len(all)), notableIn(l)
	share := min(max(shownInitializers/len(runs), 1), shownOfRun)
	for n, start := range runs {
		if fromEnd := len(runs) - n; len(runs) <= shownInitializers || n < shownOfRun || fromEnd <= shownOfRun {
			for i := start; i < min(start+share, len(all)); i++ {
				shown[i] = true
			}
		}
	}
	for i := range all {
		shown[i] = shown[i] || notable(all[i])
	}
	return shown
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
	row := []span{faint.of(number(position)), cyan.of(image), plain.of(i.Name + from(i.Origin))}
	if i.Outcome == event.NotRun && i.Cause == "" {
		return row
	}
	row = append(row, faint.of(number(i.Instructions)))
	outcome := string(i.Outcome) + when(i.Cause != "", ": "+i.Cause)
	switch i.Outcome {
	case event.Crashed:
		return append(row, red.of(outcome))
	case event.Stopped, event.NotRun:
		return append(row, yellow.of(outcome))
	case event.Partial:
		return append(row, faint.of(outcome))
	}
	return row
}

// foldedRow stands for initializers that follow one of an image.
func foldedRow(folded []report.Initializer, image string) []span {
	var instructions uint64
	loads, images := 0, map[string]bool{}
	for _, i := range folded {
		instructions += i.Instructions
		images[i.Image] = true
		if i.Kind == event.Load {
			loads++
		}
	}
	text := phrases(some(loads, "more +load method"), some(len(folded)-loads, "more C initializer"))
	if len(images) > 1 || !images[image] {
		text += " in " + count(len(images), "image")
	}
	row := []span{{}, {}, faint.of("… " + text)}
	if instructions > 0 {
		row = append(row, faint.of(number(instructions)))
	}
	return row
}
