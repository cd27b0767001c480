package numbers

import (
	"math"
	"slices"

	"plumbline/judging/internal/figures"
	"plumbline/judging/internal/words"
)

var (
	totals = words.Set("total totals totaling totalling totaled totalled combined together altogether sum overall both first average averages")
	gaps   = words.Set(`more less fewer difference extra additional save saves saving savings cheaper faster slower sooner quicker short longer shorter higher lower increase
		increased increases decrease decreased rose fell grew dropped up down remaining remain remains left later earlier after before gap plus including`)
	yearly  = words.Set("year yearly annual annually")
	monthly = words.Set("month monthly")
)

// operands are the values, in a figure's unit, that it may be computed from.
type operands struct {
	// terms are the source's; given are the user's, and the claim's other figures.
	terms, given []float64
	// factors are quantities to multiply by, and rates are percentages as fractions.
	factors, rates []float64
}

// maxTerms bounds the search for sums, and with it the chance of one by accident.
const maxTerms = 8

func (c *comparison) operands(f *mention, rivals []candidate) (o operands) {
	for _, r := range rivals[:min(len(rivals), maxTerms)] {
		if value, ok := r.In(f.Figure); ok {
			o.terms = append(o.terms, value)
		}
	}
	given := slices.Clone(c.asked())
	for i := range c.claim.mentions {
		given = append(given, &c.claim.mentions[i])
	}
	for _, m := range given[max(0, len(given)-2*maxTerms):] {
		if m.Kind >= figures.Date || m.Kind == f.Kind && m.Equal(f.Figure) {
			continue
		}
		if value, ok := m.In(f.Figure); ok && m.Kind == f.Kind {
			o.given = append(o.given, value)
		}
		if m.Kind != f.Kind || f.Kind == figures.Number {
			o.factors = append(o.factors, m.Value)
		}
	}
	c.addRates(f, &o, rivals == nil)
	return o
}

// addRates adds the sources' percentages and the periods that the claim implies.
func (c *comparison) addRates(f *mention, o *operands, terms bool) {
	for _, s := range c.cited {
		for _, m := range s.mentions {
			if m.Kind == figures.Percent && len(o.rates) < maxTerms {
				o.rates = append(o.rates, m.Value/100)
			}
			if value, ok := m.In(f.Figure); terms && ok && len(o.terms) < maxTerms {
				o.terms = append(o.terms, value)
			}
		}
	}
	if c.claim.has(yearly) || c.claim.has(monthly) {
		o.factors = append(o.factors, 12)
	}
	if c.claim.has(multiples) {
		o.factors = append(o.factors, 2, 3)
	}
}

var multiples = words.Set("twice double doubled doubles both triple couple pair")

// derived reports whether f may be the result of honest arithmetic.
func (c *comparison) derived(f *mention, rival *candidate, all *field) bool {
	if f.Kind >= figures.Date {
		return c.shifted(f)
	}
	summed := c.cues(totals, rival) || c.claim.has(totals) && all.tied()
	if summed && (len(all.rivals) > maxTerms || rival != nil && rival.field()) {
		return true // too many terms to try
	}
	if c.multiplies(f) || f.Kind == figures.Duration && c.betweenDates(f) || f.Kind == figures.Percent && c.proportion(f) {
		return true
	}
	return c.computed(f, c.operands(f, all.rivals), summed || c.cues(gaps, rival) || c.joins(f, all.rivals))
}

// multiplies reports whether f is the quantity in a worked example: "three months cost $45", at $15 each.
func (c *comparison) multiplies(f *mention) bool {
	if f.Value <= 1 || f.Kind == figures.Money || f.Kind == figures.Percent {
		return false
	}
	return slices.ContainsFunc(c.claim.mentions, func(product mention) bool {
		return product.Kind == figures.Money &&
			slices.ContainsFunc(c.everywhere(figures.Money, 2*maxTerms), func(each *mention) bool {
				return each.in != c.claim && near(&product, each.Value*f.Value)
			})
	})
}

// cues reports whether the claim has a word of arithmetic that it did not take from the rival's sentence.
func (c *comparison) cues(set map[string]bool, rival *candidate) bool {
	return slices.ContainsFunc(c.claim.tokens, func(t token) bool {
		return set[t.text] && (rival == nil || !slices.ContainsFunc(rival.in.tokens, func(own token) bool { return own.stem == t.stem }))
	})
}

