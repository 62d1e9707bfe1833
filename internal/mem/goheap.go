package mem

import "runtime"

// GrowGoHeap leaves size bytes free on Go's own heap, in huge pages where the host
// gives them on request. A short-lived process otherwise spends a tenth of its
// time faulting that heap in, 4 KiB at a time.
func GrowGoHeap(size int) {
	preferHugePages(make([]byte, size))
	runtime.GC()
}
