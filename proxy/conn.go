package proxy

import (
	"crypto/tls"
	"io"
	"net"
	"sync/atomic"
	"time"
)

type watchingListener struct {
	net.Listener
	server *Server
	admin  bool
}

// watch puts the watcher outside TLS, where a byte is a byte of a request and a closing alert is an error.
func (s *Server) watch(listener net.Listener, admin bool) net.Listener {
	if s.site.Load().Certificate != nil {
		listener = tls.NewListener(listener, &tls.Config{
			MinVersion:     tls.VersionTLS12,
			NextProtos:     []string{"http/1.1"},
			GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return s.site.Load().Certificate, nil },
		})
	}
	return watchingListener{listener, s, admin}
}

func (l watchingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &watchedConn{Conn: conn, writeTimeout: l.server.limits().WriteTimeout, admin: l.admin}, nil
}

// watchedConn notices a client that leaves while its request is being worked
// on, which fasthttp does not: between a request and the next, nobody reads.
type watchedConn struct {
	net.Conn
	writeTimeout time.Duration
	// admin is set if it came in on the admin listener.
	admin   bool
	watcher watcher
	// saved is a byte of the next request that the watcher read.
	saved    [1]byte
	hasSaved bool
	// unread is set if the client may still be sending a request that we rejected.
	unread atomic.Bool
}

// tlsState is nil without TLS.
func (c *watchedConn) tlsState() *tls.ConnectionState {
	if conn, ok := c.Conn.(*tls.Conn); ok {
		return new(conn.ConnectionState())
	}
	return nil
}

func (c *watchedConn) Read(p []byte) (int, error) {
	if c.hasSaved && len(p) > 0 {
		p[0], c.hasSaved = c.saved[0], false
		return 1, nil
	}
	return c.Conn.Read(p)
}

// Write gives each write its own deadline: a client that stops reading is
// dropped, and a long healthy stream is not.
func (c *watchedConn) Write(p []byte) (int, error) {
	if err := c.SetWriteDeadline(time.Now().Add(c.writeTimeout)); err != nil {
		return 0, err
	}
	return c.Conn.Write(p)
}

// Close first lets a client finish sending a rejected request. Closing on
// unread bytes resets the connection, and the client would never see why.
func (c *watchedConn) Close() error {
	if c.unread.Swap(false) && c.SetReadDeadline(time.Now().Add(2*time.Second)) == nil {
		_, _ = io.Copy(io.Discard, c.Conn)
	}
	return c.Conn.Close()
}
