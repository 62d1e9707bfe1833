package render

import (
	"io"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/plaintext"
	"github.com/premain-go/premain/internal/report"
)

// What an annotation has room for. The JSON report has all.
const (
	annotatedDetails  = 10
	annotatedSubjects = 10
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
			lines := explanation(r, l, f)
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

const detailIndent = "  "

// explanation is all of a finding as lines, for a place that shows it alone.
func explanation(r *report.Report, l *report.Launch, f report.Finding) []string {
	p := &page{}
	lines := []string{within(r, l) + f.Message}
	n := p.shown(len(f.Details), annotatedDetails)
	for _, detail := range f.Details[:n] {
		lines = append(lines, detailIndent+detail)
	}
	if n < len(f.Details) {
		lines = append(lines, detailIndent+"… and "+number(len(f.Details)-n)+" more")
	}
	for _, remark := range p.remarks(f) {
		lines = append(lines, remark.label+remark.text)
	}
	return lines
}

// remark is a labelled line that follows a finding's evidence.
type remark struct {
	label, text string
	ink         ink
}

func (p *page) remarks(f report.Finding) []remark {
	return slices.DeleteFunc([]remark{
		{"New: ", when(len(f.NewSubjects) > 0, p.list(f.NewSubjects, annotatedSubjects)+". The baseline has the rest."), yellow},
		{"From: ", p.sources(f.Sources), faint},
		{"Fix: ", f.Fix, green},
		{"Reason: ", strings.Join(strings.Fields(f.Reason), " "), faint},
	}, func(r remark) bool { return r.text == "" })
}

// sources is such as "pod AFNetworking (AFSecurityPolicy.o) in Demo; pod Kit (Net.o) in Demo."
func (p *page) sources(sources []report.Source) string {
	type owner struct{ image, name string }
	var owners []owner
	files := map[owner][]string{}
	for _, s := range sources {
		o := owner{s.Image, when(s.Name != "", s.Owner())}
		if files[o] == nil {
			owners = append(owners, o)
		}
		files[o] = append(files[o], s.File)
	}
	parts := make([]string, len(owners))
	for i, o := range owners {
		if parts[i] = p.list(files[o], 2); o.name != "" {
			parts[i] = o.name + " (" + parts[i] + ")"
		}
		parts[i] += " in " + o.image
	}
	return strings.Join(parts, "; ") + when(len(parts) > 0, ".")
}

// from follows a name with its origin, if that is known.
func from(origin report.Origin) string { return when(origin.File != "", " ("+origin.Owner()+")") }

// caveats are a launch's notes and what it did not check, a line each.
func caveats(r *report.Report, l *report.Launch) (lines []string) {
	for _, note := range l.Notes {
		lines = append(lines, "Note: "+within(r, l)+note)
	}
	for _, item := range l.NotChecked {
		lines = append(lines, "Not checked: "+within(r, l)+item.What+": "+item.Why+".")
	}
	return lines
}

// within names a launch, unless it is the only one.
func within(r *report.Report, l *report.Launch) string {
	return when(len(r.Launches) > 1, "In "+l.Root+": ")
}
