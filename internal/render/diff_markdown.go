package render

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/premain-go/premain/internal/diff"
	"github.com/premain-go/premain/internal/plaintext"
)

const (
	// markdownMarker lets a workflow find the comment that it posted before.
	markdownMarker = "<!-- premain diff -->"
	// maxComment leaves room for the last lines in GitHub's limit of 65,536 characters.
	maxComment = 60_000
	// commentWidth fits a pull request's comment without scrolling.
	commentWidth = 96
)

// DiffMarkdown writes what changed as a comment for a pull request.
//
// Text from a binary is only ever in a code span or block. Elsewhere even escaped text
// would be made into mentions, issue references and links.
func DiffMarkdown(w io.Writer, d *diff.Difference, verbose bool) error {
	var out bytes.Buffer
	fmt.Fprintf(&out, "%s\n### What changed before `main`\n", markdownMarker)
	if d.Empty() {
		out.WriteString("\nNothing.\n")
	}
	folded := false
	var blocks []string
	for _, l := range d.Launches {
		blocks = append(blocks, markdownBlocks(l, verbose, &folded)...)
	}
	for _, block := range blocks {
		if !verbose && out.Len()+len(block) > maxComment {
			folded = true
			break
		}
		out.WriteString(block)
	}
	for _, note := range d.Notes {
		fmt.Fprintf(&out, "\n> Not compared: %s.\n", note)
	}
	if folded {
		out.WriteString("\n<sub>Long lists are folded; `premain diff -v` shows everything.</sub>\n")
	}
	_, err := out.WriteTo(w)
	return err
}

func markdownBlocks(l *diff.Launch, verbose bool, folded *bool) []string {
	blocks := []string{"\n#### " + codeSpan(rootsOf(l)) + when(l.Change != diff.Changed, " ("+string(l.Change)+")") + "\n"}
	var text strings.Builder
	p := newPage(&text, Style{Verbose: verbose, Width: commentWidth})
	for _, section := range changeSections(l) {
		section.write(p, 0)
		_ = p.Flush() // a Builder does not fail
		lines := text.String()
		if !verbose && len(lines) > maxComment/2 {
			lines, p.folded = lines[:strings.LastIndexByte(lines[:maxComment/2], '\n')+1]+"   …\n", true
		}
		fence := fenceFor(lines, 3)
		blocks = append(blocks, fmt.Sprintf("\n**%s**: %s\n\n%sdiff\n%s%s\n", section.title, section.gist, fence, lines, fence))
		text.Reset()
	}
	if len(l.Cost)+len(l.InitializerCost) > 0 {
		blocks = append(blocks, p.markdownCosts(l))
	}
	*folded = *folded || p.folded
	return blocks
}

func (p *page) markdownCosts(l *diff.Launch) string {
	var table strings.Builder
	table.WriteString("\n| Cost | Old | New | Change |\n|:--|--:|--:|--:|\n")
	row := func(name string, c diff.Cost) {
		delta, percent := growthOf(c)
		fmt.Fprintf(&table, "| %s | %s | %s | %s |\n", name, number(c.Old), number(c.New), delta+when(percent != "", " ("+percent+")"))
	}
	for _, c := range l.Cost {
		row(c.Name, c)
	}
	for _, c := range l.InitializerCost[:p.shown(len(l.InitializerCost), shownCosts)] {
		// A bar ends a cell even inside a code span.
		row("instructions in "+codeSpan(strings.ReplaceAll(p.shortened(plain.of(c.Name)).text, "|", `\x7c`)), c)
	}
	return table.String()
}

// fenceFor is a run of backticks that the text does not have.
func fenceFor(text string, least int) string {
	run := 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

func codeSpan(text string) string {
	text = plaintext.Line(text)
	fence := fenceFor(text, 1)
	pad := when(len(fence) > 1, " ")
	return fence + pad + text + pad + fence
}
