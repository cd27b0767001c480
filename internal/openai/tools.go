package openai

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// ToolResult is what one tool call returned.
type ToolResult struct {
	// Message is its index among the request's messages.
	Message    int
	Name, Text string
}

// ToolResults returns the conversation's tool messages, each with the name of the tool that was called.
func (r *Request) ToolResults() (results []ToolResult) {
	names := map[string]string{}
	for i, message := range r.Messages {
		raw := gjson.Parse(message.raw)
		switch message.Role {
		case Assistant:
			names[raw.Get("call_id").Str] = raw.Get("name").Str
			for _, call := range raw.Get("tool_calls").Array() {
				names[call.Get("id").Str] = call.Get("function.name").Str
			}
		case Tool, "function":
			results = append(results, ToolResult{i, cmp.Or(names[raw.Get("tool_call_id").Str+raw.Get("call_id").Str], raw.Get("name").Str), message.Text()})
		}
	}
	return results
}
