package console

import (
	"net/url"
	"time"

	"plumbline/internal/openai"
)

const (
	day = 24 * time.Hour
	// A step is chosen to give at most usualSteps; one that is asked for may give maxSteps.
	usualSteps, maxSteps = 100, 1500
)

// span is the half-open range of time that a query covers.
type span struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// readSpan reads from and to. Without from, the span begins at start(to).
func readSpan(query url.Values, start func(to time.Time) time.Time) (s span, err error) {
	if s.To, err = readTime(query, "to", time.Now()); err != nil {
		return s, err
	}
	if s.From, err = readTime(query, "from", start(s.To)); err != nil {
		return s, err
	}
	if !s.From.Before(s.To) {
		return s, openai.Invalid("invalid_value", "from", "from must be before to")
	}
	return s, nil
}

func readTime(query url.Values, param string, fallback time.Time) (time.Time, error) {
	text := query.Get(param)
	if text == "" {
		return fallback.UTC(), nil
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if at, err := time.Parse(layout, text); err == nil && at.Unix() >= 0 && at.Year() < 2200 {
			return at.UTC(), nil
		}
	}
	return time.Time{}, openai.Invalid("invalid_value", param, "%s must be like 2026-03-01 or 2026-03-01T09:00:00Z, from 1970 to 2199", param)
}

// widened moves both ends out to whole steps since 1970.
func (s span) widened(step time.Duration) span {
	seconds := int64(step / time.Second)
	floor := func(at time.Time) time.Time { return time.Unix(at.Unix()/seconds*seconds, 0).UTC() }
	return span{floor(s.From), floor(s.To.Add(step - 1))}
}

func readStep(query url.Values, s span) (time.Duration, error) {
	length := s.To.Sub(s.From)
	if query.Get("step") == "" {
		for _, step := range []time.Duration{time.Minute, 5 * time.Minute, 15 * time.Minute, time.Hour, 6 * time.Hour} {
			if length <= usualSteps*step {
				return step, nil
			}
		}
		return day * ((length-1)/(usualSteps*day) + 1), nil
	}
	step, err := time.ParseDuration(query.Get("step"))
	switch {
	case err != nil || step < time.Minute || step > 366*day || step%time.Minute != 0:
		return 0, openai.Invalid("invalid_value", "step", "step must be whole minutes, up to a year, such as 5m or 24h")
	case length/step > maxSteps:
		return 0, openai.Invalid("limit_exceeded", "step", "the span has more than %d steps; give a longer step", maxSteps)
	}
	return step, nil
}

// chosen reports whether a query asks about an agent. A name that is no longer configured still has its history.
func chosen(query url.Values, agent string) bool {
	return query.Get("agent") == "" || query.Get("agent") == agent
}
