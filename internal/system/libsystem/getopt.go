package libsystem

import (
	"strings"
	"sync"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// The offsets of getopt's variables. optPlace is the rest of a word such as -abc.
const (
	optArg mem.Addr = 8 * iota
	optIndex
	optErrors
	optOption
	optReset
	optPlace
)

func (l *Library) getoptTables() (builtin.Funcs, builtin.Vars) {
	state := sync.OnceValue(func() mem.Addr { return l.newWords(0, 1, 1, 0, 0, 0) })
	address := func(offset mem.Addr) func() mem.Addr { return func() mem.Addr { return state() + offset } }
	return builtin.Funcs{
			"getopt":      func(t *cpu.Thread) error { return (&optionParser{l: l, t: t, state: state()}).next() },
			"getopt_long": func(t *cpu.Thread) error { return (&optionParser{l: l, t: t, state: state(), long: t.Ptr(3)}).next() },
		}, builtin.Vars{
			"optarg": address(optArg), "optind": address(optIndex), "opterr": address(optErrors),
			"optopt": address(optOption), "optreset": address(optReset),
		}
}

type optionParser struct {
	l           *Library
	t           *cpu.Thread
	state, long mem.Addr
	options     string
	index       int
}

func (p *optionParser) slot(i int) mem.Addr { return p.t.Ptr(1) + 8*mem.Addr(i) }

// take gives the next word, or 0.
func (p *optionParser) take() mem.Addr {
	if p.index >= p.t.Int(0) {
		return 0
	}
	p.index++
	return p.t.Mem.Ptr(p.slot(p.index - 1))
}

func (p *optionParser) next() error {
	m := p.t.Mem
	p.options, p.index = textArg(p.t, 2), int(int32(m.U32(p.state+optIndex)))
	if m.U32(p.state+optReset) != 0 || p.index <= 0 {
		setWords(m, p.state+optReset, mem.Addr(0), 0)
		p.index = max(p.index, 1)
	}
	m.SetPtr(p.state+optArg, 0)
	// getopt_long looks past operands, and moves each option in front of them.
	first := p.index
	for p.long != 0 && !strings.HasPrefix(p.options, "+") && p.index < p.t.Int(0) && !p.atOption() {
		p.index++
	}
	found := p.index
	result, err := p.parse()
	for i := found; i < p.index && found > first; i, first = i+1, first+1 {
		word := m.Ptr(p.slot(i))
		move(p.t, p.slot(first+1), p.slot(first), uint64(i-first)*8)
		m.SetPtr(p.slot(first), word)
		found++
	}
	m.SetU32(p.state+optIndex, uint32(p.index-(found-first)))
	return finish(p.t, result, err)
}

func (p *optionParser) atOption() bool {
	if p.index >= p.t.Int(0) {
		return false
	}
	word := p.t.Mem.CStringPrefix(p.t.Mem.Ptr(p.slot(p.index)), 2)
	return len(word) == 2 && word[0] == '-'
}

func (p *optionParser) parse() (int, error) {
	m := p.t.Mem
	place := m.Ptr(p.state + optPlace)
	if place == 0 {
		if !p.atOption() {
			return eof, nil
		}
		place = m.Ptr(p.slot(p.index)) + 1
		if rest := m.CStringView(place); rest == "-" {
			p.index++
			return eof, nil
		} else if rest[0] == '-' && p.long != 0 {
			return p.parseLong(p.take() + 2)
		}
	}
	letter, rest := m.U8(place), place+1
	m.SetU32(p.state+optOption, uint32(letter))
	_, after, known := strings.Cut(p.options, string([]byte{letter}))
	hasValue := known && strings.HasPrefix(after, ":")
	if m.U8(rest) == 0 {
		rest = 0
	}
	if m.SetPtr(p.state+optPlace, rest); rest == 0 || hasValue {
		m.SetPtr(p.state+optPlace, 0)
		p.index++
	}
	if !known || letter == ':' {
		return '?', p.complain("illegal option -- " + string([]byte{letter}))
	}
	if !hasValue {
		return int(letter), nil
	}
	return p.withValue(int(letter), rest, !strings.HasPrefix(after, "::"), "option requires an argument -- "+string([]byte{letter}))
}

func (p *optionParser) withValue(result int, value mem.Addr, required bool, complaint string) (int, error) {
	if value == 0 && required {
		if value = p.take(); value == 0 && strings.HasPrefix(p.options, ":") {
			return ':', nil
		} else if value == 0 {
			return '?', p.complain(complaint)
		}
	}
	p.t.Mem.SetPtr(p.state+optArg, value)
	return result, nil
}

func (p *optionParser) parseLong(word mem.Addr) (int, error) {
	const optionSize, none, required = 32, 0, 1
	m := p.t.Mem
	name, _, hasValue := strings.Cut(m.CStringView(word), "=")
	var option mem.Addr
	matches := 0
	for at := p.long; m.Ptr(at) != 0; at += optionSize {
		if candidate := m.CStringView(m.Ptr(at)); candidate == name {
			option, matches = at, 1
			break
		} else if strings.HasPrefix(candidate, name) {
			option, matches = at, matches+1
		}
	}
	switch {
	case matches == 0:
		return '?', p.complain("unrecognized option `--" + name + "'")
	case matches > 1:
		return '?', p.complain("option `--" + name + "' is ambiguous")
	case hasValue && m.U32(option+8) == none:
		return '?', p.complain("option `--" + name + "' doesn't allow an argument")
	}
	if p.t.Ptr(4) != 0 {
		setInts(m, p.t.Ptr(4), int(option-p.long)/optionSize)
	}
	result, value := int(int32(m.U32(option+24))), mem.Addr(0)
	if flag := m.Ptr(option + 16); flag != 0 {
		setInts(m, flag, result)
		result = 0
	}
	if hasValue {
		value = word + mem.Addr(len(name)) + 1
	}
	return p.withValue(result, value, m.U32(option+8) == required, "option `--"+name+"' requires an argument")
}

func (p *optionParser) complain(text string) error {
	if p.t.Mem.U32(p.state+optErrors) == 0 || strings.HasPrefix(p.options, ":") {
		return nil
	}
	return p.l.complain(p.t, text)
}
