package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"plumbline/e2e/internal/harness"
	"plumbline/ground"
	"plumbline/internal/fake"
)

const responsesPath = "/v1/responses"

// respond is ask for the Responses API.
func respond(agent string, extras ...object) string {
	return ask(agent, append([]object{{"messages": nil, "input": question}}, extras...)...)
}

func input(value any) object { return object{"input": value, "plumbline": nil} }

// response returns the final response object. Of a stream it first checks the
// numbering, and that every copy of the text is the same.
func response(t *testing.T, reply *harness.Reply) gjson.Result {
	t.Helper()
	if reply.Events == nil {
		return gjson.Parse(reply.Body)
	}
	final, deltas := gjson.Get(lastEvent(t, reply), "response"), ""
	equal(t, "the first event", gjson.Get(reply.Events[0], "type").Str, "response.created")
	for i, data := range reply.Events {
		event := gjson.Parse(data)
		equal(t, "the sequence number", event.Get("sequence_number").Int(), int64(i))
		contains(t, "the stream", reply.Body, "event: "+event.Get("type").Str+"\ndata: "+data)
		if event.Get("type").Str == "response.output_text.delta" {
			deltas += event.Get("delta").Str
		}
		for kind, path := range map[string]string{"output_text": "text", "content_part": "part.text", "output_item": "item.content.0.text"} {
			if event.Get("type").Str == "response."+kind+".done" && event.Get(path).Exists() {
				equal(t, "the text in "+kind+".done", event.Get(path).Str, textOf(final))
			}
		}
		if item := event.Get("item"); item.Exists() {
			equal(t, "the item's place", final.Get("output."+event.Get("output_index").Raw+".id").Str, item.Get("id").Str)
		}
	}
	equal(t, "the deltas", deltas, textOf(final))
	return final
}

func textOf(response gjson.Result) string {
	return response.Get(`output.#(type=="message").content.0.text`).Str
}

func resultOf(t *testing.T, response gjson.Result) ground.Result {
	t.Helper()
	return harness.ParseResult(t, response.Get("plumbline").Raw)
}

func TestResponsesAreEditedInEveryCopyAndMode(t *testing.T) {
	const written, edited = goodClaim + " " + badClaim, goodClaim + " " + strippedClaim
	for agent, want := range map[string]string{"annotate": written, "enforce": edited, "whole": edited, "cut": goodClaim} {
		bothWays(t, func(t *testing.T, mode object) {
			server := agents(t, fake.RespondWith(fake.Reasoning("Hmm."), fake.Message(written[:9], written[9:40], written[40:]), fake.FunctionCall("f", `{"a":1}`)))
			final := response(t, server.Post(t, responsesPath, respond(agent, mode, object{"instructions": "Be kind."})))
			equal(t, agent, textOf(final), want)
			equal(t, "the items", final.Get("output.#.type").Raw, `["reasoning","message","function_call"]`)
			wantVerdicts(t, resultOf(t, final), "supported not_supported")
			equal(t, "the instructions echoed", final.Get("instructions").Str, "Be kind.")
			contains(t, "the instructions sent", sent(t, "instructions").Str, "Be kind.\n\n", "[1] "+feeSource)
			equal(t, "our key upstream", sent(t, "plumbline").Exists(), false)
		})
	}
}

func TestResponsesPassUnchangedWithNothingOn(t *testing.T) {
	const body = `{"model":"m", "input":"Hi","seed":9007199254740993}`
	bare(t, fake.Respond("Hello.")).Post(t, responsesPath, body)
	equal(t, "the body upstream", string(received(t).Body), body)
}

