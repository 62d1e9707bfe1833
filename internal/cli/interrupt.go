package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// tidyTime is how long an interrupted command gets to remove its temporary files.
// It is used up only by one that is blocked, as on a pipe that nobody reads.
const tidyTime = time.Second

// interruptibly runs a command under a context that Ctrl-C or SIGTERM cancels.
// After either, it does not return.
func interruptibly(command func(context.Context) error) error {
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		// A background job must stay deaf to Ctrl-C.
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	ended := make(chan struct{})
	go func() {
		received := <-signals
		signal.Stop(signals)
		cancel()
		select {
		case <-ended:
		case <-time.After(tidyTime):
		}
		dieOf(received)
	}()
	err := command(ctx)
	if ctx.Err() != nil {
		close(ended)
		select {}
	}
	return err
}

// dieOf ends the process by a signal, since only that makes a shell leave the
// script or loop that it is in. Windows cannot, and gets the customary status.
func dieOf(s os.Signal) {
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
		time.Sleep(tidyTime)
	}
	os.Exit(128 + int(s.(syscall.Signal)))
}
