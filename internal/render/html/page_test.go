package html_test

import (
	"bytes"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/demo"
	"github.com/premain-go/premain/internal/fixture"
)

func pageOf(t *testing.T, options premain.Options, paths ...string) []byte {
	t.Helper()
	_, page, err := premain.LaunchHTML(t.Context(), paths, options)
	must(t, err)
	return page
}

func demoPage(t *testing.T) []byte {
	t.Helper()
	return pageOf(t, premain.Options{FS: demo.Files()}, demo.App)
}

func TestInBrowser(t *testing.T) {
	b := startBrowser(t)
	if *screenshot != "" {
		takeScreenshot(t, b)
	}
	for name, test := range map[string]func(*testing.T, browser){
		"sections": testSections, "keyboard": testKeyboard, "theme": testTheme, "narrow": testNarrow, "launches": testLaunches,
		"names": testNamesStayText, "policy": testPolicy, "many": testManyClasses,
		"effects": testEveryEffect, "chain": testChainAndCrash, "corpus": testRealFrameworks,
	} {
		t.Run(name, func(t *testing.T) { test(t, b) })
	}
}

func testSections(t *testing.T, b browser) {
	tab := b.open(t, demoPage(t))
	tab.shows("h1", "Demo.app")
	tab.shows("section", "Findings", "duplicate-class", "Reachability", "Fix:")
	tab.shows("#images", "Widgets", "Analytics")
	tab.shows("#unchecked", "System libraries")

	tab.do(chromedp.Focus(chromedp.CSS(`#graph [aria-label^="Analytics"]`)))
	tab.expect(`[...document.querySelectorAll("#graph .name.lit")].some((name) => name.textContent === "UIKit")`)

	tab.click("#images th:nth-child(3) button")
	tab.shows("#images tbody tr", "Analytics")

	tab.click(".headings button:last-child")
	tab.shows(".step", "+[UIViewController(Tracking) load]", "1 swizzle")

	// From the strip to an initializer's effects, and on to a class that it realized.
	tab.click(`.strip [title^="+[Tracker load]"]`)
	tab.shows(".step[open]", "Realized", "EventQueue")
	tab.click(".step[open] .chips button")
	tab.shows("#class-detail", "@interface EventQueue : NSObject", "by a message from +[Tracker load]")

	tab.shows("#swizzles summary", "-[UIViewController viewDidAppear:]")
	tab.shows(".chain li:first-child", "tracking_viewDidAppear:", "Analytics")
	tab.shows(".chain li:last-child", "UIKit, the original")
}

func testKeyboard(t *testing.T, b browser) {
	tab := b.open(t, demoPage(t))
	tab.search("card")
	tab.shows("#classes [role=status]", "2 classes")
	tab.shows("#class-detail", "@interface Card : NSObject", "because its subclass ProductCard was")
	tab.press(kb.ArrowDown)
	tab.shows("#class-detail", "@interface ProductCard : Card", "@property double price;", "non-lazy", "slid by 16 bytes")
	// Enter goes into the class, whose first link is its superclass.
	tab.press(kb.Enter, kb.Tab, kb.Enter)
	tab.shows("#class-detail h3", "Card")
	tab.press(kb.Enter)
	tab.search("cart")
	tab.shows("#class-detail", "@interface Cart", "stays lazy")
	tab.press(kb.Tab, kb.ArrowDown)
	tab.shows("#class-detail", "No class matches")
	tab.press(kb.ArrowDown)
	tab.shows("#class-detail", "@interface Cart")
	tab.search("zz")
	tab.shows("#class-detail", "No class matches")
	// A system class is listed for its categories.
	tab.press(kb.Enter)
	tab.search("uicolor")
	tab.shows("#class-detail", "@interface UIColor (Overlay)", "colorWithHex:", "category-collision")
}

func testTheme(t *testing.T, b browser) {
	const dark = `parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 128`
	tab := b.open(t, demoPage(t))
	for _, scheme := range []string{"dark", "light"} {
		tab.prefer(scheme)
		tab.expect(fmt.Sprintf("(%s) === %t", dark, scheme == "dark"))
	}
	tab.click("#theme")
	tab.expect(dark)
	tab.click("#theme")
	tab.expect("!(" + dark + ")")
}

func testNarrow(t *testing.T, b browser) {
	tab := b.open(t, demoPage(t))
	tab.do(chromedp.EmulateViewport(360, 700))
	tab.click(".step summary")
	tab.shows(".step[open]", "Outcome")
	tab.expect(`innerWidth === 360 && document.documentElement.scrollWidth === 360`)
}

// classes is a program that has classes of these names, each with +load.
func classes(names ...string) string {
	source := "#import <objc/NSObject.h>\nint main(void) { return 0; }\n"
	for i, name := range names {
		source += fmt.Sprintf(`__attribute__((objc_runtime_name(%q))) @interface C%d : NSObject
@end
@implementation C%[2]d
+ (void)load {}
@end
`, name, i)
	}
	return source
}

