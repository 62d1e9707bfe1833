package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/report"
)

// holder is one side of a class, as a lookup meets it.
type holder struct {
	cls  layout.Class
	side layout.Side
}

// path is what a message searches. Past the root metaclass lies the root class,
// so that a class answers to the root's instance methods too.
func (e *Explainer) path(cls layout.Class, side layout.Side) (path []holder) {
	for _, at := range e.lineage(cls) {
		path = append(path, holder{at, side})
	}
	if n := len(path); side == layout.ClassSide && n > 0 && path[n-1].cls.RO(e.mem).Flags(e.mem)&layout.RORoot != 0 {
		path = append(path, holder{path[n-1].cls, layout.InstanceSide})
	}
	return path
}

// lists are a holder's methods, in lookup order and each list by selector.
func (e *Explainer) lists(h holder, unreadable *[]string) []List {
	lists := []List{}
	try(unreadable, "the method lists", func() {
		ref := e.ref(h.cls)
		for _, source := range e.runtime.MethodSources(h.cls, h.side) {
			try(unreadable, "a method list of "+ref.Name, func() {
				list := e.list(ref, h, source)
				// The runtime makes a list for each call that adds a method.
				if n := len(lists); n > 0 && source.AtRunTime && lists[n-1].Source == list.Source {
					lists[n-1].Methods = append(lists[n-1].Methods, list.Methods...)
				} else if len(list.Methods) > 0 {
					lists = append(lists, list)
				}
			})
		}
	})
	// Stand-ins for Apple's methods are made on demand, but were there first.
	slices.SortStableFunc(lists, func(a, b List) int { return rank(a.Source == Assumed) - rank(b.Source == Assumed) })
	for _, list := range lists {
		slices.SortStableFunc(list.Methods, func(a, b Method) int { return strings.Compare(a.Selector, b.Selector) })
	}
	return lists
}

func rank(last bool) int {
	if last {
		return 1
	}
	return 0
}

func (e *Explainer) list(class Ref, h holder, source objc.MethodSource) List {
	m, owner := e.mem, class.Name
	list := List{Source: Own, Image: class.Image}
	switch {
	case source.Category.Image != nil:
		list = List{Source: Category, Category: strings.Clone(source.Category.Name(m)), Image: e.imageOf(source.Category)}
		owner += "(" + list.Category + ")"
	case source.AtRunTime && source.List.Len(m) > 0 && cmp.Or(e.changes[source.List.At(m, 0)], &change{}).added:
		list = List{Source: Added}
	case source.AtRunTime && class.IsOpaque():
		list.Source = Assumed
	}
	for entry := range source.List.All(m) {
		selector := strings.Clone(entry.Name(m))
		method := Method{Name: h.side.MethodName(owner, selector), Selector: selector, Source: list.Source, Image: list.Image}
		changed := cmp.Or(e.changes[entry], &change{compiled: entry.StoredIMP(m)})
		method.Now, method.isBuiltin = changed.now, !changed.added && e.process.Machine.TrapAt(changed.compiled) != nil
		if list.Source != Assumed {
			method.Types = strings.Clone(entry.Types(m))
		}
		if changed.added {
			method.AddedBy = e.addedBy(h.side.MethodName(e.runtime.Name(h.cls), selector))
		} else {
			method.Address = e.fileAddress(changed.compiled)
		}
		list.Methods = append(list.Methods, method)
	}
	return list
}

func (e *Explainer) addedBy(method string) string {
	for _, runs := range [...][]report.Initializer{e.launch.Initializers, e.launch.Later} {
		for i := range runs {
			if effects := &runs[i].Effects; slices.Contains(effects.Added, method) || slices.Contains(effects.Swizzled, method) {
				return runs[i].Name
			}
		}
	}
	return ""
}

// declared is the method that Apple's headers give a system class, if they do.
func (e *Explainer) declared(h holder, selector string) (Method, bool) {
	class := e.ref(h.cls)
	if known, ok := e.process.System.Index.Class(class.Name); ok && (class.Kind == System || class.Kind == Builtin) {
		method, ok := known.Method(selector, h.side == layout.ClassSide)
		if exact, isExact := method.Selector(); ok && (!isExact || exact == selector) {
			if !class.IsOpaque() {
				// NSObject has it from a category in some framework.
				class.Image = ""
			}
			return Method{Name: h.side.MethodName(class.Name, selector), Selector: selector, Source: Assumed, Image: class.Image}, true
		}
	}
	return Method{}, false
}

// definitions are a holder's methods by selector, each in lookup order.
type definitions struct {
	holder
	lists      []List
	bySelector map[string][]*Method
}

func (e *Explainer) definitions(h holder, unreadable *[]string) definitions {
	lists := e.lists(h, unreadable)
	return definitions{h, lists, bySelector(lists)}
}

func bySelector(lists []List) map[string][]*Method {
	methods := map[string][]*Method{}
	for _, list := range lists {
		for i := range list.Methods {
			methods[list.Methods[i].Selector] = append(methods[list.Methods[i].Selector], &list.Methods[i])
		}
	}
	return methods
}

// of are the methods of a selector, with Apple's own last, and the first marked as hiding the rest.
func (e *Explainer) of(d definitions, selector string) []*Method {
	methods := d.bySelector[selector]
	if !slices.ContainsFunc(methods, func(m *Method) bool { return m.Source == Assumed || m.isBuiltin }) {
		if system, ok := e.declared(d.holder, selector); ok {
			methods = append(slices.Clip(methods), &system)
		}
	}
	shadow(methods)
	return methods
}

func (m *Method) ref() MethodRef { return MethodRef{m.Name, m.Image} }

