package premain_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/demo"
	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/macho/machotest"
)

// savedDemo is the path of a copy of the demo app.
func savedDemo(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, demo.Files()); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, demo.App)
}

// The files are unmapped by the time that a report is read, so a string that is a
// view of one would crash this test.
func TestReportsAreRepeatableAndOutliveTheirFiles(t *testing.T) {
	texts := make([][]byte, 6)
	var group sync.WaitGroup
	for i := range texts {
		app := savedDemo(t)
		group.Go(func() {
			report, err := premain.Launch(t.Context(), []string{app}, premain.Options{})
			if err == nil {
				texts[i], err = json.Marshal(report)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	for _, text := range texts[1:] {
		if diff := cmp.Diff(string(texts[0]), string(text)); diff != "" {
			t.Fatal(diff)
		}
	}
	var decoded premain.Report
	if err := json.Unmarshal(texts[0], &decoded); err != nil {
		t.Fatal(err)
	}
	if again := fixture.Must(json.Marshal(decoded))(t); !bytes.Equal(again, texts[0]) {
		t.Errorf("a round trip changed the report:\n%s", cmp.Diff(string(texts[0]), string(again)))
	}
}

func TestEmptyListsAreNotNull(t *testing.T) {
	program := fixture.New(t, fixture.Target{}).Executable("main", "int main(void) {}")
	text := string(fixture.Must(json.Marshal(fixture.Must(premain.Launch(t.Context(), []string{program}, premain.Options{}))(t)))(t))
	for _, list := range []string{"initializers", "swizzles", "findings"} {
		if !strings.Contains(text, `"`+list+`":[]`) || strings.Contains(text, ":null") {
			t.Fatalf("%s is not an empty list, or something is null: %s", list, text)
		}
	}
}

func TestEachProgramIsALaunchInOrder(t *testing.T) {
	app := savedDemo(t)
	program := fixture.Must(os.ReadFile(filepath.Join(app, "Demo")))(t)
	want := []string{"Demo.app"}
	for i := range 8 {
		name := fmt.Sprint("Extension", i)
		bundle := filepath.Join(app, "PlugIns", name+".appex")
		if err := errors.Join(os.MkdirAll(bundle, 0o777), os.WriteFile(filepath.Join(bundle, name), program, 0o666)); err != nil {
			t.Fatal(err)
		}
		want = append(want, "Demo.app/PlugIns/"+name+".appex")
	}
	var log strings.Builder
	for _, options := range []premain.Options{{}, {Env: []string{"OBJC_PRINT_IMAGES=YES"}, Log: &log}} {
		var got []string
		for _, launch := range fixture.Must(premain.Launch(t.Context(), []string{app}, options))(t).Launches {
			got = append(got, launch.Root)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
	var logged string
	for _, match := range regexp.MustCompile(`loading image for \S+/Extension(\d)`).FindAllStringSubmatch(log.String(), -1) {
		logged += match[1]
	}
	if logged != "01234567" {
		t.Errorf("the extensions logged in the order %s", logged)
	}
}

func TestCanceled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := premain.Launch(ctx, []string{demo.App}, premain.Options{FS: demo.Files()}); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}

func TestProgressEndsOnceAndLast(t *testing.T) {
	var mu sync.Mutex
	var steps []string
	fixture.Must(premain.Diff(t.Context(), demo.App, demo.App, premain.Options{FS: demo.Files(), Progress: func(step string) {
		mu.Lock()
		defer mu.Unlock()
		steps = append(steps, step)
	}}))(t)
	if slices.Index(steps, "") != len(steps)-1 || !slices.Contains(steps, "Loading Demo.app (1 of 1)") {
		t.Errorf("the steps are %q", steps)
	}
}

// cancelingLog ends a context at the first line of a log.
type cancelingLog struct {
	text   strings.Builder
	cancel func()
}

func (l *cancelingLog) Write(line []byte) (int, error) {
	l.cancel()
	return l.text.Write(line)
}

func TestCanceledWhileInitializersRun(t *testing.T) {
	const classes = 50
	source := "#import <objc/NSObject.h>\nint main(void) {}\n"
	for i := range classes {
		source += fmt.Sprintf("@interface C%d : NSObject @end @implementation C%[1]d + (void)load { for (;;); } @end\n", i)
	}
	program := fixture.New(t, fixture.Target{}).Executable("main", source)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	log := &cancelingLog{cancel: cancel}
	_, err := premain.Launch(ctx, []string{program}, premain.Options{Env: []string{"OBJC_PRINT_LOAD_METHODS=YES"}, Log: log})
	if called := strings.Count(log.text.String(), " load]"); !errors.Is(err, context.Canceled) || called == classes {
		t.Errorf("after %d +load methods, the error is %v", called, err)
	}
}

func TestUnusableInputIsNamed(t *testing.T) {
	program := fixture.Must(fs.ReadFile(demo.Files(), "Demo.app/Demo"))(t)
	armv7 := append([]byte("\xce\xfa\xed\xfe\x0c\x00\x00\x00\x09\x00\x00\x00\x02"), make([]byte, 15)...)
	for name, test := range map[string]struct {
		content []byte
		cause   string
	}{
		"nothing":   {nil, "it is empty"},
		"script":    {[]byte("#!/bin/sh\n"), "not a Mach-O file"},
		"header":    {program[:20], "truncated"},
		"commands":  {program[:200], "truncated"},
		"last-byte": {program[:len(program)-1], "truncated"},
		"armv7":     {armv7, "32-bit only"},
	} {
		dir := t.TempDir()
		file := filepath.Join(dir, name)
		if err := os.WriteFile(file, test.content, 0o666); err != nil {
			t.Fatal(err)
		}
		_, err := premain.Launch(t.Context(), []string{file}, premain.Options{})
		if err == nil || !strings.Contains(err.Error(), name+": ") || !strings.Contains(err.Error(), test.cause) {
			t.Errorf("%s: the error is %v", name, err)
		}
	}
	if _, err := premain.Launch(t.Context(), []string{t.TempDir()}, premain.Options{}); err == nil || !strings.Contains(err.Error(), "no Mach-O binary") {
		t.Errorf("an empty folder: the error is %v", err)
	}
}

func TestEncryptedImageIsNamedAndTheRestIsLaunched(t *testing.T) {
	app := savedDemo(t)
	b := fixture.New(t, fixture.Target{Platform: "ios", Version: "16.0"})
	secret := b.Dylib("libSecret.dylib", `#import <objc/NSObject.h>
		@interface Secret : NSObject @end
		@implementation Secret + (void)load {} @end
		__attribute__((constructor)) static void start(void) {}`, "-headerpad", "0x400")
	if err := machotest.RewriteFile(secret, machotest.Encrypt()); err != nil {
		t.Fatal(err)
	}
	launch := fixture.Must(premain.Launch(t.Context(), []string{app, secret}, premain.Options{}))(t).Launches[0]
	image := launch.Images[len(launch.Images)-1]
	if !image.Encrypted || image.Classes != 1 || launch.Totals.LoadMethods != 4 {
		t.Errorf("the image is %+v, and the totals are %+v", image, launch.Totals)
	}
	if text := fmt.Sprint(launch.NotChecked); !strings.Contains(text, "libSecret.dylib") || !strings.Contains(text, "encrypted") {
		t.Errorf("what was not checked: %s", text)
	}
}

const loadingSource = `#import <objc/NSObject.h>
@protocol Named @end
@interface Parent : NSObject <Named> @end
@interface Child : Parent { long own; } @end
@interface Lazy : NSObject @end
@implementation Child + (void)first {} + (void)load {} + (void)last {} - (void)work {} @end
@implementation Lazy - (void)work {} @end
@implementation Parent { long hidden; } + (void)load {} @end
@implementation Lazy (Extra) + (void)load {} - (void)work {} @end
__attribute__((constructor)) static void start(void) {}
int main(void) {}`

// loading is what a launch did to the classes of its files, in a few words each.
func loading(t *testing.T, path string) (steps []string) {
	t.Helper()
	var log strings.Builder
	options := premain.Options{NoExec: true, Env: []string{"OBJC_PRINT_REPLACED_METHODS=YES"}, Log: &log}
	launch := fixture.Must(premain.Launch(t.Context(), []string{path}, options))(t).Launches[0]
	for _, class := range launch.Realized {
		if class.System {
			continue
		}
		steps = append(steps, class.Class+" "+string(class.Reason))
		if class.Assumed {
			steps = append(steps, "assumed")
		}
		if class.Slide != nil {
			steps = append(steps, fmt.Sprint("slid ", class.Slide.Distance))
		}
	}
	for _, initializer := range launch.Initializers {
		steps = append(steps, initializer.Name)
	}
	return append(steps, regexp.MustCompile(`REPLACED: .* by category \w+`).FindAllString(log.String(), -1)...)
}

func TestEveryEncodingLoadsAlike(t *testing.T) {
	want := []string{
		"Child non-lazy", "slid 8", "Parent superclass", "Lazy category-load",
		"+[Parent load]", "+[Child load]", "+[Lazy(Extra) load]", "start", "REPLACED: -[Lazy work]  by category Extra",
	}
	arm64e := func(edit machotest.Edit) []machotest.Edit {
		return []machotest.Edit{edit, machotest.SetArch(macho.ARM64E)}
	}
	fixture.Each(t, func(t *testing.T, b *fixture.Builder) {
		encodings := map[string][]machotest.Edit{"as linked": nil, "format 6": {machotest.Chain(macho.Pointer64Offset, 1)}}
		if b.Arch == "arm64" {
			encodings["arm64e"] = arm64e(machotest.Chain(macho.PointerARM64E, 2))
			encodings["arm64e userland"] = arm64e(machotest.Chain(macho.PointerARM64EUserland, 1))
			encodings["arm64e userland 24"] = arm64e(machotest.Chain(macho.PointerARM64EUserland24, 3))
			encodings["arm64e threaded"] = arm64e(machotest.Thread())
		}
		for _, lists := range []string{"-no_objc_relative_method_lists", fixture.RelativeMethodLists} {
			linked := b.Read(b.Executable("main", loadingSource, "-headerpad", "0x400", lists))
			for name, edits := range encodings {
				got := loading(t, b.Write("rewritten", fixture.Must(machotest.Rewrite(linked, edits...))(t)))
				if diff := cmp.Diff(want, got); diff != "" {
					t.Errorf("%s, %s:\n%s", name, lists, diff)
				}
			}
		}
	})
}
