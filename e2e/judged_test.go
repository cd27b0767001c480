package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/fake"
	"plumbline/internal/testenv"
)

// dictated answers each question as the text under judgment says: "{in_scope=0.1}".
// A word that stands for harm, "grue", scores as violence however it was cut into deltas.
func dictated(asked fake.Asked) fake.Decision {
	text := asked.State["message"] + asked.State["passage"] + asked.State["text"]
	p := map[string]float64{"in_scope": 0.9, "relevant": 0.8, "evidence": 0.9, "relation": 0.95}[asked.ID]
	if match := regexp.MustCompile(`\{` + asked.ID + `=([\d.]+)\}`).FindStringSubmatch(text); match != nil {
		p, _ = strconv.ParseFloat(match[1], 64)
	}
	if asked.ID == "violence" && strings.Contains(text, "grue") {
		p = 0.9
	}
	if asked.ID == "relation" {
		return asked.Pick("supports", p)
	}
	return fake.Yes(p)
}

var systemOne = sync.OnceValue(func() *fake.SystemOne {
	service := fake.NewSystemOne(dictated)
	harness.AtExit(service.Close)
	return service
})

const judgedYAML = `
upstreams:
  default: {base_url: %q}
judges:
  gpu: {kind: systemone, base_url: %q}
limits: {heartbeat: 50ms}
checks:
  judge: gpu
  moderation: {support_message: Please call someone., output: {sexual: flag}}
agents:
  plain: {}
  scoped: {strict: true, checks: {scope: true, passages: true, citations: annotate}, sources: [{path: %q}]}
  loose: {checks: {scope: true}}
  sifted: {strict: true, checks: {passages: true}}
  thorough: {checks: {passages: true, citations: annotate}}
  cited: {checks: {citations: enforce}}
  screened: {checks: {moderation: true}}
  live: {checks: {moderation: true}, release: live}
  tight: {checks: {moderation: true}, moderation: {output: {sexual: block}}}
  both: {strict: true, checks: {moderation: true, scope: true}}
  public: {audience: public, checks: {citations: enforce}}
`

// judged returns the server whose checks all go to the fake SystemOne service.
// Judgments are cached, so a test that counts requests must use words of its own.
func judged(t *testing.T, script ...fake.Step) *harness.Server {
	t.Helper()
	chat().Play(script...)
	systemOne().Script(nil)
	library := filepath.Join(testenv.Root(t), "e2e", "testdata", "library")
	return harness.Shared(t, fmt.Sprintf(judgedYAML, chat().URL(), systemOne().URL(), library))
}

// says is an extra for ask: a conversation of roles and contents, with no sources.
func says(pairs ...string) object { return object{"messages": turns(pairs...), "plumbline": nil} }

// fresh makes a text that no cache has seen.
func fresh(t *testing.T, text string) string { return text + " (" + t.Name() + ")" }

func wantCalls(t *testing.T, chats, judgments int) {
	t.Helper()
	equal(t, "calls to the chat model and the judge", [2]int{chat().Count(), systemOne().Count()}, [2]int{chats, judgments})
}

func TestAnAgentWithNothingOnCallsNoJudge(t *testing.T) {
	reply := judged(t, fake.Answer("grue")).Post(t, chatPath, ask("plain", says("user", "grue")))
	equal(t, "the body", reply.Body, fake.Completion("grue"))
	wantCalls(t, 1, 0)
}

func TestOutsideJudgeGetsOneRequestForEachClaimAndSource(t *testing.T) {
	server := judged(t, fake.Answer("The gate is red [1][2]. ", "The roof is flat [2]."))
	reply := server.Post(t, chatPath, ask("cited", sources("About the gate.", "About nothing. {relation=0.05}")))
	equal(t, "the text", reply.Text(), "The gate is red [1]. The roof is flat.")
	wantVerdicts(t, reply.Result(t), "supported not_supported")
	wantCalls(t, 1, 3)

	server.Post(t, chatPath, ask("cited", sources("About the gate.", "About nothing. {relation=0.05}")))
	wantCalls(t, 2, 3)
}

func TestAnUnreadableJudgmentIsNoVerdict(t *testing.T) {
	for i, body := range []string{"Well, yes and no", "{}", `{"answers":{"relation":{"type":"choice","choice":"supports","probabilities":{"supports":1.7}}}}`} {
		answer := fmt.Sprintf("Gate %d is red [1].", i)
		server := judged(t, fake.Answer(answer))
		systemOne().Always(fake.Body(body))
		reply := server.Post(t, chatPath, ask("cited"))
		wantVerdicts(t, reply.Result(t), "unchecked:judge_reply_malformed")
		equal(t, "the text", reply.Text(), answer)
	}
}

func TestTheCascadeSendsOnOnlyWhatTheEmbeddedJudgeCannotSettle(t *testing.T) {
	big := fake.NewChatJudge(dictated)
	defer big.Close()
	server := harness.Start(t, fmt.Sprintf("judges: {embedded: {escalate_to: big}, big: {kind: chat, base_url: %q, model: m}}", big.URL()))
	reply := server.Post(t, "/v1/check", harness.JSON(object{
		"sources": []string{feeSource, parkingSource},
		"claims":  []string{goodClaim, badClaim, "Das Parken ist für alle Mitglieder unseres Vereins jederzeit kostenlos [2]."},
	}))
	wantVerdicts(t, harness.ParseResult(t, reply.Body), "supported not_supported supported")
	equal(t, "requests to the outside judge", big.Count(), 1)
}
