package pipeline

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"plumbline/internal/openai"
	"plumbline/internal/upstream"
)

// maxReplyBytes bounds a checked reply: its body, or all the words of its stream.
const maxReplyBytes = 32 << 20

var errReplyTooLarge = &openai.ReplyError{
	Code: "upstream_reply_too_large", Message: fmt.Sprintf("the upstream's reply is over the limit of %d MiB", maxReplyBytes>>20),
}

// releaseWhole checks and edits a reply that is not streamed.
func (t *turn) releaseWhole(ctx context.Context, response *upstream.Response) (*Reply, error) {
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if t.endChat(); err != nil {
		return nil, err
	}
	if len(body) > maxReplyBytes {
		return nil, errReplyTooLarge
	}
	whole, err := t.request.ReadWhole(body, openai.Treatment{AnswerOnly: t.public()})
	if err != nil {
		return nil, err
	}
	var drafts []*draft
	for _, piece := range whole.Pieces() {
		d := t.newDraft(ctx, false, nil)
		defer d.close()
		d.write(piece)
		d.lastToken()
		drafts = append(drafts, d)
	}
	reply := &Reply{Status: response.Status, Header: t.replyHeader(response, "application/json")}
	endings := make([]openai.Ending, len(drafts))
	for choice, d := range drafts {
		answer := t.conclude(ctx, choice, d)
		t.aidReader(&answer)
		t.record(ctx, choice, d, answer, whole)
		reply.Answers, endings[choice] = append(reply.Answers, answer), t.ending(choice, d, answer)
	}
	reply.Body = whole.Finish(endings)
	return reply, ctx.Err()
}

// replyHeader keeps the upstream's headers, but not those about a body that we change.
func (t *turn) replyHeader(response *upstream.Response, contentType string) http.Header {
	header := response.Header
	if t.public() {
		header = http.Header{}
	}
	header.Del("Etag")
	header.Del("Content-Digest")
	header.Set("Content-Type", contentType)
	header.Set("X-Plumbline-Result-Id", t.id)
	return header
}
