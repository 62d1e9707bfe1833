package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/report"
)

// watchSwizzles applies swizzle-undone and swizzle-conflict.
func watchSwizzles(c *Checker) func() {
	return func() {
		hooks := map[string]report.Hook{}
		for _, hook := range c.ran().Hooks {
			hooks[hook.Method] = hook
		}
		repeats := c.repeats()
		c.undoneSwizzles(hooks, repeats)
		c.conflictingSwizzles(hooks, repeats)
	}
}

// isInPlace reports whether a swizzle's hook is still in its method's chain.
func isInPlace(s *report.Swizzle, hook report.Hook) bool {
	return s.Undoes == 0 && slices.ContainsFunc(hook.Chain, func(l report.Link) bool { return l.Implementation == s.New && l.By != "" })
}

// repeats are the initializers of static libraries that the executable has too.
// They ran twice here, and run once on a device.
func (c *Checker) repeats() map[swizzler]bool {
	program, inProgram := c.process.Loader.Main(), map[string]bool{}
	for _, s := range c.ran().Swizzles {
		inProgram[s.By] = inProgram[s.By] || s.Image == program.Name
	}
	repeats := map[swizzler]bool{}
	for _, image := range c.process.Images() {
		for name, ran := range inProgram {
			if ran && c.isLinkedInto(image, program) {
				repeats[swizzler{name, image.Name}] = true
			}
		}
	}
	return repeats
}

type swizzler struct{ name, image string }

func (s swizzler) String() string { return s.name + " in " + s.image }

func (c *Checker) undoneSwizzles(hooks map[string]report.Hook, repeats map[swizzler]bool) {
	type pair struct{ first, second swizzler }
	var undone groups[pair, evidence]
	swizzles, calls := c.ran().Swizzles, map[string]bool{}
	for _, later := range c.ran().Later {
		calls[later.Name] = later.Kind == event.Call
	}
	for i := range swizzles {
		second := &swizzles[i]
		if second.Undoes == 0 || second.How != report.Exchange || repeats[swizzler{second.By, second.Image}] {
			continue
		}
		first := &swizzles[second.Undoes-1]
		by := pair{swizzler{first.By, first.Image}, swizzler{second.By, second.Image}}
		isTemporary := by.first == by.second && first.Used
		wasAskedFor := calls[second.By] && by.first != by.second && calls[first.By]
		if !isTemporary && !wasAskedFor && first.Method == second.Method && !isInPlace(first, hooks[first.Method]) {
			undone.add(by, evidence{first.Method, first.Method + ": " + first.New.Name + " never runs" + proviso(first.Assumed)})
		}
	}
	for by, items := range undone.all() {
		f := report.Finding{Rule: SwizzleUndone, Severity: report.Warning, Images: slices.Compact([]string{by.first.image, by.second.image})}
		f.Subjects, f.Details = unzip(items)
		again := by.second.String() + " makes the same exchange"
		if by.first == by.second {
			again = "then makes the same exchange again"
		}
		f.Message = fmt.Sprintf("%s hooks %s, and %s, which puts the original back. The %s gone.",
			by.first, some(f.Subjects, "method", "methods"), again, plural(len(f.Subjects), "hook is", "hooks are"))
		f.Fix = "Make the exchange inside dispatch_once, and do not call [super load]: the runtime calls each +load itself."
		if by.first.image != by.second.image {
			f.Fix = "Link the library that swizzles into only one of " + by.first.image + " and " + by.second.image +
				". If they are different libraries, give their hook methods different names."
		}
		c.add(f)
	}
}

func (c *Checker) conflictingSwizzles(hooks map[string]report.Hook, repeats map[swizzler]bool) {
	// The images of each method's hooks, the outermost first.
	hookers := map[string][]string{}
	for _, s := range slices.Backward(c.ran().Swizzles) {
		if isInPlace(&s, hooks[s.Method]) && !s.New.System && !repeats[swizzler{s.By, s.Image}] && !slices.Contains(hookers[s.Method], s.New.Image) {
			hookers[s.Method] = append(hookers[s.Method], s.New.Image)
		}
	}
	var conflicts groups[string, report.Hook]
	for _, hook := range c.ran().Hooks {
		if images := hookers[hook.Method]; len(images) > 1 {
			conflicts.add(strings.Join(images, "/"), hook)
		}
	}
	for _, shared := range conflicts.all() {
		images := hookers[shared[0].Method]
		f := report.Finding{
			Rule: SwizzleConflict, Severity: report.Warning, Images: images, Winner: images[0],
			Fix: "Turn off the swizzling in all but one of them; most SDKs have a setting for it. A hook of your own should call the " +
				"implementation that it displaced through a saved IMP, so that _cmd stays the same.",
		}
		var items []evidence
		var renamed []string
		for _, hook := range shared {
			items = append(items, evidence{hook.Method, describeChain(hook)})
			for _, link := range hook.Chain {
				if link.Cmd != "" && link.By != "" && renamed == nil {
					renamed = []string{link.Name, link.Image, link.Cmd}
				}
			}
		}
		f.Subjects, f.Details = unzip(items)
		f.Message = fmt.Sprintf("%s %s hook %s. The hook of %s runs first, and %s only if it is called on.",
			enumerate(images), plural(len(images)-1, "both", "all"), some(f.Subjects, "method", "methods"),
			images[0], plural(len(images)-1, "that of "+images[1], "each other"))
		if renamed != nil {
			f.Message += fmt.Sprintf(" %s in %s now gets %s as its _cmd.", renamed[0], renamed[1], renamed[2])
		}
		c.add(f)
	}
}

func describeChain(hook report.Hook) string {
	links := make([]string, len(hook.Chain))
	for i, link := range hook.Chain {
		links[i] = link.Name + " in " + link.Image
	}
	text := hook.Method + ": " + strings.Join(links, " → ")
	if hook.Assumed {
		text += " (assumed)"
	}
	return text
}

func proviso(assumed string) string {
	if assumed == "" {
		return ""
	}
	return " (" + assumed + ")"
}
