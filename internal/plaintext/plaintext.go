// Package plaintext keeps text from a binary from acting on a terminal or a CI log.
package plaintext

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line escapes control characters, invisible formatting characters and bytes
// that are not UTF-8, so that the text is one line and only text.
func Line(text string) string { return escape(text, "") }

// Lines is Line for text whose newlines and tabs are meant.
func Lines(text string) string { return escape(text, "\n\t") }

// escape also breaks the two marks by which a line of a log is a command to GitHub
// Actions: "::" at its start, and "##[" anywhere.
func escape(text, allowed string) string {
	text = strings.ReplaceAll(escapeControls(text, allowed), "##[", `##\x5b`)
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		return strings.Replace(text, ":", `\x3a`, 1)
	}
	return text
}

func escapeControls(text, allowed string) string {
	var out strings.Builder
	done := 0
	for i := 0; i < len(text); {
		if c := text[i]; c >= ' ' && c < 0x7f || strings.IndexByte(allowed, c) >= 0 {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if size == 1 || !unicode.IsGraphic(r) {
			out.WriteString(text[done:i])
			if done = i + size; size == 1 {
				fmt.Fprintf(&out, `\x%02x`, text[i])
			} else {
				fmt.Fprintf(&out, `\u%04x`, r)
			}
		}
		i += size
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}
