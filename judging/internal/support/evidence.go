package support

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"plumbline/ground"
	"plumbline/judging/internal/words"
)

const (
	// coveredDiscount is what a claim word is still worth once a selected sentence has it.
	coveredDiscount = 0.3
	// Only new words earn a sentence its place once half the room is used, or
	// the best sentence has enoughFrom of the claim.
	enoughFrom = 0.8
	// maxSelected keeps the search linear however short the sentences are.
	maxSelected = 12
)

// selectEvidence greedily picks the sentences that cover the claim's words, rare words first.
func (r *reading) selectEvidence() []*sentence {
	worth := r.rarity()
	covered := map[string]bool{}
	var selected []*sentence
	room := evidenceWords
	take := func(s *sentence) {
		selected, room = append(selected, s), room-s.length
		maps.Copy(covered, s.stems)
		for stem := range s.stems {
			worth[stem] *= coveredDiscount
		}
	}
	fits := func(s *sentence) bool {
		return len(selected) == 0 || s.length <= room && !slices.ContainsFunc(selected, func(t *sentence) bool {
			return s.Text == t.Text && s.Lead == t.Lead
		})
	}
	for len(selected) < maxSelected {
		enough := len(selected) > 0 && (room < evidenceWords/2 || r.share(selected[0].stems) >= enoughFrom)
		var best *sentence
		var bestGain float64
		for _, s := range r.sentences {
			if len(s.stems) == 0 || enough && !addsTo(covered, s) {
				continue
			}
			if gain := r.gain(s, worth); gain > bestGain && fits(s) {
				best, bestGain = s, gain
			}
		}
		if best == nil {
			break
		}
		take(best)
		if before := r.antecedent(best); before != nil && !enough && fits(before) {
			take(before)
		}
	}
	// A paraphrase may share few words with its source, so spare room goes to what is left.
	if r.share(covered) < 0.5 || len(selected) == 0 {
		for _, s := range r.sentences {
			if len(selected) < maxSelected && fits(s) {
				take(s)
			}
		}
	}
	return selected
}

// rarity weighs each claim word by how few sentences have it.
func (r *reading) rarity() map[string]float64 {
	worth := map[string]float64{}
	for _, s := range r.sentences {
		for stem := range s.stems {
			worth[stem]++
		}
	}
	for stem, holders := range worth {
		worth[stem] = 1 + math.Log(float64(len(r.sentences))/holders)
	}
	return worth
}

// gain favours, among sentences with the same words, the short one that has them in the claim's order.
func (r *reading) gain(s *sentence, worth map[string]float64) (sum float64) {
	for _, word := range r.claim.content { // in a fixed order, so that ties always fall the same way
		if s.stems[word.Stem] {
			sum += worth[word.Stem]
		}
	}
	return sum * ((1 + s.phrasing/2) / (1 + float64(s.length)/(4*evidenceWords)))
}

func addsTo(covered map[string]bool, s *sentence) bool {
	for stem := range s.stems {
		if !covered[stem] {
			return true
		}
	}
	return false
}

// antecedent returns the sentence before one that opens with a pronoun.
func (r *reading) antecedent(s *sentence) *sentence {
	if s.index > 0 && s.anaphoric && r.sentences[s.index-1].passage == s.passage {
		return r.sentences[s.index-1]
	}
	return nil
}

// narrowBest halves a best sentence that is dense enough to overflow the model
// alone, keeping the half with most of the claim. It reports whether it could.
func (r *reading) narrowBest() bool {
	const shortest = 200
	best, narrowed := *r.best(), *r.best().unit
	best.unit = &narrowed // the original is shared
	text := best.String()
	if len(text) < shortest {
		return false
	}
	most := -1.0
	for _, start := range []int{0, len(text) / 4, len(text) / 2} {
		half := strings.ToValidUTF8(text[start:start+(len(text)+1)/2], "")
		if share := r.share(words.Stems(words.Split(half))); share > most {
			best.Lead, best.Text, most = "", half, share
		}
	}
	r.selected[0] = &best
	return true
}

func (r *reading) stemsOf(sentences []*sentence) map[string]bool {
	stems := map[string]bool{}
	for _, s := range sentences {
		maps.Copy(stems, s.stems)
	}
	return stems
}

func inOrder(sentences []*sentence) []*sentence {
	return slices.SortedFunc(slices.Values(sentences), func(a, b *sentence) int { return cmp.Compare(a.index, b.index) })
}

// label names a passage's place in its document.
func label(passage ground.Passage) string {
	const maxBytes = 300
	var parts []string
	for _, part := range []string{passage.Title, passage.Heading} {
		if part != "" && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	if passage.Section != "" {
		parts = append(parts, "Section "+strings.TrimLeft(passage.Section, "§ "))
	}
	for i, part := range parts {
		parts[i] = words.Plain(strings.ReplaceAll(part[:min(len(part), maxBytes)], " > ", ", "))
	}
	return strings.Join(parts, ", ")
}

// premise is what the model reads: the sentences in their order, each passage's
// after its label if the claim draws on that.
func (r *reading) premise(sentences []*sentence) string {
	covered := r.stemsOf(sentences)
	var parts []string
	lead := ""
	for _, s := range inOrder(sentences) {
		if count(r.claim.content, func(w words.Word) bool { return r.labels[s.passage][w.Stem] && !covered[w.Stem] }) > 0 {
			parts = append(parts, label(r.passages[s.passage])+":")
			maps.Copy(covered, r.labels[s.passage])
		}
		text := s.String()
		if s.Lead != "" && lead == s.Lead {
			text = s.Text
		}
		if !strings.ContainsAny(text[max(0, len(text)-1):], `.!?:;,"`) {
			text += "."
		}
		parts, lead = append(parts, text), s.Lead
		if s.Lead == "" && strings.HasSuffix(s.Text, ":") {
			lead = s.Text
		}
	}
	return strings.Join(parts, " ")
}

// quote returns the selection as the passages have it.
func (r *reading) quote() string {
	var runs []string
	selected := inOrder(r.selected)
	for i := 0; i < len(selected); i++ {
		first := selected[i]
		for i+1 < len(selected) && selected[i+1].passage == first.passage && selected[i+1].index <= selected[i].index+1 {
			i++
		}
		runs = append(runs, strings.TrimSpace(r.passages[first.passage].Text[first.Start:selected[i].End]))
	}
	return strings.Join(runs, " … ")
}

// contributors marks the passages whose sentences brought a claim word that better ones lacked.
func (r *reading) contributors() []bool {
	contributes := make([]bool, len(r.passages))
	covered := map[string]bool{}
	for _, s := range r.selected {
		if addsTo(covered, s) || len(covered) == 0 || r.verbatim {
			contributes[s.passage] = true
		}
		maps.Copy(covered, s.stems)
	}
	return contributes
}
