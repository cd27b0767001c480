package limit

import (
	"context"
	"maps"
	"sync"
	"time"
)

// Ledger returns each subject's recorded cost over [from, to), which are whole hours.
type Ledger func(ctx context.Context, from, to time.Time) (map[string]int64, error)

// Spending is each subject's cost in the current calendar month, in UTC. It takes the
// higher of its own sum and the ledger's, so a charge that is in both counts once.
// The zero value is ready, and safe for concurrent use except as Refresh says.
type Spending struct {
	mu    sync.Mutex
	month time.Time
	spent map[string]int64

	// earlier is the ledger up to earlierTo, which seldom changes and so is read once a minute.
	earlier                map[string]int64
	earlierTo, earlierRead time.Time
}

func monthOf(now time.Time) time.Time {
	year, month, _ := now.UTC().Date()
	return time.Date(year, month, 1, 0, 0, 0, 0, time.UTC)
}

// UntilNextMonth is the time left until every subject starts again from zero.
func UntilNextMonth(now time.Time) time.Duration { return monthOf(now).AddDate(0, 1, 0).Sub(now) }

// turn needs s.mu held.
func (s *Spending) turn(now time.Time) {
	if month := monthOf(now); month.After(s.month) {
		s.month, s.spent = month, map[string]int64{}
	}
}

// Charge adds a cost that the ledger may not show yet.
func (s *Spending) Charge(subject string, cost int64, now time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.turn(now)
	s.spent[subject] += cost
}

// Spent returns a subject's cost so far.
func (s *Spending) Spent(subject string, now time.Time) int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.turn(now)
	return s.spent[subject]
}

// Refresh takes in what other replicas and earlier runs have spent. One call may run at a time.
func (s *Spending) Refresh(ctx context.Context, ledger Ledger, now time.Time) error {
	month, hour := monthOf(now), now.UTC().Truncate(time.Hour)
	if !s.earlierTo.Equal(hour) || now.Sub(s.earlierRead) >= time.Minute {
		earlier, err := ledger(ctx, month, hour)
		if err != nil {
			return err
		}
		s.earlier, s.earlierTo, s.earlierRead = earlier, hour, now
	}
	latest, err := ledger(ctx, hour, hour.Add(time.Hour))
	if err != nil {
		return err
	}
	recorded := map[string]int64{}
	maps.Copy(recorded, s.earlier)
	for subject, cost := range latest {
		recorded[subject] += cost
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.turn(now); s.month.Equal(month) {
		for subject, cost := range recorded {
			s.spent[subject] = max(s.spent[subject], cost)
		}
	}
	return nil
}
