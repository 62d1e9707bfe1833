package arm64

import (
	"testing"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	objc "github.com/premain-go/premain/internal/objc/layout"
)

// The loop reads caches that the runtime writes, so the two must agree.
func TestSendUsesTheRuntimesCache(t *testing.T) {
	const (
		class, subclass      = objc.Class(dataAt + 0x100), dataAt + 0x200
		object, super, empty = dataAt + 0x300, dataAt + 0x310, dataAt + 0x400
		method, missed       = codeAt + 4, 0xdead
	)
	g := newGuest(t)
	g.assemble("br x2; add x0, x0, x1; ret")
	g.machine.Sends = cpu.Sends{Library: "objc", ClassMask: 0xffffffff8}
	builtIn := func(library, name string) uint64 {
		return uint64(g.machine.NewTrap(library, name, func(t *cpu.Thread) error { return t.Return(missed) }).Addr)
	}
	send, sendSuper := builtIn("objc", "objc_msgSend"), builtIn("objc", "objc_msgSendSuper2")
	g.space.SetU64(object, uint64(class)|1<<45|1)
	g.space.SetPtr(subclass+objc.ClassSuperclass, class.Addr())
	g.space.SetPtr(super, object)
	g.space.SetPtr(super+8, subclass)

	cache := objc.Cache{ARM64: true}
	cache.Reset(g.space, class, empty)
	g.expect(missed, uint64(object), 0, send)
	// The two selectors want the same bucket.
	for _, sel := range []uint64{0x10000, 0x20000} {
		g.expect(missed, uint64(object), sel, send)
		cache.Insert(g.space, class, objc.Sel(sel), method)
		g.expect(uint64(object)+sel, uint64(object), sel, send)
		g.expect(uint64(object)+sel, uint64(super), sel, sendSuper)
	}
	for _, receiver := range []mem.Addr{0, 1<<63 | object, empty} {
		g.expect(missed, uint64(receiver), 0x10000, send)
		g.expect(missed, uint64(receiver), 0x10000, sendSuper)
	}
	g.expect(missed, uint64(object), 0x10000, builtIn("another", "objc_msgSend"))
	cache.Flush(g.space, class)
	g.expect(missed, uint64(object), 0x10000, send)
}
