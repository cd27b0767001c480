package claims_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"plumbline/ground"
	"plumbline/judging/claims"
)

// statements lists an answer's claims as "Statement [sources]".
func statements(answer string) []string {
	var found []string
	for _, segment := range claims.Split(answer) {
		if segment.EndsThinking {
			found = nil
		}
		if segment.Kind != ground.Factual {
			continue
		}
		var sources []int
		for _, marker := range segment.Markers {
			sources = append(sources, marker.Sources...)
		}
		found = append(found, fmt.Sprint(segment.Statement, " ", sources))
	}
	return found
}

func expectClaims(t *testing.T, cases [][]string) {
	t.Helper()
	for _, c := range cases {
		if got := statements(c[0]); !slices.Equal(got, c[1:]) {
			t.Errorf("%q:\n got %q\nwant %q", c[0], got, c[1:])
		}
		checkStreaming(t, c[0], strings.Split(c[0], ""))
	}
}

func TestMarkerForms(t *testing.T) {
	for mark, want := range map[string]string{
		"[1][2]": "[1 2]", "[1, 2]": "[1 2]", "[1], [2]": "[1 2]", "[1-3]": "[1 2 3]", "[1–3]": "[1 2 3]", "[^1]": "[1]",
		"[2, p. 8]": "[2]", "［2］": "[2]", "【2†L4-L6】": "[2]", "(Source 2)": "[2]", "[Source 2]": "[2]", "[[2]]": "[2]",
		"(Passages 1 and 3)": "[1 3]", "(Passage 1, Passage 3)": "[1 3]", "(Source: [2])": "[2]", "**[2]**": "[2]", "([2])": "[2]",
		"[1, p. 8; 3, p. 9]": "[1 3]", `\[1\]`: "[1]", `\[1\]\[2, 3\]`: "[1 2 3]",
	} {
		expectClaims(t, [][]string{{"The fee is $20 " + mark + ".", "The fee is $20. " + want}})
	}
}

func TestProseMarkers(t *testing.T) {
	expectClaims(t, [][]string{
		{"Passage 2 says the fee is $20.", "The fee is $20. [2]"},
		{"Passages 1 and 2 state that the fee is $20.", "The fee is $20. [1 2]"},
		{"According to source 3, the fee is $20.", "The fee is $20. [3]"},
		{"According to [3], the fee is $20.", "The fee is $20. [3]"},
		{"The fee is $20, as stated in passage 1.", "The fee is $20. [1]"},
		{"According to source 2, 30 days are allowed.", "30 days are allowed. [2]"},
		{"It is late. [2] says that the fee is $20.", "It is late. []", "The fee is $20. [2]"},
		{"We source 3 kinds of bean.", "We source 3 kinds of bean. []"},
		{"Sign Document 2 first.", "Sign Document 2 first. []"},
	})
}

func TestWhatIsNoCitation(t *testing.T) {
	expectClaims(t, [][]string{
		{"Read `arr[0]` and `arr[1]` [2].", "Read arr[0] and arr[1]. [2]"},
		{"```\nx = [1, 2]\nIt is 3 [1]."},
		{"See [1](https://a.example/x[2]) and [the. Guide][3] now [4].", "See 1 and [the. Guide][3] now. [4]"},
		{"It was decided in [2023] by arr[0], x[1] and my_list[2].", "It was decided in [2023] by arr[0], x[1] and my_list[2]. []"},
		{"Allow fourteen (14) days[1].", "Allow fourteen (14) days. [1]"},
		{"It is free [1-999999].", "It is free [1-999999]. []"},
	})
}

