package proxy

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"strings"
	"sync"
	"time"

	"plumbline/internal/openai"
	"plumbline/pipeline"
)

// smallBody is the size up to which a relayed body goes out in one write with its headers.
const smallBody = 64 << 10

func (x *exchange) writeJSON(value any) error {
	x.http.SetContentType("application/json")
	encoder := json.NewEncoder(x.http)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func (x *exchange) replyJSON(body []byte, err error) error {
	if err == nil {
		x.http.SetContentType("application/json")
		x.http.Response.SetBodyRaw(body)
	}
	return err
}

// reply sends what the pipeline returned.
func (x *exchange) reply(reply *pipeline.Reply, err error) error {
	if err != nil {
		return err
	}
	response := &x.http.Response
	if reply.Relayed != nil && reply.Length >= 0 && reply.Length <= smallBody {
		defer reply.Relayed.Close()
		body := bytes.NewBuffer(response.SwapBody(nil)[:0]) // fasthttp keeps this memory from one reply to the next.
		if _, err := body.ReadFrom(reply.Relayed); err != nil {
			return err
		}
		response.SwapBody(body.Bytes())
		reply.Relayed = nil
	}
	response.SetStatusCode(reply.Status)
	for name, values := range reply.Header {
		if strings.HasPrefix(name, corsPrefix) {
			continue
		}
		for _, value := range values {
			response.Header.Add(name, value)
		}
	}
	switch {
	case reply.Events != nil:
		response.Header.Set("Cache-Control", "no-cache")
		response.Header.Set("X-Accel-Buffering", "no")
		x.stream(x.startEvents(reply), -1)
	case reply.Relayed != nil && reply.Length < 0 && strings.HasPrefix(reply.Header.Get("Content-Type"), openai.EventStream):
		x.stream(&relayedEvents{ReadCloser: reply.Relayed, server: x.Server}, -1)
	case reply.Relayed != nil:
		x.stream(reply.Relayed, reply.Length)
	case reply.Body != nil:
		response.SetBodyRaw(reply.Body)
	}
	return nil
}

// stream hands the body to fasthttp, which reads and closes it after the handler has returned.
func (x *exchange) stream(body io.ReadCloser, length int) {
	end := x.end
	x.end = nil
	x.http.Response.ImmediateHeaderFlush = true
	x.http.Response.SetBodyStream(closingReader{body, sync.OnceValue(func() error {
		end()
		return body.Close()
	})}, length)
}

type closingReader struct {
	io.Reader
	close func() error
}

func (r closingReader) Close() error { return r.close() }

// relayedEvents ends a broken stream with an error event, since several SDKs
// take a cut stream for a whole one.
type relayedEvents struct {
	io.ReadCloser
	server *Server
	rest   io.Reader
}

func (r *relayedEvents) Read(p []byte) (int, error) {
	if r.rest != nil {
		return r.rest.Read(p)
	}
	n, err := r.ReadCloser.Read(p)
	if err == nil || err == io.EOF {
		return n, err
	}
	r.rest = bytes.NewReader(append([]byte("\n\n"), openai.ErrorEvent(r.server.describe(err).errorObject())...))
	if n > 0 {
		return n, nil
	}
	return r.rest.Read(p)
}

// checkedEvents reads a checked stream as the pipeline writes it, with a
// heartbeat in each long silence.
type checkedEvents struct {
	events    chan []byte
	closed    chan struct{}
	unread    []byte
	heartbeat time.Duration
	timer     *time.Timer
}

func (x *exchange) startEvents(reply *pipeline.Reply) *checkedEvents {
	s, heartbeat := x.Server, x.config.Limits.Heartbeat
	r := &checkedEvents{events: make(chan []byte), closed: make(chan struct{}), heartbeat: heartbeat, timer: time.NewTimer(heartbeat)}
	x.running.Go(func() {
		defer close(r.events)
		if err := r.run(reply); err != nil {
			_ = r.send(reply.Failure(s.describe(err).errorObject())) // It fails only if the client has left.
		}
	})
	return r
}

func (r *checkedEvents) run(reply *pipeline.Reply) (err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			err = panicked(recovered)
		}
	}()
	return reply.Events(r.send)
}

func (r *checkedEvents) send(events []byte) error {
	select {
	case r.events <- events:
		return nil
	case <-r.closed:
		return context.Canceled
	}
}

func (r *checkedEvents) Read(p []byte) (int, error) {
	if len(r.unread) == 0 {
		r.timer.Reset(r.heartbeat)
		select {
		case events, open := <-r.events:
			if r.unread = events; !open {
				return 0, io.EOF
			}
		case <-r.timer.C:
			r.unread = []byte(openai.Heartbeat)
		}
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func (r *checkedEvents) Close() error {
	r.timer.Stop()
	close(r.closed)
	return nil
}
