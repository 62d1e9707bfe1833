package premain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/premain-go/premain/internal/debuginfo"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/process"
)

// A job gets a process that has not been launched. The process is closed when
// the job returns, so the result must hold no view of its memory or its files.
type job[Result any] func(context.Context, *process.Process) (Result, error)

// eachProcess does a job for each launch that the paths call for, on all cores.
// The results, and the choice among several errors, follow the order of the plans.
func eachProcess[Result any](ctx context.Context, paths []string, options Options, do job[Result]) (_ []Result, err error) {
	defer options.begin("Reading " + strings.Join(paths, ", "))()
	config, err := options.config()
	if err != nil {
		return nil, err
	}
	if config.Sysroot != nil {
		defer func() { err = errors.Join(err, config.Sysroot.Close()) }()
	}
	if config.Debug, err = debuginfo.Open(ctx, options.FS, options.DSYMs, options.LinkMaps); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, config.Debug.Close()) }()
	inputs, err := options.open(ctx, paths)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, inputs.Close()) }()

	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	if options.logs() {
		group.SetLimit(1)
	}
	results, errs := make([]Result, len(inputs.Plans)), make([]error, len(inputs.Plans))
	for i, plan := range inputs.Plans {
		group.Go(func() error {
			options.Progress(fmt.Sprintf("Loading %s (%d of %d)", plan.Root, i+1, len(inputs.Plans)))
			own := config
			own.Plan = plan
			results[i], errs[i] = do.inNewProcess(ctx, own)
			return nil
		})
	}
	if err := cmp.Or(group.Wait(), context.Cause(ctx), cmp.Or(errs...)); err != nil {
		return nil, err
	}
	return results, nil
}

func (do job[Result]) inNewProcess(ctx context.Context, config process.Config) (result Result, err error) {
	if ctx.Err() != nil {
		return result, context.Cause(ctx)
	}
	p, err := process.New(config)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, p.Close()) }()
	defer mem.Catch(&err)
	if result, err = do(ctx, p); err != nil {
		err = fmt.Errorf("%s: %w", config.Plan.Root, err)
	}
	return result, err
}
