package properties

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"plumbline/ground"
)

func pick[T any](t caseT, options ...T) T { return rapid.SampledFrom(options).Draw(t.drawn, "pick") }

var fragments = []string{
	"It is red", "The late fee is $25", "The late fee is $30", "Refunds arrive within five days", "Köln 🚆", " ", " ", ". ", ".", "?", "。", "\n", "\n\n", "\r\n",
	" [1]", " [2]", "[3]", " [2, 4]", " [9]", "[", "]", "(", ")", "【2†L4】", `\[1\]`, "Passage 2", " says ", "According to source 1, ", ":", "- ", "1. ", "> ", "# ",
	"|", "|---|", "`", "```", "**", `"`, "“", "”", " (§9.4)", "<think>", "</think>", "Dr.", "Sources:", "I don't know", "\u202f", "\u2028", "\x00", "\t", `\`, "<&>",
	"data: [DONE]",
}

// drawAnyAnswer returns a tidy answer, a jumble, or one after the other.
func drawAnyAnswer(t caseT) string {
	jumble := strings.Join(rapid.SliceOfN(rapid.SampledFrom(fragments), 4, 24).Draw(t.drawn, "fragments"), "")
	tidy := drawTidyAnswer(t).text
	return pick(t, tidy+jumble, jumble, tidy)
}

// drawDeltas cuts between code points, which is as fine as JSON allows. Some deltas are empty.
func drawDeltas(t caseT, answer string) (deltas []string) {
	sizes := append(rapid.SliceOfN(rapid.IntRange(0, 30), 0, 5).Draw(t.drawn, "sizes"), pick(t, 1, 2, 7))
	for rest := []rune(answer); len(rest) > 0; {
		size := min(len(rest), sizes[len(deltas)%len(sizes)])
		deltas, rest = append(deltas, string(rest[:size])), rest[size:]
	}
	return deltas
}

// tidyAnswer is made of known parts, so that the edits of a result can be applied without the product's code.
type tidyAnswer struct {
	text  string
	parts []part
}

// part is framing, which must stay, or the words of a claim and the sources that it cites.
type part struct {
	words string
	claim bool
	cites []int
}

func (p part) String() string {
	if !p.claim {
		return p.words
	}
	marks := ""
	for _, n := range p.cites {
		marks += fmt.Sprintf("[%d]", n)
	}
	return strings.TrimSpace(p.words+" "+marks) + "."
}

func drawTidyAnswer(t caseT) (answer tidyAnswer) {
	write := func(p part, after string) {
		answer.text, answer.parts = answer.text+p.String()+after, append(answer.parts, p)
	}
	claim := func() part {
		return part{
			words: pick(t, "Köln 🚆 is big", "It is **red**", "Use `a[2]` now", "The late fee is $25", "The late fee is $30", "Refunds arrive within five days"),
			claim: true, cites: pick(t, []int{1}, []int{2}, nil, []int{3}, []int{1, 2}, []int{2, 4}, []int{9}, []int{2, 1, 9}),
		}
	}
	for range rapid.IntRange(1, 5).Draw(t.drawn, "blocks") {
		switch pick(t, "paragraph", "list", "framing") {
		case "paragraph":
			write(claim(), " ")
			write(claim(), "\n\n")
		case "list":
			for _, after := range []string{"\n", "\n\n"} {
				answer.text += "- "
				write(claim(), after)
			}
		default:
			write(part{words: pick(t, "Hello!", "I don't know.", "```\nx = [2]\n```")}, "\n\n")
		}
	}
	return answer
}

// edited returns the parts after the edits that the claims list, which are in the order of the answer.
func (a tidyAnswer) edited(t caseT, claims []ground.Claim) (parts []part) {
	for _, p := range a.parts {
		if !p.claim {
			parts = append(parts, p)
			continue
		}
		if len(claims) == 0 || claims[0].Text != p.words+"." {
			t.Fatalf("%q: the result lacks the claim %q", a.text, p)
		}
		claim := claims[0]
		claims = claims[1:]
		p.cites = slices.DeleteFunc(slices.Clone(p.cites), func(n int) bool {
			return slices.ContainsFunc(claim.Citations, func(c ground.Citation) bool { return c.N == n && c.Removed })
		})
		if claim.Repaired {
			p.cites = append(p.cites, claim.Suggestion.N)
		}
		if claim.Start != nil {
			parts = append(parts, p)
		}
	}
	if len(claims) > 0 {
		t.Fatalf("%q: the result has claims too many: %+v", a.text, claims)
	}
	return parts
}
