package judging

import (
	"plumbline/ground"
	"plumbline/judging/internal/exact/quotes"
	"plumbline/judging/internal/exact/sections"
)

// NamedSection is a section that a sentence names, with what the sources show of it.
type NamedSection struct {
	// ID is the bare identifier: "9.4", "9(b)", "N".
	ID string
	// Denied: "there is no §12.3". RuledOut: "in §9.4, not §12.3". Echoed: "you asked about §12.3".
	Denied, RuledOut, Echoed bool
	// External is set for a section of a law that is not among the sources.
	External bool
	// Found and Missing are both false if the sources show too little of the document.
	Found, Missing bool
}

// Within reports whether s is the section with this bare identifier, or lies inside it.
func (s NamedSection) Within(id string) bool { return sections.Within(s.ID, id) }

// NamedSections returns the sections that a sentence names, in order.
func NamedSections(sentence string, sources []ground.Passage) []NamedSection {
	var named []NamedSection
	for _, use := range sections.Uses(sentence, sources) {
		named = append(named, NamedSection{
			ID: use.ID, Denied: use.Denied, RuledOut: use.RuledOut, Echoed: use.Echoed,
			External: use.External, Found: use.Found, Missing: use.Missing,
		})
	}
	return named
}

// SectionText returns what the sources hold of the section with this bare identifier.
func SectionText(id string, sources []ground.Passage) string { return sections.Text(id, sources) }

// Quoted returns where text stands between quotation marks, the marks left out.
func Quoted(text string) []ground.Span { return quotes.Find(text) }

// InventedQuotations returns what a sentence gives as a source's words, and no source holds.
func InventedQuotations(sentence string, sources []ground.Passage) []string {
	if len(sources) == 0 {
		sources = []ground.Passage{{}}
	}
	var invented []string
	for _, finding := range quotes.Check("", sentence, sources) {
		invented = append(invented, finding.Claim)
	}
	return invented
}
