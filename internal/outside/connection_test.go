package outside

import (
	"context"
	"errors"
	"net/http"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"plumbline/ground"
	"plumbline/internal/fake"
	"plumbline/internal/queue"
)

const goodReply = `{"usage":{"input_tokens":7}}`

func connect(t *testing.T, script ...fake.Step) (*Connection, *fake.Chat) {
	server := fake.NewChat(script...)
	c := Connect(Service{Judge: "j", Model: "m", BaseURL: server.URL(), Route: "r", APIKey: "sk-secret", Concurrency: 2})
	t.Cleanup(server.Close)
	t.Cleanup(c.Close)
	return c, server
}

func post(ctx context.Context, c *Connection, body string) error {
	_, err := Post(ctx, c, []byte(body), func(reply []byte) (bool, error) {
		if string(reply) != goodReply {
			return false, ground.JudgeReplyMalformed
		}
		return true, nil
	})
	return err
}

func first(n int64, steps ...fake.Step) fake.Step {
	var count atomic.Int64
	return func(r *fake.Reply) {
		if count.Add(1) <= n {
			fake.Steps(steps...)(r)
		} else {
			fake.Body(goodReply)(r)
		}
	}
}

func awaitCallers(c *Connection, want int) {
	for waiting := -1; waiting != want; runtime.Gosched() {
		c.mu.Lock()
		waiting = 0
		for _, f := range c.flights {
			waiting += f.waiting
		}
		c.mu.Unlock()
	}
}

func TestTheVersionIsAddedOnlyWhereMissing(t *testing.T) {
	for base, want := range map[string]string{
		"http://h": "http://h/v1/r", "http://h/v1/": "http://h/v1/r", "http://v2/api": "http://v2/api/v1/r",
		"http://h/v1beta/openai?a=b": "http://h/v1beta/openai/r?a=b",
	} {
		if got := endpoint(base, "r"); got != want {
			t.Errorf("%s gives %s, want %s", base, got, want)
		}
	}
}

func TestWhatIsRetried(t *testing.T) {
	now := fake.Header("Retry-After-Ms", "0")
	for name, c := range map[string]struct {
		script   fake.Step
		requests int
		want     error
	}{
		"overload":            {first(2, now, fake.Header("Retry-After", "50"), fake.Status(529)), 3, nil},
		"a dropped line":      {first(1, fake.Drop()), 2, nil},
		"lasting failure":     {first(9, now, fake.Status(500)), 3, ground.JudgeUnavailable},
		"a pause too long":    {first(1, fake.Header("Retry-After", "50"), fake.Status(429)), 1, ground.JudgeUnavailable},
		"a bad key":           {first(1, fake.Status(401), fake.Body("sk-secret, private")), 1, ground.JudgeUnavailable},
		"a redirect":          {first(1, fake.Header("Location", "/other"), fake.Status(307)), 1, ground.JudgeUnavailable},
		"a reply of over 4MB": {first(1, fake.Body(strings.Repeat(" ", maxReply+1))), 1, ground.JudgeReplyMalformed},
	} {
		t.Run(name, func(t *testing.T) {
			connection, server := connect(t, c.script)
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
			defer cancel()
			err := post(WithRecorder(ctx, func(e Exchange) {
				if strings.Contains(e.Raw, "sk-secret") {
					t.Error("the key was recorded")
				}
			}), connection, "private")
			if !errors.Is(err, c.want) || server.Count() != c.requests {
				t.Errorf("got %v after %d requests", err, server.Count())
			}
			if err != nil && (strings.Contains(err.Error(), "secret") || strings.Contains(err.Error(), "private")) {
				t.Errorf("%q leaks", err)
			}
		})
	}
}

func TestRetryAfterMayBeADate(t *testing.T) {
	at := time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)
	if pause, ok := retryAfter(http.Header{"Retry-After": {at}}); !ok || pause < 50*time.Minute {
		t.Errorf("got %v, %v", pause, ok)
	}
}

func TestAStalledAttemptIsATimeout(t *testing.T) {
	c, _ := connect(t, fake.Stall())
	c.service.AttemptTimeout = 10 * time.Millisecond
	if err := post(t.Context(), c, "x"); ground.FailureOf(err) != ground.Timeout {
		t.Errorf("got %v", err)
	}
}

func TestTheBreakerOpensForFailuresButNotForBadRequests(t *testing.T) {
	for status, want := range map[int]int{503: TripAfter * attempts, 422: TripAfter + 3} {
		c, server := connect(t, fake.Header("Retry-After", "0"), fake.Status(status))
		for range TripAfter + 3 {
			_ = post(t.Context(), c, "x")
		}
		if server.Count() != want {
			t.Errorf("status %d: %d requests, want %d", status, server.Count(), want)
		}
	}
}

