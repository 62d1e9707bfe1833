package premain

import (
	"context"

	"github.com/premain-go/premain/internal/check"
	"github.com/premain-go/premain/internal/debuginfo"
	"github.com/premain-go/premain/internal/dump"
	"github.com/premain-go/premain/internal/process"
	"github.com/premain-go/premain/internal/render/html"
	"github.com/premain-go/premain/internal/report"
)

// Launch does all that comes before main, and reports it.
//
// A path is a Mach-O file, a static library, a bundle (.app, .appex, .framework,
// .xcframework, .xcarchive), an .ipa or a .zip; its content decides. Several paths
// make one process: libraries are opened after an executable has launched, or are
// linked into an empty app if there is none. Each further program, such as an
// extension inside an app, is a launch of its own.
//
// What would go wrong on a device is a Finding. The error is for options that are
// invalid, input that cannot be read, and the end of ctx.
func Launch(ctx context.Context, paths []string, options Options) (*Report, error) {
	r, _, err := launchAndLook(ctx, paths, options, func(*process.Process) struct{} { return struct{}{} })
	return r, err
}

// LaunchHTML is Launch, and also gives the report as an HTML page, with the header
// of every class. The page needs no other file and uses no network.
func LaunchHTML(ctx context.Context, paths []string, options Options) (_ *Report, page []byte, err error) {
	defer options.begin("Making the page")()
	r, parts, err := launchAndLook(ctx, paths, options, func(p *process.Process) *dump.Part { return dump.Read(p, dump.Options{}) })
	if err != nil {
		return nil, nil, err
	}
	page, err = html.Page(r, dump.Join(parts...))
	return r, page, err
}

// launchAndLook is Launch, with a look into each process before it is closed.
func launchAndLook[Seen any](ctx context.Context, paths []string, options Options, look func(*process.Process) Seen) (*Report, []Seen, error) {
	type result struct {
		launch *report.Launch
		seen   Seen
		debug  *debuginfo.Set
	}
	results, err := eachProcess(ctx, paths, options, func(ctx context.Context, p *process.Process) (result, error) {
		launched, err := launch(ctx, p)
		if err != nil {
			return result{}, err
		}
		return result{launched, look(p), p.Debug}, nil
	})
	if err != nil {
		return nil, nil, err
	}
	launches, seen := make([]*report.Launch, len(results)), make([]Seen, len(results))
	for i, r := range results {
		launches[i], seen[i] = r.launch, r.seen
	}
	if err := report.UnsentCall(launches, options.Calls); err != nil {
		return nil, nil, err
	}
	// Only now is it known that no launch had a use for a dSYM or a link map.
	launches[0].Notes = append(launches[0].Notes, results[0].debug.Unused()...)
	return report.New(launches), seen, nil
}

// launch takes a new process up to main, and leaves it open for a closer look.
func launch(ctx context.Context, p *process.Process) (*report.Launch, error) {
	recorder := report.Record(p)
	checker := check.Observe(p, recorder)
	if err := p.Launch(ctx); err != nil {
		return nil, err
	}
	launched := recorder.Finish()
	if err := checker.Finish(ctx, launched); err != nil {
		return nil, err
	}
	launched.AddOrigins(p)
	return launched, nil
}
