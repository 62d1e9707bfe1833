package premain_test

import (
	"path/filepath"
	"testing"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/macho/machotest"
)

// xcode lays out an app as Xcode does, around frameworks of the corpus.
type xcode struct {
	*fixture.Builder
	t *testing.T
}

const (
	appFrameworks = "Shop.app/Frameworks/"
	usesImages    = `#import <objc/NSObject.h>
		@interface SDImageCache : NSObject @end
		@interface Catalog : NSObject @end
		@implementation Catalog + (id)cache { return [SDImageCache new]; } @end`
)

// embed copies frameworks into a folder, thinned, and returns their binaries.
func (x xcode) embed(folder string, names ...string) (binaries []string) {
	for _, name := range names {
		binaries = append(binaries, x.Write(folder+name+".framework/"+name, deviceSlice(x.t, x.Builder, name)))
	}
	return binaries
}

func (x xcode) program(bundle, plistKeys, source string, flags ...string) string {
	rpaths := []string{"-rpath", "/usr/lib/swift", "-rpath", "@executable_path/Frameworks"}
	return x.Program(bundle, plistKeys, source, append(rpaths, flags...)...)
}

func (x xcode) edit(file string, edits ...machotest.Edit) {
	if err := machotest.RewriteFile(file, edits...); err != nil {
		x.t.Fatal(err)
	}
}

