package pipeline

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"plumbline/config"
	"plumbline/enforce"
	"plumbline/ground"
	"plumbline/internal/openai"
	"plumbline/internal/upstream"
)

// AgentPrefix starts a model name that selects an agent.
const AgentPrefix = "agent:"

// Call is a client's request.
type Call struct {
	// Agent is nil for a request that passes through to the default upstream.
	Agent *config.Settings
	// Request.Parsed is set on the routes that generate an answer.
	Request upstream.Request
	// Owner names the key that may ask for the result later.
	Owner string
	// Rehearsal is for the playground: the full result with debug on, and no trace but in the ledger.
	Rehearsal bool
	// wantsResult takes a request the whole way although nothing is turned on.
	wantsResult bool
	replay      *Replay
}

// Reply is what goes back to the client. Exactly one of Body, Relayed and Events is in use.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
	// Answers holds each choice of a checked Body.
	Answers []Answer
	// Relayed is the upstream's own body, of Length bytes or -1. The caller must close it.
	Relayed io.ReadCloser
	Length  int
	// Events runs a checked stream. The caller must call it once. After an
	// error, Failure frames an error object as the stream's last event.
	Events  func(send func([]byte) error) error
	Failure func(object []byte) []byte
}

// Answer is one choice, with its full result whatever the agent shows its clients.
type Answer struct {
	Text   string
	Result ground.Result

	annotations []openai.Annotation
	// enforced is what enforce made of the answer, or would have.
	enforced enforce.Outcome
}

// Answer takes a request the whole way. It returns once the reply's status is
// known; cancelling ctx stops all the work, that of a stream included.
func (p *Pipeline) Answer(ctx context.Context, call Call) (*Reply, error) {
	t, err := p.admit(call)
	if err != nil {
		return nil, err
	}
	if t == nil {
		return p.Relay(ctx, call)
	}
	t.count(ground.MetricRequests, "checked", 1)
	ctx, t.transcript = startTranscript(ctx, t.agent.Debug)
	began := time.Now()
	if err := t.prepare(ctx); err != nil {
		return nil, t.failed(err)
	}
	t.prepared = time.Since(began)
	t.countTurn()
	response, err := t.generate(ctx)
	if err != nil || response.Status/100 != 2 {
		t.endChat()
		t.count(ground.MetricRequests, "failed", 1)
	}
	if err != nil {
		return nil, err
	}
	switch {
	case response.Status/100 != 2 && t.conceals:
		return t.concealedFailure(response), nil
	case response.Status/100 != 2:
		return relayed(response), nil
	case response.Streams():
		return t.releaseStream(ctx, response), nil
	default:
		reply, err := t.releaseWhole(ctx, response)
		return reply, t.failed(err)
	}
}

// failed counts an error, if there is one, and returns what the client may be told of it.
func (t *turn) failed(err error) error {
	if err != nil && !errors.Is(err, context.Canceled) {
		t.count(ground.MetricRequests, "failed", 1)
	}
	return t.concealed(err)
}

// modelPatch sets the agent's model. With none to set, an agent's name is taken
// out: servers of one model need no name, and the others then ask for one.
func modelPatch(agent *config.Settings, request *openai.Request) openai.Patch {
	if agent == nil {
		return openai.Patch{}
	}
	return openai.Patch{Model: agent.Model, NoModel: agent.Model == "" && strings.HasPrefix(request.Model, AgentPrefix)}
}

// generate calls the chat model, unless the turn is already decided.
func (t *turn) generate(ctx context.Context) (*upstream.Response, error) {
	t.endChat = func() {}
	if t.decision != nil {
		return upstream.Fixed(t.request, t.agent.Model, t.decision.content(t.request)), nil
	}
	if t.recorded() {
		return upstream.Fixed(t.request, t.agent.Model, *t.replay.Recorded), nil
	}
	patch := modelPatch(&t.agent, t.request)
	patch.System, patch.Omit = t.systemPrompt(), t.omitted
	settings := t.config.Upstreams[t.agent.Upstream]
	patch.AskUsage, patch.Merge, patch.NoDocuments = settings.StreamUsage, settings.MergeSystem, t.readsPrompt() && settings.RejectsDocuments()
	if t.grounded {
		patch.EditAnswer = withoutMarkers
	} else if t.agent.SourceList || t.agent.InlineMarks {
		patch.EditAnswer = withoutAids
	}
	if t.public() {
		patch.MaxTokens = t.agent.MaxOutputTokens
	}
	outgoing := t.outgoing
	outgoing.Parsed, outgoing.Body = t.request, t.request.Patched(patch)
	outgoing.Question, outgoing.Sources = t.readings()[0], slices.Concat(t.sources, t.found)
	ctx, end := t.stage(t.inLine(ctx, t.agent.Name, stageChat), stageChat)
	t.endChat = sync.OnceFunc(func() { end("") })
	response, err := t.upstreams[t.agent.Upstream].Do(ctx, outgoing)
	if err == nil && response.Status/100 == 2 {
		response.Body = t.meterChat(response.Body, t.payer(), stageChat, &t.agent, t.request.Model)
	}
	return response, err
}
