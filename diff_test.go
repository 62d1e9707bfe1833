package premain

import (
	"bytes"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/premain-go/premain/internal/corpus"
	"github.com/premain-go/premain/internal/render"
)

// Debug and release have the same classes and methods, and differ only in what the
// optimizer saved.
func TestDiffOfDebugAndReleaseSDWebImage(t *testing.T) {
	build := func(configuration string) string {
		return filepath.Join(corpus.Dir(t), "expo-image/prebuilds/spm-deps/SDWebImage", configuration, "SDWebImage.xcframework")
	}
	d, err := Diff(t.Context(), build("debug"), build("release"), Options{})
	if err != nil || len(d.Launches) != 1 {
		t.Fatalf("got %v, %v", d, err)
	}
	l := d.Launches[0]
	if changes := slices.Concat(l.Target, l.Winners, l.Images, l.Initializers, l.Realized, l.Swizzles); len(changes)+len(l.Findings) > 0 {
		t.Errorf("got %v and %v", changes, l.Findings)
	}
	var names []string
	for _, cost := range l.Cost {
		names = append(names, cost.Name)
	}
	if want := []string{"selector references", "rebases", "binds", "dirty pages"}; !slices.Equal(names, want) {
		t.Errorf("the costs that differ are %q, want %q", names, want)
	}
}

func TestCorpusDoesNotDifferFromItsSavedReports(t *testing.T) {
	dir := corpus.Dir(t)
	for _, row := range corpus.Images() {
		if row.Arch != "arm64" || row.Platform == "ios-sim" {
			continue
		}
		t.Run(row.String(), func(t *testing.T) {
			t.Parallel()
			var reports [2]*Report
			for i := range reports {
				var err error
				if reports[i], err = Launch(t.Context(), []string{row.In(dir)}, Options{}); err != nil {
					t.Fatal(err)
				}
			}
			var saved bytes.Buffer
			if err := render.JSON(&saved, reports[0]); err != nil {
				t.Fatal(err)
			}
			read, err := ReadReport(&saved)
			if err != nil {
				t.Fatal(err)
			}
			if d := Compare(read, reports[1]); !d.Empty() {
				t.Error(cmp.Diff(&Difference{}, d))
			}
		})
	}
}
