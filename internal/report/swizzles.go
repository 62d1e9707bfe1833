package report

import (
	"cmp"
	"strings"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// The runtime announces that a method has another implementation, not what the
// caller meant by it. The idioms come to this: one method gets new code, and
// perhaps a second, its alias, gets the old, so that the new code can call it.

// change is a MethodChanged event.
type change struct {
	method, selector string
	addr             layout.Method
	kind             event.Change
	// old is nil for a method that hides none.
	old, new *code
	by       runID
	assumed  string
	// used says that the selector was sent before the method changed again.
	used bool
	// isSystems says that the method is not in a list of the user's.
	isSystems bool
}

type changeLog struct {
	changes []*change
	// latest is by selector.
	latest  map[mem.Addr]*change
	guesses map[layout.Method]string
}

// maxChanges bounds a report's swizzles.
const maxChanges = 20_000

func (r *Recorder) observeSwizzles() {
	r.latest, r.guesses = map[mem.Addr]*change{}, map[layout.Method]string{}
	events := &r.process.Events
	events.Runtime.MethodChanged.Observe(r.methodChanged)
	events.System.Guessed.Observe(func(e event.GuessedMethod) { r.guesses[layout.Method(e.Method)] = e.Guess })
	// A change empties the caches, so the first message after it is never missed.
	events.Runtime.Missed.Observe(func(sel mem.Addr) {
		if c := r.latest[sel]; c != nil {
			c.used = true
		}
	})
}

func (r *Recorder) methodChanged(e event.MethodChanged) {
	p, method := r.process, layout.Method(e.Method)
	if _, changed := r.code.firstIMPs[method]; !changed {
		r.code.firstIMPs[method] = e.OldIMP
	}
	// The methods that key-value observing gives its own subclasses are nobody's hooks.
	isObserving := strings.HasPrefix(e.Class.Name, "NSKVONotifying_") && p.Machine.Traps().Contains(e.NewIMP) && e.Change == event.MethodAdded
	if r.currentID() == 0 || e.OldIMP == e.NewIMP || isObserving {
		return
	}
	if len(r.changes) >= maxChanges && (e.Change != event.MethodExchanged || len(r.changes) > maxChanges) {
		r.current().Effects.Truncated = true
		return
	}
	c := &change{
		method: layout.SideFor(e.Class.IsMeta).MethodName(e.Class.Name, e.Selector), selector: strings.Clone(e.Selector), addr: method, kind: e.Change,
		new: r.codeAt(p.CodeOf(e.NewIMP)), by: r.currentID(),
	}
	if e.OldIMP != 0 {
		c.old = r.codeAt(p.CodeOf(e.OldIMP))
	}
	c.isSystems = p.Machine.Traps().Contains(p.CodeOf(r.code.firstIMPs[method]))
	if guess := r.guesses[method]; guess != "" {
		c.assumed = "if " + guess
	} else if doubt := p.Sandbox.Doubt(); doubt != "" {
		c.assumed = "after " + doubt + ", whose result was made up"
	}
	r.changes, r.latest[mem.Addr(method.Sel(p.Mem))] = append(r.changes, c), c
}

// finishSwizzles needs the names of code and of runs.
func (r *Recorder) finishSwizzles(l *Launch) {
	chains := chainTable{byMethod: map[string]*chain{}, installed: map[*code]*chain{}}
	chains.imageOf = func(id runID) string { return r.run(id).Image }
	l.Swizzles = []Swizzle{}
	for i := 0; i < len(r.changes); i++ {
		hooked, alias := r.changes[i], (*change)(nil)
		if i+1 < len(r.changes) {
			if target, other, paired := chains.pair(hooked, r.changes[i+1]); paired {
				hooked, alias = target, other
				i++
			}
		}
		by := r.run(hooked.by)
		if alias != nil && alias.old == nil {
			note(by, &by.Effects.Added, alias.method)
		}
		if hooked.old == nil {
			note(by, &by.Effects.Added, hooked.method)
			continue
		}
		s := Swizzle{
			Method: hooked.method, By: by.Name, Image: cmp.Or(by.Image, hooked.new.Image), How: Replace, Old: hooked.old.Implementation,
			New: hooked.new.Implementation, Used: hooked.used, Later: by.later, Assumed: hooked.assumed,
		}
		if hooked.kind == event.MethodAdded {
			s.How = Override
		}
		if alias != nil {
			if s.Alias = alias.method; alias.old == hooked.new {
				s.How = Exchange
			}
		}
		s.Undoes = chains.apply(hooked, alias, &s, len(l.Swizzles)+1)
		l.Swizzles = append(l.Swizzles, s)
		note(by, &by.Effects.Swizzled, s.Method)
	}
	l.Hooks = chains.hooks()
}

// pair tells whether two changes in a row are a method and its alias, and which is which.
func (t *chainTable) pair(a, b *change) (hooked, alias *change, paired bool) {
	switch {
	case a.by != b.by || a.addr == b.addr || (a.kind == event.MethodExchanged) != (b.kind == event.MethodExchanged):
		return nil, nil, false
	case a.old == b.new && b.old == a.new:
		if t.likelihood(b, a) > t.likelihood(a, b) {
			return b, a, true
		}
		return a, b, true
	case a.old == b.new:
		return a, b, true
	}
	return b, a, b.old == a.new && a.old == nil
}

// likelihood ranks the signs that of two exchanged methods, c is the one that
// is hooked. An exchange is symmetrical, so nothing says so for certain.
func (t *chainTable) likelihood(c, other *change) int {
	name := func(c *change) string { return strings.ToLower(strings.Trim(c.selector, "_:")) }
	signs := []bool{
		t.byMethod[c.method] != nil,
		c.isSystems,
		len(name(other)) > len(name(c)) && strings.Contains(name(other), name(c)),
		// The hook is the code of the image that makes the exchange, usually in a category.
		c.old.Image != other.old.Image && other.old.Image == t.imageOf(c.by),
		!strings.Contains(c.old.Name, "("),
	}
	rank := 0
	for _, sign := range signs {
		if rank *= 2; sign {
			rank++
		}
	}
	return rank
}
