package judging

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"plumbline/ground"
	"plumbline/judging/claims"
	"plumbline/judging/internal/support"
)

const usualQuestion = "We are on the Team plan and want to leave early. What would it cost us, and what happens to our data?"

// usualAnswer cites all ten passages. It has one wrong figure, one dropped hedge and one uncited claim.
const usualAnswer = `Leaving early is possible, but there are costs and deadlines to keep in mind.

## Costs

- The Team plan costs $48 per user each month, billed annually in advance [1].
- Under Section 7.2, you can end the agreement early by giving 60 days' written notice [5].
- You would then owe an early termination charge of 35% of the fees for the rest of the term, capped at $12,000 [5].
- Invoices are due within 30 days, and overdue amounts carry interest of 2.5% per month [2].
- If you cancel within 14 days of your first order, you get a full refund, which usually arrives within ten business days [3].

Unused service credits cannot be paid out: the terms say that they "have no cash value and expire when the agreement ends" [4]. The subscription renews for another 12 months unless you give notice at least 45 days before the term ends [6].

## Your data

After the agreement ends, you have 90 days to export your data in CSV or JSON format (§8.1) [7]. It is then deleted from live systems within 30 days, and backups are overwritten within six months [7][8]. The provider keeps billing records for up to seven years to meet its tax obligations [8]. Exports larger than 500 GB require a support request [7].

Standard support stays available during the notice period, from 8:00 to 18:00 on business days, and urgent requests typically get a first response within two hours [9]. Migration help is charged at $150 per hour, with a minimum of four hours [9].

Notice must be sent by email to the address on the order form, and it counts as received on the next business day [10]. Section 12.3 also says that a message in the support chat is not a valid notice [10]. If you dispute the final invoice, you must explain why in writing within 20 days, and still pay the part that you do not dispute [2].

One alternative is to stay until the term ends and give notice in time, because the number of users cannot be reduced before the term renews, and no early termination charge is then due [1][5].

Let me know if you would like help working out the charge for your remaining term.
`

var usualSections = [][3]string{
	{"3.1", "Plans and fees", `The Starter plan costs $19 per user each month and includes 50 GB of storage. The Team plan costs $48 per user each month and includes 1 TB of storage, single sign-on and the audit log. Both plans are billed annually in advance, unless the order form states a different billing period. Customers with more than 250 users may be eligible for volume pricing, which is agreed in the order form.

Users who are added during a term are charged pro rata from the first day of the following month. The number of users cannot be reduced until the term renews. All fees are stated in US dollars and exclude sales tax, value added tax and similar charges, which the Customer must pay where they apply.`},
	{"3.4", "Invoices and late payment", `Invoices are due within 30 days of the invoice date. Overdue amounts carry interest of 1.5% per month, or the highest rate that the law allows if that is lower. If an invoice remains unpaid 15 days after a written reminder, the Provider may suspend the Service until it is paid in full, as described in Section 7.4.

A Customer who disputes an invoice must explain why in writing within 20 days of receiving it, and must still pay the part that it does not dispute. The parties will then work in good faith to settle the matter. No interest is charged on a disputed amount that turns out not to be owed. Payments by bank transfer must quote the invoice number, and the Customer bears its own bank's charges.`},
	{"3.6", "Refunds", `A Customer who cancels within 14 days of its first order gets a full refund. The refund is made to the original payment method and usually arrives within ten business days. This right applies once for each Customer and does not extend to renewals, upgrades or professional services that have already been delivered.

Except as stated in this Section 3.6 or in Section 7.3, fees are not refundable, and the Provider gives no credit for partly used months or for users who never signed in. Where the Provider withdraws a material feature during a term and offers no reasonable replacement, the Customer may ask for a proportionate reduction of the fees for the remainder of that term.`},
	{"5.2", "Service credits", `The Provider aims to keep the Service available 99.9% of the time in each calendar month, not counting planned maintenance announced at least 48 hours ahead. If it falls short, the Customer earns a credit:

| Monthly availability | Credit |
|---|---|
| 99.0% to 99.9% | 5% of the monthly fee |
| 95.0% to 99.0% | 15% of the monthly fee |
| Below 95.0% | 30% of the monthly fee |

Credits must be claimed within 30 days of the end of the month concerned and are set against the next invoice. Service credits have no cash value and expire when the agreement ends. They are the Customer's only remedy for a failure to meet the availability target.`},
	{"7.2", "Termination for convenience", `The Customer may end the agreement early by giving 60 days' written notice. In that case the Customer owes an early termination charge of 35% of the fees for the rest of the term, capped at $12,000. Fees that were paid in advance for the period after the end date are set against the charge, and any balance is returned within 45 days.

The charge is a genuine estimate of the Provider's loss and is not a penalty. It does not apply where the Customer ends the agreement under Section 7.3 because of the Provider's material breach, or where a public authority orders the Customer to stop using the Service. The Provider may waive the charge for registered charities and schools.`},
	{"7.1", "Term and renewal", `The agreement starts on the date shown in the order form and runs for an initial term of 12 months. The subscription renews for another 12 months unless either party gives notice at least 45 days before the term ends. The Provider sends a reminder to the billing contact about 75 days before each renewal.

The Provider may raise its fees at renewal by up to 7%, provided that it has told the Customer of the new fees before the last day for giving notice. Discounts that were granted for the initial term do not carry over unless the order form says so. Orders placed before 1 March 2025 keep their original renewal date, even if the Customer has changed plan since then.`},
	{"8.1", "Export of Customer Data", `After the agreement ends, the Customer has 90 days to export its data in CSV or JSON format. During that time the account is read-only: administrators can sign in and download files, but cannot add or change anything. Exports larger than 500 GB may require a support request, and are generally delivered through an encrypted storage bucket within five business days.

When the export period is over, the Provider deletes the data from its live systems within 30 days. The Customer can ask for earlier deletion at any time, and the Provider will confirm in writing once it is done. The Provider is not responsible for data that the Customer failed to export in time.`},
	{"8.3", "Backups and retention", `Encrypted backups are taken every four hours and stored in two separate regions. Backups are overwritten within six months, and deleted data is not restored from them except to recover from a disaster. Access to backups is limited to named members of the operations team and is reviewed each quarter.

The Provider keeps billing records for up to seven years to meet its tax obligations, and security logs for 13 months. It may keep other information for longer where a court order or a legal claim requires it, in which case the duties of confidentiality in Section 9 continue to apply. Statistics that identify neither the Customer nor any person may be kept without limit.`},
	{"6.1", "Support", `Standard support is available from 8:00 to 18:00 on business days, by email and through the support chat, and stays available during any notice period. Response targets depend on the priority of the request:

- Urgent requests typically get a first response within two hours.
- Normal requests get a first response within one business day.
- Questions and feature requests are answered within three business days.

Migration help, training and other professional services are charged at $150 per hour, with a minimum of four hours. Travel is charged at cost. Premium support adds a telephone line that is staffed around the clock, and costs 18% of the annual subscription fee.`},
	{"12.3", "Notices", `Notice under this agreement must be sent by email to the address on the order form, and counts as received on the next business day. A message in the support chat is not a valid notice. A notice of breach or of a legal claim must also be sent by registered post to the other party's head office, and counts as received three business days after posting.

Each party must keep its contact details up to date and may change them by giving ten days' notice. The Provider may send routine messages about maintenance, new features and changes to its documentation through the Service itself. All notices must be written in English and must name the order to which they relate.`},
}

