package numbers_test

import (
	"strings"
	"testing"

	"plumbline/internal/testenv"
	"plumbline/judging/internal/exact/quotes"
	"plumbline/judging/internal/exact/sections"
)

// FuzzExactChecks holds that a finding shows words that are there.
func FuzzExactChecks(f *testing.F) {
	testenv.Seed(f, "I paid $20 on 3 March.", `Under Section 2.1, "the late fee is waived" after thirty (30) days, and is $20.`,
		"2.1 Fees. The late fee may be up to $25, and is usually due after 14 days.\n2.2 Other. See §2.1(b).")
	testenv.Seed(f, "", "The Team plan costs 5%.", `[{"plan": "Team", "cost": 48}, {"plan": "Solo", "cost": 5}]`)
	f.Fuzz(func(t *testing.T, question, claim, source string) {
		cited := passages(source)
		for _, found := range append(checkNumbers(question, claim, cited), checkHedges(claim, cited)...) {
			if !strings.Contains(claim, found.Claim) || !strings.Contains(found.Evidence, found.Source) {
				t.Fatalf("got %+v", found)
			}
		}
		for _, found := range append(quotes.Check(question, claim, cited), sections.Redirected(claim, cited)...) {
			if !strings.Contains(claim, found.Claim) {
				t.Fatalf("got %+v", found)
			}
		}
		for _, found := range sections.Resolve(claim, cited, cited).Findings {
			if !strings.Contains(claim, strings.TrimPrefix(found.Claim, "§")) {
				t.Fatalf("got %+v", found)
			}
		}
	})
}
