package claims

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"plumbline/ground"
	"plumbline/judging/internal/words"
)

const closers = `"'”’»」』)）*_`

var (
	// titles never end a sentence.
	titles = words.Set(`mr mrs ms mx dr prof sr st mt messrs rev hon gen col lt sgt capt gov sen rep
		e.g i.e eg ie vs v cf viz approx incl excl esp z.b bzw`)
	// labels do not end a sentence when a number follows.
	labels = words.Set(`no nos nr art arts sec secs sect para paras fig figs p pp vol ch chap cl ed eq ref tel ext est ca c
		min max rs jan feb mar apr jun jul aug sep sept oct nov dec`)
	// shortForms end a sentence only before a word that usually opens one.
	shortForms = words.Set(`etc inc ltd co corp llc jr bros dept univ assn ave blvd rd al`)
	// parts are what a letter or number identifies: "Section N. Limitation of Liability".
	parts   = words.Set(`section sections article clause part schedule appendix annex exhibit chapter step §`)
	openers = words.Set(`a an the it its this that these those they their there he she we you your i if in on at for to as by
		but however also after before when while each all any no some most both otherwise please our`)
)

func isStop(r rune) bool { return r == '.' || r == '!' || r == '?' || isWideStop(r) }

// isWideStop reports a stop that needs no space after it.
func isWideStop(r rune) bool { return strings.ContainsRune("。！？｡।؟", r) }

// stop decides whether the punctuation at hand ends the sentence. Closing
// quotes, citation marks and the space after them go with it.
func (c *cutter) stop(v *view) {
	s := &c.open
	at, markedBefore := s.pos, s.markEnd == s.pos && s.pos > 0
	s.pos = v.skip(at, isStop)
	punctuation := v.text[at:s.pos]
	s.passClosers(v)
	closed := s.pos > at+len(punctuation)
	noted := s.passSectionNote(v)
	markedAfter := s.passTrailingMarks(v) || noted
	following := v.skip(s.pos, isSpace)
	if v.endsLine(following) || following == s.pos && !isWideStop(lastRune(punctuation)) && (!markedAfter || !unicode.IsUpper(v.at(following))) {
		return
	}
	// A quotation stays whole until its mark comes, or its first sentences would be uncited.
	enclosed := s.quotes > 0 || s.parens > 0 || c.line.block == ground.InQuote
	if s.brackets > 0 || enclosed && !markedBefore && !markedAfter {
		return
	}
	before := v.text[s.body:at]
	var ends bool
	switch next := v.at(v.skipAny(following, `*_"“(`)); {
	case strings.ContainsRune(",;:", next):
	case !markedAfter && isBareAnswer(before): // it is checked with the sentence that explains it
	case unicode.IsLower(next):
		word := lastWord(before, "")
		ends = markedBefore || markedAfter && !shortForms[word] && !closed ||
			punctuation == "." && !closed && len(word) > 6 && word == strings.ToLower(word)
	default:
		ends = markedBefore || markedAfter || punctuation != "." || closed && !isNumber(before) || v.isFullStop(before, following)
	}
	if ends {
		s.pos, s.done = following, true
	}
}

func (s *sentence) passClosers(v *view) {
	for strings.ContainsRune(closers, v.at(s.pos)) {
		s.pass(v)
	}
}

func (s *sentence) passSectionNote(v *view) bool {
	start := s.pos
	s.pos = v.pastSectionNote(start)
	return s.pos > start
}

func (s *sentence) passTrailingMarks(v *view) bool {
	start := v.skip(s.pos, isSpace)
	first := v.skipAny(start, "*_")
	stop := v.pastMarks(first)
	if stop == first {
		return false
	}
	if verb, _ := v.word(v.skip(stop, isSpace)); isReporting(verb) && start > s.pos && !strings.HasSuffix(v.text[:s.pos], " al.") {
		return false // "[2] says" opens the next sentence
	}
	s.pos, s.markEnd = v.skipAny(stop, ".。"), stop
	s.passClosers(v)
	return true
}

func isBareAnswer(text string) bool {
	text = strings.Trim(text[:min(len(text), len("**Yes** "))], "*")
	return text == "Yes" || text == "No"
}

func isNumber(text string) bool {
	return len(text) <= len("**99") && strings.Trim(text, "*_0123456789") == ""
}

// isFullStop tells the end of a sentence from the dot of an abbreviation,
// an initial or a section's identifier.
func (v *view) isFullStop(before string, following int) bool {
	word := lastWord(before, ".")
	lower := strings.ToLower(word)
	next, _ := v.word(following)
	rest := before[:len(before)-len(word)]
	first, size := utf8.DecodeRuneInString(word)
	initial := size == len(word) && unicode.IsUpper(first)
	switch {
	case word == "":
		return true
	case titles[lower] && word != "ms":
		return false
	case isDigit(v.at(following)) && labels[lower]:
		return false
	case isNumber(before) || isNumber(word) && lastRune(strings.TrimRightFunc(rest, isSpace)) == ':' && v.startsTitle(following):
		return false // a list's number
	case (initial || isDigit(first)) && parts[strings.ToLower(lastWord(strings.TrimRightFunc(rest, isSpace), "§"))]:
		return openers[next] || !initial && !v.startsTitle(following)
	case initial || shortForms[lower] || unicode.IsLetter(first) && isDotted(word):
		return openers[next] && v.at(following+1) != '.'
	}
	return true
}

// isDotted recognises "U.S", "p.m" and "Ph.D", but not "example.com".
func isDotted(word string) bool {
	dot := strings.LastIndexByte(word, '.')
	return dot > 0 && len(word)-dot == 2 && strings.IndexByte(word, '.') <= 2
}

// startsTitle reports two capitalised words, with at most a small one between.
func (v *view) startsTitle(i int) bool {
	_, stop := v.word(i)
	second := v.skip(stop, isSpace)
	if small, after := v.word(second); small == "of" || small == "and" {
		second = v.skip(after, isSpace)
	}
	return unicode.IsUpper(v.at(i)) && unicode.IsUpper(v.at(second))
}
