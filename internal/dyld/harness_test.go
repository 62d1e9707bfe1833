package dyld_test

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/macho/machotest"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/index"
)

// system has two built-in libraries with one symbol, and placeholders for all else.
type system struct{ platform macho.Platform }

const builtinPuts, placeholder mem.Addr = 0x1000, 0x2000

func (system) Builtins() ([]dyld.Builtin, error) {
	return []dyld.Builtin{{InstallName: "/usr/lib/libSystem.B.dylib"}, {InstallName: "/usr/lib/libobjc.A.dylib"}}, nil
}

func (s system) Library(name string) (macho.Version, bool) {
	since, _ := index.For(s.platform).LibrarySince(name)
	return since, true
}

func (s system) Resolve(_, symbol string, _ bool) (dyld.SystemSymbol, bool) {
	if found, ok := s.Lookup(symbol); ok {
		return found, true
	}
	return dyld.SystemSymbol{Addr: placeholder, Placeholder: true}, true
}

func (system) Lookup(symbol string) (dyld.SystemSymbol, bool) {
	return dyld.SystemSymbol{Addr: builtinPuts, Library: "/usr/lib/libSystem.B.dylib"}, symbol == "_puts"
}

func (system) Placeholder(string, string) mem.Addr { return placeholder }

// launched is a launch in which no guest code runs, and what it announced.
type launched struct {
	*dyld.Loader
	t      *testing.T
	thread *cpu.Thread
	err    error
	// calls is the initializers and the runtime's callbacks, and faults the events.
	calls, faults []string
	missing       []event.MissingLibrary
}

func launch(t *testing.T, config dyld.Config, paths ...string) *launched {
	t.Helper()
	inputs, err := bundle.Open(t.Context(), paths, bundle.Options{Unconfined: !config.KeepGoing})
	must(t, err)
	space, err := mem.New(mem.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, space.Close()); must(t, inputs.Close()) })
	config.Machine, err = cpu.NewMachine(space, cpu.NewABI(cpu.ARM64), nil, nil)
	must(t, err)
	l := &launched{t: t}
	l.thread, err = config.Machine.NewThread(cpu.ThreadStackSize)
	must(t, err)

	config.Plan, config.System, config.Events = inputs.Plans[0], system{inputs.Plans[0].Platform}, l.observe()
	config.RunInitializer = func(_ *cpu.Thread, init event.Initializer, _ ...uint64) error {
		return l.called("", l.ImageAt(init.Addr))
	}
	config.InitSystem = func(thread *cpu.Thread) error {
		return l.RegisterRuntime(thread, dyld.Runtime{
			Mapped:   func(_ *cpu.Thread, images []*dyld.Image) error { return l.called("mapped:", images...) },
			Init:     func(_ *cpu.Thread, images []*dyld.Image) error { return l.called("load:", images...) },
			Unmapped: func(_ *cpu.Thread, image *dyld.Image) error { return l.called("unmapped:", image) },
		})
	}
	l.Loader = dyld.New(config)
	l.err = l.Launch(l.thread)
	return l
}

func run(t *testing.T, program string, env ...string) *launched {
	t.Helper()
	l := launch(t, dyld.Config{Env: env}, program)
	must(t, l.err)
	return l
}

func check(t *testing.T, paths ...string) *launched {
	t.Helper()
	l := launch(t, dyld.Config{KeepGoing: true}, paths...)
	must(t, l.err)
	return l
}

