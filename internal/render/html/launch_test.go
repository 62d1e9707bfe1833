package html_test

import (
	"fmt"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/corpus"
	"github.com/premain-go/premain/internal/demo"
	"github.com/premain-go/premain/internal/dump"
	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/render/html"
)

// A list that is added to the report's effects must be added to the page too.
func testEveryEffect(t *testing.T, b browser) {
	report, err := premain.Launch(t.Context(), []string{demo.App}, premain.Options{FS: demo.Files()})
	must(t, err)
	var want []string
	for field, value := range reflect.ValueOf(&report.Launches[0].Initializers[0].Effects).Elem().Fields() {
		if value.Kind() == reflect.Slice {
			want = append(want, "<i>"+field.Name+"</i>")
			fixture.Fill(value, want[len(want)-1])
		}
	}
	page, err := html.Page(report, dump.Join())
	must(t, err)
	tab := b.open(t, page)
	tab.click(".step summary")
	tab.shows(".step[open]", want...)
}

func testChainAndCrash(t *testing.T, b browser) {
	const prelude = "#import <objc/NSObject.h>\n#import <objc/runtime.h>\n#include <stdlib.h>\n@interface Door : NSObject\n- (void)open;\n@end\n"
	hook := func(name string) string {
		return fmt.Sprintf(`@implementation Door (%[1]s)
+ (void)load { method_exchangeImplementations(class_getInstanceMethod(self, @selector(open)), class_getInstanceMethod(self, @selector(open%[1]s))); }
- (void)open%[1]s { [self open%[1]s]; }
@end
`, name)
	}
	build := fixture.New(t, fixture.Target{})
	house := build.Dylib("House", prelude+"@implementation Door\n- (void)open {}\n@end")
	bell := build.Dylib("Bell", prelude+hook("Ringing"), house)
	app := build.Executable("App", prelude+hook("Locked")+"__attribute__((constructor)) void giveUp(void) { abort(); }\nint main(void) { return 0; }", bell, house)

	tab := b.open(t, pageOf(t, premain.Options{}, app))
	tab.shows(".hook summary", "-[Door open]", "2 images")
	for i, name := range []string{"-[Door(Locked) openLocked]", "-[Door(Ringing) openRinging]", "-[Door open]"} {
		tab.shows(fmt.Sprintf(".chain li:nth-child(%d)", i+1), name)
	}
	tab.shows("#findings", "load-crash")
	tab.click(".step:has(.crashed) summary")
	tab.shows(".step[open]", "crashed: ", "Backtrace", "giveUp")

	// App links House itself, which Bell implies: that edge shows only on request.
	const edges = `[...document.querySelectorAll("#graph path")].filter((edge) => getComputedStyle(edge).display !== "none").length`
	tab.expect(edges + " === 3")
	tab.do(chromedp.Focus(chromedp.CSS(`#graph [aria-label^="House"]`)))
	tab.expect(edges + " === 4")

	tab = b.open(t, pageOf(t, premain.Options{NoExec: true}, app))
	tab.shows("#initializers", "listed and not run")
	tab.shows("#swizzles", "not known")
}

func testRealFrameworks(t *testing.T, b browser) {
	dir := corpus.Dir(t)
	for path, class := range map[string]string{
		"react-native-jitsi-meet/ios/JitsiMeet.framework": "RCTFont",
		"detox-recorder/DetoxRecorder.framework":          "DTXUIInteractionRecorder",
	} {
		tab := b.open(t, pageOf(t, premain.Options{}, filepath.Join(dir, path)))
		tab.expect(`[...document.querySelectorAll(".step")].filter((step) => (step.open = true)).every((step) => step.textContent.includes("Outcome"))`)
		tab.shows("#swizzles", "the original")
		tab.search(class)
		tab.shows("#class-detail", "@interface "+class+" : NSObject")
		tab.expect(`!/\b(undefined|NaN)\b|\[object /.test(document.querySelector("main").textContent)`)
	}
}
