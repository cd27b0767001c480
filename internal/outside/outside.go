// Package outside holds what every call to another service shares: the HTTP
// transport and the circuit breaker, and for judges the line, retries and cache.
package outside

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/sony/gobreaker/v2"
)

// A breaker opens after TripAfter failures in a row, and tries again after OpenFor.
const (
	TripAfter = 5
	OpenFor   = 5 * time.Second
)

// Breaker stops calls to a service that keeps failing.
type Breaker = gobreaker.TwoStepCircuitBreaker[struct{}]

// NewBreaker returns a breaker that does not blame a service for callers who leave.
func NewBreaker(name string) *Breaker {
	return gobreaker.NewTwoStepCircuitBreaker[struct{}](gobreaker.Settings{
		Name:        name,
		MaxRequests: 3,
		Timeout:     OpenFor,
		ReadyToTrip: func(counts gobreaker.Counts) bool { return counts.ConsecutiveFailures >= TripAfter },
		IsExcluded:  func(err error) bool { return errors.Is(err, context.Canceled) },
	})
}

// NewTransport returns a transport for long streams. It has no overall timeout,
// which would cut healthy ones.
func NewTransport() *http.Transport {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 10 * time.Second, KeepAlive: 30 * time.Second}).DialContext,
		TLSHandshakeTimeout: 10 * time.Second,
		ForceAttemptHTTP2:   true,
		DisableCompression:  true,
		MaxIdleConnsPerHost: 1024,
		IdleConnTimeout:     60 * time.Second,
	}
}

// NewClient returns a client that follows no redirect: that could take text or
// a key to a host that the operator never named.
func NewClient() *http.Client {
	return &http.Client{
		Transport:     NewTransport(),
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}
