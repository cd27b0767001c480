package support

import (
	"regexp"
	"slices"
	"strings"

	"plumbline/judging/internal/words"
)

// The model cannot read "wifi: no" or "Monday: 9:00-17:00" against a sentence, and their
// words overlap the claim whatever they say. So such fields are compared by rule.

// record holds a text's fields that say yes, no or nothing, and its hours by weekday.
type record struct {
	switches map[string]*toggle
	hours    [len(weekdays)][][2]quantity
}

// toggle is every field of one name, and how many of them hold each value.
type toggle struct {
	name             []words.Word
	yes, no, unknown int
}

var (
	switchField = regexp.MustCompile(`(?i)^([\pL][\pL -]{1,60}): (yes|true|no|false|unknown)\.?$`)
	hoursField  = regexp.MustCompile(`(?i)^([a-z]+day): ([\d:apm. ]{3,10}?) ?[-–] ?([\d:apm. ]{3,10})$`)
	weekdays    = [...]string{"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}
)

func (r *record) note(sentence words.Sentence) {
	if !strings.Contains(sentence.Text, ": ") {
		return
	}
	for field := range strings.SplitSeq(sentence.Text, "; ") {
		if match := switchField.FindStringSubmatch(field); match != nil {
			r.noteSwitch(match[1], strings.ToLower(match[2]))
		} else if match := hoursField.FindStringSubmatch(field); match != nil {
			day, times := slices.Index(weekdays[:], strings.ToLower(match[1])), timesOf(match[2]+" to "+match[3])
			if day >= 0 && len(times) == 2 {
				r.hours[day] = append(r.hours[day], [2]quantity(times))
			}
		}
	}
}

func (r *record) noteSwitch(name, value string) {
	if r.switches == nil {
		r.switches = map[string]*toggle{}
	}
	t := r.switches[name]
	if t == nil {
		t = &toggle{name: words.Split(name)}
		r.switches[name] = t
	}
	switch value {
	case "yes", "true":
		t.yes++
	case "no", "false":
		t.no++
	default:
		t.unknown++
	}
}

// standing is what records make of a claim. A greater one prevails.
type standing int

const (
	unrecorded standing = iota
	// presumed is a claim that something is not on offer, when its field is null.
	presumed
	// blank is a claim of something whose field is null.
	blank
	contrary
)

func (r *reading) standing() standing {
	worst := unrecorded
	for _, s := range r.sources {
		for _, t := range s.record.switches {
			worst = max(worst, r.against(t, s.record.switches))
		}
	}
	if r.hoursDiffer() {
		return contrary
	}
	return worst
}

// against compares the claim with one field, if nothing else in the passages speaks of the same thing.
func (r *reading) against(t *toggle, siblings map[string]*toggle) standing {
	name := t.name
	if len(name) == 0 || !r.claim.hasOpening(name[len(name)-1]) && (len(name) < 2 || !r.claim.hasOpening(name[len(name)-2])) ||
		slices.ContainsFunc(name, denial) {
		return unrecorded
	}
	if len(name) > 1 && sharesOpening(t, siblings) {
		name = name[1:]
	}
	name = words.Content(name)
	from, to := mention(r.claim.words, name)
	all := t.yes + t.no + t.unknown
	if from < 0 || !slices.ContainsFunc(name, func(w words.Word) bool { return r.uses(w.Stem) <= all }) {
		return unrecorded
	}
	switch asserted, denied := r.claim.stance(from, to); {
	case asserted && t.no == all, denied && t.yes == all:
		return contrary
	case asserted && t.unknown == all:
		return blank
	case denied && t.unknown == all && notOffered.MatchString(r.claim.text):
		return presumed
	}
	return unrecorded
}

// hasOpening is a quick test that spares most fields a search.
func (c claim) hasOpening(word words.Word) bool {
	return slices.ContainsFunc(c.words, func(w words.Word) bool { return w.Text[0] == word.Text[0] })
}

// sharesOpening is true of "shop delivers" beside "shop open": the first word names the record, not the field.
func sharesOpening(t *toggle, siblings map[string]*toggle) bool {
	const mostSiblings = 200 // keeps the search linear
	if len(siblings) > mostSiblings {
		return false
	}
	for _, other := range siblings {
		if other != t && len(other.name) > 1 && other.name[0].Stem == t.name[0].Stem {
			return true
		}
	}
	return false
}

// mention returns the first and last of the claim's words that spell a name, however it is spaced, or -1.
func mention(claim, name []words.Word) (from, to int) {
	var stems, letters string
	for _, word := range name {
		stems, letters = stems+word.Stem, letters+word.Text
	}
	for from := range claim {
		var ownStems, ownLetters string
		for to := from; to < len(claim) && !claim[from].Stop() && len(ownStems) < len(letters); to++ {
			if !claim[to].Stop() {
				ownStems, ownLetters = ownStems+claim[to].Stem, ownLetters+claim[to].Text
			}
			// A capital on an ordinary word makes it part of a name: "Elm Street".
			named := from > 0 && claim[from].Capital && !name[0].Capital
			if (ownStems == stems || ownLetters == letters) && !named && (to+1 == len(claim) || claim[to+1].Text != "of") {
				return from, to
			}
		}
	}
	return -1, -1
}

var (
	denials = words.Set(`lack lacks lacking unavailable false non absent absence unknown rather instead except yet
		off disabled inactive declined denied refused rejected failed fails missing pending awaiting excluded excludes
		prohibited forbidden banned removed cancelled canceled expired ended stopped closed still need needs must`)
	notOffered = regexp.MustCompile(`(?i)(?:not|n['’]t) (?:offer|provide|allow|accept|support)\b`)
	supposing  = words.Set("if whether unless until once when before")
	turns      = regexp.MustCompile(`(?i);|\b(?:but|while|although|though|whereas|however|despite)\b|` +
		`(?:,|\band) (?:it|they|there|is|are|has|have|does|do|offers|provides)\b`)
)

func denial(word words.Word) bool { return word.Negation() || denials[word.Text] }

// diverters turn a negation to something else: "no charge for the sauna", "not only".
var diverters = words.Set("only just for to of in on at with from about")

func diverts(word words.Word) bool { return diverters[word.Text] }

// stance says whether the claim asserts or denies its words from and to. Where that is unclear, it does neither.
func (c claim) stance(from, to int) (asserted, denied bool) {
	const reach = 3
	start, end := 0, len(c.text)
	for _, turn := range turns.FindAllStringIndex(c.text, -1) {
		if turn[1] <= c.words[from].Start {
			start = turn[1]
		} else if turn[0] >= c.words[to].End {
			end = min(end, turn[0])
		}
	}
	denies := 0
	for i, word := range c.words {
		switch {
		case word.Start < start || word.Start >= end:
		case supposing[word.Text] && i < from:
			return false, false
		case denial(word):
			denies++
			denied = word.Negation() && i < from && from-i <= 2*reach && !slices.ContainsFunc(c.words[i:from], diverts) ||
				word.Text == "not" && i > to && i-to < reach
		}
	}
	return denies == 0, denies == 1 && denied
}
