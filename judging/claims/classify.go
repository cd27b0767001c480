package claims

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"plumbline/ground"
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
	return slices.ContainsFunc(c.words, func(word string) bool { return verbs[word] })
}

// hasDetail reports a figure or an address: something that could be wrong.
func hasDetail(text string) bool {
	return strings.ContainsAny(text, "0123456789@") || strings.Contains(text, "://") || strings.Contains(text, "www.") || strings.Contains(text, ".com")
}

func hasAmount(text string) bool {
	return strings.ContainsAny(text, "$€£¥%") && hasDetail(text)
}

// extendsTopic reports the "cats" and "or birds" of "dogs, cats, or birds".
func (c clause) extendsTopic(last bool) bool {
	if c.hasVerb() || hasDetail(strings.Join(c.words, " ")) || subjects[c.words[0]] {
		return c.words[0] == "nor"
	}
	short := len(c.words) <= 3
	switch c.joint {
	case "(":
		return true
	case "and ":
		return short || questionWords[c.words[0]]
	case ",":
		return short && !last || slices.Contains([]string{"or", "nor", "such", "including"}, c.words[0])
	}
	return false
}

func normalise(text string) string {
	if text = strings.ToLower(text); strings.Contains(text, "'") || strings.Contains(text, "’") {
		return contractions.Replace(text)
	}
	return text
}

func anyWord(text string, set map[string]bool) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if set[word] {
			return true
		}
	}
	return false
}

// classify says what a sentence of plain prose is, and whether it announces what follows.
func classify(text string) (kind ground.SegmentKind, announces bool) {
	text = normalise(text)
	if last := lastRune(strings.TrimRight(text, closers)); (last == '?' || last == '？' || last == '؟') && isQuestion(text) {
		return ground.Framing, false
	}
	if !anyWord(text, cues) {
		return ground.Factual, false
	}
	kind, hasTopic := ground.Framing, false
	clauses := clausesOf(text)
	for i, c := range clauses {
		words := strings.Join(c.words, " ")
		for _, preamble := range preambles {
			words = strings.TrimPrefix(words, preamble)
		}
		switch {
		case fillerWords[words]:
			continue
		case isAdmission(words):
			kind = ground.Admission
		case !hasDetail(words) && isBare(announcement, words):
			announces = true
		case !hasDetail(words) && (isBare(courtesy, words) || isBare(handOff, words)):
		case filler.MatchString(words):
			continue
		case hasTopic && c.extendsTopic(i == len(clauses)-1):
		default:
			return ground.Factual, false
		}
		hasTopic = true
	}
	return kind, announces && kind == ground.Framing
}

func isAdmission(words string) bool {
	statesAmount := strings.Contains(words, " that ") && hasAmount(words)
	return !statesAmount && anyWord(words, denials) && admission.MatchString(words) && !aboutThings.MatchString(words)
}

// isBare reports a frame that is followed by no more than a topic or a condition.
func isBare(frame *regexp.Regexp, words string) bool {
	match := frame.FindString(words)
	rest, _, _ := strings.Cut(words[len(match):], " if ")
	return match != "" && !anyWord(rest, verbs) && !strings.HasPrefix(rest, " that ")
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
