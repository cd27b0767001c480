package proxy

import (
	"bytes"
	"net"
	"net/http"
	"net/url"
	"strings"

	"plumbline/config"
)

type mount struct {
	path    string
	handler func(agent *config.Settings) http.Handler
}

// Mount serves a path such as "/mcp", and all below it, behind the keys; also
// under /agents/NAME. Call it before Serve. The handler is asked for on each
// request, with the agent that /v1/check would use, or nil. Its request is a
// copy, whose context ends if the client leaves. Its reply is sent whole.
func (s *Server) Mount(path string, handler func(agent *config.Settings) http.Handler) {
	s.mounts = append(s.mounts, mount{path, handler})
}

// mounted returns the mount that serves a path, or nil.
func (s *Server) mounted(path string) *mount {
	for i, m := range s.mounts {
		if rest, ok := strings.CutPrefix(path, m.path); ok && (rest == "" || rest[0] == '/') {
			return &s.mounts[i]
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
	body, err := x.jsonBody()
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(x.begin(), string(x.http.Method()), "/", bytes.NewReader(bytes.Clone(body)))
	if err != nil {
		return err
	}
	request.URL.Path, request.URL.RawQuery = path, string(x.http.URI().QueryString())
	request.Host, request.RemoteAddr = string(x.http.Host()), x.http.RemoteAddr().String()
	for name, value := range x.http.Request.Header.All() {
		request.Header.Add(string(name), string(value))
	}
	reply := wholeReply{header: http.Header{}, status: http.StatusOK}
	m.handler(agent).ServeHTTP(&reply, request)
	for name, values := range reply.header {
		for _, value := range values {
			x.http.Response.Header.Add(name, value)
		}
	}
	x.http.SetStatusCode(reply.status)
	x.http.SetBody(reply.body.Bytes())
	return nil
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

// wholeReply keeps a handler away from fasthttp's buffers, which are reused.
type wholeReply struct {
	header http.Header
	status int
	body   bytes.Buffer
}

func (r *wholeReply) Header() http.Header         { return r.header }
func (r *wholeReply) WriteHeader(status int)      { r.status = status }
func (r *wholeReply) Write(p []byte) (int, error) { return r.body.Write(p) }
