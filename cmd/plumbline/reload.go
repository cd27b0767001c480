package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"plumbline/config"
	"plumbline/internal/telemetry"
)

// follow keeps the index fresh, and reloads at each hangup, until ctx ends.
func (s *service) follow(ctx context.Context, hangups <-chan os.Signal) {
	for s.watchUntil(ctx, hangups) {
		err := s.reload(ctx)
		if ctx.Err() != nil {
			return
		}
		s.telemetry.Reloaded(err)
		if err != nil {
			s.log.Error("reload refused; nothing has changed", "cause", err)
		} else {
			s.log.Info("reloaded", "agents", len(s.current.config.Agents))
		}
	}
}

// watchUntil stops watching before it returns, so that two pipelines never write the index at once.
func (s *service) watchUntil(ctx context.Context, hangups <-chan os.Signal) (hungUp bool) {
	watching, stop := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		s.current.pipeline.Watch(watching)
	}()
	select {
	case <-hangups:
		hungUp = true
	case <-ctx.Done():
	}
	stop()
	<-stopped
	return hungUp
}

// reload validates, loads, swaps and drains. Whatever can fail comes before the swap.
func (s *service) reload(ctx context.Context) error {
	cfg, err := s.setup.load()
	if err != nil {
		return err
	}
	// Applying the rest would be unsafe: the file was validated against addresses that are not in use.
	if keys := needRestart(s.current.config, cfg); len(keys) > 0 {
		return fmt.Errorf("a change of %s needs a restart", strings.Join(keys, ", "))
	}
	next, site, err := s.build(cfg)
	if err != nil {
		return err
	}
	if err := next.pipeline.Load(ctx); err != nil {
		return errors.Join(err, next.pipeline.Close())
	}
	previous, drain := s.current, s.server.Swap(site)
	s.current = next
	s.level.Set(telemetry.Level(cfg.Telemetry.LogLevel))
	s.draining.Go(func() {
		drain()
		if err := previous.pipeline.Close(); err != nil {
			s.log.Error("the previous configuration did not close cleanly", "cause", err)
		}
		s.log.Info("the previous configuration has drained")
	})
	return nil
}

// needRestart names the changed keys that only a new process can apply.
func needRestart(running, next *config.Config) (keys []string) {
	note := func(key string, changed bool) {
		if changed {
			keys = append(keys, key)
		}
	}
	note("listen", running.Listen != next.Listen)
	note("admin_listen", running.AdminListen != next.AdminListen)
	note("tls (on or off)", (running.TLS == nil) != (next.TLS == nil))
	note("telemetry.otlp_endpoint", running.Telemetry.OTLPEndpoint != next.Telemetry.OTLPEndpoint)
	note("telemetry.log_format", (running.Telemetry.LogFormat == "json") != (next.Telemetry.LogFormat == "json"))
	return keys
}
