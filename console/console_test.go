package console

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"plumbline/config"
	"plumbline/pipeline"
)

const (
	oneAgent  = "agents: {desk: {upstream: extractive}}\n"
	localPeer = "127.0.0.1:50000"
)

// open returns the handler over a real pipeline. No request to it uses the network.
func open(t *testing.T, file string) http.Handler {
	t.Helper()
	path := filepath.Join(t.TempDir(), "plumbline.yaml")
	if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	cfg, err := config.Load(path, config.Flags{})
	if err != nil {
		t.Fatal(err)
	}
	p, err := pipeline.New(cfg, pipeline.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Close() })
	return New(p, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "up 1") }), nil)
}

func serve(h http.Handler, method, path, peer, host string) *httptest.ResponseRecorder {
	request, reply := httptest.NewRequest(method, path, nil), httptest.NewRecorder()
	request.RemoteAddr, request.Host = peer, host
	h.ServeHTTP(reply, request)
	return reply
}

func TestOpenAPIHoldsToTheRoutes(t *testing.T) {
	var file struct{ Paths map[string]map[string]any }
	if err := yaml.Unmarshal(openAPI, &file); err != nil {
		t.Fatal(err)
	}
	var described, served []string
	for path, methods := range file.Paths {
		for method := range methods {
			if method != "parameters" {
				described = append(described, strings.ToUpper(method)+" "+path)
			}
		}
	}
	for _, r := range new(server).routes() {
		served = append(served, r.method+" "+r.path)
	}
	slices.Sort(described)
	slices.Sort(served)
	if !slices.Equal(described, served) {
		t.Errorf("the file describes\n%q\nbut the routes are\n%q", described, served)
	}
}

func TestEveryRouteIsGuarded(t *testing.T) {
	for _, c := range []struct {
		name, file, peer, host string
		status                 int
	}{
		{"no key given", oneAgent + "admin_key: a-long-enough-admin-key", localPeer, "localhost", http.StatusUnauthorized},
		{"off", oneAgent + "keys: [{name: app, key: a-long-enough-app-key}]", localPeer, "localhost", http.StatusNotFound},
		{"another machine", oneAgent, "192.0.2.1:50000", "localhost", http.StatusForbidden},
		{"no address", oneAgent, "", "localhost", http.StatusForbidden},
		{"a foreign host", oneAgent, localPeer, "localhost.example.com", http.StatusForbidden},
	} {
		h := open(t, c.file)
		for _, r := range new(server).routes() {
			reply := serve(h, r.method, strings.Replace(r.path, "{name}", "desk", 1), c.peer, c.host)
			if reply.Code != c.status || gjson.Get(reply.Body.String(), "error.message").Str == "" {
				t.Errorf("%s: %s %s gave %d %s, want %d", c.name, r.method, r.path, reply.Code, reply.Body, c.status)
			}
		}
	}
}

func TestLoopbackHasManyNames(t *testing.T) {
	h := open(t, oneAgent)
	for peer, host := range map[string]string{localPeer: "LocalHost:8787", "[::1]:50000": "[::1]:8787", "[::ffff:127.0.0.1]:50000": "127.0.0.1"} {
		if reply := serve(h, http.MethodGet, "/metrics", peer, host); reply.Body.String() != "up 1" {
			t.Errorf("from %s to %s: got %d %s", peer, host, reply.Code, reply.Body)
		}
	}
}

func TestBadRequests(t *testing.T) {
	h := open(t, oneAgent)
	for request, code := range map[string]string{
		"GET /admin/nothing":                             "not_found",
		"GET /console/../openapi.yaml":                   "not_found",
		"GET /console/missing.js":                        "not_found",
		"POST /console":                                  "method_not_allowed",
		"DELETE /admin/agents/desk":                      "method_not_allowed",
		"GET /admin/agents/nobody":                       "agent_not_found",
		"GET /admin/sources?agent=nobody":                "agent_not_found",
		"POST /admin/judges/nobody/test":                 "judge_not_found",
		"GET /admin/audit?limit=0":                       "invalid_value",
		"GET /admin/usage?from=yesterday":                "invalid_value",
		"GET /admin/usage?from=2026-02-01&to=2026-01-01": "invalid_value",
		"GET /admin/analytics?step=90s":                  "invalid_value",
		"GET /admin/analytics?from=0001-01-01":           "invalid_value",
		"GET /admin/analytics?from=2020-01-01&step=1m":   "limit_exceeded",
	} {
		method, path, _ := strings.Cut(request, " ")
		if body := serve(h, method, path, localPeer, "localhost").Body.String(); gjson.Get(body, "error.code").Str != code {
			t.Errorf("%s gave %s, want %s", request, body, code)
		}
	}
}
