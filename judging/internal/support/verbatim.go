package support

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"plumbline/judging/internal/words"
)

// quoted returns the sentences that the claim repeats whole, as written or
// bare, or nil if any part of it is its own.
func (r *reading) quoted(written string) []*sentence {
	forms := [][]words.Sentence{words.Sentences(written), words.Sentences(r.claim.text), {{Text: r.claim.text}}}
	sources := map[string]*sentence{}
	for _, part := range slices.Concat(forms...) {
		sources[spelling(part.String(), part.Partial)] = nil
	}
	note := func(s *sentence, key string) {
		if earlier, wanted := sources[key]; wanted && earlier == nil {
			sources[key] = s
		}
	}
	for _, s := range r.sentences {
		note(s, s.spelled)
		if s.spelledAlone != "" && len(s.stems) > 0 {
			note(s, s.spelledAlone)
		}
	}
	for _, parts := range forms {
		var found []*sentence
		for _, part := range parts {
			found = append(found, sources[spelling(part.String(), part.Partial)])
		}
		if len(found) > 0 && !slices.Contains(found, nil) {
			return slices.Compact(inOrder(found))
		}
	}
	return nil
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
	source, claim := r.bestWords, r.claim.words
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
	if at > 0 && best.Lead != "" && r.bestWords[at].Start > len(best.Lead) && r.bestWords[at-1].End <= len(best.Lead) {
		return forbids(r.bestWords[:at])
	}
	for i := at - 1; i >= 0 && r.bestWords[i+1].End <= len(text); i-- {
		word, next := r.bestWords[i], r.bestWords[i+1]
		if clauseOpeners[word.Text] || strings.ContainsAny(text[min(word.End, next.Start):next.Start], ",;:()—") {
			return false
		}
		if word.Negation() && next.Text != "only" {
			return true
		}
	}
	return false
}

var limiter = regexp.MustCompile(`(?i)^[ ,(—–-]*(?:but )?(?:unless|except|provided that|only (?:if|when|after|with)|(?:as|so) long as)\b`)

// unconditional reports whether the claim is a fragment that stops just before its sentence's exception.
func (r *reading) unconditional() bool {
	at := r.fragment()
	return at >= 0 && limiter.MatchString(r.best().String()[r.bestWords[at+len(r.claim.words)-1].End:])
}
