// Command premain loads Mach-O apps as Apple's dynamic loader and Objective-C
// runtime do, and tells what happens before main.
package main

import (
	"os"

	"github.com/premain-go/premain/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
