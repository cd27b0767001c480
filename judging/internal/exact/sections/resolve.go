package sections

import (
	"slices"
	"strings"
	"sync"

	"plumbline/ground"
	"plumbline/judging/internal/exact/quotes"
	"plumbline/judging/internal/words/pattern"
)

// Resolution is what the sections that a claim names come to.
type Resolution struct {
	// Cited holds the sources that the sections cite and the markers do not.
	Cited    []ground.Passage
	Findings []ground.Finding
	// Unseen is set if a section exists, or may, but its text is in no source.
	Unseen bool
	// Denial is set if all that the claim says is that a section does not exist, and no source has it.
	Denial bool
	// Statement is the claim for a judge, without a frame such as "Per §9.4,".
	Statement string
	// Named is set if the claim names any section.
	Named bool
}

// These bound what is resolved in one claim: runs of references, and references in all. The judge reads the rest.
const maxMentions, maxReferences = 16, 64

func bounded(all []mention) (kept []mention) {
	room := maxReferences
	for _, m := range all[:min(len(all), maxMentions)] {
		if room > 0 {
			m.refs, m.ranges = m.refs[:min(len(m.refs), room)], m.ranges[:min(len(m.ranges), room)]
			kept, room = append(kept, m), room-len(m.refs)
		}
	}
	return kept
}

var statute = pattern.MustCompile(`(?i:\b(?:act|code|law|statute|regulations?|directive|constitution|convention|treaty|rules|stat|ann|et seq)\b)|[A-Z]{3}|\.[A-Z]\.`)

type resolver struct {
	Resolution
	claim       string
	marked, all []ground.Passage
	docs        []*document
	mentions    []mention
	quoted      []ground.Span
	// contradicted is set if a section that the claim denies exists.
	contradicted bool
}

// Resolve checks the sections that a claim names. The claim's markers cite
// marked, which may be empty; all holds every source of the answer.
func Resolve(claim string, marked, all []ground.Passage) Resolution {
	found := mentions(claim)
	if len(found) == 0 {
		return Resolution{Statement: claim}
	}
	r := resolver{claim: claim, marked: marked, all: all, docs: group(marked, all), quoted: quotes.Find(claim)}
	r.Named = true
	r.mentions = denials(claim, bounded(found))
	var attributions []mention
	for _, m := range r.mentions {
		if !r.quotes(m) && r.resolve(m) {
			attributions = append(attributions, m)
		}
	}
	r.Statement = unframe(claim, attributions)
	statement := r.Statement
	copied := sync.OnceValue(func() []quotes.Quotation { return asQuotation(statement) })
	for _, m := range attributions {
		r.place(m, copied)
	}
	denies := slices.ContainsFunc(r.mentions, func(m mention) bool { return m.refs[0].Denied })
	if denies && !r.contradicted && len(r.Findings) == 0 && onlyDenies(claim, r.mentions, r.docs) {
		return Resolution{Denial: true, Statement: claim, Named: true}
	}
	return r.Resolution
}

// quotes reports whether the mention stands within a quotation, with which it is checked.
func (r *resolver) quotes(m mention) bool {
	return slices.ContainsFunc(r.quoted, func(q ground.Span) bool {
		return q.Start <= m.Start && m.End <= q.End && q.End-q.Start > m.End-m.Start+1
	})
}

// copied reports whether the mention is the source's wording, as "this Section 16" is.
func (r *resolver) copied(m mention) bool {
	return r.quotes(m) || lastWord(before(r.claim, m.Start)) == "this"
}

func (r *resolver) where(keep func(*document) bool) []*document {
	return slices.DeleteFunc(slices.Clone(r.docs), func(d *document) bool { return !keep(d) })
}

// candidates returns the documents that a mention may mean, and false if it gives another's name.
func (r *resolver) candidates(m mention) ([]*document, bool) {
	owners := r.where(func(d *document) bool { return d.answersTo(m.owner) })
	if len(owners) == 0 && m.owner != "" {
		return r.where(func(*document) bool { return len(r.marked) == 0 && !statute.MatchString(m.owner) }), false
	}
	meant := slices.DeleteFunc(slices.Clone(owners), func(d *document) bool { return !d.marked && !d.namedIn(r.claim) })
	// A marker on an unnumbered page does not make the section that page's.
	numbered := func(d *document) bool { return !d.whole || len(d.outline) > 0 }
	if slices.ContainsFunc(meant, numbered) {
		return meant, true
	}
	return owners, true
}

