package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/macho"
)

// The declarations are machine-written, one to a line, so lines and a bracket
// counter read them; no TypeScript parser is needed.

// An sdk is everything that the declaration files say.
type sdk struct {
	classes    map[string]*declaration
	interfaces map[string]*declaration // protocols, and C structures
	structs    map[string]bool
	enums      map[string]bool
	symbols    []symbol
}

// A declaration is a class or an interface.
type declaration struct {
	name, module string
	since        macho.Version
	super        string
	protocols    []string
	members      []member
	own          map[string]method // see methodsOf
}

// A member is a method or a property.
type member struct {
	name       string
	since      macho.Version
	isStatic   bool
	isProperty bool
	isReadonly bool
	isOptional bool
	from       string // what a comment says that it is inherited from
	parameters []parameter
	result     string
}

type parameter struct{ name, typ string }

// A symbol is a C function or variable.
type symbol struct {
	member
	module string
}

var (
	sinceLine  = regexp.MustCompile(`^\s*\* @since ([\d.]+)`)
	headLine   = regexp.MustCompile(`^(declare class|interface) (\w+)(?: extends ([\w, ]+?))?(?: implements ([\w, ]+))? \{$`)
	memberLine = regexp.MustCompile(`^(static )?(readonly )?(\w+)(\?)?(?:<[^(]*>)?([(:].*);(?: // inherited from (\w+))?$`)
	generics   = regexp.MustCompile(`<[^<>]*>`)
)

func (s *sdk) parse(module, text string) {
	var open *declaration
	var since macho.Version
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if m := sinceLine.FindStringSubmatch(line); m != nil {
			since = parseSince(m[1])
		}
		trimmed := strings.TrimSpace(line)
		if trimmed == "" || trimmed[0] == '*' || trimmed[0] == '/' {
			continue
		}
		switch {
		case line[0] == '}':
			open = nil
		case line[0] != '\t':
			open = s.parseTopLevel(module, line, since)
		case open != nil:
			if m, ok := parseMember(trimmed, since); ok && m.name != "constructor" { // each repeats an init method
				open.members = append(open.members, m)
			}
		}
		since = 0
	}
}

func parseSince(text string) macho.Version {
	since, err := macho.ParseVersion(text)
	if err != nil {
		panic(err)
	}
	if since.Major() == 19 { // the working number of iOS 26
		since += (26 - 19) << 16
	}
	return since
}

// parseTopLevel returns the declaration that the line opens, if any.
func (s *sdk) parseTopLevel(module, line string, since macho.Version) *declaration {
	if rest, ok := strings.CutPrefix(line, "declare const enum "); ok {
		s.enums[strings.TrimSuffix(rest, " {")] = true
		return nil
	}
	for _, keyword := range []string{"declare function ", "declare var "} {
		if rest, ok := strings.CutPrefix(line, keyword); ok {
			if m, ok := parseMember(rest, since); ok && strings.HasPrefix(m.result, "interop.StructType") {
				s.structs[m.name] = true
			} else if ok {
				s.symbols = append(s.symbols, symbol{m, module})
			}
			return nil
		}
	}
	for generics.MatchString(line) {
		line = generics.ReplaceAllString(line, "")
	}
	head := headLine.FindStringSubmatch(line)
	if head == nil {
		return nil
	}
	d := &declaration{name: className(head[2]), module: module, since: since}
	if head[1] == "interface" {
		d.protocols = strings.Split(head[3], ", ")
		s.interfaces[d.name] = d
	} else {
		d.super, d.protocols = className(head[3]), strings.Split(head[4], ", ")
		s.classes[d.name] = d
	}
	return d
}

// className undoes the one renaming that avoids a clash with a browser's type.
func className(name string) string {
	if name == "_UIEvent" {
		return name[1:]
	}
	return name
}

func parseMember(line string, since macho.Version) (member, bool) {
	match := memberLine.FindStringSubmatch(line)
	if match == nil {
		return member{}, false
	}
	m := member{
		name: match[3], since: since, from: match[6],
		isStatic: match[1] != "", isReadonly: match[2] != "", isOptional: match[4] != "",
	}
	rest := match[5]
	if m.result, m.isProperty = strings.CutPrefix(rest, ": "); m.isProperty {
		return m, true
	}
	parts := split(rest, ':')
	if len(parts) != 2 {
		return member{}, false
	}
	m.result = parts[1]
	for _, p := range split(parts[0][1:len(parts[0])-1], ',') {
		name, typ, _ := strings.Cut(p, ": ")
		m.parameters = append(m.parameters, parameter{name, typ})
	}
	return m, true
}

// split cuts text at each separator that is outside all brackets.
func split(text string, separator byte) []string {
	var parts []string
	depth, start := 0, 0
	for i := range len(text) {
		switch c := text[i]; {
		case strings.IndexByte("(<[{", c) >= 0:
			depth++
		case strings.IndexByte(")>]}", c) >= 0 && !strings.HasSuffix(text[:i+1], "=>"):
			depth--
		case c == separator && depth == 0:
			parts, start = append(parts, strings.TrimSpace(text[start:i])), i+1
		}
	}
	parts = append(parts, strings.TrimSpace(text[start:]))
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}
