//go:build unix

package outfile_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/premain-go/premain/internal/outfile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, name, content string, mode fs.FileMode) {
	t.Helper()
	got, err := os.ReadFile(name)
	must(t, err)
	info, err := os.Lstat(name)
	must(t, err)
	if string(got) != content || info.Mode() != mode {
		t.Errorf("%s holds %q with mode %v, want %q with %v", name, got, info.Mode(), content, mode)
	}
}

func TestPermissionsAndLinksSurvive(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	t.Chdir(t.TempDir())
	must(t, outfile.Write("file", []byte("new")))
	expect(t, "file", "new", 0o640)

	must(t, os.Chmod("file", 0o664))
	must(t, os.Symlink("file", "link"))
	must(t, outfile.Write("link", []byte("newer")))
	expect(t, "file", "newer", 0o664)
}

func TestFailedWriteLeavesTheFileAsItWas(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	name := filepath.Join(folder, "file")
	must(t, os.WriteFile(name, []byte("old"), 0o600))

	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	err := outfile.Write(name, make([]byte, 2<<20))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))

	if !errors.Is(err, syscall.EFBIG) || !strings.Contains(err.Error(), name+":") {
		t.Errorf("got error %v, want one that names the file and the cause", err)
	}
	expect(t, name, "old", 0o600)
	if entries, _ := os.ReadDir(folder); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestPipeIsWrittenThrough(t *testing.T) {
	name := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(name, 0o600))
	reader, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	defer reader.Close()
	must(t, outfile.Write(name, []byte("page")))
	got := make([]byte, 4)
	if _, err := reader.Read(got); err != nil || string(got) != "page" {
		t.Errorf("read %q, %v", got, err)
	}
}
