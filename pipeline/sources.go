package pipeline

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"plumbline/ground"
	"plumbline/internal/openai"
	"plumbline/retrieval"
)

// maxSources bounds the sources of one request.
const maxSources = 1000

// sourceObject is a source as an app sends it.
type sourceObject struct {
	Text      string `json:"text"`
	Document  string `json:"document"`
	Title     string `json:"title"`
	Version   label  `json:"version"`
	Effective label  `json:"effective"`
	// Role lets a recorded answer be checked against the sources of its result.
	Role       ground.Role       `json:"role"`
	Section    label             `json:"section"`
	Page       int               `json:"page"`
	Superseded bool              `json:"superseded"`
	Provenance ground.Provenance `json:"provenance"`
	URL        string            `json:"url"`
}

// label is a string that apps also write as a number: "version": 2026.
type label string

func (l *label) UnmarshalJSON(raw []byte) error {
	var number json.Number
	if raw[0] != '"' && json.Unmarshal(raw, &number) == nil {
		*l = label(number)
		return nil
	}
	return json.Unmarshal(raw, (*string)(l))
}

// requestSources reads the "plumbline" object of a request. It returns nil if that has no sources.
func requestSources(ours string, provenance ground.Provenance) ([]ground.Passage, error) {
	if ours == "" {
		return nil, nil
	}
	var object struct {
		Sources []json.RawMessage `json:"sources"`
	}
	if err := decode([]byte(ours), &object, openai.OurKey); err != nil {
		return nil, err
	}
	return parseSources(object.Sources, openai.OurKey+".sources", provenance)
}

func parseSources(items []json.RawMessage, param string, provenance ground.Provenance) ([]ground.Passage, error) {
	if items == nil {
		return nil, nil
	}
	if len(items) > maxSources {
		return nil, openai.Invalid("limit_exceeded", param, "%s has %d entries; the limit is %d", param, len(items), maxSources)
	}
	passages := make([]ground.Passage, len(items))
	for i, item := range items {
		var err error
		if passages[i], err = parseSource(item, fmt.Sprintf("%s[%d]", param, i)); err != nil {
			return nil, err
		}
		passages[i].N, passages[i].Provenance = i+1, cmp.Or(passages[i].Provenance, provenance)
	}
	retrieval.MarkSuperseded(passages)
	return passages, nil
}

func parseSource(item json.RawMessage, param string) (ground.Passage, error) {
	var source sourceObject
	var into any = &source
	if item[0] == '"' {
		into = &source.Text
	}
	if err := decode(item, into, param); err != nil {
		return ground.Passage{}, err
	}
	passage := ground.Passage{
		Text: source.Text, Document: source.Document, Title: source.Title, Version: string(source.Version),
		Section: string(source.Section), Superseded: source.Superseded, Provenance: source.Provenance, URL: source.URL,
		Page: max(source.Page, 0), Role: ground.Evidence, Truncated: endsTruncated(source.Text),
	}
	if source.Role == ground.Conflicting {
		passage.Role = source.Role
	}
	if source.Effective != "" {
		var err error
		if passage.Effective, err = retrieval.NormalDate(string(source.Effective)); err != nil {
			return passage, openai.Invalid("invalid_value", param+".effective", "%s.effective: %v", param, err)
		}
	}
	switch {
	case strings.TrimSpace(passage.Text) == "":
		return passage, openai.Invalid("invalid_value", param, "%s has no text", param)
	case passage.Provenance != "" && !passage.Provenance.Valid():
		return passage, openai.Invalid("invalid_value", param+".provenance", "%s.provenance must be sealed, signed, declared or external", param)
	}
	return passage, nil
}
