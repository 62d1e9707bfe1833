package scripttest

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/premain-go/premain/internal/cli"
	"github.com/premain-go/premain/internal/fixture"
)

// scriptTimeout ends a script that hangs, long before go test would.
const scriptTimeout = 2 * time.Minute

var (
	update = flag.Bool("update", false, "rewrite the files that a failing cmp compares with")
	bin    = flag.String("bin", "", "a folder with another premain for the scripts to test")
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"premain": func() { os.Exit(cli.Main(os.Args[1:])) }})
}

func TestScripts(t *testing.T) {
	compiler, err := newCachingCompiler()
	fixture.Require(t, err)
	areas, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, area := range areas {
		scripts, _ := filepath.Glob(filepath.Join("testdata", area.Name(), "*.txtar"))
		if len(scripts) == 0 {
			continue
		}
		t.Run(area.Name(), func(t *testing.T) {
			t.Parallel()
			for _, script := range scripts {
				t.Run(strings.TrimSuffix(filepath.Base(script), ".txtar"), func(t *testing.T) {
					t.Parallel()
					runScript(t, script, compiler)
				})
			}
		})
	}
}

func runScript(t *testing.T, script string, compiler *cachingCompiler) {
	text, err := os.ReadFile(script)
	if err != nil {
		t.Fatal(err)
	}
	variants, err := variantsOf(string(text))
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range variants {
		t.Run(v.name, func(t *testing.T) {
			t.Parallel()
			testscript.RunT(inline{t}, testscript.Params{
				Files:              []string{script},
				Setup:              func(env *testscript.Env) error { setUp(env, v); return nil },
				Condition:          v.condition,
				Cmds:               commands(compiler, v),
				RequireUniqueNames: true,
				UpdateScripts:      *update,
				Deadline:           time.Now().Add(scriptTimeout),
			})
		})
	}
}

func setUp(env *testscript.Env, v variant) {
	// premain must find the toolchain and the cached SDK.
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData", "PREMAIN_CLANG", "PREMAIN_CORPUS", "GOGC", "GORACE"} {
		if value, ok := os.LookupEnv(name); ok {
			env.Setenv(name, value)
		}
	}
	if stub, err := filepath.Abs(filepath.Join("testdata", "include", "UIKit.tbd")); err == nil {
		env.Setenv("UIKIT", stub)
	}
	if *bin != "" {
		env.Setenv("PATH", *bin+string(filepath.ListSeparator)+env.Getenv("PATH"))
	}
	env.Vars = append(env.Vars, v.environment()...)
}

// inline runs a script as the test itself, not as one more level of subtest.
type inline struct{ *testing.T }

func (t inline) Run(_ string, script func(testscript.T)) { script(t) }
func (inline) Parallel()                                 {}
func (inline) Verbose() bool                             { return testing.Verbose() }
