package pipeline

import "plumbline/ground"

// readerResult is what a member of the public may see. It is a type of its own
// so that a field added to Result cannot reach them by default.
type readerResult struct {
	ID       string        `json:"id"`
	Action   ground.Action `json:"action"`
	Reason   ground.Reason `json:"reason"`
	Escalate bool          `json:"escalate"`
	// NotCovered keeps a moderation that could not look from reading as clean.
	NotCovered []ground.Category `json:"not_covered,omitempty"`
	Sources    []readerSource    `json:"sources"`
	Claims     []readerClaim     `json:"claims"`
}

type readerSource struct {
	N     int    `json:"n"`
	Title string `json:"title,omitempty"`
	URL   string `json:"url,omitempty"`
}

type readerClaim struct {
	Text      string           `json:"text"`
	Start     *int             `json:"start"`
	End       *int             `json:"end"`
	Verdict   ground.Verdict   `json:"verdict"`
	Citations []readerCitation `json:"citations"`
}

type readerCitation struct {
	N        int             `json:"n"`
	Relation ground.Relation `json:"relation"`
}

func forReader(result ground.Result) readerResult {
	reader := readerResult{
		ID: result.ID, Action: result.Action, Reason: result.Reason, Escalate: result.Escalate,
		Sources: []readerSource{}, Claims: []readerClaim{},
	}
	if result.Moderation != nil {
		reader.NotCovered = result.Moderation.NotCovered
	}
	cited := map[int]bool{}
	for _, claim := range result.Claims {
		if claim.Start == nil {
			continue
		}
		shown := readerClaim{claim.Text, claim.Start, claim.End, claim.Verdict, []readerCitation{}}
		for _, citation := range claim.Citations {
			if !citation.Removed {
				shown.Citations, cited[citation.N] = append(shown.Citations, readerCitation{citation.N, citation.Relation}), true
			}
		}
		reader.Claims = append(reader.Claims, shown)
	}
	for _, source := range result.Sources {
		if cited[source.N] {
			reader.Sources = append(reader.Sources, readerSource{source.N, source.Title, source.URL})
		}
	}
	return reader
}
