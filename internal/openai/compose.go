package openai

import (
	"cmp"
	"crypto/rand"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Compose writes the reply of a model that gives one fixed answer, in the form
// that the request asks for. Refusals and the extractive upstream start from it.
func (r *Request) Compose(model, text string) (body []byte, contentType string) {
	if r.responses {
		return r.composeResponse(cmp.Or(model, r.Model), text)
	}
	envelope := set("{}", "id", "chatcmpl-"+rand.Text())
	envelope = set(set(envelope, "created", time.Now().Unix()), "model", cmp.Or(model, r.Model))
	if !r.Stream {
		choices := make([]string, r.Choices)
		for i := range choices {
			choice := set(`{"message":{"role":"assistant"},"finish_reason":"stop"}`, "message.content", text)
			choices[i] = set(choice, "index", i)
		}
		envelope = setRaw(set(envelope, "object", "chat.completion"), "choices", rawArray(choices))
		return []byte(setRaw(envelope, "usage", noUsage)), "application/json"
	}
	stream := newChatStream(r, Treatment{})
	stream.envelope = set(envelope, "object", "chat.completion.chunk")
	if r.wantsUsage {
		stream.tail = []string{setRaw(setRaw(stream.envelope, "choices", "[]"), "usage", noUsage)}
	}
	endings := make([]Ending, r.Choices)
	for i := range endings {
		endings[i].Choice = i
		stream.queueDelta(i, `{"content":""}`)
		for line := range strings.Lines(text) {
			stream.Say(i, line)
		}
	}
	stream.Finish(endings)
	return stream.Take(), EventStream
}

const noUsage = `{"prompt_tokens":0,"completion_tokens":0,"total_tokens":0}`

// Question returns the chat request that asks one question.
func Question(text string) (*Request, error) {
	return ParseChat([]byte(set(`{"messages":[{"role":"user"}]}`, "messages.0.content", text)))
}

const emptyResponse = `{"object":"response","status":"in_progress","error":null,"incomplete_details":null,"output":[],` +
	`"parallel_tool_calls":false,"tool_choice":"none","tools":[]}`

const noResponseUsage = `{"input_tokens":0,"input_tokens_details":{"cached_tokens":0},"output_tokens":0,` +
	`"output_tokens_details":{"reasoning_tokens":0},"total_tokens":0}`

func (r *Request) composeResponse(model, text string) (body []byte, contentType string) {
	begun := set(set(set(emptyResponse, "id", r.ownResponseID()), "model", model), "created_at", time.Now().Unix())
	ended, ending := gjson.Parse(setRaw(set(begun, "status", statusCompleted), "usage", noResponseUsage)), Ending{Text: text}
	if !r.Stream {
		return []byte(r.finalResponse(ended, []string{mergedMessage(nil, ending)}, ending, Treatment{})), "application/json"
	}
	stream := newResponsesStream(r, Treatment{})
	for _, kind := range []string{"response.created", "response.in_progress"} {
		stream.queue = append(stream.queue, queuedEvent{data: setRaw(set("{}", "type", kind), "response", begun)})
	}
	stream.response = ended
	stream.Say(0, text)
	stream.Finish([]Ending{ending})
	return stream.Take(), EventStream
}
