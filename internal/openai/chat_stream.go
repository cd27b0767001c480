package openai

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const doneData = "[DONE]"

// chatStream edits chat chunks. It holds back each finish chunk and the usage
// after it, because the result rides on the finish and usage must stay last.
type chatStream struct {
	treatment Treatment
	// hideUsage is set if the client did not ask for the usage chunk.
	hideUsage bool
	many      bool
	// envelope is the id, time and model that our own chunks repeat.
	envelope string
	choices  map[int]*chatChoice
	queue    []queuedChunk
	tail     []string
	usage    *Usage
	done     bool
}

type queuedChunk struct {
	choice int
	data   string
}

// noChoice marks a chunk that belongs to no one choice.
const noChoice = -1

type chatChoice struct {
	withheld bool
	// annotated is set if the upstream sent annotations: SDKs throw on a second list.
	annotated bool
	// finish is the held chunk that ends this choice, and no other.
	finish string
	// SDKs throw if the role never comes, and garble it if it comes twice.
	roleQueued, roleSent bool
}

func newChatStream(request *Request, treatment Treatment) *chatStream {
	return &chatStream{treatment: treatment, hideUsage: !request.wantsUsage, many: request.Choices > 1, choices: map[int]*chatChoice{}}
}

func (s *chatStream) Read(data string) ([]Piece, error) {
	if strings.TrimSpace(data) == doneData {
		s.done = true
		if len(s.choices) == 0 {
			return nil, malformedReply("ended with no answer")
		}
		return nil, nil
	}
	chunk, err := parseReply(data)
	if err != nil {
		return nil, err
	}
	if usage := usageOf(chunk.Get("usage")); usage != nil {
		s.usage = usage
	}
	choices := chunk.Get("choices").Array()
	if s.treatment.AnswerOnly {
		data = setRaw(pick(chunk, envelopeKeys...), "choices", "[]")
	}
	if len(choices) == 0 {
		s.readChoiceless(data, chunk)
		return nil, nil
	}
	if s.envelope == "" {
		s.envelope = pick(chunk, "id", "object", "created", "model", "system_fingerprint")
	}
	return s.readChoices(data, choices)
}

func (s *chatStream) readChoiceless(data string, chunk gjson.Result) {
	switch {
	case s.hideUsage && chunk.Get("usage").IsObject():
	case s.Finished():
		s.tail = append(s.tail, data)
	default:
		s.queue = append(s.queue, queuedChunk{noChoice, data})
	}
}

func (s *chatStream) readChoices(data string, choices []gjson.Result) ([]Piece, error) {
	pieces := make([]Piece, len(choices))
	var relayed []queuedChunk
	changed := false
	for i, choice := range choices {
		index := int(choice.Get("index").Int())
		if index < 0 || index >= MaxChoices || !choice.IsObject() {
			return nil, malformedReply("has a choice with no valid index")
		}
		pieces[i] = chatPiece(index, choice, choice.Get("delta"), s.treatment)
		raw := s.relayable(choice, pieces[i])
		if choice.Get("finish_reason").Str != "" {
			raw = s.holdFinish(data, raw, pieces[i])
		}
		if gjson.Get(raw, "delta.annotations.#").Int() > 0 {
			s.choice(index).annotated = true
		}
		if s.choice(index).withheld {
			raw = ""
		}
		s.choice(index).roleQueued = s.choice(index).roleQueued || gjson.Get(raw, "delta.role").Str != ""
		if changed = changed || raw != choice.Raw; raw != "" {
			relayed = append(relayed, queuedChunk{index, raw})
		}
	}
	if !changed && !s.treatment.Gated {
		s.queue = append(s.queue, queuedChunk{noChoice, data})
		return pieces, nil
	}
	// Each choice gets a chunk of its own, so that one can be withheld alone.
	for _, choice := range relayed {
		if changed || len(choices) > 1 || s.treatment.AnswerOnly {
			data = setRaw(remove(data, "usage"), "choices", "["+choice.data+"]")
		}
		s.queue = append(s.queue, queuedChunk{choice.choice, data})
	}
	return pieces, nil
}

// relayable returns the part of a choice that is not gated, or "" if none is.
func (s *chatStream) relayable(choice gjson.Result, piece Piece) string {
	raw, delta := choice.Raw, choice.Get("delta")
	if s.treatment.AnswerOnly {
		raw = setRaw(pick(choice, "index", "finish_reason"), "delta", pick(delta, "role", "refusal"))
	} else if s.treatment.Gated && piece.Text != "" {
		raw = setRaw(remove(raw, "logprobs"), "delta.content", replaceText(delta.Get("content"), ""))
	}
	if state := s.choice(piece.Choice); s.treatment.Gated && state.roleQueued && delta.Get("role").Exists() {
		raw = remove(raw, "delta.role")
	}
	idle := piece.Aside == "" && !piece.CallsTool && choice.Get("finish_reason").Str == "" && gjson.Get(raw, "delta.role").Str == ""
	if idle && (s.treatment.AnswerOnly || s.treatment.Gated && piece.Text != "") {
		return ""
	}
	return raw
}