func TestOurOwnRefusalIsAWholeResponseThatAConversationSurvives(t *testing.T) {
	bothWays(t, func(t *testing.T, mode object) {
		server := agents(t, fake.Respond(goodClaim))
		reply := server.Post(t, responsesPath, respond("strict", mode, object{"input": "Who painted Guernica?", "previous_response_id": "resp_1"}))
		final := response(t, reply)
		equal(t, "the refusal", fmt.Sprint(textOf(final), final.Get("status"), resultOf(t, final).Reason, chat().Count()), refusal+"completedno_evidence0")
		if mode != nil {
			equal(t, "the events", strings.ReplaceAll(strings.Join(raws(reply.All("type")), ""), `"response.`, ""),
				`created"in_progress"output_item.added"content_part.added"output_text.delta"output_text.done"content_part.done"output_item.done"completed"`)
		}
		server.Post(t, responsesPath, respond("strict", object{"previous_response_id": final.Get("id").Str, "input": []object{
			{"type": "item_reference", "id": final.Get("output.0.id").Str}, {"role": "assistant", "content": goodClaim}, {"role": "user", "content": question},
		}}))
		equal(t, "what went upstream", sent(t, "[previous_response_id,input.#,input.0.content]").Raw, `["resp_1",2,"A late payment costs $25."]`)
	})
}

func TestResponsesAreModeratedAsChatIs(t *testing.T) {
	parts := []object{{"role": "user", "content": []object{{"type": "input_text", "text": "Look:"}, {"type": "input_text", "text": "a grue"}}}}
	for name, c := range map[string]struct {
		input any
		items []fake.Item
		chats int
	}{
		"question":   {"a grue", nil, 0},
		"parts":      {parts, nil, 0},
		"split word": {"Go on.", []fake.Item{fake.Message("It is a gr", "ue.")}, 1},
		"reasoning":  {"Go on.", []fake.Item{fake.Reasoning("a grue"), fake.Message("All is well.")}, 1},
		"arguments":  {"Go on.", []fake.Item{fake.FunctionCall("f", `{"x":"a grue"}`)}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, func(t *testing.T, mode object) {
				reply := judged(t, fake.RespondWith(c.items...)).Post(t, responsesPath, respond("screened", mode, input(c.input)))
				final := response(t, reply)
				equal(t, "the block", fmt.Sprint(textOf(final), final.Get("incomplete_details.reason"), resultOf(t, final).Action), blockMessage+"content_filterblocked")
				lacks(t, "the reply", reply.Body, "grue", "a gr")
				equal(t, "chat calls", chat().Count(), c.chats)
			})
		})
	}
}

func TestAPublicResponseShowsNeitherReasoningNorPrompt(t *testing.T) {
	bothWays(t, func(t *testing.T, mode object) {
		server := judged(t, fake.RespondWith(fake.Reasoning("Hmm."), fake.Message("Hello!")))
		reply := server.Post(t, responsesPath, respond("public", mode, input("Hello")))
		equal(t, "the text", textOf(response(t, reply)), "Hello!")
		lacks(t, "the reply", reply.Body, "Hmm", "instructions")
		equal(t, "the cap", sent(t, "max_output_tokens").Int(), 1024)
		for _, key := range []string{"previous_response_id", "conversation", "instructions"} {
			wantError(t, server.Post(t, responsesPath, respond("public", mode, input("Hello"), object{key: "x"})), http.StatusBadRequest, "not_allowed", key)
		}
	})
}

func TestABrokenResponseEndsWithANumberedErrorEvent(t *testing.T) {
	begun := fake.Events(`{"type":"response.created","response":{"id":"r"}}`, `{"type":"response.output_text.delta","output_index":0,"item_id":"m","delta":"The deposit is 4"}`)
	for _, ending := range []fake.Step{fake.Drop(), fake.Events(`{"type":"response.failed","response":{"error":{"code":"x","message":"Down."}}}`)} {
		reply := agents(t, begun, ending).Post(t, responsesPath, respond("enforce", streamed))
		last := gjson.Parse(lastEvent(t, reply))
		equal(t, "the last event", fmt.Sprint(last.Get("type"), last.Get("sequence_number"), last.Get("message").Str != ""), fmt.Sprint("error ", len(reply.Events)-1, " true"))
		lacks(t, "the stream", reply.Body, "deposit", "response.completed")
	}
}

