package hedges

import (
	"slices"
	"sync"

	"plumbline/judging/internal/figures"
	"plumbline/judging/internal/words"
)

// sentence is a claim, or a sentence of a source.
type sentence struct {
	text  string
	words []words.Word
	// stems are those of the content words, sorted and distinct.
	stems   []string
	figures func() []figures.Figure
	hedges  []hedge
}

func figuresOf(text string) func() []figures.Figure {
	return sync.OnceValue(func() []figures.Figure { return figures.Find(text) })
}

func readSentence(text string, find func() []figures.Figure) *sentence {
	s := &sentence{text: text, words: words.Split(text), figures: find}
	s.stems = make([]string, 0, len(s.words))
	for _, w := range s.words {
		if !w.Stop() {
			s.stems = append(s.stems, w.Stem)
		}
	}
	slices.Sort(s.stems)
	s.stems = slices.Compact(s.stems)
	return s
}

// framing is what an answer says about its sources, and no part of the statement.
var framing = words.Stems(words.Split("yes according policy source passage document states says based"))

// statement is a claim.
type statement struct{ *sentence }

func readClaim(text string, found []figures.Figure) statement {
	c := statement{readSentence(text, func() []figures.Figure { return found })}
	c.stems = slices.DeleteFunc(c.stems, func(stem string) bool { return framing[stem] })
	return c
}

func (s *sentence) holds(stem string) bool { return slices.Contains(s.stems, stem) }

// has reports whether one of the set stands in a range of words, which may overrun the sentence.
func (s *sentence) has(set map[string]bool, from, to int) bool {
	return slices.ContainsFunc(s.words[max(0, from):min(to, len(s.words))], func(w words.Word) bool { return set[w.Text] })
}

// wordAt returns the first word that ends after an offset.
func (s *sentence) wordAt(offset int) int {
	at, _ := slices.BinarySearchFunc(s.words, offset+1, func(w words.Word, end int) int { return w.End - end })
	return at
}

func (s *sentence) negated(at int) bool {
	const reach = 3
	return slices.ContainsFunc(s.words[max(0, at-reach):at], words.Word.Negation)
}

// neighbour returns the stem of the nearest content word on one side, or "".
func (s *sentence) neighbour(at, step int) string {
	for at += step; at >= 0 && at < len(s.words); at += step {
		if w := s.words[at]; !w.Stop() && !auxiliaries[w.Text] {
			return w.Stem
		}
	}
	return ""
}

// source is a passage, read once for all the claims that cite it.
type source struct {
	hedged []*sentence
	// all is needed only once a hedge seems dropped.
	all func() []*sentence
}

var recent = words.NewRecent(readSource)

func sourceOf(text string) *source { return recent.Get(text, len(text)) }

func readSource(text string) *source {
	s := &source{}
	if mayHedge(text) {
		s.hedged = slices.DeleteFunc(readSentences(text, mayHedge), func(s *sentence) bool { return len(s.hedges) == 0 })
	}
	s.all = sync.OnceValue(func() []*sentence { return readSentences(text, func(string) bool { return true }) })
	return s
}

func readSentences(text string, wanted func(string) bool) (all []*sentence) {
	for _, each := range words.PassageSentences(text) {
		if plain := each.String(); wanted(plain) {
			s := readSentence(plain, figuresOf(plain))
			s.findHedges()
			all = append(all, s)
		}
	}
	return all
}

// repeats reports whether s has the claim's word between the same neighbours, outside h.
func (s *sentence) repeats(c statement, i int, h hedge) bool {
	for j, w := range s.words {
		if w.Text == c.words[i].Text && j != h.first && s.neighbour(j, 1) == c.neighbour(i, 1) && s.neighbour(j, -1) == c.neighbour(i, -1) {
			return true
		}
	}
	return false
}

// states reports whether s holds what h governs, somewhere free of hedges.
func (s *sentence) states(hedged *sentence, h hedge) bool {
	if h.kind == bound {
		return slices.ContainsFunc(s.figures(), func(f figures.Figure) bool {
			return f.Equal(h.figure) && !slices.ContainsFunc(s.hedges, func(own hedge) bool { return own.figure.Span == f.Span })
		})
	}
	for at, w := range s.words {
		if w.Stem == h.stem && !s.has(softeners, at-4, at) && (at == 0 || !nominal[s.words[at-1].Text]) &&
			(s.text != hedged.text || s.neighbour(at, 1) == hedged.neighbour(h.governed, 1)) &&
			!slices.ContainsFunc(s.hedges, func(own hedge) bool { return own.kind != bound && own.governed == at }) {
			return true
		}
	}
	return false
}
