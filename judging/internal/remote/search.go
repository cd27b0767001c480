package remote

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"plumbline/ground"
	"plumbline/internal/decide"
	"plumbline/judging/internal/words"
)

const gap = " … "

// piece is a sentence, or a part of one that is too long for a window.
type piece struct {
	passage int
	text    string
	// matches holds the stems that it shares with the query, in order.
	matches []string
	score   float64
}

// search ranks every piece of some passages by the words it shares with a query.
type search struct {
	room     int
	captions []string
	pieces   []piece
	stems    []string
	// unread holds the pieces that no window has been built around or has held, best first.
	unread []int
}

func newSearch(query string, passages []ground.Passage, room int) *search {
	s := &search{room: room, stems: slices.Sorted(maps.Keys(words.Stems(words.Content(words.Split(query)))))}
	for i, passage := range passages {
		s.add(i, passage)
	}
	s.rank()
	return s
}

func (s *search) add(index int, passage ground.Passage) {
	caption, sentences := caption(passage), words.Sentences(passage.Text)
	if length(caption) > s.room/4 {
		// It is too long to repeat in every window, so it is searched like the text.
		caption, sentences = "", append(words.Sentences(caption), sentences...)
	}
	s.captions = append(s.captions, caption)
	for _, sentence := range sentences {
		for _, text := range decide.Windows(sentence.String(), s.room-s.cost(index)-length(gap)) {
			has := words.Stems(words.Split(text))
			matches := slices.DeleteFunc(slices.Clone(s.stems), func(stem string) bool { return !has[stem] })
			s.pieces = append(s.pieces, piece{passage: index, text: text, matches: slices.Clone(matches)})
		}
	}
}

// rank weighs a shared word by its rarity. Ties keep the order of the text.
func (s *search) rank() {
	holders := map[string]int{}
	for _, p := range s.pieces {
		for _, stem := range p.matches {
			holders[stem]++
		}
	}
	for i := range s.pieces {
		for _, stem := range s.pieces[i].matches {
			s.pieces[i].score += math.Log1p(float64(len(s.pieces)) / float64(holders[stem]))
		}
		s.unread = append(s.unread, i)
	}
	slices.SortStableFunc(s.unread, func(a, b int) int { return cmp.Compare(s.pieces[b].score, s.pieces[a].score) })
}

// share is how much of the query the best unread piece holds, from 0 to 1.
func (s *search) share() float64 {
	if len(s.unread) == 0 || len(s.stems) == 0 {
		return 0
	}
	return float64(len(s.pieces[s.unread[0]].matches)) / float64(len(s.stems))
}

// cost is the room that a passage's caption takes in a window.
func (s *search) cost(passage int) int { return length(s.captions[passage]) + len("\n\n\n") }

// next returns a window of the best unread pieces, each with its neighbours
// where they fit, since those often say what it is about.
func (s *search) next() string {
	held, opened, left := map[int]bool{}, map[int]bool{}, s.room
	hold := func(i int) bool {
		if i < 0 || i >= len(s.pieces) || held[i] {
			return held[i]
		}
		p := s.pieces[i]
		cost := length(p.text) + length(gap)
		if !opened[p.passage] {
			cost += s.cost(p.passage)
		}
		if cost <= left {
			held[i], opened[p.passage], left = true, true, left-cost
		}
		return held[i]
	}
	for _, i := range s.unread {
		if !hold(i) {
			break
		}
		hold(i - 1)
		hold(i + 1)
	}
	s.unread = slices.DeleteFunc(s.unread, func(i int) bool { return held[i] })
	return s.render(slices.Sorted(maps.Keys(held)))
}

func (s *search) render(held []int) string {
	var window strings.Builder
	for n, i := range held {
		p := s.pieces[i]
		switch {
		case n == 0 || s.pieces[held[n-1]].passage != p.passage:
			window.WriteString("\n\n" + s.captions[p.passage] + "\n")
		case held[n-1] == i-1:
			window.WriteString("\n")
		default:
			window.WriteString(gap)
		}
		window.WriteString(p.text)
	}
	return strings.TrimSpace(window.String())
}

func length(text string) int { return utf8.RuneCountInString(text) }
