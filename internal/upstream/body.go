package upstream

import (
	"compress/gzip"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"github.com/klauspost/compress/zstd"
	brrr "github.com/molecule-man/go-brrr"
)

// body reads a reply, and gives up on one that falls silent. The clock runs
// only during a Read, so a slow client is not taken for a stalled upstream.
type body struct {
	name     string
	wire     io.ReadCloser
	caller   context.Context
	cancel   context.CancelFunc
	idle     time.Duration
	timer    *time.Timer
	timedOut atomic.Bool
}

func (b *body) timeOut() {
	b.timedOut.Store(true)
	b.cancel()
}

func (b *body) Read(p []byte) (int, error) {
	b.timer.Reset(b.idle)
	n, err := b.wire.Read(p)
	b.timer.Stop()
	if err != nil && err != io.EOF { //nolint:errorlint // Readers return EOF itself.
		err = b.explain(err, Broken, "dropped the connection before its reply was complete")
	}
	return n, err
}

func (b *body) explain(err error, fault Fault, what string) error {
	switch {
	case b.caller.Err() != nil:
		return b.caller.Err()
	case b.timedOut.Load():
		return &Error{TimedOut, fmt.Sprintf("upstream %q sent nothing for too long", b.name), context.DeadlineExceeded}
	default:
		return &Error{fault, fmt.Sprintf("upstream %q %s", b.name, what), err}
	}
}

// Close may be called while a Read is blocked, and ends it.
func (b *body) Close() error {
	b.cancel()
	return b.wire.Close()
}

var decoders = map[string]func(io.Reader) (io.Reader, error){
	"gzip":    func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
	"deflate": func(r io.Reader) (io.Reader, error) { return zlib.NewReader(r) },
	"br":      func(r io.Reader) (io.Reader, error) { return brrr.NewReader(r), nil },
	"zstd": func(r io.Reader) (io.Reader, error) {
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(64<<20))
	},
}

// decompress undoes the encoding of a server that compresses though asked not to.
func decompress(response *Response) {
	open := decoders[strings.ToLower(response.Header.Get("Content-Encoding"))]
	if open == nil {
		return
	}
	response.Header.Del("Content-Encoding")
	response.Body, response.Length = &decodedBody{ReadCloser: response.Body, open: open}, -1
}

// decodedBody opens its decoder on the first Read, since opening waits for bytes.
type decodedBody struct {
	io.ReadCloser
	open    func(io.Reader) (io.Reader, error)
	decoded io.Reader
}

func (d *decodedBody) Read(p []byte) (int, error) {
	if d.decoded == nil {
		decoded, err := d.open(d.ReadCloser)
		if err != nil {
			return 0, undecodable(err)
		}
		d.decoded = decoded
	}
	n, err := d.decoded.Read(p)
	return n, undecodable(err)
}

func undecodable(err error) error {
	var known *Error
	if err == nil || errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) || errors.As(err, &known) {
		return err
	}
	return &Error{Broken, "the upstream's compressed reply is damaged or cut short", err}
}
