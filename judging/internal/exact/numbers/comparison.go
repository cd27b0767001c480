package numbers

import (
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"plumbline/ground"
	"plumbline/judging/internal/figures"
	"plumbline/judging/internal/words"
)

// wordSet is a set of the claim's content words, a bit for each of the first 64.
type wordSet uint64

func (w wordSet) size() int { return bits.OnesCount64(uint64(w)) }

// cited is a source, with the claim's words that each of its units holds.
type cited struct {
	*source
	n       int
	held    []wordSet
	heading wordSet
}

// comparison is one claim against its sources.
type comparison struct {
	question string
	claim    *sentence
	cited    []cited
	stems    []string
	// shapes narrows down which stems a word can be.
	shapes [32]wordSet
	// spread is the number of units in which each stem stands.
	spread [64]int
	// field is that of the figure being examined.
	field field
}

func sourcesOf(passages []ground.Passage) []cited {
	sources := make([]cited, len(passages))
	for i := range passages {
		sources[i] = cited{source: sourceOf(&passages[i]), n: passages[i].N}
	}
	return sources
}

// spare holds comparisons whose memory can serve the next claim.
var spare = sync.Pool{New: func() any { return &comparison{claim: new(sentence)} }}

// compare returns a comparison that the caller gives back to spare.
func compare(question, text string, found []figures.Figure, sources []cited) *comparison {
	c := spare.Get().(*comparison)
	claim := c.claim
	claim.read(text, found)
	c.question, c.cited, c.stems, c.shapes = question, sources, c.stems[:0], [32]wordSet{}
	for i := range claim.tokens {
		if t := &claim.tokens[i]; t.content && len(c.stems) < 64 && c.bitOf(t.stem) == 0 {
			c.shapes[shapeOf(t.stem)] |= 1 << len(c.stems)
			c.stems = append(c.stems, t.stem)
		}
	}
	clear(c.spread[:])
	for i := range sources {
		s := &sources[i]
		s.held = make([]wordSet, s.count)
		for bit, stem := range c.stems {
			units := s.units[stem]
			c.spread[bit] += len(units)
			for _, unit := range units {
				s.held[unit] |= 1 << bit
			}
		}
		for _, label := range s.labels {
			s.heading |= c.bitOf(label)
		}
	}
	return c
}

func (c *comparison) count() (units int) {
	for _, s := range c.cited {
		units += s.count
	}
	return units
}

func (c *comparison) wordsIn(tokens []token) (set wordSet) {
	for i := range tokens {
		set |= c.bitOf(tokens[i].stem)
	}
	return set
}

func shapeOf(stem string) int { return (int(stem[0]) + 7*len(stem)) % 32 }

// bitOf returns the empty set for a stem that is not the claim's.
func (c *comparison) bitOf(stem string) wordSet {
	for set := c.shapes[shapeOf(stem)]; set != 0; set &= set - 1 {
		if bit := bits.TrailingZeros64(uint64(set)); c.stems[bit] == stem {
			return 1 << bit
		}
	}
	return 0
}

// about returns the claim's words that say what f is a figure of.
func (c *comparison) about(f *mention) wordSet {
	from, to := f.zone()
	set := c.wordsIn(c.claim.tokens[from:to])
	if f.field() { // a row is named by what stands before its figures
		first, _ := c.claim.mentions[0].clause()
		set |= c.wordsIn(c.claim.tokens[:first])
	}
	for _, other := range c.claim.mentions {
		if other.at == f.at || other.Kind == f.Kind && f.Kind != figures.Number {
			set &^= c.wordsIn(c.claim.tokens[other.at : other.at+1])
		}
	}
	return set
}

// weight is greater for words that fewer units hold.
func (c *comparison) weight(set wordSet) (sum float64) {
	for ; set != 0; set &= set - 1 {
		sum += 1 / math.Sqrt(float64(max(1, c.spread[bits.TrailingZeros64(uint64(set))])))
	}
	return sum
}

func (*comparison) share(held, of wordSet) float64 {
	return float64((held & of).size()) / float64(max(1, of.size()))
}

// states reports whether the claim gives the figure too.
func (c *comparison) states(m *mention) bool {
	return slices.ContainsFunc(c.claim.mentions, func(f mention) bool { return f.Kind == m.Kind && f.Equal(m.Figure) })
}

// loose reports whether f's number stands in a source as something other than a figure.
func (c *comparison) loose(f *mention) bool {
	return slices.ContainsFunc(c.cited, func(s cited) bool { return s.loose[c.claim.tokens[f.at].stem] })
}

// candidate is a source's figure that a claim's figure may stand for.
type candidate struct {
	*mention
	from  *cited
	words wordSet
	score float64
	frame frame
}

// field is what the sources offer for one figure.
type field struct {
	// equal and rivals hold the figures that agree and disagree, best placed first.
	equal, rivals []candidate
	// copied is the disagreeing figure whose words the claim repeats furthest.
	copied *candidate
	// equalFrame is the furthest that it repeats those of one that agrees.
	equalFrame int
	// coarser is set if a date agrees but gives fewer parts.
	coarser bool
	// reworded is set if the value is there in a form that may mean the same: "aged 30" for "30 years".
	reworded bool
	rounded  bool
}

