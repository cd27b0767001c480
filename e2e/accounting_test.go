package e2e

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/fake"
	"plumbline/internal/store"
)

func TestEachRequestIsCountedAndPriced(t *testing.T) {
	const usage = `"usage":{"prompt_tokens":1000,"completion_tokens":100}`
	reply := func(extra string) fake.Step {
		return fake.Body(`{"model":"theirs","choices":[{"message":{"role":"assistant","content":"The sky is blue [1]. The sea is red [2]."}}]` + extra + "}")
	}
	systemOne().Script(nil)
	server := harness.Start(t, fmt.Sprintf(`
upstreams: {default: {base_url: %q}}
judges: {gpu: {kind: systemone, base_url: %q, model: jev}}
checks: {judge: gpu}
keys: [{name: shop, key: secret, passthrough: true}]
prices: {big: {input_per_million: 1, output_per_million: 10}, jev: {request: 0.5}}
agents: {a: {model: big, checks: {citations: annotate}}}`, chat().URL(), systemOne().URL()))
	post := func(script fake.Step, path, body string) {
		chat().Play(script)
		equal(t, "the status", server.Post(t, path, body, "Authorization", "Bearer secret").Status, 200)
	}
	evidence := sources("About the sky.", "About nothing. {relation=0.05}")
	post(reply(","+usage), chatPath, ask("a", evidence))
	post(reply(""), chatPath, ask("a", evidence))
	post(reply(","+usage), chatPath, `{"model":"anything at all","messages":[]}`)
	post(reply(""), "/agents/a/v1/check", `{"answer":"The hill is green [1].","sources":["About the hill."]}`)
	if err := server.Stop(); err != nil {
		t.Fatal(err)
	}

	kept, err := store.Open(t.Context(), store.Options{Dir: filepath.Join(server.Dir, ".plumbline")})
	if err != nil {
		t.Fatal(err)
	}
	defer kept.Close()
	from, to := time.Now().Add(-2*time.Hour), time.Now().Add(2*time.Hour)
	entries, err := kept.Ledger(t.Context(), from, to)
	if err != nil {
		t.Fatal(err)
	}
	ledger := map[string]string{}
	for _, e := range entries {
		ledger[fmt.Sprint(e.Use)] = fmt.Sprint(e.Requests, e.OutputTokens, e.Unknown, e.Unpriced, e.Cost)
	}
	equal(t, "requests, output, unknown, unpriced and cost", ledger, map[string]string{
		"{a shop chat big}": "2 100 1 1 2000000", "{a shop citations jev}": "3 0 0 0 1500000000", "{ shop chat theirs}": "1 100 0 1 0",
	})

	buckets, err := kept.Counts(t.Context(), from, to, time.Hour)
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]int64{}
	for _, b := range buckets {
		counts[b.Metric+" "+b.Label] += b.N
	}
	for name, want := range map[string]int64{
		"requests checked": 2, "requests relayed": 1, "requests check": 1, "answers answered": 2,
		"claims supported": 3, "claims not_supported": 2, "enforce answers": 2, "enforce citations_removed": 2,
	} {
		equal(t, name, counts[name], want)
	}
}
