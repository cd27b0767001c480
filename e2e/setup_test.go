package e2e

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"plumbline/e2e/internal/harness"
	"plumbline/ground"
	"plumbline/internal/fake"
	"plumbline/internal/testenv"
)

const (
	chatPath = "/v1/chat/completions"
	refusal  = "I can't find that in my sources."
	question = "How much does a late payment cost?"

	feeSource     = "A late payment costs $25. The fee is charged on the first day of the month."
	parkingSource = "Parking is free for all members. The car park closes at midnight."

	goodClaim = "A late payment costs $25 [1]."
	// badClaim cites a real passage for something that it does not say.
	badClaim      = "Every visitor receives a complimentary bicycle helmet [2]."
	strippedClaim = "Every visitor receives a complimentary bicycle helmet."
)

// chat is the upstream of all the shared servers, so their tests run one at a time.
var chat = sync.OnceValue(func() *fake.Chat {
	upstream := fake.NewChat()
	harness.AtExit(upstream.Close)
	return upstream
})

const agentsYAML = `
upstreams:
  default: {base_url: %q}
limits: {heartbeat: 50ms}
agents:
  plain: {}
  annotate: {checks: {citations: annotate}, instructions: Be brief.}
  enforce: {checks: {citations: enforce}}
  live: {checks: {citations: enforce}, release: live}
  whole: {checks: {citations: enforce}, release: whole}
  cut: {checks: {citations: enforce}, remove: sentence}
  lenient: {checks: {citations: enforce}, remove: sentence, require_citations: false}
  strict: {checks: {citations: enforce}, strict: true}
  wary: {checks: {citations: enforce}, on_unchecked: refuse}
  repair: {checks: {citations: enforce}, repair: true, strict: true}
  tools: {checks: {citations: annotate}, evidence: [tools]}
  aided: {checks: {citations: annotate}, source_list: true, inline_marks: true}
  quiet: {checks: {citations: enforce}, result: none}
  hearsay: {checks: {citations: annotate}, default_provenance: declared}
  library: {checks: {citations: annotate}, strict: true, model: pinned, top_k: 1, sources: [{path: %q}]}
`

// agents returns the server with an agent for each policy, and sets its upstream's script.
func agents(t *testing.T, script ...fake.Step) *harness.Server {
	t.Helper()
	chat().Play(script...)
	return harness.Shared(t, fmt.Sprintf(agentsYAML, chat().URL(), filepath.Join(testenv.Root(t), "e2e", "testdata", "library")))
}

// bare returns the server with nothing turned on, and sets its upstream's script.
func bare(t *testing.T, script ...fake.Step) *harness.Server {
	t.Helper()
	chat().Play(script...)
	return harness.Shared(t, fmt.Sprintf("upstreams: {default: {base_url: %q}}", chat().URL()))
}

type object = map[string]any

var streamed = object{"stream": true}

// ask is the body of a question to an agent, with the fee and parking sources.
// Each extra replaces keys, or removes those that it sets to nil.
func ask(agent string, extras ...object) string {
	body := object{"model": "agent:" + agent, "messages": turns("user", question)}
	for _, extra := range append([]object{sources(feeSource, parkingSource)}, extras...) {
		maps.Copy(body, extra)
	}
	maps.DeleteFunc(body, func(_ string, value any) bool { return value == nil })
	return harness.JSON(body)
}

func sources(list ...any) object { return object{"plumbline": object{"sources": list}} }

var noSources = object{"plumbline": nil}

// turns takes roles and contents in turn.
func turns(pairs ...string) (messages []object) {
	for i := 0; i < len(pairs); i += 2 {
		messages = append(messages, object{"role": pairs[i], "content": pairs[i+1]})
	}
	return messages
}

// bothWays runs a test unstreamed and streamed; mode is an extra for ask.
func bothWays(t *testing.T, test func(t *testing.T, mode object)) {
	t.Helper()
	t.Run("unstreamed", func(t *testing.T) { test(t, nil) })
	t.Run("streamed", func(t *testing.T) { test(t, streamed) })
}

// received returns the newest request to the shared upstream.
func received(t *testing.T) *fake.Request {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), harness.Patience)
	defer cancel()
	request, err := chat().Latest(ctx)
	if err != nil {
		t.Fatal("no request reached the upstream")
	}
	return request
}

// sent reads a path in the body of the newest request to the shared upstream.
func sent(t *testing.T, path string) gjson.Result {
	t.Helper()
	return gjson.GetBytes(received(t).Body, path)
}

func awaitClosed(t *testing.T, what string, signal <-chan struct{}) {
	t.Helper()
	select {
	case <-signal:
	case <-time.After(harness.Patience):
		t.Fatalf("still waiting for %s", what)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %.2000s\nwant %.2000s", what, fmt.Sprintf("%#v", got), fmt.Sprintf("%#v", want))
	}
}

func contains(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %.200q:\n%.2000s", what, part, text)
		}
	}
}

func lacks(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(harness.WithoutIDs(text), part) {
			t.Errorf("%s has %q:\n%.2000s", what, part, text)
		}
	}
}

// verdicts lists the claims' verdicts, each with its reason if it has one.
func verdicts(result ground.Result) string {
	var names []string
	for _, claim := range result.Claims {
		names = append(names, strings.TrimSuffix(claim.Verdict.String()+":"+string(claim.Reason), ":"))
	}
	return strings.Join(names, " ")
}

// wantVerdicts stops the test on a difference, so that the claims can then be indexed.
func wantVerdicts(t *testing.T, result ground.Result, want string) {
	t.Helper()
	if got := verdicts(result); got != want {
		t.Fatalf("verdicts: got %q, want %q\n%.3000s", got, want, harness.JSON(result.Claims))
	}
}

// wantError checks an error's status, its code and that it has OpenAI's shape.
func wantError(t *testing.T, reply *harness.Reply, status int, code string, words ...string) {
	t.Helper()
	if reply.Status != status || reply.Get("error.code").Str != code {
		t.Fatalf("got %d %.500s\nwant %d with code %s", reply.Status, reply.Body, status, code)
	}
	if reply.Get("error.type").Str == "" || !reply.Get("error.param").Exists() || reply.Header.Get("Content-Type") != "application/json" {
		t.Errorf("not OpenAI's shape: %s", reply.Body)
	}
	contains(t, "the message", reply.Get("error.message").Str, words...)
}

// spanOf returns the text at a claim's offsets.
func spanOf(text string, claim ground.Claim) string {
	if claim.Start == nil || claim.End == nil {
		return "(removed)"
	}
	return string([]rune(text)[*claim.Start:*claim.End])
}

func raws(values []gjson.Result) (list []string) {
	for _, value := range values {
		list = append(list, value.Raw)
	}
	return list
}

func lastEvent(t *testing.T, reply *harness.Reply) string {
	t.Helper()
	if len(reply.Events) == 0 {
		t.Fatalf("no events in a reply of status %d: %.500s", reply.Status, reply.Body)
	}
	return reply.Events[len(reply.Events)-1]
}
