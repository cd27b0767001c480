package proxy

import (
	"crypto/tls"
	"net/http"
	"strings"
	"sync"

	"github.com/valyala/fasthttp"

	"plumbline/config"
	"plumbline/pipeline"
)

// Site is all that a reload replaces.
type Site struct {
	Pipeline *pipeline.Pipeline
	// Mounts serves paths such as "/mcp", and all below them, behind the keys; also
	// under /agents/NAME. The handler is asked for on each request, with the agent
	// that /v1/check would use, or nil.
	Mounts map[string]func(agent *config.Settings) http.Handler
	// Admin, if set, serves /console, /admin and /metrics, and must guard them itself.
	Admin http.Handler
	// Certificate turns TLS on. Either all of a server's sites have one, or none.
	Certificate *tls.Certificate
}

// liveSite is a site with the requests that are using it.
type liveSite struct {
	Site
	keys    keyring
	running sync.WaitGroup
}

// Swap gives new requests to the site. The function that it returns waits for
// those that began before; after that, the previous site's pipeline is unused.
func (s *Server) Swap(site Site) (drain func()) {
	next := &liveSite{Site: site, keys: newKeyring(site.Pipeline.Config().Keys)}
	s.swapping.Lock()
	defer s.swapping.Unlock()
	previous := s.site.Swap(next)
	return func() { previous.running.Wait() }
}

func (s *Server) limits() config.Limits { return s.site.Load().Pipeline.Config().Limits }

// visit holds a site for one request. It is kept among the request's values,
// which fasthttp closes once the reply is written or the connection has failed.
type visit struct {
	site   *liveSite
	status int
	// observed, if set, ends the request's span.
	observed func(status int)
}

type visitKey struct{}

func (v *visit) Close() error {
	if v.observed != nil {
		v.observed(v.status)
	}
	v.site.running.Done()
	return nil
}

// open fixes a request's site and configuration for as long as it runs.
func (s *Server) open(ctx *fasthttp.RequestCtx) *exchange {
	s.swapping.RLock()
	site := s.site.Load()
	site.running.Add(1)
	s.swapping.RUnlock()
	v := &visit{site: site}
	ctx.SetUserValue(visitKey{}, v)
	x := &exchange{Server: s, liveSite: site, pipeline: site.Pipeline, config: site.Pipeline.Config(), http: ctx, parent: s.root}
	if route := routeName(string(ctx.Path())); route != "" && s.telemetry != nil {
		x.parent, v.observed = s.telemetry.Request(s.root, route, string(ctx.Request.Header.Peek("Traceparent")))
	}
	return x
}

// route sends a request to the proxy or to the admin handler.
func (s *Server) route(ctx *fasthttp.RequestCtx) {
	conn, _ := ctx.Conn().(*watchedConn)
	onAdminListener := conn != nil && conn.admin
	switch path := string(ctx.Path()); {
	case isProbe(path):
		s.handle(ctx)
	case onAdminListener, s.adminListener == nil && isAdmin(path):
		s.handleAdmin(ctx)
	default:
		s.handle(ctx)
	}
	if v, ok := ctx.UserValue(visitKey{}).(*visit); ok {
		v.status = ctx.Response.StatusCode()
	}
}

func isProbe(path string) bool { return path == "/healthz" || path == "/readyz" }

func isAdmin(path string) bool {
	return within(path, "/console") || within(path, "/admin") || path == "/metrics"
}

func within(path, top string) bool {
	rest, ok := strings.CutPrefix(path, top)
	return ok && (rest == "" || rest[0] == '/')
}

var namedRoutes = []string{
	"/v1/chat/completions", "/v1/responses", "/v1/check", "/v1/grounding", "/v1/moderations",
	"/v1/embeddings", "/v1/models", "/v1/results", "/mcp",
}

// routeName names a path from a fixed set, or is "" for one that is not observed.
func routeName(path string) string {
	switch {
	case isProbe(path), path == "/metrics":
		return ""
	case isAdmin(path):
		return "/admin"
	}
	if rest, ok := strings.CutPrefix(path, "/agents/"); ok {
		path = rest[max(strings.IndexByte(rest, '/'), 0):]
	}
	for _, route := range namedRoutes {
		if within(path, route) {
			return route
		}
	}
	return "other"
}
