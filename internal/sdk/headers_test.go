package sdk_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/process"
	"github.com/premain-go/premain/internal/sdk"
	"github.com/premain-go/premain/internal/system/builtin"
)

// headers gives the name under which each C or Objective-C header is included.
func headers(t *testing.T) (names []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, _ fs.DirEntry, err error) error {
		if filepath.Ext(name) == ".h" && !strings.Contains(name, "c++") {
			_, name, _ = strings.Cut(name, "/")
			names = append(names, strings.Replace(name, ".framework/Headers", "", 1))
		}
		return err
	})
	if err != nil || len(names) == 0 {
		t.Fatalf("no headers: %v", err)
	}
	return names
}

func includeAll(t *testing.T) string {
	return "#include <" + strings.Join(headers(t), ">\n#include <") + ">\n"
}

// clang runs the compiler of premain cc on a source, and gives what it printed.
func clang(t *testing.T, source string, args ...string) string {
	t.Helper()
	libraries, err := process.Builtins()
	if err != nil {
		t.Fatal(err)
	}
	compiler, err := sdk.NewCompiler(libraries)
	fixture.Require(t, err)
	var stdout, stderr bytes.Buffer
	job := sdk.Job{Args: args, Dir: t.TempDir(), Stdin: strings.NewReader(source), Stdout: &stdout, Stderr: &stderr}
	if err := compiler.Run(t.Context(), job); err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	return stdout.String()
}

func TestEachHeaderStandsAlone(t *testing.T) {
	t.Parallel()
	args, dir := []string{"-fsyntax-only", "-Werror"}, t.TempDir()
	for i, name := range headers(t) {
		args = append(args, filepath.Join(dir, fmt.Sprint(i, ".m")))
		if err := os.WriteFile(args[len(args)-1], []byte("#include <"+name+">\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	clang(t, "", args...)
}

func TestHeadersAgree(t *testing.T) {
	t.Parallel()
	for _, flags := range []string{
		"-x objective-c -std=gnu99 -arch x86_64",
		"-x objective-c -fobjc-arc -miphoneos-version-min=12",
		"-x objective-c++ -std=c++17",
		"-x objective-c++ -std=gnu++20 -fobjc-arc -arch x86_64",
	} {
		clang(t, includeAll(t)+includeAll(t), append(strings.Fields(flags), "-fsyntax-only", "-Wall", "-Werror", "-")...)
	}
}

// A declaration whose definition is not built in would fail only at link time.
func TestAllThatIsDeclaredIsBuiltIn(t *testing.T) {
	t.Parallel()
	declaration := regexp.MustCompile(`(?m)^[|` + "`" + `]-(?:FunctionDecl|VarDecl) .*? (\w+) '.*$`)
	// Clang expands a call to one of these in place, even at -O0.
	expanded := []string{"creal", "crealf", "cimag", "cimagf", "conj"}
	// The linker defines these, but only in images of their kind.
	expanded = append(expanded, "_mh_execute_header", "_mh_bundle_header")
	for _, arch := range []string{"arm64", "x86_64"} {
		flags := []string{"-x", "objective-c", "-arch", arch, "-w", "-fno-builtin", "-"}
		var uses strings.Builder
		tree := clang(t, includeAll(t), slices.Concat(flags, []string{"-fsyntax-only", "-Xclang", "-ast-dump"})...)
		for i, match := range declaration.FindAllStringSubmatch(tree, -1) {
			name := match[1]
			if !strings.Contains(match[0], " implicit ") && !strings.Contains(match[0], " static") && !slices.Contains(expanded, name) {
				fmt.Fprintf(&uses, "#undef %s\nconst void *use%d = &%s;\n", name, i, name)
			}
		}
		if !strings.Contains(uses.String(), "&pthread_create;") {
			t.Fatal("the declarations were not found in clang's syntax tree")
		}
		clang(t, includeAll(t)+uses.String(), append(flags, "-dynamiclib", "-Wl,--error-limit=0")...)
	}
}

// A method that is declared and not built in would fail only when it is called.
func TestAllDeclaredMethodsAreBuiltIn(t *testing.T) {
	t.Parallel()
	libraries, err := process.Builtins()
	if err != nil {
		t.Fatal(err)
	}
	supers, methods := map[string]string{}, map[string][]builtin.Method{}
	for _, library := range libraries {
		for _, class := range library.Classes {
			supers[class.Name], methods[class.Name] = class.Super, append(methods[class.Name], class.Methods...)
			if class.LateMethods != nil {
				methods[class.Name] = append(methods[class.Name], class.LateMethods()...)
			}
		}
		for _, category := range library.Categories {
			methods[category.Class] = append(methods[category.Class], category.Methods...)
		}
	}
	tree := clang(t, includeAll(t), "-x", "objective-c", "-fsyntax-only", "-Xclang", "-ast-dump", "-")
	owner := regexp.MustCompile(`^.-ObjCInterfaceDecl .* (\w+)$|^..\|-ObjCInterface \w+ '(\w+)'|^.-`)
	method := regexp.MustCompile(`ObjCMethodDecl .* ([-+]) ([\w:]+) '`)
	class, checked := "", 0
	for line := range strings.SplitSeq(tree, "\n") {
		if match := owner.FindStringSubmatch(line); match != nil {
			class = match[1] + match[2]
		} else if match := method.FindStringSubmatch(line); match != nil && class != "" && match[2] != "load" {
			isIt := func(m builtin.Method) bool { return m.Name == match[1]+match[2] || m.Name == "±"+match[2] }
			ancestor := class
			for ancestor != "" && !slices.ContainsFunc(methods[ancestor], isIt) {
				ancestor = supers[ancestor]
			}
			if checked++; ancestor == "" {
				t.Errorf("%s[%s %s] is declared, but not built in", match[1], class, match[2])
			}
		}
	}
	if checked < 500 {
		t.Errorf("only %d methods were found in clang's syntax tree", checked)
	}
}
