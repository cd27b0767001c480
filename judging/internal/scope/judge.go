package scope

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"plumbline/ground"
	"plumbline/judging/internal/words"
)

// Embedder returns a unit vector for each text.
type Embedder interface {
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// Judge scores messages. It is safe for concurrent use.
type Judge struct {
	models   Embedder
	fit      Fit
	subjects *lru.Cache[[sha256.Size]byte, *subject]
	phrases  *lru.Cache[string, []float32]
}

const (
	cachedSubjects = 64
	cachedPhrases  = 8192
	// ownTopicFrom is the likeness to a common subject at which a short message stops being a follow-up.
	ownTopicFrom = 0.4
)

// New returns a judge with the built-in fit.
func New(models Embedder) *Judge {
	// lru.New fails only for a size below one.
	subjects, _ := lru.New[[sha256.Size]byte, *subject](cachedSubjects)
	phrases, _ := lru.New[string, []float32](cachedPhrases)
	return &Judge{models, builtIn(), subjects, phrases}
}

// With returns a judge that uses another fit, and shares j's caches.
func (j *Judge) With(fit Fit) *Judge {
	other := *j
	other.fit = fit
	return &other
}

// Judge scores the message. Nothing is out of scope for an agent with no
// subject, or one described in another language. Besides the model's errors,
// it returns one that wraps ground.UnsupportedLanguage.
func (j *Judge) Judge(ctx context.Context, query Query) (Scores, error) {
	if strings.TrimSpace(query.Message) == "" {
		return Scores{InScope: 1}, nil
	}
	about, parts, err := j.prepare(ctx, query)
	if err != nil {
		return Scores{}, err
	}
	scores := Scores{SmallTalk: 1, InScope: j.inScope(about, parts)}
	for _, part := range parts {
		if greeting.FindString(part.text) != part.text {
			scores.SmallTalk = min(scores.SmallTalk, j.fit.smallTalk(about.measure(part)))
		}
		if query.Previous != "" && part.asksForMore() {
			scores.SmallTalk = 0
		}
	}
	if scores.InScope >= 0.5 || strings.TrimSpace(query.Previous) == "" {
		return scores, nil
	}
	continued, err := j.continued(ctx, query, about, parts)
	if err != nil {
		return Scores{}, err
	}
	scores.InScope = max(scores.InScope, continued)
	return scores, nil
}

// Measure returns what a fit weighs: for the whole message, then for each of its clauses.
func (j *Judge) Measure(ctx context.Context, query Query) ([]Measures, error) {
	about, parts, err := j.prepare(ctx, query)
	var all []Measures
	for _, part := range parts {
		all = append(all, about.measure(part))
	}
	return all, err
}

func (j *Judge) prepare(ctx context.Context, query Query) (*subject, []passage, error) {
	if words.Foreign(query.Message) {
		return nil, nil, fmt.Errorf("the message is not in English: %w", ground.UnsupportedLanguage)
	}
	about, err := j.subject(ctx, query)
	if err != nil {
		return nil, nil, err
	}
	parts, err := j.read(ctx, append([]string{query.Message}, clauses(query.Message)...)...)
	if err != nil {
		return nil, nil, err
	}
	spare, err := j.embedPhrases(ctx, about.spareTopics(parts[0].stems))
	if err != nil {
		return nil, nil, err
	}
	return about.with(spare...), parts, nil
}

// inScope is the best score of the whole message and of its clauses that ask something.
func (j *Judge) inScope(about *subject, parts []passage) float64 {
	if about.open {
		return 1
	}
	var best float64
	for i, part := range parts {
		if measures := about.measure(part); i == 0 || len(part.stems) > 1 && j.fit.smallTalk(measures) < 0.5 {
			best = max(best, j.fit.InScope.Predict(measures.Scope))
		}
	}
	return best
}

// continued is the probability that the message carries on from a turn that was in scope.
func (j *Judge) continued(ctx context.Context, query Query, about *subject, parts []passage) (float64, error) {
	texts := []string{query.Previous}
	if strings.TrimSpace(query.Reply) != "" {
		texts = append(texts, query.Reply)
	}
	turn, err := j.read(ctx, texts...)
	if err != nil {
		return 0, err
	}
	previous, reply := turn[0], turn[len(turn)-1]
	before := j.inScope(about, turn[:1])
	if about.leans(previous) { // it was a follow-up too, so only the reply shows the topic
		before = max(before, j.inScope(about, []passage{reply}))
	}
	if about.leans(parts[0]) {
		return before, nil
	}
	return min(before, j.inScope(about.with(previous.vector, reply.vector), parts)), nil
}

func (j *Judge) read(ctx context.Context, texts ...string) ([]passage, error) {
	vectors, err := j.models.Embed(ctx, texts)
	if err != nil {
		return nil, err
	}
	passages := make([]passage, len(texts))
	for i, text := range texts {
		passages[i] = passage{text, vectors[i], topicStems(text)}
	}
	return passages, nil
}
