package sections

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"plumbline/judging/internal/words"
	"plumbline/judging/internal/words/pattern"
)

const (
	not      = `(?:\bnot|n['’]t|\bcannot|\bnever|\bunable to)`
	isAbsent = `(?:(?:does|do|did) ?` + not + ` (?:\w+ly |seem to |appear to )?(?:exist|appear(?: in| anywhere| among|[.,;]|$))` +
		`|(?:is|are|was|were|can?|could)? ?` + not + ` (?:be )?(?:present|found|located|cited|quoted|there|real|(?:an? |one of the )(?:\w+ )?(?:section|clause|part|provision)|` +
		`(?:included |provided |listed |contained |mentioned |available )?(?:in|among|part of) (?:the|this|these|your|our|any|what|my)\b)` +
		`|(?:is|are) (?:missing|absent|non-?existent)|(?:appears?|exists?) nowhere)`
	verbs = `(?:states?|says?|provides?|specif(?:y|ies)|stipulates?|reads?|notes?|explains?|confirms?|clarif(?:y|ies)|makes? clear|establish(?:es)?|indicates?)`
	per   = `(?:as )?per|under|according to|pursuant to|in accordance with|based on|` +
		`as (?:\w+ly )?(?:stated|set out|set forth|described|provided|specified|outlined|noted|defined|required|detailed|explained) (?:in|by|under)`
	// here stands for a mention in the patterns of frames.
	here = "\x00"
)

var (
	deniedBefore = pattern.MustCompile(`(?i)(?:\bno(?: such| mention of| reference to| text for| sign of| (?:information|details?) (?:on|about))?|\bnothing (?:on|about|numbered)|\bsilent (?:on|about)|\bnor(?: is there)?|\bneither|\blacks?|\bnon-?existent|` +
		`\bno (?:section|clause|provision) (?:numbered|called|labell?ed)|\bthere (?:is|are) ?` + not + `|\bis ?n['’]t|` +
		not + ` (?:\w+ly |able to |seem to |appear to )?(?:have|has|contains?|includes?|find|found|locate|see|lists?|mentions?|cover|show|cite|quote|confirm)(?: (?:any |the )?(?:mention of|reference to|text of|information (?:on|about)))?)(?: an?| any| the)? ?["“]?$`)
	deniedAfter = pattern.MustCompile(`(?i)^[*"”,]*(?: which| that you \w+| you \w+(?: to| about)?|,? however,)? ` + isAbsent)
	deniedLater = pattern.MustCompile(`(?i)^[^§\d]{0,60}(?:\bno such (?:section|clause|article|provision)|\b(?:it|that section|this section) ` + isAbsent + `)`)
	// supposed matches the words before a section that the claim takes from the user, or rules out.
	supposed = pattern.MustCompile(`(?i)\b(?:you(?:r \w+)?(?: \w+){0,2} (?:asked|asking|mean|meant|mention\w*|cited?|refer\w*|thinking)(?: about| to| of)?|if there (?:is|were) an?|whether|not(?: in| under)?|rather than(?: in)?|instead of)$`)
	// aside matches the words before a section that the claim points to, but does not draw on.
	aside = pattern.MustCompile(`(?i)\b(?:unlike|except|excluding|other than|apart from|aside from|besides|subject to|notwithstanding|despite|regardless of|unless|` +
		`in addition to|see also|also see|but see|compared?|cf\.|contrast|rather than|instead of|outside|breach\w*|violat\w+|overrides?|not (?:in|under|by)|not apply to|appl(?:y|ies) to)(?: [^\s,;:]+){0,4} ?\(?$|\bnot$`)
	asideAfter = pattern.MustCompile(`(?i)^\**(?:,? (?:does|do) ?` + not + ` (?:say|state|mention|contain|cover|address|set|specify)| (?:is silent|says nothing))`)

	// frames match what only attributes a claim, with the words that take its place.
	frames = []struct {
		words *pattern.Pattern
		with  string
	}{
		{pattern.MustCompile(`(?i) ?[(\[](?:see |source: |` + per + `)? ?\**` + here + `\**[)\]]`), ""},
		{pattern.MustCompile(`(?i)^((?:yes|no|however|also|additionally|specifically)[,.:] )?(?:` + per + `|in) (?:the \w+['’]s )?\**` + here + `\**[,:]? `), "$1"},
		{pattern.MustCompile(`(?i)^((?:yes|no|however|also|additionally|specifically)[,.:] )?(?:the \w+['’]s )?\**` + here +
			`\**(?:,? (?:also |\w+ly )?` + verbs + `(?: that,?|(?: as follows)?[:,]) |:\** | [-–—] )`), "$1"},
		{pattern.MustCompile(`(?i)^\**` + here + `\** (?:also |\w+ly )?` + verbs + ` (["“])`), "$1"},
		{pattern.MustCompile(`(?i), (?:` + per + `) \**` + here + `\**, `), " "},
		{pattern.MustCompile(`(?i)(?:,? (?:` + per + `)|[,;] see| ?[—–]) ?\**` + here + `\**(\.?)$`), "$1"},
		{pattern.MustCompile(`^\**` + here + `\** (\p{Ll}+s\b)`), "This section $1"},
	}

	denialWords = words.Set(`section sections clause clauses article articles provision provisions subsection exist exists appear appears
		find found locate located see contain contains list listed lists mention mentions mentioned reference refer referred present missing absent
		lack lacks nonexistent non existent agreement contract terms policy document documents source sources text excerpt excerpts passage passages
		provided given available supplied shared actually anywhere part numbered called labelled labeled real seem able unable sorry afraid unfortunately
		information say says silent cover asked cited quoted note please only run runs end ends ending stop stops goes go up last final among version copy`)
)

