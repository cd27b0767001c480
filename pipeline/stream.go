package pipeline

import (
	"context"
	"io"
	"maps"
	"slices"
	"time"

	"plumbline/config"
	"plumbline/internal/openai"
	"plumbline/internal/upstream"
)

// finishGrace is how long a stream may stay open, after every choice has
// finished, to send its usage and [DONE].
const finishGrace = 2 * time.Second

// stream checks a streamed reply and releases it as the agent's mode says. It
// goes on reading while verdicts are awaited, so a slow judge never stalls the model.
type stream struct {
	*turn
	wire   openai.Stream
	send   func([]byte) error
	mode   config.Release
	drafts map[int]*draft
	wake   chan struct{}
	size   int
}

type event struct {
	data string
	err  error
}

func (t *turn) releaseStream(ctx context.Context, response *upstream.Response) *Reply {
	s := &stream{turn: t, mode: t.agent.Release, drafts: map[int]*draft{}, wake: make(chan struct{}, 1)}
	s.wire = t.request.NewStream(openai.Treatment{Gated: s.mode != config.Live, AnswerOnly: t.public()})
	return &Reply{
		Status:  response.Status,
		Header:  t.replyHeader(response, openai.EventStream),
		Failure: s.wire.Failure,
		Events: func(send func([]byte) error) error {
			s.send = send
			return t.failed(s.run(ctx, response.Body))
		},
	}
}

func (s *stream) run(ctx context.Context, body io.ReadCloser) error {
	stop := make(chan struct{})
	defer func() {
		close(stop)
		body.Close()
		for _, d := range s.drafts {
			d.close()
		}
	}()
	err := s.follow(ctx, readEvents(body, stop))
	if s.endChat(); err != nil {
		return err
	}
	return s.finish(ctx)
}

// readEvents goes on to the end of the body after [DONE], which frees its connection for reuse.
func readEvents(body io.Reader, stop <-chan struct{}) <-chan event {
	events := make(chan event, 16)
	go func() {
		defer close(events)
		for data, err := range openai.Events(body) {
			select {
			case events <- event{data, err}:
			case <-stop:
				return
			}
		}
	}()
	return events
}

// follow reads the stream to the end of its answer, releasing what it may on the way.
func (s *stream) follow(ctx context.Context, events <-chan event) error {
	var grace <-chan time.Time
	for !s.wire.Done() && !s.allWithheld() {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-grace:
			return nil
		case <-s.wake:
		case next, open := <-events:
			switch {
			case !open && s.wire.Finished(), next.err != nil && s.complete():
				return nil
			case !open:
				return openai.ErrIncomplete
			case next.err != nil:
				return next.err
			}
			if err := s.read(ctx, next.data); err != nil {
				return err
			}
			if grace = nil; s.complete() {
				grace = time.After(finishGrace)
			}
		}
		if err := s.release(ctx); err != nil {
			return err
		}
	}
	return nil
}

// complete reports whether every choice that was asked for has come and ended.
func (s *stream) complete() bool { return s.wire.Finished() && len(s.drafts) >= s.request.Choices }

func (s *stream) read(ctx context.Context, data string) error {
	pieces, err := s.wire.Read(data)
	if err != nil {
		return err
	}
	for _, piece := range pieces {
		if s.size += len(piece.Text) + len(piece.Aside); s.size > maxReplyBytes {
			return errReplyTooLarge
		}
		if s.drafts[piece.Choice] == nil {
			s.drafts[piece.Choice] = s.newDraft(ctx, s.mode == config.Live, s.wake)
		}
		s.drafts[piece.Choice].write(piece)
	}
	return nil
}

// release sends what the mode lets go before the end.
func (s *stream) release(ctx context.Context) error {
	if s.mode == config.Whole {
		return nil
	}
	speaks := false
	for _, d := range s.drafts {
		d.advance(false)
		speaks = speaks || d.ready.Len() > 0
	}
	screens := s.agent.Moderated && s.mode != config.Live
	// Reasoning and tool calls wait in the queue, to be screened with the next sentence.
	if screens && !speaks {
		return nil
	}
	for choice, d := range s.drafts {
		if screens && d.withheld == nil {
			s.screenOutput(ctx, d)
		}
		if d.withheld == nil {
			s.say(choice, d)
		} else {
			d.queue = nil
			d.ready.Reset()
			s.wire.Withhold(choice)
		}
	}
	return s.flush()
}

// allWithheld reports whether the model is writing for nobody.
func (s *stream) allWithheld() bool {
	for _, d := range s.drafts {
		if d.withheld == nil {
			return false
		}
	}
	return len(s.drafts) >= s.request.Choices
}

func (s *stream) say(choice int, d *draft) {
	if text := d.take(); s.mode != config.Live {
		s.wire.Say(choice, text)
	}
}

func (s *stream) flush() error {
	if events := s.wire.Take(); len(events) > 0 {
		return s.send(events)
	}
	return nil
}

func (s *stream) finish(ctx context.Context) error {
	for _, d := range s.drafts {
		d.lastToken()
	}
	for s.mode == config.Sentence && s.awaitsVerdicts() {
		if err := s.release(ctx); err != nil {
			return err
		}
		if s.awaitsVerdicts() {
			<-s.wake
		}
	}
	var endings []openai.Ending
	for _, choice := range slices.Sorted(maps.Keys(s.drafts)) {
		d := s.drafts[choice]
		answer := s.conclude(ctx, choice, d)
		if err := ctx.Err(); err != nil {
			return err
		}
		if d.withheld != nil {
			s.wire.Withhold(choice)
		}
		s.record(ctx, choice, d, answer, s.wire)
		s.say(choice, d)
		s.wire.Say(choice, s.aidReader(&answer))
		endings = append(endings, s.ending(choice, d, answer))
	}
	s.wire.Finish(endings)
	return s.flush()
}

func (s *stream) awaitsVerdicts() bool {
	for _, d := range s.drafts {
		if len(d.queue) > 0 {
			return true
		}
	}
	return false
}
