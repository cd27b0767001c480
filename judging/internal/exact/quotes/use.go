package quotes

import (
	"strings"
	"unicode"

	"plumbline/ground"
	"plumbline/judging/internal/words"
	"plumbline/judging/internal/words/pattern"
)

// use is what a pair of quotation marks is for.
type use int

const (
	// mention marks a name, a scare quote, or words that the claim suggests or says are absent.
	mention use = iota
	// phrase may be an idiom or an example. It fails only if the source has nearly those words.
	phrase
	// verbatim is given as the source's words.
	verbatim
)

// shortWords is the most words of a quotation that counts as short.
const shortWords = 3

// reach is how much of a claim is read on each side of a quotation, in bytes.
const reach = 120

const speaks = `(?:says?|said|saying|states?|stated|stating|reads?|provides|specifies|stipulates|writes|wrote|quotes?|verbatim|exact (?:words|wording))`

var (
	reported = pattern.MustCompile(`\b` + speaks + `(?: that| as follows)?[,:]?$`)
	// documented matches a report whose speaker is a document, which the user's own wording cannot excuse.
	documented = pattern.MustCompile(`(?:§|\b(?:section|clause|article|contract|agreement|policy|terms|document|source)\b)[^,;]{0,40}\b` +
		speaks + `(?: that| as follows)?[,:]?$`)
	absentBefore = pattern.MustCompile(`(?:\b(?:not|never|no|nowhere|nothing|none|neither|nor|without|cannot)|n['’]t)\b(?: [^\s,;:]+){0,6}? ` +
		`(?:says?|said|states?|stated|mentions?|mentioned|contains?|defines?|find|appears?|promises?|phrases?|words?|wording|language|term|references?|refers?)\b[^,;]{0,30},?$` +
		`|(?:(?:,|\band|\bbut|—|\() ?not|\brather than|\binstead of|\bas opposed to|\b(?:is|are|has|have) no|\bsilent on|\bnot the same as)(?: an?| the)?$`)
	absentAfter = pattern.MustCompile(`^[^,;"“]{0,20}?(?:(?:\bnot|n['’]t|\bnever|\bnowhere) (?:\w+ )?(?:appears?|occurs?|exist|found|mentioned|stated|present|defined|in the|what the|a quot)|\bnowhere\b|\bis absent\b)`)
	suggested   = pattern.MustCompile(`\b(?:you|your)(?: \w+){0,3} (?:say|said|ask|asked|write|wrote|mention|mentioned|mean|call|question|message|request|words)\b[^,;]{0,30}[,:]?$` +
		`|(?:^|\b(?:can|could|might|just|simply|please|then|try|to|by) )(?:say|saying|ask|asking|tell|telling|type|typing|enter|search|searching|reply|respond|write|try)\b[^,;]{0,25}[,:]?$` +
		`|\b(?:in other words|in plain (?:english|terms|language)|put simply|simply put|think of \w+ as|translates? (?:to|as)|translated as|translation|literally|roughly|essentially|basically|paraphras\w+|i\.e\.|something like)[,:]?$`)
	labelled = pattern.MustCompile(`\b(?:an?|so-called|called|known as|termed|dubbed|like|such as|e\.g\.|for (?:example|instance)|meaning|` +
		`(?:term|phrase|expression|idiom|saying|proverb|slogan|motto|question))[,:]?$`)
	named = pattern.MustCompile(`\b(?:titled|entitled|named|headed|song|single|album|book|film|movie|episode|poem|essay|click|select|tap|press|choose)(?: on| the)?$`)
	// alternative matches what joins a quotation to the one before it.
	alternative = pattern.MustCompile(`^[,\s]*(?:and|n?or)?\s*$`)
	minorWords  = words.Set("a an the and or nor but of in on at to for from by with as into about over under without is vs de la le du von van")
)

// given is a quotation with its place in the claim.
type given struct {
	Quotation
	raw, lead string
	use       use
}

func read(claim string) []given {
	var all []given
	spans := Find(claim)
	for i, span := range spans {
		g := given{raw: claim[span.Start:span.End]}
		g.Quotation = parse(g.raw)
		g.lead = context(claim[max(0, span.Start-reach):span.Start])
		if i > 0 && alternative.MatchString(context(claim[spans[i-1].End:span.Start])) {
			g.lead = all[i-1].lead
		}
		g.use = g.useBefore(context(claim[span.End:min(len(claim), span.End+reach)]))
		all = append(all, g)
	}
	return all
}

func context(text string) string { return strings.ToLower(strings.Trim(text, " \t\n\u00a0"+ignored)) }

func (g given) useBefore(rest string) use {
	n := len(g.words)
	switch {
	case n < 2, absentBefore.MatchString(g.lead), absentAfter.MatchString(rest), suggested.MatchString(g.lead), named.MatchString(g.lead):
		return mention
	case labelled.MatchString(g.lead) && n > shortWords && !g.title():
		return phrase
	case reported.MatchString(g.lead) && (n > shortWords || !g.title()):
		return verbatim
	case g.title(), n < shortWords, labelled.MatchString(g.lead):
		return mention
	case n == shortWords && len(g.pieces) == 1, strings.HasSuffix(" "+g.lead, " the") && n <= 2*shortWords && unicode.IsLetter(firstRune(rest)):
		return phrase
	}
	return verbatim
}

// title reports whether the words are capitalised as a title or a name is.
// A long run of nothing but capitals is a conspicuous clause.
func (q Quotation) title() bool {
	capitals := 0
	for i, span := range q.words {
		word := q.text[span.Start:span.End]
		switch {
		case strings.ContainsFunc(word, unicode.IsUpper):
			capitals++
		case unicode.IsLower(firstRune(word)) && (i == 0 || !minorWords[word]) && lastRune(q.text[:span.Start]) != '-':
			return false
		}
	}
	if !strings.ContainsFunc(q.text, unicode.IsLower) {
		return capitals > 0 && len(q.words) <= shortWords
	}
	return capitals > 0 && !endsInMinorWord(q.text, q.words)
}

func endsInMinorWord(text string, spans []ground.Span) bool {
	last := spans[len(spans)-1]
	return minorWords[text[last.Start:last.End]]
}
