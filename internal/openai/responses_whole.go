package openai

import (
	"crypto/rand"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	statusCompleted  = "completed"
	statusIncomplete = "incomplete"
	outputText       = "output_text"
)

// responseKeys are the keys of a response that hold neither the model's words nor the prompt.
var responseKeys = []string{"id", "object", "created_at", "model", "status", "incomplete_details", "usage", "service_tier"}

type responsesWhole struct {
	request   *Request
	response  gjson.Result
	treatment Treatment
}

func readResponsesWhole(request *Request, response gjson.Result, treatment Treatment) (Whole, error) {
	if !response.Get("output").IsArray() {
		return nil, malformedReply("has no output")
	}
	return &responsesWhole{request, response, treatment}, nil
}

func (w *responsesWhole) ID() string    { return w.response.Get("id").Str }
func (w *responsesWhole) Usage() *Usage { return usageOf(w.response.Get("usage")) }

func (w *responsesWhole) Pieces() []Piece {
	whole := Piece{CutOff: cutOff(w.response)}
	var text, aside strings.Builder
	for _, item := range w.response.Get("output").Array() {
		piece := itemPiece(item, w.treatment)
		text.WriteString(piece.Text)
		aside.WriteString(piece.Aside)
		whole.CallsTool = whole.CallsTool || piece.CallsTool
	}
	whole.Text, whole.Aside = text.String(), aside.String()
	return []Piece{whole}
}

func cutOff(response gjson.Result) bool {
	return response.Get("incomplete_details.reason").Str == "max_output_tokens"
}

func isMessage(item gjson.Result) bool { return item.Get("type").Str == "message" }

func itemPiece(item gjson.Result, treatment Treatment) Piece {
	var aside strings.Builder
	switch {
	case isMessage(item):
		return Piece{Text: contentText(item.Get("content"), ""), Aside: asideText(gjson.Parse(pick(item, "content")))}
	case treatment.AnswerOnly:
		return Piece{}
	default:
		gatherStrings(&aside, "", item)
		return Piece{Aside: aside.String() + "\n", CallsTool: strings.HasSuffix(item.Get("type").Str, "_call")}
	}
}

func (w *responsesWhole) Finish(endings []Ending) []byte {
	ending, output := endings[0], w.response.Get("output").Array()
	message := mergedMessage(output, ending)
	unchanged := ending.Text == w.Pieces()[0].Text && len(ending.Annotations) == 0 && ending.Refusal == ""
	var items []string
	for _, item := range output {
		switch {
		case ending.Withheld, w.treatment.AnswerOnly:
		case unchanged, !isMessage(item):
			items = append(items, item.Raw)
		case message != "":
			items, message = append(items, message), ""
		}
	}
	if message != "" && (!unchanged || ending.Withheld || w.treatment.AnswerOnly) {
		items = append(items, message)
	}
	return []byte(w.request.finalResponse(w.response, items, ending, w.treatment))
}

// mergedMessage returns the one message that stands for all those of an output.
func mergedMessage(output []gjson.Result, ending Ending) string {
	message := set(`{"type":"message","role":"assistant"}`, "id", ownMessagePrefix+rand.Text())
	messages := slices.DeleteFunc(slices.Clone(output), func(item gjson.Result) bool { return !isMessage(item) })
	var written strings.Builder
	var annotations, refusals []string
	for i, item := range messages {
		if i == 0 && item.Get("id").Exists() {
			message = setRaw(message, "id", item.Get("id").Raw)
		}
		if phase := item.Get("phase"); phase.Exists() {
			message = setRaw(message, "phase", phase.Raw)
		}
		written.WriteString(contentText(item.Get("content"), ""))
		for _, part := range item.Get(`content.#(type=="refusal")#`).Array() {
			refusals = append(refusals, part.Raw)
		}
	}
	// The upstream's annotations hold only while their text is where it was.
	if len(messages) == 1 && !ending.Withheld && strings.HasPrefix(ending.Text, written.String()) {
		for _, annotation := range messages[0].Get("content.0.annotations").Array() {
			annotations = append(annotations, annotation.Raw)
		}
	}
	for _, annotation := range ending.Annotations {
		annotations = append(annotations, set(string(marshal(annotation)), "type", urlCitation))
	}
	if ending.Withheld {
		refusals = nil
	}
	if ending.Refusal != "" {
		refusals = []string{set(`{"type":"refusal"}`, "refusal", ending.Refusal)}
	}
	var parts []string
	if ending.Text != "" || len(refusals) == 0 {
		parts = append(parts, setRaw(textPart(ending.Text), "annotations", rawArray(annotations)))
	}
	return setRaw(set(message, "status", statusCompleted), "content", rawArray(append(parts, refusals...)))
}

func textPart(text string) string {
	return set(`{"type":"output_text","annotations":[],"logprobs":[]}`, "text", text)
}

// shownResponse hides our prompt, which the upstream echoes in its instructions.
func (r *Request) shownResponse(response gjson.Result, bare bool) string {
	if bare {
		return setRaw(pick(response, responseKeys...), "error", "null")
	}
	if !response.Get("instructions").Exists() {
		return response.Raw
	}
	if !given(r.instructions) {
		return setRaw(response.Raw, "instructions", "null")
	}
	return setRaw(response.Raw, "instructions", r.instructions.Raw)
}

func (r *Request) finalResponse(response gjson.Result, items []string, ending Ending, treatment Treatment) string {
	final := setRaw(r.shownResponse(response, treatment.AnswerOnly || ending.Withheld), "output", rawArray(items))
	if gjson.Get(final, outputText).Exists() {
		final = set(final, outputText, ending.Text)
	}
	switch {
	case ending.Filtered:
		final = setRaw(set(final, "status", statusIncomplete), "incomplete_details", `{"reason":"content_filter"}`)
	case ending.Withheld:
		final = setRaw(set(final, "status", statusCompleted), "incomplete_details", "null")
	}
	if ending.Result != nil {
		final = set(final, OurKey, ending.Result)
	}
	return final
}
