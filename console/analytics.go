package console

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"plumbline/internal/store"
)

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