func (l *launched) observe() *event.Loader {
	e := new(event.Loader)
	note := func(format string, args ...any) { l.faults = append(l.faults, fmt.Sprintf(format, args...)) }
	e.MissingLibrary.Observe(func(m event.MissingLibrary) {
		refused, _ := m.Refused()
		l.missing = append(l.missing, m)
		note("library:%s:%s", path.Base(m.Path), refused.Refusal)
	})
	e.NewerLibrary.Observe(func(m event.MissingLibrary) { note("newer:%s:%v", path.Base(m.Path), m.Since) })
	e.MissingSymbol.Observe(func(m event.MissingSymbol) { note("symbol:%s:%s", m.Symbol, m.Provider.Name) })
	e.UncheckedSymbol.Observe(func(m event.MissingSymbol) { note("unchecked:%s", m.Symbol) })
	e.Malformed.Observe(func(m event.MalformedImage) { note("%s:%v", m.Flaw, m.Fatal) })
	e.Encrypted.Observe(func(m event.EncryptedImage) { note("encrypted:%s", m.Image.Name) })
	return e
}

func (l *launched) called(what string, images ...*dyld.Image) error {
	if list := names(images); len(list) > 0 {
		l.calls = append(l.calls, what+strings.Join(list, ","))
	}
	return nil
}

func names(images []*dyld.Image) (list []string) {
	for _, image := range images {
		if image.File != nil {
			list = append(list, image.Name)
		}
	}
	return list
}

func (l *launched) open(name string, mode dyld.Mode) *dyld.Image {
	l.t.Helper()
	image, err := l.Open(l.thread, "@executable_path/"+name, mode, nil)
	must(l.t, err)
	return image
}

// pointer reads an exported variable of the program or its libraries.
func (l *launched) pointer(variable string) mem.Addr {
	l.t.Helper()
	addr, found, err := l.Lookup(l.thread, dyld.Everywhere, nil, "_"+variable, nil)
	if !found {
		l.t.Fatalf("no %s: %v", variable, err)
	}
	return l.thread.Mem.Ptr(addr)
}

// wantTarget checks what a pointer variable was bound to, as "image:symbol".
func (l *launched) wantTarget(variable, target string) {
	l.t.Helper()
	s := l.Symbolize(l.pointer(variable))
	if s.Image == nil || s.Image.Name+":"+s.Name != target {
		l.t.Errorf("%s is %v (%s), want %s", variable, l.pointer(variable), s.Name, target)
	}
}

func (l *launched) wantFailure(parts ...string) {
	l.t.Helper()
	for _, part := range parts {
		if l.err == nil || !strings.Contains(l.err.Error(), part) {
			l.t.Errorf("the error is %v, want %q in it", l.err, part)
		}
	}
}

func want(t *testing.T, got []string, words string) {
	t.Helper()
	if diff := cmp.Diff(words, strings.Join(got, " ")); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const (
	constructor = `extern int puts(const char *); __attribute__((constructor)) static void start(void) { puts(""); }`
	loadMethod  = `__attribute__((objc_root_class)) @interface C @end @implementation C + (void)load {} @end `
	emptyMain   = ` int main(void) { return 0; }`
)

func roomy(flags ...string) []string { return append(flags, "-headerpad", "0x400") }

func edit(t *testing.T, file string, edits ...machotest.Edit) {
	t.Helper()
	must(t, machotest.RewriteFile(file, edits...))
}

func onMac(t *testing.T) *fixture.Builder {
	t.Parallel()
	return fixture.New(t, fixture.Target{})
}

// build compiles as C whatever it can, since the runtime hears of any image
// that was compiled as Objective-C.
func build(b *fixture.Builder, kind fixture.Kind, name, source string, flags []string) string {
	language := "c"
	if strings.Contains(source, "@interface") {
		language = "m"
	}
	return b.Build(fixture.Image{Name: name, Kind: kind, Source: source, Language: language, LinkFlags: flags})
}

func dylib(b *fixture.Builder, name, source string, flags ...string) string {
	return build(b, fixture.Dylib, name, source, flags)
}

func plugIn(b *fixture.Builder, name, source string, flags ...string) string {
	return build(b, fixture.Bundle, name, source, flags)
}

func executable(b *fixture.Builder, name, source string, flags ...string) string {
	return build(b, fixture.Executable, name, source, append([]string{"-rpath", "@executable_path"}, flags...))
}
