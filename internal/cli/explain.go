package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/render"
)

const explainCommand = "explain"

func newExplain() *cobra.Command {
	var input inputFlags
	var output outputFlags
	cmd := &cobra.Command{
		Use:   explainCommand + " PATH... NAME",
		Short: "Explain one class, or one method",
		Long: `Launch an app, and tell all that the runtime then knows of one class or one method.

For a class: where it is defined, when and why it is realized, its superclasses and
metaclasses, its ivars before and after sliding, and its method lists in lookup order,
with what is shadowed. For a method, written as '-[Class selector:]': the lookup path,
the implementation that wins, those that lose, and its hooks.

` + pathsHelp + `

Exit status: 0 fine; 2 bad usage, unreadable input, or nothing has the name.`,
		Example: `  premain explain MyApp.app SessionManager
  premain explain MyApp.app UIViewController
  premain explain MyApp.ipa '-[UIView layoutSubviews]'
  premain explain Analytics.xcframework Crashes.xcframework '+[NSURLSession sharedSession]'`,
		Args: cobra.MatchAll(
			needsArguments(2, "an app or a library, and then a class or a method such as '-[UIView layoutSubviews]'"),
			refuseSplitMethod,
		),
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := input.options(cmd)
			if err != nil {
				return err
			}
			last := len(args) - 1
			explanation, err := premain.Explain(cmd.Context(), args[:last], options, strings.TrimSpace(args[last]))
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			if output.json {
				return render.JSON(out, explanation)
			}
			return render.Explanation(out, explanation, output.style(out))
		},
	}
	output.register(cmd)
	input.register(cmd)
	input.registerExecution(cmd)
	input.registerDebugInfo(cmd)
	return cmd
}

// refuseSplitMethod notices a method's name that the shell has split at its space.
func refuseSplitMethod(_ *cobra.Command, args []string) error {
	class, selector := strings.TrimSpace(args[len(args)-2]), args[len(args)-1]
	if strings.HasPrefix(strings.TrimLeft(class, "+-"), "[") && !strings.Contains(class, "]") && strings.HasSuffix(selector, "]") {
		return fmt.Errorf("put the method in quotes: '%s %s'", class, selector)
	}
	return nil
}

// shieldMethodNames keeps '-[UIView init]' from being taken for flags, by putting
// a space before it.
func shieldMethodNames(args []string) []string {
	if !slices.Contains(args[:min(1, len(args))], explainCommand) {
		return args
	}
	shielded := slices.Clone(args)
	for i, arg := range args {
		if strings.HasPrefix(arg, "-[") {
			shielded[i] = " " + arg
		}
	}
	return shielded
}
