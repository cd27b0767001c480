package retrieval

import (
	"time"

	"plumbline/ground"
	"plumbline/retrieval/internal/edition"
)

// NormalDate writes a date as YYYY-MM-DD, or as YYYY-MM or YYYY if it says no
// more. It reads ISO 8601, English month names, and numbers whose order is
// beyond doubt: 03/04/2026 is an error. Blank text gives "".
func NormalDate(text string) (string, error) { return edition.NormalDate(text) }

// MarkSuperseded marks, in place, the passages of which a newer version is in
// force among the others: one with the same Document or, lacking that, Title,
// a provenance at least as trusted, and a later Effective or else a higher
// Version. It never clears a mark, nor marks a version that is yet to take effect.
func MarkSuperseded(passages []ground.Passage) {
	var docs []edition.Document
	var named []*ground.Passage
	for i := range passages {
		p := &passages[i]
		id := "document " + p.Document
		if p.Document == "" {
			if id = "title " + p.Title; p.Title == "" {
				continue
			}
		}
		effective, _ := NormalDate(p.Effective) // a date that cannot be read decides nothing
		named = append(named, p)
		docs = append(docs, edition.Document{Edition: edition.Edition{
			ID: id, Version: p.Version, Effective: effective, Provenance: p.Provenance, Superseded: p.Superseded,
		}})
	}
	for i, standing := range edition.Standings(docs, today()) {
		if standing == edition.Replaced {
			named[i].Superseded = true
		}
	}
}

func today() string { return time.Now().Format(time.DateOnly) }