func TestBoundaries(t *testing.T) {
	const vale = "Dr. Vale set rule No. 3 at 2.5 mg. [1] It lapses in May [2]."
	expectClaims(t, [][]string{
		{vale, "Dr. Vale set rule No. 3 at 2.5 mg. [1]", "It lapses in May. [2]"},
		{strings.ReplaceAll(vale, " ", "\u202f"), "Dr. Vale set rule No. 3 at 2.5 mg. [1]", "It lapses in May. [2]"},
		{"J. K. Rowe joined the U.S. Army, e.g. Fort Lee [1].", "J. K. Rowe joined the U.S. Army, e.g. Fort Lee. [1]"},
		{"It ships in the U.S. It is free [1].", "It ships in the U.S. []", "It is free. [1]"},
		{"See §16.1. It is short [1].", "See §16.1. []", "It is short. [1]"},
		{"Section N. Limitation of Liability caps it [1].", "Section N. Limitation of Liability caps it. [1]"},
		{"Go to https://a.example/b.c?d=1. It is free [1].", "Go to https://a.example/b.c?d=1. []", "It is free. [1]"},
		{"费用是20元[1]。押金是5元。［2］", "费用是20元。 [1]", "押金是5元。 [2]"},
		{"\ufeffIt is red [1].\r\n\r\n1. It is big [2].\r\n", "It is red. [1]", "It is big. [2]"},
		{"The fee is\ntwenty dollars [1].", "The fee is twenty dollars. [1]"},
		{`"It is red. It is big." [1] It is old [2].`, `"It is red. It is big." [1]`, "It is old. [2]"},
		{`"The "Service" is red. It is big." [1] It is old [2].`, `"The "Service" is red. It is big." [1]`, "It is old. [2]"},
		{"No. Dogs are banned [1].", "No. Dogs are banned. [1]"},
		{"It is red.\n[1]\nIt is old [2].", "It is red. [1]", "It is old. [2]"},
		{"> It is red. It is big.\n> It is old.\n\n[1]", "It is red. It is big. It is old. [1]"},
		{`The nail is 5" long. It is red [1].`, `The nail is 5" long. []`, "It is red. [1]"},
	})
}

func TestStructure(t *testing.T) {
	expectClaims(t, [][]string{
		{"# Fees\n\nThese are banned:\n- Dogs [1]\n- Cats [2]\n\nIt is free [3].", "These are banned: Dogs [1]", "These are banned: Cats [2]", "It is free. [3]"},
		{"Here is what I found:\n\n1. It is red [1].", "It is red. [1]"},
		{"These are banned [1]:\n- Dogs", "These are banned: [1]", "These are banned: Dogs [1]"},
		{"The fee is:\n\n$20 [1].\n\nIt is due [2].", "The fee is: $20. [1]", "It is due. [2]"},
		{"Based on the provided passages, it is red [1].", "It is red. [1]"},
		{"Dogs are banned for this reason:\n\nThey bark [1].", "Dogs are banned for this reason: []", "They bark. [1]"},
		{"Passage 2:\n\n1. Stir it.", "Stir it. [2]"},
		{"- **Basic**\n  - $20 [1]\n- **Pro**\n  - $30 [1]", "Basic: $20 [1]", "Pro: $30 [1]"},
		{"| Plan | Fee |\n|---|---|\n| Basic | $20 [1] |\n", "Plan: Basic; Fee: $20. [1]"},
		{"Plan | Fee\n--- | ---\nBasic | $20 [1]", "Plan: Basic; Fee: $20. [1]"},
		{"## It is free [1]\nIt is red.", "It is free [1]", "It is red. []"},
		{"**Fees**\nIt is free [1].\n\nSources:\n[1] Fees. The Handbook.\n- [2] https://a.example", "It is free. [1]"},
		{"Sources:\n- The fee is $20.", "The fee is $20. []"},
		{"No chat model is set, so here is what the sources say, quoted:\n\n\"It is red.\" [1]\n\n- \"It is big.\" [2]", `"It is red." [1]`, `"It is big." [2]`},
	})
}

