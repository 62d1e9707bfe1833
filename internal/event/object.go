package event

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// InstanceCreated says that an object has its isa. No constructor or -init has run yet.
type InstanceCreated struct {
	Thread        *cpu.Thread
	Object, Class mem.Addr
	// Isa is the object's first word.
	Isa uint64
}
