// Package faults runs the binary while all that it depends on fails at random.
// The seed fixes what happens to each request, though not how requests interleave.
package faults

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"plumbline/e2e/internal/harness"
)

var (
	requests = flag.Int64("requests", 1500, "how many requests to send")
	seed     = flag.Uint64("seed", 1, "the seed of the requests and their faults")
)

func TestMain(m *testing.M) { harness.Main(m) }

const (
	clients = 48
	// overtime is how many more requests may be sent while some outcome has yet to occur.
	overtime       = 8000
	adminKey       = "the-admin-key-of-this-run"
	blockMessage   = "Blocked."
	refusalMessage = "Refused."
)

const configYAML = `
redis: %q
admin_key: ` + adminKey + `
upstreams:
  default: {base_url: %q, first_byte_timeout: 2s, idle_timeout: 2s}
judges:
  systemone: {kind: systemone, base_url: %q, concurrency: 128}
  chatjudge: {kind: chat, base_url: %q, model: judge, concurrency: 128}
  moderations: {kind: moderations, base_url: %q, concurrency: 128}
limits: {heartbeat: 100ms}
checks:
  citations: {judge: %s, timeout: 2s}
  moderation: {judge: %s, timeout: 2s, on_error: closed, block_message: ` + blockMessage + `}
agents:
  relay: {limits: {concurrent: 10000}}
  annotate: {checks: {citations: annotate}, limits: {requests_per_minute: 1000000}}
  live: {checks: {citations: enforce}, remove: sentence, release: live}
  sentence: {checks: {citations: enforce, moderation: true}, remove: sentence, release: sentence}
  whole: {checks: {citations: enforce, moderation: true}, remove: sentence, release: whole, results: true}
  public-sentence: {release: sentence, ` + publicYAML + `}
  public-whole: {release: whole, ` + publicYAML + `}
`

const publicYAML = `audience: public, anonymous: true, per_address: {concurrent: 10000}, retriever: {url: %[8]q}, ` +
	`checks: {citations: enforce}, remove: sentence, on_unchecked: refuse, refusal: ` + refusalMessage

// benches are the judges of claims and of harm that reloads take in turn.
var benches = [][2]string{{systemOne, moderations}, {chatJudge, systemOne}, {chatJudge, moderations}, {systemOne, chatJudge}, {systemOne, moderations}}

type run struct {
	t        *testing.T
	services *services
	redis    *faultyRedis
	server   *harness.Server
	begun    atomic.Int64

	mu   sync.Mutex
	seen map[string]int
}

func TestPromisesHoldUnderFaults(t *testing.T) {
	r := &run{t: t, seen: map[string]int{}, services: startServices(t, *seed)}
	r.redis = startRedis(t, r.count)
	r.server = harness.Start(t, r.config(0), "GOGC=100")
	heap, goroutines, began := r.liveHeap(), r.goroutines(), time.Now()

	r.load()
	r.redis.spoil("", 0)
	r.report(time.Since(began))
	if t.Failed() {
		return
	}
	if missing := r.missing(); len(missing) > 0 {
		t.Errorf("never saw %q", missing)
	}
	// The plans leave about half of them to be.
	if got := r.seen[withVerdicts]; int64(got) < *requests/4 {
		t.Errorf("only %d requests were answered with verdicts", got)
	}

	r.awaitAtMost("requests still running", 0, func() int { return r.metric("plumbline_http_requests_running") })
	r.awaitAtMost("calls still open", 0, func() int { return int(r.services.running.Load()) })
	r.services.close() // Only idle connections are left, and each has its goroutines.
	t.Logf("goroutines: %d before, %d after", goroutines, r.awaitAtMost("goroutines", goroutines+spareGoroutines, r.goroutines))
	cached := r.liveHeap()
	r.reload(0) // It empties the judges' caches.
	t.Logf("live heap: %d KiB before, %d KiB with the caches, %d KiB after",
		heap>>10, cached>>10, r.awaitAtMost("bytes of live heap", heap+spareHeap, r.liveHeap)>>10)
	for line := range strings.Lines(r.server.Log()) {
		if strings.Contains(line, "panic") || tokens.MatchString(line) {
			t.Fatalf("broken: the log has a panic or a request's text: %s", line)
		}
	}
}

