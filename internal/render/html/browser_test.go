package html_test

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// browser is a headless Chromium.
type browser struct{ ctx context.Context }

func startBrowser(t *testing.T) browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	must(t, err)
	// chromedp turns Chromium's sandbox off for root alone, who cannot start it otherwise.
	ctx, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("hide-scrollbars", true), chromedp.Flag("disable-lcd-text", true),
	)...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	must(t, chromedp.Do(ctx, chromedp.Navigate("about:blank")))
	return browser{ctx}
}

// tab shows a page. Its test fails if the page logs, throws or requests anything.
type tab struct {
	t     *testing.T
	ctx   context.Context
	close func()

	mu       sync.Mutex
	troubles []string
}

// open shows a page from a file, as its reader would.
func (b browser) open(t *testing.T, page []byte) *tab {
	t.Helper()
	file := filepath.Join(t.TempDir(), "report.html")
	must(t, os.WriteFile(file, page, 0o666))
	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(file)}).String()

	ctx, closeTab := chromedp.NewContext(b.ctx)
	tab := &tab{t: t, ctx: ctx, close: closeTab}
	t.Cleanup(func() {
		closeTab()
		for _, trouble := range tab.takeTroubles() {
			t.Error(trouble)
		}
	})
	must(t, chromedp.Listen(ctx, func(event any) {
		tab.mu.Lock()
		defer tab.mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if e.Request.URL != address {
				tab.troubles = append(tab.troubles, "requested "+e.Request.URL)
			}
		case *runtime.EventExceptionThrown:
			tab.troubles = append(tab.troubles, "threw "+e.ExceptionDetails.Exception.Description)
		case *runtime.EventConsoleAPICalled:
			tab.troubles = append(tab.troubles, fmt.Sprint("called console.", e.Type))
		case *log.EventEntryAdded:
			tab.troubles = append(tab.troubles, "logged "+e.Entry.Text)
		}
	}))
	tab.do(chromedp.EmulateViewport(1200, 900), chromedp.Navigate(address))
	tab.expect(`document.querySelector("main")`)
	return tab
}

func (tab *tab) takeTroubles() (troubles []string) {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	troubles, tab.troubles = tab.troubles, nil
	return troubles
}

func (tab *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	must(tab.t, chromedp.Do(tab.ctx, steps...))
}

func (tab *tab) press(keys ...string) {
	tab.t.Helper()
	tab.do(chromedp.KeyEvent(strings.Join(keys, "")))
}

// search types a slash and a text. The slash is one event, as from a keyboard:
// chromedp's would be typed even if the page had taken it.
func (tab *tab) search(text string) {
	tab.t.Helper()
	_, err := chromedp.Call(tab.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Key: "/", Text: "/"})
	must(tab.t, err)
	tab.press(text)
}

func (tab *tab) click(selector string) {
	tab.t.Helper()
	tab.do(chromedp.Click(chromedp.CSS(selector)))
}

// prefer sets the system's colour scheme.
func (tab *tab) prefer(scheme string) {
	tab.t.Helper()
	_, err := chromedp.Call(tab.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	must(tab.t, err)
}

// holds waits for an expression to be true.
func (tab *tab) holds(expression string) error {
	_, err := chromedp.Run(tab.ctx, chromedp.Evaluate[bool](`new Promise((resolve, reject) => {
		const deadline = Date.now() + 20000, look = () =>
			(`+expression+`) ? resolve(true) : Date.now() > deadline ? reject("it never held") : setTimeout(look, 10);
		look();
	})`, chromedp.EvalAwaitPromise))
	return err
}

func (tab *tab) expect(expression string) {
	tab.t.Helper()
	if err := tab.holds(expression); err != nil {
		tab.t.Fatalf("%s: %v", expression, err)
	}
}

// shows waits for an element to show each of the texts.
func (tab *tab) shows(selector string, texts ...string) {
	tab.t.Helper()
	shown := fmt.Sprintf("(document.querySelector(%q)?.innerText ?? '')", selector)
	for _, text := range texts {
		if err := tab.holds(fmt.Sprintf("%s.includes(%q)", shown, text)); err != nil {
			got, _ := chromedp.Run(tab.ctx, chromedp.Evaluate[string](shown))
			tab.t.Fatalf("%s lacks %q (%v):\n%s", selector, text, err, got)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
