package hedges

import (
	"maps"
	"strings"

	"plumbline/ground"
	"plumbline/judging/internal/figures"
	"plumbline/judging/internal/words"
)

type kind int

const (
	modal kind = iota
	frequency
	bound
)

// hedge is a hedge in a source. Its span takes in what it governs: "may be eligible", "up to $500".
type hedge struct {
	ground.Span
	kind kind
	// first is its first word; governed is the word that it qualifies, and stem that word's stem.
	first, governed int
	stem            string
	// figure is what a bound qualifies; floor is set for "at least", and needed if the source requires it.
	figure        figures.Figure
	floor, needed bool
}

var (
	modals      = words.Set("may might could")
	frequencies = words.Set("usually typically generally normally often sometimes occasionally ordinarily")
	// A modal after one of these describes a thing and asserts nothing: "any harm that may arise".
	relatives   = words.Set("that which who as whatever whether if how what where")
	auxiliaries = words.Set("is are was were be been will shall must has have do does also always")
	nominal     = words.Set("the a an of its their your")

	// softeners are what a claim may have in place of a modal or frequency hedge.
	softeners = words.Set(`may might could can would should possible possibly possibility potential potentially perhaps maybe likely
		probably able allow allows allowed allowing permit permits permitted entitled right rights option optional optionally free choose
		discretion let lets grants authorized usually typically generally normally often sometimes occasionally ordinarily commonly
		frequently usual typical general normal common most mostly many some tend tends average mainly largely risk chance suggest
		suggests suggested believed thought seems appears expected expect consider try recommended depending reportedly`)
	limits = words.Set(`maximum max minimum min limit limits limited cap caps capped ceiling exceed exceeds exceeding least
		approximately roughly estimated estimate average`)
	nearLimits  = words.Set("up most than within under over above below about around nearly almost some as to until upwards between close")
	afterLimits = words.Set("more less fewer older longer above over under greater higher lower so up most tops")
	needs       = words.Set("need needs needed require requires required must")
)

// boundPhrases maps the words before a figure to whether they make it a floor.
var boundPhrases = map[string]bool{
	"up to": false, "at most": false, "as much as": false, "as many as": false, "as long as": false, "a maximum of": false,
	"no more than": false, "about": false, "approximately": false, "roughly": false, "around": false, "nearly": false, "almost": false,
	"at least": true, "a minimum of": true, "no less than": true, "no fewer than": true,
}

// boundCues has a word of every bound.
const boundCues = "up most much many long maximum minimum least than about approximately roughly around nearly almost"

var (
	bounding = words.Set(boundCues)
	// cues has a word of every hedge, so that a text with none is not parsed.
	cues = func() *words.Table[bool] {
		all := words.Set("may might could cases " + boundCues)
		maps.Copy(all, frequencies)
		return words.NewTable(all)
	}()
)

func mayHedge(text string) bool { return cues.AnyIn(words.Lower(text)) }

func (s *sentence) findHedges() {
	for at, w := range s.words {
		switch {
		case modals[w.Text] && s.asserts(at):
			s.addHedge(modal, at, at)
		case frequencies[w.Text] && !s.has(comparers, at-1, at):
			s.addHedge(frequency, at, at)
		case w.Text == "cases" && at >= 2 && s.words[at-2].Text == "in" && s.has(softeners, at-1, at):
			s.addHedge(frequency, at-2, at)
		}
	}
	if !s.has(bounding, 0, len(s.words)) {
		return
	}
	for _, f := range s.figures() {
		s.addBound(f)
	}
}

var comparers = words.Set("how as more less most so too not")

// asserts reports whether the modal hedges a statement: it is no month, prohibition or relative clause.
func (s *sentence) asserts(at int) bool {
	if at == 0 || at+1 == len(s.words) || s.words[at].Capital && !s.words[at+1].Capital || s.words[at+1].Number() {
		return false
	}
	next := s.words[at+1]
	if next.Negation() || next.Text == "only" {
		return s.words[at].Text == "might"
	}
	return !relatives[s.words[at-1].Text] && !s.negated(at) && !strings.HasSuffix(s.text, "?")
}

func (s *sentence) addHedge(k kind, first, last int) {
	const reach = 5
	for at := last + 1; at < min(len(s.words), last+1+reach); at++ {
		if w := s.words[at]; !w.Stop() && len(w.Text) > 1 && !softeners[w.Text] && !auxiliaries[w.Text] && (!strings.HasSuffix(w.Text, "ly") || strings.HasSuffix(w.Text, "ply")) {
			span := ground.Span{Start: s.words[first].Start, End: w.End}
			s.hedges = append(s.hedges, hedge{Span: span, kind: k, first: first, governed: at, stem: w.Stem})
			return
		}
	}
}

func (s *sentence) addBound(f figures.Figure) {
	if f.Kind >= figures.Date || f.Ordinal || f.Bound != 0 {
		return
	}
	at, phrase := s.wordAt(f.Start), ""
	for first := at - 1; first >= max(0, at-3); first-- {
		phrase = strings.TrimSpace(s.words[first].Text + " " + phrase)
		if floor, ok := boundPhrases[phrase]; ok && (!floor || f.Value != 1 || f.Unit != "") {
			span := ground.Span{Start: s.words[first].Start, End: f.End}
			s.hedges = append(s.hedges, hedge{Span: span, kind: bound, figure: f, floor: floor, needed: s.has(needs, 0, first)})
			return
		}
	}
}
