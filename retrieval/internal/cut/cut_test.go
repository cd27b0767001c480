package cut

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"plumbline/retrieval/internal/document"
)

const prose = "Each party keeps its own records and shows them to the other within ten days of a request."

func cutText(t rapid.TB, name, content string) (passages []Passage, outline string) {
	t.Helper()
	doc, err := document.Read(name, []byte(strings.ReplaceAll(content, "…", prose)))
	if err != nil {
		t.Fatal(err)
	}
	passages, sections := Cut(doc)
	var ids []string
	for _, s := range sections {
		ids = append(ids, s.ID)
	}
	return passages, strings.Join(ids, " ")
}

func TestSections(t *testing.T) {
	for _, c := range []struct{ name, content, sections, outline string }{
		{"lettered.md", "## N. Limits\n…\n### 2. Cap\n…\n#### Notes\n…", "N. Limits|§N.2|§N.2", "N N.2"},
		{"bold.md", "**16. Limits**.\n\n**16.1.** Cap. …\n\n**16.2** …\n\n**17. Other**. Reserved.", "§16.1|§16.2|§17", "16 16.1 16.2 17"},
		{"nested.md", "1. Service\n    1. Use. …\n    2. Caps.\n        a. …\n        b. …\n2. Fees\n    1. Tax. …", "§1.1|§1.2|§2.1", "1 1.1 1.2 1.2(a) 1.2(b) 2 2.1"},
		{"flat.md", "# NDA\n1. **Purpose**. …\n2. **Term and Notice**. …", "§1|§2", "1 2"},
		{"clauses.md", "## 9. Use\nWithin thirty (30) days you (a) pay and (b) leave.", "§9", "9 9(a) 9(b)"},
		{"inner list.md", "## 3. Rules\n**3.5** No product:\n1. Lies;\n2. Spies.\n\n**3.6** See Section 3.2.", "§3.5|§3.6", "3 3.5 3.6"},
		{"fragments.md", "1. Use. … You must not:\n    1. resell it;\n    2. copy it.\n2. Fees. …", "§1|§2", "1 1.1 1.2 2"},
		{"appendix.md", "## Article IV\n…\n## Appendix A: Rates\n…", "Article IV|Appendix A", "IV Appendix A"},
		{"plain.txt", "TERMS\n\n1. Fees\n\n1.1 Payment. …\n1.2 …\n\n2. Term\n\n…", "§1.1|§1.2|§2", "1 1.1 1.2 2"},
		{"points.txt", "1. Fees\n… You must:\n1. pay on time;\n2. keep receipts.\n\n2. Term\n…", "§1|§2", "1 1.1 1.2 2"},
		{"how-to.md", "# Reset\n1. Open the settings page.\n2. Choose a new password.\n3. Save.", "", ""},
		{"titled how-to.md", "# How to reset\n1. **Open Settings.** …\n2. **Save.** …", "", ""},
		{"steps in a section.md", "## A. Process\n1. **Owner Writes.** …\n1. **User Replies.** …", "A. Process", "A"},
		{"figures.md", "## 5 ways to save\n2.5 million people do.\n\n3.5 GB is enough.\n## A note\n…", "|", ""},
	} {
		passages, outline := cutText(t, c.name, c.content)
		var sections []string
		for _, p := range passages {
			sections = append(sections, p.Section)
		}
		if got := strings.Join(sections, "|"); got != c.sections || outline != c.outline {
			t.Errorf("%s: sections %q and outline %q, want %q and %q", c.name, got, outline, c.sections, c.outline)
		}
	}
}

func TestLongListsAndTablesKeepWhatGovernsThem(t *testing.T) {
	for content, want := range map[string]string{
		"… You must not:\n" + strings.Repeat("- …\n", 30):         "You must not:\n- ",
		"|Plan|Terms|\n|-|-|\n" + strings.Repeat("|Pro|…|\n", 30): "Plan: Pro; Terms: ",
	} {
		passages, _ := cutText(t, "a.md", content)
		if len(passages) < 3 {
			t.Errorf("got %d passages, want several", len(passages))
		}
		for _, p := range passages {
			if !strings.Contains(p.Text, want) {
				t.Errorf("%q lacks %q", p.Text, want)
			}
		}
	}
}

func TestLongParagraphsAreCutBetweenSentences(t *testing.T) {
	for _, sentence := range []string{"Dr. Lee of the U.S. Treasury says: … ", "每一方都应保存自己的记录并在十天内出示。"} {
		passages, _ := cutText(t, "a.md", strings.Repeat(sentence, 100))
		sentence = strings.TrimSpace(strings.ReplaceAll(sentence, "…", prose))
		for _, p := range passages {
			if n := size(p.Text); n < minSize || n > maxSize || !strings.HasPrefix(p.Text, sentence) {
				t.Errorf("passage of %d words: %q", n, p.Text)
			}
		}
	}
}

func TestNothingIsLostOrOversized(t *testing.T) {
	openings := []string{"", "", "# ", "## 2. ", "- ", "  - ", "1. ", "2. ", "   1. ", "2.1 ", "**3.** ", "(a) ", "> "}
	rapid.Check(t, func(t *rapid.T) {
		var content strings.Builder
		count := 0
		for range rapid.IntRange(1, 12).Draw(t, "blocks") {
			content.WriteString(rapid.SampledFrom(openings).Draw(t, "opening"))
			for range rapid.SampledFrom([]int{1, 3, 30, 170, 400}).Draw(t, "words") {
				count++
				fmt.Fprintf(&content, " W%dx", count)
			}
			content.WriteString(rapid.SampledFrom([]string{".\n\n", ":\n\n", "\n"}).Draw(t, "end"))
		}
		passages, _ := cutText(t, rapid.SampledFrom([]string{"a.md", "a.txt"}).Draw(t, "name"), content.String())
		var all strings.Builder
		for _, p := range passages {
			all.WriteString(p.Heading + " " + p.Text + " ")
			if n := size(p.Text); n == 0 || n > maxSize {
				t.Fatalf("a passage has %d words", n)
			}
		}
		for n := 1; n <= count; n++ {
			if !strings.Contains(all.String(), fmt.Sprintf("W%dx", n)) {
				t.Fatalf("word %d is lost", n)
			}
		}
	})
}
