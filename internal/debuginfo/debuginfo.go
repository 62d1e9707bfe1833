// Package debuginfo reads what a build leaves beside a stripped binary: dSYMs and link
// maps. They give functions their names back, and tell which pod or package the code
// at an address was compiled from. They change no verdict.
package debuginfo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/macho"
)

// Set is the dSYMs and link maps of a run. It is safe for concurrent use, and a nil
// Set has none.
type Set struct {
	inputs []*input
}

// input is one path that the user named.
type input struct {
	kind, name string
	store      *bundle.Store
	sources    []source
	// mentioned says that one of the sources was used, or was said to be of another build.
	mentioned atomic.Bool
}

// source describes one build of one image.
type source interface {
	// match tells whether the source is for an image. If it is for another build of
	// the image, the mismatch is a sentence that says so.
	match(name string, file *macho.File) (ok bool, mismatch string)
	// table is read on the first call.
	table() *table
}

// Open reads the headers of dSYMs and link maps. Each path is a file, or a folder or zip
// with at least one in it. The paths are the host's, unless fsys is set.
func Open(ctx context.Context, fsys fs.FS, dsyms, linkMaps []string) (*Set, error) {
	s := &Set{}
	for _, format := range []struct {
		kind   string
		paths  []string
		wanted func(path string) bool
		read   func(*bundle.File) ([]source, error)
	}{
		// A link map comes first: it knows the origin of data, and of code with no debug information.
		{"link map", linkMaps, isLinkMapPath, readLinkMap},
		{"dSYM", dsyms, isDSYMPath, readDSYM},
	} {
		for _, path := range format.paths {
			store, files, err := bundle.Browse(ctx, fsys, path, format.wanted)
			if err != nil {
				return nil, errors.Join(fmt.Errorf("%s %w", format.kind, err), s.Close())
			}
			in := &input{kind: format.kind, name: path, store: store}
			s.inputs = append(s.inputs, in)
			if err := in.read(files, format.read); err != nil {
				return nil, errors.Join(fmt.Errorf("%s %s: %w", format.kind, path, err), s.Close())
			}
		}
	}
	return s, nil
}

// errOtherFormat is no fault in a folder that also has what is sought.
type errOtherFormat struct{ error }

func (in *input) read(files []*bundle.File, read func(*bundle.File) ([]source, error)) error {
	for _, file := range files {
		sources, err := read(file)
		_, isOther := errors.AsType[errOtherFormat](err)
		switch {
		case err == nil:
		case len(files) == 1 && file.Name == filepath.Base(in.name):
			return err
		case !isOther:
			return fmt.Errorf("%s: %w", file.Name, err)
		}
		in.sources = append(in.sources, sources...)
	}
	if len(in.sources) == 0 {
		return fmt.Errorf("there is no %s in it", in.kind)
	}
	return nil
}

// Close gives the files back.
func (s *Set) Close() (err error) {
	if s != nil {
		for _, in := range s.inputs {
			err = errors.Join(err, in.store.Close())
		}
	}
	return err
}

// For finds what is known of an image. It is nil if nothing bears the image's name or UUID.
func (s *Set) For(name string, file *macho.File) *Image {
	if s == nil {
		return nil
	}
	var image Image
	mismatches, used := map[string]string{}, map[string]bool{}
	for _, in := range s.inputs {
		for _, source := range in.sources {
			ok, mismatch := source.match(name, file)
			if !ok && mismatch == "" {
				continue
			}
			in.mentioned.Store(true)
			if ok {
				image.sources, used[in.kind] = append(image.sources, source), true
			} else {
				mismatches[in.kind] = mismatch
			}
		}
	}
	// A folder may well hold other builds beside the right one.
	for kind, mismatch := range mismatches {
		if !used[kind] {
			image.Mismatches = append(image.Mismatches, mismatch)
		}
	}
	if len(used)+len(mismatches) == 0 {
		return nil
	}
	slices.Sort(image.Mismatches)
	return &image
}

// Unused has a sentence for each path that had nothing for any image so far.
func (s *Set) Unused() (sentences []string) {
	if s != nil {
		for _, in := range s.inputs {
			if !in.mentioned.Load() {
				sentences = append(sentences, fmt.Sprintf("%s was not used: it has no %s of an image that was loaded", in.name, in.kind))
			}
		}
	}
	return sentences
}
