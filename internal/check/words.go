package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/event"
)

// label is an image's name in a sentence: its path, if another image has that name.
func (c *Checker) label(image event.ImageRef) string {
	if c.namesakes[image.Name] > 1 && !image.System {
		return image.Path
	}
	return image.Name
}

// namesOf is for a finding's Images. The empty host is no image of the user's.
func namesOf(images ...event.ImageRef) (names []string) {
	for i, image := range images {
		if !image.Host && image.Name != "" && !slices.Contains(images[:i], image) {
			names = append(names, image.Name)
		}
	}
	return names
}

// plural chooses between the words for one and for any other number.
func plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// some names the only item ("the class Cart"), or counts them ("60 classes").
func some(items []string, one, many string) string {
	if len(items) == 1 {
		return "the " + one + " " + items[0]
	}
	return fmt.Sprintf("%d %s", len(items), many)
}

// enumerate is "A", "A and B", or "A, B, C and 5 more".
func enumerate(items []string) string {
	const shown = 3
	last := len(items) - 1
	switch {
	case last <= 0:
		return strings.Join(items, "")
	case last > shown:
		return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
