// Package demo holds a small iOS app that shows most of what a launch can tell.
//
// The built app is committed beside its sources, so that trying premain needs no
// compiler. After a change to the sources, run go generate.
package demo

import (
	"embed"
	"io/fs"
)

//go:generate go run ./gen files

//go:embed files
var files embed.FS

// The folders of Files.
const (
	App     = "Demo.app"
	Sources = "Sources"
)

// Files is the app and its sources.
func Files() fs.FS {
	// Sub fails only for a malformed name.
	sub, _ := fs.Sub(files, "files")
	return sub
}
