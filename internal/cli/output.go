package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/fatih/color"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/premain-go/premain/internal/render"
)

// outputFlags are those of every command that prints a report.
type outputFlags struct{ json, verbose bool }

func (f *outputFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.json, "json", false, "print the whole report as JSON")
	cmd.Flags().BoolVarP(&f.verbose, "verbose", "v", false, "show everything, and fold nothing")
}

// style suits text to where it goes: colour is for terminals, unless NO_COLOR is set.
func (f *outputFlags) style(out io.Writer) render.Style {
	style := render.Style{Verbose: f.verbose}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		style.Color = !color.NoColor
		style.Width, _, _ = term.GetSize(int(file.Fd()))
	}
	return style
}

// formatFlags are --format, and --json as a short way to say --format json.
type formatFlags struct {
	outputFlags
	format *choice
}

func (f *formatFlags) register(cmd *cobra.Command, formats ...string) {
	f.outputFlags.register(cmd)
	f.format = choiceFlag(cmd, "format", "print in this `FORMAT`", formats...)
	cmd.Flags().Lookup("json").Usage = "the same as --format json"
}

func (f *formatFlags) chosen(cmd *cobra.Command) (string, error) {
	switch {
	case !f.json:
		return f.format.word, nil
	case cmd.Flags().Changed("format") && f.format.word != "json":
		return "", fmt.Errorf("--json and --format %s contradict each other", f.format.word)
	}
	return "json", nil
}
