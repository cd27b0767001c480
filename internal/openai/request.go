package openai

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// OurKey is the key under which Plumbline's own data rides, in both directions.
const OurKey = "plumbline"

// MaxChoices bounds n where each choice is checked.
const MaxChoices = 128

// The roles that Plumbline tells apart.
const (
	System    = "system"
	Developer = "developer"
	User      = "user"
	Assistant = "assistant"
	Tool      = "tool"
)

// Request is a view of a chat or Responses request. It keeps its own copy of the body.
type Request struct {
	Model  string
	Stream bool
	// Choices is n: how many answers are asked for.
	Choices     int
	OffersTools bool
	WantsJSON   bool
	// Ours is the raw JSON under OurKey, or "".
	Ours string
	// Documents is the raw JSON of the field in which some apps send their sources, or "".
	Documents string
	Messages  []Message

	raw        string
	messages   gjson.Result
	wantsUsage bool
	// These are for the Responses API.
	responses              bool
	instructions, previous gjson.Result
}

// Message is one turn of a conversation.
type Message struct {
	Role string
	// plain is set if the message holds nothing but text.
	plain bool
	// raw is empty for a message that is not in a list: instructions, or input given as a string.
	raw     string
	content gjson.Result
	echoed  bool
	// ownID marks an item whose id Plumbline made up.
	ownID bool
}

// Text joins the message's text parts.
func (m Message) Text() string { return contentText(m.content, "\n") }

// Calls returns the words of the message's tool calls.
func (m Message) Calls() string {
	var words strings.Builder
	for _, calls := range gjson.GetMany(m.raw, "tool_calls", "function_call", "arguments", "input") {
		gatherStrings(&words, "", calls)
	}
	return Unescape(words.String())
}

// HasMedia reports whether the message has a part that is not text.
func (m Message) HasMedia() bool {
	onlyText, _ := holdsOnlyText(m.content)
	return !onlyText
}

// Instructs reports whether the message is the app's word to the model.
func (m Message) Instructs() bool { return m.Role == System || m.Role == Developer }

// ParseChat reads the body of a request to /v1/chat/completions. It is lenient
// about shapes, which are the upstream's to judge when a request passes
// through; Checkable is the stricter test.
func ParseChat(body []byte) (*Request, error) {
	if err := Validate(body); err != nil {
		return nil, err
	}
	r := &Request{raw: string(body)}
	var model, stream, n, tools, functions, toolChoice, format, options, ours, documents, read gjson.Result
	err := members(gjson.Parse(r.raw), []member{
		{"model", &model}, {"stream", &stream}, {"n", &n}, {"messages", &r.messages}, {"tools", &tools}, {"functions", &functions},
		{"tool_choice", &toolChoice}, {"response_format", &format}, {"stream_options", &options}, {OurKey, &ours}, {"documents", &documents},
		{"logprobs", &read}, {"top_logprobs", &read}, {"audio", &read}, {"modalities", &read},
	})
	if err != nil {
		return nil, err
	}
	r.Model, r.Stream, r.Ours, r.Documents = model.Str, stream.Bool(), ours.Raw, documents.Raw
	r.Choices = int(max(n.Int(), 1))
	r.OffersTools = tools.Get("#").Int()+functions.Get("#").Int() > 0 && toolChoice.Str != "none"
	r.WantsJSON = strings.HasPrefix(format.Get("type").Str, "json")
	r.wantsUsage = options.Get("include_usage").Bool()
	if r.messages.IsArray() {
		r.Messages, err = parseMessages(r.messages)
	}
	return r, err
}

func parseMessages(list gjson.Result) ([]Message, error) {
	items := list.Array()
	messages := make([]Message, len(items))
	for i, item := range items {
		var role, content, ours, calls, call gjson.Result
		err := members(item, []member{
			{"role", &role}, {"content", &content}, {OurKey, &ours}, {"tool_calls", &calls}, {"function_call", &call},
		})
		if err != nil {
			return nil, err
		}
		onlyText, err := holdsOnlyText(content)
		if err != nil {
			return nil, err
		}
		messages[i] = Message{
			Role: strings.ToLower(role.Str), raw: item.Raw, content: content, echoed: ours.Exists(),
			plain: onlyText && calls.Get("#").Int() == 0 && !given(call),
		}
	}
	return messages, nil
}

func holdsOnlyText(content gjson.Result) (bool, error) {
	if !content.IsArray() {
		return content.Type == gjson.String || content.Type == gjson.Null, nil
	}
	onlyText := true
	for _, part := range content.Array() {
		var read gjson.Result
		if err := members(part, []member{{"type", &read}, {"text", &read}}); err != nil {
			return false, err
		}
		onlyText = onlyText && isTextPart(part)
	}
	return onlyText, nil
}

func (r *Request) listKey() string {
	if r.responses {
		return "input"
	}
	return "messages"
}

// Checkable reports why the request's conversation cannot be read, if it cannot.
func (r *Request) Checkable() error {
	if len(r.Messages) == 0 {
		return Invalid("invalid_value", r.listKey(), "%s must be a list with at least one message", r.listKey())
	}
	for i, message := range r.Messages {
		param := fmt.Sprintf("%s[%d]", r.listKey(), i)
		if message.Role == "" {
			return Invalid("invalid_value", param, "%s must be an object with a role", param)
		}
		if content := message.content; given(content) && content.Type != gjson.String && !content.IsArray() {
			return Invalid("invalid_value", param+".content", "%s.content must be a string or a list of parts", param)
		}
	}
	if r.Choices > MaxChoices {
		return Invalid("invalid_value", "n", "n is over the limit of %d", MaxChoices)
	}
	return nil
}

// Revealing names a parameter that would spell out withheld text, or returns "".
func (r *Request) Revealing() string {
	body := gjson.Parse(r.raw)
	switch {
	case body.Get("logprobs").Bool(), body.Get("top_logprobs").Int() > 0, body.Get("prompt_logprobs").Bool(),
		strings.Contains(body.Get("include").Raw, "logprobs"):
		return "logprobs"
	case given(body.Get("audio")), body.Get(`modalities.#(=="audio")`).Exists():
		return "audio"
	case body.Get("background").Bool():
		return "background"
	case body.Get("return_token_ids").Bool():
		return "return_token_ids"
	default:
		return ""
	}
}
