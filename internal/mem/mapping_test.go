package mem

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

// Every Unmap goes through the record of mapped files, so it must not grow with
// each dlopen and dlclose.
func TestAnUnmappedFileIsForgotten(t *testing.T) {
	path, content := filepath.Join(t.TempDir(), "segment"), make([]byte, Alignment)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	s, err := New(Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if err := errors.Join(s.MapFile(Bottom, Alignment, content, file, 0, Read), s.Unmap(Bottom, Alignment)); err != nil {
		t.Fatal(err)
	}
	if len(s.files) != 0 || s.anonymous != 0 {
		t.Errorf("the files %v and %d bytes are still counted", s.files, s.anonymous)
	}
}
