// Package outfile writes the files that premain makes for its users.
package outfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
)

// Write gives a file its content in one step, so that an interrupt or a full disk
// leaves it as it was. (Windows has no such step, and gets a plain write.)
//
// Otherwise it acts as a shell's ">" does: a file keeps its permissions, a new one
// follows the umask, and a link or a device is written through, not replaced.
func Write(name string, content []byte) error {
	write, target := maybe.WriteFile, name
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		write = os.WriteFile
	} else if linked, err := filepath.EvalSymlinks(name); err == nil {
		target = linked
	}
	if err := write(target, content, 0o666); err != nil {
		// The error names a temporary file, which means nothing to the user.
		if cause := errors.Unwrap(err); cause != nil {
			err = cause
		}
		return fmt.Errorf("cannot write %s: %w", name, err)
	}
	return nil
}
