package mem

import "golang.org/x/sys/unix"

// Advice that a kernel does not know changes only the speed, so errors are dropped.

// prefault readies pages that are about to be written, in one trip to the kernel.
func prefault(pages []byte) {
	preferHugePages(pages)
	_ = unix.Madvise(pages, unix.MADV_POPULATE_WRITE)
}

func readAhead(pages []byte) { _ = unix.Madvise(pages, unix.MADV_POPULATE_READ) }

func preferHugePages(pages []byte) {
	if len(pages) >= hugePageSize {
		_ = unix.Madvise(pages, unix.MADV_HUGEPAGE)
	}
}
