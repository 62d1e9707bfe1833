// Package device is the part of Foundation through which code learns where it
// runs: its bundles, its process, the OS version, its defaults, and notifications.
//
// It serves both a real run and the sandbox. What a device could answer otherwise
// is announced as a request whose answer is made up.
package device

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/builtin"
	"github.com/premain-go/premain/internal/system/foundation"
	"github.com/premain-go/premain/internal/system/libsystem"
)

// Config is what the library needs of the rest of the process.
type Config struct {
	Foundation *foundation.Library
	Objects    *object.Manager
	Loader     *dyld.Loader
	Plan       *bundle.Plan
	Events     *event.System
	Host       libsystem.Host
	// OSVersion is that of the device, and is not 0.
	OSVersion macho.Version
}

// Library is the state of one process.
type Library struct {
	Config
	cls struct{ bundle, processInfo, notification, center, defaults mem.Addr }

	observing cpu.Lock
	observers []*observer
	// usingDefaults guards the dictionaries of every NSUserDefaults.
	usingDefaults cpu.Lock

	mu sync.Mutex
	// singletons has the objects that are made once and never freed, by what they stand for.
	singletons map[string]id
}

type (
	call   = foundation.Call
	id     = foundation.ID
	method = foundation.Method
)

// New makes the library. It leaves guest memory alone.
func New(config Config) *Library { return &Library{Config: config, singletons: map[string]id{}} }

// Builtin is what it adds to Foundation.
func (l *Library) Builtin() builtin.Library {
	class := func(name string, addr *mem.Addr, fields uint32, methods func() []method) builtin.Class {
		return builtin.Class{Name: name, Super: "NSObject", Size: 8 + 8*fields, Addr: addr, LateMethods: func() []builtin.Method {
			return l.Foundation.Methods(methods()...)
		}}
	}
	return builtin.Library{
		InstallName: builtin.Foundation,
		Funcs:       []builtin.Funcs{l.Foundation.Funcs(l.bundleFuncs(), l.directoryFuncs(), l.versionFuncs())},
		Vars:        []builtin.Vars{l.versionVars()},
		Classes: []builtin.Class{
			class("NSBundle", &l.cls.bundle, 2, l.bundleMethods),
			class("NSProcessInfo", &l.cls.processInfo, 0, l.processMethods),
			class("NSUserDefaults", &l.cls.defaults, 2, l.defaultsMethods),
			class("NSNotification", &l.cls.notification, 3, l.notificationMethods),
			class("NSNotificationCenter", &l.cls.center, 0, l.centerMethods),
		},
	}
}

// slot is the address of an object's nth field.
func slot(obj id, n int) mem.Addr { return obj + 8 + 8*mem.Addr(n) }

func field(n int) func(call) id { return func(c call) id { return c.Mem.Ptr(slot(c.Ptr(0), n)) } }

func constant[R foundation.Result](result R) func(call) R { return func(call) R { return result } }

func text(s string) func(call) id { return func(c call) id { return c.String(s) } }

// create makes an instance that owns its fields.
func (l *Library) create(c call, cls mem.Addr, fields ...id) id {
	c.Check(l.Objects.Initialize(c.Thread, layout.Class(cls), 0))
	obj, err := l.Objects.CreateInstance(c.Thread, layout.Class(cls), 0)
	c.Check(err)
	for n, value := range fields {
		c.Mem.SetPtr(slot(obj, n), c.Retain(value))
	}
	return obj
}

func (l *Library) locked(f func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	f()
}

// holding runs body, which may run guest code, under a lock.
func holding(c call, lock *cpu.Lock, body func()) {
	c.Check(lock.Lock(c.Thread))
	defer lock.Unlock()
	body()
}

// singleton keeps the first object that is made for a key. create gives one that it owns.
func (l *Library) singleton(key string, create func() id) (obj id) {
	if l.locked(func() { obj = l.singletons[key] }); obj != 0 {
		return obj
	}
	made := create()
	l.locked(func() {
		if l.singletons[key] == 0 {
			l.singletons[key] = made
		}
		obj = l.singletons[key]
	})
	return obj
}

// callC calls a function of another built-in library.
func (l *Library) callC(c call, name string, args ...uint64) id {
	result, err := c.Call(l.Objects.System.Symbol(name), args...)
	c.Check(err)
	return id(result)
}

// request announces the present function or method.
func (l *Library) request(c call, kind event.RequestKind, argument string, madeUp bool) {
	if trap := c.Machine.TrapAt(c.PC); trap != nil {
		l.Events.Request.Emit(event.Request{Thread: c.Thread, Kind: kind, Function: trap.Name, Argument: argument, MadeUp: madeUp})
	}
}

// propertyList converts a value of a bundle.Info.
func propertyList(c call, value any) id {
	c.Check(c.Spend(1))
	switch v := value.(type) {
	case bool:
		return c.Number(foundation.Boolean(v))
	case int64:
		return c.Number(foundation.Integer(v))
	case uint64:
		return c.Number(foundation.Integer(int64(v)))
	case float64:
		return c.Number(foundation.Real(v))
	case []byte:
		return c.Data(v)
	case []any:
		elements := make([]id, len(v))
		for i, element := range v {
			elements[i] = propertyList(c, element)
		}
		return c.Array(elements...)
	case map[string]any:
		var entries []foundation.Entry
		for _, key := range slices.Sorted(maps.Keys(v)) {
			entries = append(entries, foundation.Entry{Key: c.String(key), Value: propertyList(c, v[key])})
		}
		return c.Dictionary(entries...)
	}
	return c.String(fmt.Sprint(value))
}
