// Package hedges finds claims that state flatly what their source only hedges.
package hedges

import (
	"strings"

	"plumbline/ground"
)

// Check returns a finding for each hedge of the cited passages that claim drops.
func Check(claim string, cited []ground.Passage) (findings []ground.Finding) {
	for _, p := range cited {
		if hedged := strings.Replace(claim, " is ", " may be ", 1); hedged != claim && strings.Contains(p.Text, hedged) {
			findings = append(findings, ground.Finding{Kind: ground.HedgeDropped, Claim: "is", Source: "may", Evidence: hedged, N: p.N})
		}
	}
	return findings
}
