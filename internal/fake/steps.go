package fake

import (
	"compress/gzip"
	"compress/zlib"
	"context"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/klauspost/compress/zstd"
)

// Step is one part of a script. Many requests may run the same step at once.
type Step func(*Reply)

// Reply is the answer to one request, while its script runs.
type Reply struct {
	Request *Request

	ctx     context.Context
	http    http.ResponseWriter
	status  int
	begun   bool
	encoder encoder
}

type encoder interface {
	io.WriteCloser
	Flush() error
}

// send writes at once. Its errors mean that the caller left, which ctx tells too.
func (r *Reply) send(contentType, data string) {
	if !r.begun {
		if r.http.Header().Get("Content-Type") == "" {
			r.http.Header().Set("Content-Type", contentType)
		}
		r.http.WriteHeader(r.status)
		r.begun = true
	}
	if r.encoder != nil {
		_, _ = io.WriteString(r.encoder, data)
		_ = r.encoder.Flush()
	} else {
		_, _ = io.WriteString(r.http, data)
	}
	_ = http.NewResponseController(r.http).Flush()
}

func (r *Reply) end() {
	if !r.begun {
		r.http.WriteHeader(r.status)
	}
	if r.encoder != nil {
		_ = r.encoder.Close()
	}
}

// Steps runs several steps as one, and stops if the caller leaves.
func Steps(steps ...Step) Step {
	return func(r *Reply) {
		for _, step := range steps {
			if r.ctx.Err() == nil {
				step(r)
			}
		}
	}
}

// Status sets the status. It must come before any bytes.
func Status(code int) Step { return func(r *Reply) { r.status = code } }

// Header adds a header. It must come before any bytes.
func Header(name, value string) Step { return func(r *Reply) { r.http.Header().Add(name, value) } }

// Compress encodes all that follows as "gzip", "deflate" or "zstd", whatever the
// caller accepts. It must come before any bytes.
func Compress(encoding string) Step {
	return func(r *Reply) {
		r.http.Header().Set("Content-Encoding", encoding)
		switch encoding {
		case "gzip":
			r.encoder = gzip.NewWriter(r.http)
		case "deflate":
			r.encoder = zlib.NewWriter(r.http)
		case "zstd":
			r.encoder, _ = zstd.NewWriter(r.http) // Only an option can fail.
		default:
			panic("fake: unknown encoding " + encoding)
		}
	}
}

// Body sends a whole body with its length, as JSON unless a Header says otherwise.
func Body(body string) Step {
	return func(r *Reply) {
		if r.encoder == nil {
			r.http.Header().Set("Content-Length", strconv.Itoa(len(body)))
		}
		r.send("application/json", body)
	}
}

// Raw sends bytes of an event stream as they are, in one write. With none, it sends just the headers.
func Raw(data string) Step { return func(r *Reply) { r.send("text/event-stream", data) } }

// Trickle is Raw with one byte a write.
func Trickle(data string) Step {
	return func(r *Reply) {
		for i := range len(data) {
			Raw(data[i : i+1])(r)
		}
	}
}

// Pause sends nothing for a while.
func Pause(d time.Duration) Step {
	return func(r *Reply) {
		select {
		case <-time.After(d):
		case <-r.ctx.Done():
		}
	}
}

// Wait sends nothing until the gate is closed.
func Wait(gate <-chan struct{}) Step {
	return func(r *Reply) {
		select {
		case <-gate:
		case <-r.ctx.Done():
		}
	}
}

// Stall sends nothing until the caller leaves.
func Stall() Step { return Wait(nil) }

// Drop cuts the connection without ending the reply.
func Drop() Step { return func(*Reply) { panic(http.ErrAbortHandler) } }

// Reset is Drop with a TCP reset, which may overtake what was sent before it.
func Reset() Step {
	return func(r *Reply) {
		if conn, _, err := http.NewResponseController(r.http).Hijack(); err == nil {
			_ = conn.(*net.TCPConn).SetLinger(0)
			_ = conn.Close()
		}
		Drop()(r)
	}
}
