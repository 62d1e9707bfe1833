package check_test

import (
	"path/filepath"
	"testing"

	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/macho/machotest"
	"github.com/premain-go/premain/internal/sdk"
)

const kit = "@rpath/Kit.framework/Kit"

func TestLibraryOfALibraryIsNotEmbedded(t *testing.T) {
	p := newProject(t)
	b := p.framework("build/", "B", class("Base", "NSObject", ""))
	a := p.embed("A", declare("Base", "NSObject")+class("Derived", "Base", ""), b)
	p.app("", a)
	p.check().finds("error missing-library [@rpath/B.framework/B] in [App A]").
		says("App → A → B", "tried App.app/Frameworks/B.framework/B (no such file)", "App crashes at launch", "Add B.framework", "Embed & Sign")
	p.check(a).finds("warning missing-library [@rpath/B.framework/B] in [A]").says("was not given")

	p.embed("B", class("Base", "NSObject", ""))
	p.check().finds()
}

func TestWeakLibrary(t *testing.T) {
	p := newProject(t)
	p.app(uses("Cart"), "-weak_library", p.framework("build/", "Kit", class("Cart", "NSObject", "")))
	p.check().finds()

	p.with(func(target *fixture.Target) { target.Platform = "ios-simulator" }).embed("Kit", "")
	p.check().finds("warning wrong-platform [" + kit + "] in [App Kit]").says("The link is weak")
}

func TestExtensionMissesItsAppsFrameworks(t *testing.T) {
	p := newProject(t)
	library := p.embed("Kit", "")
	p.app("", library)
	p.program("App.app/PlugIns/Widget.appex", "", library)
	p.check().finds("error missing-library ["+kit+"] in [Widget]").
		says("it is at App.app/Frameworks/Kit.framework/Kit", "Add @executable_path/../../Frameworks to Runpath Search Paths")

	p.program("App.app/PlugIns/Widget.appex", "", library, "-rpath", "@executable_path/../../Frameworks")
	p.check().finds()

	// Without its app, nothing is known of the app's frameworks.
	p.program("Lone.appex", "", library, "-rpath", "@executable_path/../../Frameworks")
	p.check(filepath.Join(p.Dir, "Lone.appex")).finds().says("not checked: Whether " + kit)
}

func TestAbsoluteInstallName(t *testing.T) {
	p := newProject(t)
	const installed = "/Library/Frameworks/Kit.framework/Kit"
	p.app("", p.embed("Kit", "", "-install_name", installed))
	p.check().finds("error missing-library ["+installed+"] in [App]").says("it is at App.app/Frameworks/Kit.framework/Kit", "DYLIB_INSTALL_NAME_BASE = @rpath")

	p.app("", p.embed("Kit", ""))
	p.check().finds()
}

func TestLetterCaseAndRunPaths(t *testing.T) {
	p := newProject(t)
	p.app("", p.embed("Kit", "", "-install_name", "@rpath/kit.framework/kit"))
	p.check().finds("error missing-library [@rpath/kit.framework/kit] in [App]").says("letter case")

	p.Build(fixture.Image{Name: "App.app/App", Source: "int main(void) {}", LinkFlags: []string{p.embed("Kit", "")}})
	p.check().finds("error missing-library [" + kit + "] in [App]").says("Add @executable_path/Frameworks to")
}

func TestLibraryElsewhereOnAMac(t *testing.T) {
	p := newProject(t).with(func(target *fixture.Target) { target.Platform, target.Version = "macos", "13.0" })
	p.check(p.Executable("a/tool", "int main(void) {}", p.Stub("/opt/homebrew/lib/libz.dylib"))).finds().says("Whether /opt/homebrew/lib/libz.dylib can be loaded")
	// The fallback folders of old SDKs are no reason to doubt.
	p.check(p.Executable("b/tool", "int main(void) {}", p.Stub("@rpath/libz.dylib"))).finds("error missing-library [@rpath/libz.dylib] in [tool]")
}

func TestLibraryElsewhereInASimulator(t *testing.T) {
	p := newProject(t).with(func(target *fixture.Target) { target.Platform = "ios-simulator" })
	p.app("", p.Stub(kit), "-rpath", "/usr/lib/swift", "-rpath", "@executable_path/../../Frameworks")
	p.check().finds("error missing-library [" + kit + "] in [App]")
	p.app("", p.Stub(kit), "-rpath", "/Users/me/DerivedData/PackageFrameworks")
	p.check().finds().says("not checked: Whether " + kit)
}