func (r *run) config(version int) string {
	s, bench := r.services, benches[version%len(benches)]
	return fmt.Sprintf(configYAML, r.redis.url(), s.upstream.URL(),
		s.judges[systemOne].URL(), s.judges[chatJudge].URL(), s.judges[moderations].URL(), bench[0], bench[1], s.retriever.URL()+"/search")
}

// load sends every request, and stops early once a promise is broken.
func (r *run) load() {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	defer client.CloseIdleConnections()
	ctx, cancel := context.WithCancel(r.t.Context())
	var group sync.WaitGroup
	defer group.Wait()
	defer cancel()
	for range clients {
		group.Go(func() {
			for n, ok := r.next(); ok; n, ok = r.next() {
				r.try(ctx, client, planOf(*seed, tokenOf(n)))
			}
		})
	}
	done := make(chan struct{})
	go func() {
		group.Wait()
		close(done)
	}()
	r.disturb(done)
}

func (r *run) next() (n int64, ok bool) {
	n = r.begun.Add(1)
	return n, !r.t.Failed() && (n <= *requests || n <= *requests+overtime && len(r.missing()) > 0)
}

func (r *run) try(ctx context.Context, client *http.Client, p plan) {
	t := trial{plan: p, witness: &witness{}}
	r.services.witnesses.Store(p.token, t.witness)
	defer r.services.witnesses.Delete(p.token)
	if t.reply = send(ctx, client, r.server.URL, p); ctx.Err() != nil {
		return
	}
	t.Lock()
	for promise, holds := range promises {
		if !holds(t) {
			r.t.Errorf("broken: %s\n%+v\nstatus %d, ended by %s:\n%.3000s\n%.300s", promise, p, t.status, t.ending, t.raw, t.kept)
		}
	}
	outcomes := t.outcomes()
	t.Unlock()
	if t.stream {
		r.count(streamEnd(t.agent.checked, t.ending))
	}
	if t.kept != "" {
		r.count(keptResult)
	}
	for _, outcome := range outcomes {
		r.count(outcome)
	}
	if outcomes[0] == collateral {
		time.Sleep(500 * time.Millisecond) // Or an open breaker would swallow the rest of the run.
	}
}

// disturb takes turns, at even steps through the run, to trouble Redis and to reload.
func (r *run) disturb(done <-chan struct{}) {
	stride := max(*requests/400, 50)
	for step := 0; r.reach(done, r.begun.Load()+stride); step++ {
		if turn := step % (len(faults) + 1); turn < len(faults) {
			r.redis.spoil(faults[turn], 20)
		} else {
			r.redis.server.Restart()
			r.count(redisRestarted)
		}
		if !r.reach(done, r.begun.Load()+stride) {
			return
		}
		if step%4 == 3 {
			if line := r.server.Reload(r.t, "no_such_key: true"); !strings.Contains(line, "refused") {
				r.t.Errorf("broken: a bad configuration was taken: %s", line)
			}
			r.count(reloadRefused)
		}
		r.reload(step + 1)
	}
}

// reach waits until a request has begun, and is false if the run ends first.
func (r *run) reach(done <-chan struct{}, request int64) bool {
	for r.begun.Load() < request {
		select {
		case <-done:
			return false
		case <-time.After(10 * time.Millisecond):
		}
	}
	return true
}

func (r *run) reload(version int) {
	if line := r.server.Reload(r.t, r.config(version)); strings.Contains(line, "refused") {
		r.t.Errorf("broken: a good configuration was refused: %s", line)
	}
	r.count(reloaded)
}

func (r *run) count(outcome string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.seen[outcome]++
}

func (r *run) missing() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(wantedOutcomes(), func(outcome string) bool { return r.seen[outcome] > 0 })
}

func (r *run) report(took time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var table strings.Builder
	sent := 0
	for _, outcome := range slices.Sorted(maps.Keys(r.seen)) {
		fmt.Fprintf(&table, "\n%7d %s", r.seen[outcome], outcome)
		if strings.HasPrefix(outcome, "request: ") {
			sent += r.seen[outcome]
		}
	}
	r.t.Logf("seed %d, %d requests in %s:%s", *seed, sent, took.Round(time.Second), &table)
}
