package judging

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/judging/internal/passages"
)

// Sifted is what became of a question's candidate passages.
type Sifted struct {
	// Evidence is ordered by relevance and by the order given. A passage that could not be judged keeps its place in it.
	Evidence    []ground.Passage
	Conflicting []ground.Passage
	Dropped     []Drop
}

// Drop is a passage that is left out of the prompt.
type Drop struct {
	Passage ground.Passage
	Reason  ground.DropReason
}

// Sift judges the first candidates. Those past check.Candidates are kept, unchecked.
func (j *Judge) Sift(ctx context.Context, check config.PassagesCheck, readings []string, candidates []ground.Passage) Sifted {
	ctx, cancel := context.WithTimeout(ctx, check.Timeout)
	defer cancel()
	scores, errs := make([]passages.Scores, len(candidates)), make([]error, len(candidates))
	var judged sync.WaitGroup
	for i, candidate := range candidates {
		if i >= check.Candidates {
			errs[i] = ground.PairLimit
			continue
		}
		judged.Go(func() {
			s, err := j.passage(ctx, passages.Query{Readings: readings, Passage: candidate})
			scores[i], errs[i] = s, vet(ctx, err, s.Injection, s.Relevant, s.Contradicts, s.Evidence)
		})
	}
	judged.Wait()

	var sifted Sifted
	for i, candidate := range candidates {
		sifted.route(check, candidate, scores[i], errs[i])
	}
	orderJudged(sifted.Evidence)
	orderJudged(sifted.Conflicting)
	sifted.limitConflicts(check.MaxConflicting)
	sifted.setApart(j.disagreements(ctx, readings, sifted.Evidence[:min(len(sifted.Evidence), check.Candidates)]), check)
	return sifted
}

// route applies the rules in order; the first match wins.
func (s *Sifted) route(check config.PassagesCheck, passage ground.Passage, scores passages.Scores, err error) {
	if err == nil {
		passage.Relevance = &scores.Relevant
	}
	switch {
	case scores.Injection >= float64(check.Injection) && scores.Injection <= 1:
		s.Dropped = append(s.Dropped, Drop{passage, ground.DroppedInjection})
	case err != nil:
		passage.Unchecked = ground.FailureOf(err)
		s.Evidence = append(s.Evidence, passage)
	case scores.Relevant < float64(check.Relevance):
		s.Dropped = append(s.Dropped, Drop{passage, ground.DroppedIrrelevant})
	case scores.Contradicts >= float64(check.Conflict):
		s.Conflicting = append(s.Conflicting, passage)
	case scores.Evidence < float64(check.Evidence):
		s.Dropped = append(s.Dropped, Drop{passage, ground.DroppedNoEvidence})
	default:
		s.Evidence = append(s.Evidence, passage)
	}
}

// Each of the first weighedPlaces in the order of search costs a passage placeWeight
// of relevance: between near scores, search is the better guide.
const (
	placeWeight   = 0.03
	weighedPlaces = 10
)

// orderJudged sorts the judged passages among the places that they hold.
func orderJudged(all []ground.Passage) {
	var places []int
	for i, passage := range all {
		if passage.Relevance != nil {
			places = append(places, i)
		}
	}
	merit := func(place int) float64 { return *all[place].Relevance - placeWeight*float64(min(place, weighedPlaces)) }
	best := slices.SortedStableFunc(slices.Values(places), func(a, b int) int { return cmp.Compare(merit(b), merit(a)) })
	before := slices.Clone(all)
	for i, place := range places {
		all[place] = before[best[i]]
	}
}

func (s *Sifted) limitConflicts(most int) {
	for _, passage := range s.Conflicting[min(len(s.Conflicting), most):] {
		s.Dropped = append(s.Dropped, Drop{passage, ground.DroppedConflictLimit})
	}
	s.Conflicting = s.Conflicting[:min(len(s.Conflicting), most)]
}

// disagreements needs no model beside an outside judge, or once the time is up.
func (j *Judge) disagreements(ctx context.Context, readings []string, kept []ground.Passage) []passages.Disagreement {
	if j.local != nil {
		if found, err := j.local.Disagreements(ctx, readings, kept); err == nil {
			return found
		}
	}
	return passages.FigureDisagreements(readings, kept)
}

// setApart moves both sides of each disagreement, while the block has room for both.
func (s *Sifted) setApart(found []passages.Disagreement, check config.PassagesCheck) {
	moved := map[int]bool{}
	for _, pair := range found {
		sides := slices.DeleteFunc([]int{pair.A, pair.B}, func(i int) bool { return moved[i] })
		judged := s.Evidence[pair.A].Unchecked == "" && s.Evidence[pair.B].Unchecked == ""
		if !judged || pair.Score < float64(check.Conflict) || len(s.Conflicting)+len(sides) > check.MaxConflicting {
			continue
		}
		for _, i := range sides {
			s.Conflicting, moved[i] = append(s.Conflicting, s.Evidence[i]), true
		}
	}
	var rest []ground.Passage
	for i, passage := range s.Evidence {
		if !moved[i] {
			rest = append(rest, passage)
		}
	}
	s.Evidence = rest
}

// Relevant reports whether any passage reaches the floor; j must be embedded. A
// passage that cannot be scored counts as relevant: a failed check must not
// turn into a refusal.
func (j *Judge) Relevant(ctx context.Context, readings []string, candidates []ground.Passage, floor float64) bool {
	return slices.ContainsFunc(candidates, func(passage ground.Passage) bool {
		relevance, err := j.local.Relevance(ctx, passages.Query{Readings: readings, Passage: passage})
		return err != nil || relevance >= floor
	})
}
