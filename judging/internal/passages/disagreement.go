package passages

import (
	"cmp"
	"context"
	"slices"

	"plumbline/ground"
	"plumbline/judging/internal/words"
)

// Disagreement is two passages that answer the question differently.
type Disagreement struct {
	// A and B are indexes into the passages, A the lower.
	A, B  int
	Score float64
	// SaysA and SaysB are the figures or sentences that clash.
	SaysA, SaysB string
}

const (
	// maxSuspects is how many pairs of sentences the model reads for one question.
	maxSuspects = 3
	// alike is the likeness from which two sentences say the same sort of thing.
	alike = 0.5
)

// Disagreements returns the pairs of passages that disagree on what was asked
// with a score of [ConflictFrom] or more, each once. It makes six model passes
// at most, and usually none. Text that is not English is not compared. With an
// error it returns what it had found.
func (j *Judge) Disagreements(ctx context.Context, readings []string, kept []ground.Passage) ([]Disagreement, error) {
	texts := readEnglish(kept)
	found := figureDisagreements(readings, texts)
	for _, pair := range suspects(readings, texts, found) {
		forward, err := j.contradicts(ctx, pair.SaysA, pair.SaysB)
		if err != nil {
			return found, err
		}
		if forward < ConflictFrom {
			continue
		}
		backward, err := j.contradicts(ctx, pair.SaysB, pair.SaysA)
		if err != nil {
			return found, err
		}
		if pair.Score = min(forward, backward); pair.Score >= ConflictFrom {
			found = append(found, pair)
		}
	}
	return found, nil
}

// FigureDisagreements is the part of [Judge.Disagreements] that needs no model.
func FigureDisagreements(readings []string, kept []ground.Passage) []Disagreement {
	return figureDisagreements(readings, readEnglish(kept))
}

// readEnglish leaves a passage in another language empty, so that indexes hold.
func readEnglish(kept []ground.Passage) []*text {
	texts := make([]*text, len(kept))
	for i, passage := range kept {
		if words.Foreign(passage.Text) {
			passage = ground.Passage{}
		}
		texts[i] = read(passage)
	}
	return texts
}

func figureDisagreements(readings []string, texts []*text) []Disagreement {
	return compare(readings, texts, question.figuresIn, func(q question, a, b answer) Disagreement {
		if !a.figure.Comparable(b.figure) || a.in.states(b.figure) || b.in.states(a.figure) ||
			otherFiguresDiffer(a.sentence, b.sentence, a.figure, b.figure) || !q.sameMatter(a, b) {
			return Disagreement{}
		}
		return Disagreement{Score: figureClash, SaysA: a.figure.Text, SaysB: b.figure.Text}
	})
}

// sameMatter reports whether two figures measure the same thing. The topic is
// enough for short sentences from two documents. Long ones touch many topics,
// and one document seldom disagrees with itself, so those must read alike.
func (q question) sameMatter(a, b answer) bool {
	const fewWords = 6
	terse := func(x answer) bool { return len(missing(words.Stems(x.terms()), q.topic, askingWords)) <= fewWords }
	oneDocument := a.in.Document != "" && a.in.Document == b.in.Document
	ownSubject := func(x, other answer) bool { return len(missing(words.Stems(x.terms()), other.stems)) > 0 }
	if oneDocument && ownSubject(a, b) && ownSubject(b, a) {
		return false
	}
	return likeness(a.sentence, b.sentence) >= alike || !oneDocument && terse(a) && terse(b) && max(a.cover, b.cover) > sameSubject
}

// suspects returns the pairs that are worth reading with the model, the most
// alike first. Figures that differ are left to the rules.
func suspects(readings []string, texts []*text, found []Disagreement) []Disagreement {
	pairs := compare(readings, texts, question.sentencesIn, func(q question, a, b answer) Disagreement {
		similar := likeness(a.sentence, b.sentence)
		flipped := a.negated() != b.negated()
		switch {
		case !q.single && !flipped, !flipped && !slices.EqualFunc(a.figures, b.figures, agree),
			!flipped && (sameTerms(a.sentence, b.sentence) || !a.nearCopy(b, q.topic) || !b.nearCopy(a, q.topic)),
			min(a.cover, b.cover) <= sameSubject && similar <= alike,
			similar < alike && (!q.yesNo || similar < alike/2),
			(flipped || q.yesNo) && (a.narrows(b, q.topic) || b.narrows(a, q.topic)):
			return Disagreement{}
		}
		return Disagreement{Score: similar, SaysA: a.text, SaysB: b.text}
	})
	pairs = slices.DeleteFunc(pairs, func(d Disagreement) bool { return paired(found, d.A, d.B) })
	slices.SortStableFunc(pairs, func(a, b Disagreement) int { return cmp.Compare(b.Score, a.Score) })
	return pairs[:min(len(pairs), maxSuspects)]
}

// nearCopy reports whether a adds only a few words to b and the topic.
func (a answer) nearCopy(b answer, topic set) bool {
	const added = 3
	return len(missing(words.Stems(a.terms()), b.stems, topic)) <= added
}

// narrows reports whether a speaks of a special case of what b does: "guide
// dogs" beside "dogs", or "for staff" beside nothing.
func (a answer) narrows(b answer, topic set) bool {
	known := words.Stems(b.words)
	for stem := range topic {
		known[stem] = true
	}
	terms := a.terms()
	return a.restricted(known, restrictors) || a.restricted(known, placers) && b.restricted(a.stems, placers) ||
		len(terms) > 1 && !known[terms[0].Stem] && a.modified(known)[terms[1].Stem]
}

// compare returns, for each two passages, the first clash between their answers.
func compare(readings []string, texts []*text, answersIn func(question, *text) []answer, clash func(q question, a, b answer) Disagreement) (found []Disagreement) {
	for _, reading := range english(readings) {
		q := readQuestion(reading)
		answers := make([][]answer, len(texts))
		for b, t := range texts {
			answers[b] = answersIn(q, t)
			for a := range b {
				if d := q.firstClash(answers[a], answers[b], clash); d.Score > 0 && !paired(found, a, b) {
					d.A, d.B = a, b
					found = append(found, d)
				}
			}
		}
	}
	return found
}

func (q question) firstClash(ours, theirs []answer, clash func(q question, a, b answer) Disagreement) Disagreement {
	for _, a := range ours {
		for _, b := range theirs {
			if d := clash(q, a, b); d.Score > 0 && !distinct(a, b, q.topic) {
				return d
			}
		}
	}
	return Disagreement{}
}

func paired(found []Disagreement, a, b int) bool {
	return slices.ContainsFunc(found, func(d Disagreement) bool { return d.A == a && d.B == b })
}

// likeness is the share of their terms that two sentences have in common (Dice's coefficient).
func likeness(a, b sentence) float64 {
	x, y := words.Stems(a.terms()), words.Stems(b.terms())
	return 2 * share(x, y) * float64(len(x)) / float64(max(1, len(x)+len(y)))
}
