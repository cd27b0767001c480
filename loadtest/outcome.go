package main

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tmaxmax/go-sse"
)

// maxDocument bounds a request's body, a plain reply and one event.
const maxDocument = 32 << 20

// outcome is what became of one chat request.
type outcome struct {
	due   time.Time
	begun func()

	// status is 0 if no reply came.
	status int
	err    error
	// The times count from due. Those of tokens are 0 unless a stream brought text.
	latency, firstToken, lastToken, verdicts time.Duration
	// longestGap is between two tokens.
	longestGap     time.Duration
	events, claims int
	// result is the last one's JSON.
	result string
	// unchecked holds the reason of each unchecked claim.
	unchecked []string
}

func (o *outcome) read(response *http.Response) error {
	o.status = response.StatusCode
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		return o.readStream(response.Body)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxDocument))
	if err != nil || o.status != http.StatusOK {
		return err
	}
	if !gjson.ValidBytes(body) || !gjson.GetBytes(body, "choices").IsArray() {
		return errors.New("the reply is not a chat completion of at most 32 MiB")
	}
	o.countClaims(gjson.ParseBytes(body))
	return nil
}

func (o *outcome) readStream(body io.Reader) error {
	ending := errors.New("the stream ended without [DONE]")
	for event, err := range sse.Read(body, &sse.ReadConfig{MaxEventSize: maxDocument}) {
		if err != nil {
			return err
		}
		o.events++
		if event.Data == "[DONE]" {
			ending = nil
			continue
		}
		chunk := gjson.Parse(event.Data)
		if failure := chunk.Get("error"); failure.Type != gjson.Null {
			return errors.New("error event: " + failure.Raw)
		}
		if chunk.Get("choices.0.delta.content").Str != "" {
			o.sawToken()
		}
		if strings.Contains(event.Data, `"plumbline"`) {
			o.countClaims(chunk)
		}
	}
	return ending
}

func (o *outcome) sawToken() {
	now := max(time.Since(o.due), 1)
	if o.firstToken == 0 {
		o.firstToken, o.lastToken = now, now
		o.begun()
	}
	o.longestGap, o.lastToken = max(o.longestGap, now-o.lastToken), now
}

// countClaims leaves out the copy of the result that a stream has inside delta.
func (o *outcome) countClaims(document gjson.Result) {
	results := document.Get("choices.#.plumbline").Array()
	if len(results) == 0 {
		results = append(results, document.Get("plumbline"))
	}
	for _, result := range results {
		o.result, o.verdicts = result.Raw, time.Since(o.due)
		for _, claim := range result.Get("claims").Array() {
			o.claims++
			if claim.Get("verdict").Str == "unchecked" {
				o.unchecked = append(o.unchecked, strings.Clone(cmp.Or(claim.Get("reason").Str, "no reason given")))
			}
		}
	}
}
