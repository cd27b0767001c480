// Package console serves the operator's console, the admin API behind it, and
// the metrics, all behind one guard.
package console

import (
	_ "embed"
	"log/slog"
	"net/http"
	"strings"

	"plumbline/pipeline"
)

//go:embed openapi.yaml
var openAPI []byte

var safetyHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; " +
		"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
	"X-Content-Type-Options":       "nosniff",
	"X-Frame-Options":              "DENY",
	"Cache-Control":                "no-store",
	"Referrer-Policy":              "no-referrer",
	"Cross-Origin-Resource-Policy": "same-origin",
}

type server struct {
	pipeline *pipeline.Pipeline
	metrics  http.Handler
	log      *slog.Logger
	mux      *http.ServeMux
}

// handler returns an error only if it has written nothing.
type handler func(http.ResponseWriter, *http.Request) error

type route struct {
	method, path string
	serve        handler
}

// New returns the handler of /console, /admin/… and /metrics. It needs each
// request's true RemoteAddr and Host, and a writer that can flush. With nil
// metrics, /metrics is not found; with a nil log, nothing is logged.
func New(p *pipeline.Pipeline, metrics http.Handler, log *slog.Logger) http.Handler {
	if log == nil {
		log = slog.New(slog.DiscardHandler)
	}
	s := &server{pipeline: p, metrics: metrics, log: log, mux: http.NewServeMux()}
	allowed := map[string][]string{}
	for _, r := range s.routes() {
		s.handle(r.method+" "+r.path, r.serve)
		allowed[r.path] = append(allowed[r.path], r.method)
	}
	for pattern, methods := range allowed {
		s.handle(pattern, refuseMethod(methods...))
	}
	s.handle("/", func(http.ResponseWriter, *http.Request) error { return errNotFound })
	return s
}

func (s *server) routes() []route {
	return []route{
		{http.MethodGet, "/admin/checks", asJSON(s.checks)},
		{http.MethodGet, "/admin/agents", asJSON(s.agents)},
		{http.MethodGet, "/admin/agents/{name}", asJSON(s.agent)},
		{http.MethodPatch, "/admin/agents/{name}", asJSON(s.override)},
		{http.MethodGet, "/admin/overrides", asJSON(s.overrides)},
		{http.MethodGet, "/admin/audit", asJSON(s.audit)},
		{http.MethodGet, "/admin/analytics", asJSON(s.analytics)},
		{http.MethodGet, "/admin/usage", asJSON(s.usage)},
		{http.MethodGet, "/admin/usage.csv", s.usageCSV},
		{http.MethodGet, "/admin/sources", asJSON(s.sources)},
		{http.MethodGet, "/admin/judges", asJSON(s.judges)},
		{http.MethodPost, "/admin/judges/{name}/test", asJSON(s.testJudge)},
		{http.MethodPost, "/admin/playground/ask", s.ask},
		{http.MethodPost, "/admin/playground/check", asJSON(s.compare)},
		{http.MethodGet, "/admin/openapi.yaml", serveOpenAPI},
		{http.MethodGet, "/metrics", s.serveMetrics},
	}
}

func (s *server) handle(pattern string, serve handler) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		if err := serve(w, r); err != nil {
			s.fail(w, err)
		}
	})
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range safetyHeaders {
		w.Header().Set(name, value)
	}
	isPage := r.URL.Path == pagePath || strings.HasPrefix(r.URL.Path, pagePath+"/")
	err := admit(s.pipeline.Config(), r, isPage)
	switch {
	case err != nil:
	case isPage:
		err = servePage(w, r)
	default:
		s.mux.ServeHTTP(w, r)
	}
	if err != nil {
		s.fail(w, err)
	}
}

func refuseMethod(allowed ...string) handler {
	list := strings.Join(allowed, ", ")
	return func(w http.ResponseWriter, _ *http.Request) error {
		w.Header().Set("Allow", list)
		return fault(http.StatusMethodNotAllowed, "method_not_allowed", "this route takes only %s", list)
	}
}

func serveOpenAPI(w http.ResponseWriter, _ *http.Request) error {
	write(w, http.StatusOK, "application/yaml", openAPI)
	return nil
}

func (s *server) serveMetrics(w http.ResponseWriter, r *http.Request) error {
	if s.metrics == nil {
		return errNotFound
	}
	s.metrics.ServeHTTP(w, r)
	return nil
}