func TestUnfitLibrary(t *testing.T) {
	p := newProject(t)
	library := p.embed("Kit", "")
	sound := p.Read(library)
	p.app("", library)
	const found = " [" + kit + "] in [App Kit]"

	simulator := p.with(func(target *fixture.Target) { target.Platform = "ios-simulator" })
	simulator.embed("Kit", "")
	p.check().finds("error wrong-platform"+found).says("built for iOS-simulator", "not for iOS", ".xcframework")
	p.check(p.Executable("bare/tool", "int main(void) {}"), library).finds("error wrong-platform [App.app/Frameworks/Kit.framework/Kit] in [tool Kit]")

	intel := simulator.with(func(target *fixture.Target) { target.Arch = "x86_64" }).embed("Kit", "")
	p.check().finds("error wrong-platform" + found).says("has code for x86_64, not for arm64")
	p.Fat(embedded+"Kit.framework/Kit", intel, p.Write("thin", sound))
	p.check().finds()

	p.archive(embedded+"Kit.framework/Kit", "a.o", "int a;")
	p.check().finds("error missing-library" + found).says("is no dynamic library")
	p.Write(embedded+"Kit.framework/Kit", sound[:2000])
	p.check().finds("error malformed-image" + found)
	p.Write(embedded+"Kit.framework/Kit", []byte("version https://git-lfs.github.com/spec/v1\n"))
	p.check().finds("error malformed-image" + found).says("git lfs pull")
}

func TestMissingSymbols(t *testing.T) {
	p := newProject(t)
	newer := class("Old", "NSObject", "") + class("New", "NSObject", "") + `int total __asm__("__ZN4shop5totalE"); void added(void) {}`
	const data = `extern int total __asm__("__ZN4shop5totalE"); int *address = &total;`
	p.app("", p.embed("Client", uses("Old")+uses("New")+data, p.embed("Kit", newer)))
	p.embed("Kit", class("Old", "NSObject", ""))
	p.check().finds("error missing-symbol [_OBJC_CLASS_$_New __ZN4shop5totalE] in [Client Kit]").says("(the class New)", "(shop::total)", "Symbol not found")

	library := p.embed("Kit", newer)
	p.check().finds()

	p.embed("Client", "__attribute__((weak_import)) "+uses("New"), library)
	p.embed("Kit", "")
	p.check().finds()

	p.with(func(target *fixture.Target) { target.Fixups = fixture.Opcodes }).embed("Client", "void added(void); void call(void) { added(); }", p.embed("Kit", newer))
	p.embed("Kit", "")
	p.check().finds("error missing-symbol [_added] in [Client Kit]").says("the first call crashes")
}

func TestStrongImportFromAbsentWeakLibrary(t *testing.T) {
	p := newProject(t)
	p.edit(p.app(uses("Cart"), p.framework("build/", "Kit", class("Cart", "NSObject", ""))), machotest.SetDependency("Kit", macho.DependencyWeak))
	p.check().finds("error missing-symbol [_OBJC_CLASS_$_Cart] in [App]").says("the import is not weak")
}

func TestFlatImport(t *testing.T) {
	p := newProject(t)
	const source = "extern int absent; int *address = &absent;"
	p.app(source, "-U", "_absent")
	p.check().finds("error missing-symbol [_absent] in [App]").says("no loaded image exports")
	p.app(source, "-U", "_absent", p.Stub(uiKit))
	p.check().finds().says("not checked: 1 import that names no library")
}

func TestReexportCycle(t *testing.T) {
	p := newProject(t)
	p.app(uses("Cart"), p.embed("A", class("Cart", "NSObject", "")))
	p.edit(p.embed("A", ""), machotest.AddDependency("@rpath/B.framework/B", macho.DependencyReexport))
	p.edit(p.embed("B", ""), machotest.AddDependency("@rpath/A.framework/A", macho.DependencyReexport))
	p.check().finds("error missing-symbol [_OBJC_CLASS_$_Cart] in [App A]")
}

