package pipeline

import (
	"errors"
	"fmt"
	"net/http"

	"plumbline/internal/openai"
	"plumbline/internal/upstream"
)

// An upstream's error can name the operator's account or quote the prompt, so
// the public is told this in its place.
const (
	concealedCode    = "upstream_error"
	concealedMessage = "the chat model could not answer"
)

var retryHeaders = []string{"Retry-After", "Retry-After-Ms", "X-Should-Retry"}

// concealedFailure keeps only the status and retry headers of an upstream's error.
func (t *turn) concealedFailure(response *upstream.Response) *Reply {
	defer response.Body.Close()
	t.log.Warn("upstream refused a public agent's request", "agent", t.agent.Name, "status", response.Status)
	header := http.Header{"Content-Type": {"application/json"}}
	for _, name := range retryHeaders {
		header[name] = response.Header[name]
	}
	body := fmt.Appendf(nil, `{"error":{"message":%q,"type":"server_error","param":null,"code":%q}}`, concealedMessage, concealedCode)
	return &Reply{Status: response.Status, Header: header, Body: body}
}

// concealed does the same for an error that came inside a reply or stream.
func (t *turn) concealed(err error) error {
	var reported *openai.ReplyError
	if t.conceals && errors.As(err, &reported) && reported.Code == concealedCode {
		return &openai.ReplyError{Code: concealedCode, Message: concealedMessage}
	}
	return err
}
