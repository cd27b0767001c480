package sections

import (
	"slices"
	"strings"

	"plumbline/ground"
	"plumbline/judging/internal/words/pattern"
)

// Use is a section that a sentence names, with what the sources show of it.
type Use struct {
	Reference
	// RuledOut is set after "not" or "rather than"; Echoed, where the sentence only repeats the user's reference.
	RuledOut, Echoed bool
	// External is set if the sentence gives it to a law that is not among the sources.
	External bool
	// Found and Missing are both false if the sources show too little of the document.
	Found, Missing bool
}

var (
	ruledOut  = pattern.MustCompile(`(?i)\b(?:not(?: in| under)?|rather than(?: in)?|instead of)$`)
	described = pattern.MustCompile(`^\**,? (?:which|that|where|and it)\b`)
)

// Uses returns the sections that a sentence names, in order.
func Uses(sentence string, all []ground.Passage) []Use {
	found := denials(sentence, mentions(sentence))
	if len(found) == 0 {
		return nil
	}
	r := resolver{claim: sentence, all: all, docs: group(nil, all)}
	var uses []Use
	for _, m := range found {
		docs, ours := r.candidates(m)
		lead := before(sentence, m.Start)
		for _, ref := range m.refs {
			id := parse(ref.ID)
			uses = append(uses, Use{
				Reference: ref,
				RuledOut:  ruledOut.MatchString(lead),
				Echoed:    supposed.MatchString(lead) && !described.MatchString(after(sentence, m.End)),
				External:  !ours && statute.MatchString(m.owner),
				Found:     slices.ContainsFunc(docs, func(d *document) bool { return d.lists(id) || d.whole && !d.lacks(id) }),
				Missing:   !slices.ContainsFunc(docs, func(d *document) bool { return !d.lacks(id) }),
			})
		}
	}
	return uses
}

// Text returns what the sources hold of a section, its subsections included.
func Text(id string, all []ground.Passage) string {
	ref := parse(id)
	var texts []string
	for _, d := range group(nil, all) {
		for _, p := range d.parts {
			if len(ref) > 0 && p.is(ref) {
				texts = append(texts, p.text)
			}
		}
	}
	return strings.Join(texts, "\n")
}

// Within reports whether the section id is outer, or lies inside it.
func Within(id, outer string) bool { return parse(id).within(parse(outer)) }