func TestCorpusFrameworksInXcodesShapes(t *testing.T) {
	for name, shape := range map[string]struct {
		version  string
		launches int
		build    func(x xcode)
	}{
		"plain": {"17.0", 1, func(x xcode) {
			x.program("Shop.app", "", usesImages, x.embed(appFrameworks,
				"SDWebImage", "SDWebImageSVGCoder", "SDWebImageWebPCoder", "TNSChart", "TNSCore", "WebRTC")...)
		}},
		"debug dylib": {"17.0", 1, func(x xcode) {
			code := x.Dylib("Shop.app/Shop.debug.dylib", usesImages, append(x.embed(appFrameworks, "SDWebImage"),
				"-install_name", "@rpath/Shop.debug.dylib", "-rpath", "@executable_path/Frameworks")...)
			x.Dylib("Shop.app/__preview.dylib", "", "-install_name", "@rpath/__preview.dylib")
			x.program("Shop.app", "", "", code, "-rpath", "@executable_path")
		}},
		"mergeable libraries": {"17.0", 1, func(x xcode) {
			x.Framework(appFrameworks, "SDWebImage", "")
			merged := x.embed("Shop.app/ReexportedBinaries/", "SDWebImage")[0]
			nested := x.embed(appFrameworks+"Charts.framework/ReexportedBinaries/", "TNSChart", "TNSCore")
			x.Framework(appFrameworks, "TNSChart", "")
			x.Framework(appFrameworks, "TNSCore", "")
			charts := x.Framework(appFrameworks, "Charts", "", "-reexport_library", nested[0], "-reexport_library", nested[1], "-rpath", "@loader_path/ReexportedBinaries")
			x.program("Shop.app", "", "")
			x.Build(fixture.Image{Name: "Shop.app/Shop", Source: usesImages + "\nint main(void) {}", LinkFlags: []string{
				"-rpath", "@executable_path/ReexportedBinaries", "-rpath", "@executable_path/Frameworks", merged, x.Stub("@rpath/Charts.framework/" + filepath.Base(charts)),
			}})
		}},
		"stub frameworks": {"17.0", 1, func(x xcode) {
			x.edit(x.Framework(appFrameworks, "Analytics", ""), machotest.SetBuilds(macho.Build{
				Platform: macho.IOS, MinOS: macho.NewVersion(100, 0, 0), SDK: macho.NewVersion(17, 4, 0),
			}))
			x.Write(appFrameworks+"Assets.framework/PrivacyInfo.xcprivacy", nil)
			x.embed(appFrameworks, "ADEUMInstrumentation")
			x.program("Shop.app", "", usesImages, x.embed(appFrameworks, "SDWebImage")...)
		}},
		"extension": {"17.0", 2, func(x xcode) {
			x.program("Shop.app", "", "", x.embed(appFrameworks, "TNSChart", "TNSCore")...)
			x.program("Shop.app/PlugIns/Widget.appex", "<key>NSExtension</key><dict/>", usesImages,
				x.embed(appFrameworks, "SDWebImage")[0], "-rpath", "@executable_path/../../Frameworks")
		}},
		"App Clip": {"17.0", 2, func(x xcode) {
			x.program("Shop.app", "", usesImages, x.embed(appFrameworks, "SDWebImage")...)
			x.program("Shop.app/AppClips/Clip.app", "<key>NSAppClip</key><dict/>", usesImages, x.embed("Shop.app/AppClips/Clip.app/Frameworks/", "SDWebImage")...)
		}},
		"arm64_32 watch app": {"17.0", 1, func(x xcode) {
			x.program("Shop.app", "", usesImages, x.embed(appFrameworks, "SDWebImage")...)
			x.program("Shop.app/Watch/Wrist.app", "<key>WKApplication</key><true/>", "")
			x.Build(fixture.Image{Name: "wrist.o", Kind: fixture.Object, Source: "int main(void) {}", CompileFlags: []string{"-target", "arm64_32-apple-watchos9"}})
			const fileType = 12
			watch := x.Read(filepath.Join(x.Dir, "wrist.o"))
			watch[fileType] = byte(macho.TypeExecute)
			x.Write("Shop.app/Watch/Wrist.app/Wrist", watch)
		}},
		"weak system frameworks": {"13.0", 1, func(x xcode) {
			const system = "/System/Library/Frameworks/"
			x.program("Shop.app", "", `#import <objc/NSObject.h>
				__attribute__((weak_import)) @interface ATTrackingManager : NSObject @end
				id tracker(void) { return [ATTrackingManager class]; }`,
				x.embed(appFrameworks, "WebRTC")[0], "-weak_library", x.Stub(system+"WidgetKit.framework/WidgetKit"),
				"-weak_library", x.Stub(system+"AppTrackingTransparency.framework/AppTrackingTransparency", "_OBJC_CLASS_$_ATTrackingManager"))
		}},
		"Swift back-deployment": {"12.0", 1, func(x xcode) {
			const object = `__attribute__((objc_root_class)) @interface SwiftObject @end @implementation SwiftObject @end`
			x.Fixups = fixture.Opcodes
			core := x.Dylib(appFrameworks+"libswiftCore.dylib", object, "-install_name", "@rpath/libswiftCore.dylib")
			tasks := x.Dylib(appFrameworks+"libswift_Concurrency.dylib", "", "-install_name", "@rpath/libswift_Concurrency.dylib")
			x.Dylib(appFrameworks+"libswiftDarwin.dylib", object, "-install_name", "@rpath/libswiftDarwin.dylib")
			x.program("Shop.app", "", "", core, "-weak_library", tasks, x.embed(appFrameworks, "WebRTC")[0])
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			x := xcode{fixture.New(t, fixture.Target{Platform: "ios", Version: shape.version}), t}
			shape.build(x)
			for _, options := range []premain.Options{{}, {NoExec: true, OSVersion: shape.version}} {
				launches := fixture.Must(premain.Launch(t.Context(), []string{filepath.Join(x.Dir, "Shop.app")}, options))(t).Launches
				if len(launches) != shape.launches {
					t.Errorf("there are %d launches", len(launches))
				}
				for _, launch := range launches {
					for _, f := range launch.Findings {
						if f.Severity != premain.Note {
							t.Errorf("%s, %+v: %s %s: %s", launch.Root, options, f.Severity, f.Rule, f.Message)
						}
					}
				}
			}
		})
	}
}
