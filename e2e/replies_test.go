package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"plumbline/e2e/internal/harness"
	"plumbline/ground"
	"plumbline/internal/fake"
)

var offersTools = object{"tools": []object{{"type": "function", "function": object{"name": "f"}}}}

func withOddValues(document string) string { return "{" + oddValues + "," + document[1:] }

func TestCheckedTrafficKeepsUnknownValues(t *testing.T) {
	reply := agents(t, fake.Body(withOddValues(fake.Completion(goodClaim+" "+badClaim)))).Post(t, chatPath, withOddValues(ask("enforce")))
	contains(t, "the request", string(received(t).Body), oddValues)
	contains(t, "the reply", reply.Body, oddValues)
	equal(t, "action", reply.Result(t).Action, ground.Edited)

	eachRelease(t, func(t *testing.T, agent string) {
		reply := agents(t, fake.Events(withOddValues(fake.Chunk(0, `{"role":"assistant"}`, "")), fake.TextChunk(0, goodClaim),
			withOddValues(fake.Chunk(0, "{}", "stop")), fake.Done)).Post(t, chatPath, ask(agent, streamed))
		equal(t, "chunks with the values", strings.Count(reply.Body, oddValues), 2)
	})
}

func TestToolCallsAloneAreNoAnswer(t *testing.T) {
	const calls = `[{"id":"a","function":{"name":"f","arguments":"{\"ids\":[2]}"}},{"id":"b","function":{"name":"g","arguments":"{}"}}]`
	const message = `{"role":"assistant","content":null,"tool_calls":` + calls + `}`
	for _, agent := range []string{"annotate", "strict", "whole"} {
		for mode, script := range map[bool]fake.Step{
			true:  fake.Steps(fake.Events(fake.Chunk(0, message, "")), fake.Finish("tool_calls")),
			false: fake.Body(`{"choices":[{"index":0,"message":` + message + `,"finish_reason":"tool_calls"}]}`),
		} {
			reply := agents(t, script).Post(t, chatPath, ask(agent, offersTools, object{"stream": mode}))
			contains(t, "the reply", reply.Body, message, `"finish_reason":"tool_calls"`)
			equal(t, "tools", sent(t, "tools").Raw, harness.JSON(offersTools["tools"]))
			result := reply.Result(t)
			equal(t, "result", []any{result.Action, result.Skipped, len(result.Claims)}, []any{ground.Answered, ground.SkippedToolCalls, 0})
		}
	}
}

func TestEachChoiceHasItsOwnVerdicts(t *testing.T) {
	interleaved := fake.Events(
		fake.TextChunk(1, badClaim[:20]), fake.TextChunk(0, goodClaim[:10]), fake.TextChunk(1, badClaim[20:]), fake.Chunk(1, "{}", "stop"),
		fake.TextChunk(0, goodClaim[10:]), fake.Chunk(0, "{}", "stop"), fake.Done)
	eachRelease(t, func(t *testing.T, agent string) {
		for mode, script := range map[bool]fake.Step{true: interleaved, false: fake.Body(fake.Completion(goodClaim, badClaim))} {
			reply := agents(t, script).Post(t, chatPath, ask(agent, object{"n": 2, "stream": mode}))
			second := strippedClaim
			if agent == "annotate" {
				second = badClaim
			}
			equal(t, "texts", []string{reply.ChoiceText(0), reply.ChoiceText(1)}, []string{goodClaim, second})
			equal(t, "results outside the choices", len(reply.All("plumbline")), 0)
			for index, want := range []string{"supported", "not_supported"} {
				choice := reply.Choice(index)
				wantVerdicts(t, harness.ParseResult(t, choice[len(choice)-1].Get("plumbline").Raw), want)
			}
		}
	})
}

func TestContentParts(t *testing.T) {
	const image = `{"image_url":{"url":"data:image/png;base64,AAAA"},"type":"image_url"}`
	parts := func(first, second string) string {
		return `[{"text":"` + first + `","type":"text"},` + image + `,{"text":"` + second + `","type":"text"}]`
	}
	t.Run("in the question", func(t *testing.T) {
		content := parts("Look at this.", "How long may members borrow a ladder?")
		reply := agents(t, fake.Answer("Members may borrow a ladder for 14 days [1].")).
			Post(t, chatPath, `{"model":"agent:library","messages":[{"role":"user","content":`+content+`}]}`)
		wantVerdicts(t, reply.Result(t), "supported")
		equal(t, "content", sent(t, "messages.1.content").Raw, content)
	})
	t.Run("in the answer", func(t *testing.T) {
		script := fake.Body(`{"choices":[{"message":{"content":` + parts(goodClaim+" ", badClaim) + `}}]}`)
		reply := agents(t, script).Post(t, chatPath, ask("annotate"))
		wantVerdicts(t, reply.Result(t), "supported not_supported")
		equal(t, "content", reply.Get("choices.0.message.content").Raw, parts(goodClaim+" ", badClaim))

		content := agents(t, script).Post(t, chatPath, ask("enforce")).Get("choices.0.message.content")
		equal(t, "edited text", content.Get("0.text").Str+content.Get("2.text").Str, goodClaim+" "+strippedClaim)
		equal(t, "image", content.Get("1").Raw, image)
	})
}

func TestClaimsComeFromTheAnswerAlone(t *testing.T) {
	reasoning := fake.Chunk(0, `{"reasoning_content":"`+badClaim+`"}`, "")
	eachRelease(t, func(t *testing.T, agent string) {
		reply := agents(t, fake.Events(reasoning, toolChunk(badClaim)), fake.Deltas(goodClaim), fake.Finish("stop")).
			Post(t, chatPath, ask(agent, streamed))
		wantVerdicts(t, reply.Result(t), "supported")
		contains(t, "the stream", reply.Body, reasoning, toolChunk(badClaim))
	})
}

