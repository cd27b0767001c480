// Package panel samples claims for people to score, and compares their scores with the judge's.
package panel

import (
	"crypto/sha256"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"

	"plumbline/eval/internal/outcome"
	"plumbline/ground"
)

const (
	idColumn, scoreColumn = "id", "supported"
	// cellLimit is a little under the 32,767 UTF-16 units that an Excel cell holds, in bytes, which are never fewer.
	cellLimit = 32000
)

// bandEdges divide support into bands.
var bandEdges = []float64{0.1, 0.3, ground.SupportedFrom, 0.7, 0.9}

// item is a claim that the judge scored.
type item struct {
	id, question, claim, passages string
	supported                     bool
	support                       float64
}

func (it item) stratum() (n int) {
	for _, edge := range bandEdges {
		if it.support >= edge {
			n += 2
		}
	}
	if it.supported {
		n++
	}
	return n
}

// strata groups a run's distinct judged claims by verdict and band.
func strata(run outcome.Run) [][]item {
	groups, seen := make([][]item, 2*(len(bandEdges)+1)), map[string]bool{}
	for _, c := range run.Cases {
		if c.Result == nil {
			continue
		}
		for _, claim := range c.Result.Claims {
			if it, ok := newItem(c, claim); ok && !seen[it.id] {
				seen[it.id] = true
				groups[it.stratum()] = append(groups[it.stratum()], it)
			}
		}
	}
	return slices.DeleteFunc(groups, func(group []item) bool { return len(group) == 0 })
}

func newItem(c outcome.Case, claim ground.Claim) (item, bool) {
	judged := claim.Verdict == ground.Supported || claim.Verdict == ground.NotSupported
	passages := cited(c.Result.Sources, claim.Citations)
	if !judged || claim.Support == nil || passages == "" {
		return item{}, false
	}
	// The id depends only on what the person sees, so scores outlive a change of judge.
	sum := sha256.Sum256([]byte(c.Input.Question + "\x00" + claim.Text + "\x00" + passages))
	return item{
		id: fmt.Sprintf("claim-%x", sum[:6]), question: c.Input.Question, claim: claim.Text, passages: passages,
		supported: claim.Verdict == ground.Supported, support: *claim.Support,
	}, true
}

func cited(sources []ground.Passage, citations []ground.Citation) string {
	var passages []string
	for _, citation := range citations {
		for _, source := range sources {
			if source.N != citation.N {
				continue
			}
			text := source.Text
			if text == "" || len(text) > cellLimit/len(citations) && citation.Evidence != "" {
				text = citation.Evidence
			}
			label := strings.TrimSpace(fmt.Sprintf("[%d] %s", source.N, source.Section))
			passages = append(passages, label+" "+text)
		}
	}
	return strings.Join(passages, "\n\n")
}

// Sample writes up to n claims as CSV, spread evenly over the strata and shuffled. It returns how many.
func Sample(w io.Writer, run outcome.Run, n int, seed uint64) (int, error) {
	groups := strata(run)
	if len(groups) == 0 {
		return 0, errors.New("the report has no cited claim that the judge scored")
	}
	if n < len(groups) {
		return 0, fmt.Errorf("-n must be at least %d, to take a claim from each stratum of this report", len(groups))
	}
	random := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // A sample must be repeatable.
	shuffle := func(items []item) {
		random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	}
	longest := 0
	for _, group := range groups {
		shuffle(group)
		longest = max(longest, len(group))
	}
	var chosen []item
	for turn := range longest {
		for _, group := range groups {
			if turn < len(group) && len(chosen) < n {
				chosen = append(chosen, group[turn])
			}
		}
	}
	shuffle(chosen)
	rows := [][]string{{idColumn, "question", "claim", "passages", scoreColumn}}
	for _, it := range chosen {
		// No spreadsheet takes a cell that opens with a curly quote or a bracket for a formula, number or date.
		rows = append(rows, []string{it.id, "“" + fit(it.question) + "”", "“" + fit(it.claim) + "”", fit(it.passages), ""})
	}
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return 0, err
	}
	table := csv.NewWriter(w)
	table.UseCRLF = true
	return len(chosen), table.WriteAll(rows)
}

func fit(text string) string {
	if len(text) <= cellLimit {
		return text
	}
	return strings.ToValidUTF8(text[:cellLimit], "") + " [cut to fit the cell]"
}
