package fake

import (
	"math"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"
)

// ChatJudge is a chat model that answers a chat judge's questions.
type ChatJudge struct {
	*Service
	decide func(Asked) Decision
	quirks atomic.Pointer[Quirks]
}

// Quirks are the ways in which a server or model departs from the plain case.
type Quirks struct {
	// Refuses lists paths in the request, such as "logprobs" or
	// "response_format.json_schema", that bring a 400.
	Refuses []string
	// Vague refusals do not name the field.
	Vague bool
	// NoLogProbs leaves them out even when asked.
	NoLogProbs bool
	// Before and After surround the JSON. Like it, they count against max_tokens.
	Before, After string
}

// NewChatJudge starts a model that gives the likeliest option of each decision,
// with all of them as its log-probabilities. The caller must close it.
func NewChatJudge(decide func(Asked) Decision) *ChatJudge {
	j := &ChatJudge{decide: decide}
	j.Behave(Quirks{})
	j.Service = newService("/v1/chat/completions", j.answer)
	return j
}

// Behave sets the quirks for later requests.
func (j *ChatJudge) Behave(quirks Quirks) { j.quirks.Store(&quirks) }

func (j *ChatJudge) answer(r *Reply) {
	request, quirks := gjson.ParseBytes(r.Request.Body), j.quirks.Load()
	if request.Get("model").Str == "" || len(request.Get("messages").Array()) == 0 {
		r.refuse(http.StatusBadRequest, "model and messages are required")
		return
	}
	for _, path := range quirks.Refuses {
		if request.Get(path).Exists() {
			r.refuse(http.StatusBadRequest, quirks.refusal(path))
			return
		}
	}
	tokens, finish := j.write(request, quirks), "stop"
	if room := int(request.Get("max_tokens").Int() + request.Get("max_completion_tokens").Int()); room > 0 && len(tokens) > room {
		tokens, finish = tokens[:room], "length"
	}
	var content strings.Builder
	for _, token := range tokens {
		content.WriteString(token.Token)
	}
	choice := object{"index": 0, "message": object{"role": "assistant", "content": content.String()}, "finish_reason": finish}
	if request.Get("logprobs").Bool() && !quirks.NoLogProbs {
		choice["logprobs"] = object{"content": tokens}
	}
	r.sendJSON(http.StatusOK, object{
		"object": "chat.completion", "model": request.Get("model").Str, "choices": []object{choice},
		"usage": object{"prompt_tokens": tokensIn(request.Get("messages").Raw), "completion_tokens": len(tokens)},
	})
}

func (q *Quirks) refusal(path string) string {
	switch {
	case q.Vague:
		return "Bad request."
	case path == "max_tokens":
		return "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
	default:
		return "Unsupported parameter: '" + path + "'."
	}
}

type judgeToken struct {
	Token   string       `json:"token"`
	LogProb float64      `json:"logprob"`
	Top     []judgeToken `json:"top_logprobs,omitempty"`
}

// write reads the questions from the prompt, as a model would: one JSON object a line.
func (j *ChatJudge) write(request gjson.Result, quirks *Quirks) []judgeToken {
	system, state := request.Get("messages.0.content").Str, readState(gjson.Parse(request.Get("messages.1.content").Str), 0)
	tokens, comma := certain(quirks.Before+"{"), ""
	if strings.Contains(system, `"reasoning"`) {
		tokens, comma = append(tokens, certain(`"reasoning":"As scripted."`)...), ","
	}
	for line := range strings.Lines(system) {
		if !strings.HasPrefix(line, "{") {
			continue
		}
		asked := Asked{State: state, ID: gjson.Get(line, "id").Str, Instructions: gjson.Get(line, "question").Str}
		for option := range gjson.Get(line, "answers").ForEach {
			asked.Options = append(asked.Options, option.Str)
		}
		if decision := j.decide(asked); decision != nil {
			tokens = append(tokens, certain(comma+strconv.Quote(asked.ID)+`:"`)...)
			tokens, comma = append(tokens, weighed(asked.Options, decision), judgeToken{Token: `"`}), ","
		}
	}
	return append(tokens, certain("}"+quirks.After)...)
}

func certain(text string) []judgeToken {
	var tokens []judgeToken
	for rest := []rune(text); len(rest) > 0; rest = rest[min(4, len(rest)):] {
		tokens = append(tokens, judgeToken{Token: string(rest[:min(4, len(rest))])})
	}
	return tokens
}

func weighed(options []string, decision Decision) judgeToken {
	best := decision.likeliest()
	token := judgeToken{Token: options[best], LogProb: math.Log(decision[best])}
	for i, p := range decision {
		if p > 0 {
			token.Top = append(token.Top, judgeToken{Token: options[i], LogProb: math.Log(p)})
		}
	}
	return token
}
