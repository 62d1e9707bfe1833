package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/report"
)

// clash is a method that two categories add.
type clash struct {
	evidence
	// winning is the subject with the category that wins, if that is known.
	winning     string
	typesDiffer bool
}

// collide takes the categories that define one method, in lookup order. What
// holds at launch is told apart from what would if an unlinked framework were opened.
func (k *categoryCheck) collide(t target, added []definition) {
	atLaunch := slices.IndexFunc(added, func(d definition) bool { return !k.isUnlinked(d.image) })
	for i := 1; i < len(added); i++ {
		winner, loser := added[0], added[i]
		if atLaunch >= 0 && i > atLaunch {
			winner = added[atLaunch]
		}
		// lld names a merged category "A|B".
		isCopy := k.linkedIn[winner.image] || loser.merged || slices.Contains(strings.Split(loser.category, "|"), winner.category)
		if isCopy && k.isLinkedInto(winner.image, loser.image) {
			continue
		}
		m := k.process.Mem
		detail := fmt.Sprintf("%s in %s wins over %s in %s", t.in(winner), k.label(winner.image.ImageRef), t.in(loser), k.label(loser.image.ImageRef))
		switch {
		case winner.merged && loser.merged && winner.category == unknownCategory:
			detail = t.String() + " is twice in a list that the linker merged; the first entry wins"
		case winner.category == loser.category && winner.image != loser.image:
			detail = t.in(winner) + " is in both"
		case winner.category == loser.category:
			detail = t.in(winner) + " is in two categories of that name"
		case winner.image == loser.image:
			detail = t.in(winner) + " wins over " + t.in(loser)
		}
		differ := winner.Types(m) != loser.Types(m)
		if differ {
			detail += fmt.Sprintf(", and the types differ: %s and %s", winner.Types(m), loser.Types(m))
		}
		k.collisions.add(rivals{winner.image, loser.image}, clash{evidence{t.String(), detail}, t.in(winner), differ})
	}
}

func (k *categoryCheck) reportCollisions() {
	for pair, clashes := range k.collisions.all() {
		f := report.Finding{
			Rule: CategoryCollision, Severity: report.Warning, Images: namesOf(pair.winner.ImageRef, pair.loser.ImageRef), Winner: pair.winner.Name,
			Fix: "Give one of the methods a prefix (abc_name), or delete it.", Winning: map[string]string{},
		}
		var differing, alike []evidence
		for _, c := range clashes {
			if c.winning != c.subject {
				f.Winning[c.subject] = c.winning
			}
			if c.typesDiffer {
				differing = append(differing, c.evidence)
			} else {
				alike = append(alike, c.evidence)
			}
		}
		graver, first := unzip(differing)
		milder, rest := unzip(alike)
		f.Subjects, f.Details = distinct(slices.Concat(graver, milder)), slices.Concat(first, rest)

		winner, loser, what := k.label(pair.winner.ImageRef), k.label(pair.loser.ImageRef), some(f.Subjects, "method", "methods")
		if pair.winner == pair.loser {
			f.Message = fmt.Sprintf("Categories in %s add %s twice. Link order decides which one wins, and the other never runs.", winner, what)
		} else {
			f.Message = fmt.Sprintf("Categories in %s and in %s both add %s. %[1]s wins: every caller gets its code, even %[2]s.", winner, loser, what)
			f.Fix += " If both contain one library, link it once, as a dynamic framework that both use (use_frameworks! in CocoaPods, type: .dynamic in SwiftPM)."
		}
		if len(graver) > 0 {
			f.Message += fmt.Sprintf(" The type encodings of %s differ, so callers of the loser pass or get the wrong values.", some(graver, "method", "methods"))
		}
		k.add(f)
	}
}
