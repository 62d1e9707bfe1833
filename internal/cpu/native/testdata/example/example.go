// Package example is the smallest fast path.
package example

import "github.com/premain-go/premain/internal/cpu/native"

// For go_asm.h.
const fallBackMark = native.FallBackMark

// Add is long add(long *p), which gives *p + 1000, and falls back for null.
var Add native.FastPath
