package numbers

import (
	"strings"

	"plumbline/ground"
	"plumbline/judging/internal/figures"
	"plumbline/judging/internal/words"
)

// pause is how strongly the text breaks before a token.
type pause uint8

const (
	comma pause = iota + 1
	conjunction
	commaAndConjunction
	semicolon
)

var conjunctions = words.List("and or but while whereas versus vs compared plus then")

// token is a word, or a whole figure.
type token struct {
	text, stem string
	content    bool
	negation   bool
	figure     bool
	pause      pause
	// value is set after a colon.
	value bool
}

// sentence is a claim, or a sentence, row or record of a source.
type sentence struct {
	text     string
	tokens   []token
	mentions []mention
	// unit numbers the sentences that are read together, such as the parts of one record.
	unit int
}

// mention is a figure in its sentence.
type mention struct {
	figures.Figure
	in *sentence
	at int // its token
}

func readSentence(text string, found []figures.Figure) *sentence {
	s := &sentence{tokens: make([]token, 0, strings.Count(text, " ")+2), mentions: make([]mention, 0, len(found))}
	s.read(text, found)
	return s
}

// read reuses the sentence's memory.
func (s *sentence) read(text string, found []figures.Figure) {
	s.text, s.tokens, s.mentions = text, s.tokens[:0], s.mentions[:0]
	end := 0
	add := func(t token, span ground.Span) {
		gap := text[min(end, span.Start):span.Start]
		t.pause, t.value = pauseOf(gap, t.text), gap != " " && strings.Contains(gap, ":")
		s.tokens, end = append(s.tokens, t), span.End
	}
	inFigure := 0
	for w := range words.All(text) {
		if len(found) > 0 && w.End > found[0].Start {
			f := found[0]
			if s.restates(&f) {
				end = f.End
			} else {
				add(token{stem: w.Stem, content: true, figure: true}, f.Span)
			}
			s.mentions = append(s.mentions, mention{f, s, len(s.tokens) - 1})
			found, inFigure = found[1:], f.End
		}
		if w.Start >= inFigure {
			add(token{text: w.Text, stem: w.Stem, content: !w.Stop(), negation: w.Negation()}, w.Span)
		}
	}
}

// restates reports whether f repeats the last figure in brackets, as in
// "thirty (31) days". The two then share a token.
func (s *sentence) restates(f *figures.Figure) bool {
	if len(s.mentions) == 0 {
		return false
	}
	last := s.mentions[len(s.mentions)-1]
	if strings.TrimSpace(s.text[last.End:f.Start]) != "(" || last.Kind != f.Kind && min(last.Kind, f.Kind) != figures.Number || f.Kind == figures.Date {
		return false
	}
	if strings.Contains(f.Text, ")") {
		f.Text = s.text[last.Start:f.End]
	}
	return true
}

func pauseOf(gap, word string) pause {
	switch hasComma := gap != " " && strings.Contains(gap, ","); {
	case gap != " " && strings.Contains(gap, ";"):
		return semicolon
	case hasComma && conjunctions.Get(word):
		return commaAndConjunction
	case conjunctions.Get(word):
		return conjunction
	case hasComma:
		return comma
	}
	return 0
}

// word returns the word at an offset from the figure, or "".
func (m *mention) word(offset int) string {
	if i := m.at + offset; i >= 0 && i < len(m.in.tokens) {
		return m.in.tokens[i].text
	}
	return ""
}

// near reports whether one of the words stands between two offsets from the figure.
func (m *mention) near(set map[string]bool, from, to int) bool {
	for offset := from; offset <= to; offset++ {
		if set[m.word(offset)] {
			return true
		}
	}
	return false
}

func (s *sentence) has(set map[string]bool) bool {
	for i := range s.tokens {
		if set[s.tokens[i].text] {
			return true
		}
	}
	return false
}

// field reports whether the figure is the value in "key: value".
func (m *mention) field() bool { return m.in.tokens[m.at].value }

// clause returns the range of tokens around the figure that no pause interrupts.
func (m *mention) clause() (from, to int) {
	tokens := m.in.tokens
	for from = m.at; from > 0 && tokens[from].pause == 0; {
		from--
	}
	for to = m.at + 1; to < len(tokens) && tokens[to].pause == 0; {
		to++
	}
	return from, to
}

// zone returns the range of tokens that speak of this figure rather than of
// another of its kind: the sentence is cut at the strongest pause between two.
func (m *mention) zone() (from, to int) {
	tokens, last := m.in.tokens, -1
	for i := range m.in.mentions {
		other := &m.in.mentions[i]
		if other.Kind != m.Kind {
			continue
		}
		if last >= 0 && other.Bound != figures.To {
			first, final := strongestPauses(tokens, last+1, other.at)
			if final > m.at {
				return from, final
			}
			from = max(from, first)
		}
		last = other.at
	}
	return from, len(tokens)
}

// strongestPauses returns the first and last of the strongest pauses in a range
// of tokens, or zeros. What lies between them may belong to either side.
func strongestPauses(tokens []token, from, to int) (first, final int) {
	var strongest pause
	for at := from; at <= to; at++ {
		if p := tokens[at].pause; p > strongest {
			first, final, strongest = at, at, p
		} else if p == strongest && p > 0 {
			final = at
		}
	}
	return first, final
}

// key returns the last two words that name a field.
func (m *mention) key() []token {
	from, _ := m.clause()
	return m.in.tokens[max(from, m.at-2):m.at]
}

// frame is how far two figures stand in the very same words.
type frame struct {
	length int
	// closed says that the words agree on both sides, far enough to be one statement.
	closed bool
}

func frameOf(a, b *mention) frame {
	const side, enough = 3, 4
	content, f := 0, frame{closed: true}
	whole := true
	for _, step := range [2]int{-1, 1} {
		i, j, n := a.at+step, b.at+step, 0
		inside := func(at int, m *mention) bool { return at >= 0 && at < len(m.in.tokens) }
		for ; inside(i, a) && inside(j, b) && a.in.tokens[i].stem == b.in.tokens[j].stem; i, j, n = i+step, j+step, n+1 {
			if a.in.tokens[i].content {
				content++
			}
		}
		ended := !inside(i, a) && (!inside(j, b) || step < 0 && b.in.tokens[j+1].value)
		f.length += n
		f.closed = f.closed && (n >= side || ended || n > 0 && !inside(i, a))
		whole = whole && ended
	}
	f.closed = f.closed && (content >= 2 && f.length >= enough || whole && content > 0)
	return f
}
