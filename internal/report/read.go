package report

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/premain-go/premain/internal/jsonfile"
)

// Read decodes the JSON form of a report, of this schema or an older one.
func Read(r io.Reader) (*Report, error) {
	content, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	text, err := jsonfile.Text(content)
	if err != nil {
		return nil, err
	}
	// A newer schema may fail to decode, and its number is then the better explanation.
	var saved Report
	switch err := jsonfile.Decode(text, &saved); {
	case saved.Schema > Schema:
		return nil, fmt.Errorf("the report has schema %d, and this premain reads up to schema %d: update premain", saved.Schema, Schema)
	case err != nil:
		return nil, err
	case saved.Schema < 1 || len(saved.Launches) == 0 || slices.ContainsFunc(saved.Launches, func(l *Launch) bool { return l == nil || l.Root == "" }):
		return nil, errors.New("this JSON is not a report; premain launch --json makes one")
	}
	return &saved, nil
}
