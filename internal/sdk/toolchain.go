package sdk

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
)

// The LLVM versions whose numbered programs, such as clang-19, are looked for.
const (
	oldestLLVM = 16
	newestLLVM = 30
)

// ErrNoToolchain means that clang or ld64.lld is not installed.
var ErrNoToolchain = errors.New("compiling needs clang and ld64.lld")

// Toolchain is the paths of the programs that build Mach-O files.
type Toolchain struct{ Clang, Linker string }

// FindToolchain finds clang, which PREMAIN_CLANG may name, and its linker.
func FindToolchain() (Toolchain, error) {
	var clang string
	if named := os.Getenv("PREMAIN_CLANG"); named != "" {
		var err error
		if clang, err = exec.LookPath(named); err != nil {
			return Toolchain{}, fmt.Errorf("PREMAIN_CLANG: %w", err)
		}
	} else if clang = findProgram("clang"); clang == "" {
		return Toolchain{}, notInstalled("clang")
	}
	// The linker of clang's own release is the one that surely reads its output.
	resolved, err := filepath.EvalSymlinks(clang)
	if err != nil {
		return Toolchain{}, err
	}
	linker, err := exec.LookPath(filepath.Join(filepath.Dir(resolved), "ld64.lld"))
	if err != nil {
		if linker = findProgram("ld64.lld"); linker == "" {
			return Toolchain{}, notInstalled("ld64.lld")
		}
	}
	return Toolchain{Clang: clang, Linker: linker}, nil
}

// findProgram prefers the newest numbered name, since a distribution's plain
// name is often its oldest release.
func findProgram(name string) string {
	for version := newestLLVM; version >= oldestLLVM; version-- {
		if found, err := exec.LookPath(name + "-" + strconv.Itoa(version)); err == nil {
			return found
		}
	}
	found, _ := exec.LookPath(name)
	return found
}

func notInstalled(program string) error {
	how := "sudo apt install clang-19 lld-19 llvm-19 (Debian, Ubuntu), or sudo dnf install clang lld llvm (Fedora)"
	switch runtime.GOOS {
	case "darwin":
		how = "xcode-select --install; brew install lld"
	case "windows":
		how = "winget install LLVM.LLVM"
	}
	return fmt.Errorf("%w, and %s is not on PATH\n  To install them: %s\n  To use a clang that is elsewhere, set PREMAIN_CLANG",
		ErrNoToolchain, program, how)
}
