package debuginfo

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/premain-go/premain/internal/corpus"
	"github.com/premain-go/premain/internal/macho"
)

// These have the form of Apple's two linkers. The scripts have lld write a real one.
const (
	ld64Map = "# Path: /Users/me/Build/Products/Release-iphoneos/My App.app/My App\n# Arch: arm64\n# Object files:\n" +
		"[  0] linker synthesized\n" +
		"[  1] /Users/me/Build/Intermediates.noindex/App.build/Release-iphoneos/My App.build/Objects-normal/arm64/main.o\n" +
		"[  2] /Users/me/Build/Products/Release-iphoneos/Tracker/libTracker.a(UIView+Track.o)\n" +
		"# Sections:\n# Address\tSize    \tSegment\tSection\n0x100004000\t0x00000100\t__TEXT\t__text\n0x100010000\t0x00000001\t__LLVM\t__bundle\n" +
		"# Symbols:\n# Address\tSize    \tFile  Name\n" +
		"0x100004000\t0x00000040\t[  1] _main\n0x100004040\t0x00000020\t[  2] +[UIView(Track) load]\n0x100004060\t0x0000000C\t[  0] _malloc\n" +
		"0x100005000\t0x00000009\t[  1] literal string: two\nlines \xff\n0x100008000\t0x00000028\t[  2] _OBJC_CLASS_$_Tracker\n\n\n" +
		"# Dead Stripped Symbols:\n#        \tSize    \tFile  Name\n<<dead>> \t0x00000018\t[  1] CIE\n"
	primeMap = "# Path: /Users/me/ArchiveIntermediates/App/InstallationBuildProductsLocation/Applications/My App.app/My App\n# Arch: arm64\n# Object files:\n" +
		"[  0] linker synthesized\n[  1] objc-stubs-file\n" +
		"[  2] /Users/me/ArchiveIntermediates/App/IntermediateBuildFilesPath/App.build/Release-iphoneos/My App.build/Objects-normal/arm64/main.o\n" +
		"[1003] /Users/me/ArchiveIntermediates/App/BuildProductsPath/Release-iphoneos/Tracker/libTracker.a[arm64][12](UIView+Track.o)\n" +
		"# Sections:\n# Address\tSize    \tSegment\tSection\n0x100004000\t0x00000100\t__TEXT\t__text\n" +
		"# Symbols:\n# Address\tSize    \tFile  Name\n0x100000000\t0x00000000\t[  0] __mh_execute_header\n" +
		"0x100004000\t0x00000000\t[  2] ltmp0\n0x100004000\t0x00000040\t[  2] _main\n0x100004040\t0x00000020\t[1003] +[UIView(Track) load]\n" +
		"0x100004060\t0x0000000C\t[  0] _malloc.stub\n0x100008000\t0x00000028\t[1003] _OBJC_CLASS_$_Tracker\n"
)

func imageWith(t *testing.T, linkMap string, textSize uint64) *Image {
	t.Helper()
	set, err := Open(t.Context(), fstest.MapFS{"map": {Data: []byte(linkMap)}}, nil, []string{"map"})
	if err != nil {
		return nil
	}
	t.Cleanup(func() { set.Close() })
	return set.For("My App", &macho.File{Arch: macho.ARM64, Sections: []macho.Section{{Segment: "__TEXT", Name: "__text", Addr: 0x100004000, Size: textSize}}})
}

func TestLinkMapFormats(t *testing.T) {
	tracker := Origin{"pod", "Tracker", "UIView+Track.o"}
	for format, text := range map[string]string{
		"ld64": ld64Map, "ld-prime": primeMap, "CRLF and BOM": "\ufeff" + strings.ReplaceAll(ld64Map, "\n", "\r\n"),
	} {
		image := imageWith(t, text, 0x100)
		if name, start, _ := image.SymbolAt(0x100004010); name != "_main" || start != 0x100004000 {
			t.Errorf("%s: the symbol is %q at %#x", format, name, start)
		}
		got := append(image.OriginsOfMethod("+[UIView load]"),
			image.OriginOfClass("Tracker", 0x100008000), image.OriginAt(0x100004000), image.OriginAt(0x100004060), image.OriginAt(0x100004080))
		if want := []Origin{tracker, tracker, {"target", "My App", "main.o"}, {}, {}}; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", format, got, want)
		}
		if stale := imageWith(t, text, 0x104); len(stale.Mismatches) != 1 || stale.OriginAt(0x100004000) != (Origin{}) {
			t.Errorf("%s: the map of another build gives %+v", format, stale)
		}
	}
}

