package render

import (
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/explain"
)

// What a summary has room for.
const (
	shownRelatives = 8
	shownMethods   = 25
	shownLists     = 20
)

func (x explained) duplicates() {
	classes := x.launch.Classes
	if len(classes) < 2 {
		return
	}
	var images []string
	for _, c := range classes {
		images = append(images, c.Image+when(c.Member != "", "("+c.Member+")"))
	}
	why := "the runtime reads that image first"
	if classes[0].Kind == explain.System || classes[0].Kind == explain.Builtin {
		why = "the system's classes come first"
	}
	x.prose(0, span{}, yellow.of(classes[0].Name+" is defined "+number(len(classes))+" times: in "+strings.Join(images, ", ")+"."))
	x.prose(0, span{}, plain.of("The one in "+images[0]+" wins the name, because "+why+". Code that was linked to another still uses that one."))
	x.line(0)
}

func (x explained) class(c *explain.Class, lostName bool) {
	x.prose(0, bold.of(c.Name), plain.of("  "+kindOf(c.Ref)+when(lostName, ", which loses the name")))
	x.fact("Defined in", plain.of(phrases(c.Path, c.Member, when(c.Address != 0, "at "+hexAddress(c.Address)))))
	x.fact("Runtime name", plain.of(c.RuntimeName))
	if c.Realization != nil {
		x.fact("From", plain.of(c.Realization.Origin.Owner()))
	}
	x.fact("Created by", plain.of(c.CreatedBy))
	switch {
	case c.Kind == explain.Absent && c.Swift:
		x.fact("Realized", plain.of("by the Swift runtime, on first use; its categories wait until then"))
	case c.Kind == explain.Absent:
		x.fact("Realized", yellow.of("never: the class is nil, so the runtime ignores its categories"))
	case c.MissingSuperclass != "":
		x.fact("Realized", yellow.of("never: "+c.MissingSuperclass+" is absent, so this class is nil, and loses its categories and +load"))
	default:
		x.state(c)
	}
	x.fact("Adopts", plain.of(x.list(c.Protocols, shownRelatives)))
	x.fact("Subclasses", plain.of(x.list(c.Subclasses, shownRelatives)))

	if c.Kind != explain.Absent && c.MissingSuperclass == "" {
		x.hierarchy(c)
		x.structures(c)
	}
	x.ivars(c)
	x.methodLists("Instance methods", "-", c, &c.Instance)
	x.methodLists("Class methods", "+", c, &c.Class)
	if len(c.Hooks) > 0 {
		x.heading("Hooks", "in call order")
		for _, hook := range c.Hooks[:x.shown(len(c.Hooks), shownHooks)] {
			x.hook(hook, nil)
		}
	}
	x.unreadable(c.Unreadable)
}

func kindOf(class explain.Ref) string {
	switch class.Kind {
	case explain.Created:
		return "class made at run time"
	case explain.Builtin:
		return "system class" + inImage(class.Image) + ", as premain implements it"
	case explain.System:
		return "system class" + inImage(class.Image) + ": a placeholder, with only what the app adds to it"
	case explain.Missing:
		return "placeholder for a class that " + when(class.Image != "", class.Image+" should supply") + when(class.Image == "", "no loaded image defines")
	case explain.Absent:
		return when(class.Swift, "Swift class stub") + when(!class.Swift, "weak-linked class that is absent") + ", known by its categories"
	}
	return when(class.Swift, "Swift ") + "class" + inImage(class.Image)
}

func (x explained) state(c *explain.Class) {
	switch {
	case c.Realization != nil:
		r := c.Realization
		x.fact("Realized", plain.of("before main, "+whyRealized(c)+when(r.By != "", ", during "+r.By)+" ("+string(r.Reason)+")"+
			when(r.Assumed, "; assumed, since the Swift runtime is absent")))
	case c.IsOpaque():
		x.fact("Realized", plain.of("not by anything that is loaded here"))
	case x.launch.Executed:
		x.fact("Realized", plain.of("not before main: it stays lazy until its first message"))
	default:
		x.fact("Realized", plain.of("not by the launch: it stays lazy until its first message, which an initializer may send"))
	}
	if c.Realized && x.launch.Executed {
		x.fact("Initialized", plain.of(when(c.Initialized, "before main")+when(!c.Initialized, "not yet: +initialize waits for its first message")))
	}
	label := "+load"
	for _, load := range c.Loads[:x.shown(len(c.Loads), shownRelatives)] {
		x.fact(label, plain.of(load.Name+inImage(load.Image)+": initializer "+number(load.Position)+", "+strings.ReplaceAll(string(load.Outcome), "-", " ")))
		label = ""
	}
}

func whyRealized(c *explain.Class) string {
	switch r := c.Realization; r.Reason {
	case event.NonLazy:
		if len(c.Loads) > 0 {
			return "when its image is mapped, because it has a +load"
		}
		return "when its image is mapped, because it is listed as non-lazy"
	case event.Superclass:
		return "as the superclass of " + r.For
	case event.CategoryLoad:
		return "because a category on it has a +load"
	case event.Message:
		return "by its first message"
	}
	return "by a call to the runtime"
}

