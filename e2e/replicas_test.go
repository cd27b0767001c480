package e2e

import (
	"database/sql"
	"fmt"
	"io"
	"maps"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"plumbline/e2e/internal/harness"
	"plumbline/ground"
	"plumbline/internal/fake"
	"plumbline/internal/store"
	"plumbline/internal/testenv"
)

const replicaYAML = `
%s
admin_key: %s
upstreams:
  default: {base_url: %q}
judges:
  gpu: {kind: systemone, base_url: %q}
checks: {judge: gpu}
prices:
  small: {request: 0.001, input_per_million: 2, output_per_million: 10}
agents:
  help: {model: small, checks: {citations: annotate}}
`

const (
	replicaAdminKey = "the-admin-key-of-every-replica"
	replicaAnswer   = goodClaim + " " + badClaim
	// The fake upstream reports 11 tokens in and 7 out. The cost is in billionths.
	replicaCost = 1_000_000 + 11*2_000 + 7*10_000
)

// fleet is several servers on one store, with a judge that rejects badClaim.
type fleet struct {
	servers []*harness.Server
	store   store.Options
}

func startFleet(t *testing.T, size int, options store.Options) *fleet {
	t.Helper()
	upstream := fake.NewChat(fake.Answer(replicaAnswer))
	upstream.CountOnly()
	t.Cleanup(upstream.Close)
	judge := fake.NewSystemOne(func(asked fake.Asked) fake.Decision {
		if strings.Contains(fmt.Sprint(asked.State), "helmet") {
			return asked.Pick("says_nothing", 0.99)
		}
		return asked.Pick("supports", 0.99)
	})
	t.Cleanup(judge.Close)
	where := fmt.Sprintf("data_dir: %q", options.Dir)
	if options.Redis != "" {
		where = "redis: " + options.Redis
	}
	f := &fleet{store: options}
	for range size {
		f.servers = append(f.servers, harness.Start(t, fmt.Sprintf(replicaYAML, where, replicaAdminKey, upstream.URL(), judge.URL())))
	}
	return f
}

func durableRedis(t *testing.T) *testenv.RedisServer {
	return testenv.Redis(t, "--appendonly", "yes", "--appendfsync", "always")
}

func (f *fleet) flip(t *testing.T, replica int, mode string) *harness.Reply {
	t.Helper()
	body := harness.JSON(object{"checks": object{"citations": mode}})
	return f.servers[replica].Open(t, http.MethodPatch, "/admin/agents/help", body, "Authorization", "Bearer "+replicaAdminKey).Rest()
}

// wantWithinASecond flips one replica, and asks each of them once when the second is up.
func (f *fleet) wantWithinASecond(t *testing.T, replica int, mode, answer string) {
	t.Helper()
	if reply := f.flip(t, replica, mode); reply.Status != http.StatusOK {
		t.Fatalf("the flip: %d %s", reply.Status, reply.Body)
	}
	time.Sleep(time.Second)
	for i, server := range f.servers {
		equal(t, fmt.Sprintf("replica %d after the flip to %s", i, mode), server.Post(t, chatPath, ask("help")).Text(), answer)
	}
}

// load asks the replicas in turn for as long as more says so, and counts the answers, which must all be the given one.
func (f *fleet) load(t *testing.T, answer string, answered *atomic.Int64, more func(n int64) bool) {
	const clients = 6
	client := &http.Client{Timeout: harness.Patience, Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	defer client.CloseIdleConnections()
	var asked atomic.Int64
	var running sync.WaitGroup
	for range clients {
		running.Go(func() {
			for n := asked.Add(1); more(n) && !t.Failed(); n = asked.Add(1) {
				response, err := client.Post(f.servers[int(n)%len(f.servers)].URL+chatPath, "application/json", strings.NewReader(ask("help")))
				if err != nil {
					t.Error(err)
					return
				}
				body, _ := io.ReadAll(response.Body)
				_ = response.Body.Close()
				equal(t, "the answer of "+string(body), (&harness.Reply{Body: string(body)}).Text(), answer)
				answered.Add(1)
			}
		})
	}
	running.Wait()
}

// recorded sums the counts by "metric:label", and the ledger's lines for chat.
func (f *fleet) recorded(t *testing.T) (counts map[string]int64, chatUse []store.Entry) {
	t.Helper()
	s, err := store.Open(t.Context(), f.store)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	from, to := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	buckets, err := s.Counts(t.Context(), from, to, time.Hour)
	if err != nil {
		t.Fatal(err)
	}
	counts = map[string]int64{}
	for _, bucket := range buckets {
		counts[bucket.Metric+":"+bucket.Label] += bucket.N
	}
	entries, err := s.Ledger(t.Context(), from, to)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if entry.Check == "chat" {
			chatUse = append(chatUse, entry)
		}
	}
	return counts, chatUse
}

