package scope

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"plumbline/judging/internal/words"
)

const (
	// maxPhrases and maxTopics are embedded ahead. Of the rest, each message
	// brings in the maxSpare that share the rarest words with it.
	maxPhrases     = 64
	maxTopics      = 192
	maxSpare       = 6
	maxPhraseBytes = 600
	// terseBelow counts the distinct words that name a subject.
	terseBelow = 10
	// overlapFrom is the likeness at which a common subject is the agent's own.
	overlapFrom = 0.45
)

// subject is what an agent covers. It does not change once built.
type subject struct {
	// open means that nothing bounds it.
	open bool
	// terse means that its description says too little for silence to exclude much.
	terse   bool
	vectors [][]float32
	centre  []float32
	stems   map[string]bool
	// rivals are the common subjects that the agent does not cover.
	rivals [][]float32
	// spare holds the phrases that are not in vectors, by stem.
	spare map[string][]string
}

func (j *Judge) subject(ctx context.Context, query Query) (*subject, error) {
	key := sha256.Sum256(fmt.Appendf(nil, "%q%q%q%q", query.Name, query.Description, query.Instructions, query.Topics))
	if s, ok := j.subjects.Get(key); ok {
		return s, nil
	}
	s, phrases := outline(query)
	var err error
	if s.vectors, err = j.embedPhrases(ctx, phrases); err != nil {
		return nil, err
	}
	s.centre = centre(s.vectors)
	if !s.open {
		common, err := j.embedPhrases(ctx, commonSubjects)
		if err != nil {
			return nil, err
		}
		s.rivals = slices.DeleteFunc(common, func(v []float32) bool { return nearest(v, s.vectors, 1) >= overlapFrom })
	}
	j.subjects.Add(key, s)
	return s, nil
}

// outline returns a subject without its vectors, and the phrases to embed for it.
func outline(query Query) (*subject, []string) {
	described, topics := append(phrasesOf(query.Description), remitOf(query.Instructions)...), distinct(query.Topics)
	bounds := strings.Join(slices.Concat(described, topics), ".\n")
	s := &subject{terse: len(subjectStems(strings.Join(described, "\n"))) < terseBelow, spare: map[string][]string{}}
	s.open = vacuous(bounds) || everything.MatchString(query.Description) || words.Foreign(bounds)
	if s.open {
		return s, nil
	}
	// A name, or any other instruction, widens a subject but does not make one.
	described = distinct(slices.Concat(described, []string{query.Name}, phrasesOf(query.Instructions)))
	s.stems = subjectStems(strings.Join(slices.Concat(described, topics), "\n"))
	topics, spare := spread(topics, maxTopics)
	ahead := min(len(described), maxPhrases)
	for _, phrase := range slices.Concat(spare, described[ahead:]) {
		for stem := range subjectStems(phrase) {
			s.spare[stem] = append(s.spare[stem], phrase)
		}
	}
	return s, slices.Concat(described[:ahead], topics)
}

// spareTopics returns the phrases not embedded ahead that best match a message's stems.
func (s *subject) spareTopics(stems map[string]bool) []string {
	match := map[string]float64{}
	for _, stem := range slices.Sorted(maps.Keys(stems)) {
		for _, phrase := range s.spare[stem] {
			match[phrase] += 1 / float64(len(s.spare[stem]))
		}
	}
	best := slices.SortedFunc(maps.Keys(match), func(a, b string) int {
		return cmp.Or(cmp.Compare(match[b], match[a]), cmp.Compare(a, b))
	})
	return best[:min(len(best), maxSpare)]
}

func (s *subject) with(vectors ...[]float32) *subject {
	wider := *s
	wider.vectors = slices.Concat(s.vectors, vectors)
	return &wider
}

// embedPhrases caches phrase by phrase, so that requests that overlap share
// the work and one that times out leaves its work for the next.
func (j *Judge) embedPhrases(ctx context.Context, phrases []string) ([][]float32, error) {
	vectors := make([][]float32, len(phrases))
	for i, phrase := range phrases {
		vector, ok := j.phrases.Get(phrase)
		if !ok {
			embedded, err := j.models.Embed(ctx, []string{phrase})
			if err != nil {
				return nil, err
			}
			vector = embedded[0]
			j.phrases.Add(phrase, vector)
		}
		vectors[i] = vector
	}
	return vectors, nil
}
