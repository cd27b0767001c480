package enforce_test

import (
	"testing"

	"plumbline/enforce"
	"plumbline/ground"
	"plumbline/judging/claims"
)

var repairing = enforce.Policy{Enforce: true, RequireCitations: true, AutoAccept: 0.8, Refusal: refusal, Strict: true, RemoveSentence: true, Repair: true}

func TestRepair(t *testing.T) {
	expectEdits(t, repairing, map[string]string{
		"It is red.":                        "It is red [3].",
		"It is red [2][9]. B is [2].":       "It is red [3].",
		"It is red. [2]\n":                  "It is red [3].\n",
		"It is red [4]. It is red [5].":     "It is red [4]. It is red [5].",
		"Passage 2 says that it is red.":    "It is red [3].",
		"It is **red**.":                    "It is **red** [3].",
		"**It is red [2].**":                "**It is red.** [3]",
		`It is "red."`:                      `It is "red." [3]`,
		"It is “red” [2]!":                  "It is “red” [3]!",
		"It is red at 5 p.m.":               "It is red at 5 p.m. [3]",
		"> It is red.":                      "> It is red. [3]",
		"- red\n- red [2];\n":               "- red [3]\n- red [3];\n",
		"red是红色。":                           "red是红色[3]。",
		"| A | B |\n|-|-|\n| x | red [2] |": "| A | B |\n|-|-|\n| x | red [3] |",
		"| A | B |\n|-|-|\n| red | [2] |":   "| A | B |\n|-|-|\n| red | [3] |",
		"A | B\n-|-\nx | red.":              "A | B\n-|-\nx | red [3].",
	})
	outcome, released := run(repairing, "It is red [2].")
	claim := outcome.Claims[0]
	if outcome.Action != ground.Edited || released[0] == "" || !claim.Repaired || claim.Verdict != ground.Supported || *claim.Support != 0.9 ||
		len(claim.Citations) != 2 || !claim.Citations[0].Removed || claim.Citations[1].Removed || claim.Citations[1].N != 3 {
		t.Errorf("got %+v", outcome)
	}
}

// failSection edits a sentence that fails against source 2, with a finding for each reference.
func failSection(policy enforce.Policy, sentence string, references ...string) enforce.Outcome {
	claim := ground.Claim{Verdict: ground.NotSupported, Support: new(0.0), Citations: []ground.Citation{{N: 2}}, Suggestion: &ground.Citation{N: 3}}
	for _, reference := range references {
		claim.Findings = append(claim.Findings, ground.Finding{Kind: ground.WrongSection, Claim: reference})
	}
	editor := enforce.NewEditor(policy)
	for _, segment := range claims.Split(sentence) {
		editor.Add(segment, claim)
	}
	return editor.Close()
}

func TestRemovingSections(t *testing.T) {
	const bare = "The cap is $5."
	for sentence, want := range map[string]string{
		"Per §12.3, the cap is $5.":                                   bare,
		"Per **§12.3**, the cap is $5 [2].":                           bare,
		"Under Section\u00a012.3 of the Terms of Use, the cap is $5.": bare,
		"Under §12.3 the cap is $5.":                                  bare,
		"The cap is $5 (§12.3).":                                      bare,
		"The cap is $5 (see Section 12.3) [2].":                       bare,
		"The cap is $5. (§12.3)":                                      bare,
		"The cap is $5 [§12.3].":                                      bare,
		"The cap is $5, under Section 12.3.":                          bare,
		"The cap is $5, as set out in §12.3 of the agreement.":        bare,
		"The cap, per §12.3, is $5.":                                  bare,
		"Section 12.3 states that the cap is $5.":                     bare,
		"Section 12.3 (Liability) says the cap is $5.":                bare,
		"**Section 12.3:** the cap is $5.":                            bare,
		"However, per §12.3, the cap is $5.":                          "However, the cap is $5.",
		"It is $5, per §12.3, and is final.":                          "It is $5, and is final.",
		`Section 12.3 provides: "The cap is $5."`:                     `"The cap is $5."`,
		"Section 12.3 caps it at $5.":                                 "One provision caps it at $5.",
		"Section 12.3 provides a cap of $5.":                          "One provision provides a cap of $5.",
		"The cap in §12.3 is $5.":                                     "The cap in one provision is $5.",
		"The cap is set out in §12.3.":                                "The cap is set out in one provision.",
		"Refunds fall under §12.3.":                                   "Refunds fall under one provision.",
		"Refunds are covered under §12.3.":                            "Refunds are covered under one provision.",
		"Section 12.3 provides:\n\n> It is $5.\n":                     "One provision provides:\n\n> It is $5.\n",
		"- Per §12.3, iOS is free.\n":                                 "- iOS is free.\n",
	} {
		got := failSection(citations, sentence, "§12.3", "Section 12.3")
		if got.Text != want || got.Action != ground.Edited || !got.Claims[0].Citations[0].Removed {
			t.Errorf("%q: got %q (%s, %+v), want %q", sentence, got.Text, got.Action, got.Claims[0].Citations, want)
		}
	}
	if got := failSection(citations, "Per §9.4 and §12.3, it is $5.", "§12.3"); got.Text != "Per §9.4, it is $5." || got.Claims[0].Citations[0].Removed {
		t.Errorf("got %+v", got)
	}
	if got := failSection(citations, "Per Sections 9.4 and 12.3, it is $5.", "Section 12.3"); got.Text != "Per Section 9.4, it is $5." {
		t.Errorf("got %q", got.Text)
	}
	if got := failSection(repairing, "Per §12.3, the cap is $5.", "§12.3"); got.Text != "The cap is $5 [3]." {
		t.Errorf("got %q", got.Text)
	}
}

func TestNothingIsListedUnlessTextWent(t *testing.T) {
	for _, sentence := range []string{"The cap is $5.", "Per §12.31, §12.3.1 and §12.3(a), it is $5.", `It reads "see §12.3".`} {
		got := failSection(citations, sentence, "§12.3")
		if got.Text != sentence || got.Action != ground.Answered || got.Claims[0].Citations[0].Removed {
			t.Errorf("%q: got %+v", sentence, got)
		}
	}
}
