// Package upstream calls the chat model: an OpenAI-compatible server, or the
// built-in stand-in that quotes passages.
package upstream

import (
	"io"
	"net/http"
	"strings"

	"plumbline/ground"
	"plumbline/internal/openai"
)

// Request is one call to an upstream.
type Request struct {
	Method string
	// Path is the decoded path after /v1, such as "/chat/completions". Query is as it was sent.
	Path, Query string
	// RawPath is Path as it was sent. It is used only if it decodes to Path.
	RawPath string
	// Header holds the client's headers that may go on. The upstream takes it over.
	Header http.Header
	Body   []byte

	// Parsed, Question and Sources repeat what Body says, for the extractive upstream.
	Parsed   *openai.Request
	Question string
	Sources  []ground.Passage
}

// Response is an upstream's reply, of any status. The caller must close Body,
// which is never compressed.
type Response struct {
	Status int
	Header http.Header
	Body   io.ReadCloser
	// Length is that of Body, or -1 if unknown.
	Length int
}

// Streams reports whether the reply is an event stream.
func (r *Response) Streams() bool {
	return strings.HasPrefix(strings.ToLower(r.Header.Get("Content-Type")), openai.EventStream)
}

// Fault is how a call failed without a reply from the upstream.
type Fault string

// The faults.
const (
	Unreachable Fault = "upstream_unreachable"
	TimedOut    Fault = "upstream_timeout"
	BreakerOpen Fault = "upstream_breaker_open"
	Broken      Fault = "upstream_connection_lost"
)

// Error is a failed call. Message names no address, so a client may see it; Cause is for the log.
type Error struct {
	Fault   Fault
	Message string
	Cause   error
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.Cause }
