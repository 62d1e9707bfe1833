package render

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/check"
	"github.com/premain-go/premain/internal/plaintext"
	"github.com/premain-go/premain/internal/report"
)

const (
	homePage    = "https://github.com/premain-go/premain"
	checksPage  = homePage + "/blob/main/docs/checks.md"
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)

// The part of SARIF 2.1.0 that premain writes. Its levels are premain's severities.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Results     []sarifResult     `json:"results"`
		Invocations []sarifInvocation `json:"invocations"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		URI     string      `json:"informationUri"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID      string    `json:"id"`
		Short   sarifText `json:"shortDescription"`
		Full    sarifText `json:"fullDescription"`
		Help    sarifText `json:"help"`
		HelpURI string    `json:"helpUri"`
		Default struct {
			Level report.Severity `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID       string             `json:"ruleId"`
		Level        report.Severity    `json:"level"`
		Message      sarifText          `json:"message"`
		Locations    []sarifLocation    `json:"locations"`
		Fingerprints map[string]string  `json:"partialFingerprints"`
		Suppressions []sarifSuppression `json:"suppressions"`
		Properties   sarifProperties    `json:"properties"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifSuppression struct {
		Kind          string `json:"kind"`
		Justification string `json:"justification,omitempty"`
	}
	sarifProperties struct {
		Launch      string   `json:"launch"`
		Images      []string `json:"images"`
		Winner      string   `json:"winner,omitempty"`
		Subjects    []string `json:"subjects"`
		NewSubjects []string `json:"newSubjects,omitempty"`
	}
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications"`
	}
	sarifNotification struct {
		Level   report.Severity `json:"level"`
		Message sarifText       `json:"message"`
	}
)

// SARIF writes the findings as one run of SARIF 2.1.0. Those that a baseline accepts
// are suppressed results, and what was not checked is the run's notifications.
func SARIF(w io.Writer, r *report.Report, version string) error {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "premain", Version: version, URI: homePage, Rules: sarifRules()}
	invocation := sarifInvocation{Successful: true, Notifications: []sarifNotification{}}
	for i, role := range r.Roles() {
		l := r.Launches[i]
		for n, f := range slices.Concat(l.Findings, l.Accepted) {
			result := sarifResultOf(l, role, f)
			result.Message = sarifMessage(findingLines(r, l, f)...)
			if n >= len(l.Findings) {
				result.Suppressions = []sarifSuppression{{Kind: "external", Justification: f.Reason}}
			}
			run.Results = append(run.Results, result)
		}
		for _, line := range caveats(r, l) {
			invocation.Notifications = append(invocation.Notifications, sarifNotification{report.Note, sarifMessage(line)})
		}
	}
	run.Invocations = []sarifInvocation{invocation}
	return JSON(w, sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
}

func sarifRules() (rules []sarifRule) {
	for _, rule := range check.Rules() {
		summary, page := sarifText{rule.Summary}, checksPage+"#"+rule.ID
		described := sarifRule{ID: rule.ID, Short: summary, Full: summary, Help: sarifText{rule.Summary + " See " + page}, HelpURI: page}
		described.Default.Level = rule.Severity
		rules = append(rules, described)
	}
	return rules
}

func sarifResultOf(l *report.Launch, role string, f report.Finding) sarifResult {
	var place sarifLocation
	place.Physical.Artifact.URI = (&url.URL{Path: fileOf(l, f)}).String()
	// A binary has no lines, but GitHub shows no result that lacks one.
	place.Physical.Region.StartLine = 1
	identity := slices.Concat([]string{f.Rule, role}, report.StableSet(f.Images), []string{""}, report.StableSet(f.Subjects))
	digest := sha256.Sum256([]byte(strings.Join(identity, "\x00")))
	return sarifResult{
		RuleID: f.Rule, Level: f.Severity, Locations: []sarifLocation{place}, Suppressions: []sarifSuppression{},
		Fingerprints: map[string]string{"finding/v1": hex.EncodeToString(digest[:16])},
		Properties:   sarifProperties{Launch: l.Root, Images: f.Images, Winner: f.Winner, Subjects: f.Subjects, NewSubjects: f.NewSubjects},
	}
}

// fileOf is the first of a finding's images that the user ships, or else what was launched.
func fileOf(l *report.Launch, f report.Finding) string {
	for _, name := range f.Images {
		if i := slices.IndexFunc(l.Images, func(image report.Image) bool { return image.Name == name && !image.System }); i >= 0 {
			return l.Images[i].Path
		}
	}
	return l.Root
}

// sarifMessage keeps a viewer from reading [text](target) as a link, or {0} as an argument.
func sarifMessage(lines ...string) sarifText {
	for i, line := range lines {
		lines[i] = plaintext.Line(line)
	}
	return sarifText{strings.NewReplacer("](", `]\(`, "{", "{{", "}", "}}").Replace(strings.Join(lines, "\n"))}
}
