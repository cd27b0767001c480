// Package fake has scriptable stand-ins for the services that Plumbline calls.
// It is for tests and load tests only.
package fake

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
)

// Chat is a chat upstream on loopback. It answers every route with the script
// that it was last given, and is safe for concurrent use.
type Chat struct {
	server *httptest.Server

	mu       sync.Mutex
	script   []Step
	requests []*Request
	count    int
	forgets  bool
	// arrival is closed and replaced whenever a request comes.
	arrival chan struct{}
}

// Request is what the upstream received. It must not be changed.
type Request struct {
	Method, Path, Query string
	Header              http.Header
	Body                []byte
	// Peer is the caller's address: requests on one connection share it.
	Peer string
	// Cancelled is closed if the caller leaves before the script has ended.
	Cancelled chan struct{}
}

// NewChat starts an upstream that plays the given steps. The caller must close it.
func NewChat(script ...Step) *Chat {
	c := &Chat{script: script, arrival: make(chan struct{})}
	c.server = httptest.NewServer(http.HandlerFunc(c.serve))
	return c
}

// URL is the base URL, which ends in /v1.
func (c *Chat) URL() string { return c.server.URL + "/v1" }

// Close drops running replies and stops listening.
func (c *Chat) Close() {
	c.server.CloseClientConnections()
	c.server.Close()
}

// Play sets the script for later requests, and forgets the earlier ones.
func (c *Chat) Play(script ...Step) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.script, c.requests, c.count = script, nil, 0
}

// CountOnly stops the recording of requests, so that memory stays flat under load.
func (c *Chat) CountOnly() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.forgets = true
}

// Count is the number of requests since the script was set.
func (c *Chat) Count() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.count
}

// Requests returns those recorded since the script was set, oldest first.
func (c *Chat) Requests() []*Request {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.requests)
}

// Latest returns the newest recorded request, and waits for one if there is none.
func (c *Chat) Latest(ctx context.Context) (*Request, error) {
	for {
		c.mu.Lock()
		requests, arrival := c.requests, c.arrival
		c.mu.Unlock()
		if len(requests) > 0 {
			return requests[len(requests)-1], nil
		}
		select {
		case <-arrival:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (c *Chat) record(request *Request) []Step {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.count++; !c.forgets {
		c.requests = append(c.requests, request)
		close(c.arrival)
		c.arrival = make(chan struct{})
	}
	return c.script
}

func (c *Chat) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	request := &Request{
		Method: r.Method, Path: r.URL.EscapedPath(), Query: r.URL.RawQuery, Header: r.Header, Body: body,
		Peer: r.RemoteAddr, Cancelled: make(chan struct{}),
	}
	reply := &Reply{Request: request, ctx: r.Context(), http: w, status: http.StatusOK}
	Steps(c.record(request)...)(reply)
	if reply.ctx.Err() != nil {
		close(request.Cancelled)
		return
	}
	reply.end()
}