// IsLoad reports whether the method is a +load.
func (m *Method) IsLoad() bool { return m.Selector == "load" && m.Name[0] == '+' }

// isCalledDirectly reports whether the runtime calls each class's own, with no lookup.
func (m *Method) isCalledDirectly() bool {
	return m.IsLoad() || strings.HasPrefix(m.Selector, ".cxx_")
}

func shadow(methods []*Method) {
	if len(methods) < 2 || methods[0].isCalledDirectly() {
		return
	}
	winner := methods[0].ref()
	methods[0].Shadows = nil
	for _, loser := range methods[1:] {
		methods[0].Shadows, loser.ShadowedBy = append(methods[0].Shadows, loser.ref()), &winner
	}
}

func markShadows(lists []List) {
	for _, methods := range bySelector(lists) {
		shadow(methods)
	}
}

// comparedLists are a class's lists, with what each method hides in the class and above it.
func (e *Explainer) comparedLists(cls layout.Class, side layout.Side, unreadable *[]string) []List {
	own := e.definitions(holder{cls, side}, unreadable)
	var above []definitions
	for _, h := range e.path(cls, side) {
		if h != own.holder {
			above = append(above, e.definitions(h, unreadable))
		}
	}
	for selector := range own.bySelector {
		first := e.of(own, selector)[0]
		for i := 0; i < len(above) && first.Overrides == nil && !first.isCalledDirectly(); i++ {
			if inherited := e.of(above[i], selector); len(inherited) > 0 {
				first.Overrides = new(inherited[0].ref())
			}
		}
	}
	return own.lists
}

// hookOf is the chain of a holder's method, if that was swizzled. Of two classes
// with one name, only that whose method has changed is meant.
func (e *Explainer) hookOf(cls layout.Class, side layout.Side, method *Method) *report.Hook {
	name := side.MethodName(e.runtime.Name(cls), method.Selector)
	for i := range e.launch.Hooks {
		if hook := &e.launch.Hooks[i]; hook.Method == name && method.ShadowedBy == nil && (method.Now != nil || len(hook.Chain) == 1) {
			return hook
		}
	}
	return nil
}

func (e *Explainer) lookUp(answer *Launch, classes []layout.Class, name Name) error {
	var unanswered []*Lookup
	for _, cls := range classes {
		for _, side := range name.sides {
			lookup := e.lookup(cls, side, name.selector)
			if lookup.Winner == nil {
				unanswered = append(unanswered, lookup)
			} else {
				answer.Lookups = append(answer.Lookups, lookup)
			}
		}
	}
	if len(answer.Lookups) > 0 {
		// That one copy of a class has a method and another lacks it is worth seeing.
		if len(name.sides) == 1 {
			answer.Lookups = append(answer.Lookups, unanswered...)
		}
		return nil
	}
	first, suggestions := unanswered[0], e.similarMethods(classes[0], name)
	if len(suggestions) == 0 && len(first.Unseen)+len(first.Unreadable) > 0 {
		answer.Lookups = unanswered[:1]
		return nil
	}
	var searched []string
	for _, step := range first.Path {
		searched = append(searched, step.Name)
	}
	problem := fmt.Sprintf("there is no method %s in %s", first.Method, strings.Join(slices.Compact(searched), ", "))
	if len(first.Unseen) > 0 {
		problem += ", unless it is one of Apple's that is not public"
	}
	return &NotFoundError{Problem: problem, Suggestions: suggestions, hasClass: true}
}

func (e *Explainer) lookup(cls layout.Class, side layout.Side, selector string) *Lookup {
	l := &Lookup{Method: side.MethodName(e.nameOf(cls), selector), Path: []Step{}}
	touched := map[string]bool{}
	for _, h := range e.path(cls, side) {
		found := e.definitions(h, &l.Unreadable)
		step := Step{Ref: e.ref(h.cls), Lists: len(found.lists), Methods: []Method{}}
		step.Meta = h.side == layout.ClassSide
		for _, method := range e.of(found, selector) {
			step.Methods = append(step.Methods, *method)
		}
		switch {
		case l.Winner != nil:
		case len(step.Methods) > 0:
			l.Winner, l.Hook = &step.Methods[0], e.hookOf(h.cls, h.side, &step.Methods[0])
		case step.IsOpaque():
			l.Unseen = append(l.Unseen, step.Name)
		}
		l.Path, touched[h.side.MethodName(e.runtime.Name(h.cls), selector)] = append(l.Path, step), true
	}
	for _, swizzle := range e.launch.Swizzles {
		if touched[swizzle.Method] || touched[swizzle.Alias] {
			l.Swizzles = append(l.Swizzles, swizzle)
		}
	}
	return l
}

// similarMethods looks on both sides, since a wrong sign is the commonest slip.
func (e *Explainer) similarMethods(cls layout.Class, name Name) []string {
	return closest(name.selector, func(yield func(string, func() string) bool) {
		offer := func(side layout.Side, selector string) bool {
			return yield(selector, func() string { return side.MethodName(e.nameOf(cls), selector) })
		}
		for _, side := range [...]layout.Side{layout.InstanceSide, layout.ClassSide} {
			for _, at := range e.lineage(cls) {
				for selector := range e.definitions(holder{at, side}, new([]string)).bySelector {
					if !offer(side, selector) {
						return
					}
				}
				known, ok := e.process.System.Index.Class(e.nameOf(at))
				if !ok {
					continue
				}
				for method := range known.Methods() {
					if selector, ok := method.Selector(); ok && method.IsClassMethod == (side == layout.ClassSide) && !offer(side, selector) {
						return
					}
				}
			}
		}
	})
}
