// Command premain loads Mach-O apps as Apple's dynamic loader and Objective-C
// runtime do, and tells what happens before main.
package main

import (
	"os"
	"runtime/debug"

	"github.com/premain-go/premain/internal/cli"
)

// gcPercent puts off the first collection until the heap has 16 MiB, which a
// launch seldom reaches: nearly all that it allocates lives until the end, and
// the guest's memory is not on Go's heap.
const gcPercent = 400

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	os.Exit(cli.Main(os.Args[1:]))
}
