package support

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"plumbline/ground"
	"plumbline/internal/embedded"
	"plumbline/judging/internal/words"
)

const (
	// evidenceWords is how much evidence the model reads at once.
	evidenceWords = 110
	// maxClaimWords leaves the evidence room among the model's 512 tokens.
	maxClaimWords = 250
	// focusFrom is the share of a claim that one sentence must hold to be read alone as well.
	focusFrom = 0.6
)

// reading is all that is known of one query. Features are functions of it.
type reading struct {
	claim    claim
	passages []ground.Passage
	sources  []*source
	// labels holds the stems of each passage's title, heading and section.
	labels    []map[string]bool
	sentences []*sentence
	// found holds the claim's stems that stand anywhere in the passages or their labels.
	found map[string]bool
	// selected is the evidence, best first.
	selected []*sentence
	// bestWords are the words of the best sentence.
	bestWords []words.Word
	verbatim  bool
	recorded  standing
	// whole is the model's reading of the selection; focus, of the best
	// sentence alone where that holds much of the claim, and otherwise the same.
	whole, focus embedded.Entailment
}

// sentence is a unit of evidence.
type sentence struct {
	*unit
	// passage and index place it among the query's passages and the reading's sentences.
	passage, index int
	// length counts its words, those of the lead included.
	length int
	// phrasing is the share of the claim's bigrams that it has.
	phrasing float64
	// stems holds those of the claim's stems that the sentence has.
	stems map[string]bool
}

func (j *Judge) read(ctx context.Context, query Query) (*reading, error) {
	r := &reading{passages: query.Passages}
	for _, passage := range query.Passages {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		r.sources = append(r.sources, j.shelf.parsed(passage.Text))
		r.labels = append(r.labels, words.Stems(words.Split(label(passage))))
	}
	r.claim = newClaim(query, r.sources, r.labelled)
	if err := r.index(ctx); err != nil {
		return nil, err
	}
	r.selected = r.quoted(query.Claim)
	switch r.verbatim = r.selected != nil; {
	case r.verbatim:
		return r, nil
	case len(r.claim.words) > maxClaimWords:
		return nil, fmt.Errorf("the claim has over %d words: %w", maxClaimWords, ground.ClaimTooLong)
	case words.Foreign(r.claim.text):
		return nil, fmt.Errorf("the claim is not in English: %w", ground.UnsupportedLanguage)
	case len(r.sentences) == 0 || len(r.claim.words) == 0:
		return r, nil
	}
	r.selected = r.selectEvidence()
	r.recorded = r.standing()
	err := j.entail(ctx, r)
	r.bestWords = words.Split(r.best().String())
	return r, err
}

// index notes where the claim's words stand.
func (r *reading) index(ctx context.Context) error {
	r.found = map[string]bool{}
	for stem := range r.claim.stems {
		r.found[stem] = r.labelled(stem)
	}
	for p, s := range r.sources {
		for i := range s.units {
			r.add(&s.units[i], p)
		}
	}
	return ctx.Err()
}

func (r *reading) add(u *unit, passage int) {
	s := &sentence{unit: u, passage: passage, index: len(r.sentences), length: len(u.sequence)}
	shared := map[bigram]bool{}
	previous := ""
	for _, stem := range u.sequence {
		if r.claim.stems[stem] {
			if s.stems == nil {
				s.stems = map[string]bool{}
			}
			s.stems[stem], r.found[stem] = true, true
		}
		if pair := (bigram{previous, stem}); r.claim.bigrams[pair] {
			shared[pair] = true
		}
		previous = stem
	}
	s.phrasing = r.claim.bigramShare(shared)
	r.sentences = append(r.sentences, s)
}

// uses counts how often the passages have a stem.
func (r *reading) uses(stem string) (n int) {
	for _, s := range r.sources {
		n += s.vocabulary[stem]
	}
	return n
}

// entail has the model read the selection, less its weakest sentences if the pair is too long.
func (j *Judge) entail(ctx context.Context, r *reading) (err error) {
	for {
		if err = j.readTwice(ctx, r); !errors.Is(err, embedded.ErrTooLong) {
			return err
		}
		if len(r.selected) == 1 && !r.narrowBest() {
			return fmt.Errorf("the claim leaves no room for evidence: %w", ground.ClaimTooLong)
		}
		r.selected = r.selected[:(len(r.selected)+1)/2]
	}
}

// readTwice reads the selection and its best sentence side by side, since the last claim's verdict waits for both.
func (j *Judge) readTwice(ctx context.Context, r *reading) (err error) {
	var (
		focusing sync.WaitGroup
		focusErr error
	)
	focused := len(r.selected) > 1 && r.share(r.best().stems) >= focusFrom
	if focused {
		best := r.premise(r.selected[:1])
		focusing.Go(func() { r.focus, focusErr = j.model.Entail(ctx, best, r.claim.text) })
	}
	r.whole, err = j.model.Entail(ctx, r.premise(r.selected), r.claim.text)
	if focusing.Wait(); !focused {
		r.focus = r.whole
	}
	return cmp.Or(err, focusErr)
}

func (r *reading) best() *sentence { return r.selected[0] }

func (r *reading) labelled(stem string) bool {
	return slices.ContainsFunc(r.labels, func(label map[string]bool) bool { return label[stem] })
}

// share returns how much of the claim's content stands among stems or in the labels.
func (r *reading) share(stems map[string]bool) float64 {
	return fraction(r.claim.content, func(word words.Word) bool { return stems[word.Stem] || r.labelled(word.Stem) })
}

// restsOnForeignText reports whether a verdict might hang on evidence that the
// model cannot read. A pass rests on the best sentence; a failure, on them all.
func (r *reading) restsOnForeignText(supported bool) bool {
	if len(r.selected) == 0 {
		return false
	}
	// Evidence that has the claim's own ordinary words is readable, whatever surrounds them.
	ordinary := slices.DeleteFunc(slices.Clone(r.claim.content), func(w words.Word) bool { return w.Capital || w.Number() })
	if fraction(ordinary, func(w words.Word) bool { return r.best().stems[w.Stem] }) > 2.0/3 {
		return false
	}
	if words.Foreign(r.best().Text) {
		return true
	}
	return !supported && r.hasForeignPassage()
}

// hasForeignPassage reports whether a third or more of some passage is not
// English, by an even sample of its sentences.
func (r *reading) hasForeignPassage() bool {
	const sample = 60
	foreign, all := make([]int, len(r.passages)), make([]int, len(r.passages))
	for i, s := range r.sentences {
		if all[s.passage] > 0 && i%(len(r.sentences)/sample+1) != 0 {
			continue
		}
		all[s.passage] += s.length
		if words.Foreign(s.Text) {
			foreign[s.passage] += s.length
		}
	}
	for p := range all {
		if foreign[p] > 0 && 3*foreign[p] >= all[p] {
			return true
		}
	}
	return false
}

func count[T any](all []T, test func(T) bool) (n float64) {
	for _, one := range all {
		if test(one) {
			n++
		}
	}
	return n
}

// fraction is zero for no items.
func fraction[T any](all []T, test func(T) bool) float64 {
	return count(all, test) / float64(max(len(all), 1))
}
