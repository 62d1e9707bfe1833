package header

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/premain-go/premain/internal/plaintext"
)

func isWordRune(r rune) bool {
	return uint32(r|0x20-'a') < 26 || uint32(r-'0') < 10 || isRareWordRune(r)
}

func isRareWordRune(r rune) bool {
	return r == '_' || r == '$' || r >= utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsMark(r))
}

// isWord reports whether text has the form of an identifier. It may be reserved.
func isWord(text string) bool {
	for _, r := range text {
		if !isWordRune(r) {
			return false
		}
	}
	return text != "" && (text[0] < '0' || text[0] > '9')
}

func isIdentifier(text string) bool { return isWord(text) && !isReserved(text) }

// isSelector reports whether a method of this name can be declared.
func isSelector(name string) bool {
	previous, hasColon := ':', false
	for _, r := range name {
		if r != ':' && !isWordRune(r) || previous == ':' && '0' <= r && r <= '9' {
			return false
		}
		previous, hasColon = r, hasColon || r == ':'
	}
	return name != "" && (previous == ':' || !hasColon)
}

// isReserved knows the keywords of C, and the macros that any header may meet.
func isReserved(word string) bool {
	switch word {
	case "auto", "break", "case", "char", "const", "continue", "default", "do", "double", "else", "enum", "extern",
		"float", "for", "goto", "if", "inline", "int", "long", "register", "restrict", "return", "short", "signed",
		"sizeof", "static", "struct", "switch", "typedef", "union", "unsigned", "void", "volatile", "while",
		"asm", "typeof", "bool", "true", "false", "nil", "Nil", "NULL", "YES", "NO", "errno", "stdin", "stdout", "stderr",
		"_Bool", "_Complex", "_Atomic", "_Nonnull", "_Nullable", "__weak", "__strong", "__block", "__null", "__const":
		return true
	}
	return false
}

// isTakenInMethods knows the words that are no good as the name of an argument,
// in Objective-C or Objective-C++.
func isTakenInMethods(word string) bool {
	switch word {
	case "self", "super", "id", "_cmd", "class", "new", "delete", "this", "template", "namespace", "operator", "private",
		"protected", "public", "virtual", "friend", "using", "try", "catch", "throw", "export", "explicit", "mutable",
		"typename", "typeid", "and", "or", "not", "xor", "compl", "concept", "requires", "nullptr":
		return true
	}
	return isReserved(word)
}

// maxIdentifier is where a made-up identifier is cut: a C++ template's name can fill a page.
const maxIdentifier = 64

// identifier is the name, or an identifier that resembles it.
func identifier(name string) string {
	if isIdentifier(name) {
		return name
	}
	words := strings.FieldsFunc(strings.ReplaceAll(name, "std::", ""), func(r rune) bool { return !isWordRune(r) })
	text := strings.Join(words, "_")
	if len(text) > maxIdentifier {
		text = strings.ToValidUTF8(text[:maxIdentifier], "")
	}
	if isIdentifier(text) {
		return text
	}
	if isWord(text) {
		return text + "_"
	}
	return "_" + text
}

// scope hands out names, each once.
type scope map[string]int

// take gives name or, if that is taken, name_2, name_3 and so on. fold, if set,
// says which names count as the same.
func (s scope) take(name string, fold func(string) string) string {
	if fold == nil {
		fold = func(name string) string { return name }
	}
	first, candidate := fold(name), name
	for s[fold(candidate)] > 0 {
		s[first]++
		candidate = name + "_" + strconv.Itoa(s[first])
	}
	s[fold(candidate)] = 1
	return candidate
}

// remark is text that is safe after //, where a last backslash would swallow the next line.
func remark(text string) string {
	text = strings.TrimRight(plaintext.Line(text), " ")
	if strings.HasSuffix(text, `\`) || strings.HasSuffix(text, "??/") {
		return text + "."
	}
	return text
}

// quoted is a string for an attribute, where C allows no numeric escapes.
func quoted(text string) string {
	escaped := strings.ReplaceAll(plaintext.Line(text), `\`, `\\`)
	return `"` + strings.ReplaceAll(strings.ReplaceAll(escaped, `"`, `\"`), "?", `\?`) + `"`
}

// argumentNames makes names for a method's arguments, which no binary records,
// as Cocoa's authors would choose them.
type argumentNames struct {
	// used holds the names so far, each between spaces.
	used []byte
}

func (a *argumentNames) reset() { a.used = append(a.used[:0], ' ') }

// next names the argument after a piece of the selector. It is valid until the next call.
func (a *argumentNames) next(piece string, index int) []byte {
	start := len(a.used)
	a.used = append(a.used, subject(piece, index == 0)...)
	name := a.used[start:]
	// URLString becomes urlString, and URLs becomes urls.
	for i := 0; i < len(name) && isUpper(name[i]); i++ {
		if i == 0 || i+1 == len(name) || !isLower(name[i+1]) || string(name[i+1:]) == "s" {
			name[i] |= 0x20
		}
	}
	a.used = append(a.used, ' ')
	if len(name) == 0 || !isLower(name[0]) || isTakenInMethods(string(name)) || bytes.Contains(a.used[:start], a.used[start-1:]) {
		a.used = append(strconv.AppendInt(append(a.used[:start], "arg"...), int64(index+1), 10), ' ')
	}
	return a.used[start : len(a.used)-1]
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

func upper(c byte) byte {
	if isLower(c) {
		return c &^ 0x20
	}
	return c
}

// subject is the part of a selector's piece that tells what its argument is:
// what follows "set" or the last preposition, or else the first piece's last word.
func subject(piece string, first bool) string {
	piece = strings.TrimLeft(piece, "_")
	if rest, ok := strings.CutPrefix(piece, "set"); ok && rest != "" && isUpper(rest[0]) {
		return rest
	}
	end, lastWord := len(piece), ""
	for i := len(piece) - 1; i >= 0; i-- {
		if i > 0 && (!isUpper(piece[i]) || isUpper(piece[i-1]) && (len(piece)-i <= 2 || !isLower(piece[i+1]))) {
			continue
		}
		switch piece[i:end] {
		case "With", "For", "At", "From", "To", "In", "Of", "By", "On", "Using", "with", "for", "at", "from", "to", "in", "of", "by", "on", "using", "and":
			if end < len(piece) {
				return piece[end:]
			}
		}
		if end == len(piece) {
			lastWord = piece[i:]
		}
		end = i
	}
	if first {
		return lastWord
	}
	return piece
}
