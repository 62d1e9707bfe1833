package premain

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/baseline"
	"github.com/premain-go/premain/internal/check"
)

type (
	// Rule is a kind of finding.
	Rule = check.Rule
	// Baseline is the findings that a team has accepted. The zero value accepts none.
	// To accept all of a report, as --update-baseline does: b.Updated(report).Write(name).
	Baseline = baseline.Baseline
	// BaselineEntry accepts some subjects of one finding.
	BaselineEntry = baseline.Entry
)

// Rules lists every rule.
func Rules() []Rule { return check.Rules() }

// ReadBaseline opens a file that Baseline.Write or premain check --update-baseline made.
func ReadBaseline(name string) (*Baseline, error) { return baseline.Read(name) }

// Policy says which findings count.
type Policy struct {
	// Ignore has the IDs of rules whose findings are dropped.
	Ignore []string
	// Baseline, if set, moves the findings that it accepts to LaunchReport.Accepted.
	Baseline *Baseline
}

// Check is Launch with only those findings that count under a policy. Report.Fails
// gives the verdict.
func Check(ctx context.Context, paths []string, options Options, policy Policy) (*Report, error) {
	for _, id := range policy.Ignore {
		if !check.IsRule(id) {
			return nil, fmt.Errorf("there is no rule %q to ignore; the rules are %s", id, strings.Join(check.IDs(), ", "))
		}
	}
	report, err := Launch(ctx, paths, options)
	if err != nil {
		return nil, err
	}
	report.Ignored = slices.Compact(slices.Sorted(slices.Values(policy.Ignore)))
	for _, l := range report.Launches {
		l.Findings = slices.DeleteFunc(l.Findings, func(f Finding) bool { return slices.Contains(report.Ignored, f.Rule) })
		if len(report.Ignored) > 0 {
			l.NotChecked = append(l.NotChecked, NotChecked{What: strings.Join(report.Ignored, ", "), Why: "turned off with --ignore"})
		}
	}
	if policy.Baseline != nil {
		policy.Baseline.Apply(report)
	}
	return report, nil
}
