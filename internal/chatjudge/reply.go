package chatjudge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"plumbline/ground"
	"plumbline/internal/decide"
)

type reply struct {
	answers   []decide.Answer
	reasoning string
}

func malformed(what string) error { return fmt.Errorf("%s: %w", what, ground.JudgeReplyMalformed) }

func (t task) parse(body []byte, room int) (reply, error) {
	choice := gjson.GetBytes(body, "choices.0")
	if !gjson.ValidBytes(body) || !choice.IsObject() {
		return reply{}, malformed("the reply is no chat completion")
	}
	content := textOf(choice.Get("message.content"))
	got, err := t.read(content, readTokens(choice.Get("logprobs.content")))
	// An object amid text that was cut off may be a draft. Some servers say "stop" however a reply ended.
	cut := choice.Get("finish_reason").Str == string(openai.FinishReasonLength)
	full := gjson.GetBytes(body, "usage.completion_tokens").Int() >= int64(room)
	if !gjson.Valid(content) && (cut || full && err != nil) {
		return reply{}, fmt.Errorf("the reply needs more than %d tokens: %w", room, ground.JudgeOutputTruncated)
	}
	return got, err
}

// textOf reads content that is a string or a list of parts.
func textOf(content gjson.Result) string {
	var text strings.Builder
	text.WriteString(content.Str)
	for _, part := range content.Get(`#(type=="text")#.text`).Array() {
		text.WriteString(part.Str)
	}
	return text.String()
}

func (t task) read(content string, tokens tokens) (reply, error) {
	given, spelled := members(content), members(tokens.text)
	got := reply{reasoning: strings.TrimSpace(given[reasoningKey].Str)}
	for _, question := range t.questions {
		chosen := outcome(question, given[question.ID])
		if chosen < 0 {
			return reply{}, malformed(fmt.Sprintf("question %q has none of its answers", question.ID))
		}
		probabilities := fixed(len(question.Outcomes()), chosen)
		if value := spelled[question.ID]; outcome(question, value) == chosen {
			var err error
			if probabilities, err = tokens.weigh(question, value, chosen); err != nil {
				return reply{}, err
			}
		}
		got.answers = append(got.answers, decide.Answer{Probabilities: probabilities})
	}
	return got, nil
}

// members reads the one JSON object in text, past any thinking and fences. Each
// value's Index is its offset in text. An object that repeats a key has none.
func members(text string) map[string]gjson.Result {
	from := 0
	if !gjson.Valid(text) {
		from = max(strings.LastIndex(text, "</think"), 0)
	}
	start, end := from+strings.IndexByte(text[from:], '{'), strings.LastIndexByte(text, '}')+1
	if start < from || end < start || strings.Contains(text[from:start], "<think") || !gjson.Valid(text[start:end]) {
		return nil
	}
	found := map[string]gjson.Result{}
	for key, value := range gjson.Parse(text[start:end]).ForEach {
		if _, repeated := found[key.Str]; repeated {
			return nil
		}
		value.Index += start
		found[key.Str] = value
	}
	return found
}

// outcome returns the index of the answer that value names, or -1.
func outcome(question decide.Question, value gjson.Result) int {
	said := strings.TrimSpace(value.String())
	for i, spellings := range spellings(question) {
		if slices.ContainsFunc(spellings, func(spelling string) bool { return strings.EqualFold(spelling, said) }) {
			return i
		}
	}
	return -1
}

// spellings lists, for each outcome, how a model without a schema may write it.
func spellings(question decide.Question) [][]string {
	if question.Kind == decide.YesNo {
		return [][]string{{"yes", "true"}, {"no", "false"}}
	}
	var all [][]string
	for _, label := range labels(question) {
		all = append(all, []string{strings.ToLower(label)})
	}
	return all
}
