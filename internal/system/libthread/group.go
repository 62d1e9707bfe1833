package libthread

import (
	"slices"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/system/builtin"
)

type group struct {
	object
	members int
	// emptied counts the times that members fell to 0, so that a waiter sees one
	// even if the group fills again before it wakes.
	emptied int
	empty   cpu.Cond
	notify  []*item
}

func (l *Library) groupFuncs() builtin.Funcs {
	groupAt := func(t *cpu.Thread) *group { return find[*group](l, t.Ptr(0)) }
	return builtin.Funcs{
		"dispatch_group_create": func(t *cpu.Thread) error { return l.returnNew(t, l.classes.group, &group{}) },
		"dispatch_group_enter":  l.exclusive(func(t *cpu.Thread) error { groupAt(t).members++; return nil }),
		"dispatch_group_leave": l.exclusive(func(t *cpu.Thread) error {
			if groupAt(t).members == 0 {
				return misuse(t, "LIBDISPATCH", "Unbalanced call to dispatch_group_leave()")
			}
			l.leave(groupAt(t))
			return nil
		}),
		"dispatch_group_wait":     l.exclusive(func(t *cpu.Thread) error { return l.waitForGroup(t, groupAt(t)) }),
		"dispatch_group_async":    l.groupAsync(blockArgument),
		"dispatch_group_async_f":  l.groupAsync(functionArguments),
		"dispatch_group_notify":   l.notifier(blockArgument, groupAt),
		"dispatch_group_notify_f": l.notifier(functionArguments, groupAt),
	}
}

func (l *Library) groupAsync(read callReader) cpu.Func {
	return func(t *cpu.Thread) error {
		it, err := l.newItem(t, event.Async, read, 1)
		if err != nil {
			return err
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		g := find[*group](l, t.Ptr(0))
		g.members++
		it.after = func() { l.leave(g) }
		l.submit(it, g)
		return nil
	}
}

// notifier makes a built-in that queues work once a group is empty.
func (l *Library) notifier(read callReader, groupOf func(*cpu.Thread) *group) cpu.Func {
	return func(t *cpu.Thread) error {
		it, err := l.newItem(t, event.Notify, read, 1)
		if err != nil {
			return err
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		g := groupOf(t)
		l.announce(&it.work)
		g.notify = append(g.notify, it)
		l.notifyIfEmpty(g)
		return nil
	}
}

// The rest of this file needs the mutex.

func (l *Library) leave(g *group) {
	if g.members = max(g.members-1, 0); g.members == 0 {
		g.emptied++
		g.empty.Broadcast()
	}
	l.notifyIfEmpty(g)
}

func (l *Library) notifyIfEmpty(g *group) {
	if g.members > 0 {
		return
	}
	for _, it := range g.notify {
		l.startOrHold(heldWork{queue: it.queue, start: func() { l.enqueue(it) }})
	}
	g.notify = nil
}

// waitForGroup is a built-in whose second argument is the timeout.
func (l *Library) waitForGroup(t *cpu.Thread, g *group) error {
	deadline, emptied := l.deadline(t.Arg(1)), g.emptied
	isMember := func(work *heldWork) bool { return work.group == g }
	for i := slices.IndexFunc(l.held, isMember); i >= 0 && !l.expired(deadline); i = slices.IndexFunc(l.held, isMember) {
		l.release(i)
	}
	inTime, err := l.waitUntil(t, &g.empty, deadline, func() bool { return g.members == 0 || g.emptied != emptied })
	return returnWait(t, inTime, err)
}
