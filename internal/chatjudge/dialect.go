package chatjudge

import (
	"errors"
	"net/http"
	"regexp"

	"github.com/sashabaranov/go-openai"

	"plumbline/internal/outside"
)

// feature is a set of the parts of a request that some servers refuse.
type feature uint8

const (
	maxTokens feature = 1 << iota // without it, max_completion_tokens
	logProbs
	temperature
	jsonSchema // without it, JSON mode
	jsonMode
)

// features lists them, with how a refusal names each.
var features = []struct {
	feature
	named *regexp.Regexp
}{
	{maxTokens, regexp.MustCompile(`(?i)max_completion_tokens`)},
	{logProbs, regexp.MustCompile(`(?i)log[ _-]?prob`)},
	{temperature, regexp.MustCompile(`(?i)temperature`)},
	{jsonSchema, regexp.MustCompile(`(?i)response.format|schema|structured.output`)},
	{jsonMode, regexp.MustCompile(`(?i)response.format|json.(object|mode)`)},
}

// dialect is the form of request that a server takes.
type dialect struct {
	refused feature
	// room is the most tokens in a reply.
	room int
}

func (d dialect) has(f feature) bool { return d.refused&f == 0 }

// after returns the dialect to try after an error: d itself if no other would help.
func (d dialect) after(err error) dialect {
	refusal, ok := errors.AsType[*outside.Refusal](err)
	if !ok || refusal.Status == http.StatusTooManyRequests {
		return d
	}
	for _, f := range features {
		if d.has(f.feature) && f.named.Match(refusal.Body) {
			return dialect{d.refused | f.feature, d.room}
		}
	}
	if refusal.Status == http.StatusBadRequest || refusal.Status == http.StatusUnprocessableEntity {
		// It does not say what is wrong, so try the plainest request.
		d.refused |= logProbs | temperature | jsonSchema | jsonMode
	}
	return d
}

// topLogProbs is the most that every server with log-probabilities allows.
const topLogProbs = 5

// request also returns the fields that go-openai would drop.
func (d dialect) request(t task) (request openai.ChatCompletionRequest, extra map[string]any, err error) {
	extra = map[string]any{}
	if d.has(maxTokens) {
		extra["max_tokens"] = d.room
	} else {
		request.MaxCompletionTokens = d.room
	}
	if d.has(temperature) {
		extra["temperature"] = 0
	}
	if d.has(logProbs) {
		request.LogProbs, request.TopLogProbs = true, topLogProbs
	}
	switch {
	case d.has(jsonSchema):
		request.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "answers", Schema: t.schema(), Strict: true},
		}
	case d.has(jsonMode):
		request.ResponseFormat = &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
	}
	request.Messages, err = t.messages()
	return request, extra, err
}
