package faults

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"plumbline/e2e/internal/harness"
)

// How a reply ends.
const (
	finished = "finish"
	failed   = "error"
	stopped  = "nothing"
	cut      = "a cut connection"
	left     = "the client's leaving"
)

// reply is what a client saw, on either route.
type reply struct {
	status int
	raw    string
	stream bool
	// choices has as many entries as any request asks for.
	choices [2]choice
	ending  string
	// endings counts the events that end a stream.
	endings int
	// kept is the body of a 200 from /v1/results.
	kept string
}

type choice struct {
	text     string
	result   gjson.Result
	finished bool
}

func send(ctx context.Context, client *http.Client, url string, p plan) *reply {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(p.patience, 4*harness.Patience))
	defer cancel()
	path, body := p.request()
	r := &reply{ending: stopped}
	header, err := r.fetch(ctx, client, http.MethodPost, url+path, body, p.appetite)
	if r.stream = strings.HasPrefix(header.Get("Content-Type"), "text/event-stream"); r.stream {
		r.readStream(p.choices)
	} else {
		r.readWhole()
	}
	switch {
	case p.patience > 0 && errors.Is(err, context.DeadlineExceeded), p.appetite > 0 && int64(len(r.raw)) == p.appetite:
		r.ending = left
	case ctx.Err() != nil && err != nil:
		r.ending = stopped
	case err != nil:
		r.ending = cut
	case r.ending == finished && p.agent.name == "whole":
		var kept reply
		_, err := kept.fetch(ctx, client, http.MethodGet, url+"/v1/results/"+r.choices[0].result.Get("id").Str, "", 0)
		if err == nil && kept.status == http.StatusOK {
			r.kept = kept.raw
		}
	}
	return r
}

// fetch reads a body to its end, or else its first bytes if most is set.
func (r *reply) fetch(ctx context.Context, client *http.Client, method, url, body string, most int64) (http.Header, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	raw, err := io.ReadAll(io.LimitReader(response.Body, cmp.Or(most, 1<<20)))
	r.status, r.raw = response.StatusCode, string(raw)
	return response.Header, err
}

func (r *reply) readWhole() {
	if !gjson.Valid(r.raw) {
		return
	}
	body := gjson.Parse(r.raw)
	r.choices[0].text = body.Get("output.0.content.0.text").Str
	r.readChoices(body, "message")
	if r.status == http.StatusOK {
		r.ending = finished
	} else if body.Get("error").IsObject() {
		r.ending = failed
	}
}

func (r *reply) readChoices(document gjson.Result, textKey string) {
	for _, item := range document.Get("choices").Array() {
		c := &r.choices[item.Get("index").Int()]
		c.text += item.Get(textKey + ".content").Str
		c.finished = c.finished || item.Get("finish_reason").Str != ""
		c.takeResult(item)
	}
	r.choices[0].takeResult(document)
}

func (c *choice) takeResult(holder gjson.Result) {
	if result := holder.Get("plumbline"); result.Exists() {
		c.result = result
	}
}

// readStream takes the ending from the last event alone.
func (r *reply) readStream(choices int) {
	for line := range strings.Lines(r.raw) {
		data, ok := strings.CutPrefix(strings.TrimSpace(line), "data: ")
		if !ok {
			continue
		}
		var event gjson.Result
		if gjson.Valid(data) {
			event = gjson.Parse(data)
		}
		r.readChoices(event, "delta")
		r.choices[0].takeResult(event.Get("response"))
		r.ending = stopped
		switch kind := event.Get("type").Str; {
		case kind == "response.output_text.delta":
			r.choices[0].text += event.Get("delta").Str
		case data == "[DONE]" && r.choices[0].finished && r.choices[choices-1].finished, kind == "response.completed", kind == "response.incomplete":
			r.ending = finished
			r.endings++
		case event.Get("error").IsObject():
			r.ending = failed
			r.endings++
		}
	}
}

// has looks in every byte, and in the texts, whose words may have come in several events.
func (r *reply) has(text string) bool {
	return strings.Contains(harness.WithoutIDs(r.raw+r.kept)+r.choices[0].text+r.choices[1].text, text)
}

// verdict is that of the claim with the given word, or "" if the result has none.
func (c choice) verdict(word string) string {
	for _, claim := range c.result.Get("claims").Array() {
		if strings.Contains(claim.Get("text").Str, word) {
			return claim.Get("verdict").Str
		}
	}
	return ""
}

func (c choice) reason() string { return c.result.Get("reason").Str }