// tied reports whether the claim's words fit the rivals of several units equally well.
func (all *field) tied() bool {
	return slices.ContainsFunc(all.rivals, func(r candidate) bool {
		best := all.rivals[0]
		return r.score == best.score && (r.from != best.from || r.in.unit != best.in.unit)
	})
}

// shortlist is how many figures of each sort are looked at closely.
const shortlist = 24

func (c *comparison) candidates(f *mention) *field {
	all, about := &c.field, c.about(f)
	*all = field{equal: all.equal[:0], rivals: all.rivals[:0], equalFrame: -1}
	for i := range c.cited {
		s := &c.cited[i]
		var each candidate
		for _, m := range s.mentions {
			if held := s.held[m.in.unit] | s.heading; held != each.words {
				each.words, each.score = held, c.weight(held&about)
			}
			each.mention, each.from = m, s
			// Among thousands of records, most are no better placed than those already listed.
			outranked := len(all.rivals) == shortlist && each.score <= all.rivals[shortlist-1].score
			if !outranked || !m.field() || f.Equal(m.Figure) {
				all.consider(f, each)
			}
		}
	}
	return all
}

func (all *field) consider(f *mention, each candidate) {
	if f.Equal(each.Figure) {
		all.equalFrame = max(all.equalFrame, frameOf(f, each.mention).length)
		if f.Kind == figures.Date && each.Kind == figures.Date && precision(each.mention) < precision(f) {
			all.coarser = true
		} else {
			all.equal = ranked(all.equal, each)
		}
		return
	}
	if each.score > 0 {
		if each.frame = frameOf(f, each.mention); each.frame.closed && (all.copied == nil || each.frame.length > all.copied.frame.length) {
			copied := each
			all.copied = &copied
		}
	}
	if each.field() && identifiers[each.word(-1)] && (f.Unit != "" || isPlural(f.Noun)) {
		return
	}
	bare := f.Kind != each.Kind && (f.Kind == figures.Number || each.Kind == figures.Number)
	if bare && sameValue(f, each.mention) {
		all.reworded = true
	}
	if f.Comparable(each.Figure) || (each.score > 0 || !each.field()) && mayMeasureAlike(f, each.mention) {
		all.rounded = all.rounded || rounds(f, each.mention)
		all.rivals = ranked(all.rivals, each)
	}
}

var (
	ages   = words.Set("age aged old older younger")
	people = words.Set("people employees staff workers members residents inhabitants")
)

// mayMeasureAlike reports whether two figures worded differently can be of one
// thing: an amount and a record's bare field, two head counts, or two ages.
func mayMeasureAlike(f, m *mention) bool {
	const large = 100
	switch {
	case max(f.Kind, m.Kind) >= figures.Date, min(f.Kind, m.Kind) != figures.Number, f.Ordinal || m.Ordinal:
		return false
	case f.Kind == m.Kind:
		return min(f.Value, m.Value) >= large && people[f.Noun] && people[m.Noun] && (f.Noun == "people" || m.Noun == "people")
	case m.Kind == figures.Number && m.field():
		return m.Noun == ""
	}
	return (f.Unit == "year" || m.Unit == "year") && f.near(ages, -3, 3) && m.near(ages, -3, 3)
}

func ranked(list []candidate, each candidate) []candidate {
	at := len(list)
	for at > 0 && list[at-1].score < each.score {
		at--
	}
	if at == shortlist {
		return list
	}
	return slices.Insert(list[:min(len(list), shortlist-1)], at, each)
}

// likeliest returns the rival that the claim's words point to.
func (c *comparison) likeliest(f *mention, rivals []candidate) *candidate {
	about, best, top := c.about(f), 0, math.Inf(-1)
	for i, r := range rivals {
		rivals[i].frame = frameOf(f, r.mention)
		score := r.score + c.weight(c.own(r.mention)&about) + float64(rivals[i].frame.length)/10
		if sameValue(f, r.mention) || f.near(ages, -3, 3) && r.near(ages, -3, 3) {
			score++
		}
		if r.Bound == f.Bound && r.Unit == f.Unit {
			score += 0.05
		}
		if c.states(r.mention) {
			score /= 2
		}
		if score > top {
			best, top = i, score
		}
	}
	return &rivals[best]
}

// own returns the claim's words that the source says of m and not of its neighbours.
func (c *comparison) own(m *mention) wordSet {
	from, to := m.zone()
	if m.field() {
		return c.wordsIn(m.key())
	}
	return c.wordsIn(m.in.tokens[from:to])
}

// precision counts the parts of a date, the day above the month above the year.
func precision(date *mention) int {
	switch n := int(date.Value); {
	case n%100 > 0:
		return 2
	case n%10000 > 0:
		return 1
	}
	return 0
}

func sameValue(a, b *mention) bool {
	if a.Kind >= figures.Date || b.Kind >= figures.Date {
		return a.in.tokens[a.at].stem == b.in.tokens[b.at].stem
	}
	return a.Value == b.Value
}

func isPlural(noun string) bool { return strings.HasSuffix(noun, "s") }

func inDigits(m *mention) bool { return strings.ContainsAny(m.Text, "0123456789") }

// digits returns what no way of writing a number changes: its digits, less outer zeros.
func digits(text string) string {
	return strings.Trim(strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text), "0")
}
