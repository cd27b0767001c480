package passages

import (
	"slices"
	"strings"

	"plumbline/ground"
	"plumbline/judging/internal/figures"
	"plumbline/judging/internal/words"
)

type set = map[string]bool

// text is a passage, read once.
type text struct {
	ground.Passage
	sentences []sentence
	// labels holds the stems of the title and headings; stems, those of the body too.
	labels, stems set
	figures       []figures.Figure
}

type sentence struct {
	text    string
	words   []words.Word
	stems   set
	figures []figures.Figure
}

func read(passage ground.Passage) *text {
	t := &text{Passage: passage}
	t.labels, t.stems = contentStems(t.label()), contentStems(t.whole())
	for _, s := range words.Sentences(passage.Text) {
		next := readSentence(s.String())
		t.sentences = append(t.sentences, next)
		t.figures = append(t.figures, next.figures...)
	}
	return t
}

func readSentence(s string) sentence {
	all := words.Split(s)
	return sentence{s, all, words.Stems(words.Content(all)), figures.Find(s)}
}

func (t *text) label() string {
	section := t.Section
	if strings.Contains(t.Heading, section) {
		section = ""
	}
	return strings.Join(strings.Fields(t.Title+" "+section+" "+t.Heading), " ")
}

func (t *text) whole() string {
	if label := t.label(); label != "" {
		return label + "\n" + t.Text
	}
	return t.Text
}

// states reports whether the passage gives the figure anywhere.
func (t *text) states(figure figures.Figure) bool {
	return slices.ContainsFunc(t.figures, func(f figures.Figure) bool { return agree(f, figure) })
}

func agree(a, b figures.Figure) bool { return a.Equal(b) || a.Rounds(b) || b.Rounds(a) }

func (s sentence) negated() bool { return slices.ContainsFunc(s.words, words.Word.Negation) }

func (s sentence) has(list set) bool {
	return slices.ContainsFunc(s.words, func(w words.Word) bool { return list[w.Text] })
}

func (s sentence) inFigure(w words.Word) bool {
	return slices.ContainsFunc(s.figures, func(f figures.Figure) bool { return w.Start < f.End && f.Start < w.End })
}

// terms returns the content words that are neither figures nor negations.
func (s sentence) terms() []words.Word {
	return slices.DeleteFunc(slices.Clone(s.words), func(w words.Word) bool { return !s.isTerm(w) })
}

func (s sentence) isTerm(w words.Word) bool {
	return !w.Stop() && !w.Negation() && !w.Number() && (!s.inFigure(w) || s.counted(w))
}

// counted reports whether the word is what a bare number counts: "12 books".
func (s sentence) counted(w words.Word) bool {
	return slices.ContainsFunc(s.figures, func(f figures.Figure) bool { return f.Kind == figures.Number && w.Start < f.End && f.Start < w.End })
}

// before returns the words ahead of a byte offset.
func (s sentence) before(offset int) []words.Word {
	i, _ := slices.BinarySearchFunc(s.words, offset, func(w words.Word, at int) int { return w.Start - at })
	return s.words[:i]
}

// around returns the part of the sentence within reach of a figure.
func (s sentence) around(figure figures.Figure) sentence {
	const reach = 14
	at := len(s.before(figure.Start))
	s.words = s.words[max(0, at-reach):min(len(s.words), at+reach)]
	s.stems = words.Stems(words.Content(s.words))
	return s
}

func contentStems(s string) set { return words.Stems(words.Content(words.Split(s))) }

func stemSet(list string) set { return words.Stems(words.Split(list)) }

// share is how much of wanted is in any of the sets; zero if nothing is wanted.
func share(wanted set, in ...set) float64 {
	if len(wanted) == 0 {
		return 0
	}
	return 1 - float64(len(missing(wanted, in...)))/float64(len(wanted))
}

// missing returns what is wanted and in none of the sets.
func missing(wanted set, in ...set) set {
	lacking := set{}
	for stem := range wanted {
		if !slices.ContainsFunc(in, func(s set) bool { return s[stem] }) {
			lacking[stem] = true
		}
	}
	return lacking
}
