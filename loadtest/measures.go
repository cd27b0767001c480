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
	openingRate   = 2000
	eventStreams  = 200
	eventInterval = 20 * time.Millisecond
	warmUp        = 200
	// minCPU keeps the clock's step under a tenth of the reading.
	minCPU = 10 * tick
)

// bench is one fresh proxy in front of the fake upstream.
type bench struct {
	proxy    *process
	upstream *fake.Chat
}

// load makes requests of about 1 KB, none of which can be skipped.
func (b bench) load(count int, rate float64, stream bool) load {
	return load{
		url: "http://" + b.proxy.address + "/v1/chat/completions", count: count, rate: rate, maxOpen: count, timeout: 5 * time.Minute,
		body: fmt.Appendf(nil, `{"model":"fake","stream":%t,"messages":[{"role":"user","content":%q}]}`, stream, strings.Repeat("word ", 190)),
	}
}

// runWhole fails unless every request is answered in full: a proxy that drops work would look cheap.
func runWhole(ctx context.Context, l load) (*tally, error) {
	total := l.run(ctx)
	if total.answered() < l.count {
		return nil, errors.Join(fmt.Errorf("%d of %d requests were dropped (%s)", l.count-total.answered(), l.count, listCounts(total.statuses)), total.firstError, ctx.Err())
	}
	return total, nil
}

func (b bench) warm(ctx context.Context) error {
	b.upstream.Play(fake.Answer(strings.Repeat("word ", 160)))
	_, err := runWhole(ctx, b.load(warmUp, plainRate, false))
	return err
}

// microseconds is the CPU that the proxy spends on a load.
func (b bench) microseconds(ctx context.Context, l load) (float64, *tally, error) {
	before, beforeErr := b.proxy.cpu()
	total, runErr := runWhole(ctx, l)
	after, afterErr := b.proxy.cpu()
	if err := errors.Join(beforeErr, runErr, afterErr); err != nil {
		return 0, nil, err
	}
	if after-before < minCPU {
		return 0, nil, fmt.Errorf("%s of CPU is too little to measure: raise --requests or --events", after-before)
	}
	return float64((after - before).Microseconds()), total, nil
}

// cpuPerRequest keeps the script that warmed the proxy.
func (b bench) cpuPerRequest(ctx context.Context, requests int) (float64, error) {
	spent, _, err := b.microseconds(ctx, b.load(requests, plainRate, false))
	return spent / float64(requests), err
}

// cpuPerEvent paces the events as a model does, so that a proxy cannot relay many in one write.
func (b bench) cpuPerEvent(ctx context.Context, events int) (float64, error) {
	each := (events + eventStreams - 1) / eventStreams
	tokens := slices.Repeat([]fake.Step{fake.Pause(eventInterval), fake.Deltas(" word")}, each)
	b.upstream.Play(fake.Begin(), fake.Steps(tokens...), fake.Finish("stop"))
	spent, total, err := b.microseconds(ctx, b.load(eventStreams, openingRate, true))
	if err != nil {
		return 0, err
	}
	if total.events < each*eventStreams {
		return 0, fmt.Errorf("only %d of %d events arrived", total.events, each*eventStreams)
	}
	return spent / float64(total.events), nil
}

// memoryPerThousand is in MiB. The upstream holds every stream until all have had a token.
func (b bench) memoryPerThousand(ctx context.Context, streams int) (float64, error) {
	before, err := b.proxy.resident()
	if err != nil {
		return 0, err
	}
	release, begun := make(chan struct{}), make(chan struct{}, streams)
	b.upstream.Play(fake.Begin(), fake.Deltas("word"), fake.Wait(release), fake.Finish("stop"))
	l := b.load(streams, openingRate, true)
	l.begun = func() { begun <- struct{}{} }
	var running sync.WaitGroup
	var runErr error
	running.Go(func() { _, runErr = runWhole(ctx, l) })
	for range streams {
		select {
		case <-begun:
		case <-ctx.Done():
		}
	}
	after, err := b.proxy.resident()
	close(release)
	running.Wait()
	return float64(after-before) / (1 << 20) / float64(streams) * 1000, errors.Join(runErr, err)
}
