//go:build unix

package direct

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"plumbline/internal/outside"
)

const ok = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"

// server answers each request with raw bytes.
type server struct {
	*Transport
	url      string
	accepted atomic.Int32
	// closed gets a value whenever a connection has been closed, by either side.
	closed chan struct{}
}

func serve(t *testing.T, reply string, hangUp bool) *server {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	base := &url.URL{Scheme: "http", Host: listener.Addr().String()}
	s := &server{Transport: New(base, outside.NewTransport()), url: base.String(), closed: make(chan struct{}, 100)}
	t.Cleanup(func() {
		listener.Close()
		s.CloseIdleConnections()
	})
	go func() {
		for c, err := listener.Accept(); err == nil; c, err = listener.Accept() {
			s.accepted.Add(1)
			go s.answer(c, reply, hangUp)
		}
	}()
	return s
}

func (s *server) answer(c net.Conn, reply string, hangUp bool) {
	for reader, open := bufio.NewReader(c), true; open; open = !hangUp {
		request, err := http.ReadRequest(reader)
		if err != nil {
			break
		}
		_, _ = io.Copy(io.Discard, request.Body)
		_, _ = io.WriteString(c, reply)
	}
	c.Close()
	s.closed <- struct{}{}
}

func (s *server) open(ctx context.Context, body string) (*http.Response, error) {
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, s.url, strings.NewReader(body))
	return s.RoundTrip(request)
}

func (s *server) call(ctx context.Context, body string) (string, error) {
	response, err := s.open(ctx, body)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	return string(reply), err
}

func TestAConnectionIsUsedAgainOnlyIfItIsClean(t *testing.T) {
	for name, c := range map[string]struct {
		reply       string
		hangUp      bool
		connections int32
	}{
		"with a length":       {ok, false, 1},
		"in chunks":           {"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\n\r\n", false, 1},
		"after early hints":   {"HTTP/1.1 103 Early Hints\r\n\r\n" + ok, false, 1},
		"asked to close":      {"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 2\r\n\r\nok", false, 3},
		"ended by closing":    {"HTTP/1.0 200 OK\r\n\r\nok", true, 3},
		"closed while idle":   {ok, true, 3},
		"with a second reply": {ok + strings.ReplaceAll(ok, "ok", "no"), false, 3},
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, c.reply, c.hangUp)
			for range 3 {
				ctx, cancel := context.WithCancel(t.Context())
				if got, err := s.call(ctx, "{}"); got != "ok" || err != nil {
					t.Fatalf("got %q, %v", got, err)
				}
				cancel()
				if c.hangUp {
					<-s.closed
				}
			}
			if got := s.accepted.Load(); got != c.connections {
				t.Errorf("%d connections, want %d", got, c.connections)
			}
		})
	}
}

func TestBadRepliesAreErrors(t *testing.T) {
	for _, reply := range []string{"", "garbage\r\n\r\n", ok[:len(ok)-1], "HTTP/1.1 200 OK\r\nX: " + strings.Repeat("x", 2*maxHeaderBytes) + ok[len("HTTP/1.1 200 OK"):]} {
		if got, err := serve(t, reply, true).call(t.Context(), "{}"); err == nil {
			t.Errorf("%.40q gave %q", reply, got)
		}
	}
}

func TestLeavingClosesTheConnection(t *testing.T) {
	s := serve(t, "", false)
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := s.call(ctx, "{}"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("before the headers: %v", err)
	}

	s = serve(t, ok[:len(ok)-1], false)
	response, err := s.open(t.Context(), "{}")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	go response.Body.Close()
	if _, err := io.ReadAll(response.Body); err == nil {
		t.Error("a body that was closed halfway was read whole")
	}
	<-s.closed
}

func TestIdleConnectionsExpire(t *testing.T) {
	s := serve(t, ok, false)
	s.idle.timeout = time.Millisecond
	if _, err := s.call(t.Context(), "{}"); err != nil {
		t.Fatal(err)
	}
	<-s.closed
}

func TestTLSProxiesAndLargeBodiesGoThroughNetHTTP(t *testing.T) {
	proxied := outside.NewTransport()
	proxied.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: "proxy.example"})
	if New(&url.URL{Scheme: "https", Host: "a.example"}, outside.NewTransport()).address != "" || New(&url.URL{Scheme: "http", Host: "a.example"}, proxied).address != "" {
		t.Error("the server would be dialled directly")
	}
	s := serve(t, ok, false)
	if got, err := s.call(t.Context(), strings.Repeat(" ", maxBody+1)); got != "ok" || err != nil || s.idle.take() != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
