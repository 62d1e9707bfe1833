package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// choice is a flag that takes one of some words. The first is the default.
type choice struct {
	word  string
	words []string
}

// choiceFlag adds such a flag. Its usage is followed by the words.
func choiceFlag(cmd *cobra.Command, name, usage string, words ...string) *choice {
	c := &choice{word: words[0], words: words}
	cmd.Flags().Var(c, name, usage+": "+c.list())
	completeFlag(cmd, name, words...)
	return c
}

func (c *choice) String() string { return c.word }
func (c *choice) Type() string   { return "word" }

func (c *choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("choose %s", c.list())
	}
	c.word = word
	return nil
}

func (c *choice) list() string {
	last := len(c.words) - 1
	return strings.Join(c.words[:last], ", ") + " or " + c.words[last]
}

// completeFlag offers fixed values for a flag, and never files.
func completeFlag(cmd *cobra.Command, name string, values ...string) {
	completeFlagWith(cmd, name, func() []string { return values })
}

func completeFlagWith(cmd *cobra.Command, name string, values func() []string) {
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(name, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return values(), cobra.ShellCompDirectiveNoFileComp
	})
}

// excludeEachOther refuses two flags together, in plainer words than cobra's.
func excludeEachOther(cmd *cobra.Command, a, b string) {
	cmd.MarkFlagsMutuallyExclusive(a, b)
	cmd.Args = cobra.MatchAll(cmd.Args, func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed(a) && cmd.Flags().Changed(b) {
			return fmt.Errorf("--%s and --%s cannot be used together", a, b)
		}
		return nil
	})
}

// needsArguments refuses fewer than some arguments, by saying what to name.
func needsArguments(least int, what string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) < least {
			return errors.New("name " + what)
		}
		return nil
	}
}
