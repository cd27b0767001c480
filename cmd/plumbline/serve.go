package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"plumbline/config"
	"plumbline/proxy"
)

func serveCommand() *cobra.Command {
	var s setup
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the proxy",
		Long:  "Run the proxy. With neither --config nor --docs, it serves a small built-in handbook.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return s.run(cmd, slog.LevelInfo, func(a app) error {
				return a.serve(cmd.Context(), cmd.ErrOrStderr(), func(url string) {
					if s.file == "" {
						a.printNextSteps(cmd.OutOrStdout(), url, s.usesExample())
					}
				})
			})
		},
	}
	s.addSourceFlags(cmd)
	s.addUpstreamFlags(cmd)
	cmd.Flags().StringVar(&s.flags.Listen, "listen", "", "listen on `ADDR` (default 127.0.0.1:8787)")
	cmd.Flags().BoolVar(&s.flags.AllowNetworkWithoutKeys, "allow-network-without-keys", false,
		"listen beyond loopback although no keys are set")
	return cmd
}

// serve listens first, so that health checks are answered while models load.
func (a app) serve(ctx context.Context, status io.Writer, ready func(url string)) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", a.config.Listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	url := "http://" + listener.Addr().String()
	fmt.Fprintln(status, "plumbline is listening on", url)

	server := proxy.New(a.config, a.pipeline, a.log)
	server.Mount("/mcp", a.tools().Handler)
	tasks, running := errgroup.WithContext(ctx)
	tasks.Go(func() error { return server.Serve(running, listener) })
	tasks.Go(func() error {
		if err := a.pipeline.Load(running); err != nil {
			return err
		}
		a.log.Info("ready", "agents", len(a.config.Agents))
		ready(url)
		server.SetReady()
		a.pipeline.Watch(running)
		return nil
	})
	return tasks.Wait()
}

const nextSteps = `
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
