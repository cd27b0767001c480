package proxy

import (
	"bytes"
	"context"
	"net/http"
	"strings"

	"github.com/valyala/fasthttp"

	"plumbline/config"
	"plumbline/internal/upstream"
	"plumbline/pipeline"
)

// exchange is one request and its reply. Its http field is for the handler's
// goroutine only; whatever outlives the handler must be a copy.
type exchange struct {
	*Server
	*liveSite
	pipeline *pipeline.Pipeline
	// config has the overrides that were in force when the request came.
	config *config.Config
	// parent holds the request's span.
	parent context.Context
	http   *fasthttp.RequestCtx
	// route is the path after /v1; pathAgent, the name in /agents/NAME/v1.
	route, pathAgent string
	// key is nil if the request has no valid one.
	key *config.Key
	// end stops the work that begin started. A streamed reply takes it over.
	end func()
}

// begin returns the context of the request's work, which ends if the client leaves.
func (x *exchange) begin() context.Context {
	ctx, cancel := context.WithCancel(pipeline.WithOwner(x.parent, x.owner()))
	x.running.Add(1)
	conn, watched := x.http.Conn().(*watchedConn)
	if watched {
		conn.watch(cancel)
	}
	running := &x.running
	x.end = func() {
		if watched {
			conn.unwatch()
		}
		cancel()
		running.Done()
	}
	return ctx
}

// publicHeaders are the only ones that a public agent takes from its caller.
var publicHeaders = append([]string{"Content-Type"}, upstream.CredentialHeaders...)

// call copies what may go upstream of the request, except its body.
func (x *exchange) call(agent *config.Settings) pipeline.Call {
	header := http.Header{}
	if agent == nil || agent.Audience != config.Public {
		for name, value := range x.http.Request.Header.All() {
			header.Add(string(name), string(value))
		}
	} else {
		for _, name := range publicHeaders {
			if value := x.http.Request.Header.Peek(name); len(value) > 0 {
				header.Set(name, string(value))
			}
		}
	}
	if len(x.config.Keys) > 0 {
		upstream.DropCredentials(header)
	}
	_, rawRoute, _ := strings.Cut(string(x.http.URI().PathOriginal()), "/v1/")
	return pipeline.Call{Agent: agent, Request: upstream.Request{
		Method: string(x.http.Method()), Path: x.route, RawPath: "/" + rawRoute,
		Query: string(x.http.URI().QueryString()), Header: header,
	}}
}

// jsonBody returns the request's body, valid only until the handler returns.
func (x *exchange) jsonBody() ([]byte, error) {
	if encoding := string(x.http.Request.Header.ContentEncoding()); encoding != "" && !strings.EqualFold(encoding, "identity") {
		return nil, fault(http.StatusUnsupportedMediaType, "unsupported_encoding", "compressed request bodies are not accepted")
	}
	// Windows tools save JSON with a byte order mark.
	return bytes.TrimPrefix(x.http.PostBody(), []byte("\ufeff")), nil
}
