package remote

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"plumbline/ground"
	"plumbline/internal/decide"
	"plumbline/judging/internal/support"
	"plumbline/judging/internal/words"
)

var relationQuestion = []decide.Question{{
	ID: "relation", Kind: decide.Choice,
	Instructions: "How does `passage` bear on `claim`? Go by `passage` alone, and not by what you know. " +
		"If there is a `question`, read `claim` as the answer to it.",
	Options: []decide.Option{
		{Label: string(ground.Supports), Description: "`passage` states or plainly implies every part of `claim`, in any words or language."},
		{Label: string(ground.Contradicts), Description: "`passage` states something that cannot be true together with `claim`, such as another figure, name or date."},
		{Label: string(ground.SaysNothing), Description: "`passage` leaves some or all of `claim` open."},
	},
}}

const (
	// A claim with fewer content words than this is read with its question: "Yes."
	selfContained = 3
	// A sentence with this share of a claim's words bears on it.
	bearing = 0.5
	// maxWindows bounds the requests for one claim and its evidence.
	maxWindows = 16
)

// Judge weighs the claim against the passages, in one request if they fit.
// Besides the decider's errors, it returns ones that wrap ground.ClaimTooLong,
// or ground.PairLimit for evidence that it would take too many requests to rule out.
func (j *Judge) Judge(ctx context.Context, query support.Query) (support.Judgment, error) {
	state, sought := decide.State{{Name: "claim", Text: query.Claim}}, query.Claim
	if query.Question != "" && len(words.Content(words.Split(query.Claim))) < selfContained {
		state, sought = state.With("question", query.Question), query.Question+" "+query.Claim
	}
	ask := func(ctx context.Context, evidence string) (support.Judgment, error) {
		answers, err := j.decider.Decide(ctx, state.With("passage", evidence), relationQuestion)
		if err != nil {
			return support.Judgment{}, err
		}
		return judgment(answers[0], evidence), nil
	}
	var texts []string
	for _, passage := range query.Passages {
		texts = append(texts, captioned(passage))
	}
	switch whole, room := strings.Join(texts, "\n\n"), j.room(state, "passage"); {
	case length(whole) <= room:
		return ask(ctx, whole)
	case j.cramped(room):
		return support.Judgment{}, j.tooLong("claim")
	default:
		return judgeLong(ctx, newSearch(sought, query.Passages, room), ask)
	}
}

// judgeLong asks about the best window, and if that gives no support, about
// every other sentence that bears on the claim. Where none does, as with a
// paraphrase or another language, words are no guide and all is read.
func judgeLong(ctx context.Context, s *search, ask func(context.Context, string) (support.Judgment, error)) (support.Judgment, error) {
	guided := s.share() >= bearing
	first, err := ask(ctx, s.next())
	if err != nil || first.Relation == ground.Supports {
		return first, err
	}
	remains := func() bool { return len(s.unread) > 0 && (!guided || s.share() >= bearing) }
	var windows []string
	for remains() && len(windows) < maxWindows-1 {
		windows = append(windows, s.next())
	}
	others, err := decide.Each(ctx, windows, ask)
	if err != nil {
		return support.Judgment{}, err
	}
	all := append([]support.Judgment{first}, others...)
	best := slices.MaxFunc(all, func(a, b support.Judgment) int { return cmp.Compare(a.Support, b.Support) })
	if best.Relation == ground.Supports {
		return best, nil
	}
	if remains() {
		return support.Judgment{}, fmt.Errorf("the evidence needs more than %d requests: %w", maxWindows, ground.PairLimit)
	}
	if i := slices.IndexFunc(all, func(j support.Judgment) bool { return j.Relation == ground.Contradicts }); i >= 0 {
		best.Relation, best.Evidence = ground.Contradicts, all[i].Evidence
	}
	return best, nil
}

func judgment(answer decide.Answer, evidence string) support.Judgment {
	supports, contradicts, saysNothing := answer.Probabilities[0], answer.Probabilities[1], answer.Probabilities[2]
	relation := ground.SaysNothing
	switch {
	case supports >= ground.SupportedFrom:
		relation = ground.Supports
	case contradicts > saysNothing:
		relation = ground.Contradicts
	}
	return support.Judgment{Support: supports, Relation: relation, Evidence: evidence}
}
