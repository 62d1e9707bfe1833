package bundle

import (
	"archive/zip"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func numbered(count int, name, content string) tree {
	files := tree{}
	for i := range count {
		files[fmt.Sprintf(name, i)] = content
	}
	return files
}

// TestZipEntriesThatLie has the limits on inflating, and TestRefusals that on nested zips.
func TestLimits(t *testing.T) {
	const depth = 50
	for want, content := range map[string]func() tree{
		"name is over the limit of 1024 bytes": func() tree { return tree{strings.Repeat("a", MaxPathLength+1): iosLibrary} },
		"folders are over the limit of 500000": func() tree {
			return numbered(MaxZipEntries/depth+1, "%d"+strings.Repeat("/a", depth), "")
		},
		"within the limit of 12 levels": func() tree { return tree{strings.Repeat("a/", MaxNesting) + "a": iosLibrary} },
		"searched the limit of 100000":  func() tree { return numbered(MaxSearched/10+1, "%d/a/a/a/a/a/a/a/a/a/a/", "") },
		"programs than the limit of 1024": func() tree {
			return numbered(MaxPrograms, "A.app/PlugIns/%d.appex/%[1]d", iosProgram).with(tree{"A.app/A": iosProgram})
		},
		"Info.plist is over the limit of 8 MiB": func() tree {
			return tree{"A.app/B": iosProgram, "A.app/C": iosProgram, "A.app/Info.plist": infoNaming("B") + strings.Repeat(" ", MaxPlistSize)}
		},
	} {
		_, err := OpenFS(fstest.MapFS{"in.zip": {Data: []byte(content().zipped(zip.Store))}}, []string{"in.zip"}, Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLongZipDirectoryIsNotRead(t *testing.T) {
	var out strings.Builder
	w, comment := zip.NewWriter(&out), strings.Repeat(" ", 1<<15)
	for range MaxZipDirectory / len(comment) {
		if _, err := w.CreateHeader(&zip.FileHeader{Name: "a", Comment: comment}); err != nil {
			t.Fatal(err)
		}
	}
	w.Close()
	if _, err := readDirectory([]byte(out.String())); err == nil || !strings.Contains(err.Error(), "over the limit of 96 MiB") {
		t.Errorf("the error is %v", err)
	}
}

func TestLimitsOnTheHostsFiles(t *testing.T) {
	tree{"huge": iosProgram, "A.app/A": iosProgram, "A.app/loop": "->loop"}.enter(t)
	if err := os.Truncate("huge", MaxFileSize+1); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), []string{"huge"}, Options{}); err == nil || !strings.Contains(err.Error(), "over the limit of 16384 MiB") {
		t.Errorf("a huge file: %v", err)
	}
	in := open(t, Options{}, "A.app")
	if _, err := in.Open(in.Plans[0].Bundle + "/loop"); err == nil || !strings.Contains(err.Error(), "more than 32 levels") {
		t.Errorf("a loop of links: %v", err)
	}
}
