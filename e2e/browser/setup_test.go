package browser

import (
	"fmt"
	"net/http"
	"path/filepath"
	"sync"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"plumbline/e2e/internal/harness"
	"plumbline/ground"
	"plumbline/internal/fake"
	"plumbline/internal/testenv"
)

const (
	question = "When is an invoice due?"
	// answer has a supported claim, one with a wrong number, and an uncited one.
	answer = "Invoices are due within 14 days [1]. A late payment costs $40 [1]. Members can appeal any charge by writing to the committee."
)

var chat = sync.OnceValue(func() *fake.Chat {
	upstream := fake.NewChat()
	harness.AtExit(upstream.Close)
	return upstream
})

const configYAML = `
upstreams:
  default: {base_url: %q}
default_agent: handbook
agents:
  handbook:
    description: Answers members' questions about the tool library.
    model: chat-model
    sources: [{path: %[2]q}]
    checks: {passages: true, citations: annotate}
  support:
    model: chat-model
    checks: {citations: annotate}
  markup:
    description: <img src=x> <i>described</i>
    model: chat-model
    sources: [{path: %[3]q}]
    checks: {citations: annotate}
`

// serve returns the shared server, and sets its upstream's script.
func serve(t *testing.T, script ...fake.Step) *harness.Server {
	t.Helper()
	chat().Play(script...)
	root := testenv.Root(t)
	example := filepath.Join(root, "cmd", "plumbline", "example")
	return harness.Shared(t, fmt.Sprintf(configYAML, chat().URL(), example, filepath.Join(root, "e2e", "browser", "testdata")))
}

// converse sends the answer's request as an app would, with the sources that it cites.
func converse(t *testing.T, server *harness.Server, agent string) ground.Result {
	t.Helper()
	reply := server.Post(t, "/agents/"+agent+"/v1/chat/completions", fmt.Sprintf(`{"model": "m", "messages": [{"role": "user", "content": %q}],
		"plumbline": {"sources": ["Invoices are due within 14 days. A late payment costs $25."]}}`, question))
	if reply.Status != http.StatusOK {
		t.Fatalf("status %d: %s", reply.Status, reply.Body)
	}
	return reply.Result(t)
}

func (b *tab) ask(agent, question string) {
	b.t.Helper()
	b.set("#agent", agent)
	b.set("#question", question)
	b.press(kb.Enter)
}
