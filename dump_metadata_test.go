package premain_test

import (
	"bytes"
	"debug/macho"
	"encoding/binary"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/fixture"
)

// wantInOrder checks that the text has these parts, in this order.
func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("no further %q in:\n%s", part, text)
		}
	}
}

// Each offset of a relative method counts from its own field.
func TestDumpOfRelativeMethods(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		program := b.Executable("main", `#import <objc/NSObject.h>
			@interface Small : NSObject @end
			@implementation Small
			- (int)first:(double)x { return 1; }
			- (void)second {}
			@end
			int main(void) {}`, fixture.RelativeMethodLists)
		d := dumpOf(t, program, premain.DumpOptions{Addresses: true})
		wantInOrder(t, headerOf(t, d), "- (int)first:(double)first;", "- (void)second;")
		for _, method := range d.Images[0].Classes[0].Methods {
			if want := addressOf(t, b.Read(program), "-[Small "+method.Name+"]"); method.Address != want {
				t.Errorf("%s is at %#x, want %#x", method.Name, method.Address, want)
			}
		}
	})
}

func addressOf(t *testing.T, data []byte, symbol string) uint64 {
	file, err := macho.NewFile(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return file.Symtab.Syms[slices.IndexFunc(file.Symtab.Syms, func(s macho.Symbol) bool { return s.Name == symbol })].Value
}

// Swift sets the low bits of the data pointer, and extends some classes through stubs.
func TestDumpOfSwift(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		program := withMetadata(b, `
			CLASS(model, "_TtC4Shop5Model", &root, stable, hasInitializer, 0, METHOD("shared"))
			CLASS(inner, "_TtCC4Shop5Model5Inner", &model, preStable, 0, 1, 0)
			struct { long kind; void (*initializer)(void); } stub __asm__("_$s4Shop0A4CartCMs") = {1, code};
			static struct category extra = {"Extra", &stub, METHOD("work")};
			LIST(__objc_classlist, &inner, &model)
			LIST(__objc_stublist, &stub)
			LIST(__objc_catlist2, &extra)`)
		d := dumpOf(t, program, premain.DumpOptions{})
		wantInOrder(t, headerOf(t, d), "1 Swift class stub", "// _TtC4Shop5Model\n@interface Shop.Model : NSObject", "+ (void)shared;",
			"@interface Shop.Model.Inner : Shop.Model", "class stub", "@interface Shop.ShopCart (Extra)", "- (void)work;")
		imports, _ := headerFiles(t, d)
		b.Object("all.o", imports, "-Werror")

		for name, want := range map[string]string{"Model": "Shop.Model", "_TtCC4Shop5Model5Inner": "Shop.Model.Inner", "Shop.ShopCart": "Shop.ShopCart"} {
			e, err := premain.Explain(t.Context(), []string{program}, premain.Options{}, name)
			if err != nil || e.Launches[0].Classes[0].Name != want || !e.Launches[0].Classes[0].Swift {
				t.Errorf("explaining %s: %v, %v", name, e, err)
			}
		}
	})
}

