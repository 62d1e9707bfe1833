package premain

import (
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/premain-go/premain/internal/corpus"
	"github.com/premain-go/premain/internal/event"
)

// executeCorpus launches each arm64 image that has an initializer, twice, and gives
// the initializers of each by the image's name.
func executeCorpus(t *testing.T) (launches map[string]*LaunchReport, functions []Initializer) {
	dir := corpus.Dir(t)
	launches = map[string]*LaunchReport{}
	for _, row := range corpus.Images() {
		if !strings.HasPrefix(row.Arch, "arm64") || row.NonLazyClasses+row.NonLazyCategories+row.Initializers == 0 {
			continue
		}
		var texts [2][]byte
		var launched *LaunchReport
		for i := range texts {
			report, err := Launch(t.Context(), []string{row.In(dir)}, Options{Arch: row.Arch, Platform: row.Platform})
			if err != nil {
				t.Fatal(err)
			}
			if texts[i], err = json.Marshal(report); err != nil {
				t.Fatal(err)
			}
			launched = report.Launches[0]
		}
		if !slices.Equal(texts[0], texts[1]) {
			t.Errorf("%v: two reports differ", row)
		}
		for _, finding := range launched.Findings {
			if finding.Rule == "load-crash" || strings.HasPrefix(finding.Rule, "swizzle-") {
				t.Errorf("%v: %s", row, finding.Message)
			}
		}
		name := path.Base(row.Path)
		launches[name] = launched
		for _, initializer := range launched.Initializers {
			if initializer.Kind == event.Function && initializer.Image == name {
				functions = append(functions, initializer)
			}
		}
	}
	return launches, functions
}

func ranToItsEnd(i Initializer) bool {
	return i.Outcome == event.Completed || i.Outcome == event.Partial
}

func TestCorpusInitializersRun(t *testing.T) {
	t.Parallel()
	launches, functions := executeCorpus(t)
	for _, function := range functions {
		if !ranToItsEnd(function) {
			t.Errorf("%s in %s: %s: %s", function.Name, function.Image, function.Outcome, function.Cause)
		}
	}
	want, loads := corpusEffects(), 0
	for _, load := range corpus.LoadMethods() {
		launched := launches[load.Image]
		if launched == nil {
			// It has no arm64 slice.
			continue
		}
		loads++
		got := launched.Initializers[slices.IndexFunc(launched.Initializers, func(i Initializer) bool { return i.Name == load.Method })]
		effects, listed := want[load.Method]
		if !listed {
			effects = []string{"queues __RCTRegisterModule_block_invoke_2"}
		}
		delete(want, load.Method)
		if !ranToItsEnd(got) || !listed && got.Outcome != event.Completed {
			t.Errorf("%s: %s: %s", got.Name, got.Outcome, got.Cause)
		}
		if diff := cmp.Diff(effects, summarize(got.Effects)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", got.Name, diff)
		}
	}
	if loads != 98 || len(want) > 0 || len(functions) == 0 {
		t.Errorf("ran %d +load methods and %d functions, and not %v", loads, len(functions), want)
	}
	t.Logf("%d +load methods and %d C initializers ran to their ends", loads, len(functions))
}

func summarize(e Effects) (lines []string) {
	for _, method := range e.Swizzled {
		lines = append(lines, "swizzles "+method)
	}
	for _, observer := range e.Observers {
		lines = append(lines, "observes "+observer.Of)
	}
	for _, work := range e.Queued {
		lines = append(lines, strings.TrimSpace("queues "+work.Function+" "+work.Delay))
	}
	for _, request := range e.Requests {
		lines = append(lines, string(request.Kind)+" "+request.Argument)
	}
	for _, class := range e.MissingClasses {
		lines = append(lines, "misses "+class)
	}
	return lines
}

