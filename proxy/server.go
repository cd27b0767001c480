// Package proxy serves the pipeline over HTTP, in OpenAI's shapes.
package proxy

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"

	"plumbline/internal/telemetry"
)

const (
	maxHeaderBytes = 16 << 10
	// readTimeout covers a request's headers and body, not the reply.
	readTimeout = 2 * time.Minute
	idleTimeout = 2 * time.Minute
	// drainTimeout is how long running streams get to finish at shutdown.
	drainTimeout = 30 * time.Second
)

// Options is what outlasts a reload. Only Log is required.
type Options struct {
	Log       *slog.Logger
	Telemetry *telemetry.Telemetry
	// AdminListener, if set, is the only place where a site's Admin is served.
	AdminListener net.Listener
}

// Server is the reverse proxy.
type Server struct {
	log           *slog.Logger
	telemetry     *telemetry.Telemetry
	adminListener net.Listener
	site          atomic.Pointer[liveSite]
	// swapping keeps a request from joining a site that is being drained.
	swapping sync.RWMutex
	ready    atomic.Bool
	// root outlives Serve's context, so that streams can finish after it ends.
	root context.Context
}

// New returns a server that is not ready until SetReady is called.
func New(site Site, options Options) *Server {
	s := &Server{log: options.Log, telemetry: options.Telemetry, adminListener: options.AdminListener}
	s.Swap(site)
	return s
}

// SetReady makes /readyz answer 200.
func (s *Server) SetReady() { s.ready.Store(true) }

// Serve answers until ctx ends. It then closes the listeners, lets running requests
// finish, for a while, and returns when the current site has none left.
func (s *Server) Serve(ctx context.Context, listener net.Listener) (err error) {
	root, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer func() { s.site.Load().running.Wait() }()
	defer cancel()
	s.root = root
	server := s.newHTTPServer()
	served := make(chan error, 2)
	go func() { served <- server.Serve(s.watch(listener, false)) }()
	defer listener.Close()
	if s.adminListener != nil {
		go func() { served <- server.Serve(s.watch(s.adminListener, true)) }()
		defer s.adminListener.Close()
	}
	select {
	case err = <-served:
	case <-ctx.Done():
	}
	s.ready.Store(false)
	s.log.Info("stopping; running requests may finish", "within", drainTimeout.String())
	drain, stop := context.WithTimeout(root, drainTimeout)
	defer stop()
	if errors.Is(server.ShutdownWithContext(drain), context.DeadlineExceeded) {
		s.log.Warn("requests still running at shutdown were cancelled")
	}
	return err
}

func (s *Server) newHTTPServer() *fasthttp.Server {
	return &fasthttp.Server{
		Handler:      s.route,
		ErrorHandler: s.handleUnreadable,
		HeaderReceived: func(*fasthttp.RequestHeader) fasthttp.RequestConfig {
			return fasthttp.RequestConfig{MaxRequestBodySize: s.limits().MaxBodyBytes}
		},
		ReadBufferSize:               maxHeaderBytes,
		ReadTimeout:                  readTimeout,
		IdleTimeout:                  idleTimeout,
		MaxIdleWorkerDuration:        time.Second,
		CloseOnShutdown:              true,
		DisablePreParseMultipartForm: true,
		NoDefaultServerHeader:        true,
		NoDefaultContentType:         true,
		SecureErrorLogMessage:        true,
		Logger:                       debugLogger{s.log},
	}
}

// debugLogger demotes fasthttp's messages, which are mostly about clients that
// left, and keeps only their cause, since they can quote a request.
type debugLogger struct{ log *slog.Logger }

func (l debugLogger) Printf(_ string, args ...any) {
	for _, arg := range args {
		if err, ok := arg.(error); ok {
			l.log.Debug("a connection failed", "cause", wireCause(err))
		}
	}
}
