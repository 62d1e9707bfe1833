package main

import "strings"

func launchSuite(w *workshop) {
	header("Input", "Command", "premain", "llvm-objdump", "Faster by", "go-macho", "Faster by")
	for _, input := range [][2]string{{"JitsiMeet", w.jitsiMeet()}, {"20,000 classes", w.app(20_000, arm64)}} {
		name, binary := input[0], input[1]
		ours := []string{"launch --no-exec", "check --no-exec", "launch"}
		commands := []command{objdump(binary), {w.gomacho, binary}}
		for _, args := range ours {
			commands = append(commands, w.analyse(args, binary))
		}
		costs := compare(9, commands...)
		for i, own := range costs[2:] {
			row(name, "`"+ours[i]+"`", own.String(), costs[0].String(), times(costs[0].over(own)), costs[1].String(), times(costs[1].over(own)))
		}
	}
}

func (w *workshop) analyse(args string, paths ...string) command {
	return append(append(command{w.premain}, strings.Fields(args)...), paths...)
}

func dumpSuite(w *workshop) {
	binary := w.jitsiMeet()
	costs := compare(9, w.analyse("dump", binary), objdump(binary), command{w.gomacho, "-dump", binary})
	header("premain", "llvm-objdump", "Faster by", "go-macho", "Faster by")
	row(costs[0].String(), costs[1].String(), times(costs[1].over(costs[0])), costs[2].String(), times(costs[2].over(costs[0])))
}
