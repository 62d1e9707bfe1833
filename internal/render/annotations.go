package render

import (
	"io"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/plaintext"
	"github.com/premain-go/premain/internal/report"
)

// GitHub writes a workflow command for each finding, which GitHub Actions shows as an
// annotation. What was not checked follows as plain lines of the log.
func GitHub(w io.Writer, r *report.Report) error {
	message := strings.NewReplacer("%", "%25", "\n", "%0A")
	return annotate(w, r, func(f report.Finding, lines []string) string {
		command := string(f.Severity)
		if f.Severity == report.Note {
			command = "notice"
		}
		return "::" + command + " title=premain%3A " + f.Rule + "::" + message.Replace(strings.Join(lines, "\n"))
	})
}

// Xcode writes a line for each finding in the form of a compiler's, which Xcode shows
// among a build's issues.
func Xcode(w io.Writer, r *report.Report) error {
	return annotate(w, r, func(f report.Finding, lines []string) string {
		// The navigator shows one line, so the evidence is left out.
		lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, detailIndent) })
		return string(f.Severity) + ": " + strings.Join(lines, " ") + " [premain " + f.Rule + "]"
	})
}

func annotate(w io.Writer, r *report.Report, annotation func(f report.Finding, lines []string) string) error {
	p := newPage(w, Style{})
	for _, l := range r.Launches {
		for _, f := range l.Findings {
			lines := findingLines(r, l, f)
			for i, line := range lines {
				lines[i] = plaintext.Line(line)
			}
			p.line(0, span{text: annotation(f, lines)})
		}
	}
	for _, l := range r.Launches {
		p.line(0, plain.of("Findings in "+l.Root+": "), tally(l))
		for _, line := range caveats(r, l) {
			p.line(0, plain.of(line))
		}
	}
	return p.Flush()
}
