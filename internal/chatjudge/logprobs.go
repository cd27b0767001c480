package chatjudge

import (
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"plumbline/internal/decide"
)

// FixedConfidence is the probability of an answer that came without
// log-probabilities. It is a convention, high enough to act on, and no measurement.
const FixedConfidence = 0.95

func fixed(outcomes, chosen int) []float64 {
	probabilities := slices.Repeat([]float64{(1 - FixedConfidence) / float64(max(outcomes-1, 1))}, outcomes)
	probabilities[chosen] = FixedConfidence
	return probabilities
}

// tokens is a reply as its log-probabilities spell it.
type tokens struct {
	text    string
	entries []gjson.Result
	// ends holds the offset in text after each entry.
	ends []int
}

func readTokens(list gjson.Result) tokens {
	t := tokens{entries: list.Array()}
	var text strings.Builder
	for _, entry := range t.entries {
		text.WriteString(entry.Get("token").Str)
		t.ends = append(t.ends, text.Len())
	}
	t.text = text.String()
	return t
}

// slack allows for rounding in a log-probability that should be 0.
const slack = 1e-3

// weigh reads the alternatives to the token that begins value.
func (t tokens) weigh(question decide.Question, value gjson.Result, chosen int) ([]float64, error) {
	start := value.Index + len(value.Raw) - len(strings.TrimLeft(value.Raw, `" `))
	at, _ := slices.BinarySearch(t.ends, start+1)
	entry, outcomes := t.entries[at], spellings(question)
	if entry.Get("logprob").Type != gjson.Number {
		return fixed(len(outcomes), chosen), nil
	}
	// The token may hold the quotation mark before the answer, and more.
	lead := t.text[t.ends[at]-len(entry.Get("token").Str) : start]
	weights, unlisted := make([]float64, len(outcomes)), 1.0
	seen := map[string]bool{}
	for _, candidate := range append([]gjson.Result{entry}, entry.Get("top_logprobs").Array()...) {
		token, logProb := candidate.Get("token").Str, candidate.Get("logprob")
		if seen[token] || logProb.Type != gjson.Number {
			continue
		}
		if logProb.Num > slack {
			return nil, malformed("a probability is above 1")
		}
		seen[token] = true
		p := math.Exp(logProb.Num)
		unlisted -= p
		begun := begins(outcomes, strings.TrimPrefix(token, lead), chosen)
		for _, i := range begun {
			weights[i] += p / float64(len(begun))
		}
	}
	if weights[chosen] == 0 {
		// OpenAI writes -9999 for a token that it has no figure for.
		return fixed(len(outcomes), chosen), nil
	}
	return normalise(weights, chosen, max(unlisted, 0)), nil
}

// begins returns the outcomes that token could begin: chosen alone, if it is one of them.
func begins(outcomes [][]string, token string, chosen int) []int {
	word, _, _ := strings.Cut(strings.ToLower(strings.TrimLeft(token, `" `)), `"`)
	word = strings.TrimRight(word, ",} \n")
	var begun []int
	for i, spellings := range outcomes {
		if word != "" && slices.ContainsFunc(spellings, func(s string) bool { return strings.HasPrefix(s, word) }) {
			begun = append(begun, i)
		}
	}
	if slices.Contains(begun, chosen) {
		return []int{chosen}
	}
	return begun
}

// normalise counts the probability of unlisted tokens against the chosen answer.
func normalise(weights []float64, chosen int, unlisted float64) []float64 {
	var sum float64
	for i := range weights {
		if i != chosen {
			weights[i] += unlisted / float64(len(weights)-1)
		}
		sum += weights[i]
	}
	for i := range weights {
		weights[i] /= sum
	}
	return weights
}
