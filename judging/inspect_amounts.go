package judging

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"plumbline/judging/internal/figures"
	"plumbline/judging/internal/words"
)

var (
	multiplier = regexp.MustCompile(`(?i)\b(twice|thrice|double|triple|treble|quadruple|half)d?\b(?:-check)?` +
		`|\b(\d+(?:\.\d+)?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fifteen|twenty|thirty|forty|fifty|hundred)` +
		`(?: \([\d.]+[x×]?\))?(?:[ -]times\b|-?fold\b| ?x\b| ?×)`)
	factors = map[string]string{
		"twice": "2", "double": "2", "thrice": "3", "triple": "3", "treble": "3", "quadruple": "4", "half": "0.5",
		"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7", "eight": "8", "nine": "9", "ten": "10",
		"eleven": "11", "twelve": "12", "fifteen": "15", "twenty": "20", "thirty": "30", "forty": "40", "fifty": "50", "hundred": "100",
	}
	divisions = words.Set("section sections clause clauses article articles numbered")
)

// ForeignAmounts returns the amounts, periods and multipliers of a sentence
// that source does not have. They are compared by value: "twice" is "2x".
func ForeignAmounts(sentence, source string) []string {
	ours, sentence := multipliers(sentence)
	theirs, source := multipliers(source)
	var foreign []string
	for _, m := range ours {
		if !slices.ContainsFunc(theirs, func(other multiple) bool { return other.factor == m.factor }) {
			foreign = append(foreign, m.text)
		}
	}
	known := figures.Find(source)
	for _, figure := range figures.Find(sentence) {
		if isAmount(figure) && !slices.ContainsFunc(known, figure.Equal) {
			foreign = append(foreign, figure.Text)
		}
	}
	return foreign
}

type multiple struct{ text, factor string }

// multipliers returns those of text, and text without them.
func multipliers(text string) (found []multiple, rest string) {
	rest = multiplier.ReplaceAllStringFunc(text, func(match string) string {
		if strings.HasSuffix(match, "-check") {
			return match
		}
		groups := multiplier.FindStringSubmatch(match)
		factor := strings.ToLower(groups[1] + groups[2])
		if digits, spelled := factors[factor]; spelled {
			factor = digits
		}
		found = append(found, multiple{match, factor})
		return ";"
	})
	return found, rest
}

// isAmount leaves out dates, times and the counts of ordinary prose: "two limits", "11 sections".
func isAmount(f figures.Figure) bool {
	if f.Kind != figures.Number {
		return f.Kind != figures.Date && f.Kind != figures.Time
	}
	return !f.Ordinal && !divisions[f.Noun] && (f.Value >= 10 || strings.ContainsFunc(f.Text, unicode.IsDigit))
}
