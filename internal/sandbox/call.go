package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Call is a message to a class, or to the result of another message, written as
// in Objective-C: +[SDK startWithKey:@"abc" verbose:YES], [[SDK shared] start].
type Call struct {
	// Text is as the user wrote it.
	Text string
	// The receiver is the result of inner, or else the class.
	inner     *Call
	class     string
	selector  string
	arguments []argument
}

// argument is a word or a quoted text, which the method's types give a meaning,
// or a message, or a collection.
type argument struct {
	// text is arrayStart or dictionaryStart for a collection.
	text   string
	quoted bool
	call   *Call
	// elements are an array's, or a dictionary's keys and values in turns.
	elements []argument
}

const arrayStart, dictionaryStart = "@[", "@{"

// maxArguments is how many fit the registers, after self and _cmd.
const maxArguments = 6

// ParseCall reads a message.
func ParseCall(text string) (Call, error) {
	tokens := regexp.MustCompile(`@?"(?:[^"\\]|\\.)*"|@[[{]|[][:,{}]|[^][:,{}\s"]+|"`).FindAllString(strings.TrimPrefix(strings.TrimSpace(text), "+"), -1)
	p := callParser{tokens: tokens}
	call := p.message()
	if len(p.tokens) > 0 {
		p.fail("nothing may follow the last ]")
	}
	if p.err != nil {
		return Call{}, fmt.Errorf(`cannot call %s: %w; write such as '+[SDK startWithKey:@"abc"]' or '[[SDK shared] start]'`, text, p.err)
	}
	call.Text = text
	return *call, nil
}

type callParser struct {
	tokens []string
	err    error
}

func (p *callParser) fail(why string) { p.err, p.tokens = cmp.Or(p.err, errors.New(why)), nil }

func (p *callParser) peek() string {
	if len(p.tokens) == 0 {
		return ""
	}
	return p.tokens[0]
}

func (p *callParser) accept(token string) bool {
	if p.peek() != token {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func (p *callParser) word(what string) string {
	word := p.peek()
	if word == "" || strings.ContainsAny(word, `[]:,{}"`) {
		p.fail(what + " is missing")
		return ""
	}
	p.tokens = p.tokens[1:]
	return word
}

func (p *callParser) message() *Call {
	call := new(Call)
	if !p.accept("[") {
		p.fail("a message begins with +[ or [")
	}
	if p.peek() == "[" {
		call.inner = p.message()
	} else {
		call.class = p.word("the class")
	}
	call.selector = p.word("the selector")
	for p.accept(":") {
		call.selector, call.arguments = call.selector+":", append(call.arguments, p.argument())
		if next := p.peek(); next != "]" && next != ":" && next != "" {
			if call.selector += p.word("a part of the selector"); p.peek() != ":" {
				p.fail("a colon is missing")
			}
		}
	}
	if len(call.arguments) > maxArguments {
		p.fail(fmt.Sprintf("at most %d arguments can be passed", maxArguments))
	}
	if !p.accept("]") {
		p.fail("a ] is missing")
	}
	return call
}

func (p *callParser) argument() argument {
	switch token := p.peek(); {
	case token == "[":
		return argument{call: p.message()}
	case p.accept(arrayStart):
		return p.collection(token, "]")
	case p.accept(dictionaryStart):
		return p.collection(token, "}")
	case strings.HasSuffix(token, `"`):
		p.accept(token)
		text, err := strconv.Unquote(strings.TrimPrefix(token, "@"))
		if err != nil {
			p.fail("a string is malformed")
		}
		return argument{text: text, quoted: true}
	}
	return argument{text: p.word("an argument")}
}

func (p *callParser) collection(start, end string) argument {
	literal := argument{text: start}
	for p.err == nil && !p.accept(end) {
		if literal.elements = append(literal.elements, p.argument()); start == dictionaryStart {
			if !p.accept(":") {
				p.fail("a colon is missing")
			}
			literal.elements = append(literal.elements, p.argument())
		}
		if !p.accept(",") && p.peek() != end {
			p.fail("a " + end + " is missing")
		}
	}
	return literal
}
