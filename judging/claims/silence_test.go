package claims_test

import (
	"strings"
	"testing"

	"plumbline/ground"
	"plumbline/judging/claims"
)

func expectKind(t *testing.T, kind ground.SegmentKind, sentences string) {
	t.Helper()
	for sentence := range strings.Lines(sentences) {
		if got := claims.Split(strings.TrimSpace(sentence)); len(got) != 1 || got[0].Kind != kind {
			t.Errorf("%q: got %d segments, the first of kind %d; want one of kind %d", sentence, len(got), got[0].Kind, kind)
		}
	}
}

func TestSilence(t *testing.T) {
	expectKind(t, ground.Admission, `That isn't covered in the documents I have.
		This is outside the scope of the provided documents.
		That's not something my sources cover.
		The provided policy doesn't address parking.
		The documents say nothing about parking.
		There's nothing about parking in the sources.
		Nothing in the provided context answers this.
		Parking does not appear in the sources.
		Parking isn't mentioned anywhere in the documents.
		This cannot be determined based on the given information.
		I looked through the documents, but couldn't find anything on parking.
		I wasn't able to find that.
		I haven't found any information on that.
		Based on what I have, I can't say.
		Neither source mentions parking.
		Passages 1 and 2 do not mention parking.
		Not specified in the sources.
		The sources cover refunds and shipping, but they do not mention parking.
		The documents only discuss refunds, not parking.
		The sources don't mention dogs, service animals, or birds.
		The sources don't cover refunds and cancellation fees.
		The sources don't mention pets (such as dogs).
		The sources don't say, so I'd suggest asking our billing team.`)
}

func TestHandOffsAndDisagreements(t *testing.T) {
	expectKind(t, ground.Framing, `I'd suggest asking our billing team.
		You may want to check with HR about this.
		It might be best to get in touch with your account manager to confirm.
		Our support team should be able to help.
		For a definitive answer, I recommend contacting the legal department directly.
		Let me connect you with a human.
		The sources conflict on this point.
		The sources conflict on this point [1][2].
		Sources 1 and 2 disagree.
		There is a discrepancy between the two documents.
		The sources conflict with each other or with the question.
		However, the two documents give conflicting information about the late fee.
		Note that the sources disagree on whether dogs are allowed.`)
}

func TestNoFactHidesInAFrame(t *testing.T) {
	expectKind(t, ground.Factual, `The sources don't mention dogs and cats stay free.
		I can't find that, refunds take weeks, sorry.
		I can't find that (dogs stay free).
		I hope this helps, and prices rise.
		The sources don't mention dogs as they stay outside.
		Let me explain why refunds take weeks.
		Thank you for choosing the plan that never lapses.
		Do not give your password to anyone.
		The sources cover refunds.
		I'd suggest asking our billing team, who waive late fees.
		I'd suggest asking our billing team within a week.
		Our billing team can confirm refunds instantly.
		The sources conflict: one says $20.
		The sources disagree, but the newer one wins.
		The sources conflict on the $20 fee.
		There is a conflict between the two parties.`)
}

func TestAdmissionBesideAFact(t *testing.T) {
	expectClaims(t, [][]string{
		{"The sources don't mention dogs, but cats are free [1].", "cats are free. [1]"},
		{"Cats are free [1], but I can't find anything on dogs.", "Cats are free. [1]"},
		{"Agents see bookings, but cannot confirm them [1].", "Agents see bookings, but cannot confirm them. [1]"},
		{"The sources disagree:\n- It is $20 [1]\n- It is $25 [2]", "It is $20 [1]", "It is $25 [2]"},
	})
}
