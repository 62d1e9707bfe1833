// Package corpus lists the real binaries that premain is tested on, and fetches them.
//
// They are shipping SDKs and programs, published in npm packages. None is kept
// in this repository: tables/packages.tsv pins each package by its hash, and
// the other tables say what its images hold. To download them:
//
//	go run ./internal/corpus/fetch
package corpus

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

var (
	//go:embed tables/packages.tsv
	packagesTable string
	//go:embed tables/images.tsv
	imagesTable string
	//go:embed tables/load-methods.tsv
	loadMethodsTable string
)

// A Package is one version of an npm package.
type Package struct {
	Dir       string // the folder that it is unpacked to, below the corpus's
	Name      string
	Version   string
	Integrity string // of the tarball, as npm writes it: "sha512-" and base 64
	About     string
}

// Packages returns the packages that hold the binaries.
func Packages() []Package {
	return parse(packagesTable, func(r row) Package {
		return Package{Dir: r["dir"], Name: r["package"], Version: r["version"], Integrity: r["integrity"], About: r["about"]}
	})
}

// SystemTypes returns the package from which the index of system classes is generated.
func SystemTypes() Package {
	return Package{
		Dir: "nativescript-types-ios", Name: "@nativescript/types-ios", Version: "9.1.2",
		Integrity: "sha512-tIFN3FwKNAbWJs6Ne6fBJ92PD9/z8wcEHHW8OLGqeoqAaKBz2X8433B7e367iewHOrP70wYkStu6M1IhJ7Dj/A==",
		About:     "TypeScript declarations of the iOS SDK",
	}
}

// An Image is one 64-bit slice of a binary, with the lengths of its lists.
type Image struct {
	Dir      string // its Package's
	Path     string // slash-separated, below Dir
	Arch     string // arm64, arm64e or x86_64
	Platform string // ios, ios-sim or macos
	FileType string // EXECUTE, DYLIB, BUNDLE or ARCHIVE
	Fixups   string // opcodes, relocs, or "chained:" and the pointer format

	RelativeMethodLists bool

	Classes, NonLazyClasses       int
	Categories, NonLazyCategories int
	Protocols, SelectorRefs       int
	Initializers                  int // C initializers, without +load methods
}

// Images returns every 64-bit slice that has Objective-C or Swift classes.
func Images() []Image {
	return parse(imagesTable, func(r row) Image {
		return Image{
			Dir: r["dir"], Path: r["path"], Arch: r["arch"], Platform: r["platform"],
			FileType: r["filetype"], Fixups: r["fixups"], RelativeMethodLists: r["relative_method_lists"] == "y",
			Classes: r.count("classes"), NonLazyClasses: r.count("nonlazy_classes"),
			Categories: r.count("categories"), NonLazyCategories: r.count("nonlazy_categories"),
			Protocols: r.count("protocols"), SelectorRefs: r.count("selrefs"), Initializers: r.count("initializers"),
		}
	})
}

// In returns the image's file in the corpus directory dir.
func (i Image) In(dir string) string { return filepath.Join(dir, i.Dir, filepath.FromSlash(i.Path)) }

// String names the image uniquely, as for a subtest.
func (i Image) String() string { return i.Dir + "/" + i.Path + "@" + i.Arch }

// A LoadMethod is a +load method of a linked image.
type LoadMethod struct {
	Dir    string // its Package's
	Image  string // the file's own name
	Method string // such as "+[UIView(Track) load]"
}

// LoadMethods returns the +load methods of the linked images.
func LoadMethods() []LoadMethod {
	return parse(loadMethodsTable, func(r row) LoadMethod {
		return LoadMethod{Dir: r["dir"], Image: r["image"], Method: r["method"]}
	})
}

type row map[string]string

func (r row) count(column string) int {
	n, err := strconv.Atoi(r[column])
	if err != nil {
		panic(fmt.Sprintf("corpus: column %s: %v", column, err)) // the tables are part of the source
	}
	return n
}

func parse[T any](table string, convert func(row) T) []T {
	var columns []string
	var rows []T
	for line := range strings.Lines(table) {
		cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		if columns == nil {
			columns = cells
			continue
		}
		r := row{}
		for i, cell := range cells {
			r[columns[i]] = cell
		}
		rows = append(rows, convert(r))
	}
	return rows
}

// Location returns where the corpus is kept: $PREMAIN_CORPUS, or else in the user's cache directory.
func Location() (string, error) {
	if dir := os.Getenv("PREMAIN_CORPUS"); dir != "" {
		return filepath.Abs(dir)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("%w: set PREMAIN_CORPUS", err)
	}
	return filepath.Join(cache, "premain", "corpus"), nil
}

// T is the part of [testing.TB] that Dir needs.
type T interface {
	Helper()
	Skip(args ...any)
	Fatal(args ...any)
}

// Dir returns the corpus directory. If a package is missing from it, Dir skips
// the test, or fails it when CI is "true".
func Dir(t T) string {
	t.Helper()
	dir, err := Location()
	for _, pkg := range Packages() {
		if err == nil {
			_, err = os.Stat(filepath.Join(dir, pkg.Dir))
		}
	}
	if err != nil {
		err = errors.Join(err, errors.New("this test needs the corpus: go run ./internal/corpus/fetch"))
		if os.Getenv("CI") == "true" {
			t.Fatal(err)
		} else {
			t.Skip(err)
		}
	}
	return dir
}
