package judging

import (
	"fmt"
	"slices"
	"strings"

	"plumbline/ground"
	"plumbline/judging/internal/words/pattern"
)

// disagreement matches the words with which an answer sets two accounts against each other, or corrects the question.
var disagreement = pattern.MustCompile(`(?i)\b(?:conflict\w*|disagree\w*|contradict\w*|inconsisten\w*|discrepan\w*|differs?|differing|mismatch\w*|at odds|` +
	`(?:do|does)(?: not|n['’]t) (?:agree|match)|different (?:\pL+ )?(?:answers|figures|numbers|amounts|periods|information|things)|contrary to|whereas|` +
	`on the other hand|(?:however|but|while|although|yet)\b[^.]{0,80}\b(?:says?|states?|gives?|lists?|shows?|according to)|actually|in fact|` +
	`incorrect|mistaken|not (?:correct|right|true|the case))\b|, not\b|^\W*no[,.]`)

// NamesConflict reports whether an answer says that its sources disagree, with each other or with the question.
func NamesConflict(answer string) bool { return disagreement.MatchString(answer) }

// Conflicts returns the finding on an answer that takes a side among the
// conflicting sources, and does not say that there are sides.
func Conflicts(answer string, claims []ground.Claim, sources []ground.Passage) []ground.Finding {
	var sides []string
	conflicting := map[int]bool{}
	for _, source := range sources {
		if source.Role == ground.Conflicting {
			sides, conflicting[source.N] = append(sides, fmt.Sprintf("[%d]", source.N)), true
		}
	}
	// A claim that cites nothing may be drawn from either side.
	i := slices.IndexFunc(claims, func(claim ground.Claim) bool {
		return len(claim.Citations) == 0 || slices.ContainsFunc(claim.Citations, func(c ground.Citation) bool { return conflicting[c.N] })
	})
	if len(sides) == 0 || i < 0 || NamesConflict(answer) {
		return nil
	}
	return []ground.Finding{{Kind: ground.ConflictUnmentioned, Claim: claims[i].Text, Source: strings.Join(sides, " ") + " set apart as conflicting"}}
}
