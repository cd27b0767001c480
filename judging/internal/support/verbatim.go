package support

import (
	"slices"
	"strings"
	"unicode"

	"plumbline/judging/internal/words"
)

// quoted returns the sentences that text repeats whole, or nil if any part of it is its own.
func (r *reading) quoted(text string) []*sentence {
	parts := words.Sentences(text)
	wanted := map[string]*sentence{}
	for _, part := range parts {
		wanted[spelling(part.String(), part.Partial)] = nil
	}
	for _, s := range r.sentences {
		if len(s.stems) == 0 && len(parts) == 1 {
			continue
		}
		forms := []string{s.String()}
		if s.Lead != "" && !forbids(words.Split(s.Lead)) {
			forms = append(forms, s.Text)
		}
		for _, form := range forms {
			key := spelling(form, s.Partial)
			if earlier, ok := wanted[key]; ok && earlier == nil {
				wanted[key] = s
			}
		}
	}
	var found []*sentence
	for _, s := range wanted {
		if s == nil {
			return nil
		}
		found = append(found, s)
	}
	return inOrder(found)
}

// spelling keeps the letters and figures of text, and the signs that change their meaning.
func spelling(text string, partial bool) string {
	var key strings.Builder
	if partial {
		key.WriteString("…")
	}
	runes := []rune(text)
	for i, r := range runes {
		beforeDigit := i+1 < len(runes) && unicode.IsDigit(runes[i+1])
		afterDigit := i > 0 && unicode.IsDigit(runes[i-1])
		switch {
		case r == '–' && beforeDigit:
			key.WriteByte('-')
		case unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.S) && r != '|', r == '%', r == '?',
			beforeDigit && (afterDigit || r == '-' || r == '.'):
			key.WriteRune(unicode.ToLower(r))
		}
	}
	return key.String()
}

var prohibitions = words.Stems(words.Split("prohibited forbidden banned excluded except unless disallowed avoid false"))

func forbids(all []words.Word) bool {
	return slices.ContainsFunc(all, func(w words.Word) bool { return w.Negation() || prohibitions[w.Stem] })
}

// fragment returns where the claim stands word for word within the best sentence, or -1.
func (r *reading) fragment() int {
	source, claim := r.best().words, r.claim.words
	for at := 0; at+len(claim) <= len(source); at++ {
		if slices.EqualFunc(source[at:at+len(claim)], claim, func(a, b words.Word) bool { return a.Text == b.Text }) {
			return at
		}
	}
	return -1
}

var clauseOpeners = words.Set("and but because although though while so")

// clipped reports whether the claim is a fragment that leaves out a negation earlier in its clause.
func (r *reading) clipped() bool {
	at, best := r.fragment(), r.best()
	text := best.String()
	if at > 0 && best.Lead != "" && best.words[at].Start > len(best.Lead) && best.words[at-1].End <= len(best.Lead) {
		return forbids(best.words[:at])
	}
	for i := at - 1; i >= 0 && best.words[i+1].End <= len(text); i-- {
		word, next := best.words[i], best.words[i+1]
		if clauseOpeners[word.Text] || strings.ContainsAny(text[min(word.End, next.Start):next.Start], ",;:()—") {
			return false
		}
		if word.Negation() && next.Text != "only" {
			return true
		}
	}
	return false
}
