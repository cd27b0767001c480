// Package openai reads and patches raw OpenAI JSON and its event streams.
// Nothing is decoded and encoded again, so what it does not know survives.
package openai

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// Error is the object under "error" in a reply.
type Error struct {
	Message string  `json:"message"`
	Type    string  `json:"type"`
	Param   *string `json:"param"`
	Code    string  `json:"code"`
}

// RequestError is a fault in what the client sent.
type RequestError struct {
	Code, Param, Message string
}

func (e *RequestError) Error() string { return e.Message }

// Invalid returns a RequestError about one parameter, which may be "".
func Invalid(code, param, format string, args ...any) error {
	return &RequestError{Code: code, Param: param, Message: fmt.Sprintf(format, args...)}
}

// ReplyError is a reply that broke off, reported an error or could not be read.
type ReplyError struct {
	Code, Message string
	// Upstream is the upstream's own error object, where it sent one.
	Upstream []byte
}

func (e *ReplyError) Error() string { return e.Message }

func malformedReply(format string, args ...any) error {
	return &ReplyError{Code: "upstream_reply_malformed", Message: "the upstream's reply " + fmt.Sprintf(format, args...)}
}

// reportedError returns the error that an upstream put in a reply or event, if any.
func reportedError(reply gjson.Result) error {
	reported := reply.Get("error")
	if !reported.Exists() && reply.Get("object").Str == "error" {
		reported = reply
	}
	switch {
	case reported.IsObject():
		return &ReplyError{Code: "upstream_error", Message: reported.Get("message").String(), Upstream: []byte(reported.Raw)}
	case reported.Str != "":
		return &ReplyError{Code: "upstream_error", Message: reported.Str}
	default:
		return nil
	}
}

// Excerpt shortens a client's text for an error message.
func Excerpt(text string) string {
	const most = 80
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
