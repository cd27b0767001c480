package telemetry

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"plumbline/ground"
)

func TestMetrics(t *testing.T) {
	t.Setenv("OTEL_SDK_DISABLED", "true")
	m, err := New(t.Context(), "", "1.0", slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	for label, n := range map[string]int64{"10": 2, "250": 1, "inf": 1, "sum_ms": 20250} {
		m.Count("help", ground.MetricAddedLatency, label, n)
	}
	m.Count("help", ground.MetricClaims, "supported", 3)
	m.Spend(Use{Agent: "help", Check: "chat", Requests: 1, InputTokens: -5, OutputTokens: 7, Cost: 0.5})
	_, end := m.Stage(t.Context(), "help", "citations")
	end("timeout")

	page := httptest.NewRecorder()
	m.Handler().ServeHTTP(page, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/metrics", nil))
	for _, want := range []string{
		`added_latency_seconds_bucket{agent="help",le="0.1"} 2`,
		`added_latency_seconds_bucket{agent="help",le="10"} 3`,
		`added_latency_seconds_count{agent="help"} 4`,
		`added_latency_seconds_sum{agent="help"} 20.25`,
		`claims_total{agent="help",verdict="supported"} 3`,
		`model_tokens_total{agent="help",check="chat",direction="output"} 7`,
		`model_cost_total{agent="help",check="chat"} 0.5`,
		`stage_failures_total{agent="help",reason="timeout",stage="citations"} 1`,
	} {
		if !strings.Contains(page.Body.String(), "\nplumbline_"+want+"\n") {
			t.Errorf("the metrics lack %s", want)
		}
	}
}
