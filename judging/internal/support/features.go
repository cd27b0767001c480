package support

import (
	"cmp"
	"math"
	"slices"

	"plumbline/internal/logistic"
	"plumbline/judging/internal/words"
)

// features is all that the fit can weigh. To try one, add a line, then run
// "go run ./judging/cmd/fit claims" with and without "--without NAME".
var features = []struct {
	name    string
	measure func(*reading) float64
}{
	// What the model makes of the evidence. It matters most where the words differ.
	{"entails_log_odds", func(r *reading) float64 { return logistic.Logit(r.entails()) }},
	{"paraphrase_entailed", func(r *reading) float64 { return r.entails() * (1 - r.share(r.found)) }},

	// How much of the claim's wording the passages have.
	{"words_found", func(r *reading) float64 { return r.share(r.found) }},
	{"neighbours_together", neighboursTogether},
	{"bigrams_in_best", func(r *reading) float64 { return r.best().phrasing }},
	{"fragment", func(r *reading) float64 { return flag(r.fragment() >= 0 && !r.clipped()) }},
	{"number_replaced", func(r *reading) float64 { return r.best().phrasing * flag(r.lacks(words.Word.Number)) }},
	{"name_replaced", func(r *reading) float64 { return math.Pow(r.best().phrasing, 2) * flag(r.lacks(isName)) }},
	{"negation_missing", negationMissing},

	// Long evidence has a claim's words by chance, and leaves the model more to miss.
	{"evidence_length", evidenceLength},
	{"entails_by_length", func(r *reading) float64 { return logistic.Logit(r.entails()) * evidenceLength(r) }},
	{"best_length", func(r *reading) float64 { return math.Log(float64(min(max(r.best().length, 8), evidenceWords))) }},
	// A near copy with its meaning reversed, which overlap alone would pass.
	{"copy_contradicted", func(r *reading) float64 { return r.focus.Contradicts * r.nearCopy() }},
	{"phrasing_contradicted", func(r *reading) float64 { return r.focus.Contradicts * math.Pow(r.best().phrasing, 2) }},
	{"copy_flipped", func(r *reading) float64 { return r.nearCopy() * polarityFlipped(r) }},
	{"names_swapped", namesSwapped},
}

// FeatureNames lists the features in the order that Measure gives them.
func FeatureNames() []string {
	names := make([]string, len(features))
	for i, feature := range features {
		names[i] = feature.name
	}
	return names
}

func measure(r *reading) []float64 {
	values := make([]float64, len(features))
	for i, feature := range features {
		values[i] = feature.measure(r)
	}
	return values
}

func flag(on bool) float64 {
	if on {
		return 1
	}
	return 0
}

func (r *reading) entails() float64 { return max(r.whole.Entails, r.focus.Entails) }

// lacks reports whether the claim has a word of some kind that the passages do not.
func (r *reading) lacks(kind func(words.Word) bool) bool {
	return slices.ContainsFunc(r.claim.content, func(w words.Word) bool { return kind(w) && !r.found[w.Stem] })
}

func isName(word words.Word) bool { return word.Capital && word.Start > 0 }

// evidenceLength is on a log scale, and held within the range that the fit has seen.
func evidenceLength(r *reading) float64 {
	const shortest, usual, longest = 50, 250, 1000
	length := 0
	for _, s := range r.sentences {
		length += s.length
	}
	return math.Log(float64(min(max(length, shortest), longest)) / usual)
}

// nearCopy is close to zero unless one sentence has almost all of the claim's words.
func (r *reading) nearCopy() float64 { return math.Pow(r.share(r.best().stems), 4) }

// neighboursTogether is the share of neighbouring content words that some one
// sentence has both of. It is low for a claim assembled from scattered words.
func neighboursTogether(r *reading) float64 {
	content := r.claim.content
	if len(content) == 1 {
		return r.share(r.found)
	}
	together := 0.0
	for i := 1; i < len(content); i++ {
		together += flag(slices.ContainsFunc(r.sentences, func(s *sentence) bool {
			has := func(word words.Word) bool { return s.stems[word.Stem] || r.labels[s.passage][word.Stem] }
			return has(content[i-1]) && has(content[i])
		}))
	}
	return together / float64(len(content)-1)
}

// negationMissing says whether the claim denies something and the evidence denies nothing.
func negationMissing(r *reading) float64 {
	denies := func(s *sentence) bool { return slices.ContainsFunc(words.Split(s.String()), words.Word.Negation) }
	return flag(slices.ContainsFunc(r.claim.words, words.Word.Negation) && !slices.ContainsFunc(r.selected, denies))
}

// namesSwapped is high where exchanging two names makes the claim a near copy of the best sentence.
func namesSwapped(r *reading) float64 {
	const maxNames, leastGain = 8, 2
	names := slices.DeleteFunc(slices.Clone(r.claim.content), func(w words.Word) bool {
		return !w.Capital || !r.best().stems[w.Stem]
	})
	names = names[:min(len(names), maxNames)]
	source := bigramsOf(r.bestWords)
	matches := func(swap map[string]string) (n float64) {
		for pair := range r.claim.bigrams {
			n += flag(source[bigram{cmp.Or(swap[pair[0]], pair[0]), cmp.Or(swap[pair[1]], pair[1])}])
		}
		return n
	}
	asWritten, most := matches(nil), 0.0
	for i, a := range names {
		for _, b := range names[:i] {
			if n := matches(map[string]string{a.Stem: b.Stem, b.Stem: a.Stem}); n >= asWritten+leastGain && !r.listed(b, a) {
				most = max(most, n)
			}
		}
	}
	return math.Pow(most/float64(max(len(r.claim.bigrams), 1)), 4)
}

// listed reports whether the claim joins two names as equals, whose order means nothing.
func (r *reading) listed(first, second words.Word) bool {
	return !slices.ContainsFunc(r.claim.words, func(w words.Word) bool {
		return first.Start < w.Start && w.Start < second.Start && !w.Capital && w.Text != "and" && w.Text != "or"
	})
}

func negationsDiffer(r *reading) float64 {
	return flag(count(r.claim.words, words.Word.Negation) != count(r.bestWords, words.Word.Negation))
}

// polarityFlipped says whether a word that both have is negated in only one of the claim and the best sentence.
func polarityFlipped(r *reading) float64 {
	claim, source := negated(r.claim.words), negated(r.bestWords)
	for stem := range r.best().stems {
		if claim[stem] != source[stem] {
			return negationsDiffer(r)
		}
	}
	return 0
}

// negated returns the stem of the first content word after each negation.
func negated(all []words.Word) map[string]bool {
	stems, pending := map[string]bool{}, false
	for _, word := range all {
		if pending && !word.Stop() {
			stems[word.Stem], pending = true, false
		}
		pending = pending || word.Negation()
	}
	return stems
}
