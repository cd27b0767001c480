package rank

import (
	"cmp"
	"errors"
	"math"
	"slices"
)

const (
	// BM25's usual constants.
	k1, b = 1.2, 0.75
	// sectionBonus lifts the passages of a section that the query names by as
	// much as a perfect score from one of the two methods.
	sectionBonus = 1
	// minSpread keeps cosines that barely differ from being stretched into a clear lead.
	minSpread = 0.2
)

var errWidth = errors.New("the embedding model gives vectors of another size than those indexed under its name")

// Query is what passages are compared with.
type Query struct {
	Terms []string
	// Sections are the identifiers that the query names.
	Sections []string
	Vector   []float32
}

// Hit is a passage that was found.
type Hit struct {
	// Shard is an index into the shards that were searched.
	Shard int
	File  int64
	// Seq counts the file's passages from zero.
	Seq int
}

type candidate struct {
	Hit
	name  string
	score float32
}

// scores has a number for each slot of each shard.
type scores [][]float32

func newScores(shards []*Shard) scores {
	all := make(scores, len(shards))
	for i, s := range shards {
		all[i] = make([]float32, len(s.slots))
	}
	return all
}

// Search returns the best passages of shards, taken as one collection. The two
// methods count equally, each scaled so that its best passage scores 1: unlike
// ranks, scores keep a clear winner clear.
func Search(shards []*Shard, q Query, limit int) ([]Hit, error) {
	dense, mean, nearest, err := cosines(shards, q.Vector)
	if err != nil {
		return nil, err
	}
	fused := bm25(shards, q.Terms)
	spread := max(nearest-mean, minSpread)
	top := leaders{limit: limit, floor: float32(math.Inf(-1))}
	for n, s := range shards {
		for _, id := range distinct(q.Sections) {
			s.each(SectionTerm(id), func(i, _ int) { fused[n][i] += sectionBonus })
		}
		for i := range s.slots {
			score := fused[n][i] + (dense[n][i]-mean)/spread
			if f := s.slots[i].file; score >= top.floor && s.holds(i) {
				top.add(candidate{Hit{n, f.id, i - f.first}, f.name, score})
			}
		}
	}
	return top.hits(), nil
}

func distinct(terms []string) []string { return slices.Compact(slices.Sorted(slices.Values(terms))) }

func cosines(shards []*Shard, vector []float32) (all scores, mean, nearest float32, err error) {
	all, nearest = newScores(shards), -1
	p := newProbe(vector)
	var total float64
	live := 0
	for n, s := range shards {
		if s.live > 0 && s.width != len(p.codes) {
			return nil, 0, 0, errWidth
		}
		live += s.live
		for i := range s.slots {
			if slot := &s.slots[i]; s.holds(i) {
				cosine := p.cosine(slot.codes, slot.codeSum, slot.scale)
				all[n][i], nearest = cosine, max(nearest, cosine)
				total += float64(cosine)
			}
		}
	}
	return all, float32(total / float64(max(1, live))), nearest, nil
}

// bm25 scores every passage, as a share of the best score.
func bm25(shards []*Shard, terms []string) scores {
	all := newScores(shards)
	var live, length int
	for _, s := range shards {
		live, length = live+s.live, length+s.length
	}
	perTerm := k1 * b * float32(live) / float32(max(1, length))
	var best float32
	for _, term := range distinct(terms) {
		holders := 0
		for _, s := range shards {
			s.each(term, func(int, int) { holders++ })
		}
		idf := float32(math.Log(1 + (float64(live-holders)+0.5)/(float64(holders)+0.5)))
		for n, s := range shards {
			own := all[n]
			s.each(term, func(i, count int) {
				own[i] += idf * float32(count) / (float32(count) + k1*(1-b) + perTerm*float32(s.slots[i].length))
				if own[i] > best {
					best = own[i]
				}
			})
		}
	}
	for _, own := range all {
		for i := range own {
			own[i] /= cmp.Or(best, 1)
		}
	}
	return all
}

// leaders keeps the best candidates; none below floor can be among them.
type leaders struct {
	candidates []candidate
	limit      int
	floor      float32
}

func (l *leaders) add(c candidate) {
	if l.candidates = append(l.candidates, c); len(l.candidates)/2 > l.limit {
		l.trim()
		l.floor = l.candidates[l.limit-1].score
	}
}

func (l *leaders) trim() {
	slices.SortFunc(l.candidates, func(x, y candidate) int {
		return cmp.Or(cmp.Compare(y.score, x.score), cmp.Compare(x.Shard, y.Shard), cmp.Compare(x.name, y.name), cmp.Compare(x.Seq, y.Seq))
	})
	l.candidates = l.candidates[:min(l.limit, len(l.candidates))]
}

func (l *leaders) hits() []Hit {
	l.trim()
	hits := make([]Hit, len(l.candidates))
	for i, c := range l.candidates {
		hits[i] = c.Hit
	}
	return hits
}
