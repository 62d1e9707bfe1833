package cli

import (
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