func TestOneBadPointerEndsNoDump(t *testing.T) {
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		program := withMetadata(b, `
			static struct { uint32_t size, count; void *entries[9]; } three =
				{24, 3, {"before", "v16@0:8", code, (void *)16, "v16@0:8", code, "after", "{oops", code}};
			CLASS(entry, "BadEntry", &root, 0, 0, 0, (void *)&three)
			CLASS(list, "BadList", &root, 0, 0, 0, (void *)32)
			CLASS(super, "BadSuper", (void *)48, 0, 0, 0, METHOD("kept"))
			CLASS(sound, "Sound\n\033[31m\\", &root, 0, 0, 0, METHOD("fine"))
			static struct category orphan = {"Orphan", (void *)64, METHOD("work")};
			LIST(__objc_classlist, (void *)8, &entry, &list, &super, &sound)
			LIST(__objc_catlist, &orphan, (void *)8)
			LIST(__objc_protolist, (void *)8)`)
		d := dumpOf(t, program, premain.DumpOptions{})
		image, text := d.Images[0], headerOf(t, d)
		if len(image.Classes) != 5 || len(image.Categories) != 2 || len(image.Protocols) != 1 {
			t.Errorf("entries are lost:\n%s", text)
		}
		wantInOrder(t, text, "// Unreadable protocol", "// Unreadable class, entry 0 of __objc_classlist: bad read",
			"@interface BadEntry", "+ (void)before;", "// + after // types that do not fit: {oops", "// Unreadable: entry 1 of the class methods",
			"@interface BadList", "// Unreadable: the class methods", "@interface BadSuper", "+ (void)kept;", "// Unreadable: the superclass",
			"+ (void)fine;", "(Orphan)", "- (void)work;", "// Unreadable category")
		imports, files := headerFiles(t, d)
		if control := regexp.MustCompile("[\x00-\x09\x0b-\x1f]"); control.MatchString(text + files) {
			t.Errorf("a control character is in:\n%q", text+files)
		}
		b.Object("all.o", imports, "-w")

		for _, name := range []string{"BadEntry", "BadList", "+[BadList alloc]", "BadSuper", "+[BadSuper kept]", "NSObject"} {
			if _, err := premain.Explain(t.Context(), []string{program}, premain.Options{}, name); err != nil {
				t.Errorf("explaining %s: %v", name, err)
			}
		}
	})
}

// A long list is read in pieces. Shared lists must not make a small file fill the memory.
func TestDumpOfLongAndRepetitiveLists(t *testing.T) {
	t.Parallel()
	b := fixture.New(t, fixture.Target{})
	const classes = `
		static struct { uint32_t size, count; struct { const void *name, *types, *imp; } all[METHODS]; } many =
			{24, METHODS, {[0 ... METHODS - 1] = {"work", "v16@0:8", code}}};
		CLASS(same, "Same", &root, 0, 0, 0, (void *)&many)
		CLASS(last, "Last", &root, 0, 0, 0, 0)
		LIST(__objc_classlist, [0 ... 4999] = &same, &last)`
	image := dumpOf(t, withMetadata(b, "#define METHODS 1"+classes), premain.DumpOptions{}).Images[0]
	if n := len(image.Classes); n != 5001 || image.Classes[n-1].Name != "Last" || image.Damage() > 0 {
		t.Errorf("there are %d classes, and %d marks", n, image.Damage())
	}
	image = dumpOf(t, withMetadata(b, "#define METHODS 20000"+classes), premain.DumpOptions{}).Images[0]
	methods := 0
	for _, class := range image.Classes {
		methods += len(class.Methods)
	}
	if methods == 0 || methods > 1_000_000 || image.Damage() == 0 {
		t.Errorf("there are %d methods, and %d marks", methods, image.Damage())
	}
}

// The loader refuses a chain with a bad link, but a dump keeps what the rest gives.
func TestOneBadChainedPointerEndsNoDump(t *testing.T) {
	t.Parallel()
	b := fixture.New(t, fixture.Target{})
	data := b.Read(withMetadata(b, `
		CLASS(lost, "Lost", &root, 0, 0, 0, 0)
		CLASS(sound, "Sound", &root, 0, 0, 0, METHOD("fine"))
		LIST(__objc_classlist, &lost, &sound)`))
	file, err := macho.NewFile(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	const bindToNoImport = 1<<63 | 0xffffff
	slot := data[file.Section("__objc_classlist").Offset:]
	binary.LittleEndian.PutUint64(slot, binary.LittleEndian.Uint64(slot)|bindToNoImport)

	d := dumpOf(t, b.Write("damaged", data), premain.DumpOptions{})
	wantInOrder(t, headerOf(t, d), "// Unreadable class, entry 0", "@interface Sound : NSObject", "+ (void)fine;")
	wantInOrder(t, strings.Join(d.Notes, "\n"), "a device would refuse it", "import is out of range")
}
