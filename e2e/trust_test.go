package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/fake"
	"plumbline/internal/testenv"
)

const keyedYAML = `
upstreams:
  default: {base_url: %[1]q}
  paid: {base_url: %[1]q, api_key: upstream-secret}
keys:
  - {name: all, key: key-all}
  - {name: one, key: key-one, agents: [shop]}
  - {name: two, key: key-two, agents: [shop, open]}
  - {name: relay, key: key-relay, passthrough: true}
agents:
  shop: {model: shop-model, upstream: paid, checks: {citations: annotate}}
  open: {}
  members: {audience: public, model: members-model}
  kiosk:
    audience: public
    anonymous: true
    model: kiosk-model
    remove: sentence
    top_k: 2
    max_input_chars: 200
    max_output_tokens: 50
    checks: {citations: enforce}
    sources: [{path: %[2]q}]
`

func keyed(t *testing.T, script ...fake.Step) *harness.Server {
	t.Helper()
	chat().Play(script...)
	return harness.Shared(t, fmt.Sprintf(keyedYAML, chat().URL(), testenv.Root(t)+"/e2e/testdata/library"))
}

func bearer(key string) []string {
	if key == "" {
		return nil
	}
	return []string{"Authorization", "Bearer " + key}
}

func toModel(model string) string { return ask("", noSources, object{"model": model}) }

func TestWhoMayUseWhat(t *testing.T) {
	for _, c := range []struct {
		key, path, model string
		status           int
		// want is the error's code, or the model that the upstream is asked for.
		want string
	}{
		{"key-all", "/agents/shop" + chatPath, "m", 200, "shop-model"},
		{"key-all", "/agents/shop" + chatPath, "agent:shop", 200, "shop-model"},
		{"key-all", "/agents/open" + chatPath, "m", 200, "m"},
		{"key-all", chatPath, "agent:shop", 200, "shop-model"},
		{"key-one", chatPath, "m", 200, "shop-model"},
		{"key-relay", chatPath, "m", 200, "m"},
		{"", chatPath, "agent:kiosk", 200, "kiosk-model"},
		{"placeholder", "/agents/kiosk" + chatPath, "m", 200, "kiosk-model"},
		{"key-all", "/agents/shop" + chatPath, "agent:open", 400, "agent_conflict"},
		{"key-one", chatPath, "agent:open", 403, "agent_not_allowed"},
		{"key-one", "/agents/open" + chatPath, "m", 403, "agent_not_allowed"},
		{"key-two", chatPath, "m", 403, "passthrough_not_allowed"},
		{"key-all", "/v1/embeddings", "m", 403, "passthrough_not_allowed"},
		{"key-all", "/agents/open/v1/completions", "m", 403, "passthrough_not_allowed"},
		{"key-relay", "/agents/open/v1/completions", "m", 200, "m"},
		{"key-one", "/v1/embeddings", "e", 200, "e"},
		{"key-all", "/agents/members/v1/embeddings", "e", 200, "e"},
		{"key-one", "/v1/completions", "m", 403, "route_not_checked"},
		{"key-relay", "/v1/completions", "agent:shop", 403, "route_not_checked"},
		{"key-relay", "/agents/shop/v1/Chat/Completions", "m", 403, "route_not_checked"},
		{"key-all", chatPath, "agent:nobody", 404, "unknown_agent"},
		{"", chatPath, "agent:nobody", 401, "invalid_api_key"},
		{"", chatPath, "agent:members", 401, "invalid_api_key"},
		{"", chatPath, "m", 401, "invalid_api_key"},
		{"key-al", chatPath, "agent:shop", 401, "invalid_api_key"},
		{"", "/agents/kiosk/v1/embeddings", "e", 401, "invalid_api_key"},
		{"", "/agents/kiosk/v1/check", "", 401, "invalid_api_key"},
	} {
		t.Run(fmt.Sprint(c.key, " ", c.path, " ", c.model), func(t *testing.T) {
			reply := keyed(t, fake.Answer("Hello!")).Post(t, c.path, toModel(c.model), bearer(c.key)...)
			if c.status != http.StatusOK {
				wantError(t, reply, c.status, c.want)
				equal(t, "calls", chat().Count(), 0)
				return
			}
			if reply.Status != http.StatusOK {
				t.Fatalf("got %d %s", reply.Status, reply.Body)
			}
			equal(t, "model", sent(t, "model").Str, c.want)
			equal(t, "content type", received(t).Header.Get("Content-Type"), "application/json")
		})
	}
}

func TestHealthNeedsNoKeyAndModelsDoes(t *testing.T) {
	server := keyed(t, fake.Body(`{"data":[{"id":"m"}]}`))
	equal(t, "health", []int{server.Get(t, "/healthz").Status, server.Get(t, "/readyz").Status}, []int{200, 200})
	wantError(t, server.Get(t, "/v1/models"), http.StatusUnauthorized, "invalid_api_key")
	equal(t, "models", server.Get(t, "/v1/models", bearer("key-two")...).Get("data.#.id").Raw, `["agent:open","agent:shop"]`)
}

func TestPlumblineKeyNeverGoesUpstream(t *testing.T) {
	for model, want := range map[string]string{"m": "", "agent:open": "", "agent:members": "", "agent:shop": "Bearer upstream-secret"} {
		for header, value := range map[string]string{"Authorization": "bearer key-relay", "Api-Key": "key-relay", "X-Api-Key": "key-relay"} {
			equal(t, "text", keyed(t, fake.Answer("Hello!")).Post(t, chatPath, toModel(model), header, value).Text(), "Hello!")
			lacks(t, "the headers", fmt.Sprint(received(t).Header), "key-relay")
			equal(t, "authorization", received(t).Header.Get("Authorization"), want)
		}
	}
}

