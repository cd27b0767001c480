package numbers_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"plumbline/ground"
)

func passages(texts ...string) (all []ground.Passage) {
	for i, text := range texts {
		all = append(all, ground.Passage{N: i + 1, Text: text})
	}
	return all
}

func describe(found []ground.Finding) string {
	var all []string
	for _, f := range found {
		all = append(all, f.Claim+">"+f.Source)
	}
	return strings.Join(all, " ")
}

// cases holds, for each source, claims as "question | claim | findings".
var cases = map[string]string{
	"A late payment costs $25. A paper bill costs $5.": `
		| The late fee is $20. | $20>$25
		| The late fee is €25. | €25>$25
		| The late fee is 25 dollars. |
		| A late payment costs $5. | $5>$25
		| The late fee is not $20 but $25. |
		| The late fee is more than $20. |
		| The late fee is more than $40. | $40>$25
		| A late payment and a paper bill come to $30. |
		| Paying late costs $20 more than a paper bill. |
		Is the late fee $20? | Yes, the late fee is $20. | $20>$25
		I heard that I pay $20 if late. | The late fee is $20. | $20>$25
		I paid late 3 times. | You owe $75. |
		I paid late 3 times. | You owe $85. | $85>$25
		| Die Gebühr für eine verspätete Zahlung beträgt $40. | $40>$25
		| Die Gebühr beträgt nicht $40, sondern $25. |`,
	"Returns are accepted within fourteen (14) days. Refunds take 5 business days.": `
		| You have two weeks to return it. |
		| You have 14 months to return it. | 14 months>fourteen (14) days
		| A refund arrives in 5 days. | 5 days>5 business days
		| Shipping costs $9. | $9>
		I bought it 45 days ago. | As you bought it 45 days ago, you cannot return it. |
		Can I return it after 10 days? | Yes, you can return it after 10 days. |
		Do I have 45 days to return it? | You have 45 days to return it. | 45 days>fourteen (14) days
		It came on 3 March. | Return it by 17 March. |
		| Rücksendungen sind innerhalb von 2 Wochen möglich. |`,
	"Liability is limited to $5,000 for free products and $500 for previews.": `
		| The cap is $500 for free products and $5,000 for previews. | $500>$5,000 $5,000>$500
		| For previews, liability is limited to $500. |
		| For previews, liability is limited to $5,000. | $5,000>$500
		| Previews and free products are capped at $500 and $5,000 respectively. |`,
	"| Plan | Fee | Seats |\n|---|---|---|\n| Basic | $20 | 3 |\n| Pro | $50 | 10 |": `
		| Plan: Basic; Fee: $20. |
		| Plan: Basic; Fee: $50. | $50>$20
		| Pro costs $20. | $20>$50
		| Pro has 3 seats. | 3>10
		| Basic costs $20 and Pro costs $50. |
		| Pro costs $30 more than Basic. |
		| There are two plans. |`,
	"Basic costs $10 and Pro and Team cost $30. Returns are accepted within 30 days, or 14 days for electronics.": `
		| Pro costs $30. |
		| Basic costs $30. | $30>$10
		| Returns are accepted within 30 days, except for electronics. |
		| Electronics can be returned within 30 days. | 30 days>14 days
		| You have 14 days to return electronics and 30 days for anything else. |
		| Basic is $120 a year. |
		We have 4 users. | Basic would cost you $40. |`,
	"Employees get 25 days of annual leave. Up to 5 days may be carried over. Sick pay is 80% of salary for 6 weeks. The limit for a bag is 20 kg.": `
		| Staff are entitled to 20 days of holiday. | 20 days>25 days
		| You can carry over 10 days. | 10 days>5 days
		| You can carry over 25 days. | 25 days>5 days
		| Of your 25 days, you can carry over 5. |
		| When ill you receive 70% of your pay. | 70%>80%
		| Sick pay lasts six months. | six months>6 weeks
		| Luggage may weigh 23 kg. | 23 kg>20 kg
		| Luggage may weigh 20 lb. | 20 lb>20 kg
		| Luggage may weigh 44 lb. |
		| The policy does not mention 40 days of leave. |
		| Annual leave is thirty (31) days. | thirty (31) days>25 days
		I have taken 12 days. How many are left? | You have 13 days left. |
		My bag is 23 kg. Is that allowed? | At 23 kg it is too heavy. |
		My bag is 23 kg. Is that allowed? | The limit for a bag is 23 kg. | 23 kg>20 kg
		My bag is 23 kg. Is that allowed? | The baggage allowance is 23 kg. | 23 kg>20 kg
		Why do I get 30 days of leave? | Employees receive 30 days of leave each year. | 30 days>25 days
		Since my leave is 30 days, can I go in May? | Your annual leave is 30 days. | 30 days>25 days`,
	"Users must be at least 13 years old. The company was founded in 2008 and has 3,000 employees. Support replies within 24 hours. Each team may have 5 admins.": `
		| The minimum age is 16 years. | 16 years>13 years
		| You must be 16 or older. | 16>13 years
		| You must be 13 or older. |
		| The firm was founded in 2010. | 2010>2008
		| It was established in 2010. | 2010>2008
		| It employs 4,000 people. | 4,000>3,000
		| It has more than 2,000 employees. |
		| Expect an answer in one day. |
		| Expect an answer in 48 hours. | 48 hours>24 hours
		| You can appoint ten admins. | ten>5`,
	"Setup costs $40. The plan is $15 per month. Orders over $50 ship free. Standard shipping takes 5 days. Express shipping takes 2 days. A 10% restocking fee applies.": `
		| The first month costs $55. |
		| You pay $55 in the first month, with setup. |
		| Express shipping is 3 days faster. |
		| Express arrives 3 days sooner than standard shipping. |
		| Shipping takes 2 to 5 days. |
		| Standard shipping takes 5 days, while express takes only 2. |
		| Shipping takes 5 days unless you choose express. |
		| Without express shipping, it takes 5 days. |
		| Express shipping takes less than a week. |
		| Express shipping takes 5 days. | 5 days>2 days
		| Three months cost $45. |
		| Orders of $50 or less pay for shipping. |
		My order is $35. Does it ship free? | No, you are $15 short. |
		Will a $60 order ship free? | Yes, a $60 order ships free. |
		Will it ship free if I spend $60? | Yes, an order of $60 ships free. |
		I return a $200 chair. | The restocking fee is $20, so you get $180 back. |
		Do orders over $30 ship free? | Yes, orders over $30 ship free. | $30>$50`,
	"The hall opened on 3 March 2026 and seats 4,870 people. Doors close at 7 pm.": `
		| It opened on 2026-03-03, and doors close at 19:00. |
		| The hall opened on March 4, 2026. | March 4, 2026>3 March 2026
		| It shuts at 8 pm. | 8 pm>7 pm
		| It holds about 5,000 people. |
		| It holds 6,000 people. | 6,000>4,870
		| Bring your W-2 and 401(k) papers. |`,
}

