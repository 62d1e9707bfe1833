package foundation

import (
	"strings"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/builtin"
)

// With NSZombieEnabled, an object is never freed. It joins a root class that has
// no methods and is named after its own, so that its next message is forwarded.
const zombiePrefix = "_NSZombie_"

func (l *Library) zombieClass() builtin.Class {
	return l.class(zombiePrefix, "", &l.cls.zombie, 8)
}

func (c Call) enableZombies() {
	dealloc := must(c.objects.Method(c.Thread, c.objects.ClassNamed("NSObject"), c.objects.Sel("dealloc")))
	c.objects.SetIMP(dealloc, c.trap("-[NSObject(NSObject) __dealloc_zombie]", func(c Call) { c.becomeZombie() }))
}

func (c Call) becomeZombie() {
	name := zombiePrefix + c.className(c.self())
	c.Check(c.objects.Destruct(c.Thread, c.self()))
	c.synchronized(c.cls.zombie, func() {
		cls := c.objects.ClassNamed(name)
		if cls == 0 {
			template := must(c.objects.Realize(c.Thread, layout.Class(c.cls.zombie)))
			cls = must(c.objects.Duplicate(c.Thread, template, ID(c.objects.Sel(name)), 0))
		}
		c.Mem.SetPtr(c.self(), cls.Addr())
	})
}

// rejectZombie ends the program if a message's receiver is one.
func (c Call) rejectZombie(receiver ID, sel layout.Sel) {
	if class, isZombie := strings.CutPrefix(c.className(receiver), zombiePrefix); isZombie {
		c.log("*** -[%s %s]: message sent to deallocated instance %v", class, c.selName(sel), receiver)
		c.Check(&cpu.Signal{Number: cpu.SIGTRAP, Reason: "a message was sent to a zombie"})
	}
}
