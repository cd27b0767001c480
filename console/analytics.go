package console

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"time"

	"plumbline/internal/openai"
	"plumbline/internal/store"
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

type series struct {
	Metric string  `json:"metric"`
	Label  string  `json:"label"`
	Total  int64   `json:"total"`
	Values []int64 `json:"values"`
}

type chart struct {
	span
	StepSeconds int64       `json:"step_seconds"`
	Times       []time.Time `json:"times"`
	Series      []*series   `json:"series"`
}

func (s *server) analytics(r *http.Request) (chart, error) {
	query := r.URL.Query()
	asked, err := readSpan(query, func(to time.Time) time.Time { return to.Add(-day) })
	if err != nil {
		return chart{}, err
	}
	step, err := readStep(query, asked)
	if err != nil {
		return chart{}, err
	}
	whole := asked.widened(step)
	buckets, err := s.pipeline.Store().Counts(r.Context(), whole.From, whole.To, step)
	if err != nil {
		return chart{}, err
	}
	return newChart(whole, step, slices.DeleteFunc(buckets, func(b store.Bucket) bool { return !chosen(query, b.Agent) })), nil
}

// newChart sums the buckets over agents, and fills the gaps with zeros.
func newChart(whole span, step time.Duration, buckets []store.Bucket) chart {
	c := chart{span: whole, StepSeconds: int64(step / time.Second), Series: []*series{}}
	for at := whole.From; at.Before(whole.To); at = at.Add(step) {
		c.Times = append(c.Times, at)
	}
	lines := map[store.Count]*series{}
	for _, bucket := range buckets {
		key := store.Count{Metric: bucket.Metric, Label: bucket.Label}
		if lines[key] == nil {
			lines[key] = &series{Metric: key.Metric, Label: key.Label, Values: make([]int64, len(c.Times))}
			c.Series = append(c.Series, lines[key])
		}
		lines[key].Total += bucket.N
		lines[key].Values[bucket.Start.Sub(whole.From)/step] += bucket.N
	}
	slices.SortFunc(c.Series, func(a, b *series) int { return cmp.Or(cmp.Compare(a.Metric, b.Metric), cmp.Compare(a.Label, b.Label)) })
	return c
}
