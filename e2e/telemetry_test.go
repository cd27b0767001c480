package e2e

import (
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	spans "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/fake"
)

// startCollector takes spans, which a server has all sent by the time it has stopped.
func startCollector(t *testing.T) (_ *fake.Chat, url string) {
	t.Helper()
	sink := fake.NewChat(fake.Header("Content-Type", "application/x-protobuf"), fake.Body(""))
	t.Cleanup(sink.Close)
	return sink, strings.TrimSuffix(sink.URL(), "/v1")
}

func collected(t *testing.T, sink *fake.Chat) (all []*spans.Span) {
	t.Helper()
	for _, request := range sink.Requests() {
		var export collector.ExportTraceServiceRequest
		equal(t, "the collector's path", request.Path, "/v1/traces")
		equal(t, "decoding", proto.Unmarshal(request.Body, &export), nil)
		for _, resource := range export.GetResourceSpans() {
			for _, scope := range resource.GetScopeSpans() {
				all = append(all, scope.GetSpans()...)
			}
		}
	}
	return all
}

func TestARequestsStagesAreSpansOfTheCallersTrace(t *testing.T) {
	const trace, caller = "0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"
	sink, url := startCollector(t)
	server := harness.Start(t, operatedYAML("full", ""), "OTEL_EXPORTER_OTLP_ENDPOINT="+url)
	chat().Play(fake.Answer(goodClaim))
	server.Post(t, chatPath, ask("help", streamed), "Traceparent", "00-"+trace+"-"+caller+"-01")
	contains(t, "the metrics", server.Get(t, "/metrics").Body,
		`plumbline_claims_total{agent="help",verdict="supported"} 1`,
		`plumbline_http_requests_total{route="/v1/chat/completions",status="200"} 1`,
		`plumbline_http_requests_running 0`,
		`plumbline_added_latency_seconds_count{agent="help"} 1`,
		`plumbline_stage_seconds_count{agent="help",stage="chat"} 1`,
		`plumbline_model_requests_total{agent="help",check="chat"} 1`)
	equal(t, "the exit", server.Stop(), nil)

	all, names := collected(t, sink), map[string]string{caller: "the caller"}
	for _, span := range all {
		names[hex.EncodeToString(span.GetSpanId())] = span.GetName()
		equal(t, "the trace", hex.EncodeToString(span.GetTraceId()), trace)
	}
	parents := map[string]string{}
	for _, span := range all {
		parents[span.GetName()] = names[hex.EncodeToString(span.GetParentSpanId())]
	}
	equal(t, "the parents", []string{parents[chatPath], parents["chat"], parents["citations"]}, []string{"the caller", chatPath, chatPath})
}

const (
	marked     = "zq7marked"
	markedText = "The " + marked + " fee is $25"
)

const markedYAML = `
upstreams: {default: {base_url: %q}}
judges: {gpu: {kind: systemone, base_url: %q}}
checks: {judge: gpu}
telemetry: {otlp_endpoint: %q, log_level: debug}
keys: [{name: app, key: key-zq7marked, passthrough: true}]
admin_key: admin-zq7marked
agents:
  all: {description: Fees., checks: {citations: annotate, passages: true, scope: true, moderation: true}, debug: true}
  strict: {checks: {citations: enforce}, strict: true, repair: true}
  search: {checks: {citations: annotate}, retriever: {url: %q}}
  public: {audience: public, anonymous: true, model: m, retriever: {url: %[4]q}}
`

var markedHeaders = []string{
	"Authorization", "Bearer key-" + marked, "User-Agent", marked, "X-Request-Id", marked, "X-Forwarded-For", marked,
	"Traceparent", "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01", "Tracestate", "a=" + marked, "Baggage", "a=" + marked,
}

