package scope

import (
	"regexp"
	"slices"
	"strings"

	"plumbline/judging/internal/words"
)

var (
	phraseEnd = regexp.MustCompile(`[,;:]\s|\s\(|\)\W|\s(and|or|about|with)\s`)
	// remit finds the instructions that say what to answer, and not how.
	remit = regexp.MustCompile(`(?i)\b((questions?|queries|advice|information|answer only|only answer|talk only|only talk) (about|on|regarding|related to)|` +
		`(helps?|assists?) (\w+ ){0,2}with|expert (in|on)|speciali[sz]\w+ in|only (discuss|cover))\s(.+)`)
	refusal = regexp.MustCompile(`(?i)^\W*(you )?(never|do not|don't|must not|should not|avoid|refuse|decline|does not|doesn't|not for)\b`)
	// everything marks a description that sets no bounds.
	everything = regexp.MustCompile(`(?i)\b(general[- ]purpose|general (assistant|questions|knowledge)|any (topic|subject)|(anything|everything)\W*$)`)

	// generic words describe any agent, or its manner.
	generic = stems(`assistant agent bot chatbot ai helper helpful friendly polite concise clear honest accurate professional warm kind
		tone style patience care respect user customer people employee staff team company organization internal document doc file
		folder knowledge base source content information provided uploaded given attached context passage cover also use based
		general query respond reply support desk default demo test cite citation search find look up all thing topic subject
		chat only various task request anything everything untitled introduction overview readme index note faq`)
)

// subjectStems returns the stems of the words in text that could name a subject.
func subjectStems(text string) map[string]bool {
	found := topicStems(text)
	for stem := range found {
		if generic[stem] {
			delete(found, stem)
		}
	}
	return found
}

func vacuous(text string) bool { return len(subjectStems(text)) == 0 }

// phrasesOf returns the sentences of text that name a subject, and the items that they list.
func phrasesOf(text string) []string {
	var phrases []string
	for _, sentence := range words.Sentences(text) {
		if !refusal.MatchString(sentence.String()) {
			phrases = append(append(phrases, sentence.Text), phraseEnd.Split(sentence.Text, -1)...)
		}
	}
	return distinct(phrases)
}

// remitOf returns the subjects that instructions assign.
func remitOf(instructions string) []string {
	var phrases []string
	for _, sentence := range words.Sentences(instructions) {
		text := sentence.String()
		if match := remit.FindStringSubmatch(text); match != nil && !refusal.MatchString(text) && !conditional.MatchString(text) {
			phrases = append(phrases, phrasesOf(match[len(match)-1])...)
		}
	}
	return phrases
}

// conditional marks an instruction for one case, which does not bound the others.
var conditional = regexp.MustCompile(`(?i)^\W*(if|when|for|refer|send|forward|escalate)\b`)

// distinct returns each phrase that names a subject once, cut to maxPhraseBytes.
func distinct(phrases []string) []string {
	seen := map[string]bool{}
	var kept []string
	for _, phrase := range phrases {
		phrase = strings.Trim(strings.ToValidUTF8(phrase[:min(len(phrase), maxPhraseBytes)], ""), " .\t\r\n")
		if !seen[phrase] && !vacuous(phrase) {
			kept = append(kept, strings.Clone(phrase))
		}
		seen[phrase] = true
	}
	return kept
}

// spread picks up to limit phrases at even steps, and returns the others too.
func spread(phrases []string, limit int) (picked, rest []string) {
	if len(phrases) <= limit {
		return phrases, nil
	}
	for group := range slices.Chunk(phrases, (len(phrases)+limit-1)/limit) {
		picked, rest = append(picked, group[0]), append(rest, group[1:]...)
	}
	return picked, rest
}
