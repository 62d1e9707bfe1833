package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/check"
	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/macho/machotest"
)

const (
	uiKit    = "/System/Library/Frameworks/UIKit.framework/UIKit"
	embedded = "App.app/Frameworks/"
	prelude  = "#import <objc/NSObject.h>\n"
)

// project builds the parts of App.app, for iOS 15 unless its Target is changed.
// Building a part again replaces it, which is how a test applies a fix.
type project struct {
	*fixture.Builder
	t       *testing.T
	options premain.Options
}

func newProject(t *testing.T) *project {
	t.Parallel()
	return &project{fixture.New(t, fixture.Target{Platform: "ios", Version: "15.0"}), t, premain.Options{NoExec: true}}
}

// with is the project with another target, in the same folder.
func (p *project) with(change func(*fixture.Target)) *project {
	builder := *p.Builder
	change(&builder.Target)
	return &project{&builder, p.t, p.options}
}

func (p *project) since(version string) *project {
	return p.with(func(target *fixture.Target) { target.Version = version })
}

func (p *project) framework(folder, name, source string, flags ...string) string {
	p.t.Helper()
	return p.Framework(folder, name, prelude+source, flags...)
}

func (p *project) embed(name, source string, flags ...string) string {
	p.t.Helper()
	return p.framework(embedded, name, source, flags...)
}

// program builds an app or an extension, and returns its executable.
func (p *project) program(bundle, source string, flags ...string) string {
	p.t.Helper()
	return p.Program(bundle, "", prelude+source, append([]string{"-rpath", "@executable_path/Frameworks"}, flags...)...)
}

func (p *project) app(source string, flags ...string) string {
	p.t.Helper()
	return p.program("App.app", source, flags...)
}

// archive takes the names and the sources of its members in turns.
func (p *project) archive(name string, members ...string) string {
	p.t.Helper()
	data := []byte("!<arch>\n")
	for member := range slices.Chunk(members, 2) {
		var flags []string
		if strings.Contains(member[0], "lto") {
			flags = []string{"-flto"}
		}
		object := p.Read(p.Object("objects/"+member[0], prelude+member[1], flags...))
		object = append(object, make([]byte, -len(object)&7)...)
		data = append(fmt.Appendf(data, "%-16s%-12d%-6d%-6d%-8d%-10d`\n%s", "#1/28", 0, 0, 0, 644, 28+len(object),
			member[0]+strings.Repeat("\x00", 28-len(member[0]))), object...)
	}
	return p.Write(name, data)
}

func (p *project) edit(file string, edits ...machotest.Edit) {
	p.t.Helper()
	p.must(machotest.RewriteFile(file, edits...))
}

func (p *project) remove(name string) {
	p.t.Helper()
	p.must(os.RemoveAll(filepath.Join(p.Dir, name)))
}

func (p *project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// verdict is the findings of all launches, in one line each, and all their text.
type verdict struct {
	t     *testing.T
	lines []string
	text  string
}

// check launches App.app, or else the paths. Every finding must be fit to be stored.
func (p *project) check(paths ...string) verdict {
	p.t.Helper()
	if len(paths) == 0 {
		paths = []string{filepath.Join(p.Dir, "App.app")}
	}
	report, err := premain.Launch(p.t.Context(), paths, p.options)
	p.must(err)
	v := verdict{t: p.t}
	unstable := regexp.MustCompile(`0x[0-9a-f]{5}|/premain\b|%!|` + regexp.QuoteMeta(p.Dir))
	for _, launch := range report.Launches {
		for _, f := range launch.Findings {
			line := fmt.Sprintf("%s %s %v in %v", f.Severity, f.Rule, f.Subjects, f.Images)
			if f.Winner != "" {
				line += " won by " + f.Winner
			}
			text := strings.Join(append([]string{line, f.Message, f.Fix}, f.Details...), "\n")
			if !check.IsRule(f.Rule) || f.Fix == "" || len(f.Images) == 0 || !strings.HasSuffix(f.Message, ".") || unstable.MatchString(text) {
				p.t.Errorf("the finding is incomplete, or depends on this run:\n%s", text)
			}
			v.lines, v.text = append(v.lines, line), v.text+text+"\n"
		}
		for _, item := range launch.NotChecked {
			v.text += fmt.Sprintf("not checked: %s: %s %v\n", item.What, item.Why, item.Subjects)
		}
	}
	p.t.Log("\n" + v.text)
	return v
}

// finds asserts that these are all the findings. With no arguments it asserts silence.
func (v verdict) finds(lines ...string) verdict {
	v.t.Helper()
	if diff := cmp.Diff(lines, v.lines); diff != "" {
		v.t.Errorf("findings (-want +got):\n%s", diff)
	}
	return v
}

func (v verdict) says(phrases ...string) {
	v.t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(v.text, phrase) {
			v.t.Errorf("the report does not say %q", phrase)
		}
	}
}

func declare(name, super string) string { return "@interface " + name + " : " + super + " @end\n" }

func class(name, super, body string) string {
	return declare(name, super) + "@implementation " + name + " " + body + " @end\n"
}

func category(class, name, body string) string {
	return "@implementation " + class + " (" + name + ") " + body + " @end\n"
}

// uses refers to a class from outside.
func uses(name string) string {
	return declare(name, "NSObject") + "id use" + name + "(void) { return [" + name + " new]; }\n"
}

func classSymbols(names ...string) (symbols []string) {
	for _, name := range names {
		symbols = append(symbols, "_OBJC_CLASS_$_"+name, "_OBJC_METACLASS_$_"+name)
	}
	return symbols
}
