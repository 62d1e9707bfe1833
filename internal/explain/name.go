package explain

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/premain-go/premain/internal/objc/layout"
)

// Name is a class, or a method of one.
type Name struct {
	class, selector string
	sides           []layout.Side
}

// ParseName reads "Class", "-[Class selector]" or "+[Class(Category) selector]".
// Without a sign, both sides are meant.
func ParseName(text string) (Name, error) {
	text = strings.TrimSpace(text)
	sign, rest, bracketed := strings.Cut(text, "[")
	if text != "" && (!bracketed || len(sign) > 1) {
		return Name{class: text}, nil
	}
	name := Name{sides: []layout.Side{layout.InstanceSide, layout.ClassSide}}
	if i := strings.Index("-+", sign); sign != "" && i >= 0 {
		name.sides = name.sides[i : i+1]
	}
	rest, closed := strings.CutSuffix(rest, "]")
	rest = strings.TrimSpace(rest)
	space := strings.LastIndexByte(rest, ' ')
	if !closed || space < 0 {
		return Name{}, fmt.Errorf("%q is no name: write a class, or a method as '-[Class selector:]', in quotes", text)
	}
	name.class, name.selector = strings.TrimSpace(rest[:space]), rest[space+1:]
	// A private Swift class has parentheses too, after a dot.
	if open := strings.LastIndexByte(name.class, '('); open > 0 && name.class[open-1] != '.' && strings.HasSuffix(name.class, ")") {
		name.class = strings.TrimSpace(name.class[:open])
	}
	return name, nil
}

// NotFoundError says that nothing has a name.
type NotFoundError struct {
	// Problem is such as "there is no class Persn".
	Problem string
	// Suggestions are names that are close, the closest first.
	Suggestions []string
	// hasClass says that only the method is not there.
	hasClass bool
}

// IsNearerThan reports whether this launch has more help to give than another.
func (e *NotFoundError) IsNearerThan(other *NotFoundError) bool {
	if e.hasClass != other.hasClass {
		return e.hasClass
	}
	return len(e.Suggestions) > 0 && len(other.Suggestions) == 0
}

func (e *NotFoundError) Error() string {
	if len(e.Suggestions) == 0 {
		return e.Problem
	}
	return e.Problem + "\nDid you mean:\n  " + strings.Join(e.Suggestions, "\n  ")
}

const (
	maxSuggestions = 5
	maxTypos       = 3
	// A name that only contains what was asked for ranks after every typo.
	partialMatch = maxTypos + 1
)

// closest ranks candidates: it yields the text to compare, and what to suggest for it.
func closest(wanted string, candidates iter.Seq2[string, func() string]) (suggestions []string) {
	type match struct {
		distance, length int
		suggestion       string
	}
	compare := func(a, b match) int {
		return cmp.Or(a.distance-b.distance, a.length-b.length, strings.Compare(a.suggestion, b.suggestion))
	}
	var best []match
	wanted = strings.ToLower(wanted)
	allowed := min(maxTypos, (len(wanted)+1)/3)
	for text, suggestion := range candidates {
		text = strings.ToLower(text)
		distance := partialMatch
		if max(len(text)-len(wanted), len(wanted)-len(text)) <= allowed {
			distance = levenshtein.ComputeDistance(wanted, text)
		}
		if distance > allowed {
			if distance = partialMatch; len(wanted) < 4 || !strings.Contains(text, wanted) {
				continue
			}
		}
		found := match{distance, len(text), suggestion()}
		if i, again := slices.BinarySearchFunc(best, found, compare); !again && i < maxSuggestions {
			best = slices.Insert(best, i, found)[:min(len(best)+1, maxSuggestions)]
		}
	}
	for _, found := range best {
		// Beside a name that is nearly right, a distant one is noise.
		if found.distance <= best[0].distance+1 {
			suggestions = append(suggestions, strings.Clone(found.suggestion))
		}
	}
	return suggestions
}