func (x explained) hierarchy(c *explain.Class) {
	x.heading("Hierarchy", "")
	var rows [][]span
	for _, class := range slices.Concat([]explain.Ref{c.Ref}, c.Superclasses) {
		rows = append(rows, []span{plain.of(class.Name), faint.of(class.Image), faint.of(phrases(
			when(class.Kind == explain.System || class.Kind == explain.Missing, "placeholder"),
			when(class.Realized, "realized"), when(!class.Realized && !class.IsOpaque(), "lazy"),
		))})
	}
	x.table(2, "lll", rows)
	var chain []string
	var rootMeta string
	for i, class := range c.Metaclasses {
		if chain = append(chain, class.Name+when(class.Meta, " (meta)")); !class.Meta && i > 0 {
			rootMeta = chain[i-1]
		}
	}
	x.fact("Metaclasses", plain.of(strings.Join(chain, " → ")+when(rootMeta != "", "; the isa of each metaclass is "+rootMeta)))
}

func (x explained) structures(c *explain.Class) {
	if c.Instance.RO == nil || c.Class.RO == nil {
		return
	}
	x.heading("Structures", "")
	var rows [][]span
	for i, side := range [...]*explain.Side{&c.Instance, &c.Class} {
		ro := side.RO
		contents := phrases(some(ro.Methods, "method"), some(ro.Ivars, "ivar"), some(ro.Properties, "property"), some(ro.Protocols, "protocol"))
		rw, rwe := faint.of("none until it is realized"), faint.of("none: its lists are still those of ro")
		if side.RW != nil {
			rw = plain.of(strings.Join(side.RW.Flags, ", "))
		} else if slices.ContainsFunc(side.Lists, func(l explain.List) bool { return l.Source == explain.Category }) {
			rwe = faint.of("none yet: it comes when the waiting categories are attached")
		}
		if e := side.RWE; e != nil {
			rwe = plain.of(phrases(count(e.MethodLists, "method list"), some(e.PropertyLists, "property list"), some(e.ProtocolLists, "protocol list")))
		}
		rows = append(rows,
			[]span{plain.of([...]string{"class", "metaclass"}[i]), faint.of("ro"), plain.of(when(contents == "", "empty") + contents + when(len(ro.Flags) > 0, "; ") + strings.Join(ro.Flags, ", "))},
			[]span{{}, faint.of("rw"), rw}, []span{{}, faint.of("rwe"), rwe})
	}
	x.table(2, "lll", rows)
}

func (x explained) ivars(c *explain.Class) {
	l := &c.Layout
	if len(l.Ivars) == 0 {
		return
	}
	gist := "no slide"
	if l.Slide > 0 {
		gist = when(c.Realized, "slid") + when(!c.Realized, "will slide") + " by " + count(l.Slide, "byte") + ": the superclass takes " +
			number(l.SuperclassSize) + ", and the compiler knew of " + number(l.Start)
	}
	x.heading("Ivars", gist+"; an instance takes "+count(l.Size, "byte"))
	rows := [][]span{{faint.of("compiled"), faint.of("at run time"), faint.of("size")}}
	for _, ivar := range l.Ivars {
		rows = append(rows, []span{plain.of(number(ivar.Compiled)), plain.of(number(ivar.Offset)), faint.of(number(ivar.Size)), plain.of(x.printer.Ivar(ivar.Name, ivar.Type))})
	}
	x.table(2, "rrrl", rows)
	if l.AssumedBecause != "" {
		x.prose(2, span{}, faint.of("These offsets are assumed: the size of "+l.AssumedBecause+" on a device is not known."))
	}
}

func (x explained) methodLists(title, sign string, c *explain.Class, side *explain.Side) {
	if len(side.Lists) == 0 {
		return
	}
	x.heading(title, "in lookup order"+when(c.IsOpaque() && c.Kind != explain.Builtin, ", before those that it has on a device"))
	shown := x.shown(len(side.Lists), shownLists)
	for i, list := range side.Lists {
		if i >= shown && !slices.ContainsFunc(list.Methods, isNotable) {
			continue
		}
		x.line(2, plain.of(number(i+1)+". "+listTitle(c, list)), faint.of("  "+phrases(count(len(list.Methods), "method"),
			when(list.Source == explain.Category && !c.Realized, "waiting to be attached"))))
		var rows [][]span
		room := x.shown(len(list.Methods), shownMethods)
		for j, m := range list.Methods {
			if j < room || isNotable(m) {
				rows = append(rows, []span{plain.of(sign + m.Selector), fateOf(&m)})
			}
		}
		x.table(5, "ll", rows)
		if left := len(list.Methods) - len(rows); left > 0 {
			x.line(5, faint.of(more(left)))
		}
	}
	if shown < len(side.Lists) {
		x.line(2, faint.of("… of "+count(len(side.Lists), "list")+" in all"))
	}
}

func isNotable(m explain.Method) bool {
	return m.ShadowedBy != nil || len(m.Shadows) > 0 || m.Now != nil
}

func listTitle(c *explain.Class, list explain.List) string {
	switch list.Source {
	case explain.Category:
		return c.Name + "(" + list.Category + ")" + inImage(list.Image)
	case explain.Added:
		return "Added at run time"
	case explain.Assumed:
		return "Apple's, as far as the launch used them"
	}
	return c.Name + " itself" + when(list.Image != "", ", in "+list.Image)
}

func fateOf(m *explain.Method) span {
	if m.ShadowedBy != nil {
		return yellow.of("shadowed by " + named(*m.ShadowedBy))
	}
	var fate []string
	if m.Now != nil {
		fate = append(fate, when(m.Source != explain.Added, "now ")+"runs "+m.Now.Name+inImage(m.Now.Image), when(m.AddedBy != "", "added by "+m.AddedBy))
	}
	for _, loser := range m.Shadows {
		fate = append(fate, "shadows "+named(loser))
	}
	switch {
	case len(fate) > 0:
		return cyan.of(phrases(fate...))
	case m.Overrides != nil:
		return faint.of("overrides " + m.Overrides.Name)
	}
	return span{}
}
