package claims

import (
	"slices"
	"strings"

	"plumbline/judging/internal/words"
	"plumbline/judging/internal/words/pattern"
)

// No list of verbs is complete, so words after a frame pass only if their shape is that of a topic.

var (
	determiners = words.Set("the a an its their your our any other related")
	askingWords = words.Set("what which who whom whose when where why how whether if")
	listOpeners = words.Set("or nor such including like e.g i.e")
	topicNouns  = words.Set(`policy policies fee fees price prices pricing rates rules terms hours times dates deadlines details options
		process procedure procedures status period periods plans methods animals questions topics issues matters`)
	nounEnding = pattern.MustCompile(`(?:tions?|ments?|ity|ities|ness)$`)
	// runsOn finds a clause that is joined on with no punctuation.
	runsOn = pattern.MustCompile(` (?:as|for|plus|now) (?:they|we|there|he|she|it \w+s) \w| (?:given|now|seeing) that `)
	// embeds finds a statement within a courtesy: "Let me explain why refunds take a week".
	embeds = pattern.MustCompile(` (?:that|why|who|where) \w`)
)

func isNounPhrase(words []string) bool {
	for len(words) > 1 && determiners[words[0]] {
		words = words[1:]
	}
	head := words[len(words)-1]
	return len(words) == 1 || len(words) == 2 && !strings.HasSuffix(words[0], "s") && (topicNouns[head] || nounEnding.MatchString(head))
}

// extendsTopic reports whether the first clause is the "cats" or the "or birds" of "dogs, cats, or birds".
func extendsTopic(clauses []clause) bool {
	const longestList = 12
	c := clauses[0]
	first := c.words[0]
	switch {
	case first == "nor":
		return true
	case c.joint == "and " && askingWords[first] || c.joint == "," && first == "or" && len(c.words) > 1 && askingWords[c.words[1]]:
		return !hasDetail(strings.Join(c.words, " "))
	case c.hasVerb() || hasDetail(strings.Join(c.words, " ")) || subjects[first]:
		return false
	case c.joint == "and ":
		return isNounPhrase(c.words)
	case c.joint != "," && c.joint != "(":
		return false
	case listOpeners[first]:
		return true
	case c.joint == "(":
		return isNounPhrase(c.words)
	}
	// Between commas, a few words are a topic if the list goes on to its end.
	rest := clauses[1:min(len(clauses), longestList)]
	last := slices.IndexFunc(rest, func(next clause) bool { return next.joint != "," || next.words[0] == "or" })
	return len(c.words) <= 3 && last >= 0 && (rest[last].words[0] == "or" || rest[last].joint == "and " && isNounPhrase(rest[last].words))
}

// isBare reports a frame that is followed by no more than a topic or a condition.
func isBare(frame *pattern.Pattern, words string) bool {
	match := frame.FindString(words)
	rest, _, _ := strings.Cut(words[len(match):], " if ")
	return match != "" && !verbs.AnyIn(rest) && !embeds.MatchString(rest) && !runsOn.MatchString(rest)
}
