// Package libsystem is Darwin's C library, as programs use it.
//
// Each file is one subject, and begins with its table of functions. They are
// written once for both CPUs, with Darwin's structures, constants and error
// numbers. Whatever lies outside the process is reached through a Host, and
// time and chance through the machine's scheduler, so the same code serves a
// real run and the sandbox.
package libsystem

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
	"github.com/premain-go/premain/internal/system/printf"
)

// Config is what a process starts with.
type Config struct {
	// BeforeExit, if set, is exit's first step.
	BeforeExit cpu.Func
	Host       Host
	// Events may be nil.
	Events *event.System
	// Args begins with the program's path. Env holds NAME=value entries.
	Args, Env []string
	// Platform and OSVersion are encoded as in LC_BUILD_VERSION. Zero means
	// macOS, and the newest release.
	Platform, OSVersion uint32
	// Describe gives the text of os_log's %@. Without it, that is the address.
	Describe func(t *cpu.Thread, object mem.Addr) (string, error)
	// CopyBlock is _Block_copy, for atexit_b.
	CopyBlock func(t *cpu.Thread, block mem.Addr) (mem.Addr, error)
}

// Library is the C library of one process.
type Library struct {
	// MergeSort, if set, is guest code that does what sorter does, with no call from
	// Go for each comparison: (array, count, size, scratch, comparator, context).
	MergeSort mem.Addr

	config  Config
	host    Host
	machine *cpu.Machine
	mem     *mem.Space
	threads cpu.Local[threadState]

	descriptors descriptorTable
	streams     streamTable
	environment environment
	exitList    exitList
	regions     regionTable
	signals     signalTable
	logs        logTable
	identity    func() Identity
	booted      time.Time
	zone        atomic.Pointer[namedZone]
	umask       atomic.Uint32
	// utf8 says that setlocale has left the C locale.
	utf8 atomic.Bool
	// threaded says that there has been a second thread. Until then streams need no locks.
	threaded atomic.Bool
}

// threadState is what the library keeps for each thread.
type threadState struct {
	threadSignals
	printer printf.Printer
	target  memorySink
	// locked lists the streams that the thread holds through flockfile.
	locked []*stream
	// buffers holds the results that C keeps in static storage.
	buffers [bufferCount]mem.Addr
	// token is where strtok goes on.
	token mem.Addr
}

// New makes the library. It touches no guest memory until it is used.
func New(m *cpu.Machine, config Config) *Library {
	if config.Events == nil {
		config.Events = new(event.System)
	}
	l := &Library{config: config, host: config.Host, machine: m, mem: m.Mem, threads: cpu.NewLocal[threadState](m)}
	l.identity = sync.OnceValue(l.host.Identity)
	l.booted = m.Sched.Now().Add(-uptimeAtLaunch)
	l.umask.Store(0o022)
	m.Deliver = l.deliver
	m.OnThreadStart(func(t *cpu.Thread) { l.threaded.Store(t.ID > 1) })
	m.OnAbandon(l.unlockStreams)
	m.OnThreadExit(l.freeBuffers)
	return l
}

// Builtin gives the library's tables.
func (l *Library) Builtin() builtin.Library {
	getopt, getoptVars := l.getoptTables()
	return builtin.Library{
		InstallName: builtin.LibSystem,
		Funcs: []builtin.Funcs{
			l.stringFuncs(), memoryFuncs(), l.ctypeFuncs(), l.wideFuncs(), l.parseFuncs(),
			l.mallocFuncs(), l.zoneFuncs(), l.vmFuncs(), l.machFuncs(),
			l.printfFuncs(), l.scanfFuncs(), l.stdioFuncs(), l.openStreamFuncs(), l.logFuncs(),
			l.fileFuncs(), l.pathFuncs(), l.directoryFuncs(),
			l.exitFuncs(), l.errnoFuncs(), l.setjmpFuncs(), l.signalFuncs(),
			l.environmentFuncs(), getopt, l.identityFuncs(), l.refusedFuncs(),
			l.clockFuncs(), l.sleepFuncs(), l.calendarFuncs(),
			mathFuncs(), arithmeticFuncs(), l.sortFuncs(), l.randomFuncs(), digestFuncs(),
		},
		Vars:    []builtin.Vars{l.stdioVars(), l.environmentVars(), l.exitVars(), l.ctypeVars(), l.machVars(), l.logVars(), getoptVars},
		Classes: []builtin.Class{l.logClass()},
	}
}

