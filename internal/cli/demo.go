package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/premain-go/premain/internal/demo"
)

func newDemo() *cobra.Command {
	var f launchFlags
	var folder string
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Launch the built-in example app",
		Long: `Launch a small iOS app with two frameworks. It has lazy and non-lazy classes, a
category with +load, ivars that slide, a duplicate class, a category clash, and a
framework that swizzles UIKit.

With --save it writes the app and its sources instead, to try the other commands on.`,
		Example: `  premain demo
  premain demo -v
  premain demo --html demo.html
  OBJC_PRINT_CLASS_SETUP=YES premain demo
  premain demo --save try && premain check try/Demo.app`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("save") {
				return saveDemo(cmd, folder)
			}
			f.input.chosen.FS = demo.Files()
			_, err := f.launch(cmd, []string{demo.App})
			return err
		},
	}
	f.register(cmd)
	cmd.Flags().StringVar(&folder, "save", "", "write the app and its sources into the folder `DIR`")
	_ = cmd.MarkFlagDirname("save")
	excludeEachOther(cmd, "save", "json")
	excludeEachOther(cmd, "save", "html")
	return cmd
}

func saveDemo(cmd *cobra.Command, folder string) error {
	if folder == "" {
		return errors.New("--save needs the name of a folder")
	}
	app, sources := filepath.Join(folder, demo.App), filepath.Join(folder, demo.Sources)
	// Nothing of the user's is overwritten, or mixed with the demo's files.
	for _, name := range []string{app, sources} {
		if _, err := os.Lstat(name); err == nil {
			return fmt.Errorf("%s: %w; name another folder", name, fs.ErrExist)
		}
	}
	if err := os.CopyFS(folder, demo.Files()); err != nil {
		return err
	}
	argument := app
	if strings.Contains(app, " ") {
		argument = `"` + app + `"`
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s and %s. Try:\n  premain launch -v %s\n", app, sources, argument)
	return err
}
