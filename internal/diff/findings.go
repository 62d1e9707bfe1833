package diff

import (
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/check"
	"github.com/premain-go/premain/internal/report"
)

// findingsOn are those of one side that the other could have had too.
func (c *comparison) findingsOn(s side) []report.Finding {
	l := c.launch(s)
	return slices.DeleteFunc(slices.Concat(l.Findings, l.Accepted), func(f report.Finding) bool {
		return slices.Contains(c.ignored, f.Rule) || !c.executed && check.NeedsExecution(f.Rule)
	})
}

// claim is one subject of a finding. Findings are compared claim by claim, since a
// group may grow, shrink or split.
type claim struct{ rule, images, subject string }

// claims has one for each subject, or one with no subject.
func (c *comparison) claims(f report.Finding, s side) (claims []claim) {
	homes := make([]string, len(f.Images))
	for i, image := range f.Images {
		homes[i] = c.home(image, s)
	}
	images := strings.Join(report.StableSet(homes), "\x00")
	for _, subject := range f.Subjects {
		// A subject may be an image itself.
		claims = append(claims, claim{f.Rule, images, c.home(c.stable(subject, s), s)})
	}
	if claims == nil {
		return []claim{{f.Rule, images, ""}}
	}
	return claims
}

func (c *comparison) severities(s side) map[claim]report.Severity {
	severities := map[claim]report.Severity{}
	for _, f := range c.findingsOn(s) {
		for _, made := range c.claims(f, s) {
			if f.Severity.Rank() >= severities[made].Rank() {
				severities[made] = f.Severity
			}
		}
	}
	return severities
}

func (c *comparison) findings() (findings []Finding) {
	was, is := c.severities(oldSide), c.severities(newSide)
	for _, f := range c.findingsOn(newSide) {
		claims := c.claims(f, newSide)
		if added, ok := lacking(f, claims, was, Added); ok {
			findings = append(findings, added)
		} else if i := slices.IndexFunc(claims, func(made claim) bool { return was[made] != is[made] && is[made] == f.Severity }); i >= 0 {
			findings = append(findings, Finding{Change: Changed, Finding: f, OldSeverity: was[claims[i]]})
		}
	}
	for _, f := range c.findingsOn(oldSide) {
		if removed, ok := lacking(f, c.claims(f, oldSide), is, Removed); ok {
			findings = append(findings, removed)
		}
	}
	for i := range findings {
		// These speak of a baseline, and not of the other launch.
		findings[i].NewSubjects, findings[i].Reason = nil, ""
	}
	return findings
}

// lacking is the part of a finding that the other side does not have.
func lacking(f report.Finding, claims []claim, other map[claim]report.Severity, kind Kind) (_ Finding, ok bool) {
	var only []string
	for i, made := range claims {
		if _, shared := other[made]; !shared {
			if ok = true; len(claims) > 1 {
				only = append(only, f.Subjects[i])
			}
		}
	}
	if len(only) == len(claims) {
		only = nil
	}
	return Finding{Change: kind, Finding: f, Only: only}, ok
}

// victory is whose code runs for a class or a method.
type victory struct{ subject, rule, image, method string }

// victories are in the order of the findings, where the first about a subject has its winner.
func (c *comparison) victories(s side) (victories []victory) {
	seen := map[claim]bool{}
	for _, f := range c.findingsOn(s) {
		for _, subject := range f.Subjects {
			if contest := (claim{rule: f.Rule, subject: subject}); f.Winner != "" && !seen[contest] {
				victories, seen[contest] = append(victories, victory{subject, f.Rule, f.Winner, f.Winning[subject]}), true
			}
		}
	}
	return victories
}

func (c *comparison) winners() (changes []Change) {
	contests := newPairing(c.victories(oldSide), c.victories(newSide))
	contests.by(func(v victory, _ side) string { return v.rule + "\x00" + v.subject })
	told := map[string]bool{}
	for was, is := range contests.pairs() {
		change := Change{Change: Changed, Name: is.subject, Detail: is.rule, Old: was.image, New: is.image}
		if c.sameHome(was.image, is.image) {
			if was.method == is.method || was.method == "" || is.method == "" {
				continue
			}
			change.Image, change.Old, change.New = is.image, was.method, is.method
		}
		// One method may both collide and override.
		if !told[is.subject] {
			changes, told[is.subject] = append(changes, change), true
		}
	}
	return changes
}
