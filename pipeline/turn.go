package pipeline

import (
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/openai"
	"plumbline/internal/upstream"
	"plumbline/judging"
	"plumbline/retrieval"
)

// contextTurns is how many earlier user turns a follow-up is read with.
const contextTurns = 2

// turn is one request to an agent, on its way through the pipeline.
type turn struct {
	*Pipeline
	id, owner string
	agent     config.Settings
	request   *openai.Request
	outgoing  upstream.Request
	// conceals is set if the caller is the public, who may not read the upstream's errors.
	conceals bool

	// question is the last user turn, so a tool turn finds the same sources again.
	question, earlier string
	// brought is not nil if the app sent sources, even none.
	brought []ground.Passage
	// grounded is set if the answer should come from sources that we number.
	grounded bool
	sources  []ground.Passage
	// found holds the sources that already stand in the messages.
	// context is such text that the app has not numbered, beside our own sources.
	found, context []ground.Passage
	// background is set for an app's own errand, such as a title.
	background bool
	dropped    []ground.Dropped
	scope      ground.Scope
	// responses and input are set if the agent is moderated. Messages at the omitted indexes do not go upstream.
	responses  config.Actions
	input      *ground.Screening
	omitted    map[int]bool
	transcript *transcript
	// replay is set for a case of a suite.
	replay    *Replay
	rehearsal bool
	// prepared is how long the steps before the chat model took.
	prepared time.Duration
	timing   sync.Mutex
	stages   []ground.Stage
	// endChat ends the chat stage, once.
	endChat func()
	// decision is set when Plumbline replies without the chat model.
	decision *decision
}

type decision struct {
	action ground.Action
	reason ground.Reason
	text   string
}

// content is empty for a client that asked for JSON, and would fail to parse
// the text. That client reads it in "refusal".
func (d *decision) content(request *openai.Request) string {
	if request.WantsJSON {
		return ""
	}
	return d.text
}

// admit checks a request against what its agent takes. It returns nil if there
// is nothing to do but relay it.
func (p *Pipeline) admit(call Call) (*turn, error) {
	if call.Agent == nil || call.onlyRelayed() {
		return nil, nil
	}
	t := &turn{Pipeline: p, agent: *call.Agent, request: call.Request.Parsed, outgoing: call.Request, owner: call.Owner, replay: call.replay}
	if t.rehearsal = call.Rehearsal; t.rehearsal {
		t.agent.Debug, t.agent.Result, call.wantsResult = true, config.FullResult, true
	}
	err := p.checkCeilings(t.agent)
	if err != nil {
		return nil, err
	}
	if t.public() {
		if t.request, err = t.request.ForPublic(t.agent.MaxInputChars, t.agent.MaxOutputTokens); err != nil {
			return nil, err
		}
		t.outgoing.Query, t.conceals = "", !call.wantsResult
	}
	ours := t.request.Ours
	if t.replay != nil && t.replay.Sources != nil {
		ours = `{"sources":` + string(t.replay.Sources) + "}"
	}
	if t.brought, err = requestSources(ours, t.agent.DefaultProvenance); err != nil {
		return nil, err
	}
	t.grounded = t.brought != nil || t.agent.Retrieves()
	if !t.grounded && !t.agent.Guarded() && !call.wantsResult {
		return nil, nil
	}
	if err := t.request.Checkable(); err != nil {
		return nil, err
	}
	if param := t.request.Revealing(); param != "" && t.withholds() {
		return nil, openai.Invalid("not_allowed", param, "%s is not allowed: it would spell out text that this agent may withhold", param)
	}
	if t.readsPrompt() {
		if err := t.readPrompt(); err != nil {
			return nil, err
		}
	}
	t.id = newResultID()
	if t.agent.Moderated {
		t.responses = p.config.Responses(t.agent)
	}
	return t, nil
}

// onlyRelayed spots the commonest such request before a turn is made for it.
func (c Call) onlyRelayed() bool {
	return !c.Agent.Guarded() && !c.Agent.Retrieves() && c.Request.Parsed.Ours == "" && c.replay == nil && !c.Rehearsal && !c.wantsResult
}

func newResultID() string { return "res_" + strings.ToLower(rand.Text()) }

func (t *turn) readConversation() {
	var asked []string
	for i, message := range slices.Backward(t.request.Messages) {
		if message.Role == openai.User && !t.omitted[i] && len(asked) <= contextTurns {
			asked = append(asked, t.said(message))
		}
	}
	if len(asked) > 0 {
		t.question = asked[0]
		slices.Reverse(asked[1:])
		t.earlier = strings.Join(asked[1:], "\n")
	}
}

// lastExchange returns the last user turn, with the question and answer before it.
func (t *turn) lastExchange() (last judging.Message) {
	for _, message := range t.request.Messages {
		switch message.Role {
		case openai.User:
			last = judging.Message{Text: t.said(message), Previous: last.Text, Reply: last.Reply}
		case openai.Assistant:
			last.Reply = message.Text()
		}
	}
	return last
}

// readings returns what the question may mean, alone or as a follow-up, the likelier first.
func (t *turn) readings() []string {
	if readings := (retrieval.Query{Text: t.question, Context: t.earlier}).Readings(); len(readings) > 0 {
		return readings
	}
	return []string{""}
}

func (t *turn) recorded() bool { return t.replay != nil && t.replay.Recorded != nil }

func (t *turn) public() bool { return t.agent.Audience == config.Public }

// withholds reports whether some of the model's text may never reach the client.
func (t *turn) withholds() bool {
	return t.agent.Citations == config.Enforce || t.agent.Release != config.Live
}

// skipped says why this turn's claims go unchecked, or returns "".
func (t *turn) skipped() ground.Skip {
	switch {
	case t.request.WantsJSON:
		return ground.SkippedStructuredOutput
	case t.background:
		return ground.SkippedBackground
	case t.scope == ground.SmallTalk:
		return ground.SkippedSmallTalk
	case t.agent.Citations == config.Off:
		return ground.SkippedCitationsOff
	default:
		return ""
	}
}
