package corpus

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// Fetch downloads the package into its folder below dir, unless that exists,
// and returns the folder. It goes through npm, and so through the user's
// registry settings, but runs nothing from the package.
func (p Package) Fetch(ctx context.Context, dir string) (string, error) {
	dest := filepath.Join(dir, p.Dir)
	if _, err := os.Stat(dest); err == nil {
		return dest, nil
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(dir, ".fetch-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)

	tree := filepath.Join(scratch, "tree")
	tarball, err := p.pack(ctx, scratch)
	if err == nil {
		err = p.unpack(tarball, tree)
	}
	if err != nil {
		return "", fmt.Errorf("%s@%s: %w", p.Name, p.Version, err)
	}
	return dest, os.Rename(tree, dest) // so that a folder that exists is complete
}

func (p Package) pack(ctx context.Context, scratch string) ([]byte, error) {
	npm := exec.CommandContext(ctx, "npm", "pack", "--loglevel=error", "--ignore-scripts", p.Name+"@"+p.Version)
	npm.Dir, npm.Stderr = scratch, os.Stderr
	name, err := npm.Output()
	if err != nil {
		return nil, fmt.Errorf("npm pack: %w", err)
	}
	return os.ReadFile(filepath.Join(scratch, strings.TrimSpace(string(name))))
}

// unpack checks the tarball against the pinned hash and writes its files below tree.
func (p Package) unpack(tarball []byte, tree string) error {
	sum := sha512.Sum512(tarball)
	if "sha512-"+base64.StdEncoding.EncodeToString(sum[:]) != p.Integrity {
		return errors.New("the download does not match its recorded hash")
	}
	return eachInTarball(tarball, func(name string, mode fs.FileMode, data []byte) error {
		_, name, _ = strings.Cut(name, "/") // npm wraps a package in one folder
		if err := write(tree, name, mode, data); err != nil {
			return err
		}
		// An archive in a package is also unpacked beside itself, as NAME.d.
		inner := func(entry string, mode fs.FileMode, data []byte) error {
			return write(filepath.Join(tree, name+".d"), entry, mode, data)
		}
		switch {
		case strings.HasSuffix(name, ".tar.gz"), path.Ext(name) == ".tgz":
			return eachInTarball(data, inner)
		case path.Ext(name) == ".zip":
			return eachInZip(data, inner)
		}
		return nil
	})
}

// A visitor receives one regular file of an archive.
type visitor func(name string, mode fs.FileMode, data []byte) error

func eachInTarball(tarball []byte, visit visitor) error {
	inflated, err := gzip.NewReader(bytes.NewReader(tarball))
	if err != nil {
		return err
	}
	for files := tar.NewReader(inflated); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && header.Typeflag == tar.TypeReg {
			err = visit.read(header.Name, header.FileInfo().Mode(), files)
		}
		if err != nil {
			return err
		}
	}
}

func eachInZip(archive []byte, visit visitor) error {
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return err
	}
	for _, file := range files.File {
		if !file.Mode().IsRegular() {
			continue
		}
		r, err := file.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(visit.read(file.Name, file.Mode(), r), r.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (visit visitor) read(name string, mode fs.FileMode, r io.Reader) error {
	data, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	return visit(name, mode, data)
}

func write(dir, name string, mode fs.FileMode, data []byte) error {
	if !filepath.IsLocal(name) {
		return fmt.Errorf("the entry %q leads outside its archive", name)
	}
	file := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(file, data, mode.Perm()&0o755|0o644)
}
