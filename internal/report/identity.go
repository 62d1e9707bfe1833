package report

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Roles tells the launches apart in a way that survives a rebuild, a move and a new
// name for the app. The role of a launch inside another is its path from the
// outermost: "PlugIns/Widget.appex". That of the only outermost launch is empty.
func (r *Report) Roles() []string {
	roles, outermost := make([]string, len(r.Launches)), []string{}
	for _, l := range r.Launches {
		if !slices.ContainsFunc(outermost, l.isInside) {
			outermost = append(outermost, l.Root)
		}
	}
	for i, l := range r.Launches {
		outer := l.Root
		if j := slices.IndexFunc(outermost, l.isInside); j >= 0 {
			outer = outermost[j]
		}
		roles[i] = strings.TrimPrefix(l.Root[len(outer):], "/")
		if len(outermost) > 1 {
			roles[i] = path.Join(path.Base(outer), roles[i])
		}
		roles[i] = portable(roles[i])
	}
	return roles
}

func (l *Launch) isInside(root string) bool { return strings.HasPrefix(l.Root, root+"/") }

// Stable is the name of a subject without what the next build would change: the
// offset of a stripped function, the suffix that link-time optimization gives to a
// local symbol, and the build machine's folders in an install name.
func Stable(name string) string {
	name = portable(name)
	if i := strings.LastIndex(name, "+0x"); i > 0 && strings.Trim(name[i+3:], "0123456789abcdef") == "" {
		return name[:i] + "+" + Elided
	}
	if i := strings.LastIndex(name, ".llvm."); i > 0 {
		return name[:i] + strings.TrimLeft(name[i+len(".llvm."):], "0123456789")
	}
	if !path.IsAbs(name) || strings.HasPrefix(name, "/usr/lib/") || strings.HasPrefix(name, "/System/") {
		return name
	}
	end := len(name)
	if i := strings.LastIndex(name, ".framework/"); i >= 0 {
		end = i
	}
	return Elided + name[strings.LastIndex(name[:end], "/"):]
}

// portable is a name as it comes back from JSON, which has no place for bytes that are not
// UTF-8, and in one of the two ways in which file systems spell an accent.
func portable(name string) string {
	if !utf8.ValidString(name) {
		name = string([]rune(name))
	}
	return norm.NFC.String(name)
}

// Elided stands for the part of a name that Stable leaves out.
const Elided = "..."

// StableSet is the Stable form of each name, sorted and without repeats.
func StableSet(names []string) []string {
	set := make([]string, len(names))
	for i, name := range names {
		set[i] = Stable(name)
	}
	slices.Sort(set)
	return slices.Compact(set)
}
