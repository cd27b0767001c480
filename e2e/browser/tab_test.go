// Package browser tests the console in headless Chromium, against the built binary.
package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/testenv"
)

func TestMain(m *testing.M) { harness.Main(m) }

func findChromium() string {
	for _, name := range []string{os.Getenv("PLUMBLINE_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// browser starts the one Chromium that all the tests share.
var browser = sync.OnceValues(func() (context.Context, error) {
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(findChromium()), chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun}
	for _, flag := range []string{"disable-quic", "disable-background-networking", "disable-component-update", "disable-sync", "disable-dev-shm-usage"} {
		options = append(options, chromedp.Flag(flag, true))
	}
	// Chromium does not start as root with its sandbox on.
	options = append(options, chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, cancel := chromedp.NewContext(allocator)
	harness.AtExit(func() { cancel(); stop() })
	return ctx, chromedp.Do(ctx, chromedp.Navigate("about:blank"))
})

// tab is a browser tab whose methods fail the test.
type tab struct {
	t   *testing.T
	ctx context.Context
}

// open shows a page of the console. The test fails if the browser logs anything, such as an
// exception or a breach of the content security policy, that holds none of the expected texts.
func open(t *testing.T, server *harness.Server, page string, expected ...string) *tab {
	t.Helper()
	if findChromium() == "" {
		testenv.Missing(t, "Chromium is not on PATH, and PLUMBLINE_CHROMIUM does not name it")
	}
	parent, err := browser()
	if err != nil {
		t.Fatalf("start Chromium: %v", err)
	}
	ctx, closeTab := chromedp.NewContext(parent)
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	messages := chromedp.Console(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			if message.Type != "debug" && !holdsAny(message.Text, expected) {
				t.Errorf("the browser logged: %s (%s)", message, message.URL)
			}
		}
	})
	t.Cleanup(func() { closeTab(); cancel(); watching.Wait() })
	b := &tab{t, ctx}
	b.do(chromedp.EmulateViewport(1280, 800), chromedp.Navigate(server.URL+"/console#"+page))
	return b
}

func holdsAny(text string, parts []string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func evaluate[T any](b *tab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// see waits until some element that a selector picks holds the text.
func (b *tab) see(selector, text string) {
	b.t.Helper()
	found := fmt.Sprintf(`[...document.querySelectorAll(%s)].some(e => e.textContent.includes(%s))`, harness.JSON(selector), harness.JSON(text))
	poll := chromedp.Poll[bool](found, chromedp.WithPollingInterval(25*time.Millisecond), chromedp.WithPollingTimeout(harness.Patience))
	if _, err := chromedp.Run(b.ctx, poll); err != nil {
		b.t.Fatalf("no %s holds %q: %v\nThe page reads:\n%s", selector, text, err, evaluate[string](b, "document.body.innerText"))
	}
}

// lacks fails the test if a selector picks anything.
func (b *tab) lacks(selector string) {
	b.t.Helper()
	if found := evaluate[string](b, fmt.Sprintf(`document.querySelector(%s)?.outerHTML ?? ""`, harness.JSON(selector))); found != "" {
		b.t.Errorf("the page has %s: %s", selector, found)
	}
}

func (b *tab) click(selector string) {
	b.t.Helper()
	b.see(selector, "")
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// set gives a field a value, as if it had been pasted or chosen.
func (b *tab) set(selector, value string) {
	b.t.Helper()
	b.see(selector, "")
	evaluate[bool](b, fmt.Sprintf(`{ const e = document.querySelector(%s); e.focus(); e.value = %s; e.dispatchEvent(new Event("change")) }`,
		harness.JSON(selector), harness.JSON(value)))
}

func (b *tab) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

func (b *tab) visit(page string) {
	b.t.Helper()
	b.click(`nav a[href="#` + page + `"]`)
	b.see("#page-"+page, "")
}

// photograph saves the page in the folder that PLUMBLINE_SCREENSHOTS names, if it is set.
func (b *tab) photograph(name string) {
	b.t.Helper()
	dir := os.Getenv("PLUMBLINE_SCREENSHOTS")
	if dir == "" {
		return
	}
	evaluate[bool](b, "scrollTo(0, 0), true")
	png, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, name+".png"), png, 0o600)
	}
	if err != nil {
		b.t.Fatal(err)
	}
}
