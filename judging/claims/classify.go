package claims

import (
	"slices"
	"strings"
	"unicode"

	"plumbline/ground"
	"plumbline/judging/internal/words"
)

// clause is a run of words, and the word or punctuation that joins it to the one before.
type clause struct {
	joint string
	words []string
}

func clausesOf(text string) []clause {
	var clauses []clause
	current := clause{}
	next := func(joint string) {
		if len(current.words) > 0 {
			clauses = append(clauses, current)
		} else if current.joint != "" && current.joint != "," {
			joint = current.joint
		}
		current = clause{joint: joint}
	}
	for field := range strings.FieldsSeq(strings.ReplaceAll(text, "—", " - ")) {
		word := strings.TrimFunc(field, func(r rune) bool { return !isAlnum(r) && !unicode.Is(unicode.Sc, r) })
		if field[0] == '(' {
			next("(")
		}
		switch {
		case field == "-" || field == "–" || turns[word] || word == "and":
			next(word + " ")
		case word != "":
			current.words = append(current.words, word)
		}
		if last := lastRune(strings.TrimRight(field, closers)); strings.ContainsRune(",;:.!?", last) {
			next(string(last))
		}
	}
	next("")
	return clauses
}

func (c clause) hasVerb() bool {
	return slices.ContainsFunc(c.words, func(word string) bool { return verbs.Get(word) })
}

// hasDetail reports a figure or an address: something that could be wrong.
func hasDetail(text string) bool {
	return strings.ContainsAny(text, "0123456789@") || strings.Contains(text, "://") || strings.Contains(text, "www.") || strings.Contains(text, ".com")
}

func hasAmount(text string) bool {
	return strings.ContainsAny(text, "$€£¥%") && hasDetail(text)
}

// text returns the clause's words without a preamble such as "please note that".
func (c clause) text() string {
	words := strings.Join(c.words, " ")
	for _, preamble := range preambles {
		words = strings.TrimPrefix(words, preamble)
	}
	return words
}

func normalise(text string) string {
	if text = words.Lower(text); strings.Contains(text, "'") || strings.Contains(text, "’") {
		return contractions.Replace(text)
	}
	return text
}

// classify says what a sentence of plain prose is, and whether it announces what follows.
func classify(text string) (kind ground.SegmentKind, announces bool) {
	text = normalise(text)
	if last := lastRune(strings.TrimRight(text, closers)); (last == '?' || last == '？' || last == '؟') && isQuestion(text) {
		return ground.Framing, false
	}
	if !cues.AnyIn(text) {
		return ground.Factual, false
	}
	return classifyClauses(clausesOf(unjoin(text)))
}

func classifyClauses(clauses []clause) (kind ground.SegmentKind, announces bool) {
	hasTopic, describes := false, false
	for i, c := range clauses {
		switch words := c.text(); {
		case fillerWords[words]:
			continue
		case isAdmission(words), (describes || kind == ground.Admission) && !hasDetail(words) && admitsMore.MatchString(words):
			kind = ground.Admission
		case !hasDetail(words) && isBare(announcement, words):
			announces = true
		case !hasDetail(words) && (isBare(courtesy, words) || isBare(handOff, words)), isDisagreement(words):
		case !hasDetail(words) && isBare(coverage, words) && !aboutThings.MatchString(words):
			describes = true
		case filler.MatchString(words):
			continue
		case hasTopic && extendsTopic(clauses[i:]):
		default:
			return ground.Factual, false
		}
		hasTopic = true
	}
	if describes && kind != ground.Admission {
		return ground.Factual, false
	}
	return kind, announces && kind == ground.Framing
}

// isQuestion reports whether text, which ends in a question mark, only asks.
func isQuestion(text string) bool {
	if strings.Contains(text, "you know") && hasDetail(text) || strings.Contains(text, "did you know") || strings.Contains(text, "you aware that") {
		return false
	}
	clauses := clausesOf(text)
	for i, c := range clauses {
		if questionWords[c.words[0]] || i == len(clauses)-1 {
			return true
		}
		if words := strings.Join(c.words, " "); (c.hasVerb() || hasDetail(words)) && !filler.MatchString(words) && !isBare(courtesy, words) {
			return false
		}
	}
	return true
}
