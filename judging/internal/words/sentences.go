package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"plumbline/ground"
)

// Sentence is a unit of evidence: a sentence, list item, table row or JSON field.
type Sentence struct {
	// Span is its place in the original text.
	ground.Span
	// Lead is what it cannot be read without: a list's lead-in, or a JSON path.
	Lead string
	// Text is plain prose on one line.
	Text string
	// Partial marks a window onto a sentence that is too long to read whole.
	Partial bool
}

// String returns the sentence after its lead.
func (s Sentence) String() string {
	if s.Lead == "" {
		return strings.TrimSpace(s.Text)
	}
	return strings.TrimSpace(s.Lead + " " + s.Text)
}

// Sentences splits plain text, Markdown, JSON or JSON Lines. Nothing is left
// out, and no sentence is long: one past 110 words comes as overlapping windows.
func Sentences(text string) []Sentence {
	if fields, ok := jsonSentences(text); ok {
		return fields
	}
	return proseSentences(text, 0)
}

// splitBlock cuts masked[block] into sentences.
func splitBlock(masked string, block ground.Span, lead string) []Sentence {
	var found []Sentence
	text := masked[:block.End]
	start := block.Start
	for at, r := range text[block.Start:] {
		at += block.Start
		if !isStop(r) || at < start {
			continue
		}
		end := closersEnd(text, at+utf8.RuneLen(r))
		if r > unicode.MaxASCII || endsSentence(text[start:at], r, text[end:]) {
			found = append(found, windows(masked, ground.Span{Start: start, End: end}, lead)...)
			start = end
		}
	}
	return append(found, windows(masked, ground.Span{Start: start, End: block.End}, lead)...)
}

func isStop(r rune) bool {
	return r == '.' || r == '!' || r == '?' || r == '。' || r == '！' || r == '？'
}

func closersEnd(text string, at int) int {
	return len(text) - len(strings.TrimLeft(text[at:], "\x00\"')]”’»"))
}

func endsSentence(before string, stop rune, after string) bool {
	if after == "" || after[0] > ' ' {
		return false
	}
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, blanks))
	if stop != '.' {
		return !unicode.IsLower(next)
	}
	word := before[strings.LastIndexAny(before, " \t\n(")+1:]
	word = strings.Trim(word, "\x00\"“")
	lower := strings.ToLower(word)
	switch {
	case abbreviations[lower], lower == "no" && unicode.IsDigit(next):
		return false
	case len(word) == 1 && lower != word:
		return labelsSection(before) // otherwise an initial
	case len(word) >= 3 && word[len(word)-2] == '.' && !isDigit(word[len(word)-1]):
		return (lower == "a.m" || lower == "p.m") && unicode.IsUpper(next) // otherwise "e.g." or "U.S."
	}
	return !unicode.IsLower(next) || len(word) > 4
}

// labelsSection reports whether text ends as "Section N" does.
func labelsSection(text string) bool {
	tail := strings.Fields(strings.ToLower(text[max(0, len(text)-16):]))
	return len(tail) >= 2 && sectionNouns[tail[len(tail)-2]]
}

var sectionNouns = Set("section exhibit appendix schedule annex part plan vitamin")

const blanks = " \t\n\x00"

const (
	maxSentenceWords = 110
	windowWords      = 40
	windowOverlap    = 10
	// maxWordBytes cuts text that has no spaces, so that a window is short in bytes too.
	maxWordBytes = 24
)

// windows returns masked[span] as one sentence, or as several if it is long.
func windows(masked string, span ground.Span, lead string) []Sentence {
	atoms := appendAtoms(make([]ground.Span, 0, maxSentenceWords), masked, span)
	piece := func(from, to int, lead string) Sentence {
		span := ground.Span{Start: atoms[from].Start, End: atoms[to-1].End}
		return Sentence{span, lead, unmask(masked[span.Start:span.End]), to-from < len(atoms)}
	}
	if len(atoms) == 0 {
		return nil
	}
	if len(atoms) <= maxSentenceWords {
		return []Sentence{piece(0, len(atoms), lead)}
	}
	endsIn := func(i int, mark string) bool {
		return strings.HasSuffix(strings.TrimRight(masked[atoms[i].Start:atoms[i].End], "\x00"), mark)
	}
	var found []Sentence
	for from := 0; ; {
		to := from + windowWords
		if to >= len(atoms) {
			return append(found, piece(from, len(atoms), lead))
		}
		next := to - windowOverlap
		for i := to - 1; i > from+windowOverlap; i-- {
			if endsIn(i, ";") {
				to, next = i+1, i+1
				break
			}
		}
		found = append(found, piece(from, to, lead))
		// "Customer will not: (a) ...; (b) ..." governs every later window.
		for i := 0; from == 0 && i < next; i++ {
			if endsIn(i, ":") {
				lead = piece(0, i+1, lead).String()
				break
			}
		}
		from = next
	}
}

// appendAtoms appends the runs of visible text between spaces, with the markup that clings to them.
func appendAtoms(atoms []ground.Span, masked string, span ground.Span) []ground.Span {
	start, visible := span.Start, 0
	for at := span.Start; at <= span.End; at++ {
		space := at == span.End || masked[at] <= ' ' && masked[at] != hidden
		if space || visible >= maxWordBytes && (utf8.RuneStart(masked[at]) || visible >= 2*maxWordBytes) {
			if visible > 0 {
				atoms = append(atoms, ground.Span{Start: start, End: at})
			}
			start, visible = at, 0
		}
		if space {
			start = at + 1
		} else if masked[at] != hidden {
			visible++
		}
	}
	return atoms
}
