package retrieval

import (
	"regexp"
	"slices"
	"strings"

	"plumbline/retrieval/internal/rank"
)

const (
	// maxContext is the number of bytes of the earlier turns, from their end, that are searched.
	maxContext = 1000
	// maxEmbedded is the number of bytes of a query that are embedded. All its words are matched.
	maxEmbedded = 4000
	// A question with this many terms of its own stands alone, whatever it refers to.
	selfContained = 5
)

var (
	// aboutTheAnswer are words that ask for another form of an answer, and name no topic.
	aboutTheAnswer = rank.Terms(`again answer answers bit brief briefly bullet cite clarify clearer concise continue detail
		elaborate else english example expand explain french german give go just less list little longer make mean more much
		no not now ok okay one plain please point put quote really repeat rephrase rewrite say sentence short shorten shorter
		show simple simpler simplify simply source spanish summarise summarize summary sure table tell thank translate word yes`)
	refersBack = regexp.MustCompile(`^(?:and|but|or|so|also|even|then|only|what about|how about|what if)\b|\b(?:it|its|that|this|these|those|they|them|their|same|instead|too|else)\b`)
)

// Readings returns the texts to search for, the likelier first. A turn may
// continue the conversation or start a new topic, and its wording is only a
// hint, so both readings get a share of the results.
func (q Query) Readings() []string {
	text, earlier := strings.TrimSpace(q.Text), strings.TrimSpace(q.Context)
	switch {
	case text == "" && earlier == "":
		return nil
	case earlier == "":
		return []string{text}
	}
	earlier = strings.ToValidUTF8(earlier[max(0, len(earlier)-maxContext):], "")
	own := slices.DeleteFunc(rank.Terms(text), func(term string) bool { return slices.Contains(aboutTheAnswer, term) })
	together := earlier + "\n" + text
	switch {
	case len(own) == 0:
		return []string{earlier, together}
	case len(own) < selfContained && refersBack.MatchString(strings.Join(rank.Words(text), " ")):
		return []string{together, text}
	}
	return []string{text, together}
}

// interleave merges two lists of one length into a third, taking two of first for each one of second.
func interleave(first, second []rank.Hit) []rank.Hit {
	merged := make([]rank.Hit, 0, len(first))
	taken := map[rank.Hit]bool{}
	for turn, size := 0, len(first); len(merged) < size; turn++ {
		list := &first
		if turn%3 == 2 {
			list = &second
		}
		for len(*list) > 0 && taken[(*list)[0]] {
			*list = (*list)[1:]
		}
		if len(*list) > 0 {
			merged, taken[(*list)[0]] = append(merged, (*list)[0]), true
		}
	}
	return merged
}

// ends returns the start and the end of a long query, where its question is likely to be.
func ends(text string) string {
	if len(text) > maxEmbedded {
		text = text[:maxEmbedded/2] + "\n" + text[len(text)-maxEmbedded/2:]
	}
	return strings.ToValidUTF8(text, "")
}
