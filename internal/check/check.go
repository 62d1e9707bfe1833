// Package check turns what a launch did into findings.
//
// A family of rules is a function in a file of its own. It is called before the
// launch, subscribes to the events that it needs, and returns the function that
// draws its conclusions afterwards, while the process is still open.
//
// A finding is one cause, however many classes or symbols it touches. It says what
// happens on a device and what to do about it, and holds no address and no path of
// the host, so that it is the same after a rebuild. An error rests only on what is
// certain: whatever depends on Apple's absent libraries is a note, or is not checked.
package check

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/process"
	"github.com/premain-go/premain/internal/report"
)

// A family watches a launch, and returns what is to be called after it.
type family func(*Checker) (conclude func())

func families() []family {
	return []family{
		watchLibraries,
		watchSymbols,
		watchVersions,
		watchImages,
		watchDuplicates,
		watchCategories,
		watchSuperclasses,
		watchArchives,
		watchMetadata,
		watchCrashes,
		watchSwizzles,
		watchLimits,
	}
}

// Checker applies the rules to one process.
type Checker struct {
	process     *process.Process
	conclusions []func()
	// launch is set when the launch is over.
	launch *report.Launch
	// ran is the launch with the code of the unlinked images too.
	ran func() *report.Launch
	// unlinked has the names of the images that were opened only to be checked.
	unlinked map[string]bool
	// namesakes counts the images of each name.
	namesakes map[string]int
	// linkedIn has the static libraries of whose classes the executable has a copy.
	linkedIn map[*dyld.Image]bool
	// damage is metadata that cannot be used, and hidden names the images whose
	// metadata leads into an encrypted one.
	damage groups[*dyld.Image, damage]
	hidden []string
}

// Observe starts to watch a process that has not been launched.
func Observe(p *process.Process, recorder *report.Recorder) *Checker {
	c := &Checker{process: p, unlinked: map[string]bool{}, namesakes: map[string]int{}, linkedIn: map[*dyld.Image]bool{}}
	c.ran = sync.OnceValue(func() *report.Launch {
		if len(c.unlinked) == 0 {
			return c.launch
		}
		return recorder.Finish()
	})
	for _, watch := range families() {
		c.conclusions = append(c.conclusions, watch(c))
	}
	return c
}

// Finish adds to the report of the launch its findings, gravest first, and what
// was not checked. Call it once, before the process is closed. It opens the
// frameworks that are embedded but not linked, and leaves them in the process.
func (c *Checker) Finish(ctx context.Context, launch *report.Launch) error {
	c.launch = launch
	if err := c.openUnlinked(ctx); err != nil {
		return err
	}
	for _, image := range c.process.Images() {
		c.namesakes[image.Name]++
	}
	for _, conclude := range c.conclusions {
		conclude()
	}
	rules := Rules()
	place := func(f report.Finding) int {
		return slices.IndexFunc(rules, func(r Rule) bool { return r.ID == f.Rule })
	}
	slices.SortStableFunc(launch.Findings, func(a, b report.Finding) int {
		return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), place(a)-place(b))
	})
	return nil
}

// add reports a finding, whose strings may be views of the guest or of a file.
func (c *Checker) add(f report.Finding) {
	c.qualify(&f)
	f.Message, f.Fix, f.Winner = strings.Clone(f.Message), strings.Clone(f.Fix), strings.Clone(f.Winner)
	f.Subjects, f.Images, f.Details = cloneAll(f.Subjects), cloneAll(f.Images), cloneAll(f.Details)
	c.launch.AddFinding(f)
}

// skip reports a question that a rule could not answer.
func (c *Checker) skip(what, why string, subjects ...string) {
	c.launch.NotChecked = append(c.launch.NotChecked, report.NotChecked{
		What: strings.Clone(what), Why: strings.Clone(why), Subjects: cloneAll(subjects),
	})
}

func cloneAll(texts []string) []string {
	clones := slices.Clone(texts)
	for i, text := range clones {
		clones[i] = strings.Clone(text)
	}
	return clones
}
