package fake

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	envelope = `"id":"chatcmpl-fake","created":1700000000,"model":"fake"`
	usage    = `"usage":{"prompt_tokens":11,"completion_tokens":7,"total_tokens":18}`
)

// The data of fixed events.
const (
	UsageChunk = `{` + envelope + `,"object":"chat.completion.chunk","choices":[],` + usage + `}`
	Done       = "[DONE]"
)

// Chunk returns the data of an event for one choice. Its delta is raw JSON; its finish may be "".
func Chunk(choice int, delta, finish string) string {
	reason := "null"
	if finish != "" {
		reason = quote(finish)
	}
	return fmt.Sprintf(`{%s,"object":"chat.completion.chunk","choices":[{"index":%d,"delta":%s,"finish_reason":%s}]}`,
		envelope, choice, delta, reason)
}

// TextChunk returns the data of an event that adds text to one choice.
func TextChunk(choice int, text string) string {
	return Chunk(choice, `{"content":`+quote(text)+`}`, "")
}

// Completion returns an unstreamed reply with one choice for each text.
func Completion(texts ...string) string {
	choices := make([]string, len(texts))
	for i, text := range texts {
		choices[i] = fmt.Sprintf(`{"index":%d,"message":{"role":"assistant","content":%s},"finish_reason":"stop"}`, i, quote(text))
	}
	return fmt.Sprintf(`{%s,"object":"chat.completion","choices":[%s],%s}`, envelope, strings.Join(choices, ","), usage)
}

// Events sends each piece of data as one event.
func Events(data ...string) Step {
	steps := make([]Step, len(data))
	for i, item := range data {
		steps[i] = Raw("data: " + item + "\n\n")
	}
	return Steps(steps...)
}

// Begin opens a stream with the role.
func Begin() Step { return Events(Chunk(0, `{"role":"assistant","content":""}`, "")) }

// Deltas sends each text as one event of the first choice.
func Deltas(texts ...string) Step {
	chunks := make([]string, len(texts))
	for i, text := range texts {
		chunks[i] = TextChunk(0, text)
	}
	return Events(chunks...)
}

// Finish closes a stream: the finish reason, the usage if it was asked for, and [DONE].
func Finish(reason string) Step {
	return Steps(Events(Chunk(0, "{}", reason)), when("stream_options.include_usage", Events(UsageChunk), Steps()), Events(Done))
}

// Answer is a whole, healthy reply: the deltas if a stream was asked for, or else their text in one body.
func Answer(deltas ...string) Step {
	return when("stream", Steps(Begin(), Deltas(deltas...), Finish("stop")), Body(Completion(strings.Join(deltas, ""))))
}

// when chooses a step by a switch in the request.
func when(path string, on, off Step) Step {
	return func(r *Reply) {
		if gjson.GetBytes(r.Request.Body, path).Bool() {
			on(r)
		} else {
			off(r)
		}
	}
}

func quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return strings.TrimSuffix(out.String(), "\n")
}
