package sdk

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/fake"
)

func TestUpstreamsNeedOnlyConfiguration(t *testing.T) {
	upstream := fake.NewChat(fake.Either(goodClaim))
	defer upstream.Close()
	server := harness.Start(t, fmt.Sprintf(`
upstreams:
  classic: {base_url: "%[1]s/openai/deployments/mini", api_key: secret, api_version: "2024-10-21"}
  azure: {base_url: "%[1]s/openai/v1", api_key: secret}
  gateway: {base_url: "%[1]s/v1", api_key: secret, api_key_header: x-api-key}
  merged: {base_url: "%[1]s/v1", merge_system: true}
checks: {citations: {enabled: true}}
agents:
  classic: {upstream: classic}
  azure: {upstream: azure}
  gateway: {upstream: gateway}
  merged: {upstream: merged}`, strings.TrimSuffix(upstream.URL(), "/v1")))

	for _, c := range []struct{ agent, target, keys string }{
		{"classic", "/openai/deployments/mini/chat/completions?api-version=2024-10-21", "Api-Key: secret"},
		{"azure", "/openai/v1/chat/completions?", "Authorization: Bearer secret"},
		{"gateway", "/v1/chat/completions?", "X-Api-Key: secret"},
		{"merged", "/v1/chat/completions?", "Authorization: Bearer client"},
	} {
		for _, stream := range []bool{false, true} {
			t.Run(fmt.Sprint(c.agent, "/stream=", stream), func(t *testing.T) {
				upstream.Play(fake.Either(goodClaim))
				reply := server.Post(t, "/v1/chat/completions", fmt.Sprintf(`{"model":"agent:%s","stream":%t,
					"messages":[{"role":"system","content":"Be kind."},{"role":"user","content":%q}],
					"plumbline":{"sources":["A late payment costs $25."]}}`, c.agent, stream, question), "Authorization", "Bearer client")
				equal(t, "supported claims", reply.Result(t).Counts.Supported, 1)
				request := upstream.Requests()[0]
				equal(t, "the target", request.Path+"?"+request.Query, c.target)
				equal(t, "the keys", keysOf(request), c.keys)
				if c.agent == "merged" {
					wantOneSystemMessage(t, gjson.GetBytes(request.Body, "messages"))
				}
			})
		}
	}
}

func keysOf(request *fake.Request) (keys string) {
	for _, name := range []string{"Authorization", "Api-Key", "X-Api-Key"} {
		for _, value := range request.Header.Values(name) {
			keys += name + ": " + value
		}
	}
	return keys
}

func wantOneSystemMessage(t *testing.T, messages gjson.Result) {
	t.Helper()
	equal(t, "the roles", messages.Get("#.role").Raw, `["system","user"]`)
	if system := messages.Get("0.content").String(); !strings.Contains(system, "Be kind.") || system == "Be kind." {
		t.Errorf("want the app's system message and ours, got %q", system)
	}
}
