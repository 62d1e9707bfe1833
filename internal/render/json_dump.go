package render

import (
	"bufio"
	"bytes"
	"cmp"
	"io"

	"github.com/premain-go/premain/internal/dump"
)

// DumpJSON writes what JSON would, a declaration at a time: the text of a large
// app's dump is hundreds of megabytes, which the encoder would hold several times over.
func DumpJSON(w io.Writer, d *dump.Dump) error {
	// The outline has null where each long list belongs.
	outline := *d
	outline.Images = make([]*dump.Image, len(d.Images))
	for i, image := range d.Images {
		bare := *image
		bare.Classes, bare.Categories, bare.Protocols = nil, nil, nil
		outline.Images[i] = &bare
	}
	var rest bytes.Buffer
	if err := JSON(&rest, outline); err != nil {
		return err
	}
	// It keeps its first error for the next write, and for Flush.
	out := bufio.NewWriterSize(w, 64<<10)
	for _, image := range d.Images {
		if err := cmp.Or(
			fillList(out, &rest, "classes", image.Classes),
			fillList(out, &rest, "categories", image.Categories),
			fillList(out, &rest, "protocols", image.Protocols),
		); err != nil {
			return err
		}
	}
	_, _ = out.Write(rest.Bytes())
	return out.Flush()
}

// fillList copies the outline as far as the key's null, and writes the items in its place.
func fillList[Item any](out *bufio.Writer, outline *bytes.Buffer, key string, items []Item) error {
	const listMargin, itemMargin = "      ", "        "
	field := `"` + key + `": `
	_, _ = out.Write(outline.Next(bytes.Index(outline.Bytes(), []byte(field+"null")) + len(field)))
	outline.Next(len("null"))

	var text bytes.Buffer
	encoder, before, end := newEncoder(&text, itemMargin), "[\n", "[]"
	for i := range items {
		text.Reset()
		text.WriteString(before + itemMargin)
		if err := encoder.Encode(&items[i]); err != nil {
			return err
		}
		if _, err := out.Write(escapeInvisible(bytes.TrimSuffix(text.Bytes(), []byte("\n")))); err != nil {
			return err
		}
		before, end = ",\n", "\n"+listMargin+"]"
	}
	_, err := out.WriteString(end)
	return err
}
