// Package example is the smallest fast path.
package example

import "github.com/premain-go/premain/internal/cpu/native"

// For go_asm.h.
const (
	fallBackMark = native.FallBackMark
	constantMark = native.ConstantMark
)

func addEntry() uintptr

// Add is long add(long *p), which gives *p + amount, and falls back for null.
func Add(amount uint64) native.FastPath {
	return native.FastPath{Entry: addEntry(), Constants: []uint64{amount}}
}
