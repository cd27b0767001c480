package scope

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"plumbline/judging/internal/words"
)

// passage is a message, one of its clauses, or an earlier turn.
type passage struct {
	text   string
	vector []float32
	stems  map[string]bool
}

const maxClauses = 12

var (
	clauseEnd = regexp.MustCompile(`[.!?,;:]+\s+|\n+|\s[-–—]\s`)
	greeting  = regexp.MustCompile(`(?i)^\W*((hi|hello|hey|thanks|thank you|good (morning|afternoon|evening)|how are you( doing)?|(i )?hope (you are|you.re|all is) (doing )?well|ok|okay)( there)?\b\W*)+`)
	opener    = regexp.MustCompile(`(?i)^\W*(and|but|or|so|also|then|even|only|same|(what|how) about|what if|for|in|on|with|without)\b`)
	pointer   = regexp.MustCompile(`(?i)\b(it|its|that|this|those|these|they|them|one|ones|instead|else|above|you (said|mean|mentioned))\b`)
	// request asks for more of the last answer, or for it in another form.
	request = regexp.MustCompile(`(?i)\b(why|more|go on|continue|again|short(er|en)|longer|simpl\w+|explain|elaborate|example|summar\w+|` +
		`rephrase|mean|source|you sure|how so|how come|what else|wrong|please|(not|\w+n.?t) (understand|follow|get))\b|^\W*(yes|really)\W*$|^\W*(and|but) .*\?`)
	parting   = regexp.MustCompile(`(?i)\b(thank\w*|appreciate\w*|grateful|(good)?bye|hi|hello|see you|your\w*|no more)\b`)
	addressee = regexp.MustCompile(`(?i)\b(you|your|yourself|u|ya)\b`)
	ownAffair = regexp.MustCompile(`(?i)\b(my|our|(do|can|am|should|would|will) (i|we))\b`)

	// conversational words are about the exchange, and name no topic.
	conversational = stems(`please tell know need want like give show say ask help get let go make mean explain repeat again more less
		short shorter long longer brief briefly simple simpler simply detail elaborate example summary summarize summarise
		rephrase continue sure really yes no not ok okay source answer question understand bullet point list table`)
	// courtesies are what small talk is made of.
	courtesies = stems(`hi hello hey thanks thank bye goodbye good great nice morning afternoon evening night day today see later
		soon talk chat speak conversation appreciate grateful much lot name old bot robot ai human real person
		well fine glad happy pleasure lovely kind awesome cool perfect fun enjoy care take leave run time now next tomorrow
		feel doing life live born birthday age young year hobby favorite favourite pet family boss work creator create build
		program design computer machine call meet sorry cheers welcome farewell greetings up all everything`)
)

func stems(list string) map[string]bool { return words.Stems(words.Split(list)) }

// topicStems returns the stems of the words that say what text is about.
func topicStems(text string) map[string]bool {
	found := map[string]bool{}
	for _, word := range words.Content(words.Split(text)) {
		if !conversational[word.Stem] {
			found[word.Stem] = true
		}
	}
	return found
}

// clauses returns the pieces of a message that has several, so that a greeting
// cannot hide a question. Past maxClauses, neighbours are joined: none is dropped.
func clauses(message string) []string {
	pieces := slices.DeleteFunc(clauseEnd.Split(message, -1), func(piece string) bool {
		return !strings.ContainsFunc(piece, unicode.IsLetter)
	})
	if len(pieces) == 1 {
		rest := greeting.ReplaceAllString(message, "")
		if rest != message && len(strings.Fields(rest)) > 2 && !strings.HasPrefix(rest, "for ") && !strings.HasPrefix(rest, "so ") {
			return []string{rest}
		}
	}
	if len(pieces) < 2 {
		return nil
	}
	var joined []string
	for group := range slices.Chunk(pieces, (len(pieces)+maxClauses-1)/maxClauses) {
		joined = append(joined, strings.Join(group, ", "))
	}
	return joined
}

// asksForMore reports whether p, said after an answer, wants something done with that answer.
func (p passage) asksForMore() bool {
	return request.MatchString(p.text) && !parting.MatchString(p.text)
}

// leans reports whether p needs the turn before it to make sense, and brings no topic of its own.
func (s *subject) leans(p passage) bool {
	opens := opener.MatchString(p.text)
	if len(p.stems) == 0 || opens && len(p.stems) == 1 {
		return true
	}
	elliptical := len(p.stems) == 1 || len(p.stems) <= 5 && (opens || pointer.MatchString(p.text))
	return elliptical && nearest(p.vector, s.rivals, 1) < ownTopicFrom
}
