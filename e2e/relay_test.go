package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"os"
	"strings"
	"testing"
	"time"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/fake"
)

// oddValues do not survive being decoded and encoded again.
const oddValues = `"top_k":7, "vendor":{"z":[1.50,{"a":"\u00e9<"}],"a":1e3}, "seed":9007199254740993,"temperature":0,"echo":false,"suffix":null`

func TestNothingOnPassesBytesUnchanged(t *testing.T) {
	request := "{ \"model\":\"m\",\r\n" + oddValues + `,"messages":[{"role":"assistant","content":"a [1]"}] }`
	whole := `{ "choices":[{"message":{"content":"Wrong [9]."}}], ` + oddValues + "}\n"
	stream := ": waiting\r\n\r\ndata:{" + oddValues + "}\r\n\r\nevent: x\ndata: not json\n\n"
	large := `{"a":"` + strings.Repeat("x", 1<<20) + `"}`
	for name, c := range map[string]struct {
		script     fake.Step
		body, kind string
	}{
		"whole":  {fake.Body(whole), whole, "application/json"},
		"large":  {fake.Body(large), large, "application/json"},
		"stream": {fake.Trickle(stream), stream, "text/event-stream"},
	} {
		t.Run(name, func(t *testing.T) {
			for path, start := range map[string]func(*testing.T, ...fake.Step) *harness.Server{chatPath: bare, "/agents/plain" + chatPath: agents} {
				reply := start(t, fake.Header("X-Request-Id", "r1"), c.script).Post(t, path, request, "OpenAI-Project", "p1")
				equal(t, "request", string(received(t).Body), request)
				equal(t, "request header", received(t).Header.Get("OpenAI-Project"), "p1")
				equal(t, "reply", reply.Body, c.body)
				equal(t, "content type", reply.Header.Get("Content-Type"), c.kind)
				equal(t, "reply header", reply.Header.Get("X-Request-Id"), "r1")
			}
		})
	}
}

func TestNothingOnLoadsNoModel(t *testing.T) {
	mirror, cache := fake.NewChat(fake.Status(http.StatusNotFound)), t.TempDir()
	defer mirror.Close()
	chat().Play(fake.Answer(badClaim))
	server := harness.Start(t, fmt.Sprintf("upstreams: {default: {base_url: %q}}\nagents: {plain: {}}", chat().URL()),
		"HF_ENDPOINT="+mirror.URL(), "HOME="+cache, "XDG_CACHE_HOME="+cache, "LocalAppData="+cache)
	equal(t, "reply", server.Post(t, chatPath, ask("plain", noSources)).Body, fake.Completion(badClaim))
	equal(t, "downloads", mirror.Count(), 0)
	if entries, err := os.ReadDir(cache); err != nil || len(entries) > 0 {
		t.Errorf("the cache folder holds %v (%v)", entries, err)
	}
}

func TestPassThroughStreamIsNotBuffered(t *testing.T) {
	gate := make(chan struct{})
	stream := bare(t, fake.Deltas("one"), fake.Wait(gate), fake.Deltas(" two")).Open(t, http.MethodPost, chatPath, `{"stream":true}`)
	stream.UntilText("one")
	close(gate)
	equal(t, "text", stream.Rest().Text(), "one two")
}

func TestOtherRoutesPassThrough(t *testing.T) {
	for _, c := range []struct{ method, path, query, body string }{
		{http.MethodPost, "/v1/embeddings", "", `{"model":"e","input":"a"}`},
		{http.MethodPost, "/v1/completions", "", `{"model":"m","prompt":"a"}`},
		{http.MethodPost, "/v1/audio/transcriptions", "", "--b\r\n\x00\xff\r\n--b--"},
		{http.MethodGet, "/v1/files", "limit=2&after=a%20b&x", ""},
		{http.MethodGet, "/v1/models", "", ""},
		{http.MethodGet, "/v1/models/org%2Fname", "", ""},
		{http.MethodGet, "/v1/chat/completions", "", ""},
		{http.MethodDelete, "/v1/files/f1", "", ""},
	} {
		t.Run(c.method+c.path, func(t *testing.T) {
			const kind = "multipart/form-data; boundary=b"
			reply := bare(t, fake.Status(http.StatusAccepted), fake.Body("\x00ok")).
				Open(t, c.method, strings.TrimSuffix(c.path+"?"+c.query, "?"), c.body, "Content-Type", kind).Rest()
			got := received(t)
			equal(t, "request", []string{got.Method, got.Path, got.Query, string(got.Body), got.Header.Get("Content-Type")},
				[]string{c.method, c.path, c.query, c.body, kind})
			equal(t, "reply", fmt.Sprint(reply.Status, reply.Body), "202\x00ok")
		})
	}
}

func TestModelsListsAgents(t *testing.T) {
	server := agents(t, fake.Body(`{"data":[{"id":"m","vendor":1.50}]}`))
	contains(t, "the list", server.Get(t, "/v1/models").Body, `"object":"list"`, `"id":"agent:strict"`, `{"id":"m","vendor":1.50}`)
	equal(t, "an agent with its own model", server.Get(t, "/agents/library/v1/models").Get("data.#.id").Raw, `["agent:library"]`)
	equal(t, "an agent without", server.Get(t, "/agents/strict/v1/models").Get("data.#.id").Raw, `["agent:strict","m"]`)
	equal(t, "one agent", server.Get(t, "/v1/models/agent:strict").Get("id").Str, "agent:strict")

	chat().Play(fake.Status(http.StatusUnauthorized))
	contains(t, "the list when the upstream refuses", server.Get(t, "/v1/models").Body, `"id":"agent:strict"`)
}

