package main

import (
	"fmt"
	"log"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// command is a program and its arguments.
type command []string

func (c command) output() string {
	cmd := exec.Command(c[0], c[1:]...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		log.Fatalf("%s: %v\n%s", c, err, &stderr)
	}
	return string(out)
}

// cost is the median of a command's runs, as a whole process.
type cost struct {
	time   time.Duration
	memory int64
}

func (c cost) String() string {
	return fmt.Sprintf("%.1f ms, %d MiB", c.time.Seconds()*1000, c.memory>>20)
}

func (c cost) over(other cost) float64 { return c.time.Seconds() / other.time.Seconds() }

// compare runs the commands in turn, so that a machine whose speed drifts treats
// them alike. The first round only warms the caches. Output is thrown away.
func compare(rounds int, commands ...command) []cost {
	times, memories := make([][]time.Duration, len(commands)), make([][]int64, len(commands))
	for round := range rounds + 1 {
		for i, c := range commands {
			cmd := exec.Command(c[0], c[1:]...)
			start := time.Now()
			if err := cmd.Run(); err != nil {
				log.Fatalf("%s: %v", c, err)
			}
			if round > 0 {
				times[i], memories[i] = append(times[i], time.Since(start)), append(memories[i], peakMemory(cmd.ProcessState))
			}
		}
	}
	costs := make([]cost, len(commands))
	for i := range costs {
		costs[i] = cost{median(times[i]), median(memories[i])}
	}
	return costs
}

func median[N time.Duration | int64 | float64](values []N) N {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

func header(cells ...string) {
	row(cells...)
	fmt.Println(strings.Repeat("|---", len(cells)) + "|")
}

func row(cells ...string) { fmt.Printf("| %s |\n", strings.Join(cells, " | ")) }

func times(ratio float64) string {
	if ratio < 10 {
		return fmt.Sprintf("%.2fx", ratio)
	}
	return fmt.Sprintf("%.1fx", ratio)
}
