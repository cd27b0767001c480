package panel

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"plumbline/eval/internal/outcome"
	"plumbline/eval/internal/report"
)

// Agreement compares people with the judge. Each score stands for its share of its stratum.
type Agreement struct {
	Claims int `json:"claims"`
	Scored int `json:"scored"`
	Blank  int `json:"blank"`
	// Uncovered counts the claims in strata with no score, which the estimates leave out.
	Uncovered int      `json:"uncovered"`
	Agreement Estimate `json:"agreement"`
	// Kappa is nil where both sides gave one and the same answer throughout.
	Kappa      *Estimate `json:"kappa"`
	Thresholds []Removal `json:"thresholds"`
}

// Estimate is a value with its 95% interval.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Removal estimates how many of the run's claims one auto_accept would have acted on, or missed.
type Removal struct {
	AutoAccept float64 `json:"auto_accept"`
	Current    bool    `json:"current"`
	Rightly    float64 `json:"rightly"`
	Wrongly    float64 `json:"wrongly"`
	Missed     float64 `json:"missed"`
}

type rated struct {
	item
	person bool
	weight float64
}

// Agree compares a filled-in sample with the run that it came from.
func Agree(run outcome.Run, sheet []byte) (a Agreement, _ error) {
	scores, err := readSheet(sheet)
	if err != nil {
		return a, err
	}
	groups := strata(run)
	answers, err := a.match(groups, scores)
	if err != nil {
		return a, err
	}
	var sample []rated
	for _, group := range groups {
		scored := slices.DeleteFunc(slices.Clone(group), func(it item) bool { _, ok := answers[it.id]; return !ok })
		a.Claims += len(group)
		if len(scored) == 0 {
			a.Uncovered += len(group)
		}
		for _, it := range scored {
			sample = append(sample, rated{it, answers[it.id].supported, float64(len(group)) / float64(len(scored))})
		}
	}
	if a.Scored = len(sample); a.Scored == 0 {
		return a, fmt.Errorf("no row is scored: write yes or no under %q", scoreColumn)
	}
	a.Agreement, a.Kappa = estimate(sample)
	a.Thresholds = removals(sample, run.AutoAccept)
	return a, nil
}

var errStranger = errors.New("is not a claim of this report; was the sample drawn from another?")

func (a *Agreement) match(groups [][]item, scores []score) (map[string]score, error) {
	known, answers := map[string]bool{}, map[string]score{}
	for _, it := range slices.Concat(groups...) {
		known[it.id] = true
	}
	for _, s := range scores {
		first, repeated := answers[s.id]
		switch {
		case s.blank:
			a.Blank++
		case !known[s.id]:
			return nil, fmt.Errorf("line %d: id %q %w", s.line, s.id, errStranger)
		case repeated && first.supported != s.supported:
			return nil, fmt.Errorf("lines %d and %d score %s differently", first.line, s.line, s.id)
		default:
			answers[s.id] = s
		}
	}
	return answers, nil
}

// estimate takes Wilson's interval at Kish's effective sample size, and carries it over to kappa.
func estimate(sample []rated) (agreement Estimate, kappa *Estimate) {
	var total, squares, agreed, judgeYes, personYes float64
	for _, r := range sample {
		total += r.weight
		squares += r.weight * r.weight
		if r.supported == r.person {
			agreed += r.weight
		}
		if r.supported {
			judgeYes += r.weight
		}
		if r.person {
			personYes += r.weight
		}
	}
	agreement.Value = agreed / total
	agreement.Low, agreement.High = report.Wilson(agreement.Value, total*total/squares)
	judge, person := judgeYes/total, personYes/total
	chance := judge*person + (1-judge)*(1-person)
	if chance == 1 {
		return agreement, nil
	}
	beyondChance := func(share float64) float64 { return max(-1, (share-chance)/(1-chance)) }
	return agreement, &Estimate{beyondChance(agreement.Value), beyondChance(agreement.Low), beyondChance(agreement.High)}
}

func removals(sample []rated, current float64) (all []Removal) {
	const rounding = 1e-9
	thresholds := []float64{0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, current}
	slices.Sort(thresholds)
	for _, threshold := range slices.Compact(thresholds) {
		removal := Removal{AutoAccept: threshold, Current: threshold == current}
		for _, r := range sample {
			removed := !r.supported && 1-r.support >= threshold-rounding
			switch {
			case removed && r.person:
				removal.Wrongly += r.weight
			case removed:
				removal.Rightly += r.weight
			case !r.person:
				removal.Missed += r.weight
			}
		}
		all = append(all, removal)
	}
	return all
}

// Terminal writes the comparison for a person.
func (a Agreement) Terminal(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "Scored %d of the run's %d judged claims; %d left blank.\n", a.Scored, a.Claims, a.Blank)
	if a.Uncovered > 0 {
		fmt.Fprintf(&out, "The estimates leave out %d in strata that have no score.\n", a.Uncovered)
	}
	fmt.Fprintf(&out, "\nAgreement      %.1f%% (95%% interval %.1f%% to %.1f%%)\n", 100*a.Agreement.Value, 100*a.Agreement.Low, 100*a.Agreement.High)
	if a.Kappa == nil {
		out.WriteString("Cohen's kappa  undefined: every answer is the same\n")
	} else {
		fmt.Fprintf(&out, "Cohen's kappa  %.2f (95%% interval %.2f to %.2f)\n", a.Kappa.Value, a.Kappa.Low, a.Kappa.High)
	}
	out.WriteString("\nClaims, estimated over the run:\nauto_accept  removed rightly  removed wrongly  missed\n")
	for _, r := range a.Thresholds {
		fmt.Fprintf(&out, "%-11g  %15.1f  %15.1f  %6.1f", r.AutoAccept, r.Rightly, r.Wrongly, r.Missed)
		if r.Current {
			out.WriteString("  current")
		}
		out.WriteString("\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}
