package claims

import (
	"slices"
	"strings"
	"unicode"

	"plumbline/ground"
	"plumbline/judging/internal/words"
)

var (
	reportingVerbs = words.Set(`say state mention note explain indicate suggest report confirm specify specifies show add
		describe provide list discuss highlight give outline recommend advise claim clarify clarifies emphasize`)
	// attributions are the words before a source's name that can go with it, longest first.
	attributions = func() (phrases []string) {
		for _, verb := range strings.Fields("stated mentioned noted described explained shown seen indicated outlined specified discussed suggested") {
			phrases = append(phrases, "as "+verb+" in", "as "+verb+" by")
		}
		return append(phrases, "according to", "based on", "as per", "per", "in", "from")
	}()
)

func isReporting(word string) bool {
	return reportingVerbs[word] || reportingVerbs[strings.TrimSuffix(word, "s")]
}

// proseAt reads a source named in words: "Passage 2", "sources 1 and 3", "Source [2]".
func (v *view) proseAt(i int) ground.Marker {
	if !opensNoun[v.text[i]] ||
		!v.has(i, "source") && !v.has(i, "passage") && !v.has(i, "document") && !v.has(i, "excerpt") {
		return ground.Marker{}
	}
	noun, stop := v.word(i)
	if !sourceNouns[noun] || !isSpace(v.at(stop)) {
		return ground.Marker{}
	}
	start := v.skip(stop, isSpace)
	sources, stop := v.markAt(start)
	if sources != nil {
		// In "from one source [2]." the noun is an ordinary word.
		if verb, _ := v.word(v.skip(stop, isSpace)); !isReporting(verb) && v.at(stop) != ',' || lastWord(strings.TrimSuffix(v.text[:i], " "), "") == "the" {
			return ground.Marker{}
		}
	} else if sources, stop = v.numbersAt(i); strings.ContainsAny(v.text[i:stop], "[]") ||
		len(sources) > 1 && !strings.HasSuffix(noun, "s") && !strings.ContainsAny(v.text[start:stop], "a&-–") {
		// In "source 2, 30 days" the second number is no source.
		var n int
		if n, stop = v.numberAt(start); n == 0 {
			return ground.Marker{}
		}
		sources = []int{n}
	}
	return ground.Marker{Span: ground.Span{Start: i, End: stop}, Sources: distinct(sources), Prose: true}
}

// frame works out a marker's part in the grammar of the sentence that starts
// at body; no frame reaches back past floor. It reports false for words that
// only look like a citation: "we source 3 kinds", "sign Document 2".
func (v *view) frame(m *ground.Marker, body, floor int) bool {
	phrase, from := attributionBefore(v.text[floor:m.Start])
	from += floor
	verb, afterVerb := v.verbAt(m.End)
	opens := func(i int) bool { return i-body <= len("***") && strings.Trim(v.text[body:i], "*_") == "" }
	weak := phrase == "in" || phrase == "from" || phrase == "per"
	attributed := phrase != "" && (!weak || opens(from))
	if !m.Prose {
		subject := opens(m.Start) && verb != ""
		object := attributed || phrase == "in"
		if !subject && !object || v.pastMarks(m.Start) > m.End && !attributed {
			return true
		}
		m.Prose = true
		m.End = max(m.End, v.pastMarks(m.Start))
		for i := m.Start; i < m.End; i++ {
			more, _ := v.markAt(i)
			m.Sources = distinct(append(m.Sources, more...))
		}
	} else if !attributed && verb == "" && v.at(m.End) != ':' && !v.has(m.Start, "passage") &&
		(!v.has(m.Start, "source") || phrase == "" && v.at(m.Start) != 'S') {
		return false
	}
	switch {
	case attributed:
		m.Frame = v.attributionFrame(from, m.End, floor, opens(from))
	case verb != "":
		m.Frame = v.reportFrame(m.Start, verb, afterVerb)
	case m.Start == body && v.at(m.End) == ':':
		m.Frame = ground.Span{Start: body, End: v.skip(m.End+1, isSpace)}
	}
	if m.Frame.End == len(v.text) && m.Frame.Start == body {
		m.Frame = ground.Span{} // nothing would be left
	}
	return true
}

// attributionBefore finds the phrase, such as "according to", that ends text.
func attributionBefore(text string) (phrase string, start int) {
	text = strings.TrimRightFunc(text, isSpace)
	if len(lastWord(text, "")) > len("from") {
		return "", len(text)
	}
	i := slices.IndexFunc(attributions, func(phrase string) bool {
		start = len(text) - len(phrase)
		return start >= 0 && strings.EqualFold(text[start:], phrase) && !isAlnum(lastRune(text[:start]))
	})
	if i < 0 {
		return "", len(text)
	}
	return attributions[i], start
}

// verbAt returns the reporting verb that follows i, if any, and where it stops.
func (v *view) verbAt(i int) (string, int) {
	verb, stop := v.word(v.skip(i, isSpace))
	if verb == "also" || verb == "both" || verb == "further" || verb == "clearly" {
		verb, stop = v.word(v.skip(stop, isSpace))
	}
	if !isReporting(verb) {
		return "", i
	}
	return verb, stop
}

// attributionFrame spans "According to source 3, " or ", according to source 3".
func (v *view) attributionFrame(start, stop, floor int, opens bool) ground.Span {
	if opens {
		if next, _ := v.word(v.skip(stop, isSpace)); next == "and" || v.at(stop) == '\'' || v.at(stop) == '’' {
			return ground.Span{}
		}
		return ground.Span{Start: start, End: v.skip(stop, func(r rune) bool { return r == ',' || r == ':' || isSpace(r) })}
	}
	before := strings.TrimRightFunc(v.text[floor:start], isSpace)
	switch next := v.at(stop); {
	case next == ')' && strings.HasSuffix(before, "("):
		before, stop = strings.TrimRightFunc(before[:len(before)-1], isSpace), stop+1
	case next != end && !unicode.IsPunct(next) || next == '\'' || next == '’':
		return ground.Span{}
	}
	return ground.Span{Start: floor + len(strings.TrimSuffix(before, ",")), End: stop}
}

// reportFrame spans "Passage 2 says that ", when a whole clause follows.
func (v *view) reportFrame(start int, verb string, afterVerb int) ground.Span {
	i := v.skip(afterVerb, isSpace)
	switch next, _ := v.word(i); {
	case next == "that":
		i += len("that")
	case v.at(i) == ':' || v.at(i) == ',':
		i++
	case next == "to" || next == "so" || next == "nothing" || !strings.HasPrefix(verb, "say") && !strings.HasPrefix(verb, "state"):
		return ground.Span{}
	}
	return ground.Span{Start: start, End: v.skip(i, isSpace)}
}

// opensNoun marks the first letters of the nouns that a marker in prose can begin with.
var opensNoun = [256]bool{'s': true, 'S': true, 'p': true, 'P': true, 'd': true, 'D': true, 'e': true, 'E': true}
