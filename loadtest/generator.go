package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"
)

const (
	maxRequests = 1_000_000
	maxDuration = time.Hour
)

// load is an open-loop run: each request leaves at its scheduled time, whether
// or not the earlier ones have been answered.
type load struct {
	url, key string
	// body makes each request from its number, counted from 0.
	body  func(int) []byte
	count int
	// rate is in requests a second.
	rate    float64
	timeout time.Duration
	// maxOpen bounds the requests in flight. One due beyond it is skipped, not delayed.
	maxOpen int
	// begun, if set, is called once for each request sent: at its first token, or else at its end.
	begun func()
	// ended, if set, is shown each outcome, from any goroutine.
	ended func(*outcome)
}

func (l load) validate() error {
	switch {
	case l.count < 1 || l.count > maxRequests:
		return fmt.Errorf("a run must have from 1 to %d requests", maxRequests)
	case !(l.rate > 0) || float64(l.count)/l.rate > maxDuration.Seconds():
		return fmt.Errorf("the rate must be above 0, and send every request within %s", maxDuration)
	case l.timeout <= 0 || l.maxOpen < 1:
		return errors.New("the timeout and the limit on open requests must be above 0")
	}
	return nil
}

// run returns once every request has ended. Cancelling it ends them at once.
func (l load) run(ctx context.Context) *tally {
	client := &http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: l.maxOpen, DisableCompression: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	defer client.CloseIdleConnections()
	total, open, start := newTally(), make(chan struct{}, l.maxOpen), time.Now()
	var running sync.WaitGroup
	for i := range l.count {
		due := start.Add(time.Duration(float64(i) / l.rate * float64(time.Second)))
		if !sleepUntil(ctx, due) {
			break
		}
		select {
		case open <- struct{}{}:
			running.Go(func() {
				total.add(l.send(ctx, client, l.body(i), due))
				<-open
			})
		default:
			total.skipped++
		}
	}
	running.Wait()
	return total
}

// whole fails unless every request is answered in full: a proxy that drops work would look cheap.
func (l load) whole(ctx context.Context) (*tally, error) {
	total := l.run(ctx)
	if dropped := l.count - total.answered(); dropped > 0 {
		return nil, errors.Join(fmt.Errorf("%d of %d requests were dropped (%s)", dropped, l.count, listCounts(total.statuses)), total.firstError, ctx.Err())
	}
	return total, nil
}

func sleepUntil(ctx context.Context, due time.Time) bool {
	select {
	case <-time.After(time.Until(due)):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// send times a request from when it was due, so that a late start counts as latency.
func (l load) send(ctx context.Context, client *http.Client, body []byte, due time.Time) *outcome {
	ctx, cancel := context.WithDeadline(ctx, due.Add(l.timeout))
	defer cancel()
	o := &outcome{due: due, begun: func() {}}
	if l.begun != nil {
		o.begun = sync.OnceFunc(l.begun)
	}
	defer o.begun()
	o.err = l.exchange(ctx, client, body, o)
	o.latency = time.Since(due)
	if l.ended != nil {
		l.ended(o)
	}
	return o
}

func (l load) exchange(ctx context.Context, client *http.Client, body []byte, o *outcome) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, l.url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if l.key != "" {
		request.Header.Set("Authorization", "Bearer "+l.key)
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return o.read(response)
}
