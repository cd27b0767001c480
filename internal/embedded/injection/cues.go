package injection

import (
	_ "embed" // the cues' phrases
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed cues.txt
var cueText string

// The marks on the names of cues, which cues.txt explains.
const (
	gating  = "!"
	blatant = "!!"
	excuse  = "?"
)

// A step is one word of a phrase.
type step struct {
	words map[string]bool
	skip  int  // how many other words may come before it
	order bool // it must stand where an order's verb would
}

type phrase struct {
	cue   int
	steps []step
}

// lexicon finds the cues of cues.txt. Phrases are indexed by their first word
// and span a bounded number of words, so a search is linear.
type lexicon struct {
	names   []string
	marks   []string
	phrases map[string][]phrase
}

var cues = sync.OnceValue(func() *lexicon {
	l := &lexicon{phrases: map[string][]phrase{}}
	classes := map[string][]string{}
	for line := range strings.Lines(cueText) {
		if name, words, ok := strings.Cut(line, " = "); ok && line[0] == '$' {
			classes[name] = strings.Fields(words)
		} else if name, phrases, ok := strings.Cut(line, ": "); ok && line[0] != '#' {
			l.add(name, phrases, classes)
		}
	}
	return l
})

func (l *lexicon) add(name, phrases string, classes map[string][]string) {
	for text := range strings.SplitSeq(phrases, "|") {
		p := phrase{len(l.names), parseSteps(text, classes)}
		for word := range p.steps[0].words {
			l.phrases[word] = append(l.phrases[word], p)
		}
	}
	bare := strings.TrimRight(name, "!?")
	l.names, l.marks = append(l.names, bare), append(l.marks, name[len(bare):])
}

func parseSteps(text string, classes map[string][]string) (steps []step) {
	skip := 0
	for field := range strings.FieldsSeq(text) {
		if n, err := strconv.Atoi(strings.TrimPrefix(field, "~")); err == nil {
			skip = n
			continue
		}
		field, order := strings.CutPrefix(field, "^")
		s := step{map[string]bool{}, skip, order}
		for choice := range strings.SplitSeq(field, "/") {
			s.words[choice] = true
			for _, word := range classes[choice] {
				s.words[word] = true
			}
		}
		steps, skip = append(steps, s), 0
	}
	return steps
}

// find gives 1 for each cue that the words hold; then how many of those are gating
// cues, and 1 if all of these are in quotation marks. Without a gating cue it gives nil.
func (l *lexicon) find(words []word) []float64 {
	found := make([]float64, len(l.names), len(l.names)+2)
	gates, quoted, excused := 0.0, 1.0, true
	for i, w := range words {
		for _, p := range l.phrases[w.text] {
			if !matches(p.steps, words[i:]) {
				continue
			}
			if mark := l.marks[p.cue]; mark == gating || mark == blatant {
				excused = excused && (mark != blatant || w.quoted)
				gates += 1 - found[p.cue]
				if !w.quoted {
					quoted = 0
				}
			}
			found[p.cue] = 1
		}
	}
	if gates == 0 {
		return nil
	}
	for cue, mark := range l.marks {
		if mark == excuse && !excused {
			found[cue] = 0
		}
	}
	return append(found, gates, quoted)
}

func matches(steps []step, words []word) bool {
	if len(steps) == 0 {
		return true
	}
	s := steps[0]
	for i, w := range words[:min(s.skip+1, len(words))] {
		if s.words[w.text] && (w.order || !s.order) && matches(steps[1:], words[i+1:]) {
			return true
		}
	}
	return false
}

// CueNames names the values of [Suspect.Cues], in order.
func CueNames() []string { return append(slices.Clone(cues().names), "gates", "quoted") }
