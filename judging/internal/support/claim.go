package support

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"plumbline/judging/internal/words"
)

// claim is what an answer asserts, without the words that only tie it into the answer.
type claim struct {
	text  string
	words []words.Word
	// content has each content word once; stems is the set of them.
	content []words.Word
	stems   map[string]bool
	bigrams map[bigram]bool
}

// bigram is the stems of two words in a row.
type bigram [2]string

func bigramsOf(all []words.Word) map[bigram]bool {
	pairs := map[bigram]bool{}
	for i := 1; i < len(all); i++ {
		pairs[bigram{all[i-1].Stem, all[i].Stem}] = true
	}
	return pairs
}

func (c claim) bigramShare(shared map[bigram]bool) float64 {
	return float64(len(shared)) / float64(max(len(c.bigrams), 1))
}

func newClaim(query Query, sources []*source, labelled func(stem string) bool) claim {
	text := restate(bare(words.Plain(query.Claim), labelled), sources)
	text = respell(text, sources)
	if yesOrNo.MatchString(text) {
		text = strings.TrimSpace(words.Plain(query.Question) + " " + text)
	}
	c := claim{text: text, words: words.Split(text), stems: map[string]bool{}}
	c.bigrams = bigramsOf(c.words)
	content := words.Content(c.words)
	if len(content) == 0 {
		content = c.words
	}
	for _, word := range content {
		if !c.stems[word.Stem] {
			c.stems[word.Stem] = true
			c.content = append(c.content, word)
		}
	}
	return c
}

const reportingVerb = `(?:state[sd]?|says?|mention(?:s|ed)?|note[sd]?|explains?|indicates?|specif(?:y|ies)|suggests?|reads?)`

var (
	yesOrNo    = regexp.MustCompile(`(?i)^(?:yes|no)\W*$`)
	connective = regexp.MustCompile(`(?i)^(?:(?:yes|no|sure|however|additionally|also|furthermore|moreover|therefore|thus|so|` +
		`overall|finally|lastly|first|firstly|second|secondly|next|then|similarly|conversely|alternatively|meanwhile|` +
		`specifically|unfortunately|in (?:addition|summary|conclusion|short|contrast|fact)|for (?:example|instance)|` +
		`on the other hand|to summari[sz]e)[,!] |(?:it(?: is|['’]s) (?:also )?(?:important to note|worth noting)|` +
		`(?:please )?note|keep in mind) that |step \d+[:.] )`)
	// attributions capture the name of a source; it is dropped only if it names ours.
	attributions = []*regexp.Regexp{
		regexp.MustCompile(`(?i)^(?:according to|based on|as per|per|under|in|from|as \w+ in) ([^,:]+)[,:] `),
		regexp.MustCompile(`(?i)^([^,:"“]+?) (?:also )?` + reportingVerb + `(?: that|[:,]) `),
		regexp.MustCompile(`(?i),? (?:according to|as \w+ in) ([^,:]+?)\.?$`),
		regexp.MustCompile(`(?i) ?\(((?:see |from )?(?:passage|source|section|§)[^()]*)\)`),
	}
	genericSource = words.Stems(words.Split(`passage source document text context information article data excerpt
		provided given above structured retrieved see`))
	numberedSource = regexp.MustCompile(`(?i)\b(passage|source|document)s? \d+(?:(?:,? and |, | & )\d+)*`)
)

// bare drops connectives, and attributions to the passages themselves.
func bare(text string, labelled func(stem string) bool) string {
	const maxLayers = 3
	original := text
	for range maxLayers {
		text = connective.ReplaceAllString(text, "")
		for _, attribution := range attributions {
			at := attribution.FindStringSubmatchIndex(text)
			if at != nil && namesSource(text[at[2]:at[3]], at[0] == 0 && opensWithPlace(text), labelled) {
				text = text[:at[0]] + text[at[1]:]
			}
		}
	}
	if inner := strings.Trim(text, `"“”`); !strings.ContainsAny(inner, `"“”`) {
		text = inner
	}
	if text == original || strings.TrimSpace(text) == "" {
		return original
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// opensWithPlace is true of "In Canada, ...", which limits a claim even under the heading "Canada".
func opensWithPlace(text string) bool {
	return strings.HasPrefix(text, "In ") || strings.HasPrefix(text, "From ")
}

func namesSource(phrase string, genericOnly bool, labelled func(stem string) bool) bool {
	content := words.Content(words.Split(numberedSource.ReplaceAllString(phrase, "$1")))
	return len(content) > 0 && !slices.ContainsFunc(content, func(word words.Word) bool {
		return !genericSource[word.Stem] && (genericOnly || !labelled(word.Stem) && !documentKinds[word.Stem])
	})
}

var documentKinds = words.Stems(words.Split("policy terms agreement contract handbook documentation"))
