package upstream

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"plumbline/config"
	"plumbline/internal/outside"
	"plumbline/internal/upstream/direct"
)

// Server is an OpenAI-compatible server behind a breaker. It is safe for concurrent use.
type Server struct {
	name      string
	settings  config.Upstream
	base      url.URL
	transport *direct.Transport
	breaker   *outside.Breaker
}

// NewServer prepares calls to one configured upstream.
func NewServer(name string, settings config.Upstream) (*Server, error) {
	base, err := url.Parse(settings.BaseURL)
	if err != nil {
		return nil, fmt.Errorf("upstream %s: its base_url is not a URL", name)
	}
	base.Path, base.RawPath = strings.TrimSuffix(base.Path, "/"), ""
	if settings.APIVersion != "" {
		base.RawQuery = strings.TrimPrefix(base.RawQuery+"&api-version="+url.QueryEscape(settings.APIVersion), "&")
		settings.APIKeyHeader = cmp.Or(settings.APIKeyHeader, "api-key")
	}
	return &Server{name: name, settings: settings, base: *base, transport: direct.New(base, outside.NewTransport()), breaker: outside.NewBreaker(name)}, nil
}

var errServerSide = errors.New("the upstream answered with a server error")

// Do sends a request. Cancelling ctx ends the call at once, at any stage.
func (s *Server) Do(ctx context.Context, request Request) (*Response, error) {
	report, err := s.breaker.Allow()
	if err != nil {
		return nil, &Error{BreakerOpen, fmt.Sprintf("upstream %q keeps failing, so calls to it are paused", s.name), err}
	}
	response, err := s.send(ctx, request)
	switch {
	case err != nil:
		report(err)
	case response.Status >= http.StatusInternalServerError && response.Status != http.StatusNotImplemented:
		report(errServerSide)
	default:
		report(nil)
	}
	return response, err
}

func (s *Server) send(caller context.Context, request Request) (*Response, error) {
	ctx, cancel := context.WithCancel(caller)
	outgoing, err := s.outgoing(ctx, request)
	if err != nil {
		cancel()
		return nil, err
	}
	body := &body{name: s.name, caller: caller, cancel: cancel, idle: s.settings.IdleTimeout}
	body.timer = time.AfterFunc(s.settings.FirstByteTimeout, body.timeOut)
	incoming, err := s.transport.RoundTrip(outgoing) //nolint:bodyclose // body.Close does.
	body.timer.Stop()
	if err != nil {
		defer cancel()
		return nil, body.explain(err, Unreachable, "cannot be reached")
	}
	body.wire = incoming.Body
	response := &Response{Status: incoming.StatusCode, Header: incoming.Header, Body: body, Length: int(incoming.ContentLength)}
	decompress(response)
	dropHopHeaders(response.Header)
	response.Header.Del("Set-Cookie")
	return response, nil
}

func (s *Server) outgoing(ctx context.Context, request Request) (*http.Request, error) {
	outgoing, err := http.NewRequestWithContext(ctx, request.Method, "", bytes.NewReader(request.Body))
	if err != nil {
		return nil, err
	}
	target := s.base
	target.Path, target.RawPath = s.base.Path+request.Path, s.base.EscapedPath()+request.RawPath
	target.RawQuery = strings.Trim(target.RawQuery+"&"+request.Query, "&")
	outgoing.URL, outgoing.Host = &target, target.Host
	if request.Header != nil {
		outgoing.Header = request.Header
	}
	dropHopHeaders(outgoing.Header)
	outgoing.Header.Set("Accept-Encoding", "identity")
	if request.Parsed != nil {
		outgoing.Header.Set("Content-Type", "application/json")
	}
	if s.settings.APIKey != "" {
		DropCredentials(outgoing.Header)
		outgoing.Header.Set("Authorization", "Bearer "+string(s.settings.APIKey))
	}
	if key, bearer := strings.CutPrefix(outgoing.Header.Get("Authorization"), "Bearer "); bearer && s.settings.APIKeyHeader != "" {
		outgoing.Header.Del("Authorization")
		outgoing.Header.Set(s.settings.APIKeyHeader, key)
	}
	return outgoing, nil
}

// Close lets go of idle connections.
func (s *Server) Close() { s.transport.CloseIdleConnections() }

// CredentialHeaders are the headers in which clients send a key.
var CredentialHeaders = []string{"Authorization", "Api-Key", "X-Api-Key"}

// DropCredentials removes every key from a set of headers.
func DropCredentials(header http.Header) {
	for _, name := range CredentialHeaders {
		delete(header, name)
	}
}

var hopHeaders = []string{
	"Connection", "Keep-Alive", "Proxy-Authenticate", "Proxy-Authorization", "Proxy-Connection",
	"Te", "Trailer", "Transfer-Encoding", "Upgrade", "Host", "Content-Length", "Expect", "Cookie", "Alt-Svc",
}

func dropHopHeaders(header http.Header) {
	for _, listed := range header["Connection"] {
		for name := range strings.SplitSeq(listed, ",") {
			header.Del(strings.TrimSpace(name))
		}
	}
	for _, name := range hopHeaders {
		delete(header, name)
	}
}
