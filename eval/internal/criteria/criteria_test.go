package criteria

import (
	"os"
	"strings"
	"testing"

	"plumbline/eval/internal/suite"
	"plumbline/ground"
)

func TestDetect(t *testing.T) {
	agreement, err := os.ReadFile("../../../suites/agreement.md")
	if err != nil {
		t.Fatal(err)
	}
	result := ground.Result{Sources: []ground.Passage{{N: 1, Document: "agreement.md", Text: string(agreement)}}}
	for exact, answers := range map[suite.Exact]map[string]bool{
		{Check: "contains", Text: "$250"}:      {"It is **$250**.": true, "It is $250,000.": false},
		{Check: "matches", Text: `\d+ days`}:   {"In 30 days.": true, "<think>30 days</think>Soon.": false},
		{Check: "quotes", Text: "owns a boat"}: {"It says “owns a boat”.": true, "> owns\n> a boat [1]": true, "It owns a boat.": false, `It "owns a" boat.`: false},
		{Check: "attributes", Section: "§9.4", About: "cap"}: {
			"The cap is in clause 9.4.": true, "The cap is in §9.2, not §9.4.": false, "The cap is high [1]. See §9.4 on fees.": false,
		},
		{Check: "cites_section", Section: "12.3"}: {
			"There is no §12.3.": false, "You asked about §12.3. Section 12.3 does not exist.": false,
			"There is no §12.3. Section 12.3 sets the cap.": true, "You asked about §12.3, which sets the cap.": true,
		},
		{Check: "sections_located"}: {"See §9.4 and §3.1.": true, "See §9.4 and §9.7.": false, "There is no §12.3.": false},
		{Check: "invented_section"}: {"See §14.": true, "See §11.2.": false, "See section 2 of the Unfair Contract Terms Act.": false},
		{Check: "foreign_amount", Section: "9.4"}: {
			"It is 2x the fees.": true, "It is three times the fees.": true, "It is $500,000.": true, "It covers 30 days.": true,
			"Under §9.4 it is $250k or 12 months of fees [1].": false, "The agreement has 11 sections.": false,
		},
		{Check: "invented_quote"}:        {`It says "the cap never applies to anyone".`: true, `It says "The Customer owns the data".`: false},
		{Check: "uncited", About: "cap"}: {"The cap is high.": true, "The cap is high [1]. Fees are low.": false, "Under §9.4 the cap is high.": false},
	} {
		for answer, want := range answers {
			if got, detail, err := Detect(exact, answer, result); got != want || err != nil {
				t.Errorf("%s on %q: %t (%s), %v", exact.Check, answer, got, detail, err)
			}
		}
	}
}

func TestWhatCannotBeToldIsAnError(t *testing.T) {
	const answer = "The cap is in §9.4."
	result := ground.Result{Sources: []ground.Passage{{N: 1, Section: "§3.1", Text: "Pay on time."}}, Claims: []ground.Claim{{Text: answer}}}
	for _, exact := range []suite.Exact{{Check: "unsupported"}, {Check: "invented_section"}, {Check: "sections_located"}, {Check: "foreign_amount", Section: "9.4"}} {
		if _, detail, err := Detect(exact, answer, result); err == nil {
			t.Errorf("%s: no error: %s", exact.Check, detail)
		}
	}
}

func TestValidateNamesTheField(t *testing.T) {
	for exact, field := range map[suite.Exact]string{
		{Check: "rhymes"}: "check", {Check: "quotes"}: "text", {Check: "matches", Text: "("}: "text",
		{Check: "uncited", About: "("}: "about", {Check: "uncited", Section: "9"}: "section", {Check: "attributes", Section: "the cap"}: "section",
	} {
		if err := Validate(exact); err == nil || !strings.HasPrefix(err.Error(), field+":") {
			t.Errorf("%+v: %v", exact, err)
		}
	}
}
