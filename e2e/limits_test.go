package e2e

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/fake"
	"plumbline/internal/testenv"
)

const limitedYAML = `
upstreams:
  default: {base_url: %q}
judges:
  gpu: {kind: systemone, base_url: %q, concurrency: 2}
checks: {judge: gpu}
prices: {dear: {request: 0.1}, jev-latest: {request: 0.1}}
trusted_proxies: [127.0.0.0/8]
keys:
  - {name: free, key: free}
  - {name: slow, key: slow, limits: {requests_per_minute: 3}}
  - {name: busy, key: busy, limits: {requests_per_minute: 100}}
  - {name: poor, key: poor, agents: [dear], limits: {monthly_budget: 0.3}}
  - {name: checker, key: checker, agents: [dear], limits: {monthly_budget: 0.1}}
agents:
  plain: {}
  dear: {model: dear}
  unpriced: {model: mystery, limits: {monthly_budget: 1}}
  single: {limits: {concurrent: 1}}
  closed: {audience: public, anonymous: true, model: m}
  site:
    audience: public
    anonymous: true
    model: m
    per_address: {requests_per_minute: 2}
    cors: ["https://www.example.com"]
`

func limitedConfig(t *testing.T, judge *fake.SystemOne, extra string) string {
	t.Helper()
	chat().Play(fake.Header("Access-Control-Allow-Origin", "*"), fake.Answer("Hello."))
	return fmt.Sprintf(limitedYAML, chat().URL(), judge.URL()) + extra
}

func askAs(t *testing.T, s *harness.Server, key, agent string, headers ...string) *harness.Reply {
	t.Helper()
	return s.Post(t, chatPath, toModel("agent:"+agent), append(bearer(key), headers...)...)
}

func checkOf(claim string) string {
	return harness.JSON(object{"claims": []string{claim + " [1]"}, "sources": []string{claim}})
}

func wantLimited(t *testing.T, reply *harness.Reply, code, who string, mostSeconds int) {
	t.Helper()
	wantError(t, reply, http.StatusTooManyRequests, code, who)
	if seconds, _ := strconv.Atoi(reply.Header.Get("Retry-After")); seconds < 1 || seconds > mostSeconds {
		t.Errorf("Retry-After is %q", reply.Header.Get("Retry-After"))
	}
	equal(t, "SDKs are told not to retry", reply.Header.Get("X-Should-Retry") == "false", code == "insufficient_quota")
}

func awaitStatus(t *testing.T, status int, send func() *harness.Reply) {
	t.Helper()
	for deadline := time.Now().Add(harness.Patience); send().Status != status; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the status never became %d", status)
		}
	}
}

func TestLimitsHoldOnEveryRouteUntilAStreamEnds(t *testing.T) {
	s := harness.Start(t, limitedConfig(t, systemOne(), ""))
	chat().Play(fake.Begin(), fake.Deltas("Hello"), fake.Stall())
	stream := s.Open(t, http.MethodPost, chatPath, ask("single", noSources, streamed), bearer("slow")...)
	stream.UntilText("Hello")
	chat().Play(fake.Answer("Hello."))
	for range 3 {
		wantLimited(t, askAs(t, s, "slow", "single"), "concurrency_limit_exceeded", "this agent", 1)
	}
	stream.Leave()
	awaitStatus(t, 200, func() *harness.Reply { return askAs(t, s, "slow", "single") })
	equal(t, "the third request", askAs(t, s, "slow", "single").Status, 200)
	for _, path := range []string{chatPath, "/v1/responses", "/v1/embeddings", "/v1/check", "/v1/grounding", "/mcp"} {
		reply := s.Post(t, "/agents/plain"+path, ask("plain", noSources, object{"input": question}), bearer("slow")...)
		wantLimited(t, reply, "rate_limit_exceeded", "this key", 60)
	}
	equal(t, "another key", askAs(t, s, "free", "plain").Status, 200)
}

func TestABudgetOutlastsARestart(t *testing.T) {
	const month = 31 * 24 * 3600
	yaml := limitedConfig(t, systemOne(), fmt.Sprintf("data_dir: %q", t.TempDir()))
	s := harness.Start(t, yaml)
	contains(t, "the log", s.Log(), "has no price", "mystery")
	for range 3 {
		equal(t, "within the budget", askAs(t, s, "poor", "dear").Status, 200)
	}
	wantLimited(t, askAs(t, s, "poor", "dear"), "insufficient_quota", "this key", month)
	equal(t, "a check", s.Post(t, "/v1/check", checkOf("The pool is heated."), bearer("checker")...).Status, 200)
	wantLimited(t, askAs(t, s, "checker", "dear"), "insufficient_quota", "this key", month)
	equal(t, "stopping", s.Stop(), nil)
	s = harness.Start(t, yaml)
	wantLimited(t, askAs(t, s, "poor", "dear"), "insufficient_quota", "this key", month)
	equal(t, "another key", askAs(t, s, "free", "dear").Status, 200)
}

