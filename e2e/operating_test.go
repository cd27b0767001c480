package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/fake"
)

// operatedYAML has one agent, whose reply has a full result or none.
func operatedYAML(result, extra string) string {
	return fmt.Sprintf(`
upstreams: {default: {base_url: %q}}
judges: {gpu: {kind: systemone, base_url: %q}}
checks: {judge: gpu}
agents: {help: {checks: {citations: annotate}, result: %s}}
%s`, chat().URL(), systemOne().URL(), result, extra)
}

// heldStream opens a stream that goes on only when finish is called.
func heldStream(t *testing.T, server *harness.Server) (finish func() *harness.Reply) {
	t.Helper()
	gate := make(chan struct{})
	chat().Play(fake.Begin(), fake.Deltas("A late payment "), fake.Wait(gate), fake.Deltas("costs $25 [1]."), fake.Finish("stop"))
	stream := server.Open(t, http.MethodPost, chatPath, ask("help", streamed))
	stream.UntilText("A late")
	return func() *harness.Reply {
		close(gate)
		return stream.Rest()
	}
}

func TestAReloadServesNewRequestsAndLetsOldOnesFinish(t *testing.T) {
	server := harness.Start(t, operatedYAML("full", ""))
	finish := heldStream(t, server)
	contains(t, "the log", server.Reload(t, operatedYAML("none", "keys: [{name: app, key: app-secret}]\nlimits: {max_body_bytes: 2000}")), "reloaded")

	chat().Play(fake.Answer(goodClaim))
	wantError(t, server.Post(t, chatPath, ask("help")), http.StatusUnauthorized, "invalid_api_key")
	wantError(t, server.Post(t, chatPath, strings.Repeat(" ", 2001)), http.StatusRequestEntityTooLarge, "body_too_large", "2000")
	fresh := server.Post(t, chatPath, ask("help"), "Authorization", "Bearer app-secret")
	equal(t, "a new request", fresh.Text()+fresh.Get("plumbline").Raw, goodClaim)
	lacks(t, "the log", server.Log(), "has drained")

	old := finish()
	equal(t, "the old stream", old.Text(), goodClaim)
	wantVerdicts(t, old.Result(t), "supported")
	server.AwaitLog(t, "has drained")
}

func TestAReloadIndexesNewSources(t *testing.T) {
	over := func(text string) string {
		dir := t.TempDir()
		equal(t, "writing", os.WriteFile(filepath.Join(dir, "fees.md"), []byte(text), 0o600), nil)
		return fmt.Sprintf("agents: {help: {sources: [{path: %q}]}}", dir)
	}
	server := harness.Start(t, over("A late payment costs $25."))
	contains(t, "the answer", server.Post(t, chatPath, ask("help", noSources)).Text(), "$25")
	contains(t, "the log", server.Reload(t, over("A late payment costs $40.")), "reloaded")
	server.AwaitLog(t, "has drained")
	answer := server.Post(t, chatPath, ask("help", noSources)).Text()
	contains(t, "the answer", answer, "$40")
	lacks(t, "the answer", answer, "$25")
}

func TestABadReloadChangesNothing(t *testing.T) {
	server := harness.Start(t, operatedYAML("full", ""))
	chat().Play(fake.Answer(goodClaim))
	cases := map[string]string{
		"agents: [":                                     "not valid YAML",
		"lisen: x":                                      "did you mean",
		"admin_listen: 127.0.0.1:0":                     "admin_listen needs a restart",
		"telemetry: {log_format: json}":                 "telemetry.log_format needs a restart",
		"telemetry: {log_level: wran}":                  "telemetry.log_level",
		"admin_listen: 0.0.0.0:0":                       "no admin_key",
		"tls: {cert: gone.pem}":                         "both cert and key",
		"tls: {cert: gone.pem, key: gone.pem}":          filepath.Join(server.Dir, "gone.pem"),
		"admin_key: same\nkeys: [{name: a, key: same}]": "the same secret",
	}
	for extra, cause := range cases {
		contains(t, extra, server.Reload(t, operatedYAML("none", extra)), "reload refused", cause)
		wantVerdicts(t, server.Post(t, chatPath, ask("help")).Result(t), "supported")
	}
	contains(t, "the metrics", server.Get(t, "/metrics").Body, fmt.Sprintf(`plumbline_reloads_total{outcome="refused"} %d`, len(cases)))
}

func TestSIGTERMLetsAStreamFinish(t *testing.T) {
	server := harness.Start(t, operatedYAML("full", "telemetry: {log_format: json}"))
	finish := heldStream(t, server)
	server.Signal(t, syscall.SIGTERM)
	server.AwaitLog(t, "stopping")
	wantVerdicts(t, finish().Result(t), "supported")
	equal(t, "the exit", server.Wait(t), nil)
	for line := range strings.Lines(server.Log()) {
		if !gjson.Valid(line) || gjson.Get(line, "level").Str == "" {
			t.Errorf("not a line of JSON: %s", line)
		}
	}
}

func TestTLS(t *testing.T) {
	dir := t.TempDir()
	cert := filepath.Join(dir, "cert.pem")
	harness.Certify(t, dir, "first")
	yaml := operatedYAML("full", fmt.Sprintf("tls: {cert: %q, key: %q}", cert, filepath.Join(dir, "key.pem")))
	server := harness.Start(t, yaml)
	chat().Play(fake.Answer(goodClaim))
	for range 3 { // The connection must outlive its watcher.
		wantVerdicts(t, server.Post(t, chatPath, ask("help", streamed)).Result(t), "supported")
	}
	equal(t, "the console", server.Get(t, "/admin/agents", "Origin", server.URL).Status, http.StatusOK)

	chat().Play(fake.Begin(), fake.Stall())
	stream := server.Open(t, http.MethodPost, chatPath, ask("help", streamed))
	request := received(t)
	stream.Leave()
	awaitClosed(t, "the upstream's call to end", request.Cancelled)

	equal(t, "writing", os.WriteFile(cert, []byte("half a file"), 0o600), nil)
	contains(t, "the log", server.Reload(t, yaml), "reload refused", "not a PEM certificate")
	equal(t, "the certificate", server.CertificateName(t), "first")
	harness.Certify(t, dir, "second")
	contains(t, "the log", server.Reload(t, yaml), "reloaded")
	equal(t, "the certificate", server.CertificateName(t), "second")
}

func TestTheAdminListenerServesOnlyTheAdminRoutes(t *testing.T) {
	server := harness.Start(t, operatedYAML("full", "admin_listen: 127.0.0.1:0"))
	admin := server.Admin()
	for _, path := range []string{"/console/", "/admin/agents", "/metrics"} {
		equal(t, path+" on admin_listen", admin.Get(t, path).Status, http.StatusOK)
		wantError(t, server.Get(t, path), http.StatusNotFound, "unknown_route")
	}
	wantError(t, admin.Post(t, chatPath, ask("help")), http.StatusNotFound, "unknown_route")
	equal(t, "readiness", admin.Get(t, "/readyz").Status, http.StatusOK)
	equal(t, "a forwarded request", admin.Get(t, "/metrics", "X-Forwarded-For", "127.0.0.1").Status, http.StatusForbidden)

	chat().Play(fake.Begin(), fake.Deltas("A late payment "), fake.Stall())
	stream := admin.Open(t, http.MethodPost, "/admin/playground/ask", harness.JSON(object{"agent": "help", "question": question}))
	stream.Until(func() bool { return strings.Contains(stream.Body, "A late") })
	stream.Leave()
	awaitClosed(t, "the upstream's call to end", received(t).Cancelled)
}
