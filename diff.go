package premain

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/premain-go/premain/internal/diff"
	"github.com/premain-go/premain/internal/jsonfile"
	"github.com/premain-go/premain/internal/report"
)

// What changed between two reports. Their JSON form is what premain diff --json prints.
type (
	// Difference is all that changed.
	Difference = diff.Difference
	// LaunchDifference is what changed in one process.
	LaunchDifference = diff.Launch
	// Change is one image, initializer, class, swizzle or winner that differs.
	Change = diff.Change
	// ChangeKind is "added", "removed", "moved" or "changed".
	ChangeKind = diff.Kind
	// FindingChange is a finding that came, went, or has another severity.
	FindingChange = diff.Finding
	// CostChange is a count before and after.
	CostChange = diff.Cost
)

// Diff tells what changed in the launch. Each path is a build, as for Launch, or a saved
// JSON report; its content decides. The options apply to the builds.
func Diff(ctx context.Context, oldPath, newPath string, options Options) (*Difference, error) {
	defer options.begin("Comparing")()
	paths := [...]string{oldPath, newPath}
	var reports [len(paths)]*Report
	var errs [len(paths)]error
	for i, path := range paths {
		saved, err := options.savedReport(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		// Initializers may open libraries, which a report that only lists them cannot have.
		if reports[i] = saved; saved != nil && !slices.ContainsFunc(saved.Launches, func(l *LaunchReport) bool { return l.Executed }) {
			options.NoExec = true
		}
	}
	var loading sync.WaitGroup
	for i, path := range paths {
		if reports[i] == nil {
			loading.Go(func() { reports[i], errs[i] = Launch(ctx, []string{path}, options) })
		}
		if options.logs() {
			loading.Wait()
		}
	}
	loading.Wait()
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	return Compare(reports[0], reports[1]), nil
}

// Compare is Diff for reports that are at hand.
func Compare(before, after *Report) *Difference { return diff.Compare(before, after) }

// savedReport is nil for a path that holds no JSON. If it cannot be read, Launch says best why.
func (o Options) savedReport(path string) (*Report, error) {
	open := func(name string) (fs.File, error) { return os.Open(name) }
	if o.FS != nil {
		open = o.FS.Open
	}
	if file, err := open(path); err == nil {
		defer file.Close()
		if content, isJSON := jsonfile.Sniff(file); isJSON {
			return ReadReport(content)
		}
	}
	return nil, nil
}

// ReadReport reads what premain launch --json or premain check --json printed.
func ReadReport(r io.Reader) (*Report, error) { return report.Read(r) }
