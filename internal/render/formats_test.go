package render

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/premain-go/premain/internal/check"
	"github.com/premain-go/premain/internal/diff"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/report"
)

// awkward is a name that each format has a reason to mistake for markup.
const awkward = "::error::x\n::stop-commands::y\r##[error]z %0A \x1b[2J ``` `` | @team #1 <img src=x> [a](http://b) {0} \u202e\xff"

// namedAll is a report in which everything has one name.
func namedAll(name string) *report.Report {
	finding := func(rule string, severity report.Severity) report.Finding {
		return report.Finding{
			Rule: rule, Severity: severity, Message: name, Fix: name, Subjects: []string{name, "B"}, Images: []string{name}, Winner: name,
			Details: []string{name}, NewSubjects: []string{name}, Reason: name,
			Sources: []report.Source{{Image: name, Origin: report.Origin{Kind: "pod", Name: name, File: name}}},
		}
	}
	launch := func(root string) *report.Launch {
		return &report.Launch{
			Root: root, Executed: true, Notes: []string{name}, NotChecked: []report.NotChecked{{What: name, Why: name}},
			Images:       []report.Image{{Name: name, Path: name}, {Name: name + "2", LoadedBy: name}},
			Realized:     []report.Realized{{Class: name, Image: name, Reason: event.NonLazy}},
			Initializers: []report.Initializer{{Name: name, Image: name}, {Name: awkward + "cost", Image: name, Instructions: uint64(len(name))}},
			Swizzles:     []report.Swizzle{{Method: name, By: name, Image: name}},
			Findings:     []report.Finding{finding(check.MissingLibrary, report.Error), finding(check.NeedsObjCFlag, report.Note)},
			Accepted:     []report.Finding{finding(check.DuplicateClass, report.Warning)},
		}
	}
	return report.New([]*report.Launch{launch(name), launch(name + "/PlugIns/" + name)})
}

func printed(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	if i := strings.IndexFunc(out.String(), func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }); i >= 0 {
		t.Errorf("a control character at %q", out.String()[i:])
	}
	return out.String()
}

func TestSARIFValidates(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile("testdata/sarif-schema-2.1.0.json")
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text string) error {
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			return err
		}
		return schema.Validate(document)
	}
	for _, r := range []*report.Report{report.New([]*report.Launch{{Root: "Clean.app"}}), namedAll("My Äpp.app"), namedAll(awkward)} {
		text := printed(t, func(w io.Writer) error { return SARIF(w, r, "v1.0.0") })
		if err := validate(text); err != nil {
			t.Errorf("%v\n%s", err, text)
		}
		if validate(strings.Replace(text, `"level": "error"`, `"level": "fatal"`, 1)) == nil {
			t.Error("the schema accepts a level that SARIF does not have")
		}
	}
}

func TestSARIFMessagesHaveNoLinksOrArguments(t *testing.T) {
	if got, want := sarifMessage("-[A b] [x](1) {0}").Text, `-[A b] [x]\(1) {{0}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNamesAreNoWorkflowCommands(t *testing.T) {
	r := namedAll(awkward)
	d := diff.Compare(namedAll("Old"), r)
	command := regexp.MustCompile(`(?m)^\s*::.*?::|##\[`)
	ours := slices.Repeat([]string{"::error title=premain%3A missing-library::", "::notice title=premain%3A needs-objc-flag::"}, 2)
	for format, test := range map[string]struct {
		write func(io.Writer) error
		want  []string
	}{
		"github": {func(w io.Writer) error { return GitHub(w, r) }, ours},
		"xcode":  {write: func(w io.Writer) error { return Xcode(w, r) }},
		"text":   {write: func(w io.Writer) error { return Findings(w, r, Style{Verbose: true}) }},
		"diff":   {write: func(w io.Writer) error { return Diff(w, d, Style{}) }},
	} {
		text := printed(t, test.write)
		if got := command.FindAllString(text, -1); !slices.Equal(got, test.want) {
			t.Errorf("%s has the commands %q, want %q", format, got, test.want)
		}
		if format == "github" && !strings.Contains(text, "z %250A ") {
			t.Errorf("a percent sign is not escaped:\n%s", text)
		}
	}
}

func TestNamesInMarkdownAreOnlyInCode(t *testing.T) {
	d := diff.Compare(namedAll("Old"), namedAll(awkward))
	text := printed(t, func(w io.Writer) error { return DiffMarkdown(w, d, true) })
	// The longest run of backticks in the name is three.
	prose := regexp.MustCompile("(?ms)^````diff\n.*?^````$|```` .*? ````").ReplaceAllString(text, "")
	if !strings.Contains(text, "@team") || regexp.MustCompile("@team|<img|http|#1").MatchString(prose) {
		t.Errorf("outside code there is:\n%s\nof:\n%s", prose, text)
	}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "|") && strings.Count(line, "|") != 5 {
			t.Errorf("a row does not have four cells: %s", line)
		}
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	var launches []*report.Launch
	for i := range 30 {
		l := &report.Launch{Root: fmt.Sprint("App", i)}
		for j := range 300 {
			l.AddFinding(report.Finding{Rule: check.DuplicateClass, Severity: report.Warning, Message: strings.Repeat("word ", 60), Subjects: []string{fmt.Sprint(j)}})
		}
		launches = append(launches, l)
	}
	d := diff.Compare(report.New([]*report.Launch{{Root: "App0"}}), report.New(launches))
	text := printed(t, func(w io.Writer) error { return DiffMarkdown(w, d, false) })
	if len(text) > 65536 || !strings.Contains(text, "folded") || strings.Count(text, "```")%2 != 0 {
		t.Errorf("the comment has %d bytes, and ends %q", len(text), text[len(text)-200:])
	}
}
