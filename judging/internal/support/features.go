package support

import (
	"math"
	"slices"

	"plumbline/judging/internal/logistic"
	"plumbline/judging/internal/words"
)

// features is all that the fit can weigh. To try one, add a line, then run
// "go run ./judging/cmd/fit claims" with and without "--without NAME".
var features = []struct {
	name    string
	measure func(*reading) float64
}{
	// What the model makes of the evidence.
	{"entails_log_odds", func(r *reading) float64 { return logistic.Logit(r.whole.Entails) }},
	{"entails", func(r *reading) float64 { return r.whole.Entails }},
	{"contradicts", func(r *reading) float64 { return r.whole.Contradicts }},
	{"best_entails_log_odds", func(r *reading) float64 { return logistic.Logit(max(r.whole.Entails, r.focus.Entails)) }},

	// How much of the claim's wording the passages have.
	{"words_found", func(r *reading) float64 { return r.share(r.found) }},
	{"words_selected", func(r *reading) float64 { return r.share(r.stemsOf(r.selected)) }},
	{"words_in_best", func(r *reading) float64 { return r.share(r.best().stems) }},
	{"words_missing", func(r *reading) float64 { return math.Log1p(count(r.claim.content, r.missing)) }},
	{"bigrams_found", func(r *reading) float64 { return r.claim.bigramShare(r.bigrams) }},
	{"number_missing", func(r *reading) float64 { return flag(slices.ContainsFunc(r.claim.content, r.missingNumber)) }},
	{"number_replaced", numberReplaced},
	{"names_missing", namesMissing},

	// A near copy with its meaning reversed, which overlap alone would pass.
	{"copy_contradicted", func(r *reading) float64 { return r.focus.Contradicts * r.nearCopy() }},
	{"copy_negated", func(r *reading) float64 { return r.focus.Contradicts * r.nearCopy() * negationsDiffer(r) }},
	{"copy_flipped", func(r *reading) float64 { return r.nearCopy() * polarityFlipped(r) }},
	{"fragment", func(r *reading) float64 { return flag(r.fragment() >= 0 && !r.clipped()) }},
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

func (r *reading) missing(word words.Word) bool { return !r.found[word.Stem] }

func (r *reading) missingNumber(word words.Word) bool { return word.Number() && r.missing(word) }

// nearCopy is close to zero unless one sentence has almost all of the claim's words.
func (r *reading) nearCopy() float64 { return math.Pow(r.share(r.best().stems), 4) }

// numberReplaced is the model's sense of contradiction where the claim has a
// figure that the best sentence lacks, and that sentence one that the claim lacks.
func numberReplaced(r *reading) float64 {
	selected := r.stemsOf(r.selected)
	invented := slices.ContainsFunc(r.claim.content, func(w words.Word) bool {
		return w.Number() && !selected[w.Stem] && !r.labelled(w.Stem)
	})
	unused := slices.ContainsFunc(r.bestWords, func(w words.Word) bool { return w.Number() && !r.claim.stems[w.Stem] })
	return flag(invented && unused) * r.focus.Contradicts
}

func namesMissing(r *reading) float64 {
	return math.Log1p(count(r.claim.content, func(w words.Word) bool { return w.Capital && w.Start > 0 && r.missing(w) }))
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
