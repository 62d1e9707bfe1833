package cli

import (
	"io"
	"os"

	"github.com/fatih/color"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/render"
)

// outputFlags are those of every command that prints a report.
type outputFlags struct{ json, verbose bool }

func (f *outputFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.json, "json", false, "print the whole report as JSON")
	cmd.Flags().BoolVarP(&f.verbose, "verbose", "v", false, "show everything, and fold nothing")
}

// print writes the report of a launch.
func (f *outputFlags) print(cmd *cobra.Command, report *premain.Report) error {
	out := cmd.OutOrStdout()
	if f.json {
		return render.JSON(out, report)
	}
	return render.Text(out, report, f.style(out))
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
