package scripttest

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

type command = func(ts *testscript.TestScript, negated bool, args []string)

// commands is what scripts can use besides testscript's own. doc.go describes them.
func commands(compiler *cachingCompiler, v variant) map[string]command {
	return map[string]command{
		"cc":     compiler.command(v),
		"json":   jsonCommand,
		"lines":  linesCommand,
		"llvm":   compiler.tool,
		"repeat": repeatCommand,
		"status": statusCommand,
	}
}

// tool runs a program of clang's own release, such as dsymutil or llvm-strip.
func (c *cachingCompiler) tool(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) == 0 {
		ts.Fatalf("usage: llvm TOOL ARG...")
	}
	clang, err := filepath.EvalSymlinks(c.Clang)
	ts.Check(err)
	program, err := exec.LookPath(filepath.Join(filepath.Dir(clang), "llvm-"+args[0]))
	if err != nil {
		program = filepath.Join(filepath.Dir(clang), args[0])
	}
	ts.Check(ts.Exec(program, args[1:]...))
}

func linesCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: lines FILE REGEXP...")
	}
	lines := strings.Split(ts.ReadFile(args[0]), "\n")
	for _, expression := range args[1:] {
		pattern, err := regexp.Compile(expression)
		ts.Check(err)
		i := slices.IndexFunc(lines, pattern.MatchString)
		if i < 0 {
			ts.Fatalf("no further line of %s matches %#q", args[0], expression)
		}
		lines = lines[i+1:]
	}
}

func statusCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N COMMAND ARG...")
	}
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("the exit status is %d, want %d", got, want)
	}
}

var repeats = flag.Int("repeat", defaultRepeats(), "how many times the repeat command runs a program")

func defaultRepeats() int {
	if n, err := strconv.Atoi(os.Getenv("PREMAIN_REPEAT")); err == nil {
		return n
	}
	return 3
}

// repeatCommand leaves the output of the last run.
func repeatCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) == 0 {
		ts.Fatalf("usage: repeat COMMAND ARG...")
	}
	for run := range max(*repeats, 1) {
		if err := ts.Exec(args[0], args[1:]...); err != nil {
			ts.Fatalf("run %d of %d: %v", run+1, *repeats, err)
		}
	}
}
