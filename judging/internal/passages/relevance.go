package passages

import (
	_ "embed" // the built-in fit
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"plumbline/internal/logistic"
	"plumbline/judging/internal/words"
)

// The default thresholds, to which the scores are calibrated.
const (
	RelevantFrom = 0.45
	EvidenceFrom = 0.3
	ConflictFrom = 0.7
)

const (
	// The reranker gives about floorLogit to a passage on another subject altogether.
	floorLogit     = -10
	floorRelevance = 0.05
	// wordingWeight is in logits. A fit to SQuAD gives about eight, but
	// its questions were written from the passages, and real ones paraphrase.
	wordingWeight = 3
	// statementAllowance is for keywords and statements, which no passage answers as it would a question.
	statementAllowance = 3
	// allowanceRamp is how far above the floor an allowance comes to count in full.
	allowanceRamp  = 3
	hollowEvidence = 0.2
)

// Fit places the relevance threshold.
type Fit struct {
	// Cut is the [Judge.Match] that has relevance [RelevantFrom].
	Cut float64 `json:"cut"`
}

// fitJSON is written by "go run ./judging/cmd/fit passages --write".
//
//go:embed fit.json
var fitJSON []byte

var builtIn = sync.OnceValue(func() Fit {
	var fit Fit
	if err := json.Unmarshal(fitJSON, &fit); err != nil {
		panic("passages: the built-in fit is malformed: " + err.Error())
	}
	return fit
})

// calibrate is the logistic curve through the floor and the cut.
func (f Fit) calibrate(match float64) float64 {
	low, high := logistic.Logit(floorRelevance), logistic.Logit(RelevantFrom)
	return logistic.Sigmoid(low + (high-low)*(match-floorLogit)/(f.Cut-floorLogit))
}

// raise adds an allowance to a logit, but never lifts one from under the floor.
func raise(logit, allowance float64) float64 {
	return logit + allowance*min(1, max(0, (logit-floorLogit)/allowanceRamp))
}

// allowance is what the reranker overlooks, in logits.
func (t *text) allowance(reading string) float64 {
	allowance := wordingWeight * t.sharedWording(reading)
	if !strings.Contains(reading, "?") && !asks(reading) && !readSentence(reading).has(interrogates) {
		allowance += statementAllowance
	}
	return allowance
}

// sharedWording, from 0 to 2, is the share of the question's words in the best
// sentence and the headings, plus the share of its word pairs in the passage.
func (t *text) sharedWording(question string) float64 {
	asked := words.Content(words.Split(question))
	stems := words.Stems(asked)
	var best float64
	for _, s := range t.sentences {
		best = max(best, share(stems, s.stems, t.labels))
	}
	return best + share(wordPairs(asked), wordPairs(words.Content(words.Split(t.whole()))))
}

func wordPairs(all []words.Word) set {
	pairs := set{}
	for i := 1; i < len(all); i++ {
		pairs[all[i-1].Stem+" "+all[i].Stem] = true
	}
	return pairs
}

var (
	summaryCues = regexp.MustCompile(`(?i)\b(summar\w+|sum up|overview|outline|recap|gist|tl;?dr|(main|key) (points?|ideas?|takeaways?)|` +
		`(explain|describe|translate|simplify|review) (this|these|it)|what('s| is| are| does| do) (this|these|it)\b.*\b(about|say))\b`)
	summaryWords = stemSet(`please give tell write provide make want need like get short brief briefly quick quickly simple plain english
		bullet point sentence paragraph word few one document doc file text page article passage source attached following above
		all everything whole contract agreement policy report paper say`)
)

// summarisedBy reports whether the question asks for a summary of everything,
// or of something that the passage's headings name. No one passage answers
// such a question, so the reranker scores them all low.
func (t *text) summarisedBy(question string) bool {
	if !summaryCues.MatchString(question) {
		return false
	}
	return !slices.ContainsFunc(words.Content(words.Split(summaryCues.ReplaceAllString(question, " "))), func(w words.Word) bool {
		return !summaryWords[w.Stem] && !w.Number() && !t.labels[w.Stem]
	})
}

// signpost is a heading, a link within the page, or a line of a table of contents.
var signpost = regexp.MustCompile(`^(#{1,6} .*|([-*+]|\d+\.)? *\[[^\]]*\]\(#[^)]*\)|.*\.{4,} *\d+|(?i:(table of )?contents:?))$`)

// hollow reports whether the passage only asks questions or points elsewhere.
func (t *text) hollow() bool {
	var body strings.Builder
	for line := range strings.Lines(t.Text) {
		// A heading with a figure in it may be the answer.
		if trimmed := strings.TrimSpace(line); !signpost.MatchString(trimmed) || trimmed[0] == '#' && strings.ContainsAny(trimmed, "0123456789") {
			body.WriteString(line)
		}
	}
	return !slices.ContainsFunc(words.Sentences(body.String()), func(s words.Sentence) bool {
		return !strings.HasSuffix(s.Text, "?")
	})
}
