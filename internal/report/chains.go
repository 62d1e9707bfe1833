package report

import "slices"

// chain is a hooked method's implementations, the original first.
type chain struct {
	method, selector string
	links            []link
	assumed          bool
}

type link struct {
	code *code
	by   string
	// swizzle counts from 1; it is 0 for code that the method had to begin with.
	swizzle int
	// alias is the selector under which this hook finds the link before it, if any.
	alias string
}

type chainTable struct {
	all      []*chain
	byMethod map[string]*chain
	// installed is the chain in which each hook was last put.
	installed map[*code]*chain
	imageOf   func(runID) string
}

// apply enters the nth swizzle. If that puts an older implementation back, it
// returns the number of the swizzle that had displaced it.
func (t *chainTable) apply(hooked, alias *change, s *Swizzle, n int) (undone int) {
	c := t.byMethod[s.Method]
	if c == nil {
		c = &chain{method: s.Method, selector: hooked.selector}
		t.all, t.byMethod[s.Method] = append(t.all, c), c
	}
	c.assumed = c.assumed || s.Assumed != ""
	if len(c.links) == 0 || c.links[len(c.links)-1].code != hooked.old {
		c.links = t.leadingTo(hooked.old)
	}
	if i := c.index(hooked.new); i >= 0 && i+1 < len(c.links) {
		undone, c.links = c.links[i+1].swizzle, c.links[:i+1]
		return undone
	}
	added := link{code: hooked.new, by: s.By, swizzle: n}
	if alias != nil {
		added.alias = alias.selector
	}
	c.links, t.installed[hooked.new] = append(c.links, added), c
	return 0
}

func (c *chain) index(code *code) int {
	return slices.IndexFunc(c.links, func(l link) bool { return l.code == code })
}

// leadingTo is the chain that ends with an implementation: if that is inherited,
// it may be a hook on a superclass.
func (t *chainTable) leadingTo(code *code) []link {
	if inherited := t.installed[code]; inherited != nil && inherited.index(code) >= 0 {
		return slices.Clone(inherited.links[:inherited.index(code)+1])
	}
	return []link{{code: code}}
}

func (t *chainTable) hooks() []Hook {
	hooks := make([]Hook, len(t.all))
	for i, c := range t.all {
		hooks[i] = Hook{Method: c.method, Assumed: c.assumed}
		// A hook that calls its alias sends that selector. One that calls a saved
		// pointer passes on the _cmd that it got.
		cmd := ""
		for _, l := range slices.Backward(c.links) {
			hooks[i].Chain = append(hooks[i].Chain, Link{Implementation: l.code.Implementation, By: l.by, Cmd: cmd})
			if l.alias != "" && l.alias != c.selector {
				cmd = l.alias
			}
		}
	}
	return hooks
}
