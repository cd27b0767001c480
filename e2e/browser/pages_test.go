package browser

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"plumbline/e2e/internal/harness"
	"plumbline/ground"
	"plumbline/internal/fake"
)

func TestOneClickEnforcesFromTheNextRequest(t *testing.T) {
	server := serve(t, fake.Either(answer))
	b := open(t, server, "checks")
	expect := func(want ground.Action) {
		t.Helper()
		if got := converse(t, server, "support").Action; got != want {
			t.Errorf("action = %s, want %s", got, want)
		}
	}
	b.see("#default-citations", "Default: off")
	b.see("#default-citations", "On for 3 agents")
	expect(ground.Answered)

	b.click("#support-citations-enforce")
	b.see("#support-citations-enforce[aria-pressed=true]:focus", "")
	expect(ground.Edited)
	b.see("#overrides", "support: citations is enforce; the file says annotate.")
	b.see("td", "Citations: as in the file → enforce")
	b.photograph("override")

	b.click("#support-citations-reset")
	b.see("#support-citations-annotate[aria-pressed=true]", "")
	b.lacks("#overrides")
	expect(ground.Answered)
}

func TestEveryPageFitsInBothThemesAndWhenNarrow(t *testing.T) {
	server := serve(t, fake.Either(answer))
	converse(t, server, "support")
	b := open(t, server, "playground")
	b.ask("handbook", question)
	b.click(".chip")
	pages := []struct{ name, selector, text string }{
		{"checks", "#default-passages", "On for 1 agent"},
		{"sources", "td", "fees.md"},
		{"analytics", ".legend", "Not supported"},
		{"usage", "td", "Unpriced"},
		{"playground", ".detail", "Cited passage"},
	}
	backgrounds := map[string]string{}
	for _, look := range []struct {
		theme string
		width int64
	}{{"light", 1280}, {"dark", 1280}, {"system", 380}} {
		b.click("#theme")
		b.see("#theme", look.theme)
		b.do(chromedp.EmulateViewport(look.width, 800))
		backgrounds[look.theme] = evaluate[string](b, "getComputedStyle(document.body).backgroundColor")
		for _, page := range pages {
			b.visit(page.name)
			b.see(page.selector, page.text)
			b.lacks("[role=alert]")
			if over := evaluate[int](b, "document.documentElement.scrollWidth - document.documentElement.clientWidth"); over > 0 {
				t.Errorf("%s at %d px scrolls sideways by %d px", page.name, look.width, over)
			}
			b.photograph(page.name + "-" + look.theme)
		}
	}
	if backgrounds["light"] == backgrounds["dark"] {
		t.Errorf("both themes have the background %s", backgrounds["dark"])
	}
}

func TestAJudgeCanBeTested(t *testing.T) {
	b := open(t, serve(t), "sources")
	b.click("#test-embedded")
	b.see("#test-embedded:not([aria-disabled])", "")
	b.see("#judge-embedded", "Healthy")
	b.lacks("[role=alert]")
}

func TestTheConsoleAsksForTheAdminKey(t *testing.T) {
	const key = "a-key-for-the-browser-test"
	b := open(t, harness.Start(t, "admin_key: "+key+"\nagents: {plain: {}}\n"), "analytics", "401")
	b.set("#admin-key", "wrong")
	b.press(kb.Enter)
	b.see("[role=alert]", "did not accept")
	b.photograph("sign-in")
	b.set("#admin-key", key)
	b.press(kb.Enter)
	b.see("main", "No requests in this period")
	b.do(chromedp.Reload())
	b.see("main", "No requests in this period")
}

func TestTheLedgerDownloadsAsCSV(t *testing.T) {
	server := serve(t, fake.Either(answer))
	converse(t, server, "support")
	b := open(t, server, "usage")
	dir := t.TempDir()
	allow := cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir}
	if _, err := chromedp.CallBrowser(b.ctx, cdpbrowser.SetDownloadBehavior, allow); err != nil {
		t.Fatal(err)
	}
	b.click("#export")
	for deadline := time.Now().Add(harness.Patience); time.Now().Before(deadline); time.Sleep(25 * time.Millisecond) {
		if saved, _ := filepath.Glob(filepath.Join(dir, "plumbline-usage-*.csv")); len(saved) > 0 {
			if text, _ := os.ReadFile(saved[0]); strings.Contains(string(text), "agent,check,model") {
				return
			}
		}
	}
	t.Error("no ledger was saved")
}
