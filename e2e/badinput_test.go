package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/fake"
)

func nested(depth int) string {
	return `{"a":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}"
}

func TestBadJSON(t *testing.T) {
	for name, c := range map[string]struct{ body, code, words string }{
		"empty":            {"", "malformed_json", "not valid JSON"},
		"cut short":        {`{"model":`, "malformed_json", "not valid JSON"},
		"trailing text":    {`{} {}`, "malformed_json", "not valid JSON"},
		"not an object":    {`[]`, "malformed_json", "object"},
		"duplicate":        {`{"model":"a","model":"b"}`, "duplicate_key", `"model"`},
		"escaped twin":     {`{"model":"a","mod\u0065l":"b"}`, "duplicate_key", `"model"`},
		"nested duplicate": {`{"messages":[{"content":"a","content":"b"}]}`, "duplicate_key", `"content"`},
		"too deep":         {nested(129), "nesting_too_deep", "128"},
		"far too deep":     {strings.Repeat("[", 1<<20), "nesting_too_deep", "128"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, path := range []string{chatPath, "/agents/enforce" + chatPath, "/v1/check"} {
				wantError(t, agents(t).Post(t, path, c.body), http.StatusBadRequest, c.code, c.words)
				equal(t, "calls", chat().Count(), 0)
			}
		})
	}
	equal(t, "at the depth limit", bare(t, fake.Answer("Hello!")).Post(t, chatPath, nested(128)).Text(), "Hello!")
}

func TestBadChatRequest(t *testing.T) {
	for name, c := range map[string]struct {
		extra       object
		code, words string
	}{
		"no messages":        {object{"messages": nil}, "invalid_value", "messages"},
		"no role":            {object{"messages": []any{"hi"}}, "invalid_value", "messages[0]"},
		"number as content":  {object{"messages": []object{{"role": "user", "content": 1}}}, "invalid_value", "messages[0].content"},
		"variant in case":    {object{"Messages": turns("user", "hi")}, "duplicate_key", "Messages"},
		"too many choices":   {object{"n": 129}, "invalid_value", "128"},
		"misspelt key":       {object{"plumbline": object{"source": []string{"a"}}}, "invalid_value", `"source"`},
		"sources not a list": {object{"plumbline": object{"sources": "a"}}, "invalid_value", "plumbline.sources"},
		"empty source":       {sources("a", " "), "invalid_value", "plumbline.sources[1]"},
		"bad provenance":     {sources(object{"text": "a", "provenance": "gold"}), "invalid_value", "sealed"},
		"too many sources":   {object{"plumbline": object{"sources": make([]string, 1001)}}, "limit_exceeded", "1000"},
	} {
		t.Run(name, func(t *testing.T) {
			wantError(t, agents(t).Post(t, chatPath, ask("enforce", c.extra)), http.StatusBadRequest, c.code, c.words)
			equal(t, "calls", chat().Count(), 0)
		})
	}
}

func TestUnknownAgentOrRoute(t *testing.T) {
	server := agents(t)
	wantError(t, server.Post(t, chatPath, ask("nobody")), http.StatusNotFound, "unknown_agent", `"nobody"`)
	wantError(t, server.Post(t, "/agents/nobody"+chatPath, "{}"), http.StatusNotFound, "unknown_agent", `"nobody"`)
	wantError(t, server.Get(t, "/agents/nobody/v1/models"), http.StatusNotFound, "unknown_agent")
	wantError(t, server.Post(t, "/chat/completions", "{}"), http.StatusNotFound, "unknown_route", "/v1")
	wantError(t, server.Get(t, "/v1/check"), http.StatusMethodNotAllowed, "method_not_allowed", "POST")
	equal(t, "calls", chat().Count(), 0)
}

func TestSizeLimits(t *testing.T) {
	chat().Play(fake.Answer("Hello!"))
	server := harness.Start(t, fmt.Sprintf("upstreams: {default: {base_url: %q}}\nlimits: {max_body_bytes: 1000}", chat().URL()))
	body := func(size int) string { return "{}" + strings.Repeat(" ", size-2) }
	for _, size := range []int{1001, 8 << 20} {
		wantError(t, server.Post(t, chatPath, body(size)), http.StatusRequestEntityTooLarge, "body_too_large", "1000 bytes")
	}
	wantError(t, server.Post(t, chatPath, body(1001), "Expect", "100-continue"), http.StatusRequestEntityTooLarge, "body_too_large")
	wantError(t, server.Post(t, chatPath, "{}", "X-Long", strings.Repeat("a", 17<<10)), http.StatusRequestHeaderFieldsTooLarge, "headers_too_large", "16384")
	wantError(t, server.Post(t, chatPath, "{}", "Content-Encoding", "gzip"), http.StatusUnsupportedMediaType, "unsupported_encoding")

	chunked, err := http.Post(server.URL+chatPath, "application/json", io.MultiReader(strings.NewReader(body(1001))))
	if err != nil {
		t.Fatal(err)
	}
	defer chunked.Body.Close()
	equal(t, "status of a body with no length", chunked.StatusCode, http.StatusRequestEntityTooLarge)
	equal(t, "calls", chat().Count(), 0)
	equal(t, "at the limit", server.Post(t, chatPath, body(1000)).Text(), "Hello!")

	wantError(t, bare(t).Post(t, chatPath, body(32<<20+1)), http.StatusRequestEntityTooLarge, "body_too_large", "33554432 bytes")
}

func TestUnreadableDocumentIsNamedAndSkipped(t *testing.T) {
	docs := t.TempDir()
	for name, text := range map[string]string{"fees.md": feeSource, "broken.md": "\x00\x01\x02\x00\x00\x00\xff\x00"} {
		if err := os.WriteFile(filepath.Join(docs, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	chat().Play(fake.Answer(goodClaim))
	server := harness.Start(t, fmt.Sprintf("upstreams: {default: {base_url: %q}}\nagents: {docs: {sources: [{path: %q}]}}", chat().URL(), docs))
	equal(t, "documents", server.Post(t, chatPath, ask("docs", noSources)).Get("plumbline.sources.#.document").Raw, `["fees.md"]`)
	contains(t, "the log", server.Log(), "document skipped", "broken.md")
}

func TestServerThatCannotStartSaysWhy(t *testing.T) {
	mirror := fake.NewChat(fake.Status(http.StatusNotFound))
	defer mirror.Close()
	for yaml, words := range map[string]string{
		"listen: 127.0.0.1:0\nagents: {a: {checks: {citations: annotate}}}": "HF_ENDPOINT",
		"listen: 127.0.0.1:0\nagents: {a: {strikt: true}}":                  `plumbline.yaml:2: agents.a.strikt: unknown key; did you mean "strict"?`,
	} {
		dir := t.TempDir()
		file := filepath.Join(dir, "plumbline.yaml")
		if err := os.WriteFile(file, []byte(yaml), 0o600); err != nil {
			t.Fatal(err)
		}
		cmd := exec.CommandContext(t.Context(), harness.Binary(t), "serve", "--config", file)
		cmd.Env = append(harness.Environ(), "HF_ENDPOINT="+mirror.URL(), "HOME="+dir, "XDG_CACHE_HOME="+dir, "LocalAppData="+dir)
		out, _ := cmd.CombinedOutput()
		equal(t, "exit status", cmd.ProcessState.ExitCode(), 2)
		contains(t, "the output", string(out), words)
	}
}
