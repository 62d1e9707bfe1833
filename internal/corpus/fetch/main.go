// Command fetch downloads the test corpus and prints its directory, which is
// $PREMAIN_CORPUS or else lies in the user's cache directory. It needs npm.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"

	"golang.org/x/sync/errgroup"

	"github.com/premain-go/premain/internal/corpus"
)

const parallelDownloads = 4

func main() {
	if err := fetch(); err != nil {
		fmt.Fprintln(os.Stderr, "fetch:", err)
		os.Exit(1)
	}
}

func fetch() error {
	dir, err := corpus.Location()
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	downloads, ctx := errgroup.WithContext(ctx)
	downloads.SetLimit(parallelDownloads)
	for _, pkg := range corpus.Packages() {
		downloads.Go(func() error {
			_, err := pkg.Fetch(ctx, dir)
			return err
		})
	}
	if err := downloads.Wait(); err != nil {
		return err
	}
	fmt.Println(dir)
	return nil
}
