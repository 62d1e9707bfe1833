package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/demo"
	"github.com/premain-go/premain/internal/fixture"
)

// Another clang makes other bytes, so the two apps are compared by their launches.
func TestCommittedAppMatchesItsSources(t *testing.T) {
	dir := t.TempDir()
	fixture.Require(t, build(t.Context(), filepath.Join("..", "files", demo.Sources), filepath.Join(dir, demo.App)))
	if diff := cmp.Diff(effects(t, os.DirFS(dir)), effects(t, demo.Files())); diff != "" {
		t.Errorf("run go generate ./internal/demo (-sources +committed):\n%s", diff)
	}
}

// effects is the launch, without what depends on the compiler's version.
func effects(t *testing.T, files fs.FS) map[string][]string {
	t.Helper()
	report, err := premain.Launch(t.Context(), []string{demo.App}, premain.Options{FS: files})
	if err != nil {
		t.Fatal(err)
	}
	launch, facts := report.Launches[0], map[string][]string{}
	add := func(kind string, values ...string) { facts[kind] = append(facts[kind], values...) }
	for _, image := range launch.Images {
		if !image.System {
			image.SelectorRefs = 0
			add("images", image.Path, image.InstallName, image.MinOS, fmt.Sprint(image.Counts))
		}
	}
	for _, class := range launch.Realized {
		add("realized", class.Class, string(class.Reason), fmt.Sprint(class.Slide))
	}
	for _, initializer := range launch.Initializers {
		add("initializers", initializer.Name, string(initializer.Outcome))
	}
	for _, swizzle := range launch.Swizzles {
		add("swizzles", swizzle.Method, swizzle.By)
	}
	for _, finding := range launch.Findings {
		add("findings", finding.Rule, finding.Winner)
		add("findings", finding.Subjects...)
	}
	return facts
}
