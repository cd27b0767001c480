package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"runtime"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"plumbline/internal/fake"
)

const maxSize = 100_000

type relay struct {
	requests, events, streams int
	binary                    string
}

// measure is one row of the report.
type measure struct {
	name, unit string
	take       func(bench, context.Context, int) (float64, error)
	size       int
	// target is a multiple of nginx's figure if relative, and otherwise in the unit.
	target   float64
	relative bool
}

func relayCommand() *cobra.Command {
	var r relay
	command := &cobra.Command{
		Use: "relay", Short: "Measure the relay's CPU and memory beside nginx's, on loopback", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return r.run(command.Context(), command.OutOrStdout()) },
	}
	flags := command.Flags()
	flags.IntVar(&r.requests, "requests", 6000, "plain requests for each proxy")
	flags.IntVar(&r.events, "events", 30000, "stream events for each proxy")
	flags.IntVar(&r.streams, "streams", 5000, "streams held open at once")
	flags.StringVar(&r.binary, "plumbline", "", "a binary to measure, in place of building one")
	return command
}

func (r relay) measures() []measure {
	return []measure{
		{"CPU per plain 1 KB request", "µs", bench.cpuPerRequest, r.requests, 3.5, true},
		{"CPU per stream event", "µs", bench.cpuPerEvent, r.events, 2, true},
		{fmt.Sprintf("Memory per 1000 of %d open streams", r.streams), "MiB", bench.memoryPerThousand, r.streams, 60, false},
	}
}

func (r relay) run(ctx context.Context, w io.Writer) error {
	if runtime.GOOS != "linux" {
		return errors.New("relay reads /proc, and so runs only on Linux")
	}
	if min(r.requests, r.events, r.streams) < 1 || max(r.requests, r.events/10, r.streams) > maxSize {
		return fmt.Errorf("--requests and --streams must be from 1 to %d, and --events from 1 to %d", maxSize, 10*maxSize)
	}
	dir, err := os.MkdirTemp("", "plumbline-loadtest-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	plumbline, err := buildPlumbline(ctx, dir, r.binary)
	if err != nil {
		return err
	}
	nginx := findNginx(2*r.streams + 8192)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintln(table, "Measure\tplumbline\tnginx\tRatio\tTarget")
	for _, m := range r.measures() {
		ours, err := m.of(ctx, plumbline, dir)
		if err != nil {
			return fmt.Errorf("%s, plumbline: %w", m.name, err)
		}
		var theirs float64
		if nginx.binary != "" {
			if theirs, err = m.of(ctx, nginx, dir); err != nil {
				return fmt.Errorf("%s, nginx: %w", m.name, err)
			}
		}
		fmt.Fprintln(table, m.row(ours, theirs, nginx.binary != ""))
	}
	return nil
}

// of starts the peer afresh, so that no measure inherits the heap of another.
func (m measure) of(ctx context.Context, p peer, dir string) (float64, error) {
	upstream := fake.NewChat()
	defer upstream.Close()
	upstream.CountOnly()
	base, err := url.Parse(upstream.URL())
	if err != nil {
		return 0, err
	}
	proxy, err := p.start(ctx, dir, base.Host)
	if err != nil {
		return 0, err
	}
	defer proxy.stop()
	b := bench{proxy, upstream}
	if err := b.warm(ctx); err != nil {
		return 0, err
	}
	return m.take(b, ctx, m.size)
}

func (m measure) row(ours, theirs float64, compared bool) string {
	peerCell, ratio := "not run (not installed)", "-"
	if compared {
		peerCell = fmt.Sprintf("%.1f %s", theirs, m.unit)
	}
	if theirs > 0 {
		ratio = fmt.Sprintf("%.2f ×", ours/theirs)
	}
	limit, unit := m.target, m.unit
	if m.relative {
		limit, unit = m.target*theirs, "×"
	}
	verdict := "missed"
	switch {
	case m.relative && !compared:
		verdict = "not compared"
	case ours <= limit:
		verdict = "met"
	}
	return fmt.Sprintf("%s\t%.1f %s\t%s\t%s\t≤ %g %s: %s", m.name, ours, m.unit, peerCell, ratio, m.target, unit, verdict)
}
