package openai

import (
	"crypto/rand"
	"strings"

	"github.com/tidwall/gjson"
)

// Ids with these prefixes are of replies that Plumbline wrote. The upstream
// has never seen them, so they must not go back to it.
const (
	ownMessagePrefix  = "msg_plumbline"
	ownResponsePrefix = "resp_plumbline"
)

// ParseResponses reads the body of a request to /v1/responses, as ParseChat does for chat.
func ParseResponses(body []byte) (*Request, error) {
	if err := Validate(body); err != nil {
		return nil, err
	}
	r := &Request{raw: string(body), responses: true, Choices: 1}
	var model, stream, tools, toolChoice, text, ours, documents, read gjson.Result
	err := members(gjson.Parse(r.raw), []member{
		{"model", &model}, {"stream", &stream}, {"input", &r.messages}, {"instructions", &r.instructions}, {"tools", &tools},
		{"tool_choice", &toolChoice}, {"text", &text}, {OurKey, &ours}, {"documents", &documents}, {"previous_response_id", &r.previous},
		{"conversation", &read}, {"include", &read}, {"top_logprobs", &read}, {"background", &read},
	})
	if err != nil {
		return nil, err
	}
	r.Model, r.Stream, r.Ours, r.Documents = model.Str, stream.Bool(), ours.Raw, documents.Raw
	r.OffersTools = tools.Get("#").Int() > 0 && toolChoice.Str != "none"
	r.WantsJSON = strings.HasPrefix(text.Get("format.type").Str, "json")
	if r.instructions.Str != "" {
		r.Messages = append(r.Messages, Message{Role: System, content: r.instructions})
	}
	if !r.messages.IsArray() {
		if given(r.messages) {
			r.Messages = append(r.Messages, Message{Role: User, content: r.messages, plain: true})
		}
		return r, nil
	}
	items, err := parseMessages(r.messages)
	for _, item := range items {
		r.Messages = append(r.Messages, asTurn(item))
	}
	return r, err
}

// asTurn gives an item that is no message the role of whoever wrote it.
func asTurn(item Message) Message {
	raw := gjson.Parse(item.raw)
	item.ownID = strings.HasPrefix(raw.Get("id").Str, ownMessagePrefix)
	switch kind := raw.Get("type").Str; {
	case item.Role != "" && (kind == "" || kind == "message"), !raw.IsObject():
	case strings.HasSuffix(kind, "_output"):
		item.Role, item.content, item.plain = Tool, raw.Get("output"), false
		if item.content.IsObject() {
			item.content = gjson.ParseBytes(marshal(item.content.Raw))
		}
	default:
		item.Role, item.content, item.plain = Assistant, gjson.Result{}, false
	}
	return item
}

// patchResponses adds our message to the instructions. A later turn does not
// inherit those, so it never sees an earlier turn's numbering.
func (r *Request) patchResponses(body string, patch Patch) string {
	if patch.System != "" {
		body = set(body, "instructions", strings.TrimLeft(r.instructions.Str+"\n\n"+patch.System, "\n"))
	}
	if patch.System = ""; r.messages.IsArray() {
		if items, changed := r.patchedMessages(patch); changed {
			body = setRaw(body, "input", items)
		}
	}
	switch previous := r.upstreamPrevious(); previous {
	case r.previous.Str:
		return body
	case "":
		return remove(body, "previous_response_id")
	default:
		return set(body, "previous_response_id", previous)
	}
}

// ownResponseID carries the upstream's last response along, so that a conversation survives a refusal.
func (r *Request) ownResponseID() string {
	return ownResponsePrefix + rand.Text() + "_" + r.upstreamPrevious()
}

func (r *Request) upstreamPrevious() string {
	own, ours := strings.CutPrefix(r.previous.Str, ownResponsePrefix)
	if !ours {
		return r.previous.Str
	}
	_, previous, _ := strings.Cut(own, "_")
	return previous
}
