// Package numbers compares the figures in a claim with those in its sources.
package numbers

import (
	"slices"

	"plumbline/ground"
	"plumbline/judging/internal/figures"
)

// Check returns a finding for each figure of claim that the cited passages give differently.
func Check(_, claim string, cited []ground.Passage) (findings []ground.Finding) {
	for _, f := range figures.Find(claim) {
		var all []figures.Figure
		for _, p := range cited {
			all = append(all, figures.Find(p.Text)...)
		}
		if i := slices.IndexFunc(all, f.Comparable); i >= 0 && !slices.ContainsFunc(all, f.Equal) {
			findings = append(findings, ground.Finding{Kind: ground.NumberMismatch, Claim: f.Text, Source: all[i].Text})
		}
	}
	return findings
}
