package e2e

import (
	"math"
	"net/http"
	"strings"
	"testing"

	"plumbline/e2e/internal/harness"
)

func TestGrounding(t *testing.T) {
	const (
		question = "What happens if I pay late?"
		source   = "A late payment costs $25, and borrowing is suspended until the balance is settled."
		answer   = "It costs $25, and borrowing is suspended until you settle the balance."
	)
	server := harness.Start(t, "debug: false")
	post := func(question, response string, context any, method string) *harness.Reply {
		return server.Post(t, "/v1/grounding", harness.JSON(map[string]any{"question": question, "response": response, "context": context, "method": method}))
	}

	for name, c := range map[string]struct {
		response      string
		context       any
		method, level string
	}{
		"engaged":           {answer, source, "sgi", "ok"},
		"wrong figure":      {strings.Replace(answer, "25", "90", 1), []string{source}, "sgi", "ok"},
		"copies the source": {source, source, "sgi", "ok"},
		"other source":      {"If you pay late, something happens.", "Otters eat sea urchins.", "sgi", "risk"},
		"all the same":      {question, question, "sgi", "risk"},
		"echo":              {question, " ", "dgi", "risk"},
	} {
		r := post(question, c.response, c.context, "")
		if r.Get("method").Str != c.method || r.Get("level").Str != c.level || r.Get("escalate").Bool() != (c.level != "ok") ||
			!strings.Contains(r.Get("handoff").Str, "grounding_claims") || !strings.Contains(r.Get("message").Str, "not truth") {
			t.Errorf("%s: %s", name, r.Body)
		}
	}

	r := post(question, answer, source, "sgi")
	ratio := r.Get("components.question_distance").Num / r.Get("components.context_distance").Num
	if !(math.Abs(ratio-r.Get("score").Num) < 1e-9) || r.Body != post(question, answer, source, "sgi").Body {
		t.Errorf("the score is not a repeatable ratio of its distances: %s", r.Body)
	}

	filler := strings.Repeat("Otters eat sea urchins. ", 60)
	if post(question, answer, filler+strings.Repeat(source+" ", 20), "").Get("score").Num <= post(question, answer, filler, "").Get("score").Num {
		t.Error("the end of a long context does not count")
	}

	for param, r := range map[string]*harness.Reply{
		"question": post(" ", answer, source, ""),
		"response": post(question, "", source, ""),
		"context":  post(question, answer, nil, "sgi"),
		"method":   post(question, answer, source, "best"),
	} {
		if r.Status != http.StatusBadRequest || r.Get("error.param").Str != param {
			t.Errorf("bad %s: %d %s", param, r.Status, r.Body)
		}
	}
}

func TestMCPIsGuarded(t *testing.T) {
	const list = `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`
	open := harness.Start(t, "debug: false")
	keyed := harness.Start(t, "agents: {shop: {}, staff: {}}\nkeys: [{name: one, key: key-one, agents: [shop]}]")
	for _, c := range []struct {
		server                  *harness.Server
		path, host, origin, key string
		want                    int
	}{
		{open, "/mcp", "", open.URL, "", http.StatusOK},
		{open, "/mcp", "localhost:8787", "", "", http.StatusOK},
		{open, "/mcp", "", "https://other.example", "", http.StatusForbidden},
		{open, "/mcp", "", "null", "", http.StatusForbidden},
		{open, "/mcp", "other.example", "http://other.example", "", http.StatusForbidden},
		{keyed, "/mcp", "", "", "wrong", http.StatusUnauthorized},
		{keyed, "/v1/grounding", "", "", "", http.StatusUnauthorized},
		{keyed, "/mcp", "other.example", "", "key-one", http.StatusOK},
		{keyed, "/agents/shop/mcp", "", "", "key-one", http.StatusOK},
		{keyed, "/agents/staff/mcp", "", "", "key-one", http.StatusForbidden},
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, c.server.URL+c.path, strings.NewReader(list))
		if err != nil {
			t.Fatal(err)
		}
		request.Host, request.Close = c.host, true
		request.Header = http.Header{
			"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
			"Origin": {c.origin}, "Authorization": {"Bearer " + c.key},
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		if response.StatusCode != c.want {
			t.Errorf("%+v: status %d", c, response.StatusCode)
		}
	}
}
