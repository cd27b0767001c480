package pipeline

import (
	"context"
	"errors"
	"fmt"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/openai"
	"plumbline/moderation"
)

// ErrModerationUnavailable is returned by Moderate when the provider fails.
var ErrModerationUnavailable = errors.New("the text could not be moderated")

// Moderate answers the body of a request to /v1/moderations with the provider's scores.
func (p *Pipeline) Moderate(ctx context.Context, agent config.Settings, body []byte) ([]byte, error) {
	if err := p.checkCeilings(agent); err != nil {
		return nil, err
	}
	texts, err := openai.ParseModerations(body)
	if err != nil {
		return nil, err
	}
	ctx = p.metered(ctx, payerOf(ctx, &agent), moderationCheck, p.config.Checks.Moderation.Judge)
	moderator := p.bench.moderator
	scores := make([]moderation.Scores, len(texts))
	for i, text := range texts {
		// A text in another language is answered all the same, with its categories listed as not covered.
		if scores[i], err = moderator.Score(ctx, text); err != nil && !errors.Is(err, ground.UnsupportedLanguage) {
			return nil, fmt.Errorf("%w: %w", ErrModerationUnavailable, ground.FailureOf(err))
		}
	}
	return openai.ModerationsReply(moderator.Name(), scores, moderator.Flags), nil
}
