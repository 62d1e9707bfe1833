package outfile

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// File is one of many to write.
type File struct {
	// Name is relative, with slashes.
	Name string
	// Content is called once, after that of each earlier file.
	Content func() string
}

// WriteAll writes generated files into a folder, which it makes if need be.
//
// Nothing is written outside the folder, whatever links it holds, and each file
// appears whole or not at all. A file is replaced only if it begins with mark, as
// the contents must; if any other is in the way, nothing is written. Unlike
// Write, it does not wait for the disk.
func WriteAll(ctx context.Context, dir, mark string, files []File) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return cannotWrite(dir, err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return cannotWrite(dir, err)
	}
	defer root.Close()
	temporary, folders := ".premain-"+rand.Text(), map[string]bool{".": true}
	check := func(file File) error { return checkReplaceable(root, file.Name, mark) }
	write := func(file File) error {
		if folder := path.Dir(file.Name); !folders[folder] {
			folders[folder] = true
			if err := root.MkdirAll(folder, 0o777); err != nil {
				return err
			}
		}
		if err := root.WriteFile(temporary, []byte(file.Content()), 0o666); err != nil {
			return err
		}
		return root.Rename(temporary, file.Name)
	}
	for _, step := range [...]func(File) error{check, write} {
		for _, file := range files {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if err := step(file); err != nil {
				_ = root.Remove(temporary)
				return cannotWrite(filepath.Join(dir, file.Name), err)
			}
		}
	}
	return nil
}

var errNotOurs = errors.New("something that premain did not write is there; choose another folder")

func checkReplaceable(root *os.Root, name, mark string) error {
	info, err := root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errNotOurs
	}
	file, err := root.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, int64(len(mark))))
	if err == nil && string(start) != mark {
		return errNotOurs
	}
	return err
}

// cannotWrite drops the path of the failed call, which may be a temporary file's.
func cannotWrite(name string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", name, err)
}