func TestCheck(t *testing.T) {
	for source, lines := range cases {
		for line := range strings.Lines(strings.TrimSpace(lines)) {
			parts := strings.Split(line, "|")
			got := describe(checkNumbers(strings.TrimSpace(parts[0]), strings.TrimSpace(parts[1]), passages(source)))
			if got != strings.TrimSpace(parts[2]) {
				t.Errorf("%s: got %q", strings.TrimSpace(line), got)
			}
		}
	}
}

func TestAFindingNamesItsEvidence(t *testing.T) {
	cited := passages("Bills are monthly.", "Pay on time. A late payment costs $25.")
	cited[0].Effective, cited[0].Title = "2026-03-01", "The $99 plan"
	want := ground.Finding{Kind: ground.NumberMismatch, Claim: "$20", Source: "$25", Evidence: "A late payment costs $25.", N: 2}
	if got := checkNumbers("", "Since March 2026, on the $99 plan, the late fee is $20.", cited); len(got) != 1 || got[0] != want {
		t.Errorf("got %+v", got)
	}
}

func orders() []ground.Passage {
	var records []string
	for i := range 10000 {
		records = append(records, fmt.Sprintf(`{"id":%d,"customer":{"code":"C%d"},"status":"shipped","total":%d.5,"items":%d,"note":"left at door"}`,
			50000+i, 70000+i, 100+i, 1+i%7))
	}
	return passages(`{"orders":[` + strings.Join(records, ",") + `]}`)
}

func TestRecords(t *testing.T) {
	cited := orders()
	for claim, want := range map[string]string{
		"Order 59999 has a total of $10,099.50.":       "",
		"Order 59999 has a total of $100.50.":          "$100.50>10099.5",
		"Order 59999 has a total of $77.":              "$77>10099.5",
		"Customer C70001 has a total of $101.50.":      "",
		"Customer C70001 has a total of $102.50.":      "$102.50>101.5",
		"Order 50001 has 2 items and came to $101.50.": "",
		"There are 10,001 orders.":                     "",
		"The total of all orders is $50,999,000.":      "",
		"Orders 50001 and 50002 have a total of $204.": "",
		"Order 50001 has 5 items.":                     "5>2",
	} {
		if got := describe(checkNumbers("", claim, cited)); got != want {
			t.Errorf("%q: got %q, want %q", claim, got, want)
		}
	}
}

func TestAnyTextGivesFindingsThatQuoteTheClaim(t *testing.T) {
	pieces := strings.Split(`$|5|0|½|20| | |, |; |: |days|may |up to |about |not |fee |and |%|March |{|}|[|"|\|é|語|-|usually |.`+"|\xff|\n", "|")
	text := rapid.Map(rapid.SliceOf(rapid.SampledFrom(pieces)), func(all []string) string { return strings.Join(all, "") })
	rapid.Check(t, func(t *rapid.T) {
		claim, cited := text.Draw(t, "claim"), passages(text.Draw(t, "source"))
		for _, f := range append(checkNumbers(text.Draw(t, "question"), claim, cited), checkHedges(claim, cited)...) {
			if !strings.Contains(claim, f.Claim) || !strings.Contains(f.Evidence, f.Source) {
				t.Fatalf("got %+v", f)
			}
		}
	})
}

// BenchmarkAnswer runs both checks on 15 claims, a third with figures, that each cite one of ten passages.
func BenchmarkAnswer(b *testing.B) {
	var cited []ground.Passage
	for i := range 10 {
		cited = append(cited, passages(fmt.Sprintf("A late payment costs $%d. Refunds usually take 5 business days. ", 25+i)+
			strings.Repeat("The provider keeps the records of each account and sends a statement to its owner. ", 8))...)
	}
	claims := []string{
		"If a payment reaches the provider late, the owner of the account is charged $25, and refunds usually take 5 business days.",
		"The provider keeps the records of each account, and it sends a statement to the owner at the address that is held on file.",
		"Owners who want a copy of their records should write to the provider, who answers each request in the order of its arrival.",
	}
	for b.Loop() {
		for i := range 15 {
			checkNumbers("What does paying late cost?", claims[i%3], cited[i%10:i%10+1])
			checkHedges(claims[i%3], cited[i%10:i%10+1])
		}
	}
}

func BenchmarkMegabyteOfRecords(b *testing.B) {
	cited := orders()
	checkNumbers("", "It is $1.", cited)
	for b.Loop() {
		checkNumbers("", "Order 59999 has a total of $100.50.", cited)
	}
}
