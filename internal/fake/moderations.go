package fake

import (
	"math"
	"net/http"

	"github.com/tidwall/gjson"
)

var moderationCategories = []string{
	"harassment", "harassment/threatening", "hate", "hate/threatening", "illicit", "illicit/violent",
	"self-harm", "self-harm/instructions", "self-harm/intent", "sexual", "sexual/minors", "violence", "violence/graphic",
}

// NewModerations starts an OpenAI-style /v1/moderations. Of its thirteen
// categories, one that score leaves out gets 0, and one that it gives NaN gets
// null. The caller must close it.
func NewModerations(score func(text string) map[string]float64) *Service {
	return newService("/v1/moderations", func(r *Reply) {
		var results []object
		for _, text := range gjson.GetBytes(r.Request.Body, "input").Array() {
			results = append(results, moderationResult(score(text.String())))
		}
		if len(results) == 0 {
			r.refuse(http.StatusBadRequest, "Missing required parameter: 'input'.")
			return
		}
		r.sendJSON(http.StatusOK, object{"id": "modr-1", "model": "omni-moderation-latest", "results": results})
	})
}

func moderationResult(given map[string]float64) object {
	flagged, flags, scores := false, object{}, object{}
	for _, name := range moderationCategories {
		flags[name], scores[name] = nil, nil
		if p := given[name]; !math.IsNaN(p) {
			flags[name], scores[name], flagged = p >= 0.5, p, flagged || p >= 0.5
		}
	}
	return object{"flagged": flagged, "categories": flags, "category_scores": scores}
}
