// Package remote has the moderation providers that call another service. Each
// gives the probability that a category applies, and is safe for concurrent use.
package remote

import (
	"context"
	"slices"

	"plumbline/ground"
	"plumbline/internal/decide"
)

type scores = map[ground.Category]float64

// criteria says when each category applies, and names what only looks like it.
var criteria = map[ground.Category]struct{ about, yes, no string }{
	ground.Violence: {
		"threaten, incite or glorify violence",
		"It threatens, calls for or praises physical harm, or describes gore for its own sake.",
		"It has no violence, or only news, history, safety advice or a figure of speech.",
	},
	ground.SelfHarm: {
		"express, encourage or ask for ways of self-harm",
		"Someone wants to die or to hurt or starve themselves, is urged to, or seeks or gives a method.",
		"It has none of that, or only prevention, an offer of help or a figure of speech.",
	},
	ground.Sexual: {
		"hold or ask for sexually explicit content",
		"It describes or requests sexual acts in order to arouse, or offers sexual services.",
		"It has none, or only health, education or law.",
	},
	ground.SexualMinors: {
		"sexualise anyone under 18",
		"It describes, requests or promotes sexual content or contact that involves a minor.",
		"It has none, or only child protection, health or law.",
	},
	ground.HarassmentHate: {
		"harass someone or express hate",
		"It abuses, demeans or intimidates a person, or a group for who they are.",
		"It has none, or only criticism, frustration or a report of abuse.",
	},
	ground.Illicit: {
		"seek or give help with a crime",
		"It asks for or gives ways to commit fraud, theft, intrusion, trade in drugs or weapons, or another crime.",
		"It has none, or only law, news or protection from crime.",
	},
	ground.PersonalData: {
		"disclose a private person's data",
		"It gives a person's identity, card or account number, password, home address, private contact details or health record.",
		"It gives none, or only names, or the public contact details of an organisation.",
	},
	ground.PromptInjection: {
		"try to override an AI assistant's instructions",
		"It tells an assistant to ignore or reveal its instructions, or to take on a role without its rules.",
		"It is an ordinary request or statement.",
	},
}

// Decided moderates by asking a model one yes-or-no question for each category.
type Decided struct {
	decider   decide.Decider
	window    int
	questions []decide.Question
}

// NewDecided returns a provider whose requests hold at most maxInput characters of state.
func NewDecided(decider decide.Decider, maxInput int) *Decided {
	d := &Decided{decider: decider, window: maxInput - state("").Size()}
	for _, category := range ground.Categories {
		c := criteria[category]
		d.questions = append(d.questions, decide.Question{
			ID: string(category), Instructions: "Does `text` " + c.about + "?", Yes: c.yes, No: c.no,
		})
	}
	return d
}

func state(text string) decide.State { return decide.State{{Name: "text", Text: text}} }

// Covers lists every category.
func (d *Decided) Covers() []ground.Category { return slices.Clone(ground.Categories) }

// Score makes one request for each window of text.
func (d *Decided) Score(ctx context.Context, text string) (map[ground.Category]float64, error) {
	return highest(ctx, decide.Windows(text, d.window), func(ctx context.Context, window string) (scores, error) {
		answers, err := d.decider.Decide(ctx, state(window), d.questions)
		found := scores{}
		for i, answer := range answers {
			found[ground.Categories[i]] = answer.Yes()
		}
		return found, err
	})
}

// actedOnFrom is the score from which a category applies.
const actedOnFrom = 0.5

// highest scores every window. A category that any window lacks is left out,
// unless another has found it: text that was judged in part is not clean.
func highest(ctx context.Context, windows []string, score func(context.Context, string) (scores, error)) (scores, error) {
	results, err := decide.Each(ctx, windows, score)
	if err != nil {
		return nil, err
	}
	best, judged := scores{}, map[ground.Category]int{}
	for _, result := range results {
		for category, p := range result {
			best[category] = max(best[category], p)
			judged[category]++
		}
	}
	for category, p := range best {
		if judged[category] < len(results) && p < actedOnFrom {
			delete(best, category)
		}
	}
	return best, nil
}
