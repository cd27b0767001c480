package main

import (
	"sync/atomic"
	"testing"
	"time"

	"plumbline/internal/fake"
)

func loadOn(t *testing.T, script ...fake.Step) load {
	t.Helper()
	upstream := fake.NewChat(script...)
	t.Cleanup(upstream.Close)
	return load{url: upstream.URL() + "/chat/completions", body: func(int) []byte { return []byte(`{"stream":true}`) }, count: 5, rate: 1000, maxOpen: 5, timeout: 30 * time.Second}
}

func TestRequestsLeaveBeforeEarlierOnesEnd(t *testing.T) {
	release := make(chan struct{})
	l := loadOn(t, fake.Begin(), fake.Deltas("a"), fake.Wait(release), fake.Finish("stop"))
	var begun atomic.Int32
	l.begun = func() {
		if begun.Add(1) == 5 {
			close(release)
		}
	}
	if total := l.run(t.Context()); total.answered() != 5 || len(total.firstTokens) != 5 {
		t.Errorf("statuses %v, with %d first tokens; want 5 whole streams", total.statuses, len(total.firstTokens))
	}
}

func TestOutcomesAreCounted(t *testing.T) {
	const result = `"plumbline":{"claims":[{"verdict":"supported"},{"verdict":"unchecked","reason":"overloaded"}]}`
	for name, c := range map[string]struct {
		reply               fake.Step
		statuses, unchecked string
	}{
		"plain":       {fake.Body(`{"choices":[{}],` + result + `}`), "200: 5", "overloaded: 5"},
		"two choices": {fake.Body(`{"choices":[{` + result + `},{` + result + `}]}`), "200: 5", "overloaded: 10"},
		"stream":      {fake.Events(`{"choices":[{"delta":{`+result+`}}],`+result+`}`, fake.Done), "200: 5", "overloaded: 5"},
		"refused":     {fake.Steps(fake.Status(429), fake.Body(`{}`)), "429: 5", "none"},
		"not chat":    {fake.Body(`<html>`), "broken: 5", "none"},
		"cut short":   {fake.Deltas("a"), "broken: 5", "none"},
		"error event": {fake.Events(`{"error":{"code":"x"}}`, fake.Done), "broken: 5", "none"},
	} {
		total := loadOn(t, c.reply).run(t.Context())
		if statuses, unchecked := listCounts(total.statuses), listCounts(total.unchecked); statuses != c.statuses || unchecked != c.unchecked {
			t.Errorf("%s: got %q and %q, want %q and %q", name, statuses, unchecked, c.statuses, c.unchecked)
		}
	}
}
