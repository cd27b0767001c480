package main

import (
	"fmt"
	"strings"

	"plumbline/ground"
	"plumbline/internal/logistic"
	"plumbline/judging/internal/support"
)

// removeFrom is the default of auto_accept: the doubt from which enforce acts.
const removeFrom = 0.8

// scoredClaim is a verdict beside its label. An unchecked claim is never removed, and never right.
type scoredClaim struct {
	ground.Claim
	good bool
}

func (c scoredClaim) unchecked() bool { return c.Verdict == ground.Unchecked }
func (c scoredClaim) right() bool     { return !c.unchecked() && c.good == (c.Verdict == ground.Supported) }
func (c scoredClaim) removed() bool   { return c.doubt() >= removeFrom }

func (c scoredClaim) doubt() float64 {
	if c.Support == nil {
		return -1
	}
	return 1 - *c.Support
}

type claimScores struct {
	name string
	rows []scoredClaim
}

func (s claimScores) percent(test func(scoredClaim) bool) float64 {
	n := 0.0
	for _, row := range s.rows {
		if test(row) {
			n++
		}
	}
	return 100 * n / float64(len(s.rows))
}

type claimReport struct {
	// fit is to all the data that may be fitted on. It scored noisy and edited.
	fit                    support.Fit
	leftOut, noisy, edited []claimScores
}

func (r claimReport) pooled() claimScores {
	all := claimScores{name: "**All five**"}
	for _, set := range r.leftOut {
		all.rows = append(all.rows, set.rows...)
	}
	return all
}

// String returns the report as Markdown tables.
func (r claimReport) String() string {
	var out strings.Builder
	out.WriteString("| Set | Rows | Accuracy | AUROC | Removals right | Good lost | Bad caught | Good with a finding | Unchecked |\n")
	out.WriteString("|---|---|---|---|---|---|---|---|---|\n")
	mean := 0.0
	for _, set := range r.leftOut {
		out.WriteString(set.row(set.percent(scoredClaim.right)))
		mean += set.percent(scoredClaim.right) / float64(len(r.leftOut))
	}
	out.WriteString(r.pooled().row(mean))
	for _, set := range r.noisy {
		out.WriteString(set.row(set.percent(scoredClaim.right)))
	}

	out.WriteString("\n| Policy sentence | Rows | Right verdict | Removed |\n|---|---|---|---|\n")
	for _, set := range r.edited {
		fmt.Fprintf(&out, "| %s | %d | %.1f%% | %.1f%% |\n", set.name, len(set.rows), set.percent(scoredClaim.right), set.percent(scoredClaim.removed))
	}

	fmt.Fprintf(&out, "\n| Feature | Weight |\n|---|---|\n| (bias) | %.2f |\n| (caution) | %.2f |\n", r.fit.Bias, r.fit.Caution)
	for _, name := range support.FeatureNames() {
		fmt.Fprintf(&out, "| %s | %.2f |\n", name, r.fit.Weights[name])
	}
	return out.String()
}

func (s claimScores) row(accuracy float64) string {
	var doubts []logistic.Outcome
	var good claimScores
	for _, row := range s.rows {
		doubts = append(doubts, logistic.Outcome{Score: row.doubt(), Positive: !row.good})
		if row.good {
			good.rows = append(good.rows, row)
		}
	}
	removals := logistic.At(removeFrom, doubts)
	return fmt.Sprintf("| %s | %d | %.1f%% | %.3f | %.1f%% | %.1f%% | %.1f%% | %.1f%% | %.1f%% |\n", s.name, len(s.rows),
		accuracy, logistic.AUROC(doubts), 100*removals.Precision(), 100*removals.FalseAlarms(), 100*removals.Recall(),
		good.percent(func(c scoredClaim) bool { return len(c.Findings) > 0 }), s.percent(scoredClaim.unchecked))
}
