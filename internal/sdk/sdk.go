// Package sdk is premain's own software development kit, and the driver that
// points clang and ld64.lld at it.
//
// The headers are embedded. The .tbd files, which tell the linker what each
// system library exports, are generated from the tables of the built-in
// libraries, so a program links exactly when what it calls is built in. Both are
// written to a folder of the user's cache that is named after its content.
package sdk

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/system/builtin"
)

//go:embed all:include all:frameworks
var headers embed.FS

const frameworksDir = "System/Library/Frameworks"

// tree is a folder's files, by their slash-separated paths.
type tree map[string][]byte

// install makes sure that a family's SDK is on disk, and returns its root.
func install(family family, libraries []builtin.Library) (string, error) {
	files := stubs(family, libraries)
	if err := files.addHeaders(); err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no place for the SDK: %w", err)
	}
	root := filepath.Join(cache, "premain", "sdk", files.hash())
	if err := files.publish(root); err != nil {
		return "", fmt.Errorf("writing the SDK: %w", err)
	}
	return root, nil
}

func (files tree) addHeaders() error {
	return fs.WalkDir(headers, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		target := path.Join("usr", name)
		if rest, ok := strings.CutPrefix(name, "frameworks/"); ok {
			target = path.Join(frameworksDir, rest)
		}
		files[target], err = headers.ReadFile(name)
		return err
	})
}

func (files tree) hash() string {
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(sum, "%s\x00%d\x00%s", name, len(files[name]), files[name])
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:10])
}

// publish writes the files beside root and renames them into place, so that
// other processes see all of them or none.
func (files tree) publish(root string) error {
	if exists(root) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(root), 0o777); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(root), "draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	for name, content := range files {
		file := filepath.Join(draft, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(file, content, 0o666); err != nil {
			return err
		}
	}
	// Losing the race is fine: the winner wrote the same files.
	if err := os.Rename(draft, root); err != nil && !exists(root) {
		return err
	}
	return nil
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
