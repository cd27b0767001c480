package proxy

import (
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/valyala/fasthttp"

	"plumbline/config"
)

type mount struct {
	path    string
	handler func(agent *config.Settings) http.Handler
}

// mounted returns the mount that serves a path, or nil.
func (x *exchange) mounted(path string) *mount {
	for top, handler := range x.Mounts {
		if within(path, top) {
			return &mount{top, handler}
		}
	}
	return nil
}

func (x *exchange) serveMount(m *mount, path string) error {
	if len(x.keys) == 0 && x.foreign() {
		return fault(http.StatusForbidden, "foreign_origin", "with no keys set, %s refuses a foreign Host or Origin; set keys to reach it by another name", m.path)
	}
	agent, err := x.keyedAgent("")
	if err != nil {
		return err
	}
	return x.bridge(m.handler(agent), path)
}

func (s *Server) handleAdmin(ctx *fasthttp.RequestCtx) {
	x := s.open(ctx)
	var err error = fault(http.StatusNotFound, "unknown_route", "no such route; the admin routes are /console, /admin and /metrics")
	if path := string(ctx.Path()); isAdmin(path) && x.Admin != nil {
		err = x.bridge(x.Admin, path)
	}
	if err != nil {
		x.fail(err)
	}
	if x.end != nil {
		x.end()
	}
}

// foreign spots another site's page, which sends its Origin or, after DNS rebinding, its own name as Host.
func (x *exchange) foreign() bool {
	host := url.URL{Host: string(x.http.Host())}
	if origin := x.http.Request.Header.Peek("Origin"); len(origin) > 0 {
		if parsed, err := url.Parse(string(origin)); err != nil || !strings.EqualFold(parsed.Host, host.Host) {
			return true
		}
	}
	ip := net.ParseIP(host.Hostname())
	return host.Hostname() != "localhost" && !ip.IsLoopback() && !ip.Equal(x.http.LocalIP())
}
