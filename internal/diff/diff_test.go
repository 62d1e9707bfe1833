package diff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/premain-go/premain/internal/check"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/report"
)

func compare(before, after *report.Launch) *Launch {
	before.Root, after.Root, before.Executed, after.Executed = "App.app", "App.app", true, true
	if d := Compare(report.New([]*report.Launch{before}), report.New([]*report.Launch{after})); !d.Empty() {
		return d.Launches[0]
	}
	return &Launch{}
}

func told(changes []Change) string {
	var lines []string
	for _, c := range changes {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprint(c.Change, " ", c.Name, " ", c.Detail, " ", c.Old, " ", c.New)), " "))
	}
	return strings.Join(lines, "; ")
}

// running has initializers such as "App:name". One whose name has an offset is stripped.
func running(initializers string) *report.Launch {
	l := &report.Launch{}
	for field := range strings.FieldsSeq(initializers) {
		image, name, _ := strings.Cut(field, ":")
		l.Initializers = append(l.Initializers, report.Initializer{Kind: event.Function, Image: image, Name: name, Stripped: strings.Contains(name, "+0x")})
	}
	return l
}

func TestInitializers(t *testing.T) {
	for _, test := range [][3]string{
		{"A:a A:b A:c", "A:b A:c A:a", "moved a now after c"},
		{"A:a A:a", "A:a A:a A:a", "added a"},
		{"A:a B:b", "B:a B:b", "changed a image A B"},
		{"A.debug.dylib:a", "A:a", ""},
		{"A:A+0x10 A:A+0x20", "A:A+0x18 A:A+0x40", ""},
		{"A:a A:b A:c", "A:A+0x10 A:b A:A+0x30", ""},
		{"A:A+0x10 B:B+0x10", "A:A+0x10 A:A+0x20", "added A+0x20 stripped; removed B+0x10 stripped"},
	} {
		if got := told(compare(running(test[0]), running(test[1])).Initializers); got != test[2] {
			t.Errorf("%s → %s: got %q, want %q", test[0], test[1], got, test[2])
		}
	}
}

// The moves are as few as can be, and each is placed by something that it has passed.
func TestMovesProperty(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		after := random.Perm(random.IntN(12))
		before := slices.Sorted(slices.Values(after))
		p := newPairing(before, after)
		p.by(func(n int, _ side) string { return fmt.Sprint(n) })
		moves := p.moves(func(_, _ int) bool { return true }, func(n int) Change { return Change{Name: fmt.Sprint(n)} })

		longest, runs := 0, make([]int, len(after))
		for j := range after {
			runs[j] = 1
			for i := range j {
				if after[i] < after[j] {
					runs[j] = max(runs[j], runs[i]+1)
				}
			}
			longest = max(longest, runs[j])
		}
		if len(moves) != len(after)-longest {
			t.Fatalf("%v: %d moves, want %d", after, len(moves), len(after)-longest)
		}
		for _, move := range moves {
			var moved, anchor int
			var where string
			if _, err := fmt.Sscanf(move.Name+" "+move.Detail, "%d now %s %d", &moved, &where, &anchor); err != nil {
				t.Fatal(err)
			}
			isBefore := slices.Index(after, moved) < slices.Index(after, anchor)
			if isBefore != (where == "before") || isBefore == (moved < anchor) {
				t.Fatalf("%v: %d is not newly %s %d", after, moved, where, anchor)
			}
		}
	}
}

func finding(severity report.Severity, subjects ...string) *report.Launch {
	return &report.Launch{Findings: []report.Finding{{Rule: check.CategoryCollision, Severity: severity, Images: []string{"App"}, Winner: "App", Subjects: subjects}}}
}

func TestFindings(t *testing.T) {
	for _, test := range []struct {
		before, after *report.Launch
		want          string
		fails         bool
	}{
		{finding(report.Warning, "a", "b"), finding(report.Warning, "b", "a"), "", false},
		{finding(report.Warning, "a", "b"), finding(report.Warning, "b"), "removed [a]", false},
		{finding(report.Warning, "a", "b"), finding(report.Warning, "b", "c"), "added [c]removed [a]", true},
		{finding(report.Note, "a"), finding(report.Warning, "a"), "changed []", true},
		{finding(report.Error, "a"), finding(report.Warning, "a"), "changed []", false},
		{&report.Launch{}, finding(report.Warning), "added []", true},
	} {
		l, got := compare(test.before, test.after), ""
		for _, f := range l.Findings {
			got += fmt.Sprint(f.Change, " ", f.Only)
		}
		if fails := (&Difference{Launches: []*Launch{l}}).Fails(report.Warning); got != test.want || fails != test.fails {
			t.Errorf("got %q and fails=%v, want %q and %v", got, fails, test.want, test.fails)
		}
	}
}

func TestLaunchesThatCameAndWent(t *testing.T) {
	widget := finding(report.Error, "a")
	widget.Root = "New.app/PlugIns/Widget.appex"
	d := Compare(
		report.New([]*report.Launch{{Root: "Old.app"}, {Root: "Old.app/PlugIns/Share.appex"}, {Root: "Old.app/PlugIns/Today.appex"}}),
		report.New([]*report.Launch{{Root: "New.app"}, {Root: "New.app/PlugIns/Share.appex"}, widget}),
	)
	if len(d.Launches) != 2 || d.Launches[0].Change != Added || d.Launches[1].Old != "Old.app/PlugIns/Today.appex" || !d.Fails(report.Error) {
		t.Errorf("got %+v", d.Launches)
	}
}
