package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// JSON writes a report, or any other document, indented and with a final newline.
func JSON[Document any](w io.Writer, document Document) error {
	var text bytes.Buffer
	if err := newEncoder(&text, "").Encode(document); err != nil {
		return err
	}
	_, err := w.Write(escapeInvisible(text.Bytes()))
	return err
}

// newEncoder begins each line but the first with a margin.
func newEncoder(w io.Writer, margin string) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin, "  ")
	return encoder
}

// escapeInvisible escapes the control and formatting characters that JSON allows
// in strings, since JSON is read on terminals too.
func escapeInvisible(text []byte) []byte {
	var out []byte
	done := 0
	for i := 0; i < len(text); {
		if text[i] < unicode.MaxASCII {
			i++
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		if !unicode.IsGraphic(r) {
			out, done = append(out, text[done:i]...), i+size
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		}
		i += size
	}
	if done == 0 {
		return text
	}
	return append(out, text[done:]...)
}
