package premain

import (
	"context"

	"github.com/premain-go/premain/internal/dump"
	"github.com/premain-go/premain/internal/process"
	"github.com/premain-go/premain/internal/render/html"
)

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
