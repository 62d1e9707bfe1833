package encoding

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func samples() []string {
	return []string{
		"i", "r^v", "^^{Opaque}", "^{Empty=}", "[4[2f]]", "jd", "Aq", "^?", "^", "[4]", "![16,16f]",
		`@"NSString"`, `@"<A><B>"`, `@""`, `@?<v@?@"NSError"@?<B@?>>`, "(?=i{?=b1b31})",
		`{S="a"@"b"i}`, `{S="a"@"NSString""b"@}`, `{S="simd""next"i}`,
		`{function<void (int, a<b>)>="f"{(lambda at a.mm:1:2)=}}`, "(u<auto () -> int>=i)",
	}
}

func TestSamplesPrintBack(t *testing.T) {
	for _, text := range samples() {
		if got, err := Parse(text); err != nil || got.String() != text {
			t.Errorf("%s came back as %v, %v", text, got, err)
		}
	}
}

func TestQuoteAfterObjectIsClassOrFieldName(t *testing.T) {
	got, err := Parse(`{S="a"@"b"@"C<P>""c"i}`)
	want := &Type{Kind: Struct, Name: "S", Fields: []Field{
		{"a", true, &Type{Kind: Object}},
		{"b", true, &Type{Kind: Object, Name: "C", Protocols: []string{"P"}}},
		{"c", true, &Type{Kind: Int}},
	}}
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(Type{})); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestBadEncodings(t *testing.T) {
	for _, text := range []string{"{S=i", "[i]", "[4i", "b", "ii", "z", `@"A`, "@?<v", "{S=1}", strings.Repeat("^", 1000) + "i"} {
		var syntax *SyntaxError
		if _, err := Parse(text); !errors.As(err, &syntax) {
			t.Errorf("%.20s: got %v", text, err)
		}
	}
}

func TestSignature(t *testing.T) {
	s, err := ParseSignature("Vv40@0:816r*+32")
	if err != nil || len(s.Args) != 3 || s.Result.Type.Qualifiers != "V" || !s.Args[2].Type.IsConst() || s.Args[2].Offset != "+32" {
		t.Errorf("got %#v, %v", s, err)
	}
}

func randomType(r *rand.Rand, depth int) *Type {
	t := &Type{Qualifiers: []string{"", "", "r", "Nr"}[r.IntN(4)]}
	kinds := "^jA[{(@\x01b"
	if depth == 0 || r.IntN(3) == 0 {
		kinds = strings.ReplaceAll(scalars, "?", "") // "@" then "?" would be a block
	}
	switch t.Kind = Kind(kinds[r.IntN(len(kinds))]); t.Kind {
	case Pointer, Complex, Atomic:
		t.Elem = randomType(r, depth-1)
	case Array:
		t.Len, t.Elem = r.Uint64N(100), randomType(r, depth-1)
	case BitField:
		t.Len = r.Uint64N(64)
	case Object:
		t.Name, t.Protocols = []string{"", "C"}[r.IntN(2)], [][]string{nil, {"P"}, {"P", "Q"}}[r.IntN(3)]
	case Block:
		t.Signature = &Signature{Result: Slot{Type: randomType(r, depth-1)}, Args: []Slot{{Type: &Type{Kind: Block}}}}
	case Struct, Union:
		t.Name = []string{"?", "S", "map<int, f (*)(a=b)>"}[r.IntN(3)]
		name := []string{"", "field"}[r.IntN(2)]
		for range r.IntN(4) {
			t.Fields = append(t.Fields, Field{name, name != "", randomType(r, depth-1)})
		}
	}
	return t
}

func TestRandomTypesSurviveARoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		want := randomType(r, 4)
		got, err := Parse(want.String())
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(Type{})); err != nil || diff != "" {
			t.Fatalf("%v: %v\n%s", want, err, diff)
		}
	}
}

func TestLayout(t *testing.T) {
	for text, want := range map[string]Layout{
		"D":              {16, 16, nil},
		"jf":             {8, 4, nil},
		"[3s]":           {6, 2, nil},
		"A{?=[3c]}":      {4, 4, []uint64{0}},
		"{?=cdc}":        {24, 8, []uint64{0, 8, 16}},
		"(?=c[5s]i)":     {12, 4, []uint64{0, 0, 0}},
		"{?=cb8b20b0b1}": {12, 4, []uint64{0, 1, 4, 8, 8}},
		"{?=b1b40}":      {8, 8, []uint64{0, 0}},
	} {
		parsed, _ := Parse(text)
		if got, ok := X86_64().Layout(parsed); !ok || !cmp.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
	for _, text := range []string{"{Opaque}", "[4]", "[99999999999[99999999999i]]", "{?=b65}"} {
		parsed, _ := Parse(text)
		if got, ok := ARM64().Layout(parsed); ok {
			t.Errorf("%s has the layout %v", text, got)
		}
	}
}

func TestRuntimeSplitting(t *testing.T) {
	for types, want := range map[string][]string{
		"":                        nil,
		"v24@0:8r^{S=[2(U=i)]}16": {"@", ":", "r^{S=[2(U=i)]}"},
		"v@+-8:@?":                {"@", ":", "@?"},
		"vjd":                     {"j", "d"},
		`v@"A"`:                   {"@", `"`, "A", `"`},
	} {
		if count, err := ArgumentCount(types); err != nil || count != len(want) {
			t.Errorf("%s has %d arguments, %v", types, count, err)
		}
		for i, argument := range append(want, "") {
			if got, err := Argument(types, uint32(i)); err != nil || got != argument {
				t.Errorf("argument %d of %s is %q, %v", i, types, got, err)
			}
		}
	}
	if _, err := ArgumentCount("v@:{S=[2i}"); !errors.Is(err, ErrPrematureEnd) {
		t.Errorf("an unclosed bracket gave %v", err)
	}
}

func TestAttributes(t *testing.T) {
	const text = `T{p<a, b>=i},C,N,Gget,"long"value,V_p`
	attributes := ParseAttributes("," + text)
	if len(attributes) != 7 || attributes[5] != (Attribute{"long", "value"}) || JoinAttributes(attributes) != text {
		t.Errorf("got %q", attributes)
	}
	p := ParseProperty(text)
	if want := (Property{Type: p.Type, Copy: true, NonAtomic: true, Getter: "get", Ivar: "_p"}); p != want || p.Type.Name != "p<a, b>" {
		t.Errorf("got %+v", p)
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range samples() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if parsed, err := Parse(text); err == nil {
			if parsed.String() != text {
				t.Errorf("%q came back as %q", text, parsed)
			}
			if l, ok := ARM64().Layout(parsed); ok && l.Align == 0 {
				t.Errorf("%q has no alignment", text)
			}
		}
		if s, err := ParseSignature(text); err == nil && s.String() != text {
			t.Errorf("the signature %q came back as %q", text, s)
		}
		if count, err := ArgumentCount(text); err == nil && count > len(text) {
			t.Errorf("%q has %d arguments", text, count)
		}
		ParseProperty(text)
	})
}