func TestSysrootDecides(t *testing.T) {
	p := newProject(t)
	const gone, private = "/System/Library/Frameworks/Gone.framework/Gone", "/System/Library/PrivateFrameworks/Phone.framework/Phone"
	p.Write("sdk"+uiKit+".tbd", sdk.Stub{InstallName: uiKit, Symbols: classSymbols("UIView")}.TBD())
	p.Write("sdk"+private+".tbd", sdk.Stub{InstallName: private, Symbols: classSymbols("PhoneNumber")}.TBD())
	p.app(uses("UIView")+uses("UISecret")+class("PhoneNumber", "NSObject", ""), p.Stub(uiKit, classSymbols("UIView", "UISecret")...), p.Stub(gone))
	p.check().finds().says("--sysroot adds private classes")

	p.options.Sysroot = filepath.Join(p.Dir, "sdk")
	p.check().finds(
		"error missing-library ["+gone+"] in [App]",
		"error missing-symbol [_OBJC_CLASS_$_UISecret] in [App UIKit]",
		"warning duplicate-class [PhoneNumber] in [Phone App] won by Phone")
}

func TestTooNewImports(t *testing.T) {
	p := newProject(t)
	const claim = "id objc_claimAutoreleasedReturnValue(id); id claim(id x) { return objc_claimAutoreleasedReturnValue(x); }\n"
	system := p.Stub(uiKit, classSymbols("UICalendarView", "UIView")...)
	library := p.since("16.0").embed("Kit", uses("UIView")+uses("UICalendarView")+claim, system)
	p.app("", library)
	p.check().finds("error too-new [_OBJC_CLASS_$_UICalendarView _objc_claimAutoreleasedReturnValue] in [Kit]").
		says("App supports iOS 15.0", "not including, 16.0", "deployment target of 15.0", "raise the app's to 16.0")
	p.check(library).finds()

	p.since("16.0").app("", library)
	p.check().finds()

	p.app("", p.embed("Kit", uses("UIView")+"__attribute__((weak_import)) "+uses("UICalendarView"), system))
	p.check().finds()

	// Whether this crashes depends on the app.
	p.check(p.embed("Kit", claim)).finds("warning too-new [_objc_claimAutoreleasedReturnValue] in [Kit]")
}

func TestMetalLayerIsOlderOnDevices(t *testing.T) {
	p := newProject(t).since("12.0")
	p.Fixups = fixture.Opcodes
	p.app(uses("CAMetalLayer"), p.Stub("/System/Library/Frameworks/QuartzCore.framework/QuartzCore", classSymbols("CAMetalLayer")...))
	p.check().finds()
}

func TestHigherMinimumOSAlone(t *testing.T) {
	p := newProject(t)
	p.app("", p.since("16.0").embed("Kit", ""))
	p.check().finds("warning too-new [Kit] in [Kit]").says("built for iOS 16.0, but the app supports 15.0")
	p.embed("Kit", "")
	p.check().finds()
}

func TestTooNewLibraries(t *testing.T) {
	p := newProject(t).since("13.0")
	const charts, concurrency = "/System/Library/Frameworks/Charts.framework/Charts", "@rpath/libswift_Concurrency.dylib"
	p.app("", p.Stub(charts), p.embed("Kit", "", p.Stub(charts)))
	want := []string{"error too-new [" + charts + "] in [App]", "error too-new [" + charts + "] in [Kit]"}
	p.check().finds(want...)
	p.options.OSVersion = "14.0"
	p.check().finds(want...)
	p.options.OSVersion = ""
	p.remove(embedded)
	p.app("", "-weak_library", p.Stub(charts))
	p.check().finds()

	p.app("", p.Stub(concurrency), "-rpath", "/usr/lib/swift")
	p.check().finds("error too-new [" + concurrency + "] in [App]").says("ALWAYS_EMBED_SWIFT_STANDARD_LIBRARIES")
	p.Dylib(embedded+"libswift_Concurrency.dylib", "", "-install_name", concurrency)
	p.check().finds()
}

func TestMalformedBySDK(t *testing.T) {
	p := newProject(t)
	const rpath = "@executable_path/Frameworks"
	newest := machotest.SetSDK(macho.NewVersion(26, 0, 0))
	app := p.app("")
	p.edit(app, machotest.AddRpath(rpath))
	p.check().finds("warning malformed-image ["+rpath+"] in [App]").says("macOS 15.4", "LD_RUNPATH_SEARCH_PATHS")
	p.edit(app, newest)
	p.check().finds("error malformed-image [" + rpath + "] in [App]").says("iOS 26.0 SDK, so dyld refuses it")
	p.edit(p.app(""), newest, machotest.AddRpath(rpath+"/"))
	p.check().finds()

	library := p.embed("Kit", "")
	p.app("", library)
	p.edit(library, newest, machotest.RemoveCommands(macho.CmdUUID), machotest.AddDependency("/usr/lib/libSystem.B.dylib", 0))
	p.check().finds("error malformed-image [] in [Kit]", "error malformed-image [/usr/lib/libSystem.B.dylib] in [Kit]").says("-no_uuid")
}

