package proxy

import (
	"bytes"
	"io"
	"net/http"
)

// bridge has a net/http handler answer. Its request is a copy, whose context ends
// if the client leaves. Its reply is sent whole, unless it flushes.
func (x *exchange) bridge(handler http.Handler, path string) error {
	request, err := x.copyRequest(path)
	if err != nil {
		return err
	}
	reply := &bridgedReply{header: http.Header{}, started: make(chan error, 1)}
	server := x.Server
	x.running.Go(func() {
		defer func() {
			var err error
			if recovered := recover(); recovered != nil {
				err = server.describe(panicked(recovered))
			}
			reply.finish(err)
		}()
		handler.ServeHTTP(reply, request)
	})
	if err := <-reply.started; err != nil {
		return err
	}
	for name, values := range reply.sentHeader {
		for _, value := range values {
			x.http.Response.Header.Add(name, value)
		}
	}
	x.http.SetStatusCode(reply.status)
	if reply.reader == nil {
		x.http.Response.SetBodyRaw(reply.body.Bytes())
	} else {
		x.stream(closingReader{io.MultiReader(&reply.body, reply.reader), reply.reader.Close}, -1)
	}
	return nil
}

func (x *exchange) copyRequest(path string) (*http.Request, error) {
	body, err := x.jsonBody()
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(x.begin(), string(x.http.Method()), "/", bytes.NewReader(bytes.Clone(body)))
	if err != nil {
		return nil, fault(http.StatusBadRequest, "malformed_request", "the request's method is not valid")
	}
	request.URL.Path, request.URL.RawQuery = path, string(x.http.URI().QueryString())
	request.Host, request.RemoteAddr = string(x.http.Host()), x.http.RemoteAddr().String()
	for name, value := range x.http.Request.Header.All() {
		request.Header.Add(string(name), string(value))
	}
	if conn, ok := x.http.Conn().(*watchedConn); ok {
		request.TLS = conn.tlsState()
	}
	return request, nil
}

// bridgedReply keeps a handler away from fasthttp's buffers, which are reused.
// Once it has sent on started, the handler's side uses only header and writer.
type bridgedReply struct {
	header, sentHeader http.Header
	status             int
	body               bytes.Buffer
	started            chan error
	// reader and writer carry what follows the first flush.
	reader *io.PipeReader
	writer *io.PipeWriter
}

func (r *bridgedReply) Header() http.Header { return r.header }

func (r *bridgedReply) WriteHeader(status int) {
	if r.status == 0 {
		r.status, r.sentHeader = status, r.header.Clone()
	}
}

func (r *bridgedReply) Write(p []byte) (int, error) {
	r.WriteHeader(http.StatusOK)
	switch {
	case len(p) == 0: // An empty read would trouble fasthttp.
		return 0, nil
	case r.writer != nil:
		return r.writer.Write(p)
	}
	return r.body.Write(p)
}

func (r *bridgedReply) Flush() {
	if r.writer == nil {
		r.WriteHeader(http.StatusOK)
		r.reader, r.writer = io.Pipe()
		r.started <- nil
	}
}

func (r *bridgedReply) finish(err error) {
	if r.writer != nil {
		r.writer.CloseWithError(err)
		return
	}
	r.WriteHeader(http.StatusOK)
	r.started <- err
}
