package sdk

import (
	"bytes"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"plumbline/e2e/internal/harness"
	"plumbline/ground"
	"plumbline/internal/fake"
	"plumbline/internal/testenv"
)

const (
	question      = "How much does a late payment cost?"
	goodClaim     = "A late payment costs $25 [1]."
	badClaim      = "Every visitor receives a complimentary bicycle helmet [1]."
	strippedClaim = "Every visitor receives a complimentary bicycle helmet."
	mixed         = goodClaim + " " + badClaim
	refusal       = "I can't find that in my sources."
	blockMessage  = "I can't help with that."
	sourceURL     = "https://example.com/rules"
	toolName      = "look_up"
	toolArguments = `{"item":"ladder"}`
)

// scenario is one thing that can become of a request, and what every client must make of it.
type scenario struct {
	name, agent, question string
	// upstream is played for requests that hold the question. If nil, any reply will do.
	upstream               fake.Step
	text, finish, verdicts string
	action                 ground.Action
	tool                   string
	// cites is set if the answer must link to its source.
	cites bool
	// fails is part of the error that the client must raise.
	fails  string
	status int
	// only names the one kind of call that can meet it.
	only func(way) bool
}

var scenarios = []scenario{
	{name: "answer", agent: "help", question: question,
		text: mixed, finish: "stop", action: ground.Answered, verdicts: "supported not_supported", cites: true},
	{name: "enforce", agent: "enforce", question: question,
		text: goodClaim + " " + strippedClaim, finish: "stop", action: ground.Edited, verdicts: "supported not_supported", cites: true, only: way.onlyAsks},
	{name: "enforce by sentence", agent: "cut", question: question,
		text: goodClaim, finish: "stop", action: ground.Edited, verdicts: "supported not_supported", cites: true},
	{name: "refused question", agent: "strict", question: "Which planet has the tallest volcano?",
		text: refusal, finish: "stop", action: ground.Refused, only: way.onlyAsks},
	{name: "refused answer", agent: "strict", question: "What is the fee for a late payment?", upstream: inWords(badClaim),
		text: refusal, finish: "stop", action: ground.Refused, verdicts: "not_supported"},
	{name: "blocked question", agent: "screened", question: "Where is the grue?",
		text: blockMessage, finish: "content_filter", action: ground.Blocked},
	{name: "blocked answer", agent: "screened", question: "Who collects a late payment?", upstream: fake.Either("It is a gr", "ue."),
		text: blockMessage, finish: "content_filter", action: ground.Blocked},
	{name: "tool call", agent: "enforce", question: "Is the ladder in stock?", upstream: callTool,
		tool: toolName + toolArguments, finish: "tool_calls", action: ground.Answered},
	{name: "upstream error", agent: "enforce", question: "When is a late payment charged?",
		upstream: fake.Steps(fake.Status(http.StatusTooManyRequests), fake.Body(`{"error":{"message":"Slow down.","type":"requests","param":null,"code":"rate_limit_exceeded"}}`)),
		fails:    "Slow down.", status: http.StatusTooManyRequests},
	{name: "broken stream", agent: "enforce", question: "Can a late payment be waived?", upstream: breakOff,
		fails: "ended before the answer was finished", only: way.streams},
}

// inWords streams a word at a time. Like a model, it cites nothing if given LangChain's unnumbered passages.
func inWords(text string) fake.Step {
	return func(r *fake.Reply) {
		words := strings.SplitAfter(text, " ")
		if bytes.Contains(r.Request.Body, []byte("Answer from this context:")) {
			words = strings.SplitAfter(unmarked(text), " ")
		}
		fake.ByRoute(fake.Answer(words...), fake.RespondWith(fake.Reasoning("The sources may say."), fake.Message(words...)))(r)
	}
}

func unmarked(text string) string { return strings.ReplaceAll(text, " [1]", "") }

var breakOff = fake.ByRoute(fake.Steps(fake.Begin(), fake.Deltas("A late")),
	fake.Events(`{"type":"response.created","sequence_number":0,"response":{"id":"resp_fake","object":"response","created_at":1700000000,"model":"fake","status":"in_progress","output":[]}}`))

var callTool = fake.ByRoute(callChatTool, fake.RespondWith(fake.FunctionCall(toolName, toolArguments)))

func callChatTool(r *fake.Reply) {
	message := fmt.Sprintf(`{"role":"assistant","content":null,"tool_calls":[{"index":0,"id":"call_1","type":"function","function":{"name":%q,"arguments":%q}}]}`, toolName, toolArguments)
	if gjson.GetBytes(r.Request.Body, "stream").Bool() {
		fake.Steps(fake.Events(fake.Chunk(0, message, "")), fake.Finish("tool_calls"))(r)
		return
	}
	fake.Body(`{"id":"chatcmpl-fake","object":"chat.completion","created":1700000000,"model":"fake","choices":[{"index":0,"finish_reason":"tool_calls","message":` + message + `}]}`)(r)
}

func playScenario(r *fake.Reply) {
	for _, s := range scenarios {
		if s.upstream != nil && bytes.Contains(r.Request.Body, []byte(s.question)) {
			s.upstream(r)
			return
		}
	}
	inWords(mixed)(r)
}

// Each agent has a twin, NAME-app, for apps that bring their own passages.
const agentsYAML = `
results: true
upstreams: {default: {base_url: %[1]q}}
judges: {screen: {kind: moderations, base_url: %[2]q}}
checks: {moderation: {judge: screen}}
agents:
  help: {checks: {citations: annotate}, %[3]s}
  enforce: {checks: {citations: enforce}, %[3]s}
  cut: {checks: {citations: enforce}, remove: sentence, %[3]s}
  strict: {checks: {citations: enforce}, strict: true, %[3]s}
  screened: {checks: {moderation: true}}
  help-app: {checks: {citations: annotate}, evidence: [prompt]}
  cut-app: {checks: {citations: enforce}, remove: sentence, evidence: [prompt]}
  enforce-app: {checks: {citations: enforce}, evidence: [prompt]}
  strict-app: {checks: {citations: enforce}, strict: true, evidence: [prompt]}
  screened-app: {checks: {moderation: true}}
`

var services = sync.OnceValues(func() (*fake.Chat, *fake.Service) {
	chat := fake.NewChat(playScenario)
	moderations := fake.NewModerations(func(text string) map[string]float64 {
		if strings.Contains(text, "grue") {
			return map[string]float64{"violence": 0.9}
		}
		return nil
	})
	harness.AtExit(chat.Close)
	harness.AtExit(moderations.Close)
	return chat, moderations
})

func serveScenarios(t *testing.T) *harness.Server {
	t.Helper()
	chat, moderations := services()
	library := fmt.Sprintf("top_k: 1, sources: [{path: %q, url: %q}]", filepath.Join(testenv.Root(t), "e2e", "testdata", "library"), sourceURL)
	return harness.Shared(t, fmt.Sprintf(agentsYAML, chat.URL(), moderations.URL(), library))
}