// joins reports whether the claim names the things of two of the source's figures.
func (c *comparison) joins(f *mention, rivals []candidate) bool {
	about := c.about(f)
	for i, a := range rivals[:min(len(rivals), maxTerms)] {
		for _, b := range rivals[:i] {
			x, y := a.words&about, b.words&about
			if a.in == b.in {
				x, y = c.own(a.mention)&about, c.own(b.mention)&about
			}
			if x&^y != 0 && y&^x != 0 {
				return true
			}
		}
	}
	return false
}

// computed tries the arithmetic. The source's figures combine with each other only if free is set.
func (*comparison) computed(f *mention, o operands, free bool) bool {
	is := func(value float64) bool { return near(f, value) }
	results := slices.Concat(o.terms, o.given)
	bases := len(results)
	for _, x := range results[:bases] {
		for _, n := range o.factors {
			results = append(results, x*n, x/n)
		}
	}
	for _, rate := range o.rates {
		for _, x := range results[:bases] {
			if free || slices.Contains(o.given, x) {
				results = append(results, x*rate, x*(1+rate), x*(1-rate))
			}
		}
	}
	for i, x := range results {
		if i >= bases && is(x) {
			return true
		}
		for j, y := range results[:bases] {
			if i != j && (free || i >= len(o.terms) && (i < bases || len(o.factors) <= 2)) && (is(x+y) || is(math.Abs(x-y))) {
				return true
			}
		}
	}
	sum := 0.0
	for i, x := range o.terms {
		if sum += x; free && i > 0 && (is(sum) || is(sum/float64(i+1))) {
			return true
		}
	}
	return false
}

func near(f *mention, value float64) bool {
	slack := 0.0051
	if f.Approximate {
		slack = math.Abs(value) / 20
	}
	return math.Abs(f.Value-value) <= slack
}

// everywhere returns up to limit figures of a kind from the claim, the question and the sources.
func (c *comparison) everywhere(kind figures.Kind, limit int) (found []*mention) {
	take := func(m *mention) {
		if m.Kind == kind && len(found) < limit {
			found = append(found, m)
		}
	}
	for i := range c.claim.mentions {
		take(&c.claim.mentions[i])
	}
	for _, m := range c.asked() {
		take(m)
	}
	for _, s := range c.cited {
		for _, m := range s.mentions {
			take(m)
		}
	}
	return found
}

// shifted reports whether a date or time may be counted from another: the user's, or by a period in the source.
func (c *comparison) shifted(f *mention) bool {
	lengths := c.everywhere(figures.Duration, maxTerms)
	if len(lengths) > 0 && slices.ContainsFunc(c.asked(), func(m *mention) bool { return m.Kind == f.Kind && !m.Equal(f.Figure) }) {
		return true
	}
	for _, m := range c.everywhere(f.Kind, 2*maxTerms) {
		if slices.ContainsFunc(lengths, func(p *mention) bool { return p.Spans(m.Figure, f.Figure) }) {
			return true
		}
	}
	return false
}

// betweenDates reports whether a period is the time from one date or time to another.
func (c *comparison) betweenDates(f *mention) bool {
	for _, kind := range []figures.Kind{figures.Date, figures.Time} {
		points := c.everywhere(kind, 2*maxTerms)
		for i, a := range points {
			if slices.ContainsFunc(points[:i], func(b *mention) bool { return f.Spans(a.Figure, b.Figure) }) {
				return true
			}
		}
	}
	return false
}

var remainders = words.Set("remaining rest other keeps keep retains retain remainder")

// proportion reports whether a percentage is one figure's share of another, the change between them, or the rest of 100.
func (c *comparison) proportion(f *mention) bool {
	if c.claim.has(remainders) && slices.ContainsFunc(c.everywhere(figures.Percent, maxTerms), func(m *mention) bool { return near(f, 100-m.Value) }) {
		return true
	}
	for _, kind := range []figures.Kind{figures.Money, figures.Number} {
		all := c.everywhere(kind, maxTerms)
		for _, a := range all {
			for _, b := range all {
				share := 100 * a.Value / b.Value
				if a != b && a.Comparable(b.Figure) && (math.Abs(share-f.Value) < 0.5 || math.Abs(math.Abs(share-100)-f.Value) < 0.5) {
					return true
				}
			}
		}
	}
	return false
}