func TestThinking(t *testing.T) {
	expectClaims(t, [][]string{
		{"Perhaps 9 [2].</think>It is 12 [1].", "It is 12. [1]"},
		{"Perhaps 9 [2].\nOr 8.\n</think>\nIt is 12 [1].", "It is 12. [1]"},
		{"<think>Perhaps 9 [2].\n```\n</think>It is 12 [1].", "It is 12. [1]"},
		{"<think>Perhaps 9 [2]. Or 8."},
		{"Use the <think> tag. It is 12 [1].", "Use the <think> tag. []", "It is 12. [1]"},
		{"<think>Hm.</think>It is 9 [2].</think>It is 12 [1].", "It is 9. [2]", "It is 12. [1]"},
		{"It ends with `</think>` [1].", "It ends with </think>. [1]"},
	})
}

func TestKinds(t *testing.T) {
	for kind, sentences := range map[ground.SegmentKind][]string{
		ground.Framing: {
			"Hello!", "Sure, I'd be happy to help.", "Great question!", "Would you like to know more?", "Here is what I found.",
			"Let me know if you have any other questions about refunds.", "Please contact support for more help.", "I hope this helps!",
			"If you have further questions, feel free to ask.", "Is there anything else I can help with?", "Sources: [1], [2]",
		},
		ground.Admission: {
			"I can't find that in my sources.", "I can’t find that in my sources.", "The sources do not cover this.",
			"Unfortunately, the provided passages don't mention dogs, cats, or birds.", "Unable to answer based on given passages.",
			"There is no information about parking in the documents.", "I'm sorry, but I don't have enough information to answer that.",
			"Parking is not mentioned in the provided sources.", "None of the passages say when it opens.", "Passage 2 does not mention §12.3.",
			"The sources are silent on this, so please contact support.", "I don't know.", "My sources don't cover pets [1].",
		},
		ground.Factual: {
			"Sure, the fee is $20.", "The sources don't mention dogs, but they are usually allowed.", "Here is what I found: the fee is $20 [1].",
			"Here is what I found: dogs are allowed.", "The sources don't mention dogs and cats are banned.", "Did you know the fee is $20?",
			"The sources mention no fee other than the deposit.", "Please contact support at 555-0100 for more help.", "No.", "Yes.",
			"The fee is $20, would you like to pay now?", "The contract does not mention dogs.", "Let me know that dogs are allowed.",
			"Please contact your manager before booking.", "**The fee is $20**", "I can't find that; it costs $5.", "Documents do not have to be signed.",
			"The documents do not include a passport photo [1].", "We cannot provide refunds.",
			"I can't find that, dogs welcome.", "The sources don't mention dogs and refunds take a week.", "Here are the steps that cost nothing.",
		},
	} {
		for _, sentence := range sentences {
			if got := claims.Split(sentence); len(got) != 1 || got[0].Kind != kind {
				t.Errorf("%q: got %+v, want one segment of kind %d", sentence, got, kind)
			}
		}
	}
}

func TestSegmentsComeAsEarlyAsIsSafe(t *testing.T) {
	var s claims.Splitter
	for _, delta := range []string{"Free parking [", "1", "2", "].", " ", "[3]", " "} {
		if got := s.Write(delta); got != nil {
			t.Fatalf("after %q a marker may still follow, got %+v", delta, got)
		}
	}
	if got := s.Write("It is"); len(got) != 1 || got[0].Raw != "Free parking [12]. [3] " || got[0].Markers[0].Sources[0] != 12 {
		t.Errorf("got %+v", got)
	}
}

func TestStripMarkers(t *testing.T) {
	for text, want := range map[string]string{
		"It is red [1], [2]. It is big. [3] It is old [1][2].":    "It is red. It is big. It is old.",
		"Read `arr[1]` and [1](http://a) [2].\n```\nx [1]\n```\n": "Read `arr[1]` and [1](http://a).\n```\nx [1]\n```\n",
		"Passage 2 says it is red.\n\nSources:\n[2] fees.md\n":    "It is red.",
		"- [1] It is red\n- **It is big [2]**\n":                  "- It is red\n- **It is big**\n",
		"It is red.\n[1]\n\nIt is big [1] and old.":               "It is red.\n\nIt is big and old.",
	} {
		if got := claims.StripMarkers(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
