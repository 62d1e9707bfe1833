package index

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/premain-go/premain/internal/corpus"
	"github.com/premain-go/premain/internal/macho"
)

func class(t *testing.T, name string) Class {
	t.Helper()
	c, ok := For(macho.IOS).Class(name)
	if !ok {
		t.Fatalf("no class %s", name)
	}
	return c
}

func TestClass(t *testing.T) {
	for name, want := range map[string]string{
		"UIButton":       "UIKit 2.0: UIControl UIView UIResponder NSObject",
		"UIEvent":        "UIKit 2.0: NSObject",
		"UIScene":        "UIKit 13.0: UIResponder NSObject",
		"CLLocation":     "CoreLocation 2.0: NSObject",
		"NSMutableArray": "Foundation 0.0: NSArray NSObject",
		"NSProxy":        "Foundation 0.0:",
	} {
		c := class(t, name)
		got := fmt.Sprintf("%s %v:", c.Library().Name, c.Since())
		for super, ok := c.Superclass(); ok; super, ok = super.Superclass() {
			got += " " + super.Name()
		}
		if got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if got := class(t, "UIView").Library().InstallName; got != "/System/Library/Frameworks/UIKit.framework/UIKit" {
		t.Errorf("UIKit is at %s", got)
	}
	for _, name := range []string{"", "UIVie", "uiview", "_UIEvent", "TNSLabel", "NativeScriptUtils", "NSCCrypto", "UITableViewDelegate"} {
		if _, ok := For(macho.IOS).Class(name); ok {
			t.Errorf("found %q", name)
		}
	}
}

func TestSpeaksOnlyForIOS(t *testing.T) {
	for platform, want := range map[macho.Platform]bool{
		macho.IOS: true, macho.IOSSimulator: true, macho.MacOS: false, macho.MacCatalyst: false, macho.TVOS: false,
	} {
		x := For(platform)
		_, class := x.Class("UIView")
		_, symbol := x.Symbol("_CFRelease")
		_, library := x.LibrarySince("/System/Library/Frameworks/SwiftUI.framework/SwiftUI")
		listed := len(slices.Collect(x.Classes())) > 0
		if class != want || symbol != want || library != want || listed != want {
			t.Errorf("%v: class %t, symbol %t, library %t, listed %t", platform, class, symbol, library, listed)
		}
	}
}

func TestEverythingListedIsFound(t *testing.T) {
	x, classes := For(macho.IOS), 0
	for c := range x.Classes() {
		classes++
		if found, _ := x.Class(c.Name()); found != c {
			t.Errorf("%s is not found", c.Name())
		}
		if _, hasSuper := c.Superclass(); !hasSuper && c.Name() != "NSObject" && c.Name() != "NSProxy" {
			t.Errorf("%s is a root", c.Name())
		}
		if c.Since() > Newest {
			t.Errorf("%s is newer than Newest", c.Name())
		}
		for m := range c.Methods() {
			if selector, ok := m.Selector(); ok {
				if found, _ := c.Method(selector, m.IsClassMethod); found != m {
					t.Errorf("%s %s is not found", c.Name(), selector)
				}
			}
		}
	}
	if classes < 4800 {
		t.Errorf("only %d classes", classes)
	}
}

func TestLookup(t *testing.T) {
	// The answer is the declaring class, the types, and "?" if it is uncertain.
	for method, want := range map[string]string{
		"-UIView layoutSubviews":                  "UIView v@:",
		"-UIButton layoutSubviews":                "UIView v@:",
		"-UIButton initWithFrame:":                "UIView @@:{CGRect={CGPoint=dd}{CGSize=dd}}",
		"-UIView hitTest:withEvent:":              "UIView @@:{CGPoint=dd}@",
		"-UIView hitTestWith:event:":              "UIView @@:{CGPoint=dd}@?",
		"-UIView hitTest:WithEvent:":              "UIView @@:{CGPoint=dd}@?",
		"-UIView hitTestWithEvent:":               "",
		"-UIView hitTest::withEvent":              "",
		"-UIView layoutSubviews:":                 "",
		"+UIView layoutSubviews":                  "",
		"+UIView animateWithDuration:animations:": "UIView v@:q@?",
		"+UIView alloc":                           "NSObject @@:",
		"+UIView respondsToSelector:":             "NSObject B@::",
		"-UIView isEqual:":                        "NSObject B@:@",
		"-UIView setHidden:":                      "UIView v@:B",
		"-UIView isHidden":                        "UIView B@:?",
		"-UIView hidden":                          "UIView B@:?",
		"-UIView clipsToBounds":                   "UIView B@:",
		"-UIView isClipsToBounds":                 "",
		"-UIView setSuperview:":                   "", // read-only
		"-UIView displayLayer:":                   "", // optional in CALayerDelegate
		"-UIView encodeWithCoder:":                "UIView v@:@?",
		"-UIViewController viewDidAppear:":        "UIViewController v@:B",
		"-UIControl sendAction:to:forEvent:":      "UIControl v@::@@",
		"-NSObject valueForKey:":                  "NSObject @@:@",
		"-NSObject accessibilityElementCount":     "NSObject q@:?",
		"-NSString UTF8String":                    "NSString ^v@:",
		"+NSString stringWithUTF8String:":         "NSString @@:*",
		"+NSMutableString stringWithFormat:":      "NSString @@:@",
		"-UIView release":                         "NSObject v@:",
		"-UIButton passThroughParent":             "", // NativeScript's own
		"+NSMutableString atob:":                  "",
		"+UIApplication sharedApplication":        "UIApplication @@:",
	} {
		name, selector, _ := strings.Cut(method[1:], " ")
		got := ""
		if m, ok := class(t, name).Lookup(selector, method[0] == '+'); ok {
			if got = m.Class.Name() + " " + m.Types; m.Uncertain {
				got += "?"
			}
		}
		if got != want {
			t.Errorf("%s is %q, want %q", method, got, want)
		}
	}
}

func TestValues(t *testing.T) {
	shared, _ := class(t, "UIApplication").Method("sharedApplication", true)
	superview, _ := class(t, "UIView").Method("superview", false)
	key, _ := For(macho.IOS).Symbol("_NSLocalizedDescriptionKey")
	zero, _ := For(macho.IOS).Symbol("_CGRectZero")
	clock, _ := For(macho.IOS).Symbol("_clock_gettime")
	for i, c := range []struct{ got, want Value }{
		{shared.Result, Value{Kind: Object, Class: class(t, "UIApplication")}},
		{superview.Result, Value{Kind: Object, Class: class(t, "UIView"), Nullable: true}},
		{key.Value, Value{Kind: Object, Class: class(t, "NSString")}},
		{zero.Value, Value{Kind: Struct}},
		{clock.Value, Value{Kind: Number}},
	} {
		if c.got != c.want {
			t.Errorf("case %d: got %+v, want %+v", i, c.got, c.want)
		}
	}
	if key.IsFunction || !clock.IsFunction || clock.Library.Name != "libSystem" {
		t.Errorf("got %+v and %+v", key, clock)
	}
}

func TestSince(t *testing.T) {
	for _, c := range []struct {
		platform   macho.Platform
		name, want string
	}{
		{macho.IOS, "_objc_claimAutoreleasedReturnValue", "16.0"},
		{macho.MacOS, "_objc_claimAutoreleasedReturnValue", "13.0"},
		{macho.WatchOS, "_objc_release_x19", "9.0"},
		{macho.MacOS, "_objc_alloc_init", "10.14.4"},
		{macho.VisionOS, "_objc_alloc_init", ""},
		{macho.IOS, "_OBJC_CLASS_$_UICalendarView", "16.0"},
		{macho.IOS, "_OBJC_METACLASS_$_UICalendarView", "16.0"},
		{macho.MacOS, "_OBJC_CLASS_$_UTType", ""},
		{macho.IOS, "_OBJC_CLASS_$_NSString", ""},
		{macho.IOS, "_OBJC_CLASS_$_Private", ""},
		{macho.IOS, "_SecTrustCopyKey", "14.0"},
		{macho.IOS, "_UISceneDidActivateNotification", "13.0"},
		{macho.IOS, "/usr/lib/swift/libswiftCore.dylib", "12.2"},
		{macho.IOS, "/usr/lib/swift/libswift_Concurrency.dylib", "15.0"},
		{macho.MacOS, "/usr/lib/swift/libswift_Concurrency.dylib", "12.0"},
		{macho.IOS, "/usr/lib/swift/libOther.dylib", ""},
		{macho.IOS, "/System/Library/Frameworks/AdServices.framework/AdServices", "14.3"},
		{macho.IOS, "@rpath/Charts.framework/Charts", ""},
	} {
		since, got := For(c.platform).SymbolSince, ""
		if strings.Contains(c.name, "/") {
			since = For(c.platform).LibrarySince
		}
		if version, ok := since(c.name); ok {
			got = version.String()
		}
		if got != c.want {
			t.Errorf("%s on %v: got %q, want %q", c.name, c.platform, got, c.want)
		}
	}
}

// A compiler imports weakly whatever is newer than the deployment target, so a
// strong import that the index calls newer would be a false too-new error.
func TestCorpusImportsNothingTooNew(t *testing.T) {
	dir, dated := corpus.Dir(t), 0
	for _, entry := range corpus.Images() {
		if entry.FileType == "ARCHIVE" {
			continue
		}
		image, imports := importsOf(t, entry.In(dir), entry.Arch)
		build := image.Build()
		x := For(build.Platform)
		for _, imported := range imports {
			if imported.Weak || imported.Ordinal < 1 || !strings.HasPrefix(image.Dependencies[imported.Ordinal-1].Path, "/") {
				continue
			}
			if since, ok := x.SymbolSince(imported.Name); ok {
				if dated++; since > build.MinOS {
					t.Errorf("%v, for %v, imports %s of %v", entry, build.MinOS, imported.Name, since)
				}
			}
		}
		for _, dependency := range image.Dependencies {
			if since, _ := x.LibrarySince(dependency.Path); since > build.MinOS && !dependency.Weak() {
				t.Errorf("%v, for %v, links %s of %v", entry, build.MinOS, dependency.Path, since)
			}
		}
	}
	if dated < 1000 {
		t.Errorf("only %d imports have a version", dated)
	}
}

func importsOf(t *testing.T, name, archName string) (*macho.File, []macho.Import) {
	check := func(err error) {
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
	}
	data, err := os.ReadFile(name)
	check(err)
	arch, err := macho.ParseArch(archName)
	check(err)
	all, err := macho.Slices(data)
	check(err)
	slice, _ := macho.Pick(all, arch)
	image, err := macho.Parse(slice.Data)
	check(err)
	fixups, err := image.Fixups()
	check(err)
	return image, fixups.Imports
}

func TestLookupsDoNotAllocate(t *testing.T) {
	x, button := For(macho.IOS), class(t, "UIButton")
	if n := testing.AllocsPerRun(10, func() {
		x.Class("UIViewController")
		x.SymbolSince("_SecTrustCopyKey")
		button.Lookup("performSelector:withObject:afterDelay:inModes:", true)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkClass(b *testing.B) {
	x := For(macho.IOS)
	var hits, misses []string
	for c := range x.Classes() {
		hits, misses = append(hits, strings.Clone(c.Name())), append(misses, "My"+c.Name())
	}
	for name, names := range map[string][]string{"hit": hits, "miss": misses} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				x.Class(names[i%len(names)])
			}
		})
	}
}
