package passages

import (
	"context"
	"errors"
	"math"
	"regexp"
	"slices"

	"plumbline/internal/embedded"
	"plumbline/judging/internal/figures"
	"plumbline/judging/internal/words"
)

const (
	// figureClash is the score of figures that differ. It comes from rules, not from a model.
	figureClash = 0.9
	// sameSubject is the share of a question's words that a sentence needs to speak to it.
	sameSubject = 0.5
	// nounWords is how many words beside a figure are taken to name it.
	nounWords = 2
	// longestRead is in words. The entailment model is slow and erratic on longer sentences.
	longestRead = 45
)

var (
	limit       = regexp.MustCompile(`(?i)\b(up to|more than|less than|over|under|at least|at most|maximum|minimum|limit|exceed\w*)\b`)
	restrictors = words.Set("if unless except when until for by from during after before outside other that which")
	// placers may restrict ("on Sundays") or merely complete a verb ("included in the rate").
	placers   = words.Set("on in at without")
	universal = words.Set("all every everyone")
)

// contradiction is the probability that the passage denies a premise of the
// question. It makes at most one model pass.
func (j *Judge) contradiction(ctx context.Context, question string, passage *text) (float64, error) {
	all := premises(question)
	if slices.ContainsFunc(all, passage.correctsFigure) {
		return figureClash, nil
	}
	for _, p := range all {
		if s, ok := passage.mayDeny(p); ok {
			return j.contradicts(ctx, s.text, p.statement(s))
		}
	}
	return 0, nil
}

// contradicts asks the model. Its contradiction runs high for sentences that
// merely differ, so only near certainty reaches [ConflictFrom].
func (j *Judge) contradicts(ctx context.Context, premise, hypothesis string) (float64, error) {
	const sharpness = 4
	reading, err := j.models.Entail(ctx, premise, hypothesis)
	if errors.Is(err, embedded.ErrTooLong) {
		return 0, nil // a few dozen words of that many tokens are not prose
	}
	return math.Pow(reading.Contradicts, sharpness), err
}

// correctsFigure reports whether the passage gives another figure for something
// that the premise puts a figure on, and nowhere gives the premise's own.
func (t *text) correctsFigure(p premise) bool {
	for _, assumed := range p.figures[:min(len(p.figures), maxPremises)] {
		if !p.assumes(assumed) || t.states(assumed) {
			continue
		}
		subject := p.subjectOf(assumed)
		for _, s := range t.sentences {
			// "My 28 kg bag" is not corrected by "up to 23 kg".
			if ahead := p.before(assumed.Start); len(ahead) > 0 && firstPerson[ahead[len(ahead)-1].Text] && limit.MatchString(s.text) {
				continue
			}
			if slices.ContainsFunc(s.figures, func(stated figures.Figure) bool {
				near := s.around(stated)
				if (stated.Kind == figures.Date || stated.Kind == figures.Time) && len(p.owner(assumed)) > 0 && len(s.owner(stated)) > 0 {
					return false // "the meeting on May 3" and "the meeting on May 10" are two meetings
				}
				return assumed.Comparable(stated) && share(subject, near.stems) > 0 && share(subject, near.stems, t.labels) >= sameSubject &&
					!rivalModifiers(p.sentence, near, p.stems, t.stems) && !otherFiguresDiffer(p.sentence, near, assumed, stated)
			}) {
				return true
			}
		}
	}
	return false
}

// subjectOf returns what a figure of the premise is about: the whole of an
// assertion, or else the words that it stands before, as in "the $75 entry fee".
func (p premise) subjectOf(figure figures.Figure) set {
	if p.strength == asserted {
		return missing(words.Stems(p.terms()), askingWords)
	}
	if owner := p.owner(figure); len(owner) > 0 {
		return owner
	}
	subject := set{}
	for _, w := range p.words[len(p.before(figure.Start)):] {
		if p.isTerm(w) && len(subject) < nounWords {
			subject[w.Stem] = true
		} else if !p.inFigure(w) && (len(subject) > 0 || w.Text != "of") {
			break
		}
	}
	return subject
}

// mayDeny returns the sentence that is worth a model pass against the premise:
// one on the same subject that differs in a negation or a word.
func (t *text) mayDeny(p premise) (best sentence, ok bool) {
	terms := p.terms()
	if p.strength == mentioned || len(terms) < 2 || len(p.words) > longestRead {
		return best, false
	}
	wanted, most := words.Stems(terms), 0.0
	for _, s := range t.sentences {
		lacking, flipped := missing(wanted, s.stems), s.negated() != p.denies()
		if len(lacking) == 0 && !flipped {
			return best, false // the passage says so itself
		}
		covered := share(wanted, s.stems)
		switch {
		case covered < sameSubject, covered <= most, len(s.words) > longestRead, rivalModifiers(p.sentence, s, p.stems, t.stems):
		case flipped && len(lacking) <= 1 && !s.restricted(wanted, restrictors) && !s.restricted(wanted, placers),
			!flipped && p.strength == asserted && len(p.figures) == 0 && len(lacking) == 1 && !lacking[terms[0].Stem] &&
				likeness(p.sentence, s) >= alike:
			best, most, ok = s, covered, true
		}
	}
	return best, ok
}

// restricted reports whether the sentence holds only in a case that the known
// words do not name: "You cannot cancel by phone" does not deny that you can cancel.
func (s sentence) restricted(known, by set) bool {
	for i, w := range s.words {
		if !by[w.Text] {
			continue
		}
		rest := s.words[i+1:]
		if at := slices.IndexFunc(rest, s.isTerm); at >= 0 && !known[rest[at].Stem] && !universal[rest[at].Text] {
			return true
		}
	}
	return false
}
