package sections

import (
	"slices"
	"strings"

	"plumbline/ground"
)

// sameWording is how many words before a reference make it the source's own cross-reference.
const sameWording = 4

// Redirected finds a cross-reference that the claim copies from a source with another section in it.
func Redirected(claim string, cited []ground.Passage) (findings []ground.Finding) {
	refs := references(claim)
	if len(refs) == 0 {
		return nil
	}
	theirs := make([]map[string][]Reference, len(cited))
	for i := range cited {
		theirs[i] = layoutOf(&cited[i]).crossReferences()
	}
	for _, ref := range refs[:min(len(refs), maxReferences)] {
		lead, id := leadWords(claim, ref.Start), parse(ref.ID)
		var first *ground.Finding
		copied := false
		for i, passage := range cited {
			for _, rival := range theirs[i][lead] {
				other := parse(rival.ID)
				shared := min(len(id), len(other))
				copied = copied || slices.Equal(id[:shared], other[:shared])
				if first == nil {
					first = &ground.Finding{Kind: ground.WrongSection, Claim: claim[ref.Start:ref.End], Source: passage.Text[rival.Start:rival.End], N: passage.N}
				}
			}
		}
		if !copied && first != nil {
			findings = append(findings, *first)
		}
	}
	return findings
}

// references is Find without the costly search for denials.
func references(text string) (refs []Reference) {
	for _, m := range mentions(text) {
		refs = append(refs, m.refs...)
	}
	return refs
}

func byLead(text string) map[string][]Reference {
	refs := map[string][]Reference{}
	for _, ref := range references(text) {
		if lead := leadWords(text, ref.Start); lead != "" {
			refs[lead] = append(refs[lead], ref)
		}
	}
	return refs
}

// leadWords returns the words just before an offset, or "" if there are too few.
func leadWords(text string, end int) string {
	const reach = 120
	words := strings.Fields(strings.ToLower(text[max(end-reach, 0):end]))
	if len(words) < sameWording {
		return ""
	}
	return strings.Join(words[len(words)-sameWording:], " ")
}