func TestDamagedLinkMapsGiveOnlySymbolsThatHoldTheAddress(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		text := []byte(primeMap[:len(primeMap)-random.IntN(100)])
		for range 4 {
			text[random.IntN(len(text))] = "[]()\t\n 0xf#"[random.IntN(11)]
		}
		image := imageWith(t, string(text), 0x100)
		image.OriginsOfMethod("+[UIView load]")
		if name, start, ok := image.SymbolAt(0x100004044); ok && (name == "" || start > 0x100004044) {
			t.Fatalf("%q at %#x, of:\n%s", name, start, text)
		}
	}
}

func TestOrigins(t *testing.T) {
	for file, want := range map[string]string{
		"/app/Pods/AFNetworking/AFNetworking/AFSecurityPolicy.m":                                   "pod AFNetworking",
		"/app/node_modules/example/ios/Pods/Ads/Ads.framework/Ads(Banner.o)":                       "pod Ads",
		"/app/Pods/Target Support Files/Kit/Kit-dummy.m":                                           "pod Kit",
		"/dd/Intermediates.noindex/Pods.build/Release-iphoneos/Kit.build/Objects-normal/arm64/A.o": "pod Kit",
		"/dd/Build/Products/Debug-iphoneos/XCFrameworkIntermediates/Maps/Base/G.framework/G[3](a)": "pod Maps",
		"/dd/Build/Products/Debug-iphoneos/React-Core/React.framework/React(RCTBridge.o)":          "pod React-Core",
		"/dd/Build/Products/Debug-iphoneos/Alamofire.o":                                            "package Alamofire",
		"/dd/SourcePackages/checkouts/swift-log/Sources/Logging/Logging.swift":                     "package swift-log",
		"/app/Carthage/Build/Kit.xcframework/ios-arm64/Core.framework/Core(A.o)":                   "Carthage dependency Kit",
		"/app/node_modules/@sentry/react-native/ios/RNSentry.mm":                                   "npm package @sentry/react-native",
		"/home/.pub-cache/hosted/pub.dev/url_launcher_ios-6.3.0/ios/Classes/Plugin.m":              "Flutter plugin url_launcher_ios",
		"/dd/Build/Products/Debug-iphoneos/Own.framework/Own(A.o)":                                 "library Own",
		"/My App (old)/Vendor/libcrypto.a(aes(1).o)":                                               "library libcrypto.a",
		"/ci/checkouts/app/iPods/Sources/main.m":                                                   "main.m",
	} {
		if got := originOf(file).Owner(); got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}

// The corpus has dSYMs that Xcode made, for Swift and for a package's C.
func TestCorpusDSYMs(t *testing.T) {
	built := filepath.Join(corpus.Dir(t), "expo-image", "prebuilds")
	for _, test := range []struct {
		folder, name, symbol, class string
		want                        Origin
	}{
		{"output/release/xcframeworks/ExpoImage.tar.gz.d", "ExpoImage", "_$s9ExpoImage8SVGCoderCN", "ExpoImage.SVGCoder", Origin{File: "SVGCoder.swift"}},
		{"spm-deps/SDWebImage/release", "SDWebImage", "_OBJC_CLASS_$_SDImageCache", "SDImageCache", Origin{File: "SDImageCache.m"}},
		{"spm-deps/SDWebImageWebPCoder/release", "SDWebImageWebPCoder", "_WebPDecode", "", Origin{"package", "libwebp-Xcode", "webp_dec.c"}},
	} {
		top := filepath.Join(built, test.folder, test.name+".xcframework")
		data, err := os.ReadFile(filepath.Join(top, "ios-arm64", test.name+".framework", test.name))
		if err != nil {
			t.Fatal(err)
		}
		file, err := macho.Parse(data)
		if err != nil {
			t.Fatal(err)
		}
		set, err := Open(t.Context(), nil, []string{top}, nil)
		if err != nil {
			t.Fatal(err)
		}
		defer set.Close()
		image := set.For(test.name, file)
		symbols := image.tables()[0].symbols
		addr := symbols[slices.IndexFunc(symbols, func(s extent) bool { return s.name == test.symbol })].start
		if got := image.OriginOfClass(test.class, addr); got != test.want || len(image.Mismatches)+len(image.Damage()) > 0 {
			t.Errorf("%s: got %v, want %v; %v %v", test.symbol, got, test.want, image.Mismatches, image.Damage())
		}
	}
}
