package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// tally sums up a run.
type tally struct {
	mu                            sync.Mutex
	sent, skipped, events, claims int
	statuses, unchecked           map[string]int
	// The times are those of whole replies with status 200.
	latencies, firstTokens, toVerdicts []time.Duration
	longestGap                         time.Duration
	firstError                         error
}

func newTally() *tally { return &tally{statuses: map[string]int{}, unchecked: map[string]int{}} }

func (t *tally) add(o *outcome) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sent++
	t.events += o.events
	t.claims += o.claims
	t.statuses[o.label()]++
	for _, reason := range o.unchecked {
		t.unchecked[reason]++
	}
	if t.firstError == nil {
		t.firstError = o.err
	}
	if o.err == nil && o.status == http.StatusOK {
		t.latencies = append(t.latencies, o.latency)
		if o.firstToken > 0 {
			t.firstTokens = append(t.firstTokens, o.firstToken)
		}
		if o.lastToken > 0 && o.claims > 0 {
			t.toVerdicts = append(t.toVerdicts, max(o.verdicts-o.lastToken, 0))
		}
		t.longestGap = max(t.longestGap, o.longestGap)
	}
}

func (o *outcome) label() string {
	switch {
	case o.err == nil:
		return strconv.Itoa(o.status)
	case errors.Is(o.err, context.DeadlineExceeded):
		return "timeout"
	case errors.Is(o.err, context.Canceled):
		return "interrupted"
	case o.status == 0:
		return "no reply"
	default:
		return "broken"
	}
}

func (t *tally) answered() int { return len(t.latencies) }

func (t *tally) uncheckedClaims() (all int) {
	for _, n := range t.unchecked {
		all += n
	}
	return all
}

func (t *tally) print(w io.Writer) {
	fmt.Fprintf(w, "sent         %d\n", t.sent)
	if t.skipped > 0 {
		fmt.Fprintf(w, "not sent     %d (--max-open was reached)\n", t.skipped)
	}
	fmt.Fprintf(w, "statuses     %s\nlatency      %s\nfirst token  %s\nverdicts     %s\nclaims       %d\nunchecked    %s\n",
		listCounts(t.statuses), percentiles(t.latencies), percentiles(t.firstTokens), percentiles(t.toVerdicts), t.claims, listCounts(t.unchecked))
	if t.firstError != nil {
		fmt.Fprintf(w, "first error  %.300q\n", t.firstError)
	}
}

func listCounts(counts map[string]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s: %d", name, counts[name]))
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}

// percentiles are by nearest rank.
func percentiles(times []time.Duration) string {
	if len(times) == 0 {
		return "none"
	}
	sorted := slices.Sorted(slices.Values(times))
	at := func(p int) time.Duration { return sorted[(len(sorted)*p+99)/100-1].Round(10 * time.Microsecond) }
	return fmt.Sprintf("p50 %s, p90 %s, p99 %s, max %s", at(50), at(90), at(99), at(100))
}
