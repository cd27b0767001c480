package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"plumbline/ground"
	"plumbline/internal/fake"
)

const (
	overloadFactor  = 10
	overloadFor     = 30 * time.Second
	quietRate       = 0.5
	overloadTimeout = 5 * time.Second
)

const overloadAgents = `checks: {citations: {timeout: %s}}
agents:
  flood: {model: fake, checks: {citations: annotate}}
  quiet: {model: fake, checks: {citations: annotate}}
  relay: {model: fake}
`

// overload floods one agent with answers to check, beside another with a few, and one whose streams are only relayed.
func (s *suite) overload(ctx context.Context) ([]row, error) {
	if err := s.pull(ctx); err != nil {
		return nil, err
	}
	tokens, sources := citedAnswer(0)
	atOnce, slowly := fake.Answer(strings.Join(tokens, "")), paced(tokens)
	upstream := fake.NewChat(func(r *fake.Reply) {
		if strings.Contains(string(r.Request.Body), "relay") {
			slowly(r)
		} else {
			atOnce(r)
		}
	})
	defer upstream.Close()
	upstream.CountOnly()
	server, err := s.plumbline(fmt.Sprintf(overloadAgents, overloadTimeout)).start(ctx, s.dir, upstream)
	if err != nil {
		return nil, err
	}
	defer server.stop()
	sending := func(agent string, rate float64, sources []string) load {
		body := streamRequest(agent, "What are the policies? Asked of "+agent, sources)
		return server.load(int(rate*overloadFor.Seconds()), rate, func(int) []byte { return body })
	}

	capacity, err := answersPerSecond(ctx, sending("flood", 1, sources))
	if err != nil {
		return nil, err
	}
	var (
		totals  [3]*tally
		errs    [5]error
		running sync.WaitGroup
	)
	began := time.Now()
	for i, l := range []load{sending("flood", overloadFactor*capacity, sources), sending("quiet", quietRate, sources), sending("relay", quietRate, nil)} {
		running.Go(func() { totals[i], errs[i] = l.whole(ctx) })
	}
	var resident [2]int
	for i := range resident {
		sleepUntil(ctx, began.Add(overloadFor*time.Duration(i+1)/2))
		resident[i], errs[3+i] = server.resident()
	}
	running.Wait()
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	return overloadRows(totals[0], totals[1], totals[2], capacity*float64(len(topics))*time.Since(began).Seconds(), resident), nil
}

// answersPerSecond times a burst that keeps every core busy, and fits in the timeout.
func answersPerSecond(ctx context.Context, l load) (float64, error) {
	l.count, l.rate = 3*runtime.NumCPU(), 1000
	l.maxOpen = l.count
	total, err := l.whole(ctx)
	if err != nil {
		return 0, err
	}
	if len(total.unchecked) > 0 {
		return 0, errors.New("the judge is too slow here to find its capacity")
	}
	return float64(l.count) / slices.Max(total.latencies).Seconds(), nil
}

// overloadRows takes possible as the claims that the judge could have checked in the time.
func overloadRows(flood, quiet, relay *tally, possible float64, resident [2]int) []row {
	percent := func(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }
	checked := flood.claims - flood.uncheckedClaims() + quiet.claims - quiet.uncheckedClaims()
	return []row{
		{measure: "Overload: claims checked, of the judge's capacity", value: 100 * float64(checked) / possible, unit: "%",
			beside: fmt.Sprintf("%d claims were sent", flood.claims+quiet.claims)},
		{measure: "Overload: unchecked claims shed, not timed out", value: percent(flood.unchecked[string(ground.Overloaded)], flood.uncheckedClaims()), unit: "%"},
		{measure: "Overload: the flooded agent's median reply", value: milliseconds(median(flood.latencies)), unit: "ms"},
		{measure: "Overload: a quiet agent's claims checked", value: percent(quiet.claims-quiet.uncheckedClaims(), quiet.claims), unit: "%",
			beside: "its slowest reply " + amount(milliseconds(slices.Max(quiet.latencies)), "ms")},
		row{measure: "Overload: longest gap in a relayed stream", value: milliseconds(relay.longestGap), unit: "ms"}.against("as sent", milliseconds(tokenInterval)),
		row{measure: "Overload: resident memory at the end", value: float64(resident[1]) / 1e6, unit: "MB"}.against("halfway", float64(resident[0])/1e6),
	}
}
