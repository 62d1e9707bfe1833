package libobjc

import (
	"slices"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/system/libcxx"
)

// An alternate handler lets code that has no frame left on the stack, such as a
// function that took a lock and returned, hear of an exception that reaches its
// caller's @try. AppKit unlocks the focus with one.
type altHandler struct {
	try               libcxx.Extent
	function, context mem.Addr
}

// altHandlers is a thread's handlers. A token is an index plus one, and a free
// entry is zero.
type altHandlers []altHandler

func (e *Exceptions) addAltHandler(t *cpu.Thread) error {
	try, found := e.cxx.NearestTry(t)
	if !found {
		return t.Return(0)
	}
	handlers := e.alternates.Of(t)
	index := slices.Index(*handlers, altHandler{})
	if index < 0 {
		index, *handlers = len(*handlers), append(*handlers, altHandler{})
	}
	(*handlers)[index] = altHandler{try: try, function: t.Ptr(0), context: t.Ptr(1)}
	e.announce(t, event.AltHandlerAdded, t.Ptr(0), 0)
	return t.ReturnInt(index + 1)
}

func (e *Exceptions) removeAltHandler(t *cpu.Thread) error {
	token, handlers := t.Arg(0), *e.alternates.Of(t)
	if token == 0 {
		return nil
	}
	if token > uint64(len(handlers)) || handlers[token-1] == (altHandler{}) {
		if e.rt.Options.On(objc.DebugAltHandlers) {
			e.rt.Logf("thread %d has no alt handler with the token %d: it has run, was removed, or belongs to another thread", t.ID, token)
		}
		return e.rt.Fatalf("objc_removeExceptionHandler() called with unknown alt handler; " +
			"this is probably a bug in multithreaded AppKit use.")
	}
	e.announce(t, event.AltHandlerRemoved, handlers[token-1].function, 0)
	handlers[token-1] = altHandler{}
	return nil
}

func (e *Exceptions) runAltHandlers(t *cpu.Thread, try libcxx.Extent) error {
	handlers := e.alternates.Of(t)
	for i := 0; i < len(*handlers); i++ {
		handler := (*handlers)[i]
		if handler.try != try {
			continue
		}
		(*handlers)[i] = altHandler{}
		e.announce(t, event.AltHandlerCalled, handler.function, 0)
		if _, err := t.Call(handler.function, 0, uint64(handler.context)); err != nil {
			return err
		}
	}
	return nil
}
