package corpus

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"encoding/base64"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

func TestTablesNameFilesOfTheCorpus(t *testing.T) {
	dir := Dir(t)
	listed := map[[2]string]bool{}
	for _, image := range Images() {
		listed[[2]string{image.Dir, path.Base(image.Path)}] = true
		if _, err := os.Stat(image.In(dir)); err != nil {
			t.Error(err)
		}
	}
	for _, method := range LoadMethods() {
		if !listed[[2]string{method.Dir, method.Image}] {
			t.Errorf("%v belongs to no listed image", method)
		}
	}
}

type outcome struct{ skipped, failed bool }

func (*outcome) Helper()        {}
func (o *outcome) Skip(...any)  { o.skipped = true }
func (o *outcome) Fatal(...any) { o.failed = true }

func TestAbsentCorpusFailsOnlyInCI(t *testing.T) {
	t.Setenv("PREMAIN_CORPUS", t.TempDir())
	for ci, want := range map[string]outcome{"": {skipped: true}, "true": {failed: true}} {
		t.Setenv("CI", ci)
		var got outcome
		if Dir(&got); got != want {
			t.Errorf("CI=%q: got %+v, want %+v", ci, got, want)
		}
	}
}

func tarball(t *testing.T, name string, data []byte) (Package, []byte) {
	var out bytes.Buffer
	deflater := gzip.NewWriter(&out)
	files := tar.NewWriter(deflater)
	if err := files.WriteHeader(&tar.Header{Name: name, Size: int64(len(data))}); err != nil {
		t.Fatal(err)
	}
	if _, err := files.Write(data); err != nil {
		t.Fatal(err)
	}
	files.Close()
	deflater.Close()
	sum := sha512.Sum512(out.Bytes())
	return Package{Integrity: "sha512-" + base64.StdEncoding.EncodeToString(sum[:])}, out.Bytes()
}

func TestUnpack(t *testing.T) {
	_, inner := tarball(t, "Kit/Kit", []byte("binary"))
	pkg, outer := tarball(t, "package/ios/Kit.tar.gz", inner)
	tree := t.TempDir()
	if err := pkg.unpack(outer, tree); err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(filepath.Join(tree, "ios/Kit.tar.gz.d/Kit/Kit")); string(got) != "binary" {
		t.Errorf("the nested archive's file is %q, %v", got, err)
	}
	if err := pkg.unpack(inner, tree); err == nil || !strings.Contains(err.Error(), "hash") {
		t.Errorf("another tarball: %v", err)
	}
	pkg, escaping := tarball(t, "package/../escaped", nil)
	if err := pkg.unpack(escaping, filepath.Join(tree, "ios")); err == nil || !strings.Contains(err.Error(), "outside") {
		t.Errorf("an escaping entry: %v", err)
	}
}
