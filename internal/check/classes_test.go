package check_test

import (
	"testing"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/fixture"
)

func TestLibraryLinkedIntoAppAndFramework(t *testing.T) {
	p := newProject(t)
	shared := class("Cache", "NSObject", "{ int size; } - (void)clear {}") + class("Loader", "NSObject", "")
	p.app(shared, p.embed("Kit", shared))
	p.check().finds("warning duplicate-class [Cache Loader] in [Kit App] won by Kit").says("2 classes", "the same methods and ivars")

	p.embed("Kit", class("Cache", "NSObject", "{ int size; } - (void)purge {}")+class("Loader", "NSObject", ""))
	p.check().says("Cache differs: only Kit has -purge; only App has -clear", "The copies of 1 differ")
	p.embed("Kit", class("Cache", "NSObject", "{ long size; } - (void)clear {}"))
	p.check().says("Cache differs: the types", "The copies differ")

	common := p.embed("Common", shared)
	p.app(uses("Cache"), p.embed("Kit", uses("Cache"), common), common)
	p.check().finds()
}

func TestPluginsThatEachBundleAClass(t *testing.T) {
	p := newProject(t)
	twin := prelude + class("Twin", "NSObject", "")
	host, first, second := p.Executable("host", "int main(void) {}"), p.Bundle("a/plugin", twin), p.Bundle("b/plugin", twin)
	p.check(host, first, second).finds("warning duplicate-class [Twin] in [plugin plugin] won by plugin").says("get the copy in a/plugin")
	p.check(host, second, first).says("get the copy in b/plugin")
}

func TestClassWithASystemName(t *testing.T) {
	p := newProject(t)
	p.app(class("UICalendarView", "NSObject", ""), p.Stub(uiKit))
	p.check().finds("warning duplicate-class [UICalendarView] in [UIKit App] won by UIKit").says("The system's wins", "--sysroot")
	p.options.OSVersion = "15.0"
	p.check().finds()

	p.app(class("ABCCalendarView", "NSObject", ""), p.Stub(uiKit))
	p.options.OSVersion = ""
	p.check().finds()

	// The runtime's own classes are known on every platform.
	mac := p.with(func(target *fixture.Target) { target.Platform, target.Version = "macos", "13.0" })
	mac.check(mac.Executable("tool", "__attribute__((objc_root_class)) @interface NSObject @end @implementation NSObject @end int main(void) {}")).
		finds("warning duplicate-class [NSObject] in [libobjc.A.dylib tool] won by libobjc.A.dylib").says("covers iOS and not macOS")
}

func TestCategoriesInTwoImages(t *testing.T) {
	p := newProject(t)
	system, view := p.Stub(uiKit, classSymbols("UIView")...), declare("UIView", "NSObject")
	a := p.embed("A", view+category("UIView", "Size", "- (double)width { return 0; } - (void)shake {} + (void)load {} + (void)tint {}"), system)
	b := p.embed("B", view+category("UIView", "Frame", "- (int)width { return 0; } - (void)shake {} + (void)load {} - (void)tint {}"), system)
	p.app("", a, b)
	p.check().finds("warning category-collision [-[UIView shake] -[UIView width]] in [A B] won by A").
		says("-[UIView(Size) shake] in A wins over -[UIView(Frame) shake] in B", "the types differ: d16@0:8 and i16@0:8")
	report, err := premain.Launch(t.Context(), []string{p.Dir + "/App.app"}, p.options)
	p.must(err)
	if got := report.Launches[0].Findings[0].Winning["-[UIView shake]"]; got != "-[UIView(Size) shake]" {
		t.Errorf("the winning method is %q", got)
	}
	p.app("", b, a)
	p.check().finds("warning category-collision [-[UIView shake] -[UIView width]] in [B A] won by B")

	p.embed("B", view+category("UIView", "Frame", "- (int)abc_width { return 0; } - (void)abc_shake {} + (void)load {}"), system)
	p.check().finds()
}

func TestCategoriesInOneImage(t *testing.T) {
	p := newProject(t)
	cart := class("Cart", "NSObject", "- (int)own { return 0; }")
	both := category("Cart", "First", "- (int)total { return 1; }") + category("Cart", "Second", "- (int)total { return 2; }")
	const collision = "warning category-collision [-[Cart total]] in [App] won by App"
	// The runtime puts the later category first, and ld64.lld's merged list the earlier.
	const later, earlier = "-[Cart(Second) total] wins over -[Cart(First) total]", "-[Cart(First) total] wins over -[Cart(Second) total]"
	for _, link := range [][]string{{later}, {earlier, fixture.CategoryMerging}, {earlier, fixture.CategoryMerging, fixture.RelativeMethodLists}} {
		winner, flags := link[0], link[1:]
		p.app(cart+both+category("Cart", "Third", "- (int)own { return 3; }"), flags...)
		p.check().finds(collision, "warning category-override [-[Cart own]] in [App] won by App").
			says(winner, "-[Cart(Third) own] replaces")
		p.app(cart+category("Cart", "First", "- (int)total { return 1; }")+category("Cart", "Second", "- (int)sum { return 2; }"), flags...)
		p.check().finds()
	}
	p.app(cart+both, fixture.CategoryMerging, "-x")
	p.check().finds(collision).says("twice in a list that the linker merged")

	// The categories of a class in another image are merged into one.
	p.app(declare("Cart", "NSObject")+both, p.embed("Kit", cart), fixture.CategoryMerging)
	p.check().finds(collision).says(earlier)
}

