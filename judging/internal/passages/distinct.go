package passages

import (
	"regexp"
	"slices"
	"strings"

	"plumbline/judging/internal/figures"
	"plumbline/judging/internal/words"
)

var (
	exceptions = words.Set("except exception exceptions notwithstanding however instead otherwise")
	conditions = words.Set("if unless when provided")
	// instruments are kinds of document that each set terms of their own.
	instruments = stemSet("agreement contract terms addendum licence license")
	// plainModifiers narrow nothing down: "written notice" is notice.
	plainModifiers = stemSet(`maximum minimum total full final recommended written prior paid get give receive take charge pay use
		need require allow offer keep make serve apply accept`)
	// adverbs follow a verb, which does not modify them: "laid off", "fell last year".
	adverbs = words.Set("off up out down over back after before last next only")
	rate    = regexp.MustCompile(`(?i)^ ?(?:/|(?:per|an?|each|every) )(hour|day|night|week|month|year|person|user|seat)`)
)

// distinct reports whether two answers are about different things or cases, so
// that both can hold. When in doubt they are: a false conflict costs evidence.
func distinct(a, b answer, topic set) bool {
	return a.in.Superseded != b.in.Superseded ||
		separateInstruments(a.in, b.in) ||
		siblings(a, b, topic) ||
		a.has(exceptions) != b.has(exceptions) ||
		a.has(conditions) && b.has(conditions) && !sameTerms(a.sentence, b.sentence) ||
		a.ownSubject(b, topic) && b.ownSubject(a, topic) ||
		rivalModifiers(a.sentence, b.sentence, a.in.stems, b.in.stems)
}

func sameTerms(a, b sentence) bool {
	x, y := words.Stems(a.terms()), words.Stems(b.terms())
	return len(missing(x, y)) == 0 || len(missing(y, x)) == 0
}

func separateInstruments(a, b *text) bool {
	return a.Title != b.Title && share(instruments, contentStems(a.Title)) > 0 && share(instruments, contentStems(b.Title)) > 0
}

// siblings reports whether the headings name two of the kind that was asked
// about: "Oak Room" and "Elm Room", to a question about rooms.
func siblings(a, b answer, topic set) bool {
	x, y := readSentence(a.in.label()), readSentence(b.in.label())
	if len(x.words) == 0 || len(y.words) == 0 {
		return false
	}
	kind := x.words[len(x.words)-1].Stem
	return topic[kind] && !documentKinds[kind] && kind == y.words[len(y.words)-1].Stem && rivalModifiers(x, y, x.stems, y.stems)
}

var documentKinds = stemSet("policy guide manual handbook rules faq")

// ownSubject reports whether the sentence has a subject that the other passage
// and the question lack: a word of its own headings, or a name that it opens with.
func (a answer) ownSubject(other answer, topic set) bool {
	for i, w := range a.words {
		opensWithName := w.Capital && i > 0 && i < 3 && !a.words[i-1].Capital || w.Capital && i == 1
		if a.isTerm(w) && !topic[w.Stem] && !other.in.stems[w.Stem] && (a.in.labels[w.Stem] || opensWithName) {
			return true
		}
	}
	return false
}

// rivalModifiers reports whether the sentences put different words before the
// same one, as in "Basic plan" and "Pro plan". Each modifier must be absent from
// all that the other side says, which is inA and inB.
func rivalModifiers(a, b sentence, inA, inB set) bool {
	ours := a.modified(inB)
	return share(ours, b.modified(inA)) > 0
}

// modified returns the words whose modifiers include one that is not known.
func (s sentence) modified(known set) set {
	heads, narrowed := set{}, false
	for i, w := range s.words {
		if !s.isTerm(w) || i > 0 && strings.Trim(s.text[min(s.words[i-1].End, w.Start):w.Start], " -") != "" {
			narrowed = false
		}
		if !s.isTerm(w) {
			continue
		}
		if narrowed && known[w.Stem] && !adverbs[w.Text] {
			heads[w.Stem] = true
		}
		narrowed = !known[w.Stem] && (narrowed || !plainModifiers[w.Stem])
	}
	return heads
}

// otherFiguresDiffer reports whether x and y go with different dates or rates,
// as the revenues of two years do, or a monthly and a yearly price.
func otherFiguresDiffer(a, b sentence, x, y figures.Figure) bool {
	if ours, theirs := rate.FindStringSubmatch(a.text[x.End:]), rate.FindStringSubmatch(b.text[y.End:]); ours != nil && theirs != nil &&
		!strings.EqualFold(ours[1], theirs[1]) {
		return true
	}
	return slices.ContainsFunc(a.figures, func(f figures.Figure) bool {
		return f.Span != x.Span && (f.Kind == figures.Date || x.Kind == figures.Date) && !slices.ContainsFunc(b.figures, f.Equal) &&
			slices.ContainsFunc(b.figures, func(g figures.Figure) bool { return g.Span != y.Span && f.Comparable(g) })
	})
}
