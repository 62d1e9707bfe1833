package render

import (
	"github.com/premain-go/premain/internal/report"
)

const shownHooks = 12

// swizzles shows each hooked method with its chain.
func (p *page) swizzles(l *report.Launch) {
	if len(l.Hooks) == 0 {
		return
	}
	p.heading("Swizzles", count(len(l.Hooks), "method")+", with "+when(len(l.Hooks) > 1, "the implementations of each")+
		when(len(l.Hooks) == 1, "its implementations")+" in call order")
	history := map[string][]*report.Swizzle{}
	for i := range l.Swizzles {
		history[l.Swizzles[i].Method] = append(history[l.Swizzles[i].Method], &l.Swizzles[i])
	}
	n := p.shown(len(l.Hooks), shownHooks)
	for _, hook := range l.Hooks[:n] {
		p.hook(hook, history[hook.Method])
	}
	if n < len(l.Hooks) {
		p.line(2, faint.of(more(len(l.Hooks)-n)))
	}
}

func (p *page) hook(hook report.Hook, history []*report.Swizzle) {
	p.line(2, bold.of(hook.Method))
	for i, link := range hook.Chain {
		label := faint.of(number(i+1) + " ")
		switch {
		case link.By != "":
			p.prose(4, label, plain.of(link.Name+" in "+link.Image+", put there by "+link.By+when(link.Cmd != "", "; its _cmd is "+link.Cmd)))
		case link.Name == hook.Method:
			p.prose(4, label, faint.of("the original"+when(link.Image != "", ", in "+link.Image)))
		default:
			p.prose(4, label, faint.of("the original, "+link.Name+inImage(link.Image)))
		}
	}
	if len(history) == 0 {
		return
	}
	last := history[len(history)-1]
	if last.Undoes > 0 {
		p.prose(4, yellow.of("undone "), plain.of(last.Old.Name+" was taken out again by "+last.By))
	}
	for _, s := range history {
		if s.Assumed != "" {
			p.prose(4, faint.of("assumed "), faint.of("only "+s.Assumed))
			break
		}
	}
}
