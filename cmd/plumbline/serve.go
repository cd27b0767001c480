package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"plumbline/config"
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
			svc.current.printNextSteps(cmd.OutOrStdout(), at.url(at.main), s.usesExample())
		}
		svc.server.SetReady()
		svc.follow(running, hangups)
		return nil
	})
	return tasks.Wait()
}

// listeners are the server's addresses. Its admin is nil without admin_listen.
type listeners struct {
	main, admin net.Listener
	scheme      string
}

func listen(ctx context.Context, cfg *config.Config) (at listeners, err error) {
	if at.scheme = "http"; cfg.TLS != nil {
		at.scheme = "https"
	}
	if at.main, err = new(net.ListenConfig).Listen(ctx, "tcp", cfg.Listen); err != nil {
		return at, fmt.Errorf("%w; choose another address with --listen", err)
	}
	if cfg.AdminListen != "" {
		if at.admin, err = new(net.ListenConfig).Listen(ctx, "tcp", cfg.AdminListen); err != nil {
			return at, fmt.Errorf("%w; choose another address for admin_listen", err)
		}
	}
	return at, nil
}

func (at listeners) url(listener net.Listener) string {
	return at.scheme + "://" + listener.Addr().String()
}

// announce uses the log if there is nowhere to print plain lines.
func (at listeners) announce(plain io.Writer, log *slog.Logger) {
	say := func(message string, listener net.Listener) {
		if plain == nil {
			log.Info(message + " " + at.url(listener))
		} else {
			fmt.Fprintln(plain, message, at.url(listener))
		}
	}
	if at.admin != nil {
		say("the console, the admin API and the metrics are on", at.admin)
	}
	say("plumbline is listening on", at.main)
}

const nextSteps = `
Open the console, and watch an answer being checked:

  URL/console

Ask a question:

  curl -s URL/v1/chat/completions \
    -d '{"model": "MODEL", "messages": [{"role": "user", "content": "QUESTION"}]}'

Send a wrong answer, and see it caught:

  curl -s URL/v1/check \
    -d '{"answer": "The late fee is $20 [1].", "sources": ["A late payment costs $25."]}'

In an app, set the base URL to URL/v1. Each reply has its verdicts under "plumbline".
`

const extractiveNote = `
No chat model is set, so answers are quotations from the documents. To use one:

  plumbline serve --docs DIR --upstream http://127.0.0.1:11434/v1 --model NAME
`

func (a app) printNextSteps(out io.Writer, url string, example bool) {
	question := "What do these documents cover?"
	if example {
		question = "How long can I keep a borrowed tool?"
	}
	fmt.Fprint(out, strings.NewReplacer("URL/", url+"/", "MODEL", "agent:docs", "QUESTION", question).Replace(nextSteps))
	if a.config.Upstreams[config.DefaultUpstream].BaseURL == "" {
		fmt.Fprint(out, extractiveNote)
	} else if a.config.Agents["docs"].Model == "" {
		fmt.Fprintln(out, "\nNo --model is set: send the name of the upstream's model in place of agent:docs.")
	}
}
