package enforce_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"plumbline/enforce"
	"plumbline/ground"
	"plumbline/judging/claims"
)

const refusal = "I can't find that in my sources."

var (
	citations = enforce.Policy{Enforce: true, RequireCitations: true, AutoAccept: 0.8, Refusal: refusal}
	sentences = enforce.Policy{Enforce: true, RequireCitations: true, AutoAccept: 0.8, Refusal: refusal, RemoveSentence: true}
	strict    = enforce.Policy{Enforce: true, RequireCitations: true, AutoAccept: 0.8, Refusal: refusal, Strict: true}
	careful   = enforce.Policy{Enforce: true, RequireCitations: true, AutoAccept: 0.8, Refusal: refusal, RefuseUnchecked: true}
)

// judge scripts verdicts by source: 1 and 3 support, 2 confidently does not,
// 4 is unsure, 5 is unchecked and 9 is unknown. Source 3 is suggested for all that is red.
func judge(segment ground.Segment) ground.Claim {
	claim := ground.Claim{Text: segment.Text, Verdict: ground.Uncited}
	if strings.Contains(segment.Text, "red") {
		claim.Suggestion = &ground.Citation{N: 3, Relation: ground.Supports, Support: new(0.9)}
	}
	best, unchecked := -1.0, false
	for _, marker := range segment.Markers {
		for _, n := range marker.Sources {
			support := map[int]float64{1: 0.9, 2: 0.2, 3: 0.9, 4: 0.4}[n]
			citation := ground.Citation{N: n, Relation: ground.SaysNothing, Support: &support}
			switch n {
			case 1, 3:
				citation.Relation = ground.Supports
			case 5:
				citation, unchecked = ground.Citation{N: n}, true
			case 9:
				claim.Findings = append(claim.Findings, ground.Finding{Kind: ground.UnknownSource, Claim: fmt.Sprintf("[%d]", n)})
			}
			claim.Citations, best = append(claim.Citations, citation), max(best, support)
		}
	}
	switch {
	case best >= ground.SupportedFrom:
		claim.Verdict, claim.Support = ground.Supported, &best
	case unchecked:
		claim.Verdict = ground.Unchecked
	case best >= 0:
		claim.Verdict, claim.Support = ground.NotSupported, &best
	}
	return claim
}

// run returns the outcome, and what each segment released.
func run(policy enforce.Policy, answer string) (enforce.Outcome, []string) {
	editor := enforce.NewEditor(policy)
	var released []string
	for _, segment := range claims.Split(answer) {
		released = append(released, editor.Add(segment, judge(segment)))
	}
	return editor.Close(), released
}

func expectEdits(t *testing.T, policy enforce.Policy, cases map[string]string) {
	t.Helper()
	for answer, want := range cases {
		outcome, released := run(policy, answer)
		if outcome.Text != want || strings.Join(released, "")+outcome.Rest != want {
			t.Errorf("%q:\n got %q (released %q)\nwant %q", answer, outcome.Text, released, want)
		}
	}
}

func TestRemovingCitations(t *testing.T) {
	expectEdits(t, citations, map[string]string{
		"It is red [2].":                             "It is red.",
		`It is red \[2\]\[1\], and big \[2\].`:       `It is red \[1\], and big.`,
		"It is red [1-3].":                           "It is red [1][3].",
		"It is red [2][1], big [1], [2] and old.":    "It is red [1], big [1] and old.",
		"It is red [2], [1].":                        "It is red [1].",
		"It is red [1], [2], [3].":                   "It is red [1], [3].",
		"It is red. [2] It is big (Source 2).\n":     "It is red. It is big.\n",
		"It is red [4][2][9]. It is big [5][9].":     "It is red [4][2]. It is big [5].",
		"It is red [1][4][5][9].":                    "It is red [1][4][5].",
		"It is **red [2]** and big **[2]**.":         "It is **red** and big.",
		"Passage 2 says that it is red.":             "It is red.",
		"However, according to source 2, it is red.": "However, it is red.",
		"Passage 2 lists a fee.":                     "One account lists a fee.",
		"Passages 1 and 2 say it is red.":            "Passage 1 says it is red.",
		"> It is red.\n> [2]\n\nIt is big.":          "> It is red.\n\nIt is big.",
		"| A | B |\n|-|-|\n| x [2] | [2] |":          "| A | B |\n|-|-|\n| x | |",
		"Read `a [2]` and [2](http://a) [2].":        "Read `a [2]` and [2](http://a).",
		"It is red [2].\n```\nx = [1, 2]  \n":        "It is red.\n```\nx = [1, 2]  \n",
	})
}

