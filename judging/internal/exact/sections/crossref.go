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
	for _, ref := range Find(claim) {
		lead := leadWords(claim, ref.Start)
		if lead == nil {
			continue
		}
		var rivals []ground.Finding
		copied := false
		for _, passage := range cited {
			for _, theirs := range Find(passage.Text) {
				if !slices.Equal(leadWords(passage.Text, theirs.Start), lead) {
					continue
				}
				a, b := parse(ref.ID), parse(theirs.ID)
				shared := min(len(a), len(b))
				copied = copied || slices.Equal(a[:shared], b[:shared])
				rivals = append(rivals, ground.Finding{
					Kind: ground.WrongSection, Claim: claim[ref.Start:ref.End], Source: passage.Text[theirs.Start:theirs.End], N: passage.N,
				})
			}
		}
		if !copied && len(rivals) > 0 {
			findings = append(findings, rivals[0])
		}
	}
	return findings
}

// leadWords returns the words just before an offset, or nil if there are too few.
func leadWords(text string, end int) []string {
	const reach = 120
	words := strings.Fields(strings.ToLower(text[max(end-reach, 0):end]))
	if len(words) < sameWording {
		return nil
	}
	return words[len(words)-sameWording:]
}
