package numbers

import (
	"math"
	"slices"
	"strings"

	"plumbline/judging/internal/figures"
	"plumbline/judging/internal/words"
)

// excused reports whether f may be honest although the source does not give it for this thing.
func (c *comparison) excused(f *mention, rival *candidate, all *field) bool {
	return all.rounded || denied(f, rival) || c.claim.has(examples) && c.claim.has(suppositions) ||
		bounds(f, rival, all.rivals) || c.usersOwn(f, rival) || c.derived(f, rival, all)
}

var (
	examples     = words.Set("example instance say suppose imagine")
	suppositions = words.Set("if would suppose imagine")
	contrasts    = words.Set("rather instead unlike")
	limits       = words.Set("than exceed exceeds exceeding")
	floors       = words.Set("over above more greater longer larger higher least exceeds exceeded exceeding upwards beyond")
	ceilings     = words.Set("under below less fewer shorter smaller lower most within up")
	thresholds   = words.Set("maximum minimum limit must")
)

func negated(m *mention) bool {
	from, _ := m.clause()
	return slices.ContainsFunc(m.in.tokens[from:m.at], func(t token) bool { return t.negation })
}

// denied reports whether the claim mentions f only to reject it.
func denied(f *mention, rival *candidate) bool {
	if f.near(contrasts, -3, -1) || f.word(-1) == "not" {
		return true
	}
	return negated(f) && !f.near(limits, -2, -1) && (rival == nil || !negated(rival.mention))
}

// direction is 1 for "more than 20", -1 for "under 20" and otherwise 0.
func direction(m *mention) int {
	at, sign := -1, 1
	if w := m.word(at); w == "than" || w == "to" || w == "of" {
		at--
	}
	if w := m.word(at - 1); w == "no" || w == "not" {
		sign = -1
	}
	switch {
	case floors[m.word(at)], strings.HasPrefix(m.in.text[m.End:], "+"), m.word(1) == "or" && floors[m.word(2)]:
		return sign
	case ceilings[m.word(at)], m.word(1) == "or" && ceilings[m.word(2)]:
		return -sign
	}
	return 0
}

// bounds reports whether f is a true bound on what the source gives. A limit
// that the source sets is a rule, though, and another limit is another rule.
func bounds(f *mention, rival *candidate, rivals []candidate) bool {
	sign := direction(f)
	if sign == 0 || rival == nil || f.word(-1) == "within" || f.word(-2) == "up" {
		return false
	}
	return slices.ContainsFunc(rivals, func(r candidate) bool {
		value, ok := r.In(f.Figure)
		if f.Kind >= figures.Date {
			value, ok = r.Value, true
		}
		if own := direction(r.mention); own != 0 && (own != sign || r.word(-1) != "over" && r.word(-1) != "than" || r.in.has(thresholds) || f.Kind != figures.Number) {
			return false
		}
		return ok && r.score >= rival.score/2 && (value-f.Value)*float64(sign) > 0
	})
}

// rounds reports whether f is m rounded: marked as such, converted, or short of its last digits.
func rounds(f, m *mention) bool {
	const slack, marked, large = 0.03, 0.1, 1000
	value, ok := m.In(f.Figure)
	switch {
	case f.Unit == "°C" && (m.Unit == "°F" || m.Unit == "degree"):
		return math.Abs((m.Value-32)/1.8-f.Value) <= max(1, slack*f.Value)
	case f.Unit == "°F" && (m.Unit == "°C" || m.Unit == "degree"):
		return math.Abs(m.Value*1.8+32-f.Value) <= max(1, slack*f.Value)
	case !ok:
		return false
	case f.Approximate:
		return f.Rounds(m.Figure) || math.Abs(value-f.Value) <= marked*math.Abs(value) && !m.Approximate
	}
	return f.Rounds(m.Figure) && (f.Unit != m.Unit && f.Kind == m.Kind ||
		math.Abs(value-f.Value) <= slack*math.Abs(value) && (value >= large && f.Kind != figures.Money || value != math.Trunc(value) || strings.HasSuffix(f.Text, "illion")))
}

var (
	selves        = words.Set("i my we our me mine")
	hearsay       = words.Set("heard told read thought think believe understand said says assume right correct true confirm")
	askers        = words.Set("is are do does can could will would may should am was why how what when where")
	circumstances = words.Set("your since because as if after at for with given only already been")
	rules         = words.Set("limit allowance maximum minimum cap deadline policy")
	elapsed       = words.Set("ago old late overdue")
	verdicts      = words.Set(`exceeds exceed over under below above beyond outside inside past qualifies qualify eligible meets
		short enough too still so therefore falls fits`)
)

// usersOwn reports whether f is the user's own circumstance, rather than a rule that the user suggested.
func (c *comparison) usersOwn(f *mention, rival *candidate) bool {
	for _, m := range c.asked() {
		if !f.Equal(m.Figure) && !sameValue(f, m) {
			continue
		}
		if rival == nil || c.states(rival.mention) || f.near(elapsed, 1, 1) || f.word(-1) == "your" {
			return true
		}
		if instance(f) && direction(rival.mention) != 0 {
			return true
		}
		if f.word(-1) != "" && f.word(-1) == rival.word(-1) && c.share(rival.words, c.about(f)) >= most {
			continue // it takes the rule's place
		}
		from, _ := m.clause()
		before := sentence{tokens: m.in.tokens[from:m.at]}
		told := before.has(selves) && !m.in.has(hearsay) && !askers[m.in.tokens[from].text]
		if told && !c.claim.has(rules) && c.share(rival.words, c.about(f)) < 1 || f.near(circumstances, -3, -1) && !f.near(askers, -1, -1) || c.claim.has(verdicts) {
			return true
		}
	}
	return false
}

var articles = words.Set("a an")

// instance reports whether f describes one case: "a $60 order", "an order of $60".
func instance(f *mention) bool {
	return direction(f) == 0 && !f.in.has(rules) && (f.near(articles, -1, -1) || f.word(-1) == "of" && f.near(articles, -3, -3))
}

// asked returns the last figures in the user's words.
func (c *comparison) asked() []*mention {
	if c.question == "" {
		return nil
	}
	all := sourceKey{text: c.question}.cached().mentions
	return all[max(0, len(all)-maxFigures):]
}
