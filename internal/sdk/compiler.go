package sdk

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/premain-go/premain/internal/system/builtin"
)

// Compiler drives clang and ld64.lld with the SDK. It is safe for concurrent use.
type Compiler struct {
	Toolchain
	roots [iOS + 1]func() (string, error)
}

// NewCompiler makes a compiler whose SDK offers the libraries.
func NewCompiler(libraries []builtin.Library) (*Compiler, error) {
	tools, err := FindToolchain()
	if err != nil {
		return nil, err
	}
	c := &Compiler{Toolchain: tools}
	for i := range c.roots {
		c.roots[i] = sync.OnceValues(func() (string, error) { return install(family(i), libraries) })
	}
	return c, nil
}

// Root is the folder of the macOS SDK. Its name changes with its content.
func (c *Compiler) Root() (string, error) { return c.roots[macOS]() }

// Job is one run of the compiler.
type Job struct {
	// Args are clang's. The target is arm64 and macOS 13 unless they name another.
	// Several -arch make a fat file. libSystem and libobjc are always linked;
	// Foundation and libc++ are linked when the program uses them.
	Args []string
	// Dir is the working directory; empty means the caller's.
	Dir            string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// FailedError means that clang ran and failed. It has said why, on Stderr.
type FailedError struct{ Status int }

func (e *FailedError) Error() string { return fmt.Sprintf("clang failed with status %d", e.Status) }

// Run does a job.
func (c *Compiler) Run(ctx context.Context, job Job) error {
	in := parse(job.Args)
	switch len(in.arches) {
	case 0:
		return c.clang(ctx, job, in, "", in.output)
	case 1:
		return c.clang(ctx, job, in, in.arches[0], in.output)
	}
	return c.runFat(ctx, job, in)
}

// Program compiles and links the job's Args into a temporary folder. The program
// is named after the first source. The caller calls remove when it has finished.
func (c *Compiler) Program(ctx context.Context, job Job) (program string, remove func(), err error) {
	dir, err := os.MkdirTemp("", "premain-")
	if err != nil {
		return "", nil, err
	}
	remove = func() { _ = os.RemoveAll(dir) }
	program = filepath.Join(dir, "main")
	if sources := parse(job.Args).sources; len(sources) > 0 && stem(sources[0]) != "" {
		program = filepath.Join(dir, stem(sources[0]))
	}
	job.Args = append(slices.Clip(job.Args), "-o", program)
	if err := c.Run(ctx, job); err != nil {
		remove()
		return "", nil, err
	}
	return program, remove, nil
}

func stem(file string) string { return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) }

func (c *Compiler) clang(ctx context.Context, job Job, in invocation, arch, output string) error {
	root, err := c.roots[in.family]()
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, c.Clang, in.clangArguments(c.Toolchain, root, arch, output)...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = job.Dir, job.Stdin, job.Stdout, job.Stderr
	err = cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return &FailedError{Status: exit.ExitCode()}
	}
	return err
}

// runFat builds each slice by itself, because clang would need Apple's lipo to join them.
func (c *Compiler) runFat(ctx context.Context, job Job, in invocation) error {
	output := in.output
	switch {
	case in.noLink && !slices.Contains(in.rest, "-c"):
		return errors.New("several -arch need an object file or a linked image as the output")
	case output != "":
	case !in.noLink:
		output = "a.out"
	case len(in.sources) == 1:
		output = stem(in.sources[0]) + ".o"
	default:
		return errors.New("-c with several -arch takes one source at a time")
	}
	if !in.noLink {
		// A dylib's default install name is that of the output.
		in.rest = append(in.rest, "-Xlinker", "-final_output", "-Xlinker", output)
	}
	dir, err := os.MkdirTemp("", "premain-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	thin := filepath.Join(dir, filepath.Base(output))
	images := make([][]byte, len(in.arches))
	for i, arch := range in.arches {
		if err := c.clang(ctx, job, in, arch, thin); err != nil {
			return err
		}
		if images[i], err = os.ReadFile(thin); err != nil {
			return err
		}
	}
	fat, err := Fat(images...)
	if err != nil {
		return err
	}
	if !filepath.IsAbs(output) {
		output = filepath.Join(job.Dir, output)
	}
	return os.WriteFile(output, fat, 0o777)
}
