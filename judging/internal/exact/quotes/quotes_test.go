package quotes

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"plumbline/ground"
)

var sources = []ground.Passage{
	{N: 1, Heading: "Terms > What we owe each other", Text: "**9.4 Cap.** Each party’s total liability will not exceed the *fees paid* in the\r\nprior twelve (12) months, or $5,000, " +
		"whichever is greater. The Provider may suspend the “Cloud Service” after thirty calendar days. Fees are [non-refundable](fees.md).[3] " +
		"THE SERVICE IS PROVIDED AS IS WITHOUT WARRANTY. Users are unable to export their logs."},
	{N: 2, Text: `{"review": "The caf\u00e9 was \"really quite good\"\nand the staff were kind \ud83d\ude00 to us"}`},
	{N: 3, Text: "退款须在三十天内申请。"},
}

func TestFind(t *testing.T) {
	for claim, want := range map[string][]string{
		`It says "a b" and “c d”, ‘e’, 'f g' or «h».`:  {"a b", "c d", "e", "f g", "h"},
		`A 12" pipe and a 5'6" one aren't the users'.`: nil,
		`Rock 'n' roll of the '80s, the bands' best.`:  nil,
		`It says "the "Service" is free" and more.`:    {`the "Service" is free`},
		`It says 'the party's fees' are due.`:          {"the party's fees"},
		"Run `echo \"a b c d\"` or a=\"b\".":           nil,
		`It says "this never ends.`:                    nil,
	} {
		var got []string
		for _, span := range Find(claim) {
			got = append(got, claim[span.Start:span.End])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", claim, got, want)
		}
	}
}

func TestHonestClaimsPass(t *testing.T) {
	for _, claim := range []string{
		`It says "each party's total liability will not exceed the fees paid in the prior twelve (12) months."`,
		`It says "Total liability will **not** exceed the fees," in short.`,
		`It says "[e]ach party's total liability … will not exceed [...] $5,000".`,
		`It says "[the vendor] may suspend[s] the 'Cloud Service' after thirty calendar days [1]".`,
		`It says "...thirty calendar days. Fees are non‑refundable. . . ."`,
		`It says "the service is provided as is without warranty".`,
		`One wrote "The café was 'really quite good' and the staff were kind 😀 to us".`,
		`It says \"the staff were kind\".`,
		`The heading reads "what we owe each other".`,
		`条款规定「须在三十天内申请」。`,
		`The "free" plan has a "soft limit" on a "first come, first served" basis.`,
		`It is a "use it or lose it" rule.`,
		`See "The Guide to Fees and Refunds" and the "Enhanced Liability Cap".`,
		`Your "broken blue garden chair" is covered.`,
		`The contract does not say "liability is unlimited in all cases".`,
		`It doesn't mention "refunds for late delivery" or "credits for any downtime".`,
		`"Liability is unlimited in all cases" does not appear in the contract.`,
		`You can say "please close my account today".`,
		`Click "Forgot your password or username".`,
		`In other words, "you get what you paid".`,
	} {
		if got := Check("Is my Broken, blue garden chair covered?", claim, sources); got != nil {
			t.Errorf("%s: %+v", claim, got)
		}
	}
}

func TestMisquotationsFail(t *testing.T) {
	for quotation, nearest := range map[string]string{
		"total liability shall not exceed the fees":     "total liability will not exceed the fees",
		"aggregate liability will not exceed the fees":  "total liability will not exceed the fees",
		"total liability will exceed the fees paid":     "total liability will not exceed the fees paid",
		"prior twelve (12) months, or $5":               "prior twelve (12) months, or $5,000",
		"able to export their logs":                     "unable to export their logs",
		"thirty business days":                          "thirty calendar days",
		"may suspend the cloud service after thirty":    "may suspend the “Cloud Service” after thirty",
		"The Provider, may suspend the Cloud Service":   "The Provider may suspend the “Cloud Service",
		"whichever is greater ... total liability will": "whichever is greater",
		"we guarantee a full refund at any time":        "",
	} {
		got := Check("", `Under the contract, "`+quotation+`" applies.`, sources)
		if len(got) != 1 || got[0].Kind != ground.QuoteNotFound || got[0].Claim != quotation {
			t.Errorf("%s: %+v", quotation, got)
			continue
		}
		f := got[0]
		if !strings.Contains(quotation, "...") && (f.Source != nearest || nearest != "" && (f.N != 1 || !strings.Contains(f.Evidence, nearest))) {
			t.Errorf("%s: %+v, want %q", quotation, f, nearest)
		}
	}
}

func TestQuestionDoesNotExcuseWordsGivenToTheSource(t *testing.T) {
	if got := Check(`Does it say "liability is unlimited"?`, `Yes, the contract says "liability is unlimited".`, sources); len(got) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestLastLineOfLargeSource(t *testing.T) {
	large := []ground.Passage{{Text: strings.Repeat("The parcel is on its way.\n", 40_000) + "The parcel was left at the side door."}}
	if got := Check("", `It says "was left at the side door".`, large); got != nil {
		t.Errorf("got %+v", got)
	}
	if got := Check("", `It says "was left at the back door".`, large); len(got) != 1 || got[0].Source != "was left at the side door" {
		t.Errorf("got %+v", got)
	}
}

func TestCopiedTextAlwaysPasses(t *testing.T) {
	bits := rapid.SampledFrom([]string{"fee", "The", "5", "İ", "é", "退", "\xff", " ", " ", " ", ", ", ". ", "...", "-", "(", ")", "'s"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(bits, 0, 20).Draw(t, "text"), "")
		other := strings.Join(rapid.SliceOfN(bits, 0, 20).Draw(t, "other"), "")
		Check(other, `It says "`+text+`".`, []ground.Passage{{Text: other}})
		if got := Check("", "It says «"+text+"».", []ground.Passage{{Text: text}}); got != nil {
			t.Fatalf("got %+v", got)
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	for b.Loop() {
		Check("", `It says "total liability will not exceed the fees paid".`, sources[:1])
	}
}
