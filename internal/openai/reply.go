package openai

import (
	"github.com/tidwall/gjson"
)

// Piece is what one choice says in an event, or in a whole reply.
type Piece struct {
	Choice int
	// Text is the answer; Aside is all else that has words: reasoning, tool calls.
	Text, Aside string
	CallsTool   bool
	// CutOff is set if the choice ended on the model's token limit.
	CutOff bool
}

// Ending is Plumbline's last word on one choice.
type Ending struct {
	Choice int
	// Text is the whole answer as the client gets it.
	Text string
	// Refusal, if set, goes in the field that a client which asked for JSON reads.
	Refusal string
	// Withheld leaves out everything that the model wrote; Filtered gives moderation as the reason.
	Withheld, Filtered bool
	Annotations        []Annotation
	// Result is sent under OurKey, unless it is nil.
	Result any
}

const urlCitation = "url_citation"

// Annotation links a marker, placed in code points, to its source.
type Annotation struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	Start int    `json:"start_index"`
	End   int    `json:"end_index"`
}

// chatAnnotations adds the ending's annotations to the list at path, in chat's nested form.
func (e Ending) chatAnnotations(document, path string) string {
	if len(e.Annotations) == 0 {
		return document
	}
	var all []string
	for _, theirs := range gjson.Get(document, path).Array() {
		all = append(all, theirs.Raw)
	}
	for _, annotation := range e.Annotations {
		all = append(all, set(set("{}", "type", urlCitation), urlCitation, annotation))
	}
	return setRaw(document, path, rawArray(all))
}

func (e Ending) finishReason() string {
	if e.Filtered {
		return finishBlocked
	}
	return finishStop
}

// Usage is a reply's token counts. A nil *Usage means that they are unknown.
type Usage struct{ Input, Output int }

func usageOf(usage gjson.Result) *Usage {
	if !usage.IsObject() {
		return nil
	}
	return &Usage{
		Input:  int(usage.Get("prompt_tokens").Int() + usage.Get("input_tokens").Int()),
		Output: int(usage.Get("completion_tokens").Int() + usage.Get("output_tokens").Int()),
	}
}

// Treatment says how much of a reply Plumbline takes over.
type Treatment struct {
	// Gated takes the answer's text out of a stream's events; Say puts text back.
	Gated bool
	// AnswerOnly drops all that is not the answer, such as reasoning.
	AnswerOnly bool
}

// Whole is a reply that came in one body.
type Whole interface {
	ID() string
	Pieces() []Piece
	Usage() *Usage
	// Finish returns the client's body. It takes one ending for each piece, in order.
	Finish([]Ending) []byte
}

// Stream turns an upstream's events into the client's. It is for one goroutine.
type Stream interface {
	// Read takes in the data of one event, and queues what may be relayed of it.
	Read(data string) ([]Piece, error)
	// Say queues text for a choice.
	Say(choice int, text string)
	// Take returns the queued events, framed for the wire, and empties the queue.
	Take() []byte
	// Withhold drops what is queued for a choice, and all that the model still sends for it.
	Withhold(choice int)
	// Finished reports whether every choice has ended; Done, whether the stream said that it has.
	Finished() bool
	Done() bool
	ID() string
	Usage() *Usage
	// Finish queues the closing events.
	Finish([]Ending)
	// Failure frames an error object as this stream's last event.
	Failure(object []byte) []byte
}

// ReadWhole reads the upstream's unstreamed reply to this request.
func (r *Request) ReadWhole(body []byte, treatment Treatment) (Whole, error) {
	reply, err := parseReply(string(body))
	if err != nil {
		return nil, err
	}
	if r.responses {
		return readResponsesWhole(r, reply, treatment)
	}
	return readChatWhole(reply, treatment)
}

// NewStream returns the editor for the upstream's streamed reply to this request.
func (r *Request) NewStream(treatment Treatment) Stream {
	if r.responses {
		return newResponsesStream(r, treatment)
	}
	return newChatStream(r, treatment)
}

func parseReply(raw string) (gjson.Result, error) {
	if err := Validate([]byte(raw)); err != nil {
		return gjson.Result{}, malformedReply("is not one well-formed JSON object")
	}
	reply := gjson.Parse(raw)
	return reply, reportedError(reply)
}