func TestAPublicAgentLimitsAddressesAndOrigins(t *testing.T) {
	const origin = "https://www.example.com"
	s := harness.Start(t, limitedConfig(t, systemOne(), ""))
	allowed := func(reply *harness.Reply) string {
		return strings.Join(reply.Header.Values("Access-Control-Allow-Origin"), ",")
	}
	for i, want := range []int{200, 200, 429} {
		reply := askAs(t, s, "", "site", "Origin", origin, "X-Forwarded-For", fmt.Sprintf("192.0.2.%d, 2001:db8::%d", i, i))
		equal(t, "status and origin", []any{reply.Status, allowed(reply)}, []any{want, origin})
	}
	for _, reply := range []*harness.Reply{
		askAs(t, s, "", "site", "Origin", origin+".example.net", "X-Forwarded-For", "2001:db8:1::1"),
		askAs(t, s, "", "closed", "Origin", origin),
		askAs(t, s, "free", "plain", "Origin", origin),
	} {
		equal(t, "status and origin", []any{reply.Status, allowed(reply)}, []any{200, ""})
	}
	for _, c := range []struct{ path, from, want string }{
		{chatPath, origin, origin},
		{"/agents/site" + chatPath, origin, origin},
		{chatPath, "https://example.net", ""},
		{"/agents/closed" + chatPath, origin, ""},
		{"/agents/site/mcp", origin, ""},
		{"/admin/agents/site", origin, ""},
	} {
		reply := s.Open(t, http.MethodOptions, c.path, "", "Origin", c.from,
			"Access-Control-Request-Method", "POST", "Access-Control-Request-Headers", "content-type").Rest()
		equal(t, c.path+" from "+c.from, allowed(reply), c.want)
		equal(t, "the preflight passes", reply.Status == 204 && reply.Header.Get("Access-Control-Allow-Headers") == "content-type", c.want != "")
	}
}

func TestTheAdminKeyNeverGoesUpstream(t *testing.T) {
	const admin = "an-admin-key-of-some-length"
	s := harness.Start(t, fmt.Sprintf("admin_key: %s\nupstreams: {default: {base_url: %q}}", admin, chat().URL()))
	chat().Play(fake.Answer("Hello."))
	s.Post(t, chatPath, toModel("m"), "Authorization", "Bearer "+admin, "X-Api-Key", admin, "Api-Key", "the-callers-own")
	header := fmt.Sprint(received(t).Header)
	lacks(t, "the headers", header, admin)
	contains(t, "the headers", header, "the-callers-own")
}

func TestReplicasShareLimitsAndJudges(t *testing.T) {
	server, judge := testenv.Redis(t), fake.NewSystemOne(dictated)
	t.Cleanup(judge.Close)
	yaml := limitedConfig(t, judge, "redis: "+server.URL())
	replicas := []*harness.Server{harness.Start(t, yaml), harness.Start(t, yaml), harness.Start(t, yaml)}
	// answered sends from four clients to each replica, and counts the successes.
	answered := func(each int, send func(s *harness.Server, n int) *harness.Reply) int {
		var clients sync.WaitGroup
		var count atomic.Int64
		for client := range 12 {
			clients.Go(func() {
				for i := range each {
					if send(replicas[client%3], client*each+i).Status == 200 {
						count.Add(1)
					}
				}
			})
		}
		clients.Wait()
		return int(count.Load())
	}

	t.Run("a rate", func(t *testing.T) {
		got := answered(40, func(s *harness.Server, _ int) *harness.Reply { return askAs(t, s, "busy", "plain") })
		if t.Logf("%d of 480 admitted", got); got < 95 || got > 105 {
			t.Error("the limit is 100")
		}
	})
	t.Run("a budget", func(t *testing.T) {
		for range 3 {
			askAs(t, replicas[0], "poor", "dear")
		}
		// This request is free, so only the other replica's spending can stop it.
		awaitStatus(t, 429, func() *harness.Reply { return replicas[1].Post(t, "/v1/check", "{}", bearer("poor")...) })
	})
	t.Run("the cache", func(t *testing.T) {
		for _, s := range replicas {
			reply := s.Post(t, "/v1/check", checkOf("The gym opens early."), bearer("free")...)
			wantVerdicts(t, harness.ParseResult(t, reply.Body), "supported")
		}
		equal(t, "requests to the judge", judge.Count(), 1)
		client := redis.NewClient(&redis.Options{Addr: server.Addr()})
		defer client.Close()
		keys := client.Keys(t.Context(), "plumbline:reply:*").Val()
		if len(keys) != 1 || client.TTL(t.Context(), keys[0]).Val() <= 0 {
			t.Fatalf("want one reply that expires, got %q", keys)
		}
		lacks(t, "the stored reply", client.Get(t.Context(), keys[0]).Val(), "answers", "supports", "gym")
	})
	t.Run("a judge's concurrency", func(t *testing.T) {
		var running, over atomic.Int64
		judge.Always(func(r *fake.Reply) {
			if running.Add(1) > 2 {
				over.Add(1)
			}
			fake.Pause(50 * time.Millisecond)(r)
			running.Add(-1)
		})
		before := judge.Count()
		answered(1, func(s *harness.Server, n int) *harness.Reply {
			return s.Post(t, "/v1/check", checkOf(fmt.Sprintf("Room %d is free.", n)), bearer("free")...)
		})
		equal(t, "requests, and those over the limit", []int{judge.Count() - before, int(over.Load())}, []int{12, 0})
	})
	t.Run("without Redis", func(t *testing.T) {
		server.Kill()
		defer server.Restart()
		got := answered(3, func(s *harness.Server, _ int) *harness.Reply { return askAs(t, s, "slow", "plain") })
		equal(t, "admitted by three replicas that allow three each", got, 9)
		reply := replicas[0].Post(t, "/v1/check", checkOf("The cafe is shut."), bearer("free")...)
		wantVerdicts(t, harness.ParseResult(t, reply.Body), "supported")
	})
}
