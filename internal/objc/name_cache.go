package objc

import (
	"encoding/binary"
	"sync/atomic"
	"unsafe"
)

// nameCache holds the answers to recent questions by name, where fast paths can
// read them with no lock. A name has one slot, and takes it from whoever was there.
// Records are never freed, so a reader may be as slow as it likes.
//
// Its methods need the lock of the table that it caches, and do nothing if it is nil.
type nameCache struct {
	slots   [1 << (64 - NameSlotShift)]atomic.Pointer[nameRecord]
	records map[paddedName]*nameRecord
}

// paddedName has room for at least one zero after the name.
type paddedName [8 * NameWordCount]byte

type nameRecord struct {
	// value is 0 once the name has gone.
	value atomic.Uint64
	name  paddedName
}

// The hash and the layout of a name cache, for fast paths. The slots come first.
const (
	NameHashFactor = 0x9e3779b97f4a7c15
	NameSlotShift  = 52
	NameWordCount  = 7
	NameWords      = unsafe.Offsetof(nameRecord{}.name)
	NameValue      = unsafe.Offsetof(nameRecord{}.value)

	// maxNameRecords bounds what a program that makes up names can cost.
	maxNameRecords = 1 << 13
)

// CacheNames starts the caches of classes and of selectors, and gives their host
// addresses. Call it before there is a second thread.
func (rt *Runtime) CacheNames() (classes, selectors uintptr) {
	rt.classes.asked, rt.selectors.asked = new(nameCache), new(nameCache)
	return uintptr(unsafe.Pointer(rt.classes.asked)), uintptr(unsafe.Pointer(rt.selectors.asked))
}

func pad(name string) (padded paddedName, fits bool) {
	fits = copy(padded[:], name) < len(padded)
	return padded, fits
}

func (c *nameCache) remember(name string, value uint64) {
	if c == nil {
		return
	}
	padded, fits := pad(name)
	record := c.records[padded]
	if !fits || record == nil && len(c.records) == maxNameRecords {
		return
	}
	if c.records == nil {
		c.records = map[paddedName]*nameRecord{}
	}
	if record == nil {
		record = &nameRecord{name: padded}
		c.records[padded] = record
	}
	var hash uint64
	for at := 0; at <= len(name); at += 8 {
		hash = (hash + binary.LittleEndian.Uint64(padded[at:])) * NameHashFactor
	}
	record.value.Store(value)
	c.slots[hash>>NameSlotShift].Store(record)
}

func (c *nameCache) forget(name string) {
	if c == nil || c.records == nil {
		return
	}
	if padded, _ := pad(name); c.records[padded] != nil {
		c.records[padded].value.Store(0)
	}
}