func TestTextReachesNoLogMetricSpanOrStore(t *testing.T) {
	sink, url := startCollector(t)
	upstream, judge, search := fake.NewChat(), fake.NewSystemOne(dictated), fake.NewRetriever(markedText+".")
	t.Cleanup(func() { upstream.Close(); judge.Close(); search.Close() })
	server := harness.Start(t, fmt.Sprintf(markedYAML, upstream.URL(), judge.URL(), url, search.URL()+"/search"))

	healthy, echo := fake.Either(markedText+" [1]. ", marked+" is uncited [9]."), `{"error":{"message":"`+marked+`","code":"`+marked+`"}}`
	for _, script := range []fake.Step{
		fake.Steps(fake.Status(http.StatusBadRequest), fake.Body(echo)),
		fake.Steps(fake.Deltas(markedText), fake.Events(echo)),
		fake.Body(marked),
		healthy,
	} {
		upstream.Play(script)
		sendMarkedQuestions(t, server)
	}
	contains(t, "a healthy answer", server.Post(t, chatPath, markedQuestion("all", markedText), markedHeaders...).Text(), marked)
	sendMarkedOddities(t, server)
	for _, failure := range []fake.Step{fake.Body(marked), fake.Steps(fake.Status(http.StatusUnprocessableEntity), fake.Body(echo))} {
		search.Always(failure)
		judge.Always(failure)
		sendMarkedQuestions(t, server)
	}
	upstream.Play(fake.Header("Transfer-Encoding", marked), fake.Raw(marked))
	server.Post(t, chatPath, `{"model":"m","messages":[{"role":"user","content":"Hello"}]}`, markedHeaders...)

	metrics := server.Get(t, "/metrics", "Authorization", "Bearer admin-"+marked).Body
	equal(t, "the exit", server.Stop(), nil)
	for name, output := range map[string]struct{ text, proof string }{
		"the metrics": {metrics, `plumbline_refusals_total{agent="all"`},
		"the log":     {server.Log(), "a connection failed"},
		"the spans":   {fmt.Sprint(collected(t, sink)), "input_moderation"},
		"the store":   {readAllFiles(t, filepath.Join(server.Dir, ".plumbline")), "supported"},
	} {
		contains(t, name, output.text, output.proof)
		if at := strings.Index(strings.ToLower(output.text), marked); at >= 0 {
			t.Errorf("text is in %s: %q", name, output.text[max(at-200, 0):at+len(marked)])
		}
	}
}

func markedQuestion(agent, text string, extras ...object) string {
	source := object{"id": marked, "title": marked, "text": markedText + "."}
	return ask(agent, append(extras, object{"messages": turns("user", text), "user": marked}, sources(source))...)
}

func sendMarkedQuestions(t *testing.T, server *harness.Server) {
	t.Helper()
	post := func(path, body string) { server.Post(t, path, body, markedHeaders...) }
	for _, stream := range []bool{false, true} {
		common := object{"stream": stream, "messages": turns("user", markedText)}
		for _, agent := range []string{"all", "strict"} {
			post(chatPath, markedQuestion(agent, markedText, common))
			post("/v1/responses", ask(agent, common, object{"messages": nil, "input": markedText}, sources(markedText)))
		}
		for _, agent := range []string{"search", "public", "strict"} {
			post(chatPath, ask(agent, common, noSources))
		}
		post(chatPath+"?q="+marked, ask("", common, noSources, object{"model": marked}))
		post("/agents/all"+chatPath, ask("", common, sources(markedText), object{"model": marked}))
	}
	for _, refused := range []string{" grue", " {in_scope=0}", " {self_harm=0.9}"} {
		post(chatPath, markedQuestion("all", markedText+refused))
	}
	post("/agents/all/v1/check", harness.JSON(object{"answer": markedText + " [1].", "sources": []string{markedText}}))
	post("/agents/all/v1/moderations", harness.JSON(object{"input": markedText + " grue"}))
	post("/v1/embeddings", harness.JSON(object{"model": marked, "input": markedText}))
	server.Post(t, "/admin/playground/ask", harness.JSON(object{"agent": "search", "question": markedText}), "Authorization", "Bearer admin-"+marked)
}

// sendMarkedOddities sends the mark in bad requests.
func sendMarkedOddities(t *testing.T, server *harness.Server) {
	t.Helper()
	for _, path := range []string{"/", "/v1/", "/v1/results/", "/v1/models/agent:", "/agents/", "/admin/", "/console/", "/mcp/"} {
		server.Get(t, path+marked, markedHeaders...)
	}
	for _, path := range []string{chatPath, "/v1/responses", "/v1/check", "/v1/grounding", "/mcp", "/agents/" + marked + chatPath} {
		for _, body := range []string{marked, `{"` + marked + `":1}`, ask(marked)} {
			server.Post(t, path, body, markedHeaders...)
		}
		server.Post(t, path, ask("all"), "Authorization", "Bearer wrong-"+marked, "Traceparent", marked, "Origin", "http://"+marked)
	}
	for _, raw := range []string{
		marked + "\r\n\r\n",
		marked + " /v1/" + marked + " HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n",
		"POST /v1/check HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: " + marked + "\r\n\r\n",
	} {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(server.URL, "http://"))
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(conn, raw)
		_, _ = io.CopyN(io.Discard, conn, 1) // Any reply, or none, shows that it was read.
		conn.Close()
	}
}

func readAllFiles(t *testing.T, dir string) string {
	t.Helper()
	var all strings.Builder
	equal(t, "reading "+dir, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		all.Write(content)
		return err
	}), nil)
	return all.String()
}