func TestCategoryReplacesOwnMethod(t *testing.T) {
	p := newProject(t)
	library := p.embed("Kit", class("Cart", "NSObject", "- (int)total { return 0; } + (void)initialize {} + (void)load {}")+class("Plain", "NSObject", ""))
	cart := declare("Cart", "NSObject") + declare("Plain", "NSObject")
	p.app(cart+category("Cart", "Tax", "- (long)total { return 1; } + (void)initialize {} + (void)load {}"), library)
	p.check().finds("warning category-override [+[Cart initialize] -[Cart total]] in [App Kit] won by App").says("never runs", "the types differ", "dispatch_once")

	p.app(cart+category("Cart", "Tax", "- (long)abc_total { return 1; } + (void)load {}")+category("Plain", "Setup", "+ (void)initialize {}"), library)
	p.check().finds()
}

func TestCategoryReplacesSystemMethod(t *testing.T) {
	p := newProject(t)
	system, views := p.Stub(uiKit, classSymbols("UIView", "UILabel")...), declare("UIView", "NSObject")+declare("UILabel", "UIView")
	p.app(views+category("NSObject", "Debug", "- (id)description { return 0; }")+
		category("UIView", "Hooks", "- (void)layoutSubviews {} + (void)initialize {} - (BOOL)isHidden { return 0; }")+
		category("UILabel", "Hooks", "- (void)removeFromSuperview {}"), system)
	p.check().finds(
		"warning category-override [+[UIView initialize] -[NSObject description] -[UIView layoutSubviews]] in [App] won by App",
		"note category-override [-[UIView isHidden]] in [App] won by App",
		"note category-override [-[UILabel removeFromSuperview]] in [App] won by App",
	).says("replaces the method of UIKit", "hides -[UIView removeFromSuperview]")

	p.app(views+category("UIView", "Hooks", "- (void)abc_layoutSubviews {} + (void)layoutSubviews {} + (void)load {}"), system)
	p.check().finds()
}

func TestAbsentWeakSuperclass(t *testing.T) {
	p := newProject(t)
	base := class("Base", "NSObject", "")
	p.app("__attribute__((weak_import)) "+declare("Base", "NSObject")+declare("Child", "Base")+class("Grandchild", "Child", "")+
		"@implementation Child + (void)load {} @end\n"+category("Child", "Extra", "- (void)work {}")+class("Sound", "NSObject", ""),
		"-weak_library", p.framework("build/", "Kit", base))
	p.check().finds("warning missing-superclass [Child Grandchild] in [App]").
		says("The superclass Base of Kit", "Child in App loses +load and the category Extra", "Embed a version of Kit")

	p.embed("Kit", base)
	p.check().finds()
}

// swiftClass is laid out as Swift does: with a tag in its data pointer.
func swiftClass(tag string) string {
	return `extern char root __asm__("_OBJC_CLASS_$_NSObject"), rootMeta __asm__("_OBJC_METACLASS_$_NSObject");
	struct ro { unsigned flags, start, size; void *layout; const char *name; void *rest[5]; };
	struct class { void *isa, *super, *cache, *unused; char *data; long swiftFlags; };
	static struct ro ro = {0, 8, 8, 0, "_TtC4Shop5Model"}, metaRO = {1, 40, 40, 0, "_TtC4Shop5Model"};
	static struct class meta = {&rootMeta, &rootMeta, .data = (char *)&metaRO};
	struct class model __asm__("_OBJC_CLASS_$_Model") = {&meta, &root, .data = (char *)&ro + ` + tag + `};
	__attribute__((used, section("__DATA,__objc_classlist,regular,no_dead_strip"))) static void *list[] = {&model};`
}

func TestLoadOnASwiftClass(t *testing.T) {
	p := newProject(t)
	model := declare("Model", "NSObject")
	library := p.embed("Shop", swiftClass("2"))
	p.app(model+category("Model", "Setup", "+ (void)load {}"), library)
	p.check().finds("error swift-load [Shop.Model] in [App]").says("+[Shop.Model(Setup) load]", "aborts")

	p.embed("Shop", swiftClass("0"))
	p.check().finds()

	p.app(model+category("Model", "Setup", "+ (void)setUp {}")+class("Starter", "NSObject", "+ (void)load {}"), p.embed("Shop", swiftClass("2")))
	p.check().finds()
}

const stubDeclaration = "__attribute__((objc_class_stub, objc_subclassing_restricted)) @interface Resilient : NSObject @end\n"

func TestCategoriesOnAClassStub(t *testing.T) {
	p := newProject(t)
	library := p.embed("Shop", `struct { long kind; void *initializer; } stub __asm__("_OBJC_CLASS_$_Resilient") = {1};`)
	p.app(stubDeclaration+category("Resilient", "A", "- (void)work {}")+category("Resilient", "B", "- (void)work {}"), library)
	p.check().finds("warning category-collision [-[Resilient work]] in [App] won by App")
}

func TestDamagedMethodsOfALazyClass(t *testing.T) {
	p := newProject(t)
	p.app("", p.embed("Shop", swiftClass("0")+`
		static struct ro badRO = {0, 8, 8, 0, "Broken", {(void *)8}};
		static struct class bad = {&meta, &root, .data = (char *)&badRO};
		__attribute__((used, section("__DATA,__objc_classlist,regular,no_dead_strip"))) static void *more[] = {&bad, (void *)16};`))
	p.check().finds("error malformed-image [Shop] in [Shop]").says("the class Broken: it leads to memory that cannot be read", "of __objc_classlist")
}
