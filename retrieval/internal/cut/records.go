package cut

import "plumbline/retrieval/internal/document"

// cutRecords cuts each record alone. Its id stands for a section, but joins no
// outline: it says nothing of the sections that the record's text may name.
func cutRecords(records []document.Record) []Passage {
	var passages []Passage
	for _, record := range records {
		for _, p := range pack(record.Blocks) {
			passages = append(passages, Passage{SectionID: record.ID, Section: record.ID, Heading: record.Title, Text: p.text})
		}
	}
	return passages
}
