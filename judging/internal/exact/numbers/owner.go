package numbers

import (
	"slices"

	"plumbline/judging/internal/figures"
	"plumbline/judging/internal/words"
)

var (
	// With one of these, a word near a figure may not be what it is a figure of.
	unordered   = words.Set("respectively except excluding unlike unless non other otherwise apart without")
	identifiers = words.Set("id number no code sku ref reference")
)

// owner finds the right number on the wrong thing. It returns the source's
// figure for the thing that the claim names, if f is only given for others.
func (c *comparison) owner(f *mention, all *field) *candidate {
	if len(all.rivals) == 0 || c.claim.has(unordered) || f.Ordinal || f.Kind == figures.Number && f.Value == 1 && !inDigits(f) {
		return nil
	}
	about := c.about(f)
	for i := range all.rivals {
		rival := &all.rivals[i]
		if rival.score < all.rivals[0].score {
			break
		}
		if rival.Bound == f.Bound && !slices.ContainsFunc(all.equal, func(e candidate) bool { return !c.displaces(rival, &e, about) }) {
			return rival
		}
	}
	return nil
}

// displaces reports whether the claim's words speak of rival and not of equal.
func (c *comparison) displaces(rival, equal *candidate, about wordSet) bool {
	switch {
	case equal.field() && identifiers[equal.word(-1)]: // it names the record
		return false
	case rival.from == equal.from && rival.in.unit == equal.in.unit:
		return c.displacesWithin(rival, equal, about)
	case rival.field() && equal.field():
		return c.displacesRecord(rival, equal, about)
	case rival.Kind != equal.Kind, rival.field() != equal.field():
		return false
	}
	theirs, ours := rival.words&about, equal.words&about
	if unit := equal.in.unit; unit > 0 && !equal.from.counted[unit-1] {
		ours |= equal.from.held[unit-1] & about // a pronoun may refer to it
	}
	if c.own(rival.mention)&theirs&^ours == 0 && rival.from.heading&theirs&^ours == 0 {
		return false
	}
	return ours&^theirs == 0 && c.share(theirs, about) >= most && (ours != 0 || theirs.size() >= 2) && rival.Kind != figures.Date
}

// displacesWithin compares two figures of one sentence or record.
func (c *comparison) displacesWithin(rival, equal *candidate, about wordSet) bool {
	if rival.in.has(unordered) || rival.field() != equal.field() {
		return false
	}
	theirs, ours := c.own(rival.mention)&about, c.own(equal.mention)&about
	if from, to := rival.zone(); from == 0 && !rival.field() && !sameVerb(rival.mention, equal.mention) {
		// What stands before the first figure may be the subject of both.
		theirs = c.wordsIn(rival.in.tokens[rival.at:to]) & about
	}
	if from, _ := rival.zone(); rival.at > equal.at && !rival.field() && opens(rival.mention, from) {
		// "Liability is $5,000 for products and $500 for previews": the opening is said of both.
		if start, _ := equal.zone(); start == 0 {
			ours &^= c.wordsIn(equal.in.tokens[:equal.at])
		}
	}
	return theirs&^ours != 0 && ours&^theirs == 0 && c.share(rival.words, about) >= some
}

// displacesRecord compares the same field of two records or rows.
func (c *comparison) displacesRecord(rival, equal *candidate, about wordSet) bool {
	theirs, ours := rival.words&about, equal.words&about
	key, other := rival.key(), equal.key()
	sameKey := slices.EqualFunc(key, other, func(a, b token) bool { return a.stem == b.stem })
	if !sameKey && (c.wordsIn(key)&about == 0 || c.wordsIn(other)&about != 0) {
		return false
	}
	return c.weight(theirs&^ours) > 2*c.weight(ours&^theirs)
}

// sameVerb reports whether two figures follow forms of one word, as in "A costs $1 and B costs $2".
func sameVerb(a, b *mention) bool {
	return a.at > 0 && b.at > 0 && a.in.tokens[a.at-1].stem == b.in.tokens[b.at-1].stem
}

// opens reports whether no content word stands between a token and the figure.
func opens(m *mention, from int) bool {
	return !slices.ContainsFunc(m.in.tokens[from:m.at], func(t token) bool { return t.content })
}
