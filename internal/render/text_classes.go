package render

import (
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/report"
)

// What a summary has room for.
const (
	shownClassNames = 3
	shownSlides     = 3
)

func (p *page) classes(l *report.Launch) {
	// Classes that were made at run time are in no image's count.
	realized, created := 0, 0
	for _, c := range l.Realized {
		switch {
		case c.System:
		case c.Image == "":
			created++
		default:
			realized++
		}
	}
	gist := number(realized) + " of " + number(l.Totals.Classes) + " realized before main"
	if lazy := l.Totals.Classes - realized; l.Totals.Classes == 0 {
		gist = "none outside the system"
	} else if lazy > 0 {
		gist += "; " + number(lazy) + when(lazy == 1, " stays") + when(lazy > 1, " stay") + " lazy"
	}
	p.heading("Classes", gist+when(created > 0, "; "+number(created)+" made at run time"))
	if p.Verbose {
		p.everyClass(l)
	} else {
		p.classesByReason(l)
	}
	p.slides(l)
}

func (p *page) classesByReason(l *report.Launch) {
	names := map[event.Reason][]string{}
	var extended []string
	for _, c := range l.Realized {
		if !c.System {
			names[c.Reason] = append(names[c.Reason], c.Class)
		} else if c.Reason == event.CategoryLoad {
			extended = append(extended, c.Class)
		}
	}
	var rows [][]span
	add := func(amount, why string, classes []string) {
		if len(classes) > 0 {
			rows = append(rows, []span{plain.of(amount + number(len(classes))), plain.of(why), faint.of(p.list(classes, shownClassNames))})
		}
	}
	add("", "non-lazy, usually for a +load", names[event.NonLazy])
	add("", "superclass of another", names[event.Superclass])
	add("", "extended by a category with +load", names[event.CategoryLoad])
	add("", "sent a message by an initializer", names[event.Message])
	add("", "used through the runtime's API", names[event.API])
	add("+", "system, for a category with +load", extended)
	p.table(2, "rll", rows)
}

func (p *page) everyClass(l *report.Launch) {
	rows := make([][]span, 0, len(l.Realized))
	for _, c := range l.Realized {
		color := plain
		if c.System {
			color = faint
		}
		why := string(c.Reason) + when(c.For != "", " of "+c.For)
		rows = append(rows, []span{color.of(c.Class), faint.of(c.Image + from(c.Origin)), color.of(phrases(
			why, when(c.By != "" && c.For == "", "in "+c.By), when(c.Assumed, "assumed (Swift)"), when(c.OffsetsAssumed, "ivar offsets assumed"),
		))})
	}
	p.table(2, "lll", rows)
}

func (p *page) slides(l *report.Launch) {
	var slid []report.Realized
	for _, c := range l.Realized {
		if c.Slide != nil && len(c.Slide.Ivars) > 0 {
			slid = append(slid, c)
		}
	}
	n := p.shown(len(slid), shownSlides)
	for _, c := range slid[:n] {
		s := c.Slide
		p.prose(2, span{}, plain.of(c.Class+"'s ivars slid by "+count(s.Distance, "byte")+": "+c.Superclass+" takes "+
			when(c.OffsetsAssumed, "at least ")+number(s.SuperclassIs)+", and the compiler knew of "+number(s.SuperclassWas)+"."))
		if p.Verbose {
			var rows [][]span
			for _, ivar := range s.Ivars {
				rows = append(rows, []span{plain.of(ivar.Name), plain.of(number(ivar.From)), faint.of("→"), plain.of(number(ivar.To))})
			}
			p.table(4, "lrlr", rows)
		}
	}
	if n < len(slid) {
		p.line(2, faint.of("… and those of "+count(len(slid)-n, "more class")))
	}
}