// holdFinish keeps a choice's finish for the end, and returns what can go before it.
func (s *chatStream) holdFinish(data, choice string, piece Piece) (now string) {
	speaks := piece.Aside != "" || piece.CallsTool || piece.Text != "" && !s.treatment.Gated
	if speaks || gjson.Get(choice, "delta.role").Str != "" && !s.choice(piece.Choice).roleQueued {
		now = setRaw(choice, "finish_reason", "null")
		choice = setRaw(remove(choice, "logprobs"), "delta", "{}")
	}
	s.choice(piece.Choice).finish = setRaw(data, "choices", "["+choice+"]")
	return now
}

func (s *chatStream) choice(index int) *chatChoice {
	if s.choices[index] == nil {
		s.choices[index] = &chatChoice{}
	}
	return s.choices[index]
}

func (s *chatStream) Say(choice int, text string) {
	if text != "" {
		s.queueDelta(choice, set("{}", "content", text))
	}
}

func (s *chatStream) queueDelta(choice int, delta string) {
	if state := s.choice(choice); !state.roleQueued {
		delta, state.roleQueued = set(delta, "role", Assistant), true
	}
	s.queue = append(s.queue, queuedChunk{choice, s.ownChunk(choice, delta, nil)})
}

func (s *chatStream) ownChunk(choice int, delta string, finish any) string {
	raw := set(setRaw(set("{}", "index", choice), "delta", delta), "finish_reason", finish)
	return setRaw(s.envelope, "choices", "["+raw+"]")
}

func (s *chatStream) Take() []byte {
	for _, choice := range s.choices {
		choice.roleSent = choice.roleQueued
	}
	var events []byte
	for _, chunk := range s.queue {
		events = appendEvent(events, "", chunk.data)
	}
	s.queue = s.queue[:0]
	return events
}

func (s *chatStream) Withhold(index int) {
	choice := s.choice(index)
	choice.withheld, choice.roleQueued = true, choice.roleSent
	// A chunk with no choice may hold the model's words as well.
	s.queue = slices.DeleteFunc(s.queue, func(chunk queuedChunk) bool { return chunk.choice == index || chunk.choice == noChoice })
	s.tail = slices.DeleteFunc(s.tail, func(data string) bool { return !gjson.Get(data, "usage").IsObject() })
}

func (s *chatStream) Finished() bool {
	return len(s.choices) > 0 && !slices.ContainsFunc(slices.Collect(maps.Values(s.choices)),
		func(choice *chatChoice) bool { return choice.finish == "" })
}

func (s *chatStream) ID() string    { return gjson.Get(s.envelope, "id").Str }
func (s *chatStream) Done() bool    { return s.done }
func (s *chatStream) Usage() *Usage { return s.usage }

func (s *chatStream) Finish(endings []Ending) {
	for _, ending := range endings {
		if ending.Refusal != "" {
			s.queueDelta(ending.Choice, set("{}", "refusal", ending.Refusal))
		}
		s.queue = append(s.queue, queuedChunk{ending.Choice, s.finishChunk(ending, s.many || len(endings) > 1)})
	}
	for _, data := range append(s.tail, doneData) {
		s.queue = append(s.queue, queuedChunk{noChoice, data})
	}
}

func (s *chatStream) finishChunk(ending Ending, many bool) string {
	chunk := s.choice(ending.Choice).finish
	switch {
	case ending.Withheld || chunk == "":
		// An upstream may say [DONE] without a reason, and SDKs throw without one.
		chunk = s.ownChunk(ending.Choice, "{}", ending.finishReason())
	case !gjson.Get(chunk, "choices.0.delta").IsObject():
		chunk = setRaw(chunk, "choices.0.delta", "{}")
	}
	if !s.choice(ending.Choice).annotated {
		chunk = ending.chatAnnotations(chunk, "choices.0.delta.annotations")
	}
	if ending.Result == nil {
		return chunk
	}
	// Python's stream helper keeps only the copy in the delta.
	result := string(marshal(ending.Result))
	chunk = setRaw(chunk, "choices.0.delta."+OurKey, result)
	if many {
		return setRaw(chunk, "choices.0."+OurKey, result)
	}
	return setRaw(chunk, OurKey, result)
}

func (s *chatStream) Failure(object []byte) []byte { return ErrorEvent(object) }