// resolve looks up a mention's sections, and reports whether the claim is attributed to them.
func (r *resolver) resolve(m mention) bool {
	docs, ours := r.candidates(m)
	lead := before(r.claim, m.Start)
	if supposed.MatchString(lead) && !m.refs[0].Denied {
		return false
	}
	attributed := ours && !isAside(lead, after(r.claim, m.End))
	for _, ref := range m.refs {
		id := parse(ref.ID)
		lacking := len(docs) > 0 && !slices.ContainsFunc(docs, func(d *document) bool { return !d.lacks(id) })
		switch {
		case ref.Denied:
			attributed = false
			if slices.ContainsFunc(docs, func(d *document) bool { return d.lists(id) }) {
				r.contradicted = true
				r.Unseen = !r.cite(docs, id) || r.Unseen
			}
		case !lacking && r.cite(docs, id):
		case !ours:
		case r.mentioned(ref):
			// A number that is none of the document's own belongs to the statement.
			attributed, r.Unseen = attributed && !lacking && len(id[0]) < 3, true
		case lacking:
			r.report(ground.Finding{Kind: ground.UnknownSection, Claim: "§" + ref.ID, Source: fullest(docs).extent(id), N: r.all[fullest(docs).parts[0].source].N})
		default:
			r.Unseen = true
		}
	}
	for _, d := range docs {
		for _, p := range d.parts {
			if !m.refs[0].Denied && slices.ContainsFunc(m.ranges, p.path.between) {
				r.add(p)
			}
		}
	}
	return attributed
}

func fullest(docs []*document) *document {
	return slices.MaxFunc(docs, func(a, b *document) int { return min(len(a.outline), 1) - min(len(b.outline), 1) })
}

func (r *resolver) mentioned(ref Reference) bool {
	return slices.ContainsFunc(r.docs, func(d *document) bool {
		return slices.ContainsFunc(d.parts, func(p part) bool { return p.mentions(ref) })
	})
}

// cite adds the sources that hold a section's text, and reports whether there are any.
func (r *resolver) cite(docs []*document, id path) (seen bool) {
	for _, d := range docs {
		if d.lacks(id) {
			continue
		}
		for _, p := range d.partsOf(id) {
			seen = true
			r.add(p)
		}
	}
	return seen
}

func (r *resolver) add(p part) {
	if passage := r.all[p.source]; !has(r.marked, passage) && !has(r.Cited, passage) {
		r.Cited = append(r.Cited, passage)
	}
}

func (r *resolver) report(finding ground.Finding) {
	if !slices.ContainsFunc(r.Findings, func(f ground.Finding) bool { return f.Claim == finding.Claim }) {
		r.Findings = append(r.Findings, finding)
	}
}

// place reports a mention whose clause stands in another section.
func (r *resolver) place(m mention, copied func() []quotes.Quotation) {
	docs, _ := r.candidates(m)
	var named strings.Builder
	others := make([]part, 0, len(r.all))
	for _, d := range docs {
		for _, p := range d.parts {
			// Text whose section is not known may be the named one.
			if m.covers(p) || p.id == "" && !d.whole {
				named.WriteString(p.heading + "\n" + p.text + "\n")
			} else if p.id != "" {
				others = append(others, p)
			}
		}
	}
	if len(others) == 0 {
		return
	}
	clause := clauseOf(r.claim, r.quoted, m)
	c := contentOf(clause, copied)
	holders := c.elsewhere(named.String(), others)
	excuses := func(p part) bool {
		p.text = c.surroundings(p.text)
		return slices.ContainsFunc(m.refs, p.mentions) || slices.ContainsFunc(r.mentions, func(other mention) bool {
			return other.covers(p) && strings.Contains(clause, r.claim[other.Start:other.End]) && !r.copied(other)
		})
	}
	if len(holders) == 0 || slices.ContainsFunc(holders, excuses) {
		return
	}
	holder := holders[max(0, slices.IndexFunc(holders, func(p part) bool { return has(r.marked, r.all[p.source]) }))]
	evidence, _ := c.sentence(holder.text)
	r.report(ground.Finding{Kind: ground.WrongSection, Claim: "§" + m.refs[0].ID, Source: "§" + holder.id, Evidence: evidence, N: r.all[holder.source].N})
}

// covers reports whether p is, holds or lies in one of the mention's sections.
func (m mention) covers(p part) bool {
	return slices.ContainsFunc(m.ranges, p.path.between) || slices.ContainsFunc(m.refs, func(ref Reference) bool {
		id := parse(ref.ID)
		return p.is(id) || p.path.related(id)
	})
}
