package support

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"plumbline/judging/internal/words"
)

// source is all that can be known of a passage's text before any claim. It is never changed.
type source struct {
	units []unit
	// vocabulary counts the uses of each stem.
	vocabulary map[string]int
	wordings   wordings
	record     record
}

// unit is a sentence with its words' stems in order.
type unit struct {
	words.Sentence
	sequence []string
	// spelled and spelledAlone are its spelling with and without its lead.
	spelled, spelledAlone string
	// anaphoric says that it opens with a pronoun.
	anaphoric bool
}

var pronouns = words.Set("it its they their he his she her this these that those")

func parse(text string) *source {
	s := &source{vocabulary: map[string]int{}, wordings: wordingsOf(text)}
	for _, sentence := range words.Sentences(text) {
		all := words.Split(sentence.String())
		if len(all) == 0 {
			continue
		}
		u := unit{Sentence: sentence, sequence: make([]string, len(all)), anaphoric: pronouns[all[0].Text]}
		u.spelled = spelling(sentence.String(), sentence.Partial)
		if sentence.Lead != "" && !forbids(words.Split(sentence.Lead)) {
			u.spelledAlone = spelling(sentence.Text, sentence.Partial)
		}
		for i, word := range all {
			u.sequence[i] = word.Stem
			s.vocabulary[word.Stem]++
		}
		s.record.note(sentence)
		s.units = append(s.units, u)
	}
	return s
}

const (
	// Texts under shelvedFrom bytes are quicker to parse than they are worth keeping.
	shelvedFrom = 8 << 10
	// shelfBytes bounds the texts kept, but for the latest.
	shelfBytes = 4 << 20
)

// shelf keeps long texts parsed, so that the claims of an answer share the work.
type shelf struct {
	mu      sync.Mutex
	sources *simplelru.LRU[string, func() *source]
	bytes   int
}

func newShelf() *shelf {
	s := &shelf{}
	// The only error is for a size that is not positive.
	s.sources, _ = simplelru.NewLRU(math.MaxInt, func(text string, _ func() *source) { s.bytes -= len(text) })
	return s
}

func (s *shelf) parsed(text string) *source {
	if len(text) < shelvedFrom {
		return parse(text)
	}
	s.mu.Lock()
	parsed, ok := s.sources.Get(text)
	if !ok {
		parsed = sync.OnceValue(func() *source { return parse(text) })
		s.sources.Add(text, parsed)
		for s.bytes += len(text); s.bytes > shelfBytes && s.sources.Len() > 1; {
			s.sources.RemoveOldest()
		}
	}
	s.mu.Unlock()
	return parsed()
}
