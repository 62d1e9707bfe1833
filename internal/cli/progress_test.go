package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressShowsOnlySlowWorkAndLeavesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		p := progress{out: &terminal, width: 21}
		work := func(step string, d time.Duration) {
			p.set(step)
			time.Sleep(d)
		}
		work("Reading Quick.app", 900*time.Millisecond)
		work("", time.Minute)
		work("Reading A very long name.ipa", 1500*time.Millisecond)
		work("Loading \x1b", time.Second)
		work("", time.Minute)
		want := "\r1 s  Reading A very " + "\r2 s  Loading \\x1b   " + "\r                    \r"
		if terminal.String() != want {
			t.Errorf("the terminal got %q, want %q", &terminal, want)
		}
	})
}
