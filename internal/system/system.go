// Package system stands for the libraries under /usr/lib and /System, which are
// Apple's and therefore absent.
//
// A few are built in: the packages below this one declare them, and this one
// gives their functions, variables and classes guest addresses. Any other symbol
// binds to a placeholder, made when it is first imported. The index of public
// names, or a sysroot, says what is known about it.
package system

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
	"github.com/premain-go/premain/internal/system/index"
	"github.com/premain-go/premain/internal/system/sysroot"
)

// Config describes the system of one launch.
type Config struct {
	Machine  *cpu.Machine
	Platform macho.Platform
	// OSVersion is that of the device; 0 is the newest.
	OSVersion macho.Version
	// Sysroot, if set, decides which libraries and symbols exist.
	Sysroot *sysroot.System
	// Analyze says that the launch stands for one on a device, which has every
	// system library. Otherwise only what is built in really exists.
	Analyze bool
}

// System implements dyld.System and objc.System.
type System struct {
	config Config
	mem    *mem.Space
	// Index is what is known of the platform's public names.
	Index index.Index
	// CallPlaceholder is what a call to a placeholder function does. By default it
	// fails with a *builtin.UnimplementedError.
	CallPlaceholder func(t *cpu.Thread, name string) error

	libraries  []builtin.Library
	foundation func() []builtin.Library
	// exports is complete once Builtins has returned. Foundation's come when it is loaded.
	exports           exportTable
	foundationExports atomic.Pointer[exportTable]
	// incomplete has a func() for each layout.Class whose methods are yet to be written.
	incomplete sync.Map

	// mu guards the placeholders.
	mu           sync.Mutex
	placeholders placeholders
}

// exportTable holds built-in symbols by C name.
type exportTable map[string]*export

// export is a built-in symbol, which gets its address when it is first needed.
type export struct {
	library  string
	function cpu.Func
	variable func() mem.Addr
	once     sync.Once
	addr     mem.Addr
}

// New makes a system with no built-in libraries yet.
func New(config Config) *System {
	return &System{config: config, mem: config.Machine.Mem, Index: index.For(config.Platform)}
}

// Add adds built-in libraries, before the launch.
func (s *System) Add(libraries ...builtin.Library) { s.libraries = append(s.libraries, libraries...) }

// AddFoundation adds the parts of Foundation. They are not made until it is loaded,
// so that a program that does without it pays nothing.
func (s *System) AddFoundation(parts func() []builtin.Library) { s.foundation = sync.OnceValue(parts) }

// Libraries are those that were added.
func (s *System) Libraries() []builtin.Library { return slices.Concat(s.libraries, s.foundation()) }

// Builtins implements dyld.System.
func (s *System) Builtins() (builtins []dyld.Builtin, err error) {
	defer mem.Catch(&err)
	if err := s.placeholders.init(s.mem); err != nil {
		return nil, err
	}
	var images []*builtinImage
	for _, name := range [...]string{builtin.LibSystem, builtin.LibObjC, builtin.LibCxx, builtin.Foundation} {
		image, err := newBuiltinImage(s.mem, s.installName(name))
		if err != nil {
			return nil, err
		}
		for _, library := range s.libraries {
			if library.InstallName == name {
				image.parts = append(image.parts, library)
			}
		}
		images = append(images, image)
		builtins = append(builtins, dyld.Builtin{InstallName: image.installName, Ranges: []mem.Range{image.Range}, Init: image.initializer(s.config.Machine)})
	}
	writer, last := newMetadataWriter(s), len(images)-1
	s.exports = writer.write(s.libraries, images[:last]...)
	for i, image := range images[:last] {
		builtins[i].Sections = image.writeSections()
	}
	// A program that does not link Foundation must meet the bare runtime.
	builtins[last].OnDemand = !s.config.Analyze
	builtins[last].LateSections = func() []dyld.Section {
		images[last].parts = s.foundation()
		s.foundationExports.Store(new(writer.write(s.foundation(), images[last])))
		return images[last].writeSections()
	}
	return builtins, nil
}

// installName is a built-in library's name on this platform.
func (s *System) installName(onMacOS string) string {
	if p := s.config.Platform; p == macho.MacOS || p == macho.MacCatalyst {
		return onMacOS
	}
	return strings.Replace(onMacOS, "/Versions/C/", "/", 1)
}

