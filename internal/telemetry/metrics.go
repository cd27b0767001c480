package telemetry

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"plumbline/ground"
)

// analytics gives each count of the analytics the name of its label, and its help.
var analytics = []struct{ metric, label, help string }{
	{ground.MetricRequests, "kind", "Requests, by how they were handled."},
	{ground.MetricAnswers, "action", "Answers, by what was done with them."},
	{ground.MetricRefusals, "reason", "Refusals."},
	{ground.MetricScope, "scope", "Messages that the scope check read."},
	{ground.MetricPassages, "outcome", "Passages judged, and what became of them."},
	{ground.MetricClaims, "verdict", "Claims."},
	{ground.MetricFindings, "kind", "Findings on claims."},
	{ground.MetricReview, "reason", "Verdicts under the threshold."},
	{ground.MetricUnchecked, "reason", "Checks that did not run, as check:failure."},
	{ground.MetricModeration, "outcome", "Moderation hits, as direction:category:response."},
	{ground.MetricEnforce, "effect", "What enforce did, or would have done."},
}

var secondsBuckets = []float64{.001, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 120}

type metrics struct {
	registry *prometheus.Registry
	counts   map[string]*prometheus.CounterVec
	running  prometheus.Gauge
	added    *addedLatency

	replies, stageFailures, calls, unpriced, tokens, cost, reloads *prometheus.CounterVec
	replyTime, stageTime                                           *prometheus.HistogramVec
}

func newMetrics(version string) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	ours := promauto.With(prometheus.WrapRegistererWithPrefix("plumbline_", registry))
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return ours.NewCounterVec(prometheus.CounterOpts{Name: name + "_total", Help: help}, labels)
	}
	seconds := func(name, help string, labels ...string) *prometheus.HistogramVec {
		return ours.NewHistogramVec(prometheus.HistogramOpts{Name: name + "_seconds", Help: help, Buckets: secondsBuckets}, labels)
	}
	m := &metrics{
		registry:      registry,
		counts:        map[string]*prometheus.CounterVec{},
		running:       ours.NewGauge(prometheus.GaugeOpts{Name: "http_requests_running", Help: "Requests being answered."}),
		replies:       counter("http_requests", "Requests answered.", "route", "status"),
		replyTime:     seconds("http_request", "Time to a reply's last byte.", "route"),
		stageTime:     seconds("stage", "Time in each stage.", "agent", "stage"),
		stageFailures: counter("stage_failures", "Stages that failed.", "agent", "stage", "reason"),
		added:         &addedLatency{agents: map[string]*bands{}},
		calls:         counter("model_requests", "Requests to models.", "agent", "check"),
		unpriced:      counter("model_unpriced_requests", "Requests to models whose cost is not known in full.", "agent", "check"),
		tokens:        counter("model_tokens", "Tokens that models reported.", "agent", "check", "direction"),
		cost:          counter("model_cost", "Cost, in the currency of the prices.", "agent", "check"),
		reloads:       counter("reloads", "Reloads of the configuration.", "outcome"),
	}
	registry.MustRegister(m.added)
	for _, count := range analytics {
		m.counts[count.metric] = counter(count.metric, count.help, "agent", count.label)
	}
	m.reloads.WithLabelValues("applied")
	m.reloads.WithLabelValues("refused")
	ours.NewGauge(prometheus.GaugeOpts{Name: "build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": version}}).Set(1)
	return m
}

// Handler serves the metrics to Prometheus. It guards nothing.
func (m *metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// Count takes a count of the analytics.
func (m *metrics) Count(agent, metric, label string, n int64) {
	if metric == ground.MetricAddedLatency && n > 0 {
		m.added.add(agent, label, uint64(n))
	} else if counter := m.counts[metric]; counter != nil {
		add(counter, float64(n), agent, label)
	}
}

// Use is what one check of one agent used. It names no model, since a caller can choose that name.
type Use struct {
	Agent, Check                                  string
	Requests, Unpriced, InputTokens, OutputTokens int64
	Cost                                          float64
}

// Spend takes a line of the ledger.
func (m *metrics) Spend(use Use) {
	add(m.calls, float64(use.Requests), use.Agent, use.Check)
	add(m.unpriced, float64(use.Unpriced), use.Agent, use.Check)
	add(m.tokens, float64(use.InputTokens), use.Agent, use.Check, "input")
	add(m.tokens, float64(use.OutputTokens), use.Agent, use.Check, "output")
	add(m.cost, use.Cost, use.Agent, use.Check)
}

// Reloaded counts a reload, which was refused unless err is nil.
func (m *metrics) Reloaded(err error) {
	outcome := "applied"
	if err != nil {
		outcome = "refused"
	}
	m.reloads.WithLabelValues(outcome).Inc()
}

// add ignores a negative amount, which an upstream may report and a counter would panic on.
func add(counter *prometheus.CounterVec, n float64, labels ...string) {
	if n > 0 {
		counter.WithLabelValues(labels...).Add(n)
	}
}