// isAside reports whether the words around a mention point to it without drawing on it.
func isAside(lead, rest string) bool {
	pointer := lastWord(lead) == "see" || lastWord(lead) == "to"
	return aside.MatchString(lead) || asideAfter.MatchString(rest) || pointer && strings.HasPrefix(rest, " for ")
}

// denials marks the references that the text says do not exist.
func denials(text string, all []mention) []mention {
	denied := map[string]bool{}
	for _, m := range all {
		rest := after(text, m.End)
		if deniedBefore.MatchString(before(text, m.Start)) || deniedAfter.MatchString(rest) || deniedLater.MatchString(rest) && len(all) == 1 ||
			deniedLater.MatchString(rest) && supposed.MatchString(before(text, m.Start)) {
			for _, ref := range m.refs {
				denied[ref.ID] = true
			}
		}
	}
	for _, m := range all {
		for i, ref := range m.refs {
			m.refs[i].Denied = denied[ref.ID]
		}
	}
	return all
}

// onlyDenies reports whether the claim, its mentions aside, speaks of nothing but what a document has.
func onlyDenies(claim string, all []mention, docs []*document) bool {
	for _, m := range slices.Backward(all) {
		claim = claim[:m.Start] + " " + claim[m.End:]
	}
	for _, word := range words.Content(words.Split(claim)) {
		if !denialWords[word.Text] && !slices.ContainsFunc(docs, func(d *document) bool { return d.names[word.Stem] }) {
			return false
		}
	}
	return true
}

// unframe returns the claim without the words that attribute it to these mentions.
func unframe(claim string, all []mention) string {
	if strings.Contains(claim, here) {
		return claim
	}
	statement := claim
	for _, m := range slices.Backward(all) {
		if m.End > len(statement) || statement[:m.End] != claim[:m.End] {
			continue // it went with a later mention's frame
		}
		masked := statement[:m.Start] + here + statement[m.End:]
		for _, frame := range frames {
			if frame.words.MatchString(masked) {
				statement = frame.words.ReplaceAllString(masked, frame.with)
				break
			}
		}
	}
	statement = strings.TrimSpace(statement)
	if statement == claim || !strings.ContainsFunc(statement, unicode.IsLetter) {
		return claim
	}
	word, _, _ := strings.Cut(statement, " ")
	if first, size := utf8.DecodeRuneInString(word); unicode.IsLower(first) && word == strings.ToLower(word) {
		return string(unicode.ToUpper(first)) + statement[size:]
	}
	return statement
}
