// Package jsonfile reads the JSON files that users keep: baselines and reports.
package jsonfile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Sniff reports whether a stream begins as a JSON object does, and gives all of it back.
func Sniff(r io.Reader) (_ io.Reader, isJSON bool) {
	buffered := bufio.NewReader(r)
	head, _ := buffered.Peek(64)
	text, _ := Text(head)
	return buffered, bytes.HasPrefix(bytes.TrimSpace(text), []byte("{"))
}

// Text is a file's content in UTF-8, without the byte-order mark that Windows adds.
func Text(content []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), content)
	if err != nil {
		return text, fmt.Errorf("line %d: the text is not UTF-8", lineAt(text, int64(len(text))))
	}
	return text, nil
}

// Decode reads a document, and passes over the fields that it does not have.
func Decode[Document any](text []byte, document *Document) error {
	return locate(text, json.Unmarshal(text, document))
}

// DecodeStrictly is Decode for a file that people edit and premain writes back, in
// which a misspelt field would be lost.
func DecodeStrictly[Document any](text []byte, document *Document) error {
	if err := Decode(text, new(Document)); err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return locate(text, decoder.Decode(document))
}

// locate puts an error in the terms of the file, and not of Go's types.
func locate(text []byte, err error) error {
	if err == nil {
		return nil
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		if bytes.HasPrefix(text[max(syntax.Offset-1, 0):], []byte("<<<<<<<")) {
			return fmt.Errorf("line %d: a merge conflict is not resolved", lineAt(text, syntax.Offset))
		}
		return fmt.Errorf("line %d: %w", lineAt(text, syntax.Offset-1), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		what := "the file"
		if wrong.Field != "" {
			what = fmt.Sprintf("%q", wrong.Field)
		}
		return fmt.Errorf("line %d: %s cannot be a JSON %s", lineAt(text, wrong.Offset), what, wrong.Value)
	}
	return errors.New(strings.TrimPrefix(err.Error(), "json: "))
}

func lineAt(text []byte, offset int64) int {
	return 1 + bytes.Count(text[:min(max(offset, 0), int64(len(text)))], []byte("\n"))
}
