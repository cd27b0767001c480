package limit

import (
	"sync"
	"time"
)

// Tally is one process's own count. Its memory is linear in the requests that
// are running or were admitted in the last two windows. The zero value is ready.
type Tally struct {
	mu sync.Mutex
	// expiries holds, oldest first, when each subject's requests leave the window.
	expiries map[string][]time.Time
	running  map[string]int
	swept    time.Time
}

func (t *Tally) take(rules []Rule, now time.Time) (release func(), refused *Refusal) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, rule := range rules {
		if wait, full := t.full(rule, now); full && (refused == nil || wait > refused.Wait) {
			refused = &Refusal{rule, wait}
		}
	}
	if refused != nil {
		return nil, refused
	}
	return t.add(rules, now), nil
}

// record counts a request that was admitted elsewhere.
func (t *Tally) record(rules []Rule, now time.Time) (release func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.add(rules, now)
}

func (t *Tally) full(rule Rule, now time.Time) (wait time.Duration, full bool) {
	if rule.Kind == Concurrent {
		return 0, t.running[rule.Subject] >= rule.Most
	}
	recent := t.recent(rule.Subject, now)
	if len(recent) < rule.Most {
		return 0, false
	}
	return recent[len(recent)-rule.Most].Sub(now), true
}

func (t *Tally) recent(subject string, now time.Time) []time.Time {
	expiries := t.expiries[subject]
	for len(expiries) > 0 && !expiries[0].After(now) {
		expiries = expiries[1:]
	}
	if len(expiries) == 0 {
		delete(t.expiries, subject)
		return nil
	}
	t.expiries[subject] = expiries
	return expiries
}

func (t *Tally) add(rules []Rule, now time.Time) (release func()) {
	if t.running == nil {
		t.expiries, t.running = map[string][]time.Time{}, map[string]int{}
	}
	if now.Sub(t.swept) >= Window {
		t.swept = now
		for subject := range t.expiries {
			t.recent(subject, now)
		}
	}
	for _, rule := range rules {
		if rule.Kind == Concurrent {
			t.running[rule.Subject]++
		} else {
			t.expiries[rule.Subject] = append(t.recent(rule.Subject, now), now.Add(Window))
		}
	}
	return sync.OnceFunc(func() { t.release(rules) })
}

func (t *Tally) release(rules []Rule) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, rule := range rules {
		if rule.Kind != Concurrent {
			continue
		}
		if t.running[rule.Subject]--; t.running[rule.Subject] == 0 {
			delete(t.running, rule.Subject)
		}
	}
}
