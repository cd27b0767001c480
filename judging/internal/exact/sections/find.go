// Package sections treats the sections that a claim names as citations.
package sections

import (
	"regexp"

	"plumbline/ground"
)

// Reference is a section that a text names.
type Reference struct {
	ground.Span
	ID     string
	Denied bool
}

// Resolution is what the sections that a claim names come to.
type Resolution struct {
	Cited          []ground.Passage
	Findings       []ground.Finding
	Unseen, Denial bool
	Statement      string
}

var reference = regexp.MustCompile(`(?:§ ?|Section )(\d+(?:\.\d+)*)`)

// Find returns the references of text.
func Find(text string) []Reference {
	var found []Reference
	for _, at := range reference.FindAllStringSubmatchIndex(text, -1) {
		found = append(found, Reference{Span: ground.Span{Start: at[0], End: at[1]}, ID: text[at[2]:at[3]]})
	}
	return found
}

// Resolve returns the passages that the claim's sections cite.
func Resolve(claim string, marked, all []ground.Passage) Resolution {
	result := Resolution{Statement: claim}
	for _, ref := range Find(claim) {
		for _, passage := range all {
			if len(marked) == 0 && passage.Section == "§"+ref.ID {
				result.Cited = append(result.Cited, passage)
			}
		}
	}
	return result
}
