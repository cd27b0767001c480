// Package proxy serves the pipeline over HTTP, in OpenAI's shapes.
package proxy

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"

	"plumbline/config"
	"plumbline/pipeline"
)

const (
	maxHeaderBytes = 16 << 10
	// readTimeout covers a request's headers and body, not the reply.
	readTimeout = 2 * time.Minute
	idleTimeout = 2 * time.Minute
	// drainTimeout is how long running streams get to finish at shutdown.
	drainTimeout = 30 * time.Second
)

// Server is the reverse proxy.
type Server struct {
	config   *config.Config
	pipeline *pipeline.Pipeline
	log      *slog.Logger
	keys     keyring
	mounts   []mount
	ready    atomic.Bool
	// root outlives Serve's context, so that streams can finish after it ends.
	root    context.Context
	running sync.WaitGroup
}

// New returns a server that is not ready until SetReady is called.
func New(cfg *config.Config, p *pipeline.Pipeline, log *slog.Logger) *Server {
	return &Server{config: cfg, pipeline: p, log: log, keys: newKeyring(cfg.Keys)}
}

// SetReady makes /readyz answer 200.
func (s *Server) SetReady() { s.ready.Store(true) }

// Serve answers on the listener until ctx ends. It then lets running requests
// finish, for a while, and returns when none is left.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	root, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer s.running.Wait()
	defer cancel()
	s.root = root
	server := &fasthttp.Server{
		Handler:                      s.handle,
		ErrorHandler:                 s.handleUnreadable,
		MaxRequestBodySize:           s.config.Limits.MaxBodyBytes,
		ReadBufferSize:               maxHeaderBytes,
		ReadTimeout:                  readTimeout,
		IdleTimeout:                  idleTimeout,
		CloseOnShutdown:              true,
		DisablePreParseMultipartForm: true,
		NoDefaultServerHeader:        true,
		NoDefaultContentType:         true,
		SecureErrorLogMessage:        true,
		Logger:                       debugLogger{s.log},
	}
	served := make(chan error, 1)
	go func() { served <- server.Serve(watchingListener{listener, s.config.Limits.WriteTimeout}) }()
	select {
	case err := <-served:
		return err
	case <-ctx.Done():
	}
	s.ready.Store(false)
	drain, stop := context.WithTimeout(root, drainTimeout)
	defer stop()
	if err := server.ShutdownWithContext(drain); err != nil {
		s.log.Warn("requests still running at shutdown were cancelled", "waited", drainTimeout)
	}
	return nil
}

// debugLogger demotes fasthttp's messages, which are mostly about clients that left.
type debugLogger struct{ log *slog.Logger }

func (l debugLogger) Printf(format string, args ...any) { l.log.Debug(fmt.Sprintf(format, args...)) }
