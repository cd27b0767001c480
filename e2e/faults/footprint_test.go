package faults

import (
	"strconv"
	"strings"
	"time"

	"plumbline/e2e/internal/harness"
)

const (
	// spareGoroutines allows for a call to Redis that is under way.
	spareGoroutines = 2
	// spareHeap allows for what is made once: series of metrics, the runtime's
	// records of goroutines, and the caches of libraries. It does not grow with the run.
	spareHeap = 4 << 20
)

// metrics returns the server's series that have no labels.
func (r *run) metrics() map[string]int {
	values := map[string]int{}
	for line := range strings.Lines(r.server.Get(r.t, "/metrics", "Authorization", "Bearer "+adminKey).Body) {
		name, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			values[name] = int(value)
		}
	}
	return values
}

func (r *run) metric(name string) int {
	value, ok := r.metrics()[name]
	if !ok {
		r.t.Fatalf("the metrics have no %s", name)
	}
	return value
}

func (r *run) goroutines() int { return r.metric("go_goroutines") }

// liveHeap is the least that any of four collections left, which is half of the
// next one's goal. The garbage of scraping brings them about; it takes two to empty a sync.Pool.
func (r *run) liveHeap() int {
	const collections = "go_gc_duration_seconds_count"
	const goal = "go_memstats_next_gc_bytes"
	least := r.metric(goal) / 2
	for until := r.metric(collections) + 4; ; {
		now := r.metrics()
		if least = min(least, now[goal]/2); now[collections] >= until {
			return least
		}
	}
}

// awaitAtMost returns the first count that is low enough. The server keeps idle workers for up to 20 s.
func (r *run) awaitAtMost(what string, most int, count func() int) int {
	for deadline := time.Now().Add(2 * harness.Patience); ; time.Sleep(50 * time.Millisecond) {
		n := count()
		if n <= most {
			return n
		}
		if time.Now().After(deadline) {
			r.t.Errorf("broken: %s: %d, want at most %d", what, n, most)
			return n
		}
	}
}
