package pipeline

import (
	"context"
	"slices"
	"strings"
	"time"

	"plumbline/config"
	"plumbline/enforce"
	"plumbline/ground"
	"plumbline/internal/openai"
	"plumbline/judging"
	"plumbline/judging/claims"
)

// draft is one choice while the model writes it: split, judged, then edited, in
// order. It is for one goroutine.
type draft struct {
	splitter claims.Splitter
	// review is nil if the claims are not checked.
	review *judging.Review
	queue  []queued
	policy enforce.Policy
	editor *enforce.Editor
	// shadow enforces on a copy, where the client gets the unedited text.
	shadow *enforce.Editor
	// hidesThinking leaves out reasoning between think tags.
	hidesThinking bool
	// marks writes verdicts into the text.
	marks   bool
	refusal string

	// live is set if the client gets the text as it is written.
	live bool
	// written and aside are the words that may reach the client; output is the
	// screening of their first screened bytes; withheld, what replaces them.
	written, aside strings.Builder
	screened       int
	output         *ground.Screening
	withheld       *decision

	// ended is when the last token came.
	ended time.Time
	// ready is edited text that has not been taken yet.
	ready             strings.Builder
	taken             bool
	speaks            bool
	callsTool, cutOff bool
}

type queued struct {
	segment ground.Segment
	// pending is nil for a segment that needs no verdict.
	pending *judging.Pending
}

// newDraft starts a choice. With live set, the client gets its text unedited.
func (t *turn) newDraft(ctx context.Context, live bool, wake chan<- struct{}) *draft {
	d := &draft{hidesThinking: t.public(), refusal: t.agent.Refusal, live: live}
	if t.decision == nil && t.skipped() == "" {
		d.review = t.review(t.metered(ctx, t.payer(), stageCitations, t.config.Checks.Citations.Judge), judging.Brief{
			Question: t.readings()[0], UserWords: t.userWords(), Sources: slices.Concat(t.sources, t.found),
			CitationsOptional: !t.agent.CitationsNeeded, Debug: t.agent.Debug, Wake: wake,
		})
		d.policy, d.marks = t.policy(t.agent), t.agent.InlineMarks
	}
	if d.review != nil && (live || t.replay != nil || !d.policy.Enforce) {
		d.policy.Enforce = true
		d.shadow, d.policy = enforce.NewEditor(d.policy), enforce.Policy{}
	}
	d.editor = enforce.NewEditor(d.policy)
	return d
}

func (p *Pipeline) review(ctx context.Context, brief judging.Brief) *judging.Review {
	brief.MaxPairs, brief.Timeout = p.config.Checks.Citations.MaxPairs, p.config.Checks.Citations.Timeout
	return p.claimJudge().Review(ctx, brief)
}

func (p *Pipeline) policy(agent config.Settings) enforce.Policy {
	return enforce.Policy{
		Enforce:          agent.Citations == config.Enforce,
		Strict:           agent.Strict,
		RemoveSentence:   agent.Remove == config.RemoveSentence,
		RequireCitations: agent.CitationsNeeded,
		RefuseUnchecked:  agent.OnUnchecked == config.RefuseUnchecked,
		AutoAccept:       float64(p.config.Checks.Citations.AutoAccept),
		Refusal:          agent.Refusal,
		Repair:           agent.Repair,
	}
}

func (d *draft) write(piece openai.Piece) {
	if d.withheld != nil {
		return
	}
	d.aside.WriteString(piece.Aside)
	d.speaks = d.speaks || strings.TrimSpace(piece.Text) != ""
	d.callsTool, d.cutOff = d.callsTool || piece.CallsTool, d.cutOff || piece.CutOff
	for _, segment := range d.splitter.Write(piece.Text) {
		d.enqueue(segment, false)
	}
}

// lastToken ends the text, and starts the judges' clock.
func (d *draft) lastToken() {
	d.ended = time.Now()
	segments := d.splitter.Close()
	for i, segment := range segments {
		d.enqueue(segment, d.cutOff && i == len(segments)-1 && !endsSentence(segment))
	}
	if d.review != nil {
		d.review.LastToken()
	}
}

// endsSentence reports whether the model got as far as a stop or a closing marker.
func endsSentence(segment ground.Segment) bool {
	raw := strings.TrimRight(segment.Raw, " *_\"'”’")
	return strings.TrimRight(raw, ".!?。！？]】］|\n") != raw
}

func (d *draft) enqueue(segment ground.Segment, fragment bool) {
	if !d.hidesThinking || segment.Kind != ground.Thinking {
		d.written.WriteString(segment.Raw)
	}
	item := queued{segment: segment}
	switch {
	case d.review == nil:
	case segment.EndsThinking:
		d.review.Restart()
	case segment.Kind == ground.Factual && fragment:
		item.pending = d.review.Unchecked(segment, ground.AnswerCutOff)
	case segment.Kind == ground.Factual:
		item.pending = d.review.Submit(segment)
	}
	d.queue = append(d.queue, item)
}

// advance edits the segments whose verdicts are in; with wait, all of them.
func (d *draft) advance(wait bool) {
	for ; len(d.queue) > 0; d.queue = d.queue[1:] {
		item, claim := d.queue[0], ground.Claim{}
		if item.pending != nil {
			if !wait && !item.pending.Ready() {
				return
			}
			claim = item.pending.Claim()
		}
		d.edit(item.segment, claim)
	}
}

func (d *draft) edit(segment ground.Segment, claim ground.Claim) {
	if d.hidesThinking && segment.EndsThinking && !d.taken {
		if d.shadow != nil {
			d.shadow.Add(segment, claim)
		}
		d.editor = enforce.NewEditor(d.policy)
		d.ready.Reset()
	}
	if d.hidesThinking && segment.Kind == ground.Thinking {
		return
	}
	if d.marks && (claim.Suggestion == nil || !d.policy.Enforce || !d.policy.Repair) {
		segment = marked(segment, claim)
	}
	d.ready.WriteString(d.editor.Add(segment, claim))
	if d.shadow != nil {
		d.shadow.Add(segment, claim)
	}
}

// take returns the text that has become ready since the last call.
func (d *draft) take() string {
	text := d.ready.String()
	d.ready.Reset()
	d.taken = d.taken || text != ""
	return text
}

// finish waits for the last verdicts. The text still to be sent is then ready.
func (d *draft) finish() enforce.Outcome {
	d.advance(true)
	outcome := d.outcomeOf(d.editor)
	d.ready.WriteString(outcome.Rest)
	if d.review == nil {
		outcome.Claims = nil
	}
	return outcome
}

// outcomeOf closes an editor. A turn that calls a tool is not the model's last
// word, so its failed text is left out with no refusal in its place.
func (d *draft) outcomeOf(editor *enforce.Editor) enforce.Outcome {
	outcome := editor.Close()
	if d.callsTool && outcome.Action == ground.Refused {
		outcome.Text, outcome.Rest = strings.TrimSuffix(outcome.Text, d.refusal), strings.TrimSuffix(outcome.Rest, d.refusal)
		outcome.Action, outcome.Reason, outcome.Escalate = ground.Edited, "", false
	}
	return outcome
}

func (d *draft) close() {
	if d.review != nil {
		d.review.Close()
	}
}
