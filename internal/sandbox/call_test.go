package sandbox

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func (c *Call) spelled() string {
	receiver := c.class
	if c.inner != nil {
		receiver = c.inner.spelled()
	}
	words := []string{receiver, c.selector}
	for _, arg := range c.arguments {
		if arg.call != nil {
			arg.text = arg.call.spelled()
		}
		for _, element := range arg.elements {
			arg.text += " " + element.text
		}
		words = append(words, arg.text)
	}
	return "(" + strings.Join(words, "|") + ")"
}

func TestParseCall(t *testing.T) {
	for text, want := range map[string]string{
		`+[SDK start]`:                         "(SDK|start)",
		` [ SDK  start ] `:                     "(SDK|start)",
		`+[SDK key:@"a]: \"b\"" on:YES]`:       `(SDK|key:on:|a]: "b"|YES)`,
		`+[SDK key:"" :-1.5]`:                  "(SDK|key::||-1.5)",
		`[[My.SDK shared] with:[Options new]]`: "((My.SDK|shared)|with:|(Options|new))",
		`+[SDK with:@{@"a":@1, b: @[]}]`:       "(SDK|with:|@{ a @1 b @[)",
		`+[SDK with:@[a b]]`:                   "a ] is missing",
		`-[SDK start]`:                         "a message begins with",
		`+[SDK]`:                               "the selector is missing",
		`+[SDK start`:                          "a ] is missing",
		`+[SDK a:1 b]`:                         "a colon is missing",
		`+[SDK a:"open]`:                       "a string is malformed",
		`+[SDK start] now`:                     "nothing may follow",
		`+[SDK a:1 :2 :3 :4 :5 :6 :7]`:         "at most 6",
	} {
		if call, err := ParseCall(text); err == nil && call.spelled() != want {
			t.Errorf("%s is %s, want %s", text, call.spelled(), want)
		} else if err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", text, err, want)
		}
	}
}

func TestAParsedCallHasAnArgumentForEachColon(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces, parsed := []string{"[", "]", ":", " a", " b:", "1", `"s"`, `"`}, 0
	for range 5000 {
		text := "[A"
		for range random.IntN(7) {
			text += pieces[random.IntN(len(pieces))]
		}
		if call, err := ParseCall(text + "]"); err == nil {
			if parsed++; strings.Count(call.selector, ":") != len(call.arguments) {
				t.Fatalf("%s] is %s", text, call.spelled())
			}
		}
	}
	if parsed == 0 {
		t.Error("none was well formed")
	}
}
