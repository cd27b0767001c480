package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"plumbline/internal/fake"
)

const (
	plainRate     = 2000
	plainRequests = 8000
	openingRate   = 2000
	eventStreams  = 200
	streamEvents  = 200
	tokenInterval = 20 * time.Millisecond
	warmUp        = 500
	// relayRounds alternate the proxies, so that a busy moment falls on no one of them alone.
	relayRounds = 5
)

const relayAgent = `default_agent: relay
agents:
  relay: {model: fake}
`

// relaying is one proxy in front of the fake upstream.
type relaying struct {
	proxy    *process
	upstream *fake.Chat
	// slower divides counts and rates.
	slower int
}

func (s *suite) relay(ctx context.Context) ([]row, error) {
	var requests, events, memory [3][]float64
	for round := range relayRounds {
		for i, p := range []peer{s.plumbline(relayAgent), nginx(2*s.streams + 8192), liteLLM(s.litellm)} {
			if p.binary == "" || p.slower > 1 && round > 0 {
				continue
			}
			figures, err := s.relayThrough(ctx, p)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", p.name, err)
			}
			requests[i], events[i], memory[i] = append(requests[i], figures[0]), append(events[i], figures[1]), append(memory[i], figures[2])
		}
	}
	of := func(rounds []float64) float64 {
		if len(rounds) == 0 {
			return 0
		}
		return median(rounds)
	}
	return []row{
		row{measure: "CPU per plain 1 KB request", value: of(requests[0]), unit: "µs"}.
			within(3.5, "nginx", of(requests[1])).against("LiteLLM", of(requests[2])),
		row{measure: "CPU per relayed stream event", value: of(events[0]), unit: "µs"}.
			within(2, "nginx", of(events[1])).against("LiteLLM", of(events[2])),
		row{measure: fmt.Sprintf("Memory per 1,000 of %d open streams", s.streams), value: of(memory[0]), unit: "MiB"}.
			atMost(60).against("nginx", of(memory[1])).against("LiteLLM", of(memory[2])),
	}, nil
}

// relayThrough returns the CPU per request and per event, and the memory of streams.
func (s *suite) relayThrough(ctx context.Context, p peer) (figures [3]float64, err error) {
	upstream := fake.NewChat(fake.Answer(strings.Repeat("word ", 160)))
	defer upstream.Close()
	upstream.CountOnly()
	proxy, err := p.start(ctx, s.dir, upstream)
	if err != nil {
		return figures, err
	}
	defer proxy.stop()
	r := relaying{proxy, upstream, max(p.slower, 1)}
	if _, err := r.load(warmUp, plainRate, false).whole(ctx); err != nil {
		return figures, err
	}
	if figures[0], err = r.cpuPerRequest(ctx); err != nil {
		return figures, err
	}
	// Memory comes before events, whose streams would leave it a larger heap to start from.
	if figures[2], err = r.memoryPerThousand(ctx, s.streams); err != nil {
		return figures, err
	}
	figures[1], err = r.cpuPerEvent(ctx)
	return figures, err
}

// load makes requests of about 1 KB.
func (r relaying) load(count, rate int, stream bool) load {
	body := fmt.Appendf(nil, `{"model":"fake","stream":%t,"messages":[{"role":"user","content":%q}]}`, stream, strings.Repeat("word ", 190))
	return r.proxy.load(max(count/r.slower, 1), float64(rate/r.slower), func(int) []byte { return body })
}

// microseconds is the CPU that the proxy spends on a load.
func (r relaying) microseconds(ctx context.Context, l load) (float64, *tally, error) {
	before, beforeErr := r.proxy.cpu()
	total, runErr := l.whole(ctx)
	after, afterErr := r.proxy.cpu()
	return float64((after - before).Microseconds()), total, errors.Join(beforeErr, runErr, afterErr)
}

func (r relaying) cpuPerRequest(ctx context.Context) (float64, error) {
	l := r.load(plainRequests, plainRate, false)
	spent, _, err := r.microseconds(ctx, l)
	return spent / float64(l.count), err
}

// cpuPerEvent paces the events as a model does, so that a proxy cannot relay many in one write.
func (r relaying) cpuPerEvent(ctx context.Context) (float64, error) {
	// LiteLLM ends a stream that repeats one token.
	r.upstream.Play(paced(slices.Repeat([]string{" one", " word"}, streamEvents/2)))
	l := r.load(eventStreams, openingRate, true)
	spent, total, err := r.microseconds(ctx, l)
	if err != nil {
		return 0, err
	}
	if total.events < streamEvents*l.count {
		return 0, fmt.Errorf("only %d of %d events arrived", total.events, streamEvents*l.count)
	}
	return spent / float64(total.events), nil
}

// paced is a stream of 50 tokens a second.
func paced(tokens []string) fake.Step {
	steps := []fake.Step{fake.Begin()}
	for _, token := range tokens {
		steps = append(steps, fake.Pause(tokenInterval), fake.Deltas(token))
	}
	return fake.Steps(append(steps, fake.Finish("stop"))...)
}

// memoryPerThousand is in MiB. The upstream holds every stream until all have had a token.
func (r relaying) memoryPerThousand(ctx context.Context, streams int) (float64, error) {
	before, err := r.proxy.resident()
	if err != nil {
		return 0, err
	}
	l := r.load(streams, openingRate, true)
	release, begun := make(chan struct{}), make(chan struct{}, l.count)
	r.upstream.Play(fake.Begin(), fake.Deltas("word"), fake.Wait(release), fake.Finish("stop"))
	l.begun = func() { begun <- struct{}{} }
	var running sync.WaitGroup
	var runErr error
	running.Go(func() { _, runErr = l.whole(ctx) })
	for range l.count {
		select {
		case <-begun:
		case <-ctx.Done():
		}
	}
	after, err := r.proxy.resident()
	close(release)
	running.Wait()
	return float64(after-before) / (1 << 20) / float64(l.count) * 1000, errors.Join(runErr, err)
}
