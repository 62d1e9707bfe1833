package main

import (
	"maps"
	"regexp"
	"strings"

	"github.com/premain-go/premain/internal/system/index/table"
)

// A method is an Objective-C method that a member stands for.
type method struct {
	member
	uncertain bool
}

func (m method) key() string {
	return string(table.AppendKey(nil, m.isStatic, m.name+strings.Repeat(":", len(m.parameters))))
}

// ownMethods returns the methods that the class itself implements, by key.
// TypeScript needs a class to repeat what it inherits and all that its
// protocols allow, so those are taken out again here.
func (s *sdk) ownMethods(class *declaration) map[string]method {
	required := map[string]bool{}
	s.protocolMethods(class, required)
	inherited := map[string]bool{}
	for super := s.classes[class.super]; super != nil; super = s.classes[super.super] {
		for key := range s.methodsOf(super) {
			inherited[key] = true
		}
	}
	own := map[string]method{}
	for key, m := range class.methods() {
		isRequired, inProtocol := required[key]
		if inherited[key] || s.classes[m.from] != nil || inProtocol && !isRequired {
			continue
		}
		// A required method may be left to private subclasses, and NSObject
		// declares informal protocols, whose methods it does not implement.
		m.uncertain = m.uncertain || inProtocol && class.super != "" ||
			class.name == "NSObject" && informal.MatchString(m.name)
		own[key] = m
	}
	return own
}

var informal = regexp.MustCompile(`[aA]ccessibility|^attemptRecovery|^fileManager|^provideImage|[aA]utomationElements`)

// methodsOf is ownMethods, computed once for each class.
func (s *sdk) methodsOf(class *declaration) map[string]method {
	if class.own == nil {
		class.own = s.ownMethods(class)
	}
	return class.own
}

// protocolMethods notes, for each method of the protocols that d adopts, whether one of them requires it.
func (s *sdk) protocolMethods(d *declaration, required map[string]bool) {
	for _, name := range d.protocols {
		if protocol := s.interfaces[name]; protocol != nil {
			for key, m := range protocol.methods() {
				required[key] = required[key] || !m.isOptional
			}
			s.protocolMethods(protocol, required)
		}
	}
}

// A Boolean property that starts with a verb has no getter=isName.
var verbFirst = regexp.MustCompile(`^(is|has|can|should|was|will|did|must|may|[a-z]*[^su]s)[A-Z]`)

// methods returns the methods that d's members stand for, by key.
func (d *declaration) methods() map[string]method {
	declared, derived := map[string]method{}, map[string]method{}
	add := func(to map[string]method, m member, uncertain bool) {
		to[method{member: m}.key()] = method{m, uncertain}
	}
	for _, m := range d.members {
		if !m.isProperty {
			add(declared, m, false)
			continue
		}
		// The name of a custom getter is not recorded, so a Boolean gets both of the usual ones.
		capitalized := strings.ToUpper(m.name[:1]) + m.name[1:]
		twoWays := m.result == "boolean" && !verbFirst.MatchString(m.name)
		add(declared, m, twoWays)
		if twoWays {
			getter := m
			getter.name = "is" + capitalized
			add(derived, getter, true)
		}
		if !m.isReadonly {
			setter := m
			setter.name, setter.parameters, setter.result = "set"+capitalized, []parameter{{m.name, m.result}}, "void"
			add(declared, setter, false)
		}
	}
	maps.Copy(derived, declared)
	return derived
}
