package process

import (
	"context"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/mem"
)

// Open loads a library after the launch, as if the executable had called dlopen.
func (p *Process) Open(ctx context.Context, file *bundle.File) (err error) {
	defer context.AfterFunc(ctx, func() { p.Machine.Stop(context.Cause(ctx)) })()
	defer mem.Catch(&err)
	if _, err := p.Loader.OpenFile(p.Main, file); err != nil {
		return err
	}
	return context.Cause(ctx)
}