func usualSources() (sources []ground.Passage) {
	outline := &ground.Outline{}
	for i, section := range usualSections {
		outline.Sections = append(outline.Sections, ground.Section{ID: section[0], Title: section[1]})
		sources = append(sources, ground.Passage{
			N: i + 1, Role: ground.Evidence, Document: "terms.md", Title: "Cloud Service Terms", Version: "2026-01", Provenance: ground.Sealed,
			Section: "§" + section[0], Heading: "Cloud Service Terms > " + section[0] + " " + section[1], Text: section[2], Outline: outline,
		})
	}
	return sources
}

// unseen returns the sources with an ending that no cache has met.
func unseen(sources []ground.Passage) []ground.Passage {
	editions++
	sources = slices.Clone(sources)
	for i := range sources {
		sources[i].Text += strings.NewReplacer("0", " ", "1", "\t").Replace(fmt.Sprintf("\n%b", editions))
	}
	return sources
}

var editions int

// agreeable leaves only the work that needs no model.
var agreeable = &Judge{claims: judgeFunc(func(context.Context, support.Query) (support.Judgment, error) {
	return support.Judgment{Support: 1, Relation: ground.Supports}, nil
})}

// review checks an answer as the pipeline does.
func review(ctx context.Context, judge *Judge, brief Brief, answer string) (checked []ground.Claim) {
	brief.Timeout = time.Hour
	r := judge.Review(ctx, brief)
	defer r.Close()
	var pending []*Pending
	for _, segment := range claims.Split(answer) {
		if segment.Kind == ground.Factual {
			pending = append(pending, r.Submit(segment))
		}
	}
	r.LastToken()
	for _, p := range pending {
		checked = append(checked, p.Claim())
	}
	Conflicts(answer, checked, brief.Sources)
	return checked
}

func usualBrief(sources []ground.Passage) Brief {
	return Brief{Question: usualQuestion, UserWords: usualQuestion, Sources: sources, MaxPairs: 30}
}

func TestTheUsualAnswerHasItsThreeFaults(t *testing.T) {
	var faults []string
	checked := review(t.Context(), agreeable, usualBrief(unseen(usualSources())), usualAnswer)
	for _, claim := range checked {
		for _, finding := range claim.Findings {
			faults = append(faults, fmt.Sprintf("%s: %s", finding.Kind, finding.Claim))
		}
	}
	want := []string{"number_mismatch: 2.5%", "hedge_dropped: require"}
	if counts := ground.Count(checked); !slices.Equal(faults, want) || counts != (ground.Counts{Supported: 15, NotSupported: 2, Uncited: 1}) {
		t.Errorf("got %q and %+v, want %q", faults, counts, want)
	}
	if len(usualAnswer) < 2000 {
		t.Errorf("the answer has %d bytes, under 2 KB", len(usualAnswer))
	}
}

// BenchmarkSplitAndExact splits a 2 KB answer and runs every exact check against ten passages.
// cpu-ns/op covers all threads, the garbage collector's too, and means something on a busy machine.
func BenchmarkSplitAndExact(b *testing.B) {
	sources := usualSources()
	for _, c := range []struct {
		name    string
		sources func() []ground.Passage
	}{
		{"seen", func() []ground.Passage { return sources }},
		{"unseen", func() []ground.Passage { return unseen(sources) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			review(b.Context(), agreeable, usualBrief(c.sources()), usualAnswer)
			start := cpuTime()
			for b.Loop() {
				review(b.Context(), agreeable, usualBrief(c.sources()), usualAnswer)
			}
			b.ReportMetric(float64(cpuTime()-start)/float64(b.N), "cpu-ns/op")
		})
	}
}
