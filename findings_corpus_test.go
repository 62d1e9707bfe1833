package premain_test

import (
	"fmt"
	"maps"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	gomacho "github.com/blacktop/go-macho"
	"github.com/google/go-cmp/cmp"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/corpus"
	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/sdk"
)

// deviceBinary is the corpus's last arm64 iOS file of a name, which is a release build.
func deviceBinary(t *testing.T, name string) string {
	t.Helper()
	for _, row := range slices.Backward(corpus.Images()) {
		if path.Base(row.Path) == name && row.Arch == "arm64" && row.Platform == "ios" {
			return row.In(corpus.Dir(t))
		}
	}
	t.Fatalf("the corpus has no %s", name)
	return ""
}

func deviceSlice(t *testing.T, b *fixture.Builder, name string) []byte {
	t.Helper()
	slice, _ := macho.Pick(fixture.Must(macho.Slices(b.Read(deviceBinary(t, name))))(t), macho.ARM64)
	return slice.Data
}

// The corpus works for its users, so it has no error, and each warning has been
// confirmed from the binary with llvm-objdump and llvm-nm.
func TestCorpusFindings(t *testing.T) {
	const evaluate = "category-collision [-[WKWebView stringByEvaluatingJavaScriptFromString:]]"
	confirmed := map[string][]string{
		"IBMMobileFirstPlatformFoundation":       {evaluate},
		"IBMMobileFirstPlatformFoundationHybrid": {evaluate},
		"JitsiMeet": {
			"malformed-image [@executable_path/Frameworks @loader_path/Frameworks]",
			"category-collision [+[RCTConvert GIDSignInButtonColorScheme:] +[RCTConvert GIDSignInButtonStyle:] +[WebRTCModule __rct_export__511]]",
		},
	}
	dir := corpus.Dir(t)
	for _, row := range corpus.Images() {
		t.Run(row.String(), func(t *testing.T) {
			t.Parallel()
			options := premain.Options{Arch: row.Arch, Platform: row.Platform, NoExec: true}
			var warnings []string
			for _, f := range fixture.Must(premain.Launch(t.Context(), []string{row.In(dir)}, options))(t).Launches[0].Findings {
				switch {
				case f.Severity == premain.Error:
					t.Errorf("%s: %s", f.Rule, f.Message)
				case f.Rule == "missing-library" && row.FileType == "DYLIB":
					// A framework on its own lacks those that its app embeds.
				case f.Severity == premain.Warning:
					warnings = append(warnings, fmt.Sprint(f.Rule, " ", f.Subjects))
				}
			}
			if diff := cmp.Diff(confirmed[path.Base(row.Path)], warnings); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// definitionsIn has an image's classes and its categories' methods on classes of
// other images, as go-macho reads them.
func definitionsIn(t *testing.T, file string) (classes, methods map[string]bool) {
	t.Helper()
	image := fixture.Must(gomacho.Open(file))(t)
	defer image.Close()
	classes, methods = map[string]bool{}, map[string]bool{}
	for _, class := range fixture.Must(image.GetObjCClasses())(t) {
		classes[class.Name] = true
	}
	for _, category := range fixture.Must(image.GetObjCCategories())(t) {
		if category.Class == nil || classes[category.Class.Name] {
			continue
		}
		for _, method := range category.InstanceMethods {
			methods["-["+category.Class.Name+" "+method.Name+"]"] = true
		}
		for _, method := range category.ClassMethods {
			methods["+["+category.Class.Name+" "+method.Name+"]"] = true
		}
	}
	return classes, methods
}

func shared(a, b map[string]bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a)), func(name string) bool { return !b[name] })
}

// JitsiMeet contains an old SDWebImage.
func TestCorpusLibraryInsideAnother(t *testing.T) {
	t.Parallel()
	b := fixture.New(t, fixture.Target{})
	jitsiClasses, jitsiMethods := definitionsIn(t, b.Write("a", deviceSlice(t, b, "JitsiMeet")))
	imageClasses, imageMethods := definitionsIn(t, b.Write("b", deviceSlice(t, b, "SDWebImage")))
	classes, methods := shared(jitsiClasses, imageClasses), shared(jitsiMethods, imageMethods)
	if len(classes) != 10 || len(methods) == 0 {
		t.Fatalf("go-macho finds in both: %v and %v", classes, methods)
	}
	for _, order := range [][2]string{{"JitsiMeet", "SDWebImage"}, {"SDWebImage", "JitsiMeet"}} {
		paths := []string{filepath.Dir(deviceBinary(t, order[0])), filepath.Dir(deviceBinary(t, order[1]))}
		got := map[string][]string{}
		for _, f := range fixture.Must(premain.Launch(t.Context(), paths, premain.Options{NoExec: true}))(t).Launches[0].Findings {
			if len(f.Images) == 2 {
				key := f.Rule + " won by " + f.Winner
				got[key] = append(got[key], f.Subjects...)
			}
		}
		want := map[string][]string{"duplicate-class won by " + order[1]: classes, "category-collision won by " + order[0]: methods}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%v: %s", order, diff)
		}
	}
}

// The members that need -ObjC are those with categories that a real link loads
// only with it.
func TestCorpusMembersThatNeedTheFlag(t *testing.T) {
	t.Parallel()
	b := fixture.New(t, fixture.Target{})
	archive, linker := b.Write("libOneSignal.a", deviceSlice(t, b, "libOneSignal.a")), fixture.Must(sdk.NewCompiler(nil))(t).Linker
	loaded := func(flags ...string) (members []string) {
		args := []string{
			"-arch", "arm64", "-platform_version", "ios", "15", "15", "-dylib", "-undefined", "dynamic_lookup", "-why_load",
			"-u", "_OBJC_CLASS_$_OneSignal", archive, "-o", filepath.Join(b.Dir, "linked"),
		}
		said := fixture.Must(exec.CommandContext(t.Context(), linker, append(args, flags...)...).CombinedOutput())(t)
		for _, match := range regexp.MustCompile(`forced load of .*\((.+\.o)\)`).FindAllStringSubmatch(string(said), -1) {
			members = append(members, match[1])
		}
		return members
	}
	without := loaded()
	want := slices.DeleteFunc(loaded("-ObjC"), func(member string) bool { return slices.Contains(without, member) })
	slices.Sort(want)
	findings := fixture.Must(premain.Launch(t.Context(), []string{deviceBinary(t, "libOneSignal.a")}, premain.Options{NoExec: true}))(t).Launches[0].Findings
	if len(findings) != 1 || findings[0].Rule != "needs-objc-flag" || !slices.Equal(findings[0].Subjects, want) ||
		!strings.Contains(findings[0].Details[0], "NSString+OneSignal.o: -[NSString ") {
		t.Errorf("the linker adds %q with -ObjC, but the findings are %+v", want, findings)
	}
}
