// Package event is what the loader, the runtime and the built-in libraries
// announce. They format no report: logs, traces, reports and checks all observe.
//
// Observers are added before a launch begins. They are called on the thread that
// caused the event, often with a lock held, so they must not call back into the
// announcer. A string in an event may be a view of guest memory: an observer that
// keeps it beyond the launch clones it.
package event

// Topic is one kind of event. With no observers it costs a comparison.
type Topic[E any] struct{ observers []func(E) }

// Observe adds an observer.
func (t *Topic[E]) Observe(observer func(E)) { t.observers = append(t.observers, observer) }

// Observed reports whether an event is worth building.
func (t *Topic[E]) Observed() bool { return len(t.observers) > 0 }

// Emit tells the observers, in the order in which they were added.
func (t *Topic[E]) Emit(e E) {
	for _, observer := range t.observers {
		observer(e)
	}
}
