package main

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"sync"

	"plumbline/config"
	"plumbline/console"
	"plumbline/internal/store"
	"plumbline/internal/telemetry"
	"plumbline/pipeline"
	"plumbline/proxy"
)

// service is a running server: what outlasts a reload, and the app that it now serves.
type service struct {
	setup *setup
	log   *slog.Logger
	level slog.LevelVar
	// progress is nil if every line must be JSON.
	progress  io.Writer
	telemetry *telemetry.Telemetry
	server    *proxy.Server
	current   app
	// draining counts the replaced apps that are not yet closed.
	draining sync.WaitGroup
}

func (s *service) start(ctx context.Context, cfg *config.Config, admin net.Listener) (err error) {
	if s.telemetry, err = telemetry.New(ctx, cfg.Telemetry.OTLPEndpoint, version, s.log); err != nil {
		return err
	}
	first, site, err := s.build(cfg)
	if err != nil {
		return err
	}
	s.current = first
	s.server = proxy.New(site, proxy.Options{Log: s.log, Telemetry: s.telemetry, AdminListener: admin})
	return nil
}

// build wires one configuration, and loads nothing.
func (s *service) build(cfg *config.Config) (_ app, site proxy.Site, err error) {
	if cfg.TLS != nil {
		if site.Certificate, err = cfg.TLS.Certificate(); err != nil {
			return app{}, site, err
		}
	}
	site.Pipeline, err = pipeline.New(cfg, pipeline.Options{
		Logger: s.log, Progress: s.progress, Serving: true, Observe: s.observe, Spent: s.spent, Trace: s.telemetry.Stage,
	})
	if err != nil {
		return app{}, site, err
	}
	a := app{cfg, site.Pipeline, s.log}
	site.Mounts = map[string]func(*config.Settings) http.Handler{"/mcp": a.tools().Handler}
	site.Admin = console.New(site.Pipeline, s.telemetry.Handler(), s.log)
	return a, site, nil
}

func (s *service) observe(count store.Count, n int64) {
	s.telemetry.Count(count.Agent, count.Metric, count.Label, n)
}

func (s *service) spent(use store.Use, amount store.Amount) {
	s.telemetry.Spend(telemetry.Use{
		Agent: use.Agent, Check: use.Check, Requests: amount.Requests, Unpriced: amount.Unpriced,
		InputTokens: amount.InputTokens, OutputTokens: amount.OutputTokens, Cost: float64(amount.Cost) / 1e9,
	})
}

// close comes after the server has stopped. It adds its own error to the one that stopped it.
func (s *service) close(cause error) error {
	s.draining.Wait()
	defer s.telemetry.Close()
	return errors.Join(cause, s.current.pipeline.Close())
}
