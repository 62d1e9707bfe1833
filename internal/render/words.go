package render

import (
	"strconv"
	"strings"

	"github.com/premain-go/premain/internal/report"
)

// number groups digits in threes.
func number[N int | uint32 | uint64](n N) string {
	digits := strconv.FormatUint(uint64(n), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// count is "1 class" or "2 classes".
func count[N int | uint32 | uint64](n N, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	case strings.HasSuffix(noun, "y"):
		noun = noun[:len(noun)-1] + "ies"
	default:
		noun += "s"
	}
	return number(n) + " " + noun
}

// some is count, or nothing for none.
func some(n int, noun string) string { return when(n > 0, count(n, noun)) }

// phrases joins those that are not empty.
func phrases(parts ...string) string {
	var text strings.Builder
	for _, part := range parts {
		if part != "" && text.Len() > 0 {
			text.WriteString(", ")
		}
		text.WriteString(part)
	}
	return text.String()
}

// when is the text if the condition holds.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// more stands for the items that a list leaves out.
func more(n int) string { return "… and " + number(n) + " more" }

// from follows a name with its origin, if that is known.
func from(origin report.Origin) string { return when(origin.File != "", " ("+origin.Owner()+")") }

func inImage(image string) string { return when(image != "", " in "+image) }
