package passages

import (
	"slices"
	"testing"

	"plumbline/ground"
	"plumbline/internal/embedded/embeddedtest"
)

func TestFiguresThatDisagreeAreNamed(t *testing.T) {
	got := FigureDisagreements([]string{"How long do I have to return an item?"}, []ground.Passage{
		{Text: "Die Rückgabe ist innerhalb von 60 Tagen möglich und wird nicht berechnet."},
		{Title: "Returns policy", Text: "Items may be returned within 14 days of delivery."},
		{Title: "Product sheet", Text: "It weighs 2 kg. Return it within 30 days for a full refund."},
	})
	if want := []Disagreement{{1, 2, figureClash, "14 days", "30 days"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDisagreements(t *testing.T) {
	type p = ground.Passage
	judge := New(embeddedtest.Models(t))
	for _, c := range []struct {
		question string
		a, b     p
		want     bool
	}{
		{"Are dogs allowed?", p{Text: "Dogs are allowed."}, p{Text: "Dogs are not allowed."}, true},
		{"Where is data stored?", p{Text: "Data is stored in Ireland."}, p{Text: "Data is stored in Canada."}, true},
		{"What is the late fee?", p{Text: "The late fee is $25."}, p{Text: "The late fee is $30."}, true},
		{"What is the late fee?", p{Text: "The late fee is $25."}, p{Text: "The late fee is $30.", Superseded: true}, false},
		{"Are dogs allowed?", p{Text: "Guide dogs are allowed."}, p{Text: "Dogs are not allowed."}, false},
		{"How long is the trial?", p{Text: "The trial lasts two weeks."}, p{Text: "The trial lasts 14 days."}, false},
		{"How long is the trial?", p{Text: "The trial lasts 14 days."}, p{Text: "As an exception, the trial lasts 30 days in schools."}, false},
		{"What does a plan cost?", p{Text: "The Basic plan costs $9."}, p{Text: "The Pro plan costs $29."}, false},
		{"What does a plan cost?", p{Text: "A plan costs $9 a month."}, p{Text: "A plan costs $90 a year."}, false},
		{
			"How much does a late payment cost?",
			p{Document: "fees.md", Text: "A late payment costs $25."},
			p{Document: "fees.md", Text: "A tool returned late costs $3 a day."},
			false,
		},
		{"What is the late fee?", p{Document: "a.md", Text: "The late fee is $25."}, p{Document: "a.md", Text: "The late fee is $30."}, true},
		{
			"What is the liability cap?",
			p{Title: "Reseller Agreement", Text: "Liability is capped at $500."},
			p{Title: "Hosting Agreement", Text: "Liability is capped at $900."},
			false,
		},
	} {
		found, err := judge.Disagreements(t.Context(), []string{c.question}, []p{c.a, c.b})
		if err != nil || len(found) > 0 != c.want {
			t.Errorf("%q and %q: %v (%v)", c.a.Text, c.b.Text, found, err)
		}
	}
}

func TestModelPassesAreBounded(t *testing.T) {
	kept := slices.Repeat([]ground.Passage{{Text: "Dogs are allowed."}, {Text: "Dogs are not allowed."}}, 5)
	models := &scripted{}
	found, err := New(models).Disagreements(t.Context(), []string{"Are dogs allowed?"}, kept)
	if err != nil || len(found) != maxSuspects || models.passes != 2*maxSuspects {
		t.Errorf("%d found in %d passes (%v)", len(found), models.passes, err)
	}
}