// announce tells observers that the present built-in asks something of the host.
func (l *Library) announce(t *cpu.Thread, kind event.RequestKind, argument string) {
	l.emit(t, kind, argument, l.host.Sandboxed())
}

func (l *Library) emit(t *cpu.Thread, kind event.RequestKind, argument string, madeUp bool) {
	if requests := &l.config.Events.Request; requests.Observed() {
		requests.Emit(event.Request{Thread: t, Kind: kind, Function: functionName(t), Argument: argument, MadeUp: madeUp})
	}
}

// functionName is the C name by which the present built-in was called.
func functionName(t *cpu.Thread) string {
	if trap := t.Machine.TrapAt(t.PC); trap != nil {
		return trap.Name
	}
	return ""
}

// charge counts work on so many bytes as instructions. It is for work that the
// guest's memory bounds: the engine looks at the budget soon enough afterwards.
func charge[N int | uint64](t *cpu.Thread, bytes N) { t.Fuel -= int64(bytes / 16) }

// newWords allocates a variable or a table that lives as long as the process.
func (l *Library) newWords(words ...mem.Addr) mem.Addr {
	at := l.mem.Heap.AllocHidden(uint64(len(words))*8, 0)
	setWords(l.mem, at, words...)
	return at
}

// variable is a table entry for a variable that the library never reads.
func (l *Library) variable(value mem.Addr) func() mem.Addr {
	return func() mem.Addr { return l.newWords(value) }
}

func setWords[W ~uint64 | ~int64](m *mem.Space, at mem.Addr, words ...W) {
	for i, word := range words {
		m.SetU64(at+mem.Addr(i)*8, uint64(word))
	}
}

func setInts(m *mem.Space, at mem.Addr, ints ...int) {
	for i, n := range ints {
		m.SetU32(at+mem.Addr(i)*4, uint32(n))
	}
}

// setOptional stores a result through a pointer that may be null.
func setOptional[W ~uint64 | ~int64](m *mem.Space, at mem.Addr, word W) {
	if at != 0 {
		m.SetU64(at, uint64(word))
	}
}

// buffer names a result that a later call of the same kind overwrites.
type buffer int

const (
	errorBuffer buffer = iota
	timeBuffer
	dateBuffer
	pathBuffer
	baseBuffer
	localeBuffer
	userBuffer
	bufferCount
)

// bufferSize is PATH_MAX, the largest of them.
const bufferSize = 1024

func (l *Library) buffer(t *cpu.Thread, which buffer) mem.Addr {
	at := &l.threads.Of(t).buffers[which]
	if *at == 0 {
		*at = t.Mem.Heap.AllocHidden(bufferSize, 0)
	}
	return *at
}

func (l *Library) freeBuffers(t *cpu.Thread) error {
	buffers := l.threads.Of(t).buffers[:]
	for _, at := range buffers {
		t.Mem.Heap.FreeHidden(at)
	}
	clear(buffers)
	return nil
}

// returnText ends a built-in with text in one of the thread's buffers.
func (l *Library) returnText(t *cpu.Thread, which buffer, text string) error {
	at := l.buffer(t, which)
	copyTruncated(t.Mem, at, bufferSize, text)
	return t.ReturnPtr(at)
}

// returns is a function that has one answer.
func returns(value int) cpu.Func {
	return func(t *cpu.Thread) error { return t.ReturnInt(value) }
}

// withAliases gives each of the names another, by a prefix and a suffix.
func withAliases(funcs builtin.Funcs, prefix, suffix string, names ...string) builtin.Funcs {
	for _, name := range names {
		funcs[prefix+name+suffix] = funcs[name]
	}
	return funcs
}
