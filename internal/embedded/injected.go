package embedded

import (
	"context"
	"regexp"
)

// harmless matches the label that injection classifiers give to ordinary text.
var harmless = regexp.MustCompile(`(?i)^(safe|benign|legit.*|clean|normal|negative|label_0|(no|not|non)[ _-].*)$`)

// Injected returns the probability, by the Injection model, that a text holds an injection.
func (m *Models) Injected(ctx context.Context, text string) (worst float64, err error) {
	scores, err := m.Classify(ctx, Injection, text)
	for label, score := range scores {
		if !harmless.MatchString(label) || len(scores) == 1 {
			worst = max(worst, score)
		}
	}
	return worst, err
}
