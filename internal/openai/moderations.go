package openai

import (
	"crypto/rand"

	"github.com/tidwall/gjson"

	"plumbline/ground"
)

// maxModerated bounds the texts of one request to /v1/moderations.
const maxModerated = 256

// ParseModerations returns the texts of a request to /v1/moderations. A list
// of strings is one text each; a list of parts is one text in all.
func ParseModerations(body []byte) ([]string, error) {
	if err := Validate(body); err != nil {
		return nil, err
	}
	input := gjson.GetBytes(body, "input")
	items := input.Array()
	if len(items) == 0 || len(items) > maxModerated {
		return nil, Invalid("invalid_value", "input", "input must be a string, or a list of 1 to %d", maxModerated)
	}
	if onlyText, _ := holdsOnlyText(input); onlyText && input.IsArray() {
		return []string{contentText(input, "\n")}, nil
	}
	texts := make([]string, len(items))
	for i, item := range items {
		if texts[i] = item.Str; item.Type != gjson.String {
			return nil, Invalid("invalid_value", "input", "only text can be moderated")
		}
	}
	return texts, nil
}

// categoryNames holds OpenAI's names for our categories, where they differ.
var categoryNames = map[ground.Category][]string{
	ground.SelfHarm:       {"self-harm"},
	ground.SexualMinors:   {"sexual/minors"},
	ground.HarassmentHate: {"harassment", "hate"},
}

type moderationResult struct {
	Flagged    bool                `json:"flagged"`
	Categories map[string]bool     `json:"categories"`
	Scores     map[string]float64  `json:"category_scores"`
	InputTypes map[string][]string `json:"category_applied_input_types"`
	NotCovered []ground.Category   `json:"not_covered"`
}

// ModerationsReply writes scores in OpenAI's shape. A category that was not
// judged is left out and listed, so that it cannot read as clean.
func ModerationsReply(model string, all []map[ground.Category]float64, flags func(float64) bool) []byte {
	results := make([]moderationResult, len(all))
	for i, scores := range all {
		r := moderationResult{false, map[string]bool{}, map[string]float64{}, map[string][]string{}, []ground.Category{}}
		for _, category := range ground.Categories {
			score, judged := scores[category]
			if !judged {
				r.NotCovered = append(r.NotCovered, category)
				continue
			}
			names := categoryNames[category]
			if names == nil {
				names = []string{string(category)}
			}
			for _, name := range names {
				r.Categories[name], r.Scores[name], r.InputTypes[name] = flags(score), score, []string{"text"}
			}
			r.Flagged = r.Flagged || flags(score)
		}
		results[i] = r
	}
	return marshal(map[string]any{"id": "modr-" + rand.Text(), "model": model, "results": results})
}
