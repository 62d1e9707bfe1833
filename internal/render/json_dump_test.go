package render_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/demo"
	"github.com/premain-go/premain/internal/render"
)

func TestStreamedDumpIsTheSameText(t *testing.T) {
	d, err := premain.Dump(t.Context(), []string{demo.App}, premain.Options{FS: demo.Files()}, premain.DumpOptions{})
	if err != nil {
		t.Fatal(err)
	}
	d.Images[0].Name = `"classes": null`
	d.Images[0].Classes[0].Name = "\u202e<"
	var whole, streamed strings.Builder
	if err := errors.Join(render.JSON(&whole, d), render.DumpJSON(&streamed, d)); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(whole.String(), streamed.String()); diff != "" {
		t.Error(diff)
	}
}
