package render

import (
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/report"
)

// The parts of a finding that every format tells in the same words.

// What an annotation has room for. The JSON report has all.
const (
	annotatedDetails  = 10
	annotatedSubjects = 10
)

const detailIndent = "  "

// findingLines is all of a finding as lines, for a place that shows it alone.
func findingLines(r *report.Report, l *report.Launch, f report.Finding) []string {
	p := &page{}
	lines := []string{within(r, l) + f.Message}
	n := p.shown(len(f.Details), annotatedDetails)
	for _, detail := range f.Details[:n] {
		lines = append(lines, detailIndent+detail)
	}
	if n < len(f.Details) {
		lines = append(lines, detailIndent+more(len(f.Details)-n))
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