func TestUpstreamErrorsKeepStatusAndRetryHeaders(t *testing.T) {
	const body = `{"error":{"message":"slow down","code":"rate_limit_exceeded"}}`
	for _, status := range []int{http.StatusServiceUnavailable, http.StatusTooManyRequests} {
		for _, request := range []string{`{"model":"m"}`, ask("enforce"), ask("enforce", streamed)} {
			reply := agents(t, fake.Status(status), fake.Header("Retry-After", "7"), fake.Header("Retry-After-Ms", "7000"),
				fake.Header("X-Should-Retry", "true"), fake.Body(body)).Post(t, chatPath, request)
			equal(t, "reply", []any{reply.Status, reply.Body, reply.Header.Get("Retry-After"), reply.Header.Get("Retry-After-Ms"), reply.Header.Get("X-Should-Retry")},
				[]any{status, body, "7", "7000", "true"})
			equal(t, "calls", chat().Count(), 1)
		}
	}
}

func TestUnreadableReplyIsABadGateway(t *testing.T) {
	for _, body := range []string{"<html>", "{}", `{"choices":[{"message":{"content":"a","content":"b"}}]}`} {
		wantError(t, agents(t, fake.Body(body)).Post(t, chatPath, ask("enforce")), http.StatusBadGateway, "upstream_reply_malformed")
	}
	huge := fake.Body(fake.Completion(strings.Repeat("a", 32<<20)))
	wantError(t, agents(t, huge).Post(t, chatPath, ask("enforce")), http.StatusBadGateway, "upstream_reply_too_large", "32 MiB")
}

func TestEachUpstreamHasABreaker(t *testing.T) {
	failing, dropping := fake.NewChat(), fake.NewChat(fake.Drop())
	defer failing.Close()
	defer dropping.Close()
	server := harness.Start(t, fmt.Sprintf(`
upstreams: {default: {base_url: %q}, failing: {base_url: %q}, dropping: {base_url: %q}}
agents: {failing: {upstream: failing}, dropping: {upstream: dropping}}`, chat().URL(), failing.URL(), dropping.URL()))
	for _, c := range []struct{ status, times int }{{http.StatusTooManyRequests, 8}, {http.StatusInternalServerError, 5}} {
		failing.Play(fake.Status(c.status))
		for range c.times {
			equal(t, "status", server.Post(t, chatPath, ask("failing", noSources)).Status, c.status)
		}
	}
	reply := server.Post(t, chatPath, ask("failing", noSources))
	wantError(t, reply, http.StatusServiceUnavailable, "upstream_breaker_open", `"failing"`)
	equal(t, "Retry-After", reply.Header.Get("Retry-After"), "5")
	equal(t, "calls", failing.Count(), 5)

	reply = server.Post(t, chatPath, ask("dropping", noSources))
	wantError(t, reply, http.StatusBadGateway, "upstream_unreachable")
	lacks(t, "the error", reply.Body, "127.0.0.1")

	chat().Play(fake.Answer("Hello."))
	equal(t, "another upstream's answer", server.Post(t, chatPath, "{}").Text(), "Hello.")
}

func TestConnectionsAreKeptAlive(t *testing.T) {
	server := agents(t, fake.Answer(goodClaim))
	transport := new(http.Transport)
	defer transport.CloseIdleConnections()
	connections := map[string]bool{}
	ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{
		GotConn: func(info httptrace.GotConnInfo) { connections[info.Conn.LocalAddr().String()] = true },
	})
	const rounds = 10
	for range rounds {
		for _, body := range []string{"{}", `{"stream":true}`, ask("enforce"), ask("enforce", streamed), "{broken"} {
			request, _ := http.NewRequestWithContext(ctx, http.MethodPost, server.URL+chatPath, strings.NewReader(body))
			response, err := transport.RoundTrip(request)
			if err != nil {
				t.Fatal(err)
			}
			if _, err := io.Copy(io.Discard, response.Body); err != nil {
				t.Fatal(err)
			}
			response.Body.Close()
		}
	}
	equal(t, "client connections", len(connections), 1)
	peers := map[string]bool{}
	for _, request := range chat().Requests() {
		peers[request.Peer] = true
	}
	// Earlier tests may have left several idle connections to choose from.
	if len(peers) > rounds/2 {
		t.Errorf("%d requests took %d upstream connections", chat().Count(), len(peers))
	}
}

func TestShutdownLetsAStreamFinish(t *testing.T) {
	gate := make(chan struct{})
	chat().Play(fake.Deltas("one"), fake.Wait(gate), fake.Deltas(" two"), fake.Finish("stop"))
	server := harness.Start(t, fmt.Sprintf("upstreams: {default: {base_url: %q}}", chat().URL()))
	stream := server.Open(t, http.MethodPost, chatPath, `{"stream":true}`)
	stream.UntilText("one")
	stopped := make(chan error, 1)
	go func() { stopped <- server.Stop() }()
	time.AfterFunc(200*time.Millisecond, func() { close(gate) })
	equal(t, "text", stream.Rest().Text(), "one two")
	equal(t, "exit", <-stopped, nil)
}
