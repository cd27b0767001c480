package passages

import (
	"regexp"
	"slices"
	"strings"

	"plumbline/judging/internal/figures"
	"plumbline/judging/internal/words"
)

// question is what a reading asks for.
type question struct {
	// topic holds the stems that an answer is expected to repeat.
	topic set
	// kinds are the kinds of figure that would answer it; any, if there are none.
	kinds []figures.Kind
	// single is set if it has one answer, and is not after a list, a method or a reason.
	single bool
	yesNo  bool
}

var (
	// askingWords say what sort of answer is wanted, and need not be in it.
	askingWords = stemSet(`long much many often soon old time length amount get take need use happen please tell know last
		cost price maximum minimum limit size period window allowed only before after hour day week month year`)
	openEnded = regexp.MustCompile(`(?i)\b(why|how (do|does|can|to|should|is|are)|(what|which)\b.*\b(are|were)|what (does|do|happens))\b`)

	askedKinds = []struct {
		cue   *regexp.Regexp
		kinds []figures.Kind
	}{
		{regexp.MustCompile(`(?i)\bhow (long|soon|often|quickly)\b`), []figures.Kind{figures.Duration, figures.Measure}},
		{regexp.MustCompile(`(?i)^when\b|\b(what time|deadline)\b`), []figures.Kind{figures.Date, figures.Time, figures.Duration}},
		{regexp.MustCompile(`(?i)\bhow many\b`), []figures.Kind{figures.Number, figures.Duration, figures.Measure}},
		{regexp.MustCompile(`(?i)\b(how much (is|are)|what('s| is| are) the (\w+ )?(fee|price|charge)s?\b|cost)`), []figures.Kind{figures.Money, figures.Percent}},
	}
)

func readQuestion(reading string) question {
	s := readSentence(reading)
	q := question{topic: missing(words.Stems(s.terms()), askingWords)}
	if len(q.topic) == 0 {
		q.topic = words.Stems(s.terms())
	}
	q.yesNo = len(s.words) > 0 && auxiliaries[s.words[0].Text]
	q.single = q.yesNo || s.has(interrogates) && !openEnded.MatchString(reading)
	for _, asked := range askedKinds {
		if asked.cue.MatchString(reading) {
			q.kinds = asked.kinds
			break
		}
	}
	return q
}

func (q question) wants(figure figures.Figure) bool {
	return len(q.kinds) == 0 || slices.Contains(q.kinds, figure.Kind)
}

// answer is the part of a passage that speaks to a question.
type answer struct {
	sentence
	in     *text
	figure figures.Figure
	// cover is the share of the question's topic that it has.
	cover float64
}

// maxAnswers bounds the pairs to compare, however long the passages are.
const maxAnswers = 4

// closest keeps the candidates that have the most of the topic, if that is enough.
func (q question) closest(candidates []answer) (best []answer) {
	most := 0.0
	for _, a := range candidates {
		own := share(q.topic, a.stems)
		if a.cover = share(q.topic, a.stems, a.in.labels); a.cover < sameSubject || own < most {
			continue
		}
		if own > most {
			best, most = nil, own
		}
		best = append(best, a)
	}
	if most == 0 && len(best) > 1 {
		return nil // only the heading is on the topic, and it does not say which is meant
	}
	return best[:min(len(best), maxAnswers)]
}

func (q question) figuresIn(t *text) []answer {
	var candidates []answer
	for _, s := range t.sentences {
		for _, figure := range s.figures {
			// A number that counts nothing is a label: "Section 4".
			if q.wants(figure) && (figure.Kind != figures.Number || figure.Noun != "") {
				candidates = append(candidates, answer{in: t, sentence: s.around(figure), figure: figure})
			}
		}
	}
	return q.closest(candidates)
}

func (q question) sentencesIn(t *text) []answer {
	var candidates []answer
	for _, s := range t.sentences {
		if len(s.words) <= longestRead && !strings.HasSuffix(s.text, "?") && !strings.HasSuffix(s.text, ":") {
			candidates = append(candidates, answer{in: t, sentence: s})
		}
	}
	return q.closest(candidates)
}
