package scripttest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"hash"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/premain-go/premain/internal/cli"
	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/sdk"
)

// cachingCompiler is the cc command. It keeps each output under a hash of all
// that could affect it: the toolchain, the SDK, the arguments, and every file in
// the script's folder.
type cachingCompiler struct {
	*sdk.Compiler
	// include holds check.h, and cache the outputs for this toolchain and SDK.
	include, cache string
}

func newCachingCompiler() (*cachingCompiler, error) {
	compiler, err := cli.NewCompiler()
	if err != nil {
		return nil, err
	}
	root, err := compiler.Root()
	if err != nil {
		return nil, err
	}
	include, err := filepath.Abs(filepath.Join("testdata", "include"))
	if err != nil {
		return nil, err
	}
	version, err := exec.Command(compiler.Clang, "--version").Output()
	if err != nil {
		return nil, err
	}
	sum := sha256.New()
	fmt.Fprintln(sum, root, compiler.Linker, string(version))
	if err := hashTree(sum, include); err != nil {
		return nil, err
	}
	caches, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	cache := filepath.Join(caches, "premain", "scripts", fmt.Sprintf("%x", sum.Sum(nil)[:10]))
	return &cachingCompiler{Compiler: compiler, include: include, cache: cache}, claim(cache)
}

// claim makes a cache folder, and removes those of other SDKs that have lain idle.
func claim(cache string) error {
	if err := os.MkdirAll(cache, 0o777); err != nil {
		return err
	}
	if err := os.Chtimes(cache, time.Now(), time.Now()); err != nil {
		return err
	}
	others, err := os.ReadDir(filepath.Dir(cache))
	for _, other := range others {
		if info, err := other.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.RemoveAll(filepath.Join(filepath.Dir(cache), other.Name()))
		}
	}
	return err
}

func (c *cachingCompiler) command(v variant) command {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		flags := slices.Concat([]string{"-Wno-unused-command-line-argument"}, v.flags())
		if !slices.Contains(args, "-arch") && !slices.Contains(args, "-target") {
			flags = append(flags, "-arch", v.arch())
		}
		var said bytes.Buffer
		err := c.build(ts, append(flags, args...), &said)
		_, _ = ts.Stderr().Write(said.Bytes())
		if (err != nil) != negated {
			ts.Fatalf("cc: the error is %v", err)
		}
	}
}

func (c *cachingCompiler) build(ts *testscript.TestScript, args []string, said *bytes.Buffer) error {
	work := ts.Getenv("WORK")
	at := slices.Index(args, "-o") + 1
	if at == 0 || at == len(args) {
		return c.compile(ts, args, said)
	}
	output := ts.MkAbs(args[at])
	ts.Check(os.MkdirAll(filepath.Dir(output), 0o777))
	// The script's folder is new each time, so an output that may name it is no use again.
	if line := strings.Join(args, " "); strings.Contains(line, work) || slices.Contains(args, "-g") {
		return c.compile(ts, args, said)
	}

	sum := sha256.New()
	fmt.Fprintf(sum, "%q %q", args, strings.TrimPrefix(ts.MkAbs("."), work))
	ts.Check(hashTree(sum, work))
	entry := filepath.Join(c.cache, fmt.Sprintf("%x", sum.Sum(nil)))
	if content, err := os.ReadFile(entry); err == nil {
		return os.WriteFile(output, content, 0o777)
	}
	// An output that came with warnings is not kept, so that they are seen again.
	if err := c.compile(ts, args, said); err != nil || said.Len() > 0 {
		return err
	}
	draft, err := os.CreateTemp(c.cache, "draft-")
	ts.Check(err)
	_, err = draft.WriteString(ts.ReadFile(output))
	ts.Check(err)
	ts.Check(draft.Close())
	return os.Rename(draft.Name(), entry)
}

func (c *cachingCompiler) compile(ts *testscript.TestScript, args []string, said *bytes.Buffer) error {
	run := func(args ...string) error {
		args = append([]string{"-I", c.include}, args...)
		return c.Run(context.Background(), sdk.Job{Args: args, Dir: ts.MkAbs("."), Stdout: said, Stderr: said})
	}
	if fixture.NeedsRelabel(args) {
		flags := slices.DeleteFunc(slices.Clone(args), sdk.IsSource)
		for i, source := range args {
			if !sdk.IsSource(source) {
				continue
			}
			args[i] = source + ".s"
			if err := run(append(flags, "-S", source, "-o", args[i])...); err != nil {
				return err
			}
			defer os.Remove(ts.MkAbs(args[i]))
			ts.Check(fixture.Relabel(ts.MkAbs(args[i])))
		}
	}
	return run(args...)
}

func hashTree(sum hash.Hash, dir string) error {
	return filepath.WalkDir(dir, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		// A dangling link, or one to a folder, has only its target to go by.
		target, _ := os.Readlink(file)
		content, _ := os.ReadFile(file)
		fmt.Fprintf(sum, "%q %q %d %s", strings.TrimPrefix(file, dir), target, len(content), content)
		return nil
	})
}
