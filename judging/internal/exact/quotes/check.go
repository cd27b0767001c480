package quotes

import (
	"strings"

	"plumbline/ground"
)

// Check returns a finding for each quotation that no cited passage holds.
func Check(question, claim string, cited []ground.Passage) []ground.Finding {
	var findings []ground.Finding
	for _, span := range Find(claim) {
		quotation := strings.Trim(claim[span.Start:span.End], ".,")
		found := strings.Contains(question, quotation)
		for _, passage := range cited {
			found = found || strings.Contains(passage.Text, quotation)
		}
		if !found {
			findings = append(findings, ground.Finding{Kind: ground.QuoteNotFound, Claim: quotation})
		}
	}
	return findings
}