// wantExactly waits for the running replicas to write n requests, then stops them, so that any excess shows.
func (f *fleet) wantExactly(t *testing.T, n int64) {
	t.Helper()
	for deadline := time.Now().Add(harness.Patience); ; time.Sleep(100 * time.Millisecond) {
		if counts, _ := f.recorded(t); counts["requests:checked"] >= n {
			break
		} else if time.Now().After(deadline) {
			t.Fatalf("the counts of %d requests did not arrive: %v", n, counts)
		}
	}
	for _, server := range f.servers {
		equal(t, "stopping", server.Stop(), nil)
	}
	counts, chatUse := f.recorded(t)
	maps.DeleteFunc(counts, func(name string, _ int64) bool {
		return !strings.HasPrefix(name, ground.MetricRequests) && !strings.HasPrefix(name, ground.MetricClaims)
	})
	equal(t, "counts", counts, map[string]int64{
		"requests:checked": n, "claims:" + ground.Supported.String(): n, "claims:" + ground.NotSupported.String(): n,
	})
	equal(t, "ledger", chatUse, []store.Entry{{
		Use:    store.Use{Agent: "help", Check: "chat", Model: "small"},
		Amount: store.Amount{Requests: n, InputTokens: 11 * n, OutputTokens: 7 * n, Cost: replicaCost * n},
	}})
}

func TestReplicasFollowAFlipWithinASecond(t *testing.T) {
	f := startFleet(t, 3, store.Options{Redis: durableRedis(t).URL()})
	f.wantWithinASecond(t, 0, "enforce", goodClaim+" "+strippedClaim)
	f.wantWithinASecond(t, 2, "annotate", replicaAnswer)
}

func TestReplicasCountTenThousandRequestsExactly(t *testing.T) {
	const requests = 10_000
	f := startFleet(t, 3, store.Options{Redis: durableRedis(t).URL()})
	f.load(t, replicaAnswer, new(atomic.Int64), func(n int64) bool { return n <= requests })
	f.wantExactly(t, requests)
}

func TestReplicasOutliveRedis(t *testing.T) {
	const enforced = goodClaim + " " + strippedClaim
	redis := durableRedis(t)
	f := startFleet(t, 3, store.Options{Redis: redis.URL()})
	f.wantWithinASecond(t, 0, "enforce", enforced)

	var answered atomic.Int64
	var over atomic.Bool
	var loading sync.WaitGroup
	answered.Store(int64(len(f.servers)))
	loading.Go(func() { f.load(t, enforced, &answered, func(int64) bool { return !over.Load() }) })
	stop := func() { over.Store(true); loading.Wait() }
	defer stop()
	keepAnswering := func() {
		for goal, until := answered.Load()+100, time.Now().Add(time.Second); !t.Failed() && (answered.Load() < goal || time.Now().Before(until)); {
			time.Sleep(10 * time.Millisecond)
		}
	}
	for range 2 {
		keepAnswering()
		redis.Kill()
		keepAnswering()
		if reply := f.flip(t, 1, "annotate"); reply.Status < http.StatusInternalServerError {
			t.Errorf("a flip that cannot be stored: %d %s", reply.Status, reply.Body)
		}
		redis.Restart()
	}
	keepAnswering()
	stop()
	f.wantExactly(t, answered.Load())
}

func TestReplicaKilledLosesAtMostASecond(t *testing.T) {
	t.Run("redis", func(t *testing.T) { killUnderLoad(t, startFleet(t, 3, store.Options{Redis: durableRedis(t).URL()})) })
	t.Run("sqlite", func(t *testing.T) {
		dir := t.TempDir()
		killUnderLoad(t, startFleet(t, 1, store.Options{Dir: dir}))
		db, err := sql.Open("sqlite", filepath.Join(dir, "store.db"))
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		var state string
		equal(t, "checking the file", db.QueryRow("PRAGMA integrity_check").Scan(&state), nil)
		equal(t, "the file", state, "ok")
	})
}

func killUnderLoad(t *testing.T, f *fleet) {
	var answered atomic.Int64
	f.load(t, replicaAnswer, &answered, func(n int64) bool { return n <= 200 })
	safe, until := answered.Load(), time.Now().Add(time.Second)
	f.load(t, replicaAnswer, &answered, func(int64) bool { return time.Now().Before(until) })
	for _, server := range f.servers {
		server.Kill()
	}
	counts, chatUse := f.recorded(t)
	if len(chatUse) != 1 {
		t.Fatalf("ledger: %+v", chatUse)
	}
	for what, n := range map[string]int64{"counted": counts["requests:checked"], "in the ledger": chatUse[0].Requests} {
		if n < safe || n > answered.Load() {
			t.Errorf("%d requests %s, of %d answered, %d of them over a second before the kill", n, what, answered.Load(), safe)
		}
	}
}
