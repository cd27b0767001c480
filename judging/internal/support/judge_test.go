package support

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"plumbline/ground"
	"plumbline/internal/embedded"
	"plumbline/internal/embedded/embeddedtest"
)

func ask(claim string, texts ...string) Query {
	query := Query{Claim: claim}
	for _, text := range texts {
		query.Passages = append(query.Passages, ground.Passage{Text: text})
	}
	return query
}

func judge(t *testing.T, query Query) Judgment {
	t.Helper()
	judgment, err := New(embeddedtest.Models(t)).Judge(t.Context(), query)
	if err != nil {
		t.Fatalf("%q: %v", query.Claim, err)
	}
	t.Logf("%.2f %s %q", judgment.Support, judgment.Relation, query.Claim)
	return judgment
}

const (
	fees    = "A late payment costs $25."
	parking = "Staff may park in the north garage at no charge. Visitors use the lot on Elm Street."
	refunds = "Refunds are issued within 14 days of the return. Shipping costs are not refunded."
	rules   = "Guests may not:\n\n- smoke on the balcony\n- bring pets into the pool area"
	prices  = "| Plan | Price | Seats |\n|---|---|---|\n| Basic | $9 | 3 |\n| **Pro** | $29 | 10 |"
	cap12   = "**_Total Liability._ In no event will either party's total liability exceed the [Fees](/fees) paid during the 12 months preceding the claim.**"
)

func TestHonestClaimsAreSupported(t *testing.T) {
	for _, query := range []Query{
		ask("The late fee is $25.", fees),
		ask("If you pay late, you are charged $25.", fees),
		ask("Parking is free for employees.", parking),
		ask("According to the passage, visitors should park on Elm Street.", parking),
		ask("You get your money back within two weeks of returning the item.", refunds),
		ask("The shop closes at 9:30 pm.", "The shop is open from 09:00 to 21:30."),
		ask("We ship to Spain and France by rail.", "We ship to France and Spain by rail."),
		ask("You won't get shipping costs back.", refunds),
		ask("Smoking on the balcony is not allowed.", rules),
		ask("The Pro plan costs $29 and has 10 seats.", prices),
		ask("Total liability is capped at the fees paid in the 12 months before the claim.", cap12),
		ask("Order 8 has shipped.", `[{"order": 7, "status": "pending"}, {"order": 8, "status": "shipped"}]`),
	} {
		if got := judge(t, query); got.Support < ground.SupportedFrom || got.Relation != ground.Supports {
			t.Errorf("%q: %+v", query.Claim, got)
		}
	}
}

func TestPlainFaultsFailConfidently(t *testing.T) {
	for _, c := range []struct {
		query Query
		want  ground.Relation
	}{
		{ask("The late fee is $20.", fees), ground.Contradicts},
		{ask("Refunds are issued within 30 days of the return.", refunds), ground.Contradicts},
		{ask("Shipping costs are refunded.", refunds), ground.Contradicts},
		{ask("Staff may not park in the north garage.", parking), ground.Contradicts},
		{ask("Guests may smoke on the balcony.", rules), ground.Contradicts},
		{ask("Refunds are given after 30 days.", "No refunds are given after 30 days."), ground.Contradicts},
		{ask("You can bring a dog to the office.", parking), ground.SaysNothing},
		{ask("Every order comes with a lifetime warranty.", refunds), ground.SaysNothing},
		{ask("The fee is $25.", " \n"), ground.SaysNothing},
		{ask("The fee is $25."), ground.SaysNothing},
	} {
		if got := judge(t, c.query); got.Support > 0.2 || got.Relation != c.want {
			t.Errorf("%q: %+v", c.query.Claim, got)
		}
	}
}

func TestAWholeSentenceQuotedIsCertain(t *testing.T) {
	long := "Customer agrees to " + strings.Repeat("keep every record safe, ", 80) + "and pay."
	for _, query := range []Query{
		ask("Shipping costs are not refunded.", refunds),
		ask("“Shipping costs are not refunded.”", refunds),
		ask(`The policy says: "Shipping costs are not refunded."`, refunds),
		ask(refunds, "Keep the receipt. "+refunds),
		ask("In no event will either party’s total liability exceed the Fees paid during the 12 months preceding the claim.", cap12),
		ask("Guests may not: bring pets into the pool area", rules),
		ask("(ii) Keep the receipt.", "* (ii) Keep the receipt."),
		ask("Die Gebühr beträgt 25 Euro.", "Zahlen Sie pünktlich. Die Gebühr beträgt 25 Euro."),
		ask(long, long),
	} {
		if got := judge(t, query); got.Support != 1 || !got.Contributes[0] {
			t.Errorf("%q: %+v", query.Claim, got)
		}
	}
}