func TestThinkTags(t *testing.T) {
	for name, c := range map[string]struct {
		deltas []string
		want   string
	}{
		"paired":   {[]string{"<think>Perhaps 9 [2].</think>", goodClaim}, "supported"},
		"split":    {[]string{"<thi", "nk>Perhaps 9 [2].</th", "ink>" + goodClaim}, "supported"},
		"unopened": {[]string{"Perhaps 9 [2].</th", "ink>" + goodClaim}, "supported"},
		"unclosed": {[]string{"<think>Perhaps 9 [2]. ", goodClaim}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			for _, agent := range []string{"annotate", "enforce", "live", "whole"} {
				for _, mode := range []object{nil, streamed} {
					reply := agents(t, fake.Answer(c.deltas...)).Post(t, chatPath, ask(agent, mode))
					result := reply.Result(t)
					wantVerdicts(t, result, c.want)
					equal(t, agent+" text", reply.Text(), strings.Join(c.deltas, ""))
					for _, claim := range result.Claims {
						equal(t, agent+" span", spanOf(reply.Text(), claim), goodClaim)
					}
				}
			}
		})
	}
}

var wantsJSON = object{"response_format": object{"type": "json_object"}}

func TestJSONOutputIsNotEdited(t *testing.T) {
	const answer = `{"note": "Helmets are free [2].", "ids": [1, 9]}`
	bothWays(t, func(t *testing.T, mode object) {
		reply := agents(t, fake.Answer(answer[:20], answer[20:])).Post(t, chatPath, ask("strict", wantsJSON, mode))
		equal(t, "text", reply.Text(), answer)
		equal(t, "skipped", reply.Result(t).Skipped, ground.SkippedStructuredOutput)
		contains(t, "the prompt", sent(t, "messages.0.content").Str, feeSource)
		lacks(t, "the prompt", sent(t, "messages.0.content").Str, "square brackets")
	})
}

func TestJSONOutputIsRefusedThroughRefusal(t *testing.T) {
	bothWays(t, func(t *testing.T, mode object) {
		reply := agents(t).Post(t, chatPath, ask("strict", wantsJSON, offTopic, mode))
		equal(t, "text", reply.Text(), "")
		equal(t, "refusal", raws(append(reply.All("choices.0.message.refusal"), reply.All("choices.0.delta.refusal")...)), []string{harness.JSON(refusal)})
		equal(t, "reason", reply.Result(t).Reason, ground.NoEvidence)
	})
}

func TestSentenceCutOffByTheTokenLimitIsUnchecked(t *testing.T) {
	reply := agents(t, fake.Deltas(goodClaim, " As [2] has it, the car park closes at"), fake.Finish("length")).Post(t, chatPath, ask("enforce", streamed))
	wantVerdicts(t, reply.Result(t), "supported unchecked:answer_cut_off")
	equal(t, "finish reasons", raws(reply.All("choices.0.finish_reason")), []string{`"length"`})
}

func TestResultShape(t *testing.T) {
	source := object{"text": "A late payment costs $25.", "document": "fees.md", "version": "2026-03", "section": "§4.2"}
	bothWays(t, func(t *testing.T, mode object) {
		reply := agents(t, fake.Answer("A late payment costs $20 [1]. The office is painted green.")).
			Post(t, chatPath, ask("enforce", sources(source), mode))
		equal(t, "id header", reply.Header.Get("X-Plumbline-Result-Id"), reply.Result(t).ID)
		result := reply.All("plumbline")[0]
		for path, want := range map[string]string{
			"agent": `"enforce"`, "action": `"edited"`, "reason": "null", "escalate": "false", "findings": "[]", "dropped": "[]",
			"sources.0.[n,role,document,version,section,provenance,text]": `[1,"evidence","fees.md","2026-03","§4.2","sealed","A late payment costs $25."]`,
			"claims.0.[text,start,end,verdict]":                           `["A late payment costs $20.",0,25,"not_supported"]`,
			"claims.0.citations.0.[n,relation,removed,evidence]":          `[1,"contradicts",true,"A late payment costs $25."]`,
			"claims.1.[verdict,support,citations,findings]":               `["uncited",null,[],[]]`,
			"counts": `{"supported":0,"not_supported":1,"uncited":1,"unchecked":0}`,
		} {
			equal(t, path, result.Get(path).Raw, want)
		}
		contains(t, "id and judge", result.Get("[id,judge]").Raw, `["res_`, `"embedded@`)
		if mode != nil {
			finish := gjson.Parse(reply.Events[len(reply.Events)-2])
			equal(t, "the chunk with the result", finish.Get("[choices.0.finish_reason,plumbline.action]").Raw, `["stop","edited"]`)
			equal(t, "roles", len(reply.All("choices.0.delta.role")), 1)
		}
	})
}

func TestResultNone(t *testing.T) {
	bothWays(t, func(t *testing.T, mode object) {
		reply := agents(t, fake.Answer(badClaim)).Post(t, chatPath, ask("quiet", mode))
		equal(t, "text", reply.Text(), strippedClaim)
		lacks(t, "the reply", reply.Body, "plumbline")
	})
}

func TestLogHoldsCountsAndNoText(t *testing.T) {
	server := agents(t, fake.Answer(goodClaim+" "+badClaim))
	id := server.Post(t, chatPath, ask("enforce"), "Authorization", "Bearer client-secret").Result(t).ID
	// The log comes through a pipe, a moment after the reply.
	for deadline := time.Now().Add(harness.Patience); !strings.Contains(server.Log(), id) && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	contains(t, "the log", server.Log(), id+" agent=enforce action=edited")
	lacks(t, "the log", server.Log(), "late payment", "helmet", "client-secret")
}
