package object

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// Message is one that the runtime itself sends.
type Message uint8

// The messages. Done stands for none.
const (
	Done Message = iota
	MsgRetain
	MsgRelease
	MsgAutorelease
	MsgRetainCount
	MsgTryRetain
	MsgIsDeallocating
	MsgDealloc
	MsgInitiateDealloc
	MsgAlloc
	MsgAllocWithZone
	MsgInit
	MsgNew
	MsgSelf
	MsgClass
	MsgIsKindOfClass
	MsgRespondsToSelector
	MsgCopy
	MsgCopyWithZone
	MsgMutableCopyWithZone
	MsgDescription
	MsgSelector
	MsgDoesNotRecognize
	msgAllowsWeakReference
	msgRetainWeakReference
	msgSetWeaklyReferenced
	msgNoteAssociatedObjects
	msgCxxConstruct
	msgCxxDestruct
	messageCount
)

// String is the selector's name.
func (msg Message) String() string {
	return [messageCount]string{
		MsgRetain: "retain", MsgRelease: "release", MsgAutorelease: "autorelease", MsgRetainCount: "retainCount",
		MsgTryRetain: "_tryRetain", MsgIsDeallocating: "_isDeallocating",
		MsgDealloc: "dealloc", MsgInitiateDealloc: "_objc_initiateDealloc",
		MsgAlloc: "alloc", MsgAllocWithZone: "allocWithZone:", MsgInit: "init", MsgNew: "new",
		MsgSelf: "self", MsgClass: "class", MsgIsKindOfClass: "isKindOfClass:", MsgRespondsToSelector: "respondsToSelector:",
		MsgCopy: "copy", MsgCopyWithZone: "copyWithZone:", MsgMutableCopyWithZone: "mutableCopyWithZone:",
		MsgDescription: "description", MsgSelector: "selector", MsgDoesNotRecognize: "doesNotRecognizeSelector:",
		msgAllowsWeakReference: "allowsWeakReference", msgRetainWeakReference: "retainWeakReference",
		msgSetWeaklyReferenced: "_setWeaklyReferenced", msgNoteAssociatedObjects: "_noteAssociatedObjects",
		msgCxxConstruct: ".cxx_construct", msgCxxDestruct: ".cxx_destruct",
	}[msg]
}

// Selector is the message's selector.
func (m *Manager) Selector(msg Message) layout.Sel {
	if sel := m.selectors[msg].Load(); sel != 0 {
		return layout.Sel(sel)
	}
	return m.registerSelector(msg)
}

func (m *Manager) registerSelector(msg Message) layout.Sel {
	sel := m.Sel(msg.String())
	m.selectors[msg].Store(uint64(sel))
	return sel
}

// Finish sends what a Begin function left to do, and gives its result, or obj if
// there was nothing. A message that takes a zone gets nil.
func (m *Manager) Finish(t *cpu.Thread, obj ID, rest Message) (ID, error) {
	if rest == Done || obj == 0 {
		return obj, nil
	}
	imp, err := m.resolve(t, obj, rest)
	if imp == 0 || err != nil {
		return obj, err
	}
	result, err := t.Call(imp, uint64(obj), uint64(m.Selector(rest)), 0)
	return ID(result), err
}

// Tail is Finish as the end of a built-in: the method is jumped to, and finds its
// own argument, if it has one, already in place. An err is returned as it is.
func (m *Manager) Tail(t *cpu.Thread, obj ID, rest Message, err error) error {
	if err != nil {
		return err
	}
	if rest == Done || obj == 0 {
		return t.ReturnPtr(obj)
	}
	imp, err := m.resolve(t, obj, rest)
	if imp == 0 || err != nil {
		return m.Tail(t, obj, Done, err)
	}
	t.SetArg(0, uint64(obj))
	t.SetArg(1, uint64(m.Selector(rest)))
	return t.Jump(imp)
}

// resolve finds the method for a message. For the two that most objects leave to
// NSObject, it does the work instead, if that is trivial, and gives 0.
func (m *Manager) resolve(t *cpu.Thread, obj ID, msg Message) (mem.Addr, error) {
	imp, err := m.Dispatch(t, obj, m.Selector(msg), m.ClassOf(obj))
	switch {
	case msg == MsgInit && isBuiltin(t, imp, "-[NSObject init]"):
		return 0, nil
	case msg == MsgDealloc && isBuiltin(t, imp, "-[NSObject dealloc]") && m.needsOnlyFreeing(obj):
		t.Free(obj)
		return 0, nil
	}
	return imp, err
}

// sendIfImplemented runs no resolver, and does not forward.
func (m *Manager) sendIfImplemented(t *cpu.Thread, obj ID, msg Message) error {
	imp, err := m.Lookup(t, obj, m.Selector(msg), m.ClassOf(obj), 0)
	if err == nil && imp != m.Forwarder {
		_, err = t.Call(imp, uint64(obj), uint64(m.Selector(msg)))
	}
	return err
}

// askWeakly sends one of the two questions about weak references. A class that
// implements it as _objc_msgForward thereby answers NO.
func (m *Manager) askWeakly(t *cpu.Thread, obj ID, question Message) (bool, error) {
	imp, err := m.Lookup(t, obj, m.Selector(question), m.ClassOf(obj), 0)
	if err != nil || isBuiltin(t, imp, "_objc_msgForward") {
		return false, err
	}
	answer, err := t.Call(imp, uint64(obj), uint64(m.Selector(question)))
	return err == nil && uint8(answer) != 0, err
}

func isBuiltin(t *cpu.Thread, function mem.Addr, name string) bool {
	trap := t.Machine.TrapAt(function)
	return trap != nil && trap.Name == name
}
