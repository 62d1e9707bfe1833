package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/outfile"
)

// htmlFlag is the file that gets the report as a page.
type htmlFlag struct{ file string }

func (f *htmlFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.file, "html", "", "also write the report to `FILE`, as one page that works offline")
	_ = cmd.MarkFlagFilename("html", "html")
}

// launch is premain.Launch, and writes the page.
func (f *htmlFlag) launch(ctx context.Context, paths []string, options premain.Options) (*premain.Report, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	report, page, err := premain.LaunchHTML(ctx, paths, options)
	if err != nil {
		return nil, err
	}
	return report, outfile.Write(f.file, page)
}

// check guards against "--html App Kit", where the page's name was left out and the
// first PATH would be overwritten.
func (f *htmlFlag) check() error {
	if f.file == "" || strings.HasPrefix(f.file, "-") {
		return errors.New("--html needs the name of a file")
	}
	if info, err := os.Stat(f.file); err == nil && info.Size() > 0 && !isPage(f.file) {
		return fmt.Errorf("--html %s: it exists and is not an HTML file; name the page, as in --html report.html", f.file)
	}
	return nil
}

// isPage goes by a file's name, or else by how it begins.
func isPage(name string) bool {
	if strings.HasPrefix(strings.ToLower(filepath.Ext(name)), ".htm") {
		return true
	}
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	const doctype = "<!doctype html>"
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(doctype))))
	return strings.EqualFold(string(start), doctype)
}