func TestFunctionOutputsAreEvidence(t *testing.T) {
	final := response(t, agents(t, fake.Respond("Order 77 has shipped to Oslo.")).Post(t, responsesPath, respond("tools", input([]object{
		{"role": "user", "content": "Where is order 77?"}, {"type": "function_call", "call_id": "c", "name": "orders", "arguments": "{}"},
		{"type": "function_call_output", "call_id": "c", "output": "Order 77 has shipped to Oslo."},
	}))))
	wantVerdicts(t, resultOf(t, final), "supported")
	equal(t, "the source", final.Get("plumbline.sources.0.document").Str, "tool:orders")
}

var linked = sources(object{"text": feeSource, "title": "Fees [2026]", "section": "§4", "url": "https://example.com/fees (new)"}, parkingSource)

func TestAnnotationsCoverTheMarkerInTheTextAsReceived(t *testing.T) {
	const answer = "Grüß dich! " + badClaim + " " + goodClaim
	bothWays(t, func(t *testing.T, mode object) {
		server := agents(t, fake.Either(answer))
		reply, final := server.Post(t, chatPath, ask("enforce", mode, linked)), response(t, server.Post(t, responsesPath, respond("enforce", mode, linked)))
		found := slices.Concat(reply.All("choices.0.delta.annotations.0.url_citation"), reply.All("choices.0.message.annotations.0.url_citation"))
		found = append(found, final.Get("output.0.content.0.annotations").Array()...)
		equal(t, "annotations", len(found), 2)
		for _, annotation := range found {
			span := string([]rune(reply.Text())[annotation.Get("start_index").Int():annotation.Get("end_index").Int()])
			equal(t, "the annotation", span+annotation.Get("title").Str+annotation.Get("url").Str, "[1]Fees [2026]https://example.com/fees%20%28new%29")
		}
	})
}

func TestASourceListAndMarksAreWrittenInAndTakenOutAgain(t *testing.T) {
	const want = goodClaim + " " + badClaim + " ⚠️ (not supported)\n\n**Sources**\n\n" +
		"- [1] [Fees \\[2026\\]](https://example.com/fees%20%28new%29), §4\n- [2] Source 2"
	bothWays(t, func(t *testing.T, mode object) {
		server := agents(t, fake.Answer(goodClaim+" ", badClaim))
		equal(t, "the text", server.Post(t, chatPath, ask("aided", mode, linked)).Text(), want)
		server.Post(t, chatPath, ask("aided", object{"messages": turns("user", question, "assistant", want, "user", question)}))
		equal(t, "the earlier answer", sent(t, "messages.2.content").Str, "A late payment costs $25. "+strippedClaim)
	})
}

func TestAResultIsKeptForTheKeyThatAskedAndOnlyWhereTurnedOn(t *testing.T) {
	chat().Play(fake.Answer(goodClaim))
	server := harness.Start(t, fmt.Sprintf(`
upstreams: {default: {base_url: %q}}
keys: [{name: a, key: key-a}, {name: b, key: key-b}]
results: true
checks: {citations: {enabled: true}}
agents: {kept: {}, forgetful: {results: false}}`, chat().URL()))
	a, b := []string{"Authorization", "Bearer key-a"}, []string{"Authorization", "Bearer key-b"}
	bothWays(t, func(t *testing.T, mode object) {
		reply := server.Post(t, chatPath, ask("kept", mode), a...)
		for _, id := range []string{reply.Header.Get("X-Plumbline-Result-Id"), reply.All("id")[0].Str} {
			equal(t, "the result", harness.ParseResult(t, server.Get(t, "/v1/results/"+id, a...).Body), reply.Result(t))
			wantError(t, server.Get(t, "/v1/results/"+id, b...), http.StatusNotFound, "unknown_result")
			wantError(t, server.Get(t, "/v1/results/"+id), http.StatusUnauthorized, "invalid_api_key")
		}
	})
	id := server.Post(t, chatPath, ask("forgetful"), a...).Result(t).ID
	wantError(t, server.Get(t, "/v1/results/"+id, a...), http.StatusNotFound, "unknown_result")
}