func TestEncryptedImage(t *testing.T) {
	p := newProject(t)
	secret := class("Secret", "NSObject", "- (void)work {}")
	library := p.embed("Kit", secret, p.framework("build/", "Gone", ""), "-headerpad", "0x4000")
	p.app(declare("Secret", "NSObject")+class("Heir", "Secret", "+ (void)load {}")+category("Secret", "More", "- (void)work {}"), library)
	p.edit(library, machotest.Encrypt())
	p.check().finds("error missing-library [@rpath/Gone.framework/Gone] in [App Kit]", "warning encrypted-image [Kit] in [Kit]").
		says("__TEXT,__objc_methname", "not checked: What App adds to the classes of an encrypted image")

	p.embed("Kit", secret)
	p.check().finds("warning category-override [-[Secret work]] in [App Kit] won by App")
}

func TestUnlinkedFrameworks(t *testing.T) {
	p := newProject(t)
	twin, added := class("Twin", "NSObject", ""), category("NSObject", "Tools", "- (void)tool {}")
	p.app(twin+added, p.embed("Kit", added))
	p.embed("Plugin", twin+added, p.framework("build/", "Gone", ""))
	p.Write(embedded+"Assets.framework/logo.png", nil)
	p.archive(embedded+"Static.framework/Static", "a.o", twin)
	p.check().finds(
		"warning missing-library [@rpath/Gone.framework/Gone] in [App Plugin]",
		"warning duplicate-class [Twin] in [App Plugin] won by App",
		"warning category-collision [-[NSObject tool]] in [Plugin App] won by Plugin",
		"warning category-collision [-[NSObject tool]] in [App Kit] won by App",
	).says("Plugin is embedded but not linked", "dlopen fails", "Assets.framework", "not checked: Embedded static libraries")
}

func TestUnlinkedFrameworkThatDyldRefuses(t *testing.T) {
	p := newProject(t)
	p.app("")
	plugin := p.embed("Plugin", class("Cart", "NSObject", ""))
	data := p.Read(plugin)
	parsed, err := macho.Parse(data)
	p.must(err)
	// The chained fixups come first in __LINKEDIT, and begin with their version.
	data[parsed.Segment("__LINKEDIT").Offset] = 9
	p.Write(embedded+"Plugin.framework/Plugin", data)
	p.check().finds("warning malformed-image [App.app/Frameworks/Plugin.framework/Plugin] in [Plugin]").says("dyld refuses Plugin")
}

func TestFrameworkOfAnExtensionIsNotInTheApp(t *testing.T) {
	p := newProject(t)
	twin := class("Twin", "NSObject", "")
	p.app(twin)
	p.program("App.app/PlugIns/Widget.appex", "", p.embed("Outer", "", p.embed("Inner", twin)), "-rpath", "@executable_path/../../Frameworks")
	p.check().finds()
}

// A fat library's 64-bit slice may repeat the deployment target of its 32-bit ones.
func TestNoDeviceRanArm64BeforeIOS7(t *testing.T) {
	p := newProject(t).since("5.0")
	p.check(p.archive("libKit.a", "Kit.o", uses("NSURLComponents"))).finds()
	p.check(p.archive("libKit.a", "Kit.o", uses("WKWebView"))).finds("warning too-new [_OBJC_CLASS_$_WKWebView] in [libKit.a]")
}

func TestFallbackToAStockLibrary(t *testing.T) {
	p := newProject(t)
	app := p.app("", p.Stub("@rpath/libc++.1.dylib"), p.Stub("@rpath/libz.1.dylib"))
	p.edit(app, machotest.SetSDK(macho.NewVersion(16, 0, 0)))
	p.check().finds()
	p.edit(app, machotest.SetSDK(macho.NewVersion(17, 0, 0)))
	p.check().finds("error missing-library [@rpath/libc++.1.dylib] in [App]", "error missing-library [@rpath/libz.1.dylib] in [App]")
}
