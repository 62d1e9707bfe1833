package check_test

import "testing"

const (
	tools     = "@interface NSObject (Tools) - (void)tool; @end\n"
	sendsTool = tools + "void work(id x) { [x tool]; }\n"
)

func toolsCategory() string { return tools + category("NSObject", "Tools", "- (void)tool {}") }

func TestMemberWithOnlyCategories(t *testing.T) {
	p := newProject(t)
	library := p.archive("libKit.a", "Tools.o", toolsCategory(), "Stub.o", stubDeclaration+category("Resilient", "More", "- (void)more {}"),
		"Cart.o", class("Cart", "NSObject", "")+category("NSObject", "Cart", "- (void)cart {}"), "lto.o", "int a;")
	p.check(library).finds("note needs-objc-flag [Stub.o Tools.o] in [libKit.a]").says("Tools.o: -[NSObject tool]", "Add -ObjC", "not checked: lto.o in libKit.a")
	p.check(p.Object("Tools.o", prelude+toolsCategory())).finds()
}

func TestProgramSendsADroppedSelector(t *testing.T) {
	p := newProject(t)
	library := p.archive("libKit.a", "Tools.o", toolsCategory(), "Cart.o", class("Cart", "NSObject", ""))
	cart, added := p.Dir+"/objects/Cart.o", p.Dir+"/objects/Tools.o"
	p.check(p.app(sendsTool, cart), library).finds("warning needs-objc-flag [Tools.o] in [libKit.a App]").says("App sends -[NSObject tool]")
	p.check(p.app(sendsTool+class("Other", "NSObject", "- (void)tool {}"), cart), library).finds("note needs-objc-flag [Tools.o] in [libKit.a]")

	// This is what the linker loads with -ObjC.
	p.check(p.app(sendsTool, cart, added), library).finds()
}

func TestMemberWhoseSymbolIsNotUsed(t *testing.T) {
	p := newProject(t)
	library := p.archive("libKit.a", "Tools.o", toolsCategory()+"int toolsVersion = 1;")
	p.check(library).finds()
	p.check(p.app(""), library).finds()
	p.check(p.app(sendsTool), library).finds("warning needs-objc-flag [Tools.o] in [libKit.a App]")
}

func TestBlanketFlagWouldDuplicate(t *testing.T) {
	p := newProject(t)
	json := class("JSON", "NSObject", "")
	p.check(p.archive("libA.a", "Tools.o", toolsCategory(), "JSON.o", json), p.archive("libB.a", "Vendored.o", json)).finds(
		"warning duplicate-class [JSON] in [libA.a libB.a] won by libA.a",
		"note needs-objc-flag [Tools.o] in [libA.a]",
	).says("-ObjC would duplicate _OBJC_CLASS_$_JSON: libA.a(JSON.o) and libB.a(Vendored.o)", "-force_load")
}

// A static library becomes part of the executable, wherever it is named.
func TestStaticAgainstDynamic(t *testing.T) {
	p := newProject(t)
	source := class("Twin", "NSObject", "") + toolsCategory()
	static, dynamic := p.archive("libKit.a", "Twin.o", source), p.framework("", "Shared", source)
	for _, paths := range [][]string{{static, dynamic}, {dynamic, static}} {
		p.check(paths...).finds(
			"warning duplicate-class [Twin] in [Shared libKit.a] won by Shared",
			"warning category-collision [-[NSObject tool]] in [libKit.a Shared] won by libKit.a")
	}
}

func TestSelectorThatASystemClassHasToo(t *testing.T) {
	p := newProject(t)
	const method = "- (double)timeIntervalSince1970"
	library := p.archive("libKit.a", "Dates.o", category("NSObject", "Dates", method+" { return 0; }"))
	sender := p.archive("libClock.a", "Clock.o", "@interface NSDate : NSObject "+method+"; @end\ndouble now(void) { return [[NSDate new] timeIntervalSince1970]; }")
	p.check(library, sender).finds("note needs-objc-flag [Dates.o] in [libKit.a]")
}

// The app has been linked with the archive, by a linker that merges categories.
func TestLibraryThatTheProgramContains(t *testing.T) {
	p := newProject(t)
	p.options.NoExec = false
	const swizzle = `+ (void)load { method_exchangeImplementations(class_getInstanceMethod(self, @selector(self)), class_getInstanceMethod(self, @selector(my_self))); }
		- (id)my_self { return self; }`
	library := p.archive("libKit.a", "Kit.o", "#import <objc/runtime.h>\n"+class("Cart", "NSObject", "")+category("Cart", "Tax", "- (void)tax {}")+
		category("NSObject", "A", "- (void)a {}")+category("NSObject", "B", "- (void)b {}")+category("NSObject", "Hook", swizzle))
	p.check(p.app("", p.Dir+"/objects/Kit.o", "-objc_category_merging"), library).finds()
	p.check(p.app(class("Cart", "NSObject", "")), p.archive("libKit.a", "Kit.o", class("Cart", "NSObject", "- (void)pay {}"))).finds(
		"warning duplicate-class [Cart] in [App libKit.a] won by App")
}
