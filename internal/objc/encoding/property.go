package encoding

import "strings"

// Attribute is one piece of a property's attribute string.
type Attribute struct{ Name, Value string }

// ParseAttributes splits an attribute string as the runtime does: at every comma,
// even one within a C++ type. For the meaning, use ParseProperty.
func ParseAttributes(text string) []Attribute {
	var attributes []Attribute
	for piece := range strings.SplitSeq(text, ",") {
		if piece == "" {
			continue
		}
		name, value := piece[:1], piece[1:]
		if name == `"` {
			name, value, _ = strings.Cut(value, `"`)
		}
		attributes = append(attributes, Attribute{name, value})
	}
	return attributes
}

// JoinAttributes builds an attribute string. The runtime's callers first leave out
// the attributes whose value is NULL.
func JoinAttributes(attributes []Attribute) string {
	pieces := make([]string, len(attributes))
	for i, a := range attributes {
		if pieces[i] = a.Name + a.Value; len(a.Name) > 1 {
			pieces[i] = `"` + a.Name + `"` + a.Value
		}
	}
	return strings.Join(pieces, ",")
}

// Property is what the compiler's attributes say.
type Property struct {
	// Type is nil if there is none, or it cannot be parsed.
	Type *Type

	ReadOnly, Copy, Strong, Weak, Dynamic, NonAtomic, Optional bool
	// Getter and Setter are empty unless they have unusual names.
	Getter, Setter, Ivar string
}

// ParseProperty reads an attribute string, passing over what it does not know.
func ParseProperty(text string) Property {
	var p Property
	if types, found := strings.CutPrefix(text, "T"); found {
		if t, rest, err := ParsePrefix(types); err == nil && (rest == "" || rest[0] == ',') {
			p.Type, text = t, rest
		} else if strings.HasPrefix(types, ",") {
			p.Type = &Type{Kind: Missing}
		}
	}
	for _, a := range ParseAttributes(text) {
		switch a.Name {
		case "R":
			p.ReadOnly = true
		case "C":
			p.Copy = true
		case "&":
			p.Strong = true
		case "W":
			p.Weak = true
		case "D":
			p.Dynamic = true
		case "N":
			p.NonAtomic = true
		case "?":
			p.Optional = true
		case "G":
			p.Getter = a.Value
		case "S":
			p.Setter = a.Value
		case "V":
			p.Ivar = a.Value
		}
	}
	return p
}
