// Package properties holds the built binary to its promises, on generated answers.
package properties

import (
	"cmp"
	"flag"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"plumbline/e2e/internal/harness"
	"plumbline/ground"
	"plumbline/internal/fake"
)

// TestMain seeds the properties; -rapid.seed and -rapid.checks still override.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": cmp.Or(os.Getenv("RAPID_SEED"), "1"), "rapid.checks": "60", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	harness.Main(m)
}

const refusal = "I can't find that in my sources."

// sources tell the judge what to say of any claim. There is no source 9.
var sources = []string{
	"SUPPORTS. The late fee is $25. It is red. Köln is big.",
	"FAILS. Parking is free.",
	"SUPPORTS. Refunds usually arrive within five days.",
	"UNSURE. The office is in Köln.",
}

func judge(asked fake.Asked) fake.Decision {
	switch passage := asked.State["passage"]; {
	case asked.ID == "in_scope", asked.ID == "relevant", asked.ID == "evidence":
		return fake.Yes(0.9)
	case asked.ID != "relation":
		return fake.Yes(0)
	case strings.Contains(passage, "SUPPORTS"):
		return asked.Pick("supports", 0.95)
	case strings.Contains(passage, "UNSURE"):
		return fake.Decision{0.4, 0.1, 0.5}
	}
	return asked.Pick("says_nothing", 0.95)
}

var (
	releases = []string{"live", "sentence", "whole"}
	policies = map[string]string{
		"annotate":  "checks: {citations: annotate, passages: true}, strict: true, remove: sentence, repair: true",
		"citations": "checks: {citations: enforce}",
		"sentences": "checks: {citations: enforce}, remove: sentence",
		"strict":    "checks: {citations: enforce, passages: true}, strict: true",
		"repair":    "checks: {citations: enforce}, remove: sentence, repair: true",
	}
	enforcing = []string{"citations", "sentences", "strict", "repair"}
)

var services = sync.OnceValues(func() (*fake.Chat, string) {
	chat, systemOne := fake.NewChat(), fake.NewSystemOne(judge)
	harness.AtExit(chat.Close)
	harness.AtExit(systemOne.Close)
	yaml := fmt.Sprintf(`
upstreams: {default: {base_url: %q}}
judges: {scripted: {kind: systemone, base_url: %q}}
checks: {judge: scripted, citations: {max_pairs: 20}}
agents:
`, chat.URL(), systemOne.URL())
	for name, settings := range policies {
		for _, release := range releases {
			yaml += fmt.Sprintf("  %s-%s: {%s, release: %[2]s}\n", name, release, settings)
		}
	}
	return chat, yaml
})

// way is one way to ask for an answer.
type way struct {
	responses, stream bool
	release           string
}

// everyWay begins with the plainest.
func everyWay() (ways []way) {
	for _, responses := range []bool{false, true} {
		for _, stream := range []bool{false, true} {
			for _, release := range releases {
				ways = append(ways, way{responses, stream, release})
			}
		}
	}
	return ways
}

// seen is what a client gets.
type seen struct {
	text   string
	result ground.Result
}

// edited is the answer after enforcement, which a live stream has only in its result.
func (s seen) edited() string { return *cmp.Or(s.result.Text, &s.text) }

// caseT fails one generated case, so that rapid can shrink it.
type caseT struct {
	testing.TB
	drawn *rapid.T
}

func (c caseT) Fatal(args ...any)                 { c.drawn.Fatal(args...) }
func (c caseT) Fatalf(format string, args ...any) { c.drawn.Fatalf(format, args...) }

func check(t *testing.T, property func(t caseT)) {
	_, yaml := services()
	harness.Shared(t, yaml)
	rapid.Check(t, func(drawn *rapid.T) { property(caseT{t, drawn}) })
}

// ask has the upstream write the deltas.
func ask(t caseT, policy string, w way, deltas []string) seen {
	const question = "What should I know?"
	chat, yaml := services()
	chat.Play(fake.Either(deltas...))
	path, body := "/v1/responses", map[string]any{
		"model": "agent:" + policy + "-" + w.release, "stream": w.stream, "plumbline": map[string]any{"sources": sources},
	}
	if w.responses {
		body["input"] = question
	} else {
		path, body["messages"] = "/v1/chat/completions", []map[string]string{{"role": "user", "content": question}}
	}
	reply := harness.Shared(t, yaml).Post(t, path, harness.JSON(body))
	if reply.Status != http.StatusOK || w.stream != (reply.Events != nil) {
		t.Fatalf("%+v: status %d: %s", w, reply.Status, reply.Body)
	}
	if !w.responses {
		return seen{reply.Text(), reply.Result(t)}
	}
	final, streamed := gjson.Parse(reply.Body), ""
	for _, data := range reply.Events {
		event := gjson.Parse(data)
		if final = event.Get("response"); event.Get("type").Str == "response.output_text.delta" {
			streamed += event.Get("delta").Str
		}
	}
	text := final.Get(`output.#(type=="message").content.0.text`).Str
	if w.stream && streamed != text {
		t.Fatalf("%+v: the deltas give %q, and the last event %q", w, streamed, text)
	}
	return seen{text, harness.ParseResult(t, final.Get("plumbline").Raw)}
}