func (image *builtinImage) initializer(m *cpu.Machine) cpu.Func {
	return func(t *cpu.Thread) error {
		for _, part := range image.parts {
			if part.Init == nil || m.Engine == nil {
				continue
			}
			if err := part.Init(t); err != nil {
				return err
			}
		}
		return nil
	}
}

func (s *System) collectExports(libraries []builtin.Library) exportTable {
	count := 0
	for _, library := range libraries {
		for _, funcs := range library.Funcs {
			count += len(funcs)
		}
		for _, vars := range library.Vars {
			count += len(vars)
		}
		count += 3 * len(library.Classes)
	}
	exports, storage := make(exportTable, count), make([]export, 0, count)
	for _, library := range libraries {
		installName := s.installName(library.InstallName)
		for _, funcs := range library.Funcs {
			for name, function := range funcs {
				storage = append(storage, export{library: installName, function: function})
				exports[name] = &storage[len(storage)-1]
			}
		}
		for _, vars := range library.Vars {
			for name, variable := range vars {
				storage = append(storage, export{library: installName, variable: variable})
				exports[name] = &storage[len(storage)-1]
			}
		}
	}
	return exports
}

func (s *System) export(name string) *export {
	if e := s.exports[name]; e != nil {
		return e
	}
	if late := s.foundationExports.Load(); late != nil {
		return (*late)[name]
	}
	return nil
}

// builtin finds a built-in symbol by its C name. A variant such as
// stat$INODE64 that is not listed is the plain function.
func (s *System) builtin(name string) (dyld.SystemSymbol, bool) {
	e := s.export(name)
	if plain, _, isVariant := strings.Cut(name, "$"); e == nil && isVariant {
		if e, name = s.export(plain), plain; e != nil && e.function == nil {
			e = nil
		}
	}
	if e == nil {
		return dyld.SystemSymbol{}, false
	}
	e.once.Do(func() {
		switch {
		case e.function != nil:
			e.addr = s.config.Machine.NewTrap(e.library, strings.Clone(name), e.function).Addr
		case e.variable != nil:
			e.addr = e.variable()
		}
	})
	return dyld.SystemSymbol{Addr: e.addr, Library: e.library}, true
}

// Symbol is the address of a built-in function or variable by its C name, or 0.
func (s *System) Symbol(name string) mem.Addr {
	symbol, _ := s.builtin(name)
	return symbol.Addr
}

// Lookup implements dyld.System.
func (s *System) Lookup(symbol string) (dyld.SystemSymbol, bool) {
	return s.builtin(strings.TrimPrefix(symbol, "_"))
}

// Library implements dyld.System.
func (s *System) Library(installName string) (since macho.Version, exists bool) {
	since, _ = s.Index.LibrarySince(installName)
	if root := s.config.Sysroot; root != nil {
		_, err := root.Library(installName)
		return since, !errors.Is(err, fs.ErrNotExist)
	}
	return since, true
}

// Resolve implements dyld.System.
func (s *System) Resolve(library, symbol string, weak bool) (dyld.SystemSymbol, bool) {
	if s.isAbsent(library, symbol, weak) {
		return dyld.SystemSymbol{}, false
	}
	if found, ok := s.Lookup(symbol); ok {
		return found, true
	}
	// A running program that can do without a symbol is better off knowing.
	if weak && !s.config.Analyze {
		return dyld.SystemSymbol{}, false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return dyld.SystemSymbol{Addr: s.placeholder(origin{library, true}, symbol), Placeholder: true}, true
}

// isAbsent reports whether the device is known not to have a symbol. A strong
// import that is too new for it binds all the same, and is a check's business.
func (s *System) isAbsent(library, symbol string, weak bool) bool {
	if weak && s.config.OSVersion != 0 {
		if since, known := s.Index.SymbolSince(symbol); known && since > s.config.OSVersion {
			return true
		}
	}
	if s.config.Sysroot == nil || library == "" {
		return false
	}
	described, err := s.config.Sysroot.Library(library)
	if err != nil {
		return false
	}
	exported, err := described.Exports(symbol)
	return err == nil && !exported
}

// Placeholder implements dyld.System.
func (s *System) Placeholder(library, symbol string) mem.Addr {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.placeholder(origin{library, false}, symbol)
}
