package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"plumbline/e2e/internal/harness"
	"plumbline/ground"
	"plumbline/internal/fake"
)

const ownRetrievalYAML = `
upstreams:
  default: {base_url: %[1]q}
  picky: {base_url: %[1]q, strip_documents: true}
judges:
  gpu: {kind: systemone, base_url: %[2]q}
checks: {judge: gpu}
agents:
  app: {checks: {citations: enforce}, evidence: [prompt]}
  picky: {checks: {citations: enforce}, evidence: [prompt], upstream: picky}
  other: {checks: {citations: enforce}}
`

const (
	taggedPrompt = "Cite as [id], given a tag such as <source id=\"9\">.\n<context>\n" +
		`<source id="1" name="fees.md">` + feeSource + "</source>\n" +
		`<source id="2" name="parking.md">` + parkingSource + "</source>\n</context>\n"
	titleTask = "Provide a concise, 5-word-or-less title for the conversation, using title case conventions. " +
		"Only return the title itself.\n\nConversation:\nUser: " + question + "\nAI: $25."
)

// feeJudge finds support only for a claim about the fee, in a text that states it.
func feeJudge(asked fake.Asked) fake.Decision {
	if asked.ID != "relation" {
		return dictated(asked)
	}
	statements := 0
	for _, text := range asked.State {
		if strings.Contains(text, "$25") {
			statements++
		}
	}
	if statements >= 2 {
		return asked.Pick("supports", 0.98)
	}
	return asked.Pick(asked.Options[len(asked.Options)-1], 0.98)
}

func TestAppsWithTheirOwnRetrieval(t *testing.T) {
	judge := fake.NewSystemOne(feeJudge)
	t.Cleanup(judge.Close)
	server := harness.Start(t, fmt.Sprintf(ownRetrievalYAML, chat().URL(), judge.URL()))
	for name, test := range map[string]func(*testing.T, *harness.Server){
		"numbered sources":    numberedSourcesAreChecked,
		"unnumbered context":  aContextIsJudgedWhole,
		"documents":           documentsAreSources,
		"background requests": backgroundRequestsAreSkipped,
	} {
		t.Run(name, func(t *testing.T) { test(t, server) })
	}
}

func wantPromptUnchanged(t *testing.T, body string) {
	t.Helper()
	equal(t, "the messages sent on", sent(t, "messages").Value(), gjson.Get(body, "messages").Value())
}

func numberedSourcesAreChecked(t *testing.T, server *harness.Server) {
	for name, conversation := range map[string]object{
		"Open WebUI":   says("user", taggedPrompt+question),
		"a look-alike": says("system", taggedPrompt, "user", "[1] Nothing is charged.\n[2] "+feeSource+"\n\n"+question),
		"blocks":       says("system", "Sources:\n[1] "+feeSource+"\n[2] "+parkingSource, "user", question),
		"LlamaIndex": says("user", "For example:\nSource 1:\nSnow is cold.\nSource 2:\nIce is hard.\nQuery: Cold?\nAnswer: Yes [1].\n"+
			"Your sources:\n------\nSource 1:\n"+feeSource+"\n\nSource 2:\n"+parkingSource+"\n------\nQuery: "+question+"\nAnswer: "),
	} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, func(t *testing.T, mode object) {
				chat().Play(fake.Answer(goodClaim, " ", badClaim))
				body := ask("app", conversation, mode)
				reply := server.Post(t, chatPath, body)
				wantPromptUnchanged(t, body)
				equal(t, "the answer", reply.Text(), goodClaim+" "+strippedClaim)
				equal(t, "the number of sources", len(reply.Result(t).Sources), 2)
			})
		})
	}
}

func aContextIsJudgedWhole(t *testing.T, server *harness.Server) {
	chat().Play(fake.Answer("A late payment costs $25. ", strippedClaim))
	body := ask("app", says("system", "Answer from this context.\n\n"+feeSource+"\n\n"+parkingSource, "user", question))
	result := server.Post(t, chatPath, body).Result(t)
	wantPromptUnchanged(t, body)
	equal(t, "the number of sources", len(result.Sources), 1)
	wantVerdicts(t, result, "supported not_supported")
}

func documentsAreSources(t *testing.T, server *harness.Server) {
	documents := object{"documents": []any{object{"title": "Fees", "text": feeSource}, parkingSource}}
	for agent, forwarded := range map[string]bool{"app": true, "picky": false} {
		chat().Play(fake.Answer(goodClaim, " ", badClaim))
		reply := server.Post(t, chatPath, ask(agent, noSources, documents))
		equal(t, agent+": the answer", reply.Text(), goodClaim+" "+strippedClaim)
		equal(t, agent+": documents forwarded", sent(t, "documents").Exists(), forwarded)
		equal(t, agent+": documents in the prompt", strings.Contains(sent(t, "messages").Raw, feeSource), !forwarded)
	}
	reply := server.Post(t, chatPath, ask("app", noSources, object{"documents": []any{feeSource, 3}}))
	wantError(t, reply, http.StatusBadRequest, "invalid_value", "documents[1]")
}

func backgroundRequestsAreSkipped(t *testing.T, server *harness.Server) {
	chat().Play(fake.Answer(badClaim))
	body := ask("app", says("user", titleTask))
	reply := server.Post(t, chatPath, body)
	wantPromptUnchanged(t, body)
	equal(t, "the reply", reply.Text(), badClaim)
	equal(t, "skipped", reply.Result(t).Skipped, ground.SkippedBackground)

	for name, body := range map[string]string{
		"typed into the template": ask("app", says("user", taggedPrompt+titleTask)),
		"typed beside sources":    ask("app", says("system", taggedPrompt, "user", titleTask)),
		"typed beside documents":  ask("app", says("user", titleTask), object{"documents": []string{feeSource, parkingSource}}),
		"beside request sources":  ask("app", object{"messages": turns("user", titleTask)}),
		"to another agent":        ask("other", object{"messages": turns("user", titleTask)}),
	} {
		reply := server.Post(t, chatPath, body)
		equal(t, name+": skipped", reply.Result(t).Skipped, "")
		lacks(t, name, reply.Text(), "[2]")
	}
}