func TestRemovingSentences(t *testing.T) {
	expectEdits(t, sentences, map[string]string{
		"A is [1]. B is [2]. C is [1].":                           "A is [1]. C is [1].",
		"A is [1]. B is.\nC is [4].":                              "A is [1].\nC is [4].",
		"\nB is [2].\n\nA is [1].\n\nB is [2].\n":                 "A is [1].",
		"A is [1].\r\n\r\nB is [2].\r\n\r\nC is [1].\r\n":         "A is [1].\r\n\r\nC is [1].\r\n",
		"- B is [2]. A is [1].\n- B is [2].\n- C is [5].":         "- A is [1].\n- C is [5].",
		"**B is [2]. A is [1].** C is [1].":                       "**A is [1].** C is [1].",
		"**A is [1]. B is [2].** C is [1].":                       "**A is [1].** C is [1].",
		"# T\n\n## B\n\nB is [2].\n\n## A\n\nA is [1].":           "# T\n\n## A\n\nA is [1].",
		"A is [1]. These are banned:\n- Dogs [2]\n\nC is [1].":    "A is [1].\n\nC is [1].",
		"- Pets:\n  - Dogs [2]\n- Cars:\n  - Vans [1]":            "- Cars:\n  - Vans [1]",
		"A is [1].\n\nFees:\n\n| A | B |\n|-|-|\n| x | y [2] |\n": "A is [1].",
		"| A |\n|-|\n| x [2] |\n| y [1] |\n":                      "| A |\n|-|\n| y [1] |\n",
		"Here is what I found:\n\nB is [2].\n\nA is [1].":         "Here is what I found:\n\nA is [1].",
		"A is [1].\n\n---\n\nB is [2].":                           "A is [1].",
		"# B\n\nB is [2].\n\n---\n\n# A\n\nA is [1].":             "# A\n\nA is [1].",
		"A is [1].\n\n---\n\nB is [2].\n\n---\n\nC is [1].":       "A is [1].\n\n---\n\nC is [1].",
		"- B is [2].\n    - A is [1].":                            "- A is [1].",
		"A is [1].\n- B is [2].\n\nC is [1].":                     "A is [1].\n\nC is [1].",
		"A is [1].\n\n# Empty\n\n":                                "A is [1].\n\n# Empty\n\n",
		"# T\n\nHere is what I found:\n- B is [2].":               refusal,
	})
}

func TestOutcomes(t *testing.T) {
	for _, c := range []struct {
		policy   enforce.Policy
		answer   string
		action   ground.Action
		reason   ground.Reason
		escalate bool
	}{
		{strict, "Hello! B is [2]. C is.", ground.Refused, ground.NothingSupported, true},
		{strict, "B is [2]. C is [4].", ground.Edited, "", false},
		{strict, "C is [5].", ground.Answered, "", false},
		{strict, "Hello!", ground.Answered, "", false},
		{strict, "The sources do not cover this.", ground.Answered, "", true},
		{strict, "I can't find that. I'd suggest asking our billing team.", ground.Answered, "", true},
		{strict, "The sources do not mention dogs, but cats are free [1].", ground.Answered, "", true},
		{sentences, "The sources conflict on this point. A is [1].", ground.Answered, "", false},
		{sentences, "B is [2].", ground.Refused, ground.NothingSupported, true},
		{sentences, "The sources do not cover this. B is [2].", ground.Edited, "", true},
		{careful, "A is [1]. C is [5].", ground.Refused, ground.CheckUnavailable, false},
		{enforce.Policy{Strict: true, RefuseUnchecked: true}, "B is [2]. C is [5]. I don't know.", ground.Answered, "", true},
	} {
		got, released := run(c.policy, c.answer)
		if got.Action != c.action || got.Reason != c.reason || got.Escalate != c.escalate {
			t.Errorf("%q: got %+v", c.answer, got)
		}
		if c.action == ground.Refused && (got.Rest != refusal || strings.Join(released, "") != "" || got.Claims[0].Start != nil) {
			t.Errorf("%q: the refusal is not the whole answer: %q, %+v", c.answer, released, got)
		}
	}
}

func TestRelease(t *testing.T) {
	for _, c := range []struct {
		policy enforce.Policy
		answer string
		want   []string
	}{
		{citations, "B is [2]. A is [1].", []string{"B is. ", "A is [1]."}},
		{strict, "Hello! B is [2]. A is [1]. B is [2].", []string{"", "", "Hello! B is. A is [1]. ", "B is."}},
		{sentences, "# T\nA is [1]. C is [1].", []string{"", "# T\nA is [1].", " C is [1]."}},
		{careful, "A is [1]. C is [1].", []string{"", ""}},
		{strict, "<think>Hm [2].</think>B is [2].", []string{"<think>Hm [2].</think>", ""}},
	} {
		if _, got := run(c.policy, c.answer); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q, want %q", c.answer, got, c.want)
		}
	}
}

func TestThinking(t *testing.T) {
	expectEdits(t, sentences, map[string]string{
		"<think>B is [2].</think>\n\nB is [2].":            "<think>B is [2].</think>" + refusal,
		"<think>B is [2].</think>\n\nB is [2]. A is [1].":  "<think>B is [2].</think>\n\nA is [1].",
		"B is [2].\n\nHm.\n</think>A is [1]. B is [2].":    "B is [2].\n\nHm.\n</think>A is [1].",
		"A is [1]. B is [2].\n</think>A is [1]. B is [2].": "A is [1]. B is [2].\n</think>A is [1].",
	})
	if outcome, _ := run(strict, "Perhaps 9 [2]. Or 8 [2].</think>It is 12 [1]."); len(outcome.Claims) != 1 || outcome.Action != ground.Answered {
		t.Errorf("got %+v", outcome)
	}
}

func TestOffsetsAreCodePointsOfTheEditedText(t *testing.T) {
	outcome, _ := run(sentences, "Köln 🚆 is [1][2]. B is [2]. Bonn is [3].")
	var got []string
	for _, claim := range outcome.Claims {
		if claim.Start != nil {
			got = append(got, string([]rune(outcome.Text)[*claim.Start:*claim.End]))
		}
	}
	if want := []string{"Köln 🚆 is [1].", "Bonn is [3]."}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if first := outcome.Claims[0].Citations; first[0].Removed || !first[1].Removed {
		t.Errorf("got %+v", first)
	}
}
