package browser

import (
	"fmt"
	"net/http"
	"path/filepath"
	"sync"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/fake"
	"plumbline/internal/testenv"
)

func TestAnAnswerStreamsAndItsChipsOpenByKeyboard(t *testing.T) {
	gate := make(chan struct{})
	server := serve(t, fake.Begin(), fake.Deltas(answer[:20]), fake.Wait(gate), fake.Deltas(answer[20:]), fake.Finish("stop"))
	b := open(t, server, "playground")
	b.ask("handbook", question)
	b.see(".answer[aria-busy]", answer[:20])
	b.lacks(".chip")
	close(gate)

	b.see(".chip", "Uncited")
	b.see("aside", "Retrieval")
	b.see("aside", "Dropped: ")
	b.press(kb.Tab + kb.Tab + kb.Enter)
	b.see(".chip:focus[aria-expanded=true]", "[1] Supported")
	b.see(".detail mark", "Invoices are due within 14 days.")
	b.press(kb.Tab + " ")
	b.see(".chip:focus[aria-expanded=true]", "[1] Contradicted")
	b.see(".detail", "Number mismatch")
	b.see(".detail", "Probability of support 0%")
	b.photograph("console")
	b.press(kb.Escape)
	b.lacks(".detail")
}

func TestAnEditedAnswerShowsUnderAnnotateAndEnforce(t *testing.T) {
	b := open(t, serve(t, fake.Either(answer)), "playground")
	b.ask("handbook", question)
	// The first characters take two UTF-16 units each, but one code point.
	b.set("#edited", "# 🔧🔧🔧 Fees\n\nA late payment costs $40 [1]. Invoices are due within 14 days [1].")
	b.click("#recheck")

	const annotate, enforce = "#comparison .card:first-child", "#comparison .card:last-child"
	b.see(annotate+" .claim", "A late payment costs $40 [1] Contradicted.")
	b.see(enforce+" .claim", "A late payment costs $40.[1] Contradicted, removed")
	b.see(enforce+" .claim", "Invoices are due within 14 days [1] Supported.")
	b.photograph("recheck")
	if !evaluate[bool](b, `document.querySelector("`+annotate+`").offsetTop === document.querySelector("`+enforce+`").offsetTop`) {
		t.Error("annotate and enforce are not side by side")
	}
}

func TestMarkupShowsAsText(t *testing.T) {
	const markup = `<img src=x onerror="document.title='ran'"> <i>Bold claim</i>`
	const elements = "main img, main i, main script"
	b := open(t, serve(t, fake.Either("A late payment costs $25 [1]. "+markup)), "playground")
	b.ask("markup", "What does a late payment cost? "+markup)
	b.click(".chip")
	b.see(".answer", markup)
	b.see(".detail .passage", "<i>Slanted</i> <script>")
	b.lacks(elements)
	b.visit("checks")
	b.see("main", "<i>described</i>")
	b.lacks(elements)
}

func TestAFailedAnswerShowsItsCauseAndNoVerdict(t *testing.T) {
	b := open(t, serve(t, fake.Status(http.StatusBadRequest), fake.Body(`{"error": {"message": "no such model"}}`)), "playground", "Failed to load resource")
	b.ask("handbook", question)
	b.see("[role=alert]", "")
	b.see("#output", "was not checked")
	b.lacks(".chip")
}

func TestAnOutsideJudgeShowsItsRawOutputAndItsFailure(t *testing.T) {
	judge := fake.NewSystemOne(func(asked fake.Asked) fake.Decision { return asked.Pick("supports", 0.9) })
	stopJudge := sync.OnceFunc(judge.Close)
	t.Cleanup(stopJudge)
	chat().Play(fake.Either("A late payment costs $25 [1]."))
	server := harness.Start(t, fmt.Sprintf(`
upstreams: {default: {base_url: %q}}
judges: {gpu: {kind: systemone, base_url: %q}}
checks: {judge: gpu}
agents: {help: {model: chat-model, sources: [{path: %q}], checks: {citations: annotate}}}
`, chat().URL(), judge.URL(), filepath.Join(testenv.Root(t), "e2e", "browser", "testdata")))
	b := open(t, server, "playground")
	b.ask("help", question)
	b.see("aside pre", "0.9")

	stopJudge()
	b.set("#edited", "Paying late costs money [1].")
	b.click("#recheck")
	b.click("#comparison .chip")
	b.see("#comparison .chip", "[1] Unchecked")
	b.see("#comparison .detail", "judge unavailable")
	b.visit("sources")
	b.click("#test-gpu")
	b.see("#judge-gpu", "Failing")
}