func testLaunches(t *testing.T, b browser) {
	build := fixture.New(t, fixture.Target{Platform: "ios"})
	build.Executable("Shop.app/Shop", classes("Basket"))
	gone := build.Dylib("Gone", "int gone;")
	build.Executable("Shop.app/PlugIns/Share.appex/Share", classes("Sheet"), gone)
	tab := b.open(t, pageOf(t, premain.Options{}, build.Dir+"/Shop.app"))
	tab.shows("#class-detail", "@interface Basket")
	tab.shows("#launch", "Share.appex (1 error)")
	tab.do(chromedp.Focus(chromedp.CSS("#launch")))
	tab.press(kb.ArrowDown)
	tab.shows("h1", "Share.appex")
	tab.shows("#findings", "missing-library")
	tab.expect(`document.querySelector('#graph .error[aria-label^="Gone"]')`)
	tab.shows("#class-detail", "@interface Sheet")
	tab.click(".others button")
	tab.shows(".others .error", "1 error")
	tab.shows("#class-detail", "@interface Basket")
}

func testNamesStayText(t *testing.T, b browser) {
	names := []string{`</script><img src=x>`, `"><b id=x>&amp;<!--`, "__proto__", "Größe日本語"}
	build := fixture.New(t, fixture.Target{})
	source := classes(append(names, "Turned\u202eabc")...)
	app := build.Executable("<img src=x>&lt;", source, build.Dylib("<b id=x>", source))
	tab := b.open(t, pageOf(t, premain.Options{}, app))
	tab.expect(`document.title === "<img src=x>&lt; before main"`)
	tab.shows("#findings", "duplicate-class", "<b id=x>", names[0])
	for _, name := range append(names, `Turned\u202eabc`) {
		tab.shows("#initializers", "+["+name+" load]")
	}
	for _, name := range names[:3] {
		tab.search(name)
		tab.shows("#class-detail h3", name)
		tab.shows("#class-detail pre", "@interface")
		tab.press(kb.Enter)
	}
	tab.expect(`!document.querySelector("img, #x")`)
}

// Even code that got into the page could reach nothing.
func testPolicy(t *testing.T, b browser) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	tab := b.open(t, append(demoPage(t), `<script>window.ran = true</script><img src="`+server.URL+`">`...))
	tab.expect(`document.querySelector("img")?.complete && !window.ran`)
	refused, err := chromedp.Run(tab.ctx, chromedp.Evaluate[bool](
		fmt.Sprintf(`fetch(%q, {mode: "no-cors"}).then(() => false, () => true)`, server.URL), chromedp.EvalAwaitPromise))
	must(t, err)
	if !refused || requests.Load() > 0 {
		t.Errorf("the server got %d requests", requests.Load())
	}
	tab.close()
	if troubles := strings.Join(tab.takeTroubles(), "\n"); !strings.Contains(troubles, "Content Security Policy") {
		t.Errorf("the browser did not tell of its refusals:\n%s", troubles)
	}
}

func manyClasses(t *testing.T, n int) string {
	var source strings.Builder
	source.WriteString(classes())
	for i := range n {
		fmt.Fprintf(&source, "@interface Item%05d : NSObject\n@end\n@implementation Item%05[1]d\n@end\n", i)
	}
	return fixture.New(t, fixture.Target{}).Executable("Many", source.String())
}

func testManyClasses(t *testing.T, b browser) {
	app := manyClasses(t, 20_000)
	page := pageOf(t, premain.Options{}, app)
	if !bytes.Equal(page, pageOf(t, premain.Options{}, app)) {
		t.Error("the same input gave another page")
	}
	tab := b.open(t, page)
	tab.shows("#classes [role=status]", "20,000 classes")
	// It stays responsive because the document does not grow with the list.
	tab.expect(`document.querySelectorAll("body *").length < 1000`)
	tab.expect(`document.querySelector(".viewport").scrollTop = 1e7`)
	tab.click("#class-19999")
	tab.shows("#class-detail", "@interface Item19999 ")
	tab.search("1234")
	tab.shows("#classes [role=status]", "12 classes")
	tab.press("5")
	tab.shows("#class-detail", "@interface Item12345 ")
}

var screenshot = flag.String("screenshot", "", "write a picture of the demo's page to this PNG `file`")

func takeScreenshot(t *testing.T, b browser) {
	tab := b.open(t, demoPage(t))
	tab.prefer("light")
	height, err := chromedp.Run(tab.ctx, chromedp.Evaluate[int64](`Math.round(document.getElementById("swizzles").getBoundingClientRect().bottom)`))
	must(t, err)
	tab.do(chromedp.EmulateViewport(1120, height+24))
	picture, err := chromedp.Run(tab.ctx, chromedp.CaptureScreenshot())
	must(t, err)
	must(t, os.WriteFile(*screenshot, picture, 0o666))
}
