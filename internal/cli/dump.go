package cli

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/plaintext"
	"github.com/premain-go/premain/internal/render"
)

// dumpGCPercent puts off the first collection until the heap has 32 MiB.
const dumpGCPercent = 800

func newDump() *cobra.Command {
	var input inputFlags
	var what premain.DumpOptions
	var asJSON bool
	var dir string
	cmd := &cobra.Command{
		Use:   "dump PATH...",
		Short: "Print classes, categories and protocols as headers",
		Long: `Print the Objective-C classes, categories and protocols of an app or a library as
headers that compile. No code is run. What cannot be read is marked, and the dump goes on.

` + pathsHelp + `

A PATTERN is a whole name, in which * stands for any text and ? for any character.

Exit status: 0 fine; 2 bad usage, unreadable input, or nothing matches.`,
		Example: `  premain dump Kit.framework
  premain dump MyApp.ipa -o headers
  premain dump MyApp.app --class '*ViewController' --addresses
  premain dump MyApp.app --class Session --merged
  premain dump MyApp.app --json | jq -r '.images[].classes[].name'`,
		Args: needsPaths,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if dir == "" && cmd.Flags().Changed("output") {
				return errors.New("--output needs a folder")
			}
			options, err := input.options(cmd)
			if err != nil {
				return err
			}
			// All that a dump allocates lives until it has been written.
			defer debug.SetGCPercent(debug.SetGCPercent(dumpGCPercent))
			dumped, err := premain.Dump(cmd.Context(), paths, options, what)
			if err != nil {
				return err
			}
			for _, note := range dumpNotes(dumped) {
				cmd.PrintErrln("premain:", plaintext.Line(note))
			}
			switch patterns := slices.Concat(what.Classes, what.Images); {
			case len(dumped.Images) == 0 && len(patterns) > 0:
				return fmt.Errorf("nothing matches %s; a pattern is a whole name, with * for any text", strings.Join(patterns, ", "))
			case asJSON:
				return render.DumpJSON(cmd.OutOrStdout(), dumped)
			case dir == "":
				return premain.WriteHeader(cmd.OutOrStdout(), dumped)
			}
			progress := progressOn(cmd.ErrOrStderr())
			progress("Writing headers to " + dir)
			written, err := premain.WriteHeaders(cmd.Context(), dir, dumped)
			progress("")
			if err == nil {
				cmd.PrintErrf("Headers in %s: %d\n", plaintext.Line(dir), written)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&what.Classes, "class", nil, "only the classes, with their categories, and the protocols that match `PATTERN` (repeatable)")
	flags.StringArrayVar(&what.Images, "image", nil, "only the images whose names match `PATTERN` (repeatable)")
	flags.BoolVar(&what.Merged, "merged", false, "show each class as the runtime holds it, with its categories attached")
	flags.BoolVar(&what.Addresses, "addresses", false, "add the addresses of declarations and methods, and the offsets of ivars")
	flags.BoolVar(&asJSON, "json", false, "print the declarations as JSON, with their type encodings")
	flags.StringVarP(&dir, "output", "o", "", "write a header for each declaration into `DIR`")
	excludeEachOther(cmd, "json", "output")
	_ = cmd.MarkFlagDirname("output")
	completeFlag(cmd, "class")
	completeFlag(cmd, "image")
	input.register(cmd)
	return cmd
}

// dumpNotes tell what a dump lacks, which is easy to miss in its length.
func dumpNotes(d *premain.Declarations) []string {
	notes := slices.Clone(d.Notes)
	for _, image := range d.Images {
		if image.Encrypted {
			notes = append(notes, image.Path+" is encrypted, as App Store downloads are, so its classes cannot be read; use the build that was uploaded")
		}
		if n := image.Damage(); n > 0 {
			notes = append(notes, fmt.Sprintf("%s is damaged; entries marked as unreadable: %d", image.Path, n))
		}
	}
	return notes
}
