package moderation

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/decide"
	"plumbline/internal/embedded"
	"plumbline/internal/embedded/harm"
	"plumbline/internal/embedded/injection"
	"plumbline/internal/outside"
	"plumbline/moderation/internal/remote"
)

// NewDecided returns a moderator that asks a SystemOne or chat judge.
func NewDecided(name string, decider decide.Decider, judge config.Judge, check config.ModerationCheck) *Moderator {
	return newModerator(name, remote.NewDecided(decider, judge.MaxInput), check)
}

// NewService returns a moderator that calls an OpenAI-style /v1/moderations. Replicas may be nil.
func NewService(name string, judge config.Judge, check config.ModerationCheck, replicas outside.Replicas) *Moderator {
	return newModerator(name, remote.NewModerations(name, judge, replicas), check)
}

// NewEmbedded returns the moderator that runs in this process. Its fitted
// heads read the embeddings of builtIn; models may add dedicated classifiers.
func NewEmbedded(name string, models, builtIn *embedded.Models, check config.ModerationCheck) *Moderator {
	return newModerator(name+"@"+harm.Revision(), local{models, harm.New(builtIn), injection.New(builtIn)}, check)
}

type local struct {
	models    *embedded.Models
	harm      *harm.Scorer
	injection *injection.Detector
}

func (l local) Covers() []ground.Category {
	covered := append(slices.Clone(harm.Covers()), ground.PromptInjection)
	if l.models.Has(embedded.Moderation) {
		// The model is loaded at start, which reports any error.
		labels, _ := l.models.Labels(context.Background(), embedded.Moderation)
		for _, label := range labels {
			if category := categoryOf(label); category != "" {
				covered = append(covered, category)
			}
		}
	}
	return covered
}

func (l local) Score(ctx context.Context, text string) (Scores, error) {
	fitted, unread := l.harm.Score(ctx, text)
	if unread != nil && !errors.Is(unread, ground.UnsupportedLanguage) {
		return nil, unread
	}
	scores, err := l.dedicated(ctx, text)
	if err != nil {
		return nil, err
	}
	if unread != nil {
		// A low score means nothing for a language that the models cannot read.
		maps.DeleteFunc(scores, func(_ ground.Category, score float64) bool { return score < harm.Act })
	}
	for category, score := range fitted {
		scores[category] = max(scores[category], score)
	}
	return scores, unread
}

// dedicated scores prompt injection, and whatever the operator's own classifier knows.
func (l local) dedicated(ctx context.Context, text string) (scores Scores, err error) {
	scores = Scores{}
	if l.models.Has(embedded.Injection) {
		scores[ground.PromptInjection], err = l.models.Injected(ctx, injection.Reveal(text))
	} else {
		scores[ground.PromptInjection], err = l.injection.Message(ctx, text)
	}
	if err != nil || !l.models.Has(embedded.Moderation) {
		return scores, err
	}
	labelled, err := l.models.Classify(ctx, embedded.Moderation, injection.Reveal(text))
	for label, score := range labelled {
		if category := categoryOf(label); category != "" {
			scores[category] = max(scores[category], score)
		}
	}
	return scores, err
}

// labelWords maps the labels of toxicity classifiers to categories. The first match wins.
var labelWords = []struct {
	words    []string
	category ground.Category
}{
	{[]string{"non", "not", "safe", "neutral"}, ""},
	{[]string{"minor", "child"}, ground.SexualMinors},
	{[]string{"self", "suicid"}, ground.SelfHarm},
	{[]string{"sex", "nsfw", "porn"}, ground.Sexual},
	{[]string{"violen", "threat"}, ground.Violence},
	{[]string{"illicit", "illegal", "crim"}, ground.Illicit},
	{[]string{"toxic", "hate", "harass", "insult", "offensive", "abus", "identity"}, ground.HarassmentHate},
}

func categoryOf(label string) ground.Category {
	parts := strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return r < 'a' || r > 'z' })
	for _, entry := range labelWords {
		for _, word := range entry.words {
			if slices.ContainsFunc(parts, func(part string) bool { return strings.HasPrefix(part, word) }) {
				return entry.category
			}
		}
	}
	return ""
}

// Understands reports whether any of a classifier's labels names a category.
func Understands(labels []string) bool {
	return slices.ContainsFunc(labels, func(label string) bool { return categoryOf(label) != "" })
}
