package e2e

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"plumbline/e2e/internal/harness"
	"plumbline/ground"
	"plumbline/internal/fake"
)

const overloadYAML = `
upstreams:
  default: {base_url: %q}
judges:
  gpu: {kind: systemone, base_url: %q, concurrency: 1}
checks:
  judge: gpu
  citations: {timeout: 3s}
  moderation: {timeout: 3s}
agents:
  flood: {checks: {citations: enforce}}
  quiet: {checks: {citations: enforce}}
  public: {audience: public, per_address: {}, result: full}
`

func TestAFloodIsShedAndStarvesNoOtherAgent(t *testing.T) {
	const flood, callTime = 150, 200 * time.Millisecond // Ten times what the judge can do within the timeout.
	judge := fake.NewSystemOne(dictated)
	defer judge.Close()
	judge.Always(fake.Pause(callTime))
	chat().Play(fake.Answer("A grue costs a late payment [1]."))
	server := harness.Start(t, fmt.Sprintf(overloadYAML, chat().URL(), judge.URL()))
	// Each request has words of its own, or the cache would answer.
	cited := func(agent string, n int) *harness.Reply {
		return server.Post(t, chatPath, ask(agent, sources(fmt.Sprint(feeSource, " Notice ", n, "."))))
	}
	wantVerdicts(t, cited("quiet", -1).Result(t), "supported")

	var (
		mu       sync.Mutex
		outcomes = map[string]int{}
		running  sync.WaitGroup
		full     = make(chan struct{})
		isFull   = sync.OnceFunc(func() { close(full) })
	)
	for n := range flood {
		running.Go(func() {
			reply := cited("flood", n)
			contains(t, "the answer", reply.Text(), "[1]")
			outcome := verdicts(reply.Result(t))
			if outcome == "unchecked:overloaded" {
				isFull()
			}
			mu.Lock()
			defer mu.Unlock()
			outcomes[outcome]++
		})
	}
	awaitClosed(t, "a claim to be shed", full)
	wantVerdicts(t, cited("quiet", -2).Result(t), "supported")
	running.Wait()
	if outcomes["supported"] == 0 || outcomes["unchecked:overloaded"] < flood/2 ||
		outcomes["supported"]+outcomes["unchecked:overloaded"]+outcomes["unchecked:timeout"] != flood {
		t.Errorf("outcomes: %v", outcomes)
	}

	shed := 0
	for n := range flood {
		running.Go(func() {
			reply := server.Post(t, chatPath, ask("public", streamed, says("user", fmt.Sprint("Question ", n))))
			lacks(t, "the reply", reply.Body, "grue")
			result := reply.Result(t)
			equal(t, "the action", result.Action, ground.Blocked)
			mu.Lock()
			defer mu.Unlock()
			if result.Moderation.Input.Unchecked == ground.Overloaded {
				shed++
			}
		})
	}
	running.Wait()
	if shed < flood/2 {
		t.Errorf("moderation shed only %d of %d questions", shed, flood)
	}
	wantVerdicts(t, cited("flood", -3).Result(t), "supported") // Shedding has opened no breaker.
}
