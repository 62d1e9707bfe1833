package link

import "strings"

// A Member is one file of the library.
type Member struct {
	Name string
	// Skipped says why the member was left out, or is empty.
	Skipped string
	Bitcode bool // left out because it is LLVM bitcode

	// The entries in its __objc_classlist, and in both of its category lists.
	Classes, Categories int
	Swift               bool // it has Swift metadata, for which -ObjC also loads it

	// Its external symbols. Defined has the strong and common definitions.
	Defined, WeakDefined, Undefined []string

	// Pullable reports whether a link without -ObjC could load the member: it has
	// a definition that a reference from elsewhere could need. Weak definitions,
	// such as those of protocols and block helpers, count only if another member
	// lacks them, because their users normally bring their own.
	Pullable bool
	// Referenced reports whether another member uses a symbol that this one supplies.
	Referenced bool
}

// NeedsObjCFlag reports a member whose categories no link without -ObjC can load.
func (m *Member) NeedsObjCFlag() bool { return m.Categories > 0 && !m.Pullable }

// LoadedByObjCFlag reports whether -ObjC loads the member, used or not.
func (m *Member) LoadedByObjCFlag() bool { return m.Classes > 0 || m.Categories > 0 || m.Swift }

// Pulled reports, for each member, whether a link without -ObjC loads it into a
// program that uses these symbols.
func (img *Image) Pulled(symbols ...string) []bool {
	suppliers := img.suppliers()
	pulled := make([]bool, len(img.Members))
	defined := map[string]bool{}
	for wanted := append([]string(nil), symbols...); len(wanted) > 0; wanted = wanted[1:] {
		i, ok := suppliers[wanted[0]]
		if !ok || defined[wanted[0]] {
			continue
		}
		pulled[i] = true
		img.Members[i].eachDefinition(func(name string) { defined[name] = true })
		wanted = append(wanted, img.Members[i].Undefined...)
	}
	return pulled
}

func (m *Member) eachDefinition(visit func(name string)) {
	for _, name := range m.Defined {
		visit(name)
	}
	for _, name := range m.WeakDefined {
		visit(name)
	}
}

// suppliers maps each symbol to the first member that defines it, as an archive's index does.
func (img *Image) suppliers() map[string]int {
	first := map[string]int{}
	for i := len(img.Members) - 1; i >= 0; i-- {
		img.Members[i].eachDefinition(func(name string) { first[name] = i })
	}
	return first
}

func (l *linker) describeMembers() {
	for _, o := range l.objects {
		m := &l.Members[o.member]
		for _, s := range o.file.Sections {
			switch s.Name {
			case "__objc_classlist":
				m.Classes += len(s.Data) / 8
			case "__objc_catlist", "__objc_catlist2":
				m.Categories += len(s.Data) / 8
			}
			m.Swift = m.Swift || s.Segment == "__TEXT" && strings.HasPrefix(s.Name, "__swift")
		}
	}
	suppliers := l.suppliers()
	for i := range l.Members {
		for _, name := range l.Members[i].Undefined {
			if supplier, ok := suppliers[name]; ok {
				l.Members[supplier].Referenced = true
			}
		}
	}
	for i := range l.Members {
		m := &l.Members[i]
		m.Pullable = len(m.Defined) > 0 || m.Referenced
	}
}
