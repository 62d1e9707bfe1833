package render

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/report"
)

func textOf(t *testing.T, style Style, launches ...*report.Launch) string {
	t.Helper()
	var out strings.Builder
	if err := Text(&out, report.New(launches), style); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// crowded is a launch with too much of everything for one screen.
func crowded() *report.Launch {
	l := &report.Launch{Root: "Big.app", Arch: "arm64", Platform: "ios", Totals: report.Totals{Images: 200, Counts: report.Counts{Classes: 5000}, LoadMethods: 300}}
	for i := range 200 {
		l.Images = append(l.Images,
			report.Image{Name: fmt.Sprint("Kit", i, "_"), Counts: report.Counts{Classes: 25}, Fixups: report.Fixups{DirtyPages: 1 + i%100, PageSize: 16384}},
			report.Image{Name: fmt.Sprint("System", i), Path: fmt.Sprint("/System", i, "_"), System: true})
	}
	for i := range 300 {
		class := fmt.Sprint("Module", i, "_")
		l.Realized = append(l.Realized, report.Realized{Class: class, Image: "Kit0_", Reason: event.NonLazy})
		l.Initializers = append(l.Initializers, report.Initializer{
			Kind: event.Load, Name: "+[" + class + " load]", Image: fmt.Sprint("Kit", i/2, "_"), Outcome: event.Completed,
		})
	}
	l.Initializers[150].Outcome = event.Crashed
	l.AddFinding(report.Finding{Rule: "minor", Severity: report.Note, Message: "A note.", Details: []string{strings.Repeat("much evidence ", 9) + "here"}})
	l.AddFinding(report.Finding{Rule: "grave", Severity: report.Error, Message: strings.Repeat("Calls -[UIView layoutSubviews] twice. ", 9) + "So.", Fix: "Stop."})
	return l
}

func TestSummaryFoldsAndVerboseDoesNot(t *testing.T) {
	l := crowded()
	summary := textOf(t, Style{}, l)
	if lines := strings.Count(summary, "\n"); lines > 75 {
		t.Errorf("the summary has %d lines:\n%s", lines, summary)
	}
	// The costliest images, the totals and whatever failed are never folded away.
	for _, want := range []string{
		`(?s)Findings  1 error, 1 note.*grave.*minor.*Images`, `Kit199_ +25 +0 +0 +100 +1,600 KiB`, `188 smaller ones +4,700 `,
		`total +5,000 +0 +0 +10,100 `, `300 of 5,000 realized before main; 4,700 stay lazy`, `151 .*\+\[Module150_ load\].*crashed`, `-v shows everything`,
	} {
		if !regexp.MustCompile(want).MatchString(summary) {
			t.Errorf("no %#q in:\n%s", want, summary)
		}
	}
	verbose := textOf(t, Style{Verbose: true}, l)
	for i := range 200 {
		for _, want := range []string{fmt.Sprint("Kit", i, "_"), fmt.Sprint("/System", i, "_"), l.Initializers[i].Name} {
			if !strings.Contains(verbose, want) {
				t.Fatalf("-v leaves out %s", want)
			}
		}
	}
	if strings.Contains(verbose, "…") || strings.Contains(verbose, "-v shows") {
		t.Error("-v folds something")
	}
}

func TestColorAndWidthChangeNoWord(t *testing.T) {
	plain, painted := textOf(t, Style{}, crowded()), textOf(t, Style{Color: true}, crowded())
	if painted == plain || regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(painted, "") != plain {
		t.Errorf("with colour:\n%s", painted)
	}
	narrow := textOf(t, Style{Width: 76}, crowded())
	if !reflect.DeepEqual(strings.Fields(narrow), strings.Fields(plain)) || strings.Count(narrow, "-[UIView layoutSubviews]") != 9 {
		t.Errorf("wrapped:\n%s", narrow)
	}
}

func TestSummaryFitsANarrowTerminal(t *testing.T) {
	narrow := textOf(t, Style{Width: 60}, crowded())
	if !regexp.MustCompile(`Kit199_ +25 +0 +1,600 KiB`).MatchString(narrow) {
		t.Errorf("the images lack their cost:\n%s", narrow)
	}
	for width := 50; width < 80; width++ {
		if text := textOf(t, Style{Width: width}, crowded()); regexp.MustCompile(`\d\n +more`).MatchString(text) {
			t.Fatalf("a number is parted from its noun:\n%s", text)
		}
	}
	for line := range strings.Lines(narrow) {
		if utf8.RuneCountInString(line) > 61 || strings.HasSuffix(line, " \n") {
			t.Errorf("the line %q is too long, or ends in a space", line)
		}
	}
}

func TestNoNameActsOnATerminal(t *testing.T) {
	const hostile = "名\x1b[2J\r\u009b\u202e\x7f\U000e0041"
	var l report.Launch
	fixture.Fill(reflect.ValueOf(&l).Elem(), hostile)
	var document strings.Builder
	if err := JSON(&document, l); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{textOf(t, Style{}, &l, &l), textOf(t, Style{Verbose: true, Width: 40}, &l), document.String()} {
		if i := strings.IndexFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }); i >= 0 || !strings.Contains(text, "名") {
			t.Errorf("at %d of %q", i, text)
		}
	}
	var decoded report.Launch
	if err := json.Unmarshal([]byte(document.String()), &decoded); err != nil || decoded.Root != hostile {
		t.Errorf("JSON gives back %q, %v", decoded.Root, err)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestFailedWriteIsAnError(t *testing.T) {
	r := report.New([]*report.Launch{crowded()})
	if Text(fullDisk{}, r, Style{}) == nil || JSON(fullDisk{}, r) == nil {
		t.Error("the error was lost")
	}
}
