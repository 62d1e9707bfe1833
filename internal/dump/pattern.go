package dump

import (
	"regexp"
	"strings"
)

// patterns match whole names, with * for any text and ? for any character.
// Without any, every name matches.
type patterns struct{ expression *regexp.Regexp }

func newPatterns(globs []string) patterns {
	if len(globs) == 0 {
		return patterns{}
	}
	wildcards, choices := strings.NewReplacer(`\*`, ".*", `\?`, "."), make([]string, len(globs))
	for i, glob := range globs {
		choices[i] = wildcards.Replace(regexp.QuoteMeta(strings.ToValidUTF8(glob, "?")))
	}
	return patterns{regexp.MustCompile("(?s)^(?:" + strings.Join(choices, "|") + ")$")}
}

func (p patterns) matchAll() bool { return p.expression == nil }

func (p patterns) match(name string) bool { return p.matchAll() || p.expression.MatchString(name) }

// matchClass also takes a Swift class's name without its module.
func (p patterns) matchClass(name string) bool {
	_, bare, qualified := strings.Cut(name, ".")
	return p.match(name) || qualified && p.match(bare)
}
