package support

import (
	"math"
	"strings"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"plumbline/judging/internal/words"
)

// source is all that can be known of a passage's text before any claim. It is never changed.
type source struct {
	units []unit
	// vocabulary counts the uses of each stem.
	vocabulary map[string]int
	wordings   func() wordings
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
	s := &source{vocabulary: map[string]int{}, wordings: sync.OnceValue(func() wordings { return wordingsOf(text) })}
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
	// shelfBytes bounds the texts kept, but for the latest. Each counts for entryBytes more than its length.
	shelfBytes = 2 << 20
	entryBytes = 64
)

// shelf keeps recent texts parsed, so that the claims of an answer share the work.
type shelf struct {
	mu      sync.Mutex
	sources *simplelru.LRU[string, func() *source]
	bytes   int
}

func newShelf() *shelf {
	s := &shelf{}
	// The only error is for a size that is not positive.
	s.sources, _ = simplelru.NewLRU(math.MaxInt, func(text string, _ func() *source) { s.bytes -= len(text) + entryBytes })
	return s
}

func (s *shelf) parsed(text string) *source {
	s.mu.Lock()
	parsed, ok := s.sources.Get(text)
	if !ok {
		text := strings.Clone(text) // or it would keep alive whatever it was cut from
		parsed = sync.OnceValue(func() *source { return parse(text) })
		s.sources.Add(text, parsed)
		for s.bytes += len(text) + entryBytes; s.bytes > shelfBytes && s.sources.Len() > 1; {
			s.sources.RemoveOldest()
		}
	}
	s.mu.Unlock()
	return parsed()
}