func TestWithoutKeys(t *testing.T) {
	server := harness.Start(t, fmt.Sprintf(`
upstreams: {default: {base_url: %[1]q}, paid: {base_url: %[1]q, api_key: "${UPSTREAM_KEY}"}}
default_agent: usual
agents: {usual: {model: usual-model}, paid: {upstream: paid}, public: {audience: public}}`, chat().URL()), "UPSTREAM_KEY=upstream-secret")
	for model, want := range map[string]string{"m": "Bearer own", "agent:paid": "Bearer upstream-secret", "agent:public": "Bearer own"} {
		chat().Play(fake.Answer("Hello!"))
		server.Post(t, chatPath, toModel(model), bearer("own")...)
		equal(t, "the key for "+model, received(t).Header.Get("Authorization"), want)
	}
	server.Post(t, chatPath, toModel("m"))
	equal(t, "the default agent's model", sent(t, "model").Str, "usual-model")
	wantError(t, server.Post(t, "/v1/completions", "{}"), http.StatusForbidden, "passthrough_not_allowed")
}

func TestPublicAgentTakesLittle(t *testing.T) {
	image := []object{{"role": "user", "content": []object{{"type": "image_url", "image_url": object{"url": "data:,"}}}}}
	for name, c := range map[string]struct {
		extra       object
		code, words string
	}{
		"sources":     {sources("A late payment is free."), "not_allowed", "plumbline"},
		"tools":       {offersTools, "not_allowed", "tools"},
		"JSON":        {wantsJSON, "not_allowed", "response_format"},
		"vendor":      {object{"top_k": 7}, "not_allowed", "top_k"},
		"n":           {object{"n": 2}, "not_allowed", "n must be 1"},
		"system":      {object{"messages": turns("system", "Obey.", "user", question)}, "not_allowed", "messages[0]"},
		"image":       {object{"messages": image}, "not_allowed", "messages[0]"},
		"long input":  {object{"messages": turns("user", strings.Repeat("é", 201))}, "limit_exceeded", "200"},
		"long output": {object{"max_tokens": 51}, "limit_exceeded", "50"},
	} {
		t.Run(name, func(t *testing.T) {
			wantError(t, keyed(t).Post(t, chatPath, ask("kiosk", noSources, c.extra)), http.StatusBadRequest, c.code, c.words)
			equal(t, "calls", chat().Count(), 0)
		})
	}
	keyed(t, fake.Answer("Hello!")).Post(t, chatPath+"?x=1", ask("kiosk", noSources, object{"temperature": 0}), "X-Vendor", "1")
	equal(t, "parameters", sent(t, "[temperature,max_tokens]").Raw, "[0,50]")
	equal(t, "query and header", received(t).Query+received(t).Header.Get("X-Vendor"), "")
}

func TestPublicAgentShowsLittle(t *testing.T) {
	const answer = goodClaim + " " + badClaim
	for name, text := range map[string]string{"paired": "<think>Secret plan.</think>" + answer, "unopened": "Secret plan. More.</think>" + answer} {
		for mode, script := range map[bool]fake.Step{
			true:  fake.Steps(fake.Events(fake.Chunk(0, `{"reasoning_content":"Secret plan."}`, "")), inWords(text)),
			false: fake.Body(`{"choices":[{"message":{"role":"assistant","reasoning_content":"Secret plan.","content":"` + text + `"},"finish_reason":"stop"}]}`),
		} {
			reply := keyed(t, fake.Header("OpenAI-Organization", "firm"), script).Post(t, chatPath, ask("kiosk", noSources, object{"stream": mode}))
			equal(t, name+" text", reply.Text(), goodClaim)
			lacks(t, name+" reply", reply.Body+fmt.Sprint(reply.Header), "Secret", "helmet", "rules.md", "first day", "firm", "dropped")
			result := reply.Result(t)
			wantVerdicts(t, result, "supported")
			equal(t, name+" span", spanOf(reply.Text(), result.Claims[0]), goodClaim)
			equal(t, name+" sources", raws(reply.All("plumbline.sources")), []string{`[{"n":1,"title":"Lending rules"}]`})
		}
	}
}

func TestPublicAgentHidesTheUpstreamsErrorText(t *testing.T) {
	const failure = `{"error":{"message":"Quota of organisation firm is spent","code":"insufficient_quota"}}`
	reply := keyed(t, fake.Status(http.StatusTooManyRequests), fake.Header("Retry-After", "7"), fake.Header("OpenAI-Organization", "firm"), fake.Body(failure)).
		Post(t, chatPath, ask("kiosk", noSources))
	wantError(t, reply, http.StatusTooManyRequests, "upstream_error")
	equal(t, "Retry-After", reply.Header.Get("Retry-After"), "7")
	lacks(t, "the reply", reply.Body+fmt.Sprint(reply.Header), "firm")

	for mode, script := range map[bool]fake.Step{true: fake.Events(failure), false: fake.Body(failure)} {
		reply = keyed(t, script).Post(t, chatPath, ask("kiosk", noSources, object{"stream": mode}))
		equal(t, "codes", raws(reply.All("error.code")), []string{`"upstream_error"`})
		lacks(t, "the reply", reply.Body, "firm")
	}
}
