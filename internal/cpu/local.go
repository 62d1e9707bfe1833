package cpu

import "unsafe"

// local is a *T of the Local that owns its index.
type local = unsafe.Pointer

// Local is a Go value of which each thread has its own.
type Local[T any] struct{ index int }

// NewLocal adds a per-thread value to the machine. It starts as T's zero.
func NewLocal[T any](m *Machine) Local[T] {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.locals++
	return Local[T]{m.locals - 1}
}

// Of is the thread's value.
func (l Local[T]) Of(t *Thread) *T {
	if l.index < len(t.locals) && t.locals[l.index] != nil {
		return (*T)(t.locals[l.index])
	}
	return l.create(t)
}

func (l Local[T]) create(t *Thread) *T {
	for len(t.locals) <= l.index {
		t.locals = append(t.locals, nil)
	}
	value := new(T)
	t.locals[l.index] = local(value)
	return value
}