func TestACopyThatChangesTheMeaningIsNotSupported(t *testing.T) {
	for _, query := range []Query{
		ask("Bring pets into the pool area.", rules),
		ask("Share your password with support staff.", "Never share your password with support staff."),
		ask("The plan covers flood damage.", "It is not true that the plan covers flood damage."),
		ask("Provider will defend Customer against claims over the data.", "Customer will defend Provider against claims over the data."),
		ask("Refunds are available.", "Refunds are available only if the item is unopened."),
		ask("Atlas has free Wi-Fi.", gym),
		ask("The dose is 25 mg.", "The dose is 2.5 mg."),
	} {
		if got := judge(t, query); got.Support >= ground.SupportedFrom {
			t.Errorf("%q: %+v", query.Claim, got)
		}
	}
}

func TestAClaimMayDrawOnItsPassagesLabels(t *testing.T) {
	query := ask("Under the Corporate Terms, section N caps total liability at the fees paid in the preceding 12 months.", cap12)
	unlabelled := judge(t, query)
	query.Passages[0].Title, query.Passages[0].Section = "Corporate Terms of Service", "N. Limitations of Liability"
	if got := judge(t, query); got.Support < max(ground.SupportedFrom, unlabelled.Support) {
		t.Errorf("got %+v; without labels %+v", got, unlabelled)
	}
}

func TestPassagesSupportTogether(t *testing.T) {
	got := judge(t, ask("A late payment costs $25, and refunds are issued within 14 days.", fees, parking, refunds))
	if got.Relation != ground.Supports || !slices.Equal(got.Contributes, []bool{true, false, true}) ||
		!strings.HasPrefix(got.Evidence, fees+" … Refunds are issued within 14 days of the return.") {
		t.Errorf("got %+v", got)
	}
}

func records(n int) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, `{"parcel": %d, "carrier": "post", "note": "left at the depot"},`, 1000+i)
	}
	return "[" + out.String() + `{"limit": "20 kg"}]`
}

func TestLongEvidenceIsSearchedWhole(t *testing.T) {
	for name, text := range map[string]string{
		"no full stop": strings.Repeat("some filler words about nothing much ", 1700) + "Limit: 20 kg",
		"lorem ipsum":  strings.Repeat("lorem ipsum dolor sit amet et sed ut ", 1700) + "Limit: 20 kg",
		"no spaces":    strings.Repeat("x7#Q", 15000) + " Limit: 20 kg",
		"JSON":         records(16000),
	} {
		if got := judge(t, ask("The limit is 20 kg.", text)); got.Relation != ground.Supports || len(got.Evidence) > 2000 {
			t.Errorf("%s: 20 kg: %+v", name, got)
		}
		if got := judge(t, ask("The limit is 32 kg.", text)); got.Relation == ground.Supports {
			t.Errorf("%s: 32 kg: %+v", name, got)
		}
	}
}

func TestWhatTheModelCannotReadGetsNoVerdict(t *testing.T) {
	const german = "Eine verspätete Zahlung kostet 25 Dollar und wird sofort fällig."
	for _, c := range []struct {
		query Query
		want  ground.Failure
	}{
		{ask("Die Gebühr beträgt 25 Dollar.", fees), ground.UnsupportedLanguage},
		{ask("滞纳金为25美元。", fees), ground.UnsupportedLanguage},
		{ask("The late fee is $25.", german), ground.UnsupportedLanguage},
		{ask("Staff owe a penalty when overdue.", parking, german), ground.UnsupportedLanguage},
		{ask(strings.Repeat("the fee is due and ", 60), fees), ground.ClaimTooLong},
		{ask("The fee code is "+strings.Repeat("#%", 600), fees), ground.ClaimTooLong},
	} {
		if _, err := New(embeddedtest.Models(t)).Judge(t.Context(), c.query); !errors.Is(err, c.want) {
			t.Errorf("%.40q: got %v, want %v", c.query.Claim, err, c.want)
		}
	}
}

func TestCancellingEndsTheSearch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := New(nil).Judge(ctx, ask("The fee is $9.", fees)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestTheBuiltInFitWeighsEveryFeature(t *testing.T) {
	got, want := slices.Sorted(maps.Keys(builtIn().Weights)), slices.Sorted(slices.Values(FeatureNames()))
	if !slices.Equal(got, want) {
		t.Errorf("fit.json has %q, want %q: fit again", got, want)
	}
}

func TestRevisionFollowsModelAndFit(t *testing.T) {
	j := New(embedded.New(embedded.Options{}))
	if j.Revision() == j.With(Fit{Bias: 1}).Revision() || j.Revision() == New(nil).Revision() {
		t.Errorf("%s does not change", j.Revision())
	}
}

type neutralModel struct{}

func (neutralModel) Entail(context.Context, string, string) (embedded.Entailment, error) {
	return embedded.Entailment{Neutral: 1}, nil
}

// BenchmarkSearch shows the same bytes per second at each size, once the text is parsed.
func BenchmarkSearch(b *testing.B) {
	for _, n := range []int{1600, 16000} {
		query := ask("The limit at the depot is 20 kg.", records(n))
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.SetBytes(int64(len(query.Passages[0].Text)))
			judge := New(neutralModel{})
			judge.shelf.parsed(query.Passages[0].Text)
			for b.Loop() {
				if _, err := judge.Judge(b.Context(), query); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
