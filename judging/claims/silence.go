package claims

import (
	"strings"

	"plumbline/ground"
	"plumbline/judging/internal/words/pattern"
)

const (
	several      = `(?:(?:the |these |both )?two |both )?` + sources
	differing    = `(?:conflicting|contradictory|inconsistent|different|differing|mixed)`
	aboutSources = `(?: (?:in|between|among|across|within|from) ` + several + `)`
	// onTopic ends a sentence, or leaves a topic or an open question to end it.
	onTopic = `(?: here| somewhat| slightly)?(?:$| (?:on|about|over|regarding|concerning|as to)\b)`
)

var (
	disagreement = anchored(
		several+` `+adverbs+`(?:(?:conflicts?|disagrees?|differs?|diverge|contradict|(?:do|does) not (?:agree|match)|(?:are|is|be) (?:`+differing+`|in conflict|at odds|not consistent))`+
			`(?: (?:with |from )?(?:each other|one another|the question|your question)(?: or with the question)?)?|`+
			`(?:gives?|provides?|contains?|offers?|ha(?:ve|s)|shows?|says?|lists?|states?) `+differing+` \w+)`+onTopic,
		`there (?:is|are|(?:seems?|appears?) to be) (?:an? |some )?(?:\w+ )?(?:discrepanc(?:y|ies)|conflicts?|inconsistenc(?:y|ies)|contradictions?|disagreement|`+differing+` \w+)`+aboutSources+onTopic,
		`there (?:is|(?:seems|appears) to be) (?:a discrepancy|`+differing+` information)`+onTopic,
		`i (?:found|see|noticed?) (?:a discrepancy|a conflict|`+differing+` \w+)`+aboutSources+`?`+onTopic)
	// coverage says what the sources are about, before an admission of what they are not.
	coverage = anchored(sources + ` ` + adverbs + `(?:covers?|discuss(?:es)?|address(?:es)?|focus(?:es)? on|deals? with|concerns?|relates? to|talks? about|(?:is|are) ` + adverbs + `about)\b`)
	// admitsMore has the sources as its subject only when the clause before named them.
	admitsMore = anchored(`(?:(?:they|it) )?`+adverbs+`(?:(?:do|does) not `+adverbs+`(?:mention|say|state|specify|cover|address|discuss|explain|answer)\b|says? nothing|(?:is|are) silent)`, `not \w+(?: \w+){0,2}$`)
	numbered   = pattern.MustCompile(`\b(?:source|passage|document|excerpt)s? \[?\d{1,3}\]?(?:, \d{1,3})*,? (?:and|or) (?:(?:source|passage|document|excerpt) )?\[?\d{1,3}\b\]?`)
	onlyCovers = pattern.MustCompile(` only (cover|discuss|address|focus|deal|concern|relate|talk)`)
	ourVoice   = pattern.MustCompile(`\b(?:i|sources?|passages?|excerpts?|context|provided|knowledge base|the documents?|documentation)\b`)
	contrast   = pattern.MustCompile(`(?:[,;] (?:but|although|though|however,)| but) `)
)

// unjoin takes out the "and" of "sources 1 and 2" and the "only" of "only cover", which start no clause.
func unjoin(text string) string {
	return onlyCovers.ReplaceAllString(numbered.ReplaceAllString(text, "the sources"), " $1")
}

func isAdmission(words string) bool {
	statesAmount := strings.Contains(words, " that ") && hasAmount(words)
	return !statesAmount && denials.AnyIn(words) && admission.MatchString(words) && !aboutThings.MatchString(words) && !runsOn.MatchString(words)
}

// isDisagreement reports a clause that says that the sources differ, and not how.
func isDisagreement(words string) bool {
	match := disagreement.FindString(words)
	if match == "" || hasDetail(words[len(match):]) || aboutThings.MatchString(words) {
		return false
	}
	first, _, _ := strings.Cut(strings.TrimSpace(words[len(match):]), " ")
	return askingWords[first] && first != "why" || isBare(disagreement, words)
}

// onlyDisagrees reports a sentence that says no more than that the sources differ.
func onlyDisagrees(prose string) bool {
	text := normalise(prose)
	if !disputes.AnyIn(text) {
		return false
	}
	for _, c := range clausesOf(unjoin(text)) {
		if isDisagreement(c.text()) {
			kind, _ := classify(prose)
			return kind == ground.Framing
		}
	}
	return false
}

// withoutAdmission returns the other half of "The sources do not cover dogs, but
// cats are free", since no source could support the first.
func withoutAdmission(statement string) (rest string, admits bool) {
	if !contrast.MatchString(statement) || !denials.AnyIn(normalise(statement)) || strings.ContainsAny(statement, `"“`) {
		return statement, false
	}
	joint := contrast.FindStringIndex(statement)
	switch {
	case isOwnAdmission(statement[:joint[0]]):
		return statement[joint[1]:], true
	case isOwnAdmission(statement[joint[1]:]):
		return statement[:joint[0]] + ".", true
	}
	return statement, false
}

func isOwnAdmission(text string) bool {
	kind, _ := classify(text)
	lower := strings.ToLower(text)
	return kind == ground.Admission && ourVoice.MatchString(lower) && (silences.AnyIn(lower) || strings.HasPrefix(lower, "i "))
}