// corpusEffects are those of each +load that does more than register a React Native
// module. The swizzles are model-labelled from llvm-objdump's disassembly.
func corpusEffects() map[string][]string {
	return map[string][]string{
		"+[_AFURLSessionTaskSwizzling load]": {"swizzles -[NSURLSessionTask resume]", "swizzles -[NSURLSessionTask suspend]"},

		"+[UIEventEnvironmentCapture load]": {"swizzles -[UIApplication sendEvent:]"},
		"+[UIInputCapture load]":            {"observes UIWindowFirstResponderDidChangeNotification"},
		"+[DTXUIInteractionRecorder load]":  {"queues __32+[DTXUIInteractionRecorder load]_block_invoke 500ms"},
		"+[UIScrollView(ScrollToTopCapture) load]": {
			"swizzles -[UIScrollView _scrollToTopIfPossible:]",
			"swizzles -[UIScrollView _setContentOffset:animated:animationCurve:animationAdjustsForContentOffsetDelta:animation:]",
		},
		"+[NSUserDefaults(RecorderUtils) load]": {
			"defaults dtxrec_attemptXYRecording", "defaults dtxrec_coalesceScrollEvents", "defaults dtxrec_convertScrollEventsToWaitfor",
			"defaults dtxrec_rnLongPressDelay", "defaults dtxrec_recordingBarMinimized", "defaults dtxrec_detoxVersionCompatibility",
		},
		"+[UIApplication(EnableAccessibility) load]": {
			"library /System/Library/PrivateFrameworks/AccessibilityUtilities.framework/AccessibilityUtilities", "misses AXBackBoardServer",
		},
		"+[UIGestureRecognizer(GestureCapture) load]":   {"swizzles -[UIGestureRecognizer setView:]"},
		"+[UIScrollView(GestureCapture) load]":          {"swizzles -[UIScrollView _updatePanGesture]"},
		"+[UIGestureRecognizer(RNGestureCapture) load]": {"misses RCTTouchHandler"},
		"+[UITableView(SelectionCapture) load]": {
			"swizzles -[UITableView _highlightRowAtIndexPath:animated:scrollPosition:usingPresentationValues:]",
			"swizzles -[UITableView touchesBegan:withEvent:]",
			"swizzles -[UITableView _userSelectRowAtPendingSelectionIndexPath:]",
			"swizzles -[UITableView unhighlightRowAtIndexPath:animated:]",
		},
		"+[UIControl(TapCapture) load]": {"swizzles -[UIControl _sendActionsForEvents:withEvent:]"},

		"+[GTMSessionFetcher load]":       {"defaults com.google.GTMSessionFetcher.downloads", "misses GTMSessionFetcherUserDefaultsFactory"},
		"+[GTMSessionUploadFetcher load]": {"defaults com.google.GTMSessionFetcher.downloads"},
		"+[RCTFont(FA5) load]":            {"swizzles +[RCTFont updateFont:withFamily:size:weight:style:variant:scaleMultiplier:]"},

		"+[FBProcessFetcher load]": {"device kern.argmax"},
	}
}

func TestStaticLibrarySwizzles(t *testing.T) {
	t.Parallel()
	archive := filepath.Join(corpus.Dir(t), "react-native-onesignal", "ios", "libOneSignal.a")
	report, err := Launch(t.Context(), []string{archive}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, swizzle := range report.Launches[0].Swizzles {
		got = append(got, swizzle.Method+" "+swizzle.New.Name)
	}
	// The disassembly has two calls of injectToProperClass in +load, and three in +swizzleSelectors.
	const center, hooks = "-[UNUserNotificationCenter ", " -[OneSignalUNUserNotificationCenter "
	want := []string{
		"-[UIApplication setDelegate:] -[OneSignalAppDelegate setOneSignalDelegate:]",
		"-[UIApplication setApplicationIconBadgeNumber:] -[UIApplication(OneSignal) onesignalSetApplicationIconBadgeNumber:]",
		center + "setDelegate:]" + hooks + "setOneSignalUNDelegate:]",
		center + "requestAuthorizationWithOptions:completionHandler:]" + hooks + "onesignalRequestAuthorizationWithOptions:completionHandler:]",
		center + "getNotificationSettingsWithCompletionHandler:]" + hooks + "onesignalGetNotificationSettingsWithCompletionHandler:]",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
