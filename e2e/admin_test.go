package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/fake"
)

const (
	deskPath   = "/admin/agents/desk"
	idleDesk   = "agents: {desk: {upstream: extractive}}\n"
	deskAppKey = "keys: [{name: app, key: hush-app-0123456789}]\n"
	deskAdmin  = "admin_key: hush-admin-0123456789\n"
	toEnforce  = `{"checks": {"citations": "enforce"}}`
)

var asAdmin = []string{"Authorization", "Bearer hush-admin-0123456789"}

// wantGuard compares the statuses of the page, an admin route and the metrics.
func wantGuard(t *testing.T, s *harness.Server, page, data int, headers ...string) {
	t.Helper()
	for path, want := range map[string]int{"/console": page, "/admin/agents": data, "/metrics": data} {
		equal(t, fmt.Sprint(path, headers), s.Get(t, path, headers...).Status, want)
	}
}

func patchDesk(t *testing.T, s *harness.Server, body string, headers ...string) *harness.Reply {
	t.Helper()
	return s.Open(t, http.MethodPatch, deskPath, body, headers...).Rest()
}

func TestAdminKeyGuards(t *testing.T) {
	s := harness.Start(t, idleDesk+deskAppKey+deskAdmin)
	wantGuard(t, s, http.StatusOK, http.StatusUnauthorized)
	for _, wrong := range []string{"Bearer hush-app-0123456789", "Bearer hush-admin-012345678", "Basic hush-admin-0123456789", "Bearer"} {
		wantGuard(t, s, http.StatusOK, http.StatusUnauthorized, "Authorization", wrong)
	}
	wantGuard(t, s, http.StatusOK, http.StatusOK, append([]string{"X-Forwarded-For", "192.0.2.1"}, asAdmin...)...)
	equal(t, "a change without the key", patchDesk(t, s, toEnforce).Status, http.StatusUnauthorized)
	equal(t, "overrides", s.Get(t, "/admin/overrides", asAdmin...).Get("overrides").Raw, "[]")
	for _, path := range []string{"/console", "/admin/agents"} {
		h := s.Get(t, path).Header
		equal(t, path, []string{h.Get("X-Content-Type-Options"), h.Get("X-Frame-Options"), h.Get("Cache-Control")}, []string{"nosniff", "DENY", "no-store"})
		if policy := h.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s has the policy %q", path, policy)
		}
	}
}

func TestAdminIsOffWithoutItsKey(t *testing.T) {
	for name, yaml := range map[string]string{
		"keys":           idleDesk + deskAppKey,
		"a public agent": "agents: {desk: {upstream: extractive, audience: public}}",
	} {
		t.Run(name, func(t *testing.T) {
			s := harness.Start(t, yaml)
			wantGuard(t, s, http.StatusNotFound, http.StatusNotFound)
			wantGuard(t, s, http.StatusNotFound, http.StatusNotFound, "Authorization", "Bearer hush-app-0123456789")
		})
	}
}

func TestKeylessAdminIsLocal(t *testing.T) {
	s := harness.Start(t, idleDesk)
	wantGuard(t, s, http.StatusOK, http.StatusOK)
	wantGuard(t, s, http.StatusOK, http.StatusOK, "Origin", s.URL)
	for _, header := range [][]string{
		{"X-Forwarded-For", "127.0.0.1"}, {"X-Forwarded-Host", "localhost"}, {"Forwarded", "for=127.0.0.1"}, {"X-Real-IP", "127.0.0.1"},
		{"Via", "1.1 proxy"}, {"Origin", "https://example.com"}, {"Origin", "null"}, {"Origin", "http://127.0.0.1:1"},
	} {
		wantGuard(t, s, http.StatusForbidden, http.StatusForbidden, header...)
	}
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+"/admin/agents", nil)
	if err != nil {
		t.Fatal(err)
	}
	request.Host = "example.com"
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	equal(t, "a foreign Host", response.StatusCode, http.StatusForbidden)
}

