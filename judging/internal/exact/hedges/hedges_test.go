package hedges

import (
	"strings"
	"testing"

	"plumbline/ground"
	"plumbline/judging/internal/figures"
)

// cases holds, for each source, claims as "claim | findings".
var cases = map[string]string{
	"Customers may be eligible for a refund.": `
		Customers are eligible for a refund. | are eligible>may be eligible
		You are eligible for a refund. | are eligible>may be eligible
		Yes, according to the policy, you are eligible for a full refund. | are eligible>may be eligible
		Customers might be eligible for a refund. |
		Customers can be eligible for a refund. |
		Customers are not eligible for a refund. |
		Write to us if customers are eligible for a refund. |
		Refunds go to the card. |`,
	"Refunds usually arrive within five days.": `
		Refunds arrive within five days. | arrive>usually arrive
		Your refund will arrive within 5 days. | will arrive>usually arrive
		You get your refund within five days. | five days>usually arrive
		Refunds generally arrive within five days. |`,
	"Refunds are processed quickly, usually within five days.": `
		Refunds are processed within five days. | five>usually within five`,
	"Typically, orders ship on Monday.": `
		Orders ship on Monday. | Orders>Typically, orders`,
	"We reimburse up to $500 for travel.": `
		We reimburse $500 for travel. | $500>up to $500
		You will get $500 for travel. | $500>up to $500
		We can reimburse $500 for travel. | $500>up to $500
		We reimburse at most $500 for travel. |
		The travel limit is $500. |
		We reimburse travel of $500 or less. |
		A laptop costs $500. |`,
	"Give at least 30 days' notice. The trip takes about 2 hours.": `
		Give 30 days' notice. | 30 days>at least 30 days
		You must give 30 days' notice. |
		Give 30 or more days' notice. |
		The trip takes 2 hours. | 2 hours>about 2 hours
		The trip takes roughly two hours. |`,
	"You may cancel your plan at any time. We may suspend accounts that send spam.": `
		You can cancel your plan at any time. |
		You have the right to cancel your plan at any time. |
		To cancel your plan, write to us. |
		Cancel your plan at any time. |
		We will suspend accounts that send spam. | will suspend>may suspend`,
	"Members may be charged a fee. Members are charged a fee each year.": `
		Members are charged a fee. |`,
	"You may not share your password. In May members pay dues. We cover any harm that may arise.": `
		You must not share your password. |
		Members pay dues. |
		We cover any harm that arises. |`,
	"Fees are due monthly, and late accounts may be closed.": `
		Fees are due monthly. |
		Late accounts are closed. | are closed>may be closed`,
}

func TestCheck(t *testing.T) {
	for source, lines := range cases {
		for line := range strings.Lines(strings.TrimSpace(lines)) {
			claim, want, _ := strings.Cut(line, "|")
			var got []string
			for _, f := range check(strings.TrimSpace(claim), []ground.Passage{{N: 3, Text: source}}) {
				if got = append(got, f.Claim+">"+f.Source); f.Kind != ground.HedgeDropped || f.N != 3 || !strings.Contains(f.Evidence, f.Source) {
					t.Errorf("%s: got %+v", claim, f)
				}
			}
			if strings.Join(got, " ") != strings.TrimSpace(want) {
				t.Errorf("%s: got %q", strings.TrimSpace(line), got)
			}
		}
	}
}

func TestAnotherPassageMaySayItFlatly(t *testing.T) {
	cited := []ground.Passage{{Text: "We reimburse up to $500 for travel."}, {Text: "For travel we reimburse $500."}}
	if got := check("We reimburse $500 for travel.", cited); got != nil {
		t.Errorf("got %+v", got)
	}
}

func check(claim string, cited []ground.Passage) []ground.Finding {
	return Check(claim, figures.Find(claim), cited)
}
