package openai

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tmaxmax/go-sse"
)

// MaxEventBytes bounds one event of a checked stream.
const MaxEventBytes = 16 << 20

// EventStream is the content type of a streamed reply.
const EventStream = "text/event-stream"

// Heartbeat is a comment that keeps a silent stream's connection alive.
const Heartbeat = ": keep-alive\n\n"

// ErrIncomplete is a stream that ended before its answer did.
var ErrIncomplete = &ReplyError{Code: "upstream_stream_incomplete", Message: "the upstream's stream ended before the answer was finished"}

// Events yields the data of each event in a stream. It ends with an error if
// the stream breaks, or if a bare JSON error stands where an event should.
func Events(body io.Reader) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		watched := &eventReader{source: body}
		// The blank line completes a last event that the upstream left open.
		padded := io.MultiReader(watched, strings.NewReader("\n\n"))
		for event, err := range sse.Read(padded, &sse.ReadConfig{MaxEventSize: MaxEventBytes}) {
			if errors.Is(err, bufio.ErrTooLong) {
				yield("", &ReplyError{Code: "upstream_event_too_large",
					Message: fmt.Sprintf("an event from the upstream is over the limit of %d MiB", MaxEventBytes>>20)})
				return
			}
			if err != nil {
				break
			}
			if strings.TrimSpace(event.Data) != "" && event.Type != "ping" && !yield(event.Data, nil) {
				return
			}
		}
		if watched.err != nil {
			yield("", watched.err)
		}
	}
}

// eventReader ends a stream at a line of bare JSON, which the event parser would
// skip as an unknown field, and remembers why the stream ended.
type eventReader struct {
	source  io.Reader
	midLine bool
	err     error
}

func (r *eventReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	for i, b := range p[:n] {
		if b == '{' && !r.midLine {
			r.err = bareError(io.MultiReader(bytes.NewReader(p[i:n]), r.source))
			return i, io.EOF
		}
		r.midLine = b != '\n' && b != '\r'
	}
	if err != nil && !errors.Is(err, io.EOF) {
		r.err = err
	}
	return n, err
}

// bareError reads the JSON object that stands where an event should.
func bareError(rest io.Reader) error {
	var object json.RawMessage
	if json.NewDecoder(io.LimitReader(rest, MaxEventBytes)).Decode(&object) == nil {
		if err := reportedError(gjson.ParseBytes(object)); err != nil {
			return err
		}
	}
	return malformedReply("has JSON outside an event")
}

// appendEvent frames data, which is JSON or "[DONE]", on one line: many clients read no other form.
func appendEvent(stream []byte, name, data string) []byte {
	if name != "" {
		stream = append(append(append(stream, "event: "...), name...), '\n')
	}
	stream = append(append(stream, "data: "...), strings.ReplaceAll(data, "\n", " ")...)
	return append(stream, "\n\n"...)
}

// ErrorEvent frames an error object as the last event of a chat stream.
func ErrorEvent(object []byte) []byte {
	return appendEvent(nil, "", `{"error":`+string(object)+"}")
}
