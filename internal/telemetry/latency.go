package telemetry

import (
	"maps"
	"strconv"
	"sync"

	"github.com/prometheus/client_golang/prometheus"

	"plumbline/ground"
)

var latencyDesc = prometheus.NewDesc("plumbline_added_latency_seconds", "The wait that the checks added to an answer.", []string{"agent"}, nil)

// addedLatency is a histogram whose observations come already sorted into bands.
type addedLatency struct {
	mu     sync.Mutex
	agents map[string]*bands
}

type bands struct {
	count   uint64
	seconds float64
	atMost  map[float64]uint64
}

// add takes a label of ground.MetricAddedLatency.
func (l *addedLatency) add(agent, label string, n uint64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	b := l.agents[agent]
	if b == nil {
		b = &bands{atMost: map[float64]uint64{}}
		l.agents[agent] = b
	}
	if label == "sum_ms" {
		b.seconds += float64(n) / 1000
		return
	}
	b.count += n
	band, err := strconv.Atoi(label)
	for _, bound := range ground.LatencyBounds {
		var within uint64
		if err == nil && int64(band) <= bound {
			within = n
		}
		b.atMost[float64(bound)/1000] += within
	}
}

func (l *addedLatency) Describe(out chan<- *prometheus.Desc) { out <- latencyDesc }

func (l *addedLatency) Collect(out chan<- prometheus.Metric) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for agent, b := range l.agents {
		out <- prometheus.MustNewConstHistogram(latencyDesc, b.count, b.seconds, maps.Clone(b.atMost), agent)
	}
}
