//go:build !linux

package mem

func prefault([]byte)        {}
func readAhead([]byte)       {}
func preferHugePages([]byte) {}
