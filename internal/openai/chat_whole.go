package openai

import (
	"slices"

	"github.com/tidwall/gjson"
)

const (
	finishStop    = "stop"
	finishLength  = "length"
	finishBlocked = "content_filter"
)

type chatWhole struct {
	reply     gjson.Result
	choices   []gjson.Result
	treatment Treatment
}

func readChatWhole(reply gjson.Result, treatment Treatment) (Whole, error) {
	whole := &chatWhole{reply: reply, choices: reply.Get("choices").Array(), treatment: treatment}
	if len(whole.choices) == 0 || len(whole.choices) > MaxChoices {
		return nil, malformedReply("has %d choices", len(whole.choices))
	}
	for _, choice := range whole.choices {
		if !choice.Get("message").IsObject() {
			return nil, malformedReply("has a choice with no message")
		}
	}
	return whole, nil
}

func (w *chatWhole) ID() string    { return w.reply.Get("id").Str }
func (w *chatWhole) Usage() *Usage { return usageOf(w.reply.Get("usage")) }

func (w *chatWhole) Pieces() []Piece {
	pieces := make([]Piece, len(w.choices))
	for i, choice := range w.choices {
		pieces[i] = chatPiece(i, choice, choice.Get("message"), w.treatment)
	}
	return pieces
}

// chatPiece reads a choice's message or delta.
func chatPiece(index int, choice, message gjson.Result, treatment Treatment) Piece {
	piece := Piece{
		Choice: index,
		Text:   contentText(message.Get("content"), ""),
		CutOff: choice.Get("finish_reason").Str == finishLength,
	}
	if treatment.AnswerOnly {
		piece.Aside = asideText(gjson.Parse(pick(message, "refusal")))
	} else {
		piece.Aside = asideText(message)
		piece.CallsTool = message.Get("tool_calls.#").Int() > 0 || given(message.Get("function_call"))
	}
	return piece
}

func (w *chatWhole) Finish(endings []Ending) []byte {
	reply, choices := w.reply.Raw, make([]string, len(endings))
	for i, ending := range endings {
		choices[i] = w.finishChoice(w.choices[i], ending)
		if ending.Result != nil && len(endings) > 1 {
			choices[i] = set(choices[i], OurKey, ending.Result)
		}
	}
	if w.treatment.AnswerOnly || slices.ContainsFunc(endings, func(e Ending) bool { return e.Withheld }) {
		reply = pick(w.reply, envelopeKeys...)
	}
	reply = setRaw(reply, "choices", rawArray(choices))
	if len(endings) == 1 && endings[0].Result != nil {
		reply = set(reply, OurKey, endings[0].Result)
	}
	return []byte(reply)
}

func (w *chatWhole) finishChoice(choice gjson.Result, ending Ending) string {
	raw, content := choice.Raw, choice.Get("message.content")
	switch {
	case ending.Withheld:
		raw = set(pick(choice, "index"), "finish_reason", ending.finishReason())
		raw = set(setRaw(raw, "message", `{"role":"assistant"}`), "message.content", ending.Text)
	case w.treatment.AnswerOnly:
		raw = setRaw(pick(choice, "index", "finish_reason"), "message", pick(choice.Get("message"), "role", "refusal"))
		raw = set(raw, "message.content", ending.Text)
	case ending.Text != contentText(content, ""):
		// The upstream's annotations point into text that is no longer there.
		raw = setRaw(remove(raw, "message.annotations"), "message.content", replaceText(content, ending.Text))
	}
	if ending.Refusal != "" {
		raw = set(setRaw(raw, "message.content", "null"), "message.refusal", ending.Refusal)
	}
	return ending.chatAnnotations(raw, "message.annotations")
}

// envelopeKeys are the keys of a reply or chunk that cannot hold the model's words.
var envelopeKeys = []string{"id", "object", "created", "model", "system_fingerprint", "service_tier", "usage"}
