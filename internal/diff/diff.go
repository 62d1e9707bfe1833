// Package diff tells what changed between two launches.
//
// It compares reports and nothing else, so a saved report serves as well as a build.
// What any rebuild changes is no difference: paths, UUIDs, the name of the app's own
// file, and the offsets of stripped functions.
package diff

import (
	"slices"

	"github.com/premain-go/premain/internal/check"
	"github.com/premain-go/premain/internal/report"
)

// Schema is the version of the JSON form.
const Schema = 1

// Difference is all that changed.
type Difference struct {
	Schema int `json:"schema"`
	// Launches has only those that differ.
	Launches []*Launch `json:"launches"`
	// Notes tell what could not be compared, and why. They hold no text from a report.
	Notes []string `json:"notes"`
}

// Launch is what changed in one process. Of one that came or went, only the findings are told.
type Launch struct {
	Change Kind `json:"change"`
	// Old and New are the roots. One is empty if the launch came or went.
	Old string `json:"old"`
	New string `json:"new"`

	// Target is the architecture, the platform and the OS versions.
	Target   []Change  `json:"target"`
	Findings []Finding `json:"findings"`
	// Winners are the classes and methods for which other code runs now.
	Winners      []Change `json:"winners"`
	Images       []Change `json:"images"`
	Initializers []Change `json:"initializers"`
	// Realized are the classes, other than the system's, that are realized before main.
	Realized []Change `json:"realized"`
	Swizzles []Change `json:"swizzles"`
	// Cost has the totals that changed, and InitializerCost the instructions of each
	// initializer that is in both launches, with the greatest change first.
	Cost            []Cost `json:"cost"`
	InitializerCost []Cost `json:"initializerCost"`
}

// Kind is how something changed.
type Kind string

// The kinds of change.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	// Moved is to another place in the order.
	Moved   Kind = "moved"
	Changed Kind = "changed"
)

// Change is one difference.
type Change struct {
	Change Kind   `json:"change"`
	Name   string `json:"name"`
	// Image is where it lies, and Origin the pod or package, if that is known.
	Image  string        `json:"image,omitempty"`
	Origin report.Origin `json:"origin,omitzero"`
	// Detail describes the thing or, with Old and New, names what about it changed.
	Detail string `json:"detail,omitempty"`
	Old    string `json:"old,omitempty"`
	New    string `json:"new,omitempty"`
}

// Finding is one that came, went, or has another severity.
type Finding struct {
	Change Kind `json:"change"`
	report.Finding
	// Only has the subjects that came or went, if the others are in both launches.
	Only        []string        `json:"only,omitempty"`
	OldSeverity report.Severity `json:"oldSeverity,omitempty"`
}

// Cost is a count before and after.
type Cost struct {
	Name  string `json:"name"`
	Image string `json:"image,omitempty"`
	Old   uint64 `json:"old"`
	New   uint64 `json:"new"`
}

// Size is the distance between the two counts.
func (c Cost) Size() uint64 { return max(c.Old, c.New) - min(c.Old, c.New) }

// Empty reports whether nothing changed.
func (d *Difference) Empty() bool { return len(d.Launches) == 0 }

// Fails reports whether a finding of that severity, or a graver one, is new or has become graver.
func (d *Difference) Fails(severity report.Severity) bool {
	return slices.ContainsFunc(d.Launches, func(l *Launch) bool {
		return slices.ContainsFunc(l.Findings, func(f Finding) bool {
			return f.Change != Removed && f.Severity.Rank() > f.OldSeverity.Rank() && f.Severity.Rank() >= severity.Rank()
		})
	})
}

// Compare tells what changed from one report to another.
func Compare(before, after *report.Report) *Difference {
	d := &Difference{Schema: Schema, Launches: []*Launch{}, Notes: []string{}}
	ignored := slices.Concat(before.Ignored, after.Ignored)
	for _, rule := range check.IDs() {
		if slices.Contains(ignored, rule) {
			d.note("Findings of " + rule + ": a report was made with --ignore")
		}
	}
	launches := pairLaunches(before, after)
	for j, l := range after.Launches {
		if i := launches.oldOf[j]; i >= 0 {
			d.add(Changed, newComparison(before.Launches[i], l, ignored))
		} else {
			d.add(Added, newComparison(&report.Launch{Executed: l.Executed}, l, ignored))
		}
	}
	for _, l := range launches.removed() {
		d.add(Removed, newComparison(l, &report.Launch{Executed: l.Executed}, ignored))
	}
	return d
}

func pairLaunches(before, after *report.Report) *pairing[*report.Launch] {
	roles := map[*report.Launch]string{}
	for _, r := range []*report.Report{before, after} {
		for i, role := range r.Roles() {
			roles[r.Launches[i]] = role
		}
	}
	launches := newPairing(before.Launches, after.Launches)
	launches.by(func(l *report.Launch, _ side) string { return "/" + roles[l] })
	launches.by(func(l *report.Launch, _ side) string { return l.Root })
	return launches
}

func (d *Difference) note(sentence string) {
	if !slices.Contains(d.Notes, sentence) {
		d.Notes = append(d.Notes, sentence)
	}
}

func (d *Difference) add(kind Kind, c *comparison) {
	l := &Launch{Change: kind, Old: c.old.Root, New: c.new.Root, Findings: c.findings()}
	if kind == Changed {
		l.Target, l.Winners, l.Images = c.target(), c.winners(), c.imageChanges()
		l.Initializers, l.InitializerCost = c.initializers()
		l.Realized, l.Swizzles, l.Cost = c.realized(), c.swizzles(), c.cost()
		if !c.executed && len(c.old.Initializers)+len(c.new.Initializers) > 0 {
			d.note("What the initializers do: " + c.whyNotExecuted())
		}
	}
	changes := len(l.Findings) + len(l.Cost) + len(l.InitializerCost)
	// Empty lists print as [], as in a report.
	for _, list := range []*[]Change{&l.Target, &l.Winners, &l.Images, &l.Initializers, &l.Realized, &l.Swizzles} {
		*list = append([]Change{}, *list...)
		changes += len(*list)
	}
	l.Findings, l.Cost, l.InitializerCost = append([]Finding{}, l.Findings...), append([]Cost{}, l.Cost...), append([]Cost{}, l.InitializerCost...)
	if changes > 0 || kind != Changed {
		d.Launches = append(d.Launches, l)
	}
}