func TestOnlyGoodRepliesAreCachedAndAllAreRecorded(t *testing.T) {
	c, server := connect(t, first(1, fake.Body("Well")))
	var got []Exchange
	ctx := WithRecorder(t.Context(), func(e Exchange) { got = append(got, e) })
	for range 3 {
		_ = post(ctx, c, "x")
	}
	if server.Count() != 2 || len(got) != 3 || got[0].Raw != "Well" || got[0].InputTokens != nil ||
		got[1].Cached || *got[1].InputTokens != 7 || !got[2].Cached {
		t.Errorf("%d requests, recorded as %+v", server.Count(), got)
	}
}

func TestTheCacheIsBoundedInBytes(t *testing.T) {
	c, reply := newCache(), make([]byte, cacheBytes/4)
	for i := range byte(9) {
		c.add(digest{i}, reply)
	}
	if _, ok := c.get(digest{8}); !ok || c.entries.Len() != 4 || c.bytes != cacheBytes {
		t.Errorf("it holds %d entries of %d bytes", c.entries.Len(), c.bytes)
	}
}

func TestCallersShareARequestThatOutlivesTheFirst(t *testing.T) {
	gate := make(chan struct{})
	c, server := connect(t, fake.Wait(gate), fake.Body(goodReply))
	leaver, leave := context.WithCancel(t.Context())
	results := make(chan error)
	go func() { results <- post(leaver, c, "x") }()
	awaitCallers(c, 1)
	var paid atomic.Int64
	ctx := WithRecorder(t.Context(), func(e Exchange) {
		if !e.Cached {
			paid.Add(1)
		}
	})
	for range 2 {
		go func() { results <- post(ctx, c, "x") }()
	}
	awaitCallers(c, 3)
	leave()
	if err := <-results; !errors.Is(err, context.Canceled) {
		t.Errorf("the leaver got %v", err)
	}
	close(gate)
	if err := errors.Join(<-results, <-results); err != nil || server.Count() != 1 || paid.Load() != 1 {
		t.Errorf("got %v after %d requests, %d of them paid for", err, server.Count(), paid.Load())
	}
}

func TestTheLastCallerCancelsTheRequestWithoutBlame(t *testing.T) {
	c, server := connect(t)
	for range TripAfter + 1 {
		server.Play(fake.Stall())
		ctx, leave := context.WithCancel(t.Context())
		go func() { _ = post(ctx, c, "x") }()
		request, _ := server.Latest(t.Context())
		leave()
		<-request.Cancelled
	}
	server.Play(fake.Body(goodReply))
	if err := post(t.Context(), c, "x"); err != nil {
		t.Error(err)
	}
}

func TestConcurrencyIsBounded(t *testing.T) {
	var running atomic.Int64
	c, server := connect(t, func(r *fake.Reply) {
		if n := running.Add(1); n > 2 {
			t.Errorf("%d requests at once", n)
		}
		fake.Pause(5 * time.Millisecond)(r)
		running.Add(-1)
	}, fake.Body(goodReply))
	var group sync.WaitGroup
	for i := range 12 {
		group.Go(func() { _ = post(t.Context(), c, strconv.Itoa(i)) })
	}
	if group.Wait(); server.Count() != 12 {
		t.Errorf("%d requests", server.Count())
	}
}

func TestAShedCallIsNeitherCachedNorHeldAgainstTheService(t *testing.T) {
	c, server := connect(t, fake.Body(goodReply))
	if err := post(t.Context(), c, `"sets the pace"`); err != nil {
		t.Fatal(err)
	}
	var leaves []func()
	for range c.service.Concurrency {
		leave, err := c.slots.Enter(t.Context(), queue.TicketOf(t.Context()), 1)
		if err != nil {
			t.Fatal(err)
		}
		leaves = append(leaves, leave)
	}
	hurried := queue.WithJob(t.Context(), queue.Job{Patience: time.Nanosecond})
	for range TripAfter + 1 {
		if err := post(hurried, c, "{}"); !errors.Is(err, ground.Overloaded) {
			t.Fatalf("with every place taken: %v", err)
		}
	}
	for _, leave := range leaves {
		leave()
	}
	if err := post(hurried, c, "{}"); err != nil || server.Count() != 2 {
		t.Errorf("with a place free: %v, after %d requests", err, server.Count())
	}
}

func TestACallerIsNotShedWithTheFlightThatItJoined(t *testing.T) {
	c, _ := connect(t, fake.Body(goodReply))
	key := c.digest([]byte("{}"))
	shed := &flight{cancel: func(error) {}, done: make(chan struct{}), err: ground.Overloaded}
	c.flights[key] = shed
	outcome := make(chan error)
	go func() { outcome <- post(t.Context(), c, "{}") }()
	awaitCallers(c, 1)
	close(shed.done)
	if err := <-outcome; err != nil {
		t.Error(err)
	}
}
