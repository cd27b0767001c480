package enforce_test

import (
	"cmp"
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"plumbline/enforce"
	"plumbline/ground"
	"plumbline/judging/claims"
)

// TestMain seeds the properties; -rapid.seed and -rapid.checks still override.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": cmp.Or(os.Getenv("RAPID_SEED"), "1"), "rapid.checks": "3000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

const code = "```\nx = [2]\n```\n"

func drawAnswer(t *rapid.T) string {
	pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "part") }
	mark := func() string {
		return pick("", " [1]", " [2]", " [1-3]", " [2][4]", " [5, 9]", " [2], [9]", " (Source 2)")
	}
	sentence := func() string {
		words := pick("Köln is big", "It is **red**", "Use `a[2]` now")
		return pick(words+mark()+".", words+"."+mark(), "Hello!", "I don't know.")
	}
	var blocks []string
	for range rapid.IntRange(1, 5).Draw(t, "blocks") {
		blocks = append(blocks, pick(sentence()+" "+sentence()+"\n", "# Title\n", code,
			pick("", "These are banned:\n")+"- "+sentence()+" "+sentence()+"\n- "+sentence()+"\n",
			"| A | B |\n|---|---|\n| x | y"+mark()+" |\n| z | red"+mark()+" |\n"))
	}
	return strings.Join(blocks, "\n")
}

func TestAnnotateChangesNoByte(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		answer := drawAnswer(t) + rapid.String().Draw(t, "tail")
		outcome, released := run(enforce.Policy{Strict: true, RemoveSentence: true, Repair: true, AutoAccept: 0.8}, answer)
		if strings.Join(released, "") != answer || outcome.Text != answer || outcome.Action != ground.Answered {
			t.Fatalf("%q became %+v", answer, outcome)
		}
	})
}

var untidy = regexp.MustCompile(`  | \.| \n| $|\n\n\n|^\n|\n\n$|(?m:^- ?$)|banned:(\n\n|\n?$)|---\|(\n\n|\n?$)`)

func TestEnforceChangesOnlyWhatTheResultLists(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		answer := drawAnswer(t)
		outcome, released := run(rapid.SampledFrom([]enforce.Policy{citations, sentences, strict, careful, repairing}).Draw(t, "policy"), answer)
		if strings.Join(released, "")+outcome.Rest != outcome.Text || outcome.Action == ground.Refused && outcome.Rest != refusal {
			t.Fatalf("released %q of %+v", released, outcome)
		}
		if outcome.Action == ground.Refused {
			return
		}
		listed := slices.ContainsFunc(outcome.Claims, func(claim ground.Claim) bool {
			return claim.Start == nil || claim.Repaired || slices.ContainsFunc(claim.Citations, func(c ground.Citation) bool { return c.Removed })
		})
		if listed != (outcome.Text != answer) || listed != (outcome.Action == ground.Edited) || untidy.MatchString(outcome.Text) {
			t.Fatalf("%q became %q (%s)", answer, outcome.Text, outcome.Action)
		}
		for _, kept := range []string{code, "Hello!", "I don't know."} {
			if strings.Count(outcome.Text, kept) != strings.Count(answer, kept) {
				t.Fatalf("%q lost %q: %q", answer, kept, outcome.Text)
			}
		}
		checkClaimsLeft(t, outcome)
	})
}

// checkClaimsLeft reads the edited text again, and expects just the claims and citations not listed as removed.
func checkClaimsLeft(t *rapid.T, outcome enforce.Outcome) {
	want := slices.DeleteFunc(outcome.Claims, func(claim ground.Claim) bool { return claim.Start == nil })
	got := slices.DeleteFunc(claims.Split(outcome.Text), func(s ground.Segment) bool { return s.Kind != ground.Factual })
	if len(got) != len(want) {
		t.Fatalf("%q has %d claims, want %d", outcome.Text, len(got), len(want))
	}
	for i, segment := range got {
		stay := slices.DeleteFunc(want[i].Citations, func(c ground.Citation) bool { return c.Removed })
		sameSources := slices.EqualFunc(judge(segment).Citations, stay, func(a, b ground.Citation) bool { return a.N == b.N })
		located := string([]rune(outcome.Text)[*want[i].Start:*want[i].End])
		if segment.Text != want[i].Text || !sameSources || located != segment.Raw[segment.Body.Start:segment.Body.End] {
			t.Fatalf("in %q, %+v is not %+v", outcome.Text, segment, want[i])
		}
	}
}
