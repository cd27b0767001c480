package openai

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// ownItem is the key of the one message that the client gets, among the upstream's output indexes.
const ownItem = -1

// responsesStream edits the events of the Responses API. The answer's text
// repeats in five kinds of event, so the upstream's messages are not patched but
// written anew, as one message; other items are relayed, and renumbered.
type responsesStream struct {
	request   *Request
	treatment Treatment
	// response is the newest response object; messages, the indexes of its messages.
	response gjson.Result
	messages map[int64]bool
	// spoken marks the text parts that have come, by output and content index.
	spoken map[[2]int64]bool
	// items holds each finished item, by the upstream's index.
	items     map[int64]gjson.Result
	messageID string

	queue []queuedEvent
	// order lists the items that the client has been sent, or will be at the end.
	order            []int64
	said             strings.Builder
	opened, withheld bool
	done             bool
	sequence         int
}

type queuedEvent struct {
	data string
	// item is the upstream's output index, or ownItem; nil for the response as a whole.
	item *int64
}

func newResponsesStream(request *Request, treatment Treatment) *responsesStream {
	return &responsesStream{
		request: request, treatment: treatment,
		messages: map[int64]bool{}, spoken: map[[2]int64]bool{}, items: map[int64]gjson.Result{},
	}
}

func (s *responsesStream) Read(data string) ([]Piece, error) {
	if strings.TrimSpace(data) == doneData {
		return nil, ErrIncomplete
	}
	event, err := parseReply(data)
	if err != nil {
		return nil, err
	}
	var piece Piece
	switch kind := event.Get("type").Str; {
	case kind == "error":
		return nil, reportedError(gjson.Parse(setRaw("{}", "error", pick(event, "message", "code", "param"))))
	case kind == "response.failed":
		return nil, cmp.Or(reportedError(event.Get("response")), malformedReply("says that it failed"))
	case kind == "response.completed", kind == "response.incomplete":
		piece = s.readEnd(event.Get("response"))
	case event.Get("response").IsObject():
		s.response = event.Get("response")
		shown := setRaw(s.request.shownResponse(s.response, s.treatment.AnswerOnly), "output", "[]")
		s.queue = append(s.queue, queuedEvent{data: setRaw(data, "response", shown)})
	case event.Get("output_index").Exists():
		piece = s.readItemEvent(kind, event)
	case !s.treatment.Gated:
		s.queue = append(s.queue, queuedEvent{data: data})
	}
	return []Piece{piece}, nil
}

func (s *responsesStream) readItemEvent(kind string, event gjson.Result) (piece Piece) {
	index, item := event.Get("output_index").Int(), event.Get("item")
	if kind == "response.output_item.done" {
		s.items[index] = item
	}
	if isMessage(item) || strings.HasPrefix(kind, "response.output_text.") {
		s.messages[index], s.messageID = true, cmp.Or(s.messageID, item.Get("id").Str, event.Get("item_id").Str)
		s.open()
	}
	switch {
	case kind == "response.output_text.delta":
		s.spoken[[2]int64{index, event.Get("content_index").Int()}] = true
		return s.heard(event.Get("delta").Str, event.Raw)
	case s.messages[index] && kind == "response.output_item.done":
		return s.unheard(index, item)
	case s.messages[index], s.treatment.AnswerOnly:
		return Piece{}
	case item.Exists():
		piece = itemPiece(item, s.treatment)
	default:
		var words strings.Builder
		gatherStrings(&words, "", gjson.Parse(remove(remove(event.Raw, "item_id"), "obfuscation")))
		piece.Aside = words.String()
	}
	if !s.withheld {
		s.queue = append(s.queue, queuedEvent{event.Raw, &index})
	}
	return piece
}

// heard takes in answer text. Unless it is gated it goes out at once, in its own event if it has one.
func (s *responsesStream) heard(text, event string) Piece {
	if !s.treatment.Gated && text != "" {
		s.queueText(text, event)
	}
	return Piece{Text: text}
}

// unheard returns what a finished message holds that never came as deltas.
func (s *responsesStream) unheard(index int64, item gjson.Result) Piece {
	var text strings.Builder
	for i, part := range item.Get("content").Array() {
		if key := [2]int64{index, int64(i)}; isTextPart(part) && !s.spoken[key] {
			text.WriteString(part.Get("text").Str)
			s.spoken[key] = true
		}
	}
	piece := s.heard(text.String(), "")
	piece.Aside = itemPiece(item, s.treatment).Aside
	return piece
}

// readEnd takes the final response's word for every item, so it screens any that differs from what came before.
func (s *responsesStream) readEnd(response gjson.Result) Piece {
	s.response, s.done = response, true
	end := Piece{CutOff: cutOff(response)}
	for i, item := range response.Get("output").Array() {
		index := int64(i)
		var piece Piece
		switch _, announced := s.items[index]; {
		case isMessage(item) && (s.messages[index] || len(s.spoken) == 0):
			piece = s.unheard(index, item)
		case isMessage(item), announced:
			continue
		case !s.treatment.AnswerOnly && !s.withheld:
			piece = itemPiece(item, s.treatment)
			s.queue = append(s.queue, queuedEvent{item: &index})
		}
		s.items[index] = item
		end.Text, end.Aside, end.CallsTool = end.Text+piece.Text, end.Aside+piece.Aside, end.CallsTool || piece.CallsTool
	}
	return end
}

