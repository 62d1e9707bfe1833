package main

import (
	"os"
	"syscall"
)

// peakMemory is the most that was resident at once, mapped files included.
func peakMemory(state *os.ProcessState) int64 { return state.SysUsage().(*syscall.Rusage).Maxrss << 10 }
