// Package baseline keeps the findings that a team has accepted, so that CI fails
// only on new ones.
//
// A finding is a group: sixty classes that two images both define. What is accepted
// is each subject of the group, so a sixty-first class is new, and a group that
// shrinks is not. Messages take no part, and may be reworded in any release.
package baseline

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/check"
	"github.com/premain-go/premain/internal/report"
)

// Baseline is the findings that are accepted. The zero value accepts none.
type Baseline struct {
	Entries []Entry
}

// Entry accepts some subjects of a finding, while it has no further image, no other
// winner and no graver severity.
type Entry struct {
	Rule     string          `json:"rule"`
	Severity report.Severity `json:"severity"`
	// Launch is empty for the app, and such as "PlugIns/Widget.appex" for a program in it.
	Launch string   `json:"launch,omitempty"`
	Images []string `json:"images"`
	Winner string   `json:"winner,omitempty"`
	// Reason is for people to fill in.
	Reason   string   `json:"reason"`
	Subjects []string `json:"subjects"`
}

func entryFor(launch string, f report.Finding) Entry {
	return Entry{
		Rule: f.Rule, Severity: f.Severity, Launch: launch, Winner: report.Stable(f.Winner),
		Images: report.StableSet(f.Images), Subjects: report.StableSet(f.Subjects),
	}
}

// resembles reports whether two entries can be one finding at different times.
func (e *Entry) resembles(other *Entry) bool {
	return e.Rule == other.Rule && e.Launch == other.Launch && (includes(e.Images, other.Images) || includes(other.Images, e.Images))
}

// covers reports whether the entry speaks for a finding, whatever the subjects.
func (e *Entry) covers(found *Entry) bool {
	return e.Rule == found.Rule && e.Launch == found.Launch && includes(e.Images, found.Images) &&
		e.Winner == found.Winner && e.Severity.Rank() >= found.Severity.Rank()
}

// isFor reports whether the entry was made for just such a finding.
func (e *Entry) isFor(found *Entry) bool { return e.covers(found) && found.covers(e) }

func includes(set, part []string) bool {
	return !slices.ContainsFunc(part, func(name string) bool { return !slices.Contains(set, name) })
}

// units are what is accepted one by one. A finding with no subject is one unit.
func (e *Entry) units() []string {
	if len(e.Subjects) == 0 {
		return []string{""}
	}
	return e.Subjects
}

// reasons has the units of the entries that relate to a finding, each with its reason.
func (b *Baseline) reasons(found *Entry, relates func(e, found *Entry) bool) map[string]string {
	reasons := map[string]string{}
	for i := range b.Entries {
		if e := &b.Entries[i]; relates(e, found) {
			for _, unit := range e.units() {
				reasons[unit] = cmp.Or(reasons[unit], e.Reason)
			}
		}
	}
	return reasons
}

// Apply moves the findings that the baseline accepts from each launch's Findings to
// its Accepted. One that is accepted in part stays, and gets NewSubjects.
func (b *Baseline) Apply(r *report.Report) {
	for i, role := range r.Roles() {
		l := r.Launches[i]
		all := slices.Concat(l.Findings, l.Accepted)
		l.Findings, l.Accepted = []report.Finding{}, nil
		for _, f := range all {
			if b.judge(role, &f) {
				l.Accepted = append(l.Accepted, f)
			} else {
				l.Findings = append(l.Findings, f)
			}
		}
	}
}

func (b *Baseline) judge(launch string, f *report.Finding) (accepted bool) {
	found := entryFor(launch, *f)
	known := b.reasons(&found, (*Entry).covers)
	var reasons []string
	for _, unit := range found.units() {
		if reason, ok := known[unit]; ok {
			reasons = append(reasons, reason)
		}
	}
	f.Reason, f.NewSubjects = "", nil
	switch len(reasons) {
	case 0:
		return false
	case len(found.units()):
		slices.Sort(reasons)
		f.Reason = strings.TrimPrefix(strings.Join(slices.Compact(reasons), "; "), "; ")
		return true
	}
	for _, subject := range f.Subjects {
		if _, ok := known[report.Stable(subject)]; !ok {
			f.NewSubjects = append(f.NewSubjects, subject)
		}
	}
	return false
}

// Updated is the baseline that accepts all of a report's findings. A subject keeps its
// reason, and a new one has none. Entries that the report cannot speak of stay: those
// of a rule that was ignored, or that needs initializers which were not run.
func (b *Baseline) Updated(r *report.Report) *Baseline {
	var entries []Entry
	for _, found := range entriesFor(r) {
		reasons := b.reasons(&found, (*Entry).resembles)
		maps.Copy(reasons, b.reasons(&found, (*Entry).isFor))
		byReason := map[string][]string{}
		for _, unit := range found.units() {
			byReason[reasons[unit]] = append(byReason[reasons[unit]], unit)
		}
		for reason, units := range byReason {
			e := found
			if e.Reason = reason; len(found.Subjects) > 0 {
				e.Subjects = units
			}
			entries = append(entries, e)
		}
	}
	for _, e := range b.Entries {
		if e.isBeyond(r) {
			entries = append(entries, e)
		}
	}
	slices.SortFunc(entries, compare)
	return &Baseline{Entries: slices.CompactFunc(entries, func(a, b Entry) bool { return compare(a, b) == 0 })}
}

// Stale is the entries of which the report has nothing any more.
func (b *Baseline) Stale(r *report.Report) (stale []Entry) {
	current := Baseline{Entries: entriesFor(r)}
	for _, e := range b.Entries {
		found := current.reasons(&e, (*Entry).resembles)
		if !e.isBeyond(r) && !slices.ContainsFunc(e.units(), func(unit string) bool { _, ok := found[unit]; return ok }) {
			stale = append(stale, e)
		}
	}
	return stale
}

// Equal reports whether two baselines have the same entries, in the same order.
func (b *Baseline) Equal(other *Baseline) bool {
	return slices.CompareFunc(b.Entries, other.Entries, compare) == 0
}

func entriesFor(r *report.Report) (entries []Entry) {
	for i, role := range r.Roles() {
		for _, f := range slices.Concat(r.Launches[i].Findings, r.Launches[i].Accepted) {
			entries = append(entries, entryFor(role, f))
		}
	}
	return entries
}

// isBeyond reports whether the run could not have made the entry's finding.
func (e *Entry) isBeyond(r *report.Report) bool {
	if slices.Contains(r.Ignored, e.Rule) || !check.IsRule(e.Rule) {
		return true
	}
	i := slices.Index(r.Roles(), e.Launch)
	return i >= 0 && !r.Launches[i].Executed && check.NeedsExecution(e.Rule)
}

func compare(a, b Entry) int {
	return cmp.Or(
		cmp.Compare(a.Launch, b.Launch), cmp.Compare(a.Rule, b.Rule), slices.Compare(a.Images, b.Images), slices.Compare(a.Subjects, b.Subjects),
		cmp.Compare(a.Winner, b.Winner), cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Reason, b.Reason),
	)
}
