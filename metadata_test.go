package premain_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/fixture"
)

// metadata declares the runtime's structures in C, for what clang cannot emit.
const metadata = `
#include <stdint.h>
struct methods { uint32_t size, count; const char *name, *types; void (*imp)(void); };
struct ro { uint32_t flags, start, size; void *layout; const char *name; struct methods *methods; void *rest[4]; void (*initializer)(void); };
struct class { void *isa, *super, *cache, *unused; char *data; uint32_t swiftFlags; };
struct category { const char *name; void *class; struct methods *instanceMethods, *classMethods; void *rest[3]; };
extern char root __asm__("_OBJC_CLASS_$_NSObject"), rootMeta __asm__("_OBJC_METACLASS_$_NSObject");

static void code(void) {}
#define METHOD(name) (&(struct methods){24, 1, name, "v16@0:8", code})
#define LIST(list, ...) __attribute__((used, section("__DATA," #list ",regular,no_dead_strip"))) static void *list[] = {__VA_ARGS__};
#define CLASS(id, name, super, bits, roFlags, swiftFlags, classMethods) \
	static struct ro id##RO = {roFlags, 8, 8, 0, name, .initializer = code}, id##MetaRO = {1, 40, 40, 0, name, classMethods}; \
	static struct class id##Meta = {&rootMeta, &rootMeta, .data = (char *)&id##MetaRO}; \
	static struct class id = {&id##Meta, super, 0, 0, (char *)&id##RO + bits, swiftFlags};
enum { preStable = 1, stable = 2, hasInitializer = 1 << 6 };
__attribute__((used, section("__DATA,__objc_imageinfo"))) static uint32_t info[] = {0, 0x740};
int main(void) {}
`

func withMetadata(b *fixture.Builder, source string) string {
	return b.Build(fixture.Image{Name: "main", Language: "c", Source: metadata + source})
}

// Swift sets the low bits of the data pointer. Without its runtime, such a class
// is realized in place.
func TestSwiftClasses(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		program := withMetadata(b, `
			CLASS(model, "_TtC4Shop5Model", &root, stable, hasInitializer, 0, 0)
			CLASS(child, "Child", &model, 0, 0, 0, METHOD("load"))
			CLASS(old, "_TtC4Shop3Old", &root, preStable, 0, 1, 0)
			CLASS(lazy, "_TtC4Shop4Lazy", &root, stable, hasInitializer, 0, 0)
			static struct category onOld = {"Extra", &old, 0, METHOD("load")};
			LIST(__objc_classlist, &model, &child, &old, &lazy)
			LIST(__objc_nlclslist, &child)
			LIST(__objc_catlist, &onOld)
			LIST(__objc_nlcatlist, &onOld)`)
		want := []string{
			"Child non-lazy", "Shop.Model superclass", "assumed", "Shop.Old category-load", "assumed",
			"+[Child load]", "+[Shop.Old(Extra) load]",
		}
		if diff := cmp.Diff(want, loading(t, program)); diff != "" {
			t.Error(diff)
		}
	})
}

// A class with the pre-stable bit, but without the pre-stable flag, is stable Swift
// that was built for older systems. No stable class may get a +load from a category.
func TestCategoryLoadOnStableSwiftIsFatal(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		for _, bits := range []string{"stable", "preStable"} {
			launch, log := launchWithLog(t, withMetadata(b, `
				CLASS(model, "_TtC4Shop5Model", &root, `+bits+`, 0, 0, 0)
				static struct category extra = {"Extra", &model, 0, METHOD("load")};
				LIST(__objc_classlist, &model)
				LIST(__objc_catlist, &extra)
				LIST(__objc_nlcatlist, &extra)`))
			if len(launch.Initializers) > 0 || !strings.Contains(log, "not allowed to have +load methods") {
				t.Errorf("%s: the initializers are %v, and the log is:\n%s", bits, launch.Initializers, log)
			}
			wantError(t, launch, "swift-load", "+[Shop.Model(Extra) load]")
		}
	})
}

func TestCategoryOnClassStubWaits(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		launch, log := launchWithLog(t, withMetadata(b, `
			static struct { long kind; void (*initializer)(void); } stub = {1, code};
			static struct category extra = {"Extra", &stub, METHOD("work")};
			LIST(__objc_stublist, &stub)
			LIST(__objc_catlist2, &extra)`))
		if totals := launch.Totals; totals.Categories != 1 || totals.Classes != 0 || totals.Realized != 0 {
			t.Errorf("the totals are %+v", totals)
		}
		if !strings.Contains(log, "Adding unattached category (Extra)") || strings.Contains(log, "Attaching category (Extra)") {
			t.Errorf("the log is:\n%s", log)
		}
	})
}

