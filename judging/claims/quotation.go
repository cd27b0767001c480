package claims

import (
	"slices"
	"strings"

	"plumbline/ground"
	"plumbline/judging/internal/words/pattern"
)

var (
	sectionName = pattern.MustCompile(`(?:§§? ?|\b(?i:(?:sub)?sections?|clauses?|articles?|paragraphs?|secs?\.|art\.) )(?:\d|[A-Z]+\b)`)
	reportsText = pattern.MustCompile(`\b(?:says?|states?|reads?|provides?|stipulates?|specifies|puts it|quote|verbatim|wording)(?: that| as follows| the following|,? in (?:\w+ )?(?:part|full),?)?[:：.]?$`)
	// credit is the "— Section 9.4" that follows a quotation.
	credit = pattern.MustCompile(`[.!?"”]( (?:(?:—|–|--?) ?[^"“”]{1,80}|\([^()]{1,80}\)\.?))$`)
)

// quotation is one that an earlier sentence opened and did not close.
type quotation struct {
	opener rune   // 0 if there is none
	lead   string // the words before it in that sentence
	// ofSection lets it run on over paragraphs. Any other ends with its line,
	// so that a stray mark cannot turn the rest of the answer into a quotation.
	ofSection bool
}

func isQuoteMark(r rune) bool { return r == '"' || r == '“' }

func opensWithQuote(text string) bool {
	return strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "“")
}

// unclosed returns the outermost quotation mark that text leaves open, or 0, and its place.
func unclosed(text string) (opener rune, start int) {
	if !strings.Contains(text, `"`) && !strings.Contains(text, "“") {
		return 0, 0
	}
	depth, before := 0, ' '
	for i, r := range text {
		opens := r == '“' || r == '"' && strings.ContainsRune(" (:—[", before) && i+1 < len(text) && text[i+1] != ' '
		switch {
		case opens && depth == 0:
			opener, start, depth = r, i, 1
		case opens:
			depth++
		case r == '"' || r == '”':
			depth = max(0, depth-1)
		}
		before = r
	}
	if depth == 0 {
		return 0, 0
	}
	return opener, start
}

// isQuotation tells `"Fees are due."` from `"Fees" are due.`
func isQuotation(text string) bool {
	if !opensWithQuote(text) {
		return false
	}
	opener, _ := unclosed(text)
	words, _ := cutCredit(text)
	return opener != 0 || strings.ContainsRune(`"”`, lastRune(strings.TrimRight(words, ".,; ")))
}

func cutCredit(text string) (words, rest string) {
	if m := credit.FindStringSubmatchIndex(text); m != nil {
		return text[:m[2]], text[m[2]:]
	}
	return text, ""
}

// introducesQuotation reports a line such as "Section 9.4 provides:" above a quotation.
func introducesQuotation(p piece, prose string) bool {
	if !p.endsLine || p.line.quoted || !p.next.quoted && !p.next.opensWithQuote {
		return false
	}
	last := lastRune(prose)
	return reportsText.MatchString(prose) && (!isStop(last) || strings.HasSuffix(prose, "follows.")) ||
		(last == ':' || last == '：' || last == ',') && sectionName.MatchString(prose)
}

// onlyIntroduces reports a quotation's lead-in that states nothing of its own.
func onlyIntroduces(prose string) bool {
	lower := strings.ToLower(prose)
	return !hasAmount(prose) && (!verbs.AnyIn(lower) || strings.HasPrefix(lower, "here "))
}

// followQuotation ends a quotation, and the reach of its lead-in, before a
// sentence that is no part of it. It reports whether the sentence is one.
func (r *reader) followQuotation(s ground.Segment, p piece, prose string) bool {
	runsOn := r.quotation.ofSection && (s.Block == ground.InParagraph || s.Block == ground.InList || s.Block == ground.InQuote)
	if p.startsLine && !runsOn {
		r.quotation = quotation{}
	}
	if r.quotation.opener != 0 {
		return true
	}
	for i, l := range slices.Backward(r.leadIns) {
		switch {
		case !l.quotes:
		case p.line.quoted || isQuotation(prose):
			return true
		case s.Block == ground.InList && s.Depth > l.depth:
			r.leadIns[i].quotes = false // it leads into an ordinary list
		default:
			r.leadIns = slices.Delete(r.leadIns, i, i+1)
		}
	}
	return false
}

// quote returns a statement in which all that is quoted stands between a pair of quotation marks.
func (r *reader) quote(statement string, blockQuote bool) string {
	earlier := r.quotation
	switch {
	case earlier.opener == 0 && blockQuote && !isQuotation(statement):
		words, rest := cutCredit(statement)
		if strings.Contains(words, `"`) {
			return "“" + words + "”" + rest
		}
		return `"` + words + `"` + rest
	case earlier.opener != 0 && !isQuotation(statement):
		statement = string(earlier.opener) + statement
	case earlier.opener != 0 && strings.Count(statement, `"`)%2 == 1 && strings.HasSuffix(statement, `"`):
		statement = string(earlier.opener) + statement // it opens with a quoted term
	}
	opener, start := unclosed(statement)
	r.quotation = quotation{}
	if opener != 0 {
		lead := strings.TrimSpace(tail(earlier.lead + " " + statement[:start]))
		ofSection := sectionName.MatchString(lead) || slices.ContainsFunc(r.leadIns, func(l leadIn) bool { return l.quotes && sectionName.MatchString(l.words) })
		r.quotation = quotation{opener: opener, lead: lead, ofSection: ofSection}
		statement += map[rune]string{'"': `"`, '“': "”"}[opener]
	}
	if earlier.lead != "" {
		return earlier.lead + " " + statement
	}
	return statement
}

// pastSectionNote skips the " (§9.4)" after a sentence's stop.
func (v *view) pastSectionNote(i int) int {
	const longest = 48
	start := v.skip(i, isSpace)
	if v.at(start) != '(' {
		return i
	}
	stop, depth := start+1, 1
	for depth > 0 {
		r, size := v.peek(stop)
		switch stop += size; {
		case r == end || isBreak(r) || stop-start > longest:
			return i
		case r == '(':
			depth++
		case r == ')':
			depth--
		}
	}
	if note := v.text[start:stop]; !sectionName.MatchString(note) || strings.HasSuffix(note, ".)") || verbs.AnyIn(note) {
		return i
	}
	return v.skipAny(stop, ".")
}
