package arm64

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

const (
	codeAt   mem.Addr = 0x2_0000_0000
	dataAt   mem.Addr = 0x1_c000_0000
	codeSize          = 64 << 20
)

// guest is a machine with room for code, and one page of data.
type guest struct {
	t       testing.TB
	space   *mem.Space
	machine *cpu.Machine
	engine  *Engine
	thread  *cpu.Thread
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newGuest(t testing.TB) *guest {
	space, err := mem.New(mem.Options{})
	check(t, err)
	t.Cleanup(func() { check(t, space.Close()) })
	machine, err := cpu.NewMachine(space, cpu.NewABI(cpu.ARM64), cpu.Parallel{}, New)
	check(t, err)
	thread, err := machine.NewThread(cpu.ThreadStackSize)
	check(t, err)
	check(t, space.Map(codeAt, codeSize, mem.Read|mem.Exec))
	check(t, space.Map(dataAt, mem.PageSize, mem.ReadWrite))
	return &guest{t, space, machine, machine.Engine.(*Engine), thread}
}

// place writes code, behind the engine's back.
func (g *guest) place(at mem.Addr, code ...word) { copy(wordsAt(g.space, at, len(code)), code) }

// assemble places code at codeAt. The symbol data is dataAt.
func (g *guest) assemble(source string) {
	dir := g.t.TempDir()
	in, out := filepath.Join(dir, "code.s"), filepath.Join(dir, "code")
	check(g.t, os.WriteFile(in, []byte(source+"\n"), 0o600))
	link := fmt.Sprintf("-Wl,--oformat=binary,--no-relax,-Ttext=%v,--entry=%[1]v,--defsym=data=%v", codeAt, dataAt)
	clang(g.t, "-march=armv8.5-a", link, "-o", out, in)
	code, err := os.ReadFile(out)
	check(g.t, err)
	copy(bytesOf(wordsAt(g.space, codeAt, len(code)/4)), code)
}

// clang builds a static program for Linux on arm64.
func clang(t testing.TB, args ...string) {
	run(t, tool(t, "clang-19", "clang"), append(args, "-target", "aarch64-linux-gnu", "-nostdlib", "-static", "-fuse-ld=lld", "-Wl,--build-id=none")...)
}

// tool finds a program by one of its names. Only CI must have it.
func tool(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is not installed", names[0])
	}
	t.Skipf("%s is not installed", names[0])
	return ""
}

func run(t testing.TB, program string, args ...string) []byte {
	t.Helper()
	output, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
	return output
}
