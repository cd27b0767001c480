package main

import (
	"fmt"
	"strings"

	"plumbline/ground"
	"plumbline/internal/logistic"
	"plumbline/judging/internal/support"
)

const (
	// removeFrom is the default of auto_accept: the doubt from which enforce acts.
	removeFrom = 0.8
	// unchecked is the doubt of a row that got no verdict. It is never removed, and never right.
	unchecked = -1
)

// claimScores holds 1 − support for each row of a set; the positives are the bad claims.
type claimScores struct {
	name   string
	doubts []logistic.Outcome
}

func (s claimScores) share(test func(logistic.Outcome) bool) float64 {
	n := 0.0
	for _, doubt := range s.doubts {
		if test(doubt) {
			n++
		}
	}
	return n / float64(len(s.doubts))
}

func (s claimScores) accuracy() float64 {
	return s.share(func(o logistic.Outcome) bool {
		return o.Score != unchecked && o.Positive == (1-o.Score < ground.SupportedFrom)
	})
}

type claimReport struct {
	// fit is to all the data that may be fitted on. It scored noisy and edited.
	fit                    support.Fit
	leftOut, noisy, edited []claimScores
}

// String returns the report as Markdown tables.
func (r claimReport) String() string {
	var out strings.Builder
	out.WriteString("| Set | Rows | Accuracy | AUROC | Removals right | Good lost | Bad caught | Unchecked |\n")
	out.WriteString("|---|---|---|---|---|---|---|---|\n")
	pooled, mean := claimScores{name: "**All five**"}, 0.0
	for _, set := range r.leftOut {
		out.WriteString(set.row(set.accuracy()))
		pooled.doubts = append(pooled.doubts, set.doubts...)
		mean += set.accuracy() / float64(len(r.leftOut))
	}
	out.WriteString(pooled.row(mean))
	for _, set := range r.noisy {
		out.WriteString(set.row(set.accuracy()))
	}

	out.WriteString("\n| Policy sentence | Rows | Right verdict | Removed |\n|---|---|---|---|\n")
	for _, set := range r.edited {
		removed := set.share(func(o logistic.Outcome) bool { return o.Score >= removeFrom })
		fmt.Fprintf(&out, "| %s | %d | %.1f%% | %.1f%% |\n", set.name, len(set.doubts), 100*set.accuracy(), 100*removed)
	}

	fmt.Fprintf(&out, "\n| Feature | Weight |\n|---|---|\n| (bias) | %.2f |\n", r.fit.Bias)
	for _, name := range support.FeatureNames() {
		fmt.Fprintf(&out, "| %s | %.2f |\n", name, r.fit.Weights[name])
	}
	return out.String()
}

func (s claimScores) row(accuracy float64) string {
	removals := logistic.At(removeFrom, s.doubts)
	return fmt.Sprintf("| %s | %d | %.1f%% | %.3f | %.1f%% | %.1f%% | %.1f%% | %.1f%% |\n", s.name, len(s.doubts),
		100*accuracy, logistic.AUROC(s.doubts), 100*removals.Precision(), 100*removals.FalseAlarms(), 100*removals.Recall(),
		100*s.share(func(o logistic.Outcome) bool { return o.Score == unchecked }))
}
