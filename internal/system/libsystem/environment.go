package libsystem

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// environment is the program's variables, in guest memory, where the program
// may change them behind the library's back.
type environment struct {
	once      sync.Once
	variables mem.Addr
	// mu keeps changes apart. list is the array of environ if the library made it.
	mu   sync.Mutex
	list mem.Addr
}

// The offsets of the program's variables.
const (
	argcVariable mem.Addr = 8 * iota
	argvVariable
	environVariable
	prognameVariable
	appleVariable
)

func (l *Library) environmentFuncs() builtin.Funcs {
	address := func(offset mem.Addr) cpu.Func {
		return func(t *cpu.Thread) error { return t.ReturnPtr(l.programVariable(offset)) }
	}
	return builtin.Funcs{
		"getenv": l.getenv, "setenv": l.setenv, "unsetenv": l.unsetenv, "putenv": l.putenv,
		"_NSGetArgc": address(argcVariable), "_NSGetArgv": address(argvVariable),
		"_NSGetEnviron": address(environVariable), "_NSGetProgname": address(prognameVariable),
		"getprogname": func(t *cpu.Thread) error { return t.ReturnPtr(t.Mem.Ptr(l.programVariable(prognameVariable))) },
		"setprogname": func(t *cpu.Thread) error {
			t.Mem.SetPtr(l.programVariable(prognameVariable), t.NewCString(path.Base(textArg(t, 0))))
			return nil
		},
	}
}

func (l *Library) environmentVars() builtin.Vars {
	address := func(offset mem.Addr) func() mem.Addr {
		return func() mem.Addr { return l.programVariable(offset) }
	}
	return builtin.Vars{
		"NXArgc": address(argcVariable), "NXArgv": address(argvVariable),
		"environ": address(environVariable), "__progname": address(prognameVariable),
	}
}

func (l *Library) programVariable(offset mem.Addr) mem.Addr {
	l.environment.once.Do(l.copyArguments)
	return l.environment.variables + offset
}

// copyArguments lays out argv, envp and apple one after the other, as the kernel does.
func (l *Library) copyArguments() {
	args, env, program := l.config.Args, l.config.Env, ""
	if len(args) > 0 {
		program = args[0]
	}
	lists := [][]string{args, env, {"executable_path=" + program}, {filepath.Base(program)}}
	pointers, bytes := 0, 0
	for _, list := range lists {
		pointers += len(list) + 1
		for _, text := range list {
			bytes += len(text) + 1
		}
	}
	slot := l.mem.Heap.Alloc(nil, uint64(pointers*8+bytes))
	text := slot + mem.Addr(pointers*8)
	var starts [4]mem.Addr
	for i, list := range lists {
		starts[i] = slot
		for _, entry := range list {
			l.mem.SetPtr(slot, text)
			l.mem.SetCString(text, entry)
			slot, text = slot+8, text+mem.Addr(len(entry)+1)
		}
		slot += 8
	}
	l.environment.variables = l.newWords(mem.Addr(len(args)), starts[0], starts[1], l.mem.Ptr(starts[3]), starts[2])
}

// MainArgs gives argc, argv, envp and apple, for main and for initializers.
func (l *Library) MainArgs() []uint64 {
	at := l.programVariable(0)
	return []uint64{l.mem.U64(at + argcVariable), l.mem.U64(at + argvVariable), l.mem.U64(at + environVariable), l.mem.U64(at + appleVariable)}
}

func (l *Library) programName() string {
	return l.mem.CString(l.mem.Ptr(l.programVariable(prognameVariable)))
}

// entries gives the strings that environ now lists.
func (l *Library) entries() (entries []mem.Addr) {
	for slot := l.mem.Ptr(l.programVariable(environVariable)); slot != 0 && l.mem.Ptr(slot) != 0; slot += 8 {
		entries = append(entries, l.mem.Ptr(slot))
	}
	return entries
}

func (l *Library) defines(entry mem.Addr, name string) bool {
	text := l.mem.CStringPrefix(entry, uint64(len(name))+1)
	return len(text) > len(name) && text[len(name)] == '=' && text[:len(name)] == name
}

// lookup gives the address of a variable's value, or 0.
func (l *Library) lookup(t *cpu.Thread, name string) mem.Addr {
	l.environment.mu.Lock()
	defer l.environment.mu.Unlock()
	for _, entry := range l.entries() {
		if charge(t, 64+len(name)); l.defines(entry, name) {
			return entry + mem.Addr(len(name)) + 1
		}
	}
	return 0
}

// Getenv gives a variable of the guest's present environment.
func (l *Library) Getenv(t *cpu.Thread, name string) (value string, found bool) {
	if at := l.lookup(t, name); at != 0 {
		return l.mem.CString(at), true
	}
	return "", false
}

func (l *Library) getenv(t *cpu.Thread) error {
	if t.Ptr(0) == 0 {
		return t.Return(0)
	}
	name := textArg(t, 0)
	l.announce(t, event.EnvironmentRequest, name)
	return t.ReturnPtr(l.lookup(t, name))
}

// define gives a variable a new entry, or none if that is 0. Old entries are
// never freed, since getenv may have handed them out.
func (l *Library) define(t *cpu.Thread, name string, entry mem.Addr) error {
	l.announce(t, event.EnvironmentRequest, name)
	e := &l.environment
	e.mu.Lock()
	defer e.mu.Unlock()
	entries := l.entries()
	named := func(entry mem.Addr) bool { return l.defines(entry, name) }
	switch i := slices.IndexFunc(entries, named); {
	case entry == 0:
		entries = slices.DeleteFunc(entries, named)
	case i >= 0:
		entries[i] = entry
	default:
		entries = append(entries, entry)
	}
	charge(t, (64+len(name))*len(entries))
	e.list = grow(t, e.list, uint64(len(entries)+1)*8)
	setWords(t.Mem, e.list, append(entries, 0)...)
	t.Mem.SetPtr(l.programVariable(environVariable), e.list)
	return t.Return(0)
}

func variableName(t *cpu.Thread) (name string, valid bool) {
	if t.Ptr(0) != 0 {
		name = t.CString(0)
	}
	return name, name != "" && !strings.Contains(name, "=")
}

func (l *Library) setenv(t *cpu.Thread) error {
	name, valid := variableName(t)
	switch {
	case !valid:
		return fail(t, EINVAL)
	case t.Int(2) == 0 && l.lookup(t, name) != 0:
		return t.Return(0)
	}
	return l.define(t, name, t.NewCString(name+"="+textArg(t, 1)))
}

func (l *Library) unsetenv(t *cpu.Thread) error {
	if name, valid := variableName(t); valid {
		return l.define(t, name, 0)
	}
	return fail(t, EINVAL)
}

func (l *Library) putenv(t *cpu.Thread) error {
	if name, _, found := strings.Cut(textArg(t, 0), "="); found && name != "" {
		return l.define(t, name, t.Ptr(0))
	}
	return fail(t, EINVAL)
}