func TestSuperclassCycleDoesNotStopTheRest(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		launch, _ := launchWithLog(t, withMetadata(b, `
			static struct class egg;
			CLASS(hen, "Hen", &egg, 0, 0, 0, METHOD("load"))
			CLASS(egg, "Egg", &hen, 0, 0, 0, 0)
			CLASS(sound, "Sound", &root, 0, 0, 0, METHOD("load"))
			LIST(__objc_classlist, &hen, &egg, &sound)
			LIST(__objc_nlclslist, &hen, &sound)`))
		if len(launch.Initializers) != 1 || launch.Initializers[0].Name != "+[Sound load]" {
			t.Errorf("the initializers are %v", launch.Initializers)
		}
		wantError(t, launch, "malformed-image", "cycle")
	})
}

func TestWhatAbortsTheRuntimeIsAnError(t *testing.T) {
	const sound = `CLASS(sound, "Sound", &root, 0, 0, 0, 0) `
	for name, c := range map[string]struct{ source, rule, says string }{
		"class pointer":    {`LIST(__objc_classlist, (void *)16)`, "malformed-image", "entry 0 of __objc_classlist"},
		"category pointer": {`LIST(__objc_catlist, (void *)16)`, "malformed-image", "entry 0 of __objc_catlist"},
		"protocol pointer": {`LIST(__objc_protolist, (void *)16)`, "malformed-image", "entry 0 of __objc_protolist"},
		"selector":         {`LIST(__objc_selrefs, (void *)16)`, "malformed-image", "entry 0 of __objc_selrefs"},
		"endless selector": {
			`static char name[20000] = {[0 ... 19998] = 'a'}; LIST(__objc_selrefs, name)`, "malformed-image", "over the limit of 16384 bytes",
		},
		"one category over and over": {
			sound + `static struct { unsigned size, count; char *entries[300]; } many = {24, 100, {[0 ... 299] = "m"}};
			static struct category extra = {"Extra", &sound, (void *)&many};
			LIST(__objc_classlist, &sound) LIST(__objc_catlist, [0 ... 199] = &extra)`, "malformed-image", "more methods than the image has room for",
		},
		"own superclass": {
			`static struct class loop; CLASS(loop, "Loop", &loop, 0, 0, 0, 0) LIST(__objc_classlist, &loop)`, "malformed-image", "cycle",
		},
		"method count of a lazy class": {
			`CLASS(lazy, "Lazy", &root, 0, 0, 0, (&(struct methods){24, 1 << 30})) LIST(__objc_classlist, &lazy)`, "malformed-image", "the class Lazy",
		},
		"method name of a category": {
			sound + `static struct category extra = {"Extra", &sound, METHOD((char *)16)}; LIST(__objc_classlist, &sound) LIST(__objc_catlist, &extra)`,
			"malformed-image", "a category",
		},
		"superclass that a root library lacks": {
			`CLASS(heir, "Heir", (void *)0xbad4007, 0, 0, 0, 0) LIST(__objc_classlist, &heir)`, "malformed-image", "Superclass of Heir in main",
		},
		"non-lazy Swift class": {
			`CLASS(model, "_TtC4Shop5Model", &root, stable, hasInitializer, 0, 0) LIST(__objc_classlist, &model) LIST(__objc_nlclslist, &model)`,
			"malformed-image", "not allowed to be non-lazy",
		},
		"load on a stub": {
			`static struct { long kind; void (*initializer)(void); } stub = {1, code};
			static struct category extra = {"Extra", &stub, 0, METHOD("load")};
			LIST(__objc_catlist2, &extra) LIST(__objc_nlcatlist, &extra)`, "swift-load", "(Extra) load]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			launch, _ := launchWithLog(t, withMetadata(fixture.New(t, fixture.Target{}), c.source))
			wantError(t, launch, c.rule, c.says)
		})
	}
}

// wantError asserts that a launch has one finding, which is an error.
func wantError(t *testing.T, launch *premain.LaunchReport, rule, says string) {
	t.Helper()
	if f := launch.Findings; len(f) != 1 || f[0].Severity != premain.Error || f[0].Rule != rule || !strings.Contains(f[0].Message, says) {
		t.Errorf("want one %s error that says %q, got %+v", rule, says, f)
	}
}

func launchWithLog(t *testing.T, path string) (*premain.LaunchReport, string) {
	t.Helper()
	var log strings.Builder
	options := premain.Options{NoExec: true, Env: []string{"OBJC_PRINT_CLASS_SETUP=YES"}, Log: &log}
	return fixture.Must(premain.Launch(t.Context(), []string{path}, options))(t).Launches[0], log.String()
}
