package cpu

import (
	"math"
	"unsafe"

	"github.com/premain-go/premain/internal/mem"
)

// The sizes of stacks on macOS.
const (
	MainStackSize   = 8 << 20
	ThreadStackSize = 512 << 10
)

const (
	// TSDSlots is the number of words in a thread's specific data.
	TSDSlots  = 1024
	guardSize = mem.Alignment
	// slice is how many instructions run between looks at the budget, at the
	// machine's stop and at other threads.
	slice = 1 << 17
)

// Thread is a guest thread. Only the goroutine that runs it may use it.
type Thread struct {
	Registers
	// Fuel is how many more instructions may run. An engine that counts
	// subtracts from it, and calls Refuel when it is below zero.
	Fuel    int64
	Mem     *mem.Space
	ABI     *ABI
	Machine *Machine
	jumped  bool
	Status  Status

	// ID counts threads from 1, the main thread.
	ID    uint64
	Stack mem.Range
	// TSD is the thread's specific data, to which TPIDRRO_EL0 or %gs points.
	// As on Darwin, its first word is the pthread_t, once the thread has one.
	TSD mem.Addr
	// budget is the count of Instructions at which the thread fails with ErrBudget.
	budget  uint64
	granted uint64
	// sliced says that the fuel now running out was a whole slice.
	sliced bool

	suspended []Registers
	locals    []local
	parking   parking
	// Cache is the thread's share of the heap.
	Cache mem.Cache
	// ResultOnX87 asks the x86-64 engine to push the double in xmm0 onto the x87
	// stack as the present built-in returns. The engine clears it.
	ResultOnX87 bool
}

// Status is the part of an arm64 thread that only the interpreter uses. It lies
// beside the registers, so that one pointer reaches both.
type Status struct {
	// Zero is read, and Discard is written, in place of the zero register.
	Zero, Discard uint64
	// Base and Perms are those of mem.Space.Raw.
	Base  unsafe.Pointer
	Perms *mem.PageTable
	// NZCV holds the condition flags, or says that they follow from Compared.
	NZCV       uint64
	Compared   [2]uint64
	FPCR, FPSR uint64
	// Operand is room for a vector that an instruction makes up.
	Operand Vector
	// Monitored is the address of the last exclusive load, and Seen its value.
	Monitored mem.Addr
	Seen      Vector
}

// NewThread makes a thread with its stack. The first is the main thread, which
// runs on the caller's goroutine; the others need Start.
func (m *Machine) NewThread(stackSize uint64) (*Thread, error) {
	stackSize = mem.RoundUp(min(stackSize, uint64(mem.Top)), mem.Alignment)
	guard, err := m.Mem.Reserve(guardSize + stackSize + TSDSlots*8)
	if err != nil {
		return nil, err
	}
	t := &Thread{Mem: m.Mem, ABI: m.ABI, Machine: m, budget: math.MaxUint64}
	t.Stack = mem.Range{Start: guard + guardSize, End: guard + guardSize + mem.Addr(stackSize)}
	t.TSD = t.Stack.End
	t.X[m.ABI.SP] = uint64(t.Stack.End - 16)
	t.parking.wake = make(chan struct{}, 1)
	if err := m.Mem.Map(t.Stack.Start, stackSize+TSDSlots*8, mem.ReadWrite); err != nil {
		return nil, err
	}
	m.mu.Lock()
	m.lastID++
	t.ID = m.lastID
	m.threads[t] = struct{}{}
	m.mu.Unlock()
	for _, prepare := range m.onStart {
		prepare(t)
	}
	return t, nil
}

// Start runs body on the thread, then the OnThreadExit functions, and frees the
// stack. done then gets the first error; it must not touch the thread's stack.
func (t *Thread) Start(body Func, done func(error)) {
	m := t.Machine
	m.running.Add(1)
	m.Sched.Start(t, func() {
		defer m.running.Done()
		done(t.live(body))
	})
}

func (t *Thread) live(body Func) (err error) {
	m := t.Machine
	defer func() {
		m.mu.Lock()
		delete(m.threads, t)
		m.mu.Unlock()
		m.Mem.Heap.Drain(&t.Cache)
		if failed := m.Mem.Release(t.Stack.Start-guardSize, guardSize+t.Stack.Size()+TSDSlots*8); err == nil {
			err = failed
		}
	}()
	defer mem.Catch(&err)
	if err = m.Stopped(); err == nil {
		err = body(t)
	}
	for i := 0; i < len(m.onExit) && err == nil; i++ {
		err = m.onExit[i](t)
	}
	if err != nil {
		t.Abandon()
	}
	return err
}

// Abandon cleans up after guest code that an error cut short, so that the
// thread and the others can go on.
func (t *Thread) Abandon() {
	for _, release := range t.Machine.onAbandon {
		release(t)
	}
}

// Backtrace gives the addresses of the thread's frames, innermost first.
func (t *Thread) Backtrace() []mem.Addr {
	if t.Machine.Backtrace == nil {
		return []mem.Addr{t.PC}
	}
	return t.Machine.Backtrace(t)
}

// Alloc returns a zeroed heap block, or faults when memory is out.
func (t *Thread) Alloc(size uint64) mem.Addr { return t.Mem.Heap.Alloc(&t.Cache, size) }

// Free frees a heap block.
func (t *Thread) Free(a mem.Addr) { t.Mem.Heap.Free(&t.Cache, a) }

// NewCString copies text to a heap block.
func (t *Thread) NewCString(text string) mem.Addr { return t.Mem.Heap.NewCString(&t.Cache, text) }

// Instructions is how many the thread has executed.
func (t *Thread) Instructions() uint64 { return t.granted - uint64(t.Fuel) }

// SetBudget lets the thread execute about this many more instructions.
func (t *Thread) SetBudget(instructions uint64) {
	t.granted, t.Fuel, t.sliced = t.Instructions(), 0, false
	t.budget = t.granted + min(instructions, math.MaxUint64-t.granted)
}

// Spend counts a built-in's work as instructions. Built-ins whose loops the
// guest controls call it, so that the budget and Stop reach them too.
func (t *Thread) Spend(instructions uint64) error {
	if t.Fuel -= int64(instructions); t.Fuel < 0 {
		return t.Refuel()
	}
	return nil
}

// Charge is Spend for a built-in that keeps something in the host's memory, so that
// a budget bounds that too. The budget is looked at when guest code goes on.
func (t *Thread) Charge(instructions int64) { t.Fuel -= instructions }

// Refuel grants the next slice of instructions, or says why there is none.
func (t *Thread) Refuel() error {
	spent := t.Instructions()
	if spent >= t.budget {
		return ErrBudget
	}
	if t.sliced {
		t.Machine.Sched.Preempt(t)
	}
	t.sliced = true
	t.Fuel = int64(min(slice, t.budget-spent))
	t.granted = spent + uint64(t.Fuel)
	return t.Machine.Stopped()
}
