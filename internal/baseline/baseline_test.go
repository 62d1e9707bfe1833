package baseline

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/premain-go/premain/internal/check"
	"github.com/premain-go/premain/internal/report"
)

func finding(rule string, severity report.Severity, images, subjects string) report.Finding {
	return report.Finding{Rule: rule, Severity: severity, Images: strings.Fields(images), Subjects: strings.Fields(subjects)}
}

func launchOf(root string, findings ...report.Finding) *report.Launch {
	return &report.Launch{Root: root, Executed: true, Findings: slices.Clone(findings)}
}

func reportOf(findings ...report.Finding) *report.Report {
	return report.New([]*report.Launch{launchOf("App.app", findings...)})
}

func TestWhatIsNew(t *testing.T) {
	const rule, warning = check.MissingLibrary, report.Warning
	for name, test := range map[string]struct {
		was, is report.Finding
		isNew   bool
	}{
		"another order":        {finding(rule, warning, "A B", "x y"), finding(rule, warning, "B A", "y x"), false},
		"fewer subjects":       {finding(rule, warning, "A B", "x y"), finding(rule, warning, "A B", "y"), false},
		"fewer images":         {finding(rule, warning, "A B", "x"), finding(rule, warning, "A", "x"), false},
		"milder":               {finding(rule, warning, "A", "x"), finding(rule, report.Note, "A", "x"), false},
		"no subjects":          {finding(rule, warning, "A", ""), finding(rule, warning, "A", ""), false},
		"another offset":       {finding(rule, warning, "A", "A+0x3f00"), finding(rule, warning, "A", "A+0x41a4"), false},
		"another LTO suffix":   {finding(rule, warning, "A", "init.llvm.123"), finding(rule, warning, "A", "init.llvm.9876"), false},
		"another build folder": {finding(rule, warning, "A", "/Users/a/K.framework/K"), finding(rule, warning, "A", "/ci/7/K.framework/K"), false},
		"another accent form":  {finding(rule, warning, "De\u0301mo", "x"), finding(rule, warning, "Démo", "x"), false},
		"another library":      {finding(rule, warning, "A", "/a/libK.dylib"), finding(rule, warning, "A", "/a/libL.dylib"), true},
		"a further subject":    {finding(rule, warning, "A", "x"), finding(rule, warning, "A", "x y"), true},
		"a further image":      {finding(rule, warning, "A", "x"), finding(rule, warning, "A B", "x"), true},
		"graver":               {finding(rule, warning, "A", "x"), finding(rule, report.Error, "A", "x"), true},
		"another rule":         {finding(rule, warning, "A", "x"), finding(check.TooNew, warning, "A", "x"), true},
	} {
		r := reportOf(test.is)
		new(Baseline).Updated(reportOf(test.was)).Apply(r)
		if got := r.Fails(report.Note); got != test.isNew {
			t.Errorf("%s: new is %v", name, got)
		}
	}
}

func TestLaunchesAreToldApartButNotByTheAppsName(t *testing.T) {
	f := finding(check.MissingLibrary, report.Error, "Kit", "@rpath/Net")
	b := new(Baseline).Updated(report.New([]*report.Launch{launchOf("A.app"), launchOf("A.app/PlugIns/W.appex", f)}))
	r := report.New([]*report.Launch{launchOf("B.app", f), launchOf("B.app/PlugIns/W.appex", f)})
	b.Apply(r)
	if len(r.Launches[0].Findings) != 1 || len(r.Launches[1].Findings) != 0 {
		t.Errorf("new in the app: %v; in the extension: %v", r.Launches[0].Findings, r.Launches[1].Findings)
	}
}

