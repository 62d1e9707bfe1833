package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/premain-go/premain/internal/corpus"
)

// workshop builds the tools and the inputs.
type workshop struct {
	scratch, cache   string
	premain, gomacho string
}

const module = "github.com/premain-go/premain"

func newWorkshop() *workshop {
	w := &workshop{scratch: must(os.MkdirTemp("", "bench-")), cache: filepath.Join(must(os.UserCacheDir()), "premain", "bench")}
	w.premain, w.gomacho = filepath.Join(w.scratch, "premain"), filepath.Join(w.scratch, "gomacho")
	check(os.Setenv("CGO_ENABLED", "0"))
	command{"go", "build", "-trimpath", "-o", w.scratch, module + "/cmd/premain", module + "/bench/gomacho"}.output()
	return w
}

func (*workshop) jitsiMeet() string {
	return filepath.Join(must(corpus.Location()), "react-native-jitsi-meet", "ios", "JitsiMeet.framework", "JitsiMeet")
}

func objdump(binary string) command {
	return command{"llvm-objdump-19", "--macho", "--arch=arm64", "--objc-meta-data", binary}
}

// The targets for which a source can be built.
const (
	arm64    = "arm64"
	x86      = "x86_64"
	libobjc2 = "libobjc2"
)

// compiler is the start of a command that compiles or links for a target.
func (w *workshop) compiler(target string) command {
	if target != libobjc2 {
		return command{w.premain, "cc", "-w", "-arch", target}
	}
	prefix := os.Getenv("LIBOBJC2_PREFIX")
	if prefix == "" {
		log.Fatal("set LIBOBJC2_PREFIX to where a Release build of GNUstep libobjc2 is installed")
	}
	lib := filepath.Join(prefix, "lib")
	return command{
		cmp.Or(os.Getenv("PREMAIN_CLANG"), "clang-19"), "-w", "-fobjc-runtime=gnustep-2.2", "-fblocks", "-fuse-ld=lld",
		"-L" + lib, "-Wl,-rpath," + lib, "-lobjc",
	}
}

// program builds one of bench/programs, and returns the command that runs it.
func (w *workshop) program(name, target string, flags ...string) command {
	sources := filepath.Join("bench", "programs")
	binary := filepath.Join(w.scratch, name+"-"+target)
	build := append(w.compiler(target), "-O2", "-fobjc-exceptions", "-o", binary, filepath.Join(sources, name+".m"))
	if target == libobjc2 {
		root := filepath.Join(w.scratch, "root.o")
		append(w.compiler(target), "-O2", "-c", "-o", root, filepath.Join(sources, "root.m")).output()
		build = append(build, root)
	}
	append(build, flags...).output()
	return w.runner(binary, target)
}

func (w *workshop) runner(binary, target string) command {
	if target == libobjc2 {
		return command{binary}
	}
	return command{w.premain, "run", binary}
}

// app is the generated app with that many classes.
func (w *workshop) app(classes int, target string) string {
	binary := filepath.Join(w.cache, fmt.Sprintf("app-%d-%s", classes, target))
	if _, err := os.Stat(binary); err == nil {
		return binary
	}
	log.Printf("building an app of %d classes for %s", classes, target)
	dir := must(os.MkdirTemp(w.scratch, "app-"))
	link := append(w.compiler(target), "-o", binary+".new")
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for _, source := range writeApp(dir, classes) {
		link = append(link, source+".o")
		group.Go(func() error {
			append(w.compiler(target), "-c", "-o", source+".o", source).output()
			return nil
		})
	}
	check(group.Wait())
	check(os.MkdirAll(w.cache, 0o777))
	link.output()
	check(os.Rename(binary+".new", binary))
	return binary
}
