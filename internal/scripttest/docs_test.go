package scripttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/premain-go/premain/internal/cli"
	"github.com/premain-go/premain/internal/fixture"
)

const repository = "../.."

// TestDocs runs the commands in each "console" block of the README and the docs,
// page by page in a folder that holds a copy of examples, and compares what they
// print with what the page shows. A line "..." stands for any lines.
func TestDocs(t *testing.T) {
	_, err := cli.NewCompiler()
	fixture.Require(t, err)
	pages, _ := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	for _, page := range append(pages, filepath.Join(repository, "README.md")) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			dir := t.TempDir()
			if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(filepath.Join(repository, "examples"))); err != nil {
				t.Fatal(err)
			}
			for _, quoted := range transcripts(string(text)) {
				cmd := exec.CommandContext(t.Context(), "sh", "-c", quoted.command)
				cmd.Dir = dir
				// Pages also show commands that fail, and then their output says so.
				got, _ := cmd.CombinedOutput()
				if !quoted.matches(string(got)) {
					t.Errorf("$ %s\nprinted:\n%s\nbut the page shows:\n%s", quoted.command, got, quoted.output)
				}
			}
		})
	}
}

// TestExamplesAreShown makes sure that TestDocs reaches every example.
func TestExamplesAreShown(t *testing.T) {
	examples, _ := filepath.Glob(filepath.Join(repository, "examples", "*.m"))
	var commands strings.Builder
	for _, name := range []string{"class-loading.md", "running.md"} {
		page, err := os.ReadFile(filepath.Join(repository, "docs", name))
		if err != nil {
			t.Fatal(err)
		}
		for _, quoted := range transcripts(string(page)) {
			commands.WriteString(quoted.command)
		}
	}
	for _, example := range examples {
		if name := "examples/" + filepath.Base(example); !strings.Contains(commands.String(), name) {
			t.Errorf("no command in the docs runs %s", name)
		}
	}
}

type transcript struct{ command, output string }

func transcripts(page string) (all []transcript) {
	for _, block := range regexp.MustCompile("(?ms)^```console\n(.*?)^```").FindAllStringSubmatch(page, -1) {
		for _, entry := range strings.Split("\n"+block[1], "\n$ ")[1:] {
			command, output, _ := strings.Cut(entry, "\n")
			all = append(all, transcript{command, output})
		}
	}
	return all
}

func (q transcript) matches(got string) bool {
	pattern := `\A`
	for line := range strings.Lines(steady(q.output)) {
		if strings.TrimSpace(line) == "..." {
			pattern += `(?:.*\n)*`
		} else {
			pattern += regexp.QuoteMeta(line)
		}
	}
	return regexp.MustCompile(pattern + `\z`).MatchString(steady(got))
}

// steady removes blank lines, and what differs from run to run or with the
// version of clang: process IDs, temporary folders, times, code offsets, and the
// low half of addresses.
func steady(text string) string {
	for _, varying := range [][2]string{
		{`(objc|dyld)\[\d+\]`, "$1[]"},
		{`\d{4}-\d\d-\d\d [\d:.]+ (\S+)\[\d+:\d+\]`, "$1[]"},
		{`\S*/premain-\d+/`, ""},
		{`\d+\.\d+ ms`, "ms"},
		{`(\S) \+ \d+\b`, "$1 + n"},
		{`(0x[0-9a-f]*)[0-9a-f]{7}\b`, "$1"},
		{`\s*\n`, "\n"},
	} {
		text = regexp.MustCompile(varying[0]).ReplaceAllString(text+"\n", varying[1])
	}
	return strings.TrimLeft(text, "\n")
}