func (s *responsesStream) Say(_ int, text string) {
	if text != "" {
		s.queueText(text, "")
	}
}

func (s *responsesStream) queueText(text, event string) {
	s.open()
	if !s.partOpen() {
		s.queueOwn("content_part.added", 0, "part", textPart(""))
	}
	if event == "" {
		event = set(`{"type":"response.output_text.delta","logprobs":[]}`, "delta", text)
	}
	s.queue = append(s.queue, queuedEvent{set(set(event, "item_id", s.messageID), "content_index", 0), new(int64(ownItem))})
	s.said.WriteString(text)
}

func (s *responsesStream) partOpen() bool { return s.said.Len() > 0 }

func (s *responsesStream) open() {
	if !s.opened {
		s.opened, s.messageID = true, cmp.Or(s.messageID, ownMessagePrefix+rand.Text())
		item := set(`{"type":"message","role":"assistant","status":"in_progress","content":[]}`, "id", s.messageID)
		s.queue = append(s.queue, queuedEvent{setRaw(`{"type":"response.output_item.added"}`, "item", item), new(int64(ownItem))})
	}
}

// queueOwn queues an event about one part of our message. Its fields are keys and raw values in turn.
func (s *responsesStream) queueOwn(kind string, part int, fields ...string) {
	event := set(set(set("{}", "type", "response."+kind), "item_id", s.messageID), "content_index", part)
	for pair := range slices.Chunk(fields, 2) {
		event = setRaw(event, pair[0], pair[1])
	}
	s.queue = append(s.queue, queuedEvent{event, new(int64(ownItem))})
}

// place returns the client's output index for an item.
func (s *responsesStream) place(item int64) int {
	if !slices.Contains(s.order, item) {
		s.order = append(s.order, item)
	}
	return slices.Index(s.order, item)
}

func (s *responsesStream) Take() (events []byte) {
	for _, event := range s.queue {
		if event.item != nil && event.data == "" {
			s.place(*event.item)
			continue
		}
		if event.item != nil {
			event.data = set(event.data, "output_index", s.place(*event.item))
		}
		events = s.frame(events, event.data)
	}
	s.queue = s.queue[:0]
	return events
}

func (s *responsesStream) frame(events []byte, data string) []byte {
	s.sequence++
	name := strings.Join(strings.Fields(gjson.Get(data, "type").Str), "")
	return appendEvent(events, name, set(data, "sequence_number", s.sequence-1))
}

// Withhold leaves our own message's events: they hold only text that was let through.
func (s *responsesStream) Withhold(int) {
	s.withheld = true
	s.queue = slices.DeleteFunc(s.queue, func(event queuedEvent) bool { return event.item != nil && *event.item != ownItem })
}

func (s *responsesStream) Finished() bool { return s.done }
func (s *responsesStream) Done() bool     { return s.done }
func (s *responsesStream) ID() string     { return s.response.Get("id").Str }
func (s *responsesStream) Usage() *Usage  { return usageOf(s.response.Get("usage")) }

func (s *responsesStream) Finish(endings []Ending) {
	ending := endings[0]
	ending.Text = s.said.String()
	var output []gjson.Result
	for index := range int64(len(s.items) + len(s.messages)) {
		output = append(output, s.items[index])
	}
	message := mergedMessage(output, ending)
	if s.opened || ending.Refusal != "" {
		s.open()
		message = set(message, "id", s.messageID)
		s.closeMessage(message)
	}
	for _, event := range s.queue {
		if event.item != nil {
			s.place(*event.item)
		}
	}
	var items []string
	for _, index := range s.order {
		if index == ownItem {
			items = append(items, message)
		} else if !ending.Withheld && s.items[index].Exists() {
			items = append(items, s.items[index].Raw)
		}
	}
	final := s.request.finalResponse(s.response, items, ending, s.treatment)
	kind := statusCompleted
	if gjson.Get(final, "status").Str == statusIncomplete {
		kind = statusIncomplete
	}
	s.queue = append(s.queue, queuedEvent{data: setRaw(set("{}", "type", "response."+kind), "response", final)})
}

func (s *responsesStream) closeMessage(message string) {
	for i, part := range gjson.Get(message, "content").Array() {
		if refusal := part.Get("refusal"); refusal.Exists() {
			s.queueOwn("content_part.added", i, "part", `{"type":"refusal","refusal":""}`)
			s.queueOwn("refusal.delta", i, "delta", refusal.Raw)
			s.queueOwn("refusal.done", i, "refusal", refusal.Raw)
		} else {
			if !s.partOpen() {
				s.queueOwn("content_part.added", i, "part", textPart(""))
			}
			for j, annotation := range part.Get("annotations").Array() {
				s.queueOwn("output_text.annotation.added", i, "annotation_index", fmt.Sprint(j), "annotation", annotation.Raw)
			}
			s.queueOwn("output_text.done", i, "text", part.Get("text").Raw, "logprobs", "[]")
		}
		s.queueOwn("content_part.done", i, "part", part.Raw)
	}
	s.queue = append(s.queue, queuedEvent{setRaw(`{"type":"response.output_item.done"}`, "item", message), new(int64(ownItem))})
}

// Failure gives the error both flat, as the API has it, and nested, which is what makes SDKs raise.
func (s *responsesStream) Failure(object []byte) []byte {
	event := set(pick(gjson.ParseBytes(object), "code", "message", "param"), "type", "error")
	return s.frame(nil, setRaw(event, "error", string(object)))
}
