package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/premain-go/premain/internal/dump"
	"github.com/premain-go/premain/internal/explain"
	"github.com/premain-go/premain/internal/render/header"
	"github.com/premain-go/premain/internal/report"
)

// Explanation writes what is known of a class or a method.
func Explanation(w io.Writer, e *explain.Explanation, style Style) error {
	p := newPage(w, style)
	for i, l := range e.Launches {
		p.separate(i)
		if len(e.Launches) > 1 || len(l.SameIn) > 0 {
			p.prose(0, faint.of("In "), plain.of(strings.Join(append([]string{l.Root}, l.SameIn...), ", ")))
			p.line(0)
		}
		x := explained{p, l, header.NewPrinter(&dump.Image{Arch: l.Arch, Platform: l.Platform})}
		x.duplicates()
		for i, c := range l.Classes {
			x.separate(i)
			x.class(c, i > 0)
		}
		for i, lookup := range l.Lookups {
			x.separate(i)
			x.lookup(lookup)
		}
	}
	return p.finish()
}

// explained is a page about one launch.
type explained struct {
	*page
	launch  *explain.Launch
	printer header.Printer
}

// fact is a labelled line under a title, if there is anything to say.
func (x explained) fact(label string, text span) {
	if text.text != "" {
		x.prose(2, faint.of(fmt.Sprintf("%-13s", label)), text)
	}
}

func named(m explain.MethodRef) string { return m.Name + inImage(m.Image) }

func hexAddress(address uint64) string { return when(address != 0, fmt.Sprintf("%#x", address)) }

func (x explained) unreadable(problems []string) {
	if len(problems) > 0 {
		x.heading("Unreadable", "")
	}
	for _, problem := range problems {
		x.prose(2, span{}, red.of(problem))
	}
}

func (x explained) lookup(l *explain.Lookup) {
	var receiver explain.Ref
	if len(l.Path) > 0 {
		receiver = l.Path[0].Ref
	}
	x.line(0, bold.of(l.Method), plain.of(when(len(x.launch.Lookups) > 1 && receiver.Image != "", "  sent to the class in "+receiver.Image)))
	if l.Winner == nil {
		x.fact("Runs", yellow.of(when(len(l.Unseen) > 0, "unknown: nothing here implements it, but "+strings.Join(l.Unseen, " or ")+" may")+
			when(len(l.Unseen) == 0, "nothing: the message is forwarded, and is fatal unless the class resolves or forwards it")))
	} else {
		x.winner(l)
	}

	x.heading("Lookup", "the first method found wins")
	var rows [][]span
	found := false
	for _, step := range l.Path {
		cells := []span{plain.of(step.Name + when(step.Meta, " (meta)"))}
		if len(step.Methods) == 0 {
			rows = append(rows, append(cells, faint.of("-"), faint.of(emptyStep(step, found))))
		}
		for i := range step.Methods {
			m := &step.Methods[i]
			rows = append(rows, append(cells, verdictOf(m, found), plain.of(m.Name), faint.of(phrases(m.Image, sourceOf(m), hexAddress(m.Address)))))
			cells, found = []span{{}}, true
		}
	}
	x.table(2, "llll", rows)
	x.hooksOf(l)
	x.unreadable(l.Unreadable)
}

func (x explained) winner(l *explain.Lookup) {
	m := l.Winner
	if m.Now == nil || m.Source == explain.Added && m.Now.Name == m.Name {
		x.fact("Runs", green.of(m.Name+inImage(m.Image)+when(m.Source == explain.Assumed, ", which is Apple's")))
	} else {
		x.fact("Runs", green.of(m.Now.Name+inImage(m.Now.Image)))
		x.fact("Found as", plain.of(m.Name+inImage(m.Image)+when(m.Source != explain.Added, ", whose code was replaced at run time")+
			when(m.Source == explain.Added, ", which was added at run time"+when(m.AddedBy != "", " by "+m.AddedBy))))
	}
	if m.Types != "" {
		x.fact("Declared", plain.of(x.printer.Method(&dump.Method{Entry: dump.Entry{Name: m.Selector, Class: m.Name[0] == '+'}, Types: m.Types})))
	}
	for _, step := range l.Path {
		for _, loser := range step.Methods {
			if loser.ShadowedBy != nil && loser.Types != "" && m.Types != "" && loser.Types != m.Types {
				x.fact("Types differ", yellow.of(loser.Name+" has "+loser.Types+", and the winner "+m.Types))
			}
		}
	}
	if len(l.Unseen) > 0 {
		x.fact("Unless", plain.of(strings.Join(l.Unseen, " or ")+" overrides it, which only a device can tell"))
	}
	if m.IsLoad() {
		x.fact("At launch", plain.of("the runtime calls each +load directly, a class's before its categories', so none is lost"))
	}
}

func emptyStep(step explain.Step, found bool) string {
	if step.IsOpaque() && !found {
		return "not known"
	}
	return when(found, "not reached") + when(!found, "not here")
}

func verdictOf(m *explain.Method, found bool) span {
	switch {
	case !found:
		return green.of("wins")
	case m.ShadowedBy != nil:
		return yellow.of("shadowed")
	case m.IsLoad():
		return faint.of("loses")
	}
	return faint.of("overridden")
}

func sourceOf(m *explain.Method) string {
	return phrases(when(m.Source == explain.Assumed, "Apple's"), when(m.Source == explain.Added, "added at run time"),
		when(m.Now != nil && m.Source != explain.Added, "swizzled"))
}

func (x explained) hooksOf(l *explain.Lookup) {
	switch {
	case !x.launch.Executed:
		x.heading("Hooks", "not known, since no initializer was run")
		return
	case len(l.Swizzles) == 0:
		x.heading("Hooks", "none")
		return
	case l.Hook == nil:
		x.heading("Hooks", "none on the winner")
	default:
		x.heading("Hooks", "in call order")
		var history []*report.Swizzle
		for i := range l.Swizzles {
			if l.Swizzles[i].Method == l.Hook.Method {
				history = append(history, &l.Swizzles[i])
			}
		}
		x.hook(*l.Hook, history)
	}
	x.heading("Swizzles", "in the order made")
	for _, s := range l.Swizzles {
		did := "gave " + s.Method + " the code of " + s.New.Name
		if s.How == report.Exchange {
			did = "exchanged " + s.Method + " and " + s.Alias
		}
		x.prose(2, span{}, plain.of(phrases(s.By+inImage(s.Image)+" "+did, when(s.Undoes > 0, "undoing an earlier swizzle"), s.Assumed)))
	}
}
