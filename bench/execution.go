package main

import (
	"fmt"
	"log"
	"math"
	"strings"
)

// operation is a line that ops.m prints.
type operation struct {
	name        string
	nanoseconds float64
}

func operations(c command) (all []operation) {
	for line := range strings.Lines(c.output()) {
		var op operation
		must(fmt.Sscan(line, &op.name, &op.nanoseconds))
		all = append(all, op)
	}
	return all
}

// bestOperations runs the commands in turn, so that a machine whose speed drifts
// treats them alike, and keeps the best time of each operation.
func bestOperations(args []string, commands ...command) [][]operation {
	const rounds = 3
	best := make([][]operation, len(commands))
	for round := range rounds {
		for i, c := range commands {
			timed := operations(append(c, args...))
			if round == 0 {
				best[i] = timed
			}
			for j, op := range timed {
				best[i][j].nanoseconds = min(best[i][j].nanoseconds, op.nanoseconds)
			}
		}
	}
	return best
}

func opsSuite(w *workshop) {
	peer, native, interpreted := w.program("ops", libobjc2), w.program("ops", x86), w.program("ops", arm64)
	for _, threads := range []struct {
		title string
		args  []string
	}{{"One thread", []string{"2"}}, {"A second thread alive", []string{"2", "threads"}}} {
		best := bestOperations(threads.args, peer, native, interpreted)
		theirs, engines := best[0], best[1:]
		header(threads.title, "libobjc2", "Native", "Speed", "Interpreted", "Speed")
		logSums := make([]float64, len(engines))
		for i, op := range theirs {
			cells := []string{op.name, fmt.Sprintf("%.1f ns", op.nanoseconds)}
			for e, ours := range engines {
				speed := op.nanoseconds / ours[i].nanoseconds
				logSums[e] += math.Log(speed)
				cells = append(cells, fmt.Sprintf("%.1f ns", ours[i].nanoseconds), times(speed))
			}
			row(cells...)
		}
		mean := func(e int) string { return times(math.Exp(logSums[e] / float64(len(theirs)))) }
		row("**Geometric mean**", "", "", mean(0), "", mean(1))
		fmt.Println()
	}
}

func programsSuite(w *workshop) {
	header("Program", "libobjc2", "Native", "Speed", "Interpreted", "Speed")
	measure := func(name string, rounds int, build func(target string) command) {
		commands := []command{build(libobjc2), build(x86), build(arm64)}
		for _, ours := range commands[1:] {
			if ours.output() != commands[0].output() {
				log.Fatalf("%s and %s print different things", ours, commands[0])
			}
		}
		costs := compare(rounds, commands...)
		row(name, costs[0].String(), costs[1].String(), times(costs[0].over(costs[1])), costs[2].String(), times(costs[0].over(costs[2])))
	}
	measure("hello", 31, func(target string) command { return w.program("hello", target) })
	measure("20,000 classes", 9, func(target string) command { return w.runner(w.app(20_000, target), target) })
	measure("selectors", 5, func(target string) command { return w.program("selectors", target) })
	measure("calculator", 5, func(target string) command { return w.program("calculator", target, "-lm") })
	for _, name := range []string{"tree", "blocks", "cache"} {
		measure(name, 5, func(target string) command { return w.program(name, target, "-fobjc-arc") })
	}
}
