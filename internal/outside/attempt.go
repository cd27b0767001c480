package outside

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"plumbline/ground"
)

const (
	attempts     = 3
	firstBackoff = 250 * time.Millisecond
	longestPause = time.Minute
	maxReply     = 4 << 20
	// stalledAfter is how long a service must have had a request before a
	// caller's deadline counts against it.
	stalledAfter = time.Second
)

// Refusal is a reply whose status is not a success. It is a ground.JudgeUnavailable.
type Refusal struct {
	Judge  string
	Status int
	// Body may repeat the user's text, so it is no part of the message.
	Body   []byte
	header http.Header
}

func (r *Refusal) Error() string {
	return fmt.Sprintf("judge %q answered with status %d: %s", r.Judge, r.Status, ground.JudgeUnavailable)
}

func (r *Refusal) Unwrap() error { return ground.JudgeUnavailable }

// call makes the attempts. The breaker hears only of how the last one ended.
func (c *Connection) call(ctx context.Context, f *flight, body []byte) ([]byte, error) {
	report, err := c.breaker.Allow()
	if err != nil {
		return nil, c.failed(ground.JudgeUnavailable, "keeps failing, and is left alone for now")
	}
	for try := 1; ; try++ {
		reply, err := c.attempt(ctx, f, body)
		if errors.Is(err, ground.Overloaded) {
			report(context.Canceled) // The service was never asked.
			return nil, err
		}
		if !transient(err) {
			report(nil)
			return reply, err
		}
		pause := pauseAfter(err, try)
		if try == attempts || pause > longestPause || !c.canWait(f, pause) || !sleep(ctx, pause) {
			report(err)
			return nil, err
		}
	}
}

// transient tells trouble with the service from trouble with one request.
func transient(err error) bool {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		status := refusal.Status
		return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests ||
			status >= http.StatusInternalServerError && status != http.StatusNotImplemented
	}
	return err != nil && !errors.Is(err, ground.JudgeReplyMalformed)
}

func pauseAfter(err error, try int) time.Duration {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		if pause, ok := retryAfter(refusal.header); ok {
			return pause
		}
	}
	backoff := firstBackoff << (try - 1)
	return backoff - rand.N(backoff/4)
}

func retryAfter(header http.Header) (time.Duration, bool) {
	read := func(name string, unit time.Duration) (time.Duration, bool) {
		n, err := strconv.ParseFloat(header.Get(name), 64)
		return time.Duration(min(n*float64(unit), float64(2*longestPause))), err == nil && n >= 0
	}
	if pause, ok := read("Retry-After-Ms", time.Millisecond); ok {
		return pause, true
	}
	if pause, ok := read("Retry-After", time.Second); ok {
		return pause, true
	}
	at, err := http.ParseTime(header.Get("Retry-After"))
	return max(time.Until(at), 0), err == nil
}

func sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-time.After(pause):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}

// attempt returns context.Canceled for an end that is no fault of the service's.
func (c *Connection) attempt(ctx context.Context, f *flight, body []byte) ([]byte, error) {
	release, err := c.acquire(ctx, f.ticket)
	if errors.Is(err, ground.Overloaded) {
		return nil, err
	}
	if err != nil {
		return nil, context.Canceled
	}
	defer release()
	timed, began := ctx, time.Now()
	if c.service.AttemptTimeout > 0 {
		var cancel context.CancelFunc
		timed, cancel = context.WithTimeout(ctx, c.service.AttemptTimeout)
		defer cancel()
	}
	reply, err := c.send(timed, f, body)
	stalled := errors.Is(context.Cause(ctx), context.DeadlineExceeded) && time.Since(began) >= stalledAfter
	switch {
	case err == nil || timed.Err() == nil:
		return reply, err
	case ctx.Err() == nil || stalled:
		return nil, c.failed(ground.Timeout, "did not answer in time")
	default:
		return nil, context.Canceled
	}
}

func (c *Connection) send(ctx context.Context, f *flight, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(body))
	if err != nil {
		return nil, c.failed(ground.JudgeUnavailable, "has a base_url that is no URL")
	}
	request.Header.Set("Content-Type", "application/json")
	if c.service.APIKey != "" {
		request.Header.Set("Authorization", "Bearer "+c.service.APIKey)
	}
	response, err := c.client.Do(request)
	if err != nil {
		return nil, c.unreachable(err)
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	if err != nil {
		return nil, c.failed(ground.JudgeUnavailable, "broke off its reply")
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		reply = c.redact(reply)
		c.received(f, reply)
		return nil, &Refusal{c.service.Judge, response.StatusCode, reply, response.Header}
	}
	c.received(f, reply)
	if len(reply) > maxReply {
		return nil, c.failed(ground.JudgeReplyMalformed, "sent a reply of over 4 MiB")
	}
	return reply, nil
}

// unreachable leaves the URL out, since it may hold a key.
func (c *Connection) unreachable(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	return c.failed(ground.JudgeUnavailable, "cannot be reached ("+string(c.redact([]byte(err.Error())))+")")
}

func (c *Connection) failed(failure ground.Failure, what string) error {
	return fmt.Errorf("judge %q %s: %w", c.service.Judge, what, failure)
}
