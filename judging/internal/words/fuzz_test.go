package words

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"plumbline/internal/testenv"
)

func FuzzSentences(f *testing.F) {
	testenv.Seed(f, "# Fees\n\nDr. Lee can't pay $5,000.00. These apply:\n- **a** [b](c) &amp; <b>d</b>\n\n| A | B |\n|---|---|\n| é | 語。 |\r\n")
	testenv.Seed(f, `[{"name": "It is red. It is big.", "n": [1, 2.5], "in": {"a": null}}]`)
	testenv.Seed(f, "Customer will not: "+strings.Repeat("copy it for others; ", 40)+"or sell it. No. 5 is U.S. law!")
	f.Fuzz(func(t *testing.T, text string) {
		start, read := 0, ""
		for _, s := range Sentences(text) {
			if s.Start < start || s.End <= s.Start || s.End > len(text) || len(s.Text) > 8000 || strings.Contains(s.Text, "\n") {
				t.Fatalf("bad sentence %+v", s)
			}
			start, read = s.Start, read+" "+s.Text
		}
		// Without markup or lists, nothing may be left out.
		if !strings.ContainsAny(text, "\x00<&[{\\\").") {
			for _, r := range text {
				if unicode.IsLetter(r) && !strings.ContainsRune(read, r) {
					t.Fatalf("%q is lost from %q", r, read)
				}
			}
		}
		start = 0
		for _, w := range Split(text) {
			if w.Start < start || w.End <= w.Start || w.End > len(text) || w.Text == "" || w.Stem == "" {
				t.Fatalf("bad word %+v", w)
			}
			start = w.Start
			if written := text[w.Start:w.End]; !isDigit(written[0]) && !slices.Equal(wordsOf(written), readForm(written)) {
				t.Fatalf("%q is remembered as %+v", written, wordsOf(written))
			}
		}
	})
}
