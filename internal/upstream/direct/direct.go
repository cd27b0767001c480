// Package direct makes HTTP/1.1 calls to one server on the caller's goroutine.
// net/http's Transport hands each call between three, which costs a relayed
// request CPU, and an open stream memory.
package direct

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"net"
	"net/http"
	"net/url"
	"sync"
)

const (
	// maxBody fits a socket's buffer. A server may answer a larger body before it has read it all.
	maxBody        = 32 << 10
	maxHeaderBytes = 1 << 20
)

// Transport is safe for concurrent use.
type Transport struct {
	general *http.Transport
	// address is "" if all calls go to general.
	address string
	idle    pool
}

// New returns a transport for the server at base. It leaves TLS, proxies and
// large bodies to general, and takes its dialer and its limits on idle connections.
func New(base *url.URL, general *http.Transport) *Transport {
	t := &Transport{general: general, idle: pool{most: general.MaxIdleConnsPerHost, timeout: general.IdleConnTimeout}}
	if proxy, err := general.Proxy(&http.Request{URL: base}); canPeek && base.Scheme == "http" && proxy == nil && err == nil {
		t.address = net.JoinHostPort(base.Hostname(), cmp.Or(base.Port(), "80"))
	}
	return t
}

// RoundTrip is that of http.RoundTripper. The reply's body may be closed while it is being read.
func (t *Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if t.address == "" || request.ContentLength < 0 || request.ContentLength > maxBody {
		return t.general.RoundTrip(request)
	}
	ctx := request.Context()
	c, err := t.connect(ctx)
	if err != nil {
		return nil, err
	}
	b := &body{conn: c, idle: &t.idle, keep: context.AfterFunc(ctx, func() { _ = c.Close() })}
	response, err := c.exchange(request)
	if err != nil {
		b.end(false)
		return nil, cmp.Or(ctx.Err(), err)
	}
	b.wire, b.reusable, response.Body = response.Body, !response.Close, b
	return response, nil
}

// CloseIdleConnections is that of http.Transport.
func (t *Transport) CloseIdleConnections() {
	t.general.CloseIdleConnections()
	t.idle.closeAll()
}

func (t *Transport) connect(ctx context.Context) (*conn, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for c := t.idle.take(); c != nil; c = t.idle.take() {
		if isQuiet(c.Conn) {
			return c, nil
		}
		_ = c.Close()
	}
	dialed, err := t.general.DialContext(ctx, "tcp", t.address)
	if err != nil {
		return nil, err
	}
	c := &conn{Conn: dialed, limit: io.LimitedReader{R: dialed}}
	c.reader = bufio.NewReader(&c.limit)
	return c, nil
}

type conn struct {
	net.Conn
	limit  io.LimitedReader
	reader *bufio.Reader
}

var writers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 2*maxBody) }}

// exchange returns once it has the headers of the final reply.
func (c *conn) exchange(request *http.Request) (*http.Response, error) {
	writer := writers.Get().(*bufio.Writer)
	writer.Reset(c.Conn)
	err := request.Write(writer)
	if err == nil {
		err = writer.Flush()
	}
	writer.Reset(nil)
	writers.Put(writer)

	for c.limit.N = maxHeaderBytes; err == nil; {
		var response *http.Response
		switch response, err = http.ReadResponse(c.reader, request); {
		case err != nil:
		case response.StatusCode == http.StatusSwitchingProtocols:
			err = errors.New("the server switched protocols unasked")
		case response.StatusCode >= http.StatusOK:
			c.limit.N = math.MaxInt64
			return response, nil
		}
	}
	return nil, err
}

// body gives its connection back once it has been read to its end.
type body struct {
	wire     io.Reader
	conn     *conn
	idle     *pool
	reusable bool
	// keep stops the call's context from closing the connection, and is false if it is too late.
	keep func() bool
	once sync.Once
	// err is what ended the reading. After it, the connection may be another call's.
	err error
}

func (b *body) Read(p []byte) (n int, err error) {
	if b.err != nil {
		return 0, b.err
	}
	if n, b.err = b.wire.Read(p); b.err != nil {
		b.end(b.err == io.EOF && b.reusable && b.conn.reader.Buffered() == 0) //nolint:errorlint // Readers return EOF itself.
	}
	return n, b.err
}

func (b *body) Close() error {
	b.end(false)
	return nil
}

func (b *body) end(reuse bool) {
	b.once.Do(func() {
		if b.keep() && reuse {
			b.idle.put(b.conn)
		} else {
			_ = b.conn.Close()
		}
	})
}
