package baseline

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/premain-go/premain/internal/jsonfile"
	"github.com/premain-go/premain/internal/outfile"
	"github.com/premain-go/premain/internal/render"
	"github.com/premain-go/premain/internal/report"
)

// Version is that of the file's format.
const Version = 1

// document is the file.
type document struct {
	Version  int     `json:"version"`
	Findings []Entry `json:"findings"`
}

// Read opens a baseline. An empty file is an empty baseline.
func Read(name string) (*Baseline, error) {
	content, err := os.ReadFile(name)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	var entries []Entry
	if err == nil {
		entries, err = parse(content)
	}
	if err != nil {
		return nil, fmt.Errorf("baseline %s: %w", name, err)
	}
	return &Baseline{Entries: entries}, nil
}

func parse(content []byte) ([]Entry, error) {
	text, err := jsonfile.Text(content)
	if err != nil || len(bytes.TrimSpace(text)) == 0 {
		return nil, err
	}
	// The version comes first, since it decides which fields there are.
	var head struct {
		Version int `json:"version"`
		Schema  int `json:"schema"`
	}
	switch err := jsonfile.Decode(text, &head); {
	case err != nil:
		return nil, err
	case head.Version > Version:
		return nil, fmt.Errorf("it has version %d, and this premain reads up to version %d: update premain", head.Version, Version)
	case head.Schema != 0:
		return nil, errors.New("this is a report, not a baseline; --update-baseline makes one")
	case head.Version < 1:
		return nil, errors.New(`it has no "version", so it is not a baseline of premain's`)
	}
	var file document
	if err := jsonfile.DecodeStrictly(text, &file); err != nil {
		return nil, err
	}
	for i := range file.Findings {
		e := &file.Findings[i]
		if e.Rule == "" {
			return nil, fmt.Errorf(`entry %d has no "rule"`, i+1)
		}
		if e.Severity.Rank() == 0 {
			return nil, fmt.Errorf(`entry %d has the "severity" %q; write error, warning or note`, i+1, e.Severity)
		}
		e.Images, e.Subjects = report.StableSet(e.Images), report.StableSet(e.Subjects)
	}
	return file.Findings, nil
}

// Write replaces a file with the baseline, atomically.
func (b *Baseline) Write(name string) error {
	var text bytes.Buffer
	if err := render.JSON(&text, document{Version, append([]Entry{}, b.Entries...)}); err != nil {
		return err
	}
	return outfile.Write(name, text.Bytes())
}
