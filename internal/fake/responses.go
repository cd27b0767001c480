package fake

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/tidwall/gjson"
)

// Item is one item of a Responses API reply. Given its place in the output, it
// returns itself as first announced, the events that fill it, and itself when done.
type Item func(index int) (added object, events []object, done object)

// Respond is a whole, healthy Responses API reply with one message.
func Respond(deltas ...string) Step { return RespondWith(Message(deltas...)) }

// Either is Respond on the Responses route, and Answer on any other.
func Either(deltas ...string) Step { return ByRoute(Answer(deltas...), Respond(deltas...)) }

// ByRoute plays one step on the Responses route, and another elsewhere.
func ByRoute(chat, responses Step) Step {
	return func(r *Reply) {
		if strings.HasSuffix(r.Request.Path, "/responses") {
			responses(r)
		} else {
			chat(r)
		}
	}
}

// RespondWith is a whole, healthy Responses API reply, streamed if that was asked for.
func RespondWith(items ...Item) Step {
	return func(r *Reply) {
		request := gjson.ParseBytes(r.Request.Body)
		events, final := responseEvents(request, items)
		if !request.Get("stream").Bool() {
			Body(encodeObject(final))(r)
			return
		}
		for i, event := range events {
			data := encodeObject(with(event, object{"sequence_number": i}))
			Raw(fmt.Sprintf("event: %s\ndata: %s\n\n", event["type"], data))(r)
		}
	}
}

// Message is an answer with one text part.
func Message(deltas ...string) Item {
	return func(index int) (object, []object, object) {
		text := strings.Join(deltas, "")
		item := object{"id": fmt.Sprint("msg_fake", index), "type": "message", "role": "assistant", "status": "in_progress", "content": []object{}}
		place := object{"item_id": item["id"], "content_index": 0}
		empty := object{"type": "output_text", "text": "", "annotations": []object{}, "logprobs": []object{}}
		part := with(empty, object{"text": text})
		events := []object{with(place, object{"type": "response.content_part.added", "part": empty})}
		for _, delta := range deltas {
			events = append(events, with(place, object{"type": "response.output_text.delta", "delta": delta, "logprobs": []object{}}))
		}
		events = append(events,
			with(place, object{"type": "response.output_text.done", "text": text, "logprobs": []object{}}),
			with(place, object{"type": "response.content_part.done", "part": part}))
		return item, events, with(item, object{"status": "completed", "content": []object{part}})
	}
}

// Reasoning is a model's summary of its thinking.
func Reasoning(summary string) Item {
	return func(index int) (object, []object, object) {
		item := object{"id": fmt.Sprint("rs_fake", index), "type": "reasoning", "summary": []object{}}
		place := object{"item_id": item["id"], "summary_index": 0}
		part := object{"type": "summary_text", "text": summary}
		return item, []object{
			with(place, object{"type": "response.reasoning_summary_part.added", "part": with(part, object{"text": ""})}),
			with(place, object{"type": "response.reasoning_summary_text.delta", "delta": summary}),
			with(place, object{"type": "response.reasoning_summary_text.done", "text": summary}),
			with(place, object{"type": "response.reasoning_summary_part.done", "part": part}),
		}, with(item, object{"summary": []object{part}})
	}
}

// FunctionCall is a call of one of the app's tools.
func FunctionCall(name, arguments string) Item {
	return func(index int) (object, []object, object) {
		id := fmt.Sprint("fc_fake", index)
		item := object{"id": id, "type": "function_call", "call_id": fmt.Sprint("call_fake", index), "name": name, "arguments": "", "status": "in_progress"}
		return item, []object{
			{"type": "response.function_call_arguments.delta", "item_id": id, "delta": arguments},
			{"type": "response.function_call_arguments.done", "item_id": id, "name": name, "arguments": arguments},
		}, with(item, object{"status": "completed", "arguments": arguments})
	}
}

func responseEvents(request gjson.Result, items []Item) (events []object, final object) {
	begun := object{
		"id": "resp_fake", "object": "response", "created_at": 1700000000, "model": "fake", "status": "in_progress",
		"error": nil, "incomplete_details": nil, "instructions": request.Get("instructions").Value(), "output": []object{},
		"parallel_tool_calls": true, "previous_response_id": request.Get("previous_response_id").Value(),
		"tool_choice": "auto", "tools": []object{}, "text": object{"format": object{"type": "text"}}, "metadata": object{}, "usage": nil,
	}
	events = []object{{"type": "response.created", "response": begun}, {"type": "response.in_progress", "response": begun}}
	output := []object{}
	for i, item := range items {
		added, filling, done := item(i)
		events = append(events, object{"type": "response.output_item.added", "output_index": i, "item": added})
		for _, event := range filling {
			events = append(events, with(event, object{"output_index": i}))
		}
		events = append(events, object{"type": "response.output_item.done", "output_index": i, "item": done})
		output = append(output, done)
	}
	final = with(begun, object{"status": "completed", "output": output, "usage": object{
		"input_tokens": 11, "input_tokens_details": object{"cached_tokens": 0},
		"output_tokens": 7, "output_tokens_details": object{"reasoning_tokens": 0}, "total_tokens": 18,
	}})
	return append(events, object{"type": "response.completed", "response": final}), final
}

func with(base, changes object) object {
	merged := maps.Clone(base)
	maps.Copy(merged, changes)
	return merged
}

func encodeObject(value object) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It holds only strings, numbers and more of its kind.
	return strings.TrimSuffix(out.String(), "\n")
}
