package pipeline

import (
	"cmp"
	"slices"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/openai"
	"plumbline/retrieval/prompted"
)

func (t *turn) readsPrompt() bool { return slices.Contains(t.agent.Evidence, config.FromPrompt) }

// readPrompt finds the sources of an app that does its own retrieval. If it
// has some, they take the place of ours, and its prompt stays as it is.
func (t *turn) readPrompt() error {
	messages := make([]prompted.Message, len(t.request.Messages))
	for i, message := range t.request.Messages {
		messages[i] = prompted.Message{Role: message.Role, Text: message.Text()}
	}
	// A request that brings sources wants an answer from them, whatever its user has pasted.
	if t.background = t.brought == nil && t.request.Documents == "" && prompted.Background(messages); t.background {
		t.grounded = false
		return nil
	}
	if t.brought != nil {
		return nil
	}
	found, err := prompted.Find(messages, t.request.Documents)
	if err != nil {
		return openai.Invalid("invalid_value", "documents", "%v", err)
	}
	if len(found.Sources) > maxSources {
		return openai.Invalid("limit_exceeded", "messages", "the prompt has %d sources; the limit is %d", len(found.Sources), maxSources)
	}
	for i, source := range found.Sources {
		found.Sources[i].Role, found.Sources[i].Truncated = ground.Evidence, endsTruncated(source.Text)
		found.Sources[i].Provenance = cmp.Or(source.Provenance, t.agent.DefaultProvenance)
	}
	switch {
	case len(found.Sources) == 0:
	case t.request.Documents != "" && t.config.Upstreams[t.agent.Upstream].RejectsDocuments():
		// The model would never see them otherwise.
		t.brought, t.grounded = found.Sources, true
	case t.agent.Retrieves() && !found.Numbered && t.request.Documents == "":
		// A bare system message is no reason to stop searching.
		t.context = found.Sources
	default:
		t.found, t.grounded = found.Sources, false
	}
	return nil
}

// said returns a user's own words in a message, without the app's template.
func (t *turn) said(message openai.Message) string {
	if t.readsPrompt() {
		return prompted.Question(message.Text())
	}
	return message.Text()
}
