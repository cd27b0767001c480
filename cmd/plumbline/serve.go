package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"plumbline/internal/telemetry"
)

func serveCommand() *cobra.Command {
	var s setup
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the proxy",
		Long:  "Run the proxy. With neither --config nor --docs, it serves a small built-in handbook.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return s.serve(cmd) },
	}
	s.addSourceFlags(cmd)
	s.addUpstreamFlags(cmd)
	cmd.Flags().StringVar(&s.flags.Listen, "listen", "", "listen on `ADDR` (default 127.0.0.1:8787)")
	cmd.Flags().BoolVar(&s.flags.AllowNetworkWithoutKeys, "allow-network-without-keys", false,
		"listen beyond loopback although no keys are set")
	return cmd
}

// serve listens first, so that health checks are answered while models load.
func (s *setup) serve(cmd *cobra.Command) (err error) {
	ctx, status := cmd.Context(), cmd.ErrOrStderr()
	hangups := make(chan os.Signal, 1)
	if s.file != "" { // A quick start has nothing to reload, and should end with its terminal.
		signal.Notify(hangups, syscall.SIGHUP)
	}
	cfg, err := s.load()
	if err != nil {
		return err
	}
	at, err := listen(ctx, cfg)
	if err != nil {
		return err
	}
	svc := &service{setup: s}
	svc.level.Set(telemetry.Level(cfg.Telemetry.LogLevel))
	svc.log = telemetry.NewLogger(status, cfg.Telemetry.LogFormat, &svc.level)
	if cfg.Telemetry.LogFormat != "json" {
		svc.progress = status
	}
	if err := svc.start(ctx, cfg, at.admin); err != nil {
		return err
	}
	defer func() { err = svc.close(err) }()
	at.announce(svc.progress, svc.log)

	tasks, running := errgroup.WithContext(ctx)
	tasks.Go(func() error { return svc.server.Serve(running, at.main) })
	tasks.Go(func() error {
		if err := svc.current.pipeline.Load(running); err != nil {
			return err
		}
		svc.log.Info("ready", "agents", len(cfg.Agents))
		if s.file == "" {
			svc.current.printNextSteps(running, cmd.OutOrStdout(), at.url(at.main), s.usesExample())
		}
		svc.server.SetReady()
		svc.follow(running, hangups)
		return nil
	})
	return tasks.Wait()
}