func TestAFlipHoldsAndIsAudited(t *testing.T) {
	upstream := fake.NewChat(inWords(goodClaim + " " + badClaim))
	defer upstream.Close()
	yaml := fmt.Sprintf("data_dir: %q\nupstreams: {default: {base_url: %q}}\nagents: {desk: {model: small, checks: {citations: annotate}}}", t.TempDir(), upstream.URL())
	s := harness.Start(t, yaml)
	answer := func() string { return s.Post(t, chatPath, ask("desk")).Text() }
	equal(t, "annotated", answer(), goodClaim+" "+badClaim)
	flipped := patchDesk(t, s, toEnforce).Get("[effective.citations,file.citations,overridden]").Raw
	equal(t, "the agent", flipped, `["enforce","annotate",{"citations":"enforce"}]`)
	equal(t, "the next request", answer(), goodClaim+" "+strippedClaim)

	for _, invalid := range []string{
		`{"checks": {"citations": "sometimes"}}`, `{"checks": {"citations": "off", "scope": 3}}`, `{"checks": {"citation": "off"}}`,
		`{"checks": {"auto_accept": 0.1}}`, `{"model": "other"}`, `{"checks": `, `[]`, ``,
	} {
		reply := patchDesk(t, s, invalid)
		equal(t, invalid, []any{reply.Status, reply.Get("error.type").Str}, []any{http.StatusBadRequest, "invalid_request_error"})
	}
	if err := s.Stop(); err != nil {
		t.Fatal(err)
	}

	s = harness.Start(t, yaml)
	equal(t, "lately", s.Get(t, deskPath).Get("enforce.[answers,citations_removed,refused]").Raw, "[2,2,0]")
	equal(t, "claims", s.Get(t, "/admin/analytics?agent=desk").Get(`series.#(metric=="claims")#.[label,total]`).Raw, `[["not_supported",2],["supported",2]]`)
	equal(t, "another's counts", s.Get(t, "/admin/analytics?agent=other").Get("series").Raw, "[]")
	equal(t, "usage", s.Get(t, "/admin/usage?from=2020-01-01").Get(`rows.#(check=="chat").[agent,requests,unpriced,cost]`).Raw, `["desk",2,2,null]`)
	equal(t, "after a restart", answer(), goodClaim+" "+strippedClaim)
	equal(t, "overrides", s.Get(t, "/admin/overrides").Get("overrides").Raw, `[{"agent":"desk","check":"citations","file":"annotate","value":"enforce"}]`)
	equal(t, "agents on", s.Get(t, "/admin/checks").Get("checks.#.[default,agents_on]").Raw, `[[false,0],[false,0],["off",1],[false,0]]`)
	equal(t, "back to the file", patchDesk(t, s, `{"checks": {"citations": null}}`).Get("[effective.citations,overridden]").Raw, `["annotate",{}]`)
	equal(t, "the audit log", s.Get(t, "/admin/audit").Get("changes.#.[agent,by,before,after]").Raw,
		`[["desk","127.0.0.1",{"citations":"enforce"},{}],["desk","127.0.0.1",{},{"citations":"enforce"}]]`)
}

const playgroundYAML = deskAdmin + deskAppKey + `
upstreams: {default: {base_url: %q, api_key: hush-upstream}}
judges: {second: {kind: systemone, base_url: %q, api_key: hush-judge}}
agents: {desk: {model: small, result: none, checks: {citations: annotate}, sources: [{path: %q, provenance: signed}]}}
`

func TestAdminPlaygroundSourcesAndJudges(t *testing.T) {
	upstream, judge, folder := fake.NewChat(inWords(goodClaim)), fake.NewChat(fake.Status(http.StatusUnauthorized), fake.Body("hush-judge")), t.TempDir()
	defer upstream.Close()
	defer judge.Close()
	for name, text := range map[string]string{
		"new.md": "---\nid: fees\nversion: b\neffective: 2021\n---\n" + feeSource, "old.md": "---\nid: fees\nversion: a\neffective: 2020\n---\nIt is free.", "empty.txt": " ",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s := harness.Start(t, fmt.Sprintf(playgroundYAML, upstream.URL(), judge.URL(), folder))
	asked := harness.JSON(object{"agent": "desk", "question": question})

	events := s.Post(t, "/admin/playground/ask", asked, asAdmin...).Events
	if len(events) < 3 {
		t.Fatalf("the answer did not stream: %q", events)
	}
	last := gjson.Parse(events[len(events)-1])
	equal(t, "the result", last.Get("[text,result.counts.supported,result.sources.0.text]").Raw, harness.JSON([]any{goodClaim, 1, feeSource}))
	equal(t, "has stages", len(last.Get("result.stages").Array()) > 0, true)

	edited := harness.JSON(object{"agent": "desk", "answer": goodClaim + " " + badClaim, "sources": last.Get("result.sources").Value()})
	equal(t, "side by side", s.Post(t, "/admin/playground/check", edited, asAdmin...).Get("[annotate.text,enforce.text]").Raw,
		harness.JSON([]string{goodClaim + " " + badClaim, goodClaim + " " + strippedClaim}))

	listed := s.Get(t, "/admin/sources?agent=desk", asAdmin...)
	equal(t, "documents", listed.Get("documents.#.[path,version,provenance,status]").Raw, `[["new.md","b","signed","current"],["old.md","a","signed","hidden"]]`)
	equal(t, "index errors", listed.Get("errors.#.cause").Raw, `["the file has no text"]`)

	equal(t, "the embedded judge", s.Post(t, "/admin/judges/embedded/test", "", asAdmin...).Get("health").Str, "ok")
	tested := s.Post(t, "/admin/judges/second/test", "", asAdmin...)
	equal(t, "a judge that refuses", tested.Get("[health,failure]").Raw, `["failing","judge_unavailable"]`)

	upstream.Play(fake.Status(http.StatusUnauthorized), fake.Body(`{"error": {"message": "wrong key: hush-upstream"}}`))
	refused := s.Post(t, "/admin/playground/ask", asked, asAdmin...)
	equal(t, "an upstream that refuses", refused.Status, http.StatusBadGateway)
	replies := []*harness.Reply{tested, refused}
	for _, name := range strings.Fields("checks agents overrides audit analytics usage usage.csv sources judges openapi.yaml") {
		reply := s.Get(t, "/admin/"+name, asAdmin...)
		equal(t, name, reply.Status, http.StatusOK)
		replies = append(replies, reply)
	}
	for _, reply := range replies {
		if strings.Contains(reply.Body, "hush") {
			t.Errorf("a reply holds a secret: %s", reply.Body)
		}
	}
}
