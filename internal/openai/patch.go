package openai

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// Patch is what Plumbline changes in a request. The zero value removes only
// Plumbline's own keys.
type Patch struct {
	// Model replaces the request's; NoModel removes it.
	Model   string
	NoModel bool
	// System is a message that follows the app's own leading system messages.
	// With Merge it joins the last of them.
	System string
	Merge  bool
	// NoDocuments removes the field of that name.
	NoDocuments bool
	// EditAnswer changes the text of each earlier answer.
	EditAnswer func(string) string
	// Omit holds the indexes of messages to leave out.
	Omit map[int]bool
	// AskUsage asks a stream for its token counts.
	AskUsage bool
	// MaxTokens, if set, bounds a request that names no bound of its own.
	MaxTokens int
}

// Patched returns the body to send upstream. Bytes that the patch does not
// concern are kept as they came.
func (r *Request) Patched(patch Patch) []byte {
	body := r.raw
	if r.responses {
		body = r.patchResponses(body, patch)
	} else if messages, changed := r.patchedMessages(patch); changed {
		body = setRaw(body, "messages", messages)
	}
	if r.Ours != "" {
		body = remove(body, OurKey)
	}
	if patch.NoDocuments && r.Documents != "" {
		body = remove(body, "documents")
	}
	if patch.NoModel {
		body = remove(body, "model")
	} else if cmp.Or(patch.Model, r.Model) != r.Model {
		body = set(body, "model", patch.Model)
	}
	if patch.AskUsage && r.Stream && !r.wantsUsage && !r.responses {
		body = set(body, "stream_options.include_usage", true)
	}
	if patch.MaxTokens > 0 && r.maxTokens() == 0 {
		body = set(body, r.maxTokensKey(gjson.Get(body, "model").Str), patch.MaxTokens)
	}
	return []byte(body)
}

func (r *Request) patchedMessages(patch Patch) (raw string, changed bool) {
	items := make([]string, 0, len(r.Messages)+1)
	system := patch.System
	addSystem := func() {
		switch last := len(items) - 1; {
		case system == "":
		case patch.Merge && last >= 0:
			items[last] = set(items[last], "content", contentText(gjson.Get(items[last], "content"), "\n")+"\n\n"+system)
		default:
			items = append(items, set(`{"role":"system"}`, "content", system))
		}
		system = ""
	}
	for i, message := range r.Messages {
		if !message.Instructs() {
			addSystem()
		}
		if item := message.patched(patch); !patch.Omit[i] {
			if changed = changed || item != message.raw; item != "" {
				items = append(items, item)
			}
		}
	}
	addSystem()
	if !changed && patch.System == "" && len(patch.Omit) == 0 {
		return "", false
	}
	return rawArray(items), true
}

func (m Message) patched(patch Patch) string {
	raw := m.raw
	if m.ownID && !given(m.content) {
		return ""
	}
	if m.ownID {
		raw = remove(raw, "id")
	}
	if m.echoed {
		raw = remove(raw, OurKey)
	}
	if m.Role == Assistant && patch.EditAnswer != nil && given(m.content) {
		raw = setRaw(raw, "content", mapText(m.content, patch.EditAnswer))
	}
	return raw
}

// WithModel returns the JSON body of any route with its model replaced.
func WithModel(body []byte, model string) []byte { return []byte(set(string(body), "model", model)) }