func TestUpdateKeepsWhatItCannotJudge(t *testing.T) {
	b := &Baseline{Entries: []Entry{
		{Rule: "a-later-rule", Severity: report.Note, Reason: "later"},
		{Rule: check.DuplicateClass, Severity: report.Warning, Images: []string{"A", "B"}, Winner: "A", Subjects: []string{"x"}, Reason: "flipped"},
		{Rule: check.SwizzleUndone, Severity: report.Warning, Reason: "not run"},
		{Rule: check.TooNew, Severity: report.Warning, Reason: "fixed"},
	}}
	flipped := finding(check.DuplicateClass, report.Warning, "B A", "x")
	flipped.Winner = "B"
	r := reportOf(flipped)
	r.Launches[0].Executed = false
	var reasons []string
	for _, e := range b.Updated(r).Entries {
		reasons = append(reasons, e.Reason)
	}
	if want := []string{"later", "flipped", "not run"}; !slices.Equal(reasons, want) {
		t.Errorf("got %q, want %q", reasons, want)
	}
	if stale := b.Stale(r); len(stale) != 1 || stale[0].Reason != "fixed" {
		t.Errorf("stale: %v", stale)
	}
}

// An update accepts all, does not depend on the order of the findings, and is stable.
func TestUpdateProperties(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := func(from string) string {
		return strings.Join(slices.DeleteFunc(strings.Fields(from), func(string) bool { return random.IntN(2) == 0 }), " ")
	}
	file, b := filepath.Join(t.TempDir(), "baseline.json"), &Baseline{}
	for round := range 2000 {
		var findings []report.Finding
		for range random.IntN(6) {
			severity := []report.Severity{report.Note, report.Warning, report.Error}[random.IntN(3)]
			findings = append(findings, finding(check.IDs()[random.IntN(2)], severity, words("A B C"), words("w x \xff\xfe é A+0x10")))
		}
		r := reportOf(findings...)
		updated := b.Updated(r)
		slices.Reverse(findings)
		if !updated.Equal(b.Updated(reportOf(findings...))) {
			t.Fatalf("round %d: the order matters", round)
		}
		if updated.Apply(r); r.Fails(report.Note) || len(updated.Stale(r)) > 0 {
			t.Fatalf("round %d: %v does not fit %v", round, updated, findings)
		}
		if again := updated.Updated(r); !again.Equal(updated) {
			t.Fatalf("round %d: a second update differs:\n%s", round, cmp.Diff(updated, again))
		}
		if b = updated; len(b.Entries) > 0 {
			b.Entries[random.IntN(len(b.Entries))].Reason = words("some \"good\" <reason>")
		}
		if round%200 == 0 {
			if err := b.Write(file); err != nil {
				t.Fatal(err)
			}
			if read, err := Read(file); err != nil || !read.Equal(b) {
				t.Fatalf("round %d: read %v, %v; wrote %v", round, read, err, b)
			}
		}
	}
}

const sample = `{"version": 1,
"findings": [{"rule": "too-new", "severity": "error", "reason": "café"}]}
`

func TestFilesAsEditorsSaveThem(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for _, content := range []string{sample, "\ufeff" + sample, strings.ReplaceAll(sample, "\n", "\r\n"), wide} {
		if entries, err := parse([]byte(content)); err != nil || len(entries) != 1 || entries[0].Reason != "café" {
			t.Errorf("%q gives %v, %v", content, entries, err)
		}
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	file := filepath.Join(t.TempDir(), "base.json")
	for content, want := range map[string]string{
		strings.Replace(sample, "é", "\xe9", 1):                 "line 2: the text is not UTF-8",
		strings.Replace(sample, "\n", "\n<<<<<<< HEAD\n", 1):    "line 2: a merge conflict",
		strings.Replace(sample, `"café"`, `"café",`, 1):         "line 2: invalid character",
		strings.Replace(sample, `"café"`, "7", 1):               `reason" cannot be a JSON number`,
		strings.Replace(sample, `"error"`, `"fatal"`, 1):        `entry 1 has the "severity" "fatal"`,
		strings.Replace(sample, "1,", `2, "novelty": true,`, 1): "version 2",
		sample + sample:                 "line 3: ",
		`{"schema": 1, "launches": []}`: "a report, not a baseline",
		`{"name": "app"}`:               `no "version"`,
	} {
		if err := os.WriteFile(file, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(file); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), file) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}
