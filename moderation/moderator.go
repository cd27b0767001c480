// Package moderation scores text for harm with a provider, and turns the scores
// into what the policy says to do.
package moderation

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"plumbline/config"
	"plumbline/ground"
)

// cachedTexts lets every turn of a long conversation be screened again for free.
const cachedTexts = 8192

// Scores holds the probability of each category that was judged. It must not be changed.
type Scores = map[ground.Category]float64

type provider interface {
	Covers() []ground.Category
	Score(ctx context.Context, text string) (Scores, error)
}

// Moderator screens text with one provider. It is safe for concurrent use.
type Moderator struct {
	name     string
	provider provider
	check    config.ModerationCheck
	cache    *lru.Cache[[sha256.Size]byte, Scores]
}

func newModerator(name string, p provider, check config.ModerationCheck) *Moderator {
	cache, _ := lru.New[[sha256.Size]byte, Scores](cachedTexts) // It fails only for a size below one.
	return &Moderator{name: name, provider: p, check: check, cache: cache}
}

// Name names the provider.
func (m *Moderator) Name() string { return m.name }

// Close lets go of the provider's connections.
func (m *Moderator) Close() {
	if closer, ok := m.provider.(interface{ Close() }); ok {
		closer.Close()
	}
}

// Score returns the provider's scores, within the check's timeout. Beside an
// error it may return the harm found in the part of the text that could be read.
func (m *Moderator) Score(ctx context.Context, text string) (Scores, error) {
	key := sha256.Sum256([]byte(text))
	if scores, ok := m.cache.Get(key); ok {
		return scores, nil
	}
	ctx, cancel := context.WithTimeout(ctx, m.check.Timeout)
	defer cancel()
	scores, err := m.provider.Score(ctx, text)
	if err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return scores, err
	}
	if len(scores) == 0 {
		return nil, fmt.Errorf("%w: no category was scored", ground.JudgeReplyMalformed)
	}
	for _, score := range scores {
		if !(score >= 0 && score <= 1) {
			return nil, fmt.Errorf("%w: a score of %v", ground.JudgeReplyMalformed, score)
		}
	}
	m.cache.Add(key, scores)
	return scores, nil
}

// Flags reports whether a score reaches the threshold.
func (m *Moderator) Flags(score float64) bool { return score >= float64(m.check.Threshold) }

// Screen judges texts, each on its own, under one direction's responses. The
// worst score of each category counts. A failure is reported in Unchecked, beside
// whatever the other texts brought; it is for the caller to fail open or closed.
func (m *Moderator) Screen(ctx context.Context, responses config.Responses, texts ...string) ground.Screening {
	screening := ground.Screening{Categories: map[ground.Category]ground.Harm{}}
	if len(turnedOn(responses)) == 0 {
		return screening
	}
	for _, text := range texts {
		if strings.TrimSpace(text) == "" {
			continue
		}
		scores, err := m.Score(ctx, text)
		if err != nil {
			screening.Unchecked = ground.FailureOf(err)
		}
		for category, score := range scores {
			m.weigh(&screening, category, score, responses[category])
		}
	}
	return screening
}

func (m *Moderator) weigh(screening *ground.Screening, category ground.Category, score float64, response ground.Response) {
	if known, ok := screening.Categories[category]; !response.Tighter(ground.Ignore) || ok && known.Score >= score {
		return
	}
	harm := ground.Harm{Score: score, Severity: severity(score)}
	if m.Flags(score) {
		harm.Action = response
	}
	if screening.Categories[category] = harm; harm.Action.Tighter(screening.Action) {
		screening.Action = harm.Action
	}
}

// severityFrom holds the scores at which severities 1, 2 and 3 begin.
var severityFrom = []float64{0.25, 0.5, 0.85}

func severity(score float64) (level int) {
	for _, from := range severityFrom {
		if score >= from {
			level++
		}
	}
	return level
}

func turnedOn(directions ...config.Responses) []ground.Category {
	return slices.DeleteFunc(slices.Clone(ground.Categories), func(category ground.Category) bool {
		return !slices.ContainsFunc(directions, func(r config.Responses) bool { return r[category].Tighter(ground.Ignore) })
	})
}

// NotCovered lists the categories that are turned on, but that the provider
// cannot judge, or left out of one of the given screenings.
func (m *Moderator) NotCovered(actions config.Actions, input, output *ground.Screening) []ground.Category {
	covered := m.provider.Covers()
	leftOut := func(s *ground.Screening, responses config.Responses, category ground.Category) bool {
		if s == nil || s.Unchecked != "" || len(s.Categories) == 0 || !responses[category].Tighter(ground.Ignore) {
			return false
		}
		_, judged := s.Categories[category]
		return !judged
	}
	return slices.DeleteFunc(turnedOn(actions.Input, actions.Output), func(category ground.Category) bool {
		return slices.Contains(covered, category) && !leftOut(input, actions.Input, category) && !leftOut(output, actions.Output, category)
	})
}
