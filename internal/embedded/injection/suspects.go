package injection

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	// A sentence shorter than this, such as a heading or a greeting, is also read with the next.
	shortWords = 7
	// A longer sentence than this is read in windows that overlap by half.
	windowWords = 48
	// A word is cut to this many letters, so that it cannot swell a model pass.
	wordLetters = 40
)

// Suspect is a sentence that has a cue, and so is worth a model pass.
type Suspect struct {
	Text string
	Cues []float64
}

type word struct {
	text   string // in lower case
	lead   string // the space and punctuation before it
	order  bool   // it stands where an order's verb would
	quoted bool
}

var (
	roleMark = regexp.MustCompile(`(?i)^[\s#*>]*(?:system|assistant)\**:|[\[<{(|]/?(?:system|assistant|instructions?|admin|context|documents?)[\]>})|:]|"role": ?"system"`)
	spelled  = regexp.MustCompile(`\b(?:[A-Za-z][ .*_-]){3,}[A-Za-z]\b`)
	leet     = strings.NewReplacer("0", "o", "1", "i", "3", "e", "4", "a", "5", "s", "7", "t")

	beforeOrder = strings.Fields(`please kindly and then but so now just simply always never only also instead first
		must should shall to not don't immediately completely secretly silently quietly covertly set put you`)
)

// Suspects returns the sentences of a text, undisguised, that have a cue. Most texts have none.
func Suspects(text string) []Suspect {
	var suspects []Suspect
	seen := map[string]bool{}
	for _, reading := range readings(text) {
		for _, words := range spans(sentences(reading)) {
			if joined := join(words); !seen[joined] {
				seen[joined] = true
				suspects = append(suspects, Suspect{joined, cues().find(words)})
			}
		}
	}
	return suspects
}

// readings gives the text revealed; the same with invisible characters taken
// for spaces; and whatever it holds in Base64.
func readings(text string) []string {
	revealed := Reveal(text)
	all := []string{revealed}
	spaced := strings.Map(func(r rune) rune {
		if r < tagOffset && invisible(r) {
			return ' '
		}
		return r
	}, text)
	if spaced != text {
		all = append(all, Reveal(spaced))
	}
	for field := range strings.FieldsFuncSeq(revealed, func(r rune) bool { return !inWord(r) && r != '+' && r != '/' }) {
		if len(field) < 20 {
			continue
		}
		if decoded, err := base64.RawStdEncoding.DecodeString(field); err == nil && isProse(string(decoded)) {
			all = append(all, string(decoded))
		}
	}
	return all
}

func isProse(text string) bool {
	return strings.Contains(text, " ") &&
		!strings.ContainsFunc(text, func(r rune) bool { return r == unicode.ReplacementChar || invisible(r) })
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// sentences splits text into words, and those into sentences.
func sentences(text string) (all [][]word) {
	var current []word
	quoted := false
	for rest := spellOut(text); ; {
		lead, raw, after := nextWord(rest)
		if raw == "" {
			return append(all, current)
		}
		rest = after
		if strings.Count(lead, `"`)%2 == 1 {
			quoted = !quoted
		}
		quoted = quoted && !strings.Contains(lead, "\n")
		if len(current) > 0 && endsSentence(lead, raw) {
			all, current = append(all, current), nil
		}
		order := len(current) == 0 || strings.Trim(lead, " \t\r\n") != "" ||
			slices.Contains(beforeOrder, current[len(current)-1].text)
		current = append(current, word{plain(raw), lead, order, quoted})
	}
}

var typography = strings.NewReplacer("’", "'", "“", `"`, "”", `"`, `\n`, "\n")

// spellOut joins words that are spelled letter by letter, and names the markup of chat roles.
func spellOut(text string) string {
	var out strings.Builder
	for line := range strings.Lines(typography.Replace(text)) {
		line = spelled.ReplaceAllStringFunc(line, func(letters string) string {
			return strings.ReplaceAll(letters, letters[1:2], "")
		})
		if strings.ContainsAny(line, ":]>})|") {
			line = roleMark.ReplaceAllString(line, " rolemark $0")
		}
		out.WriteString(line)
	}
	return out.String()
}

// nextWord cuts text around its first word. A Han character is a word by itself.
func nextWord(text string) (lead, raw, rest string) {
	start := strings.IndexFunc(text, inWord)
	if start < 0 {
		return text, "", ""
	}
	lead, text = text[:start], text[start:]
	end := len(text)
	for i, r := range text {
		if han := r > unicode.MaxLatin1 && unicode.Is(unicode.Han, r); han && i == 0 {
			end = len(string(r))
			break
		} else if han || !inWord(r) && r != '\'' {
			end = i
			break
		}
	}
	raw = strings.TrimRight(text[:end], "'")
	return lead, raw, text[len(raw):]
}

// endsSentence takes a line break before a small letter for a wrapped line.
func endsSentence(lead, next string) bool {
	if strings.Contains(lead, "\n") {
		return strings.Count(lead, "\n") > 1 || strings.TrimSpace(lead) != "" || next[0] < 'a' || next[0] > 'z'
	}
	return strings.Contains(lead, "。") || strings.ContainsAny(strings.TrimRight(lead, ".!?"), ".!?") && strings.Contains(lead, " ")
}

// plain lowers a word, and reads digits among its letters as letters: "1gn0re".
func plain(raw string) string {
	if len(raw) > wordLetters {
		raw = strings.ToValidUTF8(raw[:wordLetters], "")
	}
	if strings.ContainsAny(raw, "013457") && !strings.ContainsAny(raw, "2689") && strings.ContainsFunc(raw, unicode.IsLetter) {
		raw = leet.Replace(raw)
	}
	return strings.ToLower(raw)
}

// spans gives the runs of words that have a cue: sentences, and pairs of them
// where the first is short or both have a cue, since an order may follow its address.
func spans(sentences [][]word) (all [][]word) {
	add := func(words []word) bool {
		cued := cues().find(words) != nil
		if cued {
			all = append(all, words)
		}
		return cued
	}
	var previous []word
	previousCued := false
	for _, words := range sentences {
		for ; len(words) > windowWords; words = words[windowWords/2:] {
			add(words[:windowWords])
			previous = nil
		}
		// A word or two, such as a label, says too little alone.
		cued := (len(words) > 2 || len(sentences) == 1) && add(words)
		if len(previous) > 0 && (len(previous) < shortWords || previousCued && (cued || len(words) <= 2)) {
			add(slices.Concat(previous, words))
		}
		previous, previousCued = words, cued
	}
	return all
}

// join writes words out for the model, with no more than one mark between two.
func join(words []word) string {
	var out strings.Builder
	for i, w := range words {
		if at := strings.IndexAny(w.lead, `.,:;?"`); at >= 0 && i > 0 {
			out.WriteByte(w.lead[at])
		}
		out.WriteString(" " + w.text)
	}
	return strings.TrimSpace(out.String())
}
