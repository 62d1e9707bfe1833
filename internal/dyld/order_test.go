package dyld_test

import (
	"testing"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/macho/machotest"
)

func TestOrder(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		c := dylib(b, "C", constructor, roomy(dylib(b, "E", constructor))...)
		a := dylib(b, "A", loadMethod+constructor, c)
		second := dylib(b, "B", constructor, dylib(b, "D", constructor))
		inserted := dylib(b, "I", constructor, dylib(b, "F", constructor))
		program := executable(b, "main", loadMethod+constructor+emptyMain, roomy(a, second)...)

		l := run(t, program, "DYLD_INSERT_LIBRARIES="+inserted+":"+inserted)
		want(t, names(l.Images()), "I main A B C E D F")
		want(t, l.calls, "mapped:main,A F I E C load:A A D B load:main main")
		if entry, _, err := l.Entry(); err != nil || l.Symbolize(entry).Name != "main" || l.Main().Slide != 0 {
			t.Errorf("entry %v, slide %v: %v", entry, l.Main().Slide, err)
		}

		edit(t, c, machotest.SetDependency("E", macho.DependencyUpward))
		want(t, run(t, program).calls, "mapped:main,A C load:A A D B load:main main E")

		edit(t, program, machotest.SetDependency("/A", macho.DependencyDelayInit))
		l = run(t, program)
		want(t, names(l.Delayed()), "A C E")
		l.calls = nil
		l.open("A", dyld.Lazy)
		want(t, l.calls, "mapped:A C load:A A E")
		want(t, names(l.Images()), "main B D A C E")
	})
}

func TestUnloading(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		plugIn(b, "plug", loadMethod, dylib(b, "plain", "int plain;"), dylib(b, "objc", loadMethod))
		plugIn(b, "broken", "extern int gone; int *p = &gone;", "-U", "_gone", dylib(b, "dep", constructor))
		dylib(b, "tls", "_Thread_local int a = 1, b;")
		l := run(t, executable(b, "main", emptyMain))
		must(t, l.OnAddImage(l.thread, 0, func(_ *cpu.Thread, image *dyld.Image) error { return l.called("add:", image) }))
		must(t, l.OnRemoveImage(l.thread, 0, func(_ *cpu.Thread, image *dyld.Image) error { return l.called("remove:", image) }))

		_, l.err = l.Open(l.thread, "broken", dyld.Now, nil)
		l.wantFailure("symbol not found in flat namespace '_gone'")
		must(t, l.Preflight("plug", nil))
		if l.open("plug", dyld.NoLoad) != nil {
			t.Error("RTLD_NOLOAD loaded a bundle")
		}
		plug := l.open("plug", dyld.Lazy)
		must(t, l.Close(l.thread, l.open("plug", dyld.NoLoad)))
		if _, found, _ := l.Lookup(l.thread, dyld.ImageAndDependencies, plug, "_plain", nil); !found {
			t.Error("a handle does not reach its dependencies")
		}
		must(t, l.Close(l.thread, plug))
		must(t, l.Close(l.thread, l.open("tls", dyld.Lazy)))
		want(t, l.calls, "add:main add:plug add:plain add:objc mapped:plug,objc load:objc load:plug remove:plug remove:plain unmapped:plug add:tls")
		want(t, names(l.Images()), "main objc tls")
	})
}
