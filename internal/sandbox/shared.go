package sandbox

import (
	"cmp"
	"maps"
	"slices"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
)

// A made-up value can outlive the code that was given it, but other code can only
// come by it through a global variable. So when something crashes, the code that
// has run is searched for the variables that it names. Doubt spreads from a run
// to its variables, and from those to each later run that names one of them.

// sharedState is how far doubt has spread.
type sharedState struct {
	// variables and selectors have the reason for each one that is in doubt.
	variables map[mem.Addr]string
	selectors map[string]string
	// settled counts the runs that are accounted for.
	settled int
}

// references are what some code names.
type references struct {
	variables map[mem.Addr]bool
	selectors []string
	// unknown is the first thing that it reads whose value is made up, unannounced.
	unknown string
}

// inheritedDoubt is why a run may have met state that a device would not have, or
// "". selector is one that it failed to send, and that other code may have added.
func (s *Sandbox) inheritedDoubt(failed *run, selector string) string {
	shared := &s.shared
	if shared.variables == nil {
		shared.variables, shared.selectors = map[mem.Addr]string{}, map[string]string{}
	}
	for _, r := range s.runs[shared.settled:] {
		if r == failed {
			continue
		}
		named := s.referencesOf(r)
		doubt := r.doubt
		if doubt == "" {
			doubt = shared.doubtAbout(named)
		}
		if doubt == "" {
			continue
		}
		for variable := range named.variables {
			shared.variables[variable] = doubt
		}
		for _, name := range named.selectors {
			// Had it gone on, it might have added the method.
			if len(r.unfinished) > 0 {
				shared.selectors[name] = doubt
			}
		}
	}
	shared.settled = max(shared.settled, failed.id-1)

	if doubt := shared.doubtAbout(s.referencesOf(failed)); doubt != "" {
		return "it reads state that depends on " + doubt
	}
	if doubt := shared.selectors[selector]; doubt != "" {
		return "code that names this selector depends on " + doubt
	}
	return ""
}

func (shared *sharedState) doubtAbout(named references) string {
	for _, variable := range slices.Sorted(maps.Keys(named.variables)) {
		if doubt := shared.variables[variable]; doubt != "" {
			return doubt
		}
	}
	return named.unknown
}

func (s *Sandbox) referencesOf(r *run) references {
	scan := scanner{Sandbox: s, references: references{variables: map[mem.Addr]bool{}}}
	// In the order of addresses, so that a page's address is seen before its uses.
	slices.Sort(r.blocks)
	r.blocks = slices.Compact(r.blocks)
	for _, block := range r.blocks {
		scan.until(block, endsBlock)
	}
	for _, place := range slices.Compact(slices.Clone(r.unfinished)) {
		scan.until(place, endsFunction)
	}
	return scan.references
}

// scanner follows the addresses that arm64 code builds in registers.
type scanner struct {
	*Sandbox
	references
	registers [32]mem.Addr
}

// endsBlock is true of b, bl, br, blr and ret.
func endsBlock(word uint32) bool {
	return word&0x7c000000 == 0x14000000 || word&0xfe000000 == 0xd6000000
}

func endsFunction(word uint32) bool { return word&0xfffff000 == 0xd65f0000 }

func (c *scanner) until(pc mem.Addr, ends func(word uint32) bool) {
	const longest = 4096
	m := c.Machine.Mem
	if trap := c.Machine.TrapAt(pc); trap != nil {
		c.unknown = cmp.Or(c.unknown, madeUpBy(trap.Name))
	}
	if c.Machine.Traps().Contains(pc) {
		return
	}
	for end := pc + mem.Addr(m.Accessible(pc, longest, mem.Read))&^3; pc < end && !ends(m.U32(pc)); pc += 4 {
		c.step(pc, m.U32(pc))
	}
}

// madeUpBy is what a built-in gives that the sandbox fixes, to be repeatable, or "".
func madeUpBy(builtin string) string {
	switch builtin {
	case "time", "gettimeofday", "clock_gettime", "CFAbsoluteTimeGetCurrent", "+[NSDate date]", "+[NSDate now]", "-[NSDate timeIntervalSinceNow]":
		return "the sandbox's date"
	case "arc4random", "arc4random_uniform", "arc4random_buf", "getentropy":
		return "the sandbox's random numbers"
	}
	return ""
}

func (c *scanner) step(pc mem.Addr, word uint32) {
	target, base := &c.registers[word&31], c.registers[word>>5&31]
	relative := mem.Addr(int32(word<<8) >> 13 << 2)
	switch {
	case word&0x9f000000 == 0x90000000: // adrp
		*target = pc&^0xfff + (relative|mem.Addr(word>>29&3))<<12
	case word&0x9f000000 == 0x10000000: // adr
		*target = pc + relative | mem.Addr(word>>29&3)
		c.name(*target)
	case word&0x3b000000 == 0x18000000: // ldr, from a label
		*target = c.name(pc + relative)
	case word&0xffc00000 == 0x91000000: // add, of a constant
		if *target = 0; base != 0 {
			*target = base + mem.Addr(word>>10&0xfff)
			c.name(*target)
		}
	case word&0x3b000000 == 0x39000000 && base != 0: // ldr and str, at an offset
		const vector, wide, load = 1 << 26, 1 << 23, 1 << 22
		scale := word >> 30
		if word&(vector|wide) == vector|wide {
			scale = 4
		}
		if imported := c.name(base + mem.Addr(word>>10&0xfff)<<scale); word&(vector|load) == load {
			*target = imported
		}
	}
}

// name notes a use of an address. If that holds the address of an import, it is returned.
func (c *scanner) name(addr mem.Addr) (imported mem.Addr) {
	image, m := c.Loader.ImageAt(addr), c.Machine.Mem
	if image == nil || image.System {
		return 0
	}
	for _, section := range image.Sections {
		if !section.Contains(addr) {
			continue
		}
		_ = mem.Try(func() {
			switch section.Name {
			case "__data", "__bss", "__common":
				c.variables[addr] = true
			case objc.SelectorRefs:
				c.selectors = append(c.selectors, m.CString(m.Ptr(addr)))
			case "__got":
				imported = m.Ptr(addr)
				if name := c.System.UnknownVariable(imported); name != "" {
					c.unknown = cmp.Or(c.unknown, "the system's variable "+name)
				}
			}
		})
	}
	return imported
}
