package openai

import (
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// publicParameters is all that a public agent takes from its caller.
var publicParameters = []string{
	"model", "messages", "stream", "stream_options", "n", "max_tokens", "max_completion_tokens",
	"input", "max_output_tokens",
	"temperature", "top_p", "frequency_penalty", "presence_penalty", "seed", "stop", "user",
}

// ForPublic returns the request as a public agent may take it: user and
// assistant text and a few sampling parameters, within the caps. Each message
// is reduced to its role and text, so that nothing unread reaches the model.
func (r *Request) ForPublic(maxChars, maxTokens int) (*Request, error) {
	if err := r.onlyParameters(publicParameters); err != nil {
		return nil, err
	}
	if r.Choices > 1 {
		return nil, Invalid("not_allowed", "n", "a public agent gives one answer: n must be 1")
	}
	if r.maxTokens() > maxTokens || r.maxTokens() < 0 {
		return nil, Invalid("limit_exceeded", "max_tokens", "max_tokens must be from 1 to this agent's limit of %d", maxTokens)
	}
	chars, items := 0, make([]string, len(r.Messages))
	for i, message := range r.Messages {
		if message.Role != User && message.Role != Assistant || !message.plain {
			param := fmt.Sprintf("%s[%d]", r.listKey(), i)
			return nil, Invalid("not_allowed", param, "a public agent takes only user and assistant text, and %s is not", param)
		}
		chars += max(utf8.RuneCountInString(message.Text()), 1)
		items[i] = set(set("{}", "role", message.Role), "content", message.Text())
	}
	if chars > maxChars {
		return nil, Invalid("limit_exceeded", "messages", "the conversation has %d characters; this agent's limit is %d", chars, maxChars)
	}
	if r.responses {
		return ParseResponses([]byte(setRaw(remove(r.raw, "messages"), "input", rawArray(items))))
	}
	return ParseChat([]byte(setRaw(remove(r.raw, "input"), "messages", rawArray(items))))
}

// onlyParameters lets by a parameter that is null, false or empty: SDKs send those unasked.
func (r *Request) onlyParameters(allowed []string) (err error) {
	gjson.Parse(r.raw).ForEach(func(key, value gjson.Result) bool {
		unset := !given(value) || value.Type == gjson.False || value.Raw == "[]"
		if !unset && !slices.Contains(allowed, key.Str) {
			err = Invalid("not_allowed", Excerpt(key.Str), "a public agent does not take the parameter %q", Excerpt(key.Str))
		}
		return err == nil
	})
	return err
}

// maxTokens returns the largest bound that the request names, a negative one
// (some servers read it as none) before any other, or zero.
func (r *Request) maxTokens() int {
	most := 0
	keys := []string{"max_tokens", "max_completion_tokens"}
	if r.responses {
		keys = []string{"max_output_tokens"}
	}
	for _, bound := range gjson.GetMany(r.raw, keys...) {
		if given(bound) && bound.Int() < 1 {
			return -1
		}
		most = max(most, int(min(bound.Float(), 1e9)))
	}
	return most
}

var reasoningModel = regexp.MustCompile(`^(o\d|gpt-([5-9]|\d\d))`)

// maxTokensKey picks among names: older servers read only max_tokens, which OpenAI's newer models refuse.
func (r *Request) maxTokensKey(model string) string {
	if r.responses {
		return "max_output_tokens"
	}
	if reasoningModel.MatchString(model) {
		return "max_completion_tokens"
	}
	return "max_tokens"
}
