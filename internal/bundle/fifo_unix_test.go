//go:build unix

package bundle

import (
	"errors"
	"testing"

	"golang.org/x/sys/unix"
)

func TestFIFOsAreNeverOpened(t *testing.T) {
	tree{"A.app/A": iosProgram, "B.app/x": "", "folder/a": iosLibrary}.enter(t)
	for _, name := range []string{"pipe", "A.app/Info.plist", "A.app/libx.dylib", "B.app/B", "folder/pipe"} {
		if err := unix.Mkfifo(name, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"pipe", "B.app"} {
		if _, err := Open(t.Context(), []string{name}, Options{}); !errors.Is(err, errIrregular) {
			t.Errorf("%s: %v", name, err)
		}
	}
	open(t, Options{}, "folder")
	if e := open(t, Options{}, "A.app").Plans[0].Embedded(); len(e) != 1 || !errors.Is(e[0].Err, ErrNotFile) {
		t.Errorf("embedded: %v", e)
	}
}
