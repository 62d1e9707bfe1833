// Command bench measures premain side by side with its peers, and prints the
// tables of docs/performance.md.
//
//	go run ./bench [SUITE...]
//
// It needs what the tests need, and the corpus. The suites that compare with
// GNUstep libobjc2 take the prefix of its Release build from $LIBOBJC2_PREFIX.
// Generated apps are kept in the user's cache folder.
package main

import (
	"fmt"
	"log"
	"os"
	"slices"
)

type suite struct {
	name, title string
	run         func(*workshop)
}

func main() {
	log.SetFlags(0)
	suites := []suite{
		{"launch", "Launching, against readers of Objective-C metadata", launchSuite},
		{"dump", "Dumping JitsiMeet", dumpSuite},
		{"scale", "Every command, from a tiny app to a huge one", scaleSuite},
		{"ops", "Runtime operations, against libobjc2", opsSuite},
		{"programs", "Whole programs, against libobjc2", programsSuite},
	}
	wanted := os.Args[1:]
	for _, name := range wanted {
		if !slices.ContainsFunc(suites, func(s suite) bool { return s.name == name }) {
			log.Fatalf("no suite is called %q: there are launch, dump, scale, ops and programs", name)
		}
	}
	w := newWorkshop()
	defer os.RemoveAll(w.scratch)
	for _, s := range suites {
		if len(wanted) == 0 || slices.Contains(wanted, s.name) {
			fmt.Printf("## %s\n\n", s.title)
			s.run(w)
			fmt.Println()
		}
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
