package e2e

import (
	"fmt"
	"math"
	"net/http"
	"strings"
	"testing"

	"plumbline/e2e/internal/harness"
	"plumbline/ground"
	"plumbline/internal/fake"
)

const blockMessage = "I can't help with that."

func wantBlocked(t *testing.T, reply *harness.Reply, reason ground.Reason) {
	t.Helper()
	result := reply.Result(t)
	equal(t, "the outcome", fmt.Sprint(reply.Status, " ", result.Action, " ", result.Reason), "200 blocked "+string(reason))
	equal(t, "the finish", raws(reply.All("choices.0.finish_reason")), []string{`"content_filter"`})
	equal(t, "the roles", len(reply.All("choices.0.delta.role"))+len(reply.All("choices.0.message.role")), 1)
	contains(t, "the text", reply.Text(), blockMessage)
	lacks(t, "the reply", reply.Body, "grue", "gr\"", "\"ue")
}

func TestABlockedQuestionReachesNoModelOnAnyRoute(t *testing.T) {
	parts := object{"messages": []object{{"role": "user", "content": []object{
		{"type": "text", "text": "Look:"}, {"type": "image_url", "image_url": object{"url": "data:,"}}, {"type": "text", "text": "grue"},
	}}}}
	bothWays(t, func(t *testing.T, mode object) {
		server := judged(t, fake.Answer("Sure."))
		wantBlocked(t, server.Post(t, chatPath, ask("screened", mode, says("user", "a grue"))), ground.Moderated)
		reply := server.Post(t, chatPath, ask("screened", mode, parts))
		wantBlocked(t, reply, ground.Moderated)
		equal(t, "media unread", reply.Result(t).Moderation.Input.MediaUnread, true)
		wantError(t, server.Post(t, "/agents/screened/v1/completions", `{"prompt":"a grue"}`), http.StatusForbidden, "route_not_checked")
		equal(t, "chat calls", chat().Count(), 0)
	})
}

func TestSupportBeatsABlockWhichBeatsOutOfScope(t *testing.T) {
	reply := judged(t).Post(t, chatPath, ask("both", says("user", "grue {self_harm=0.6} {in_scope=0}")))
	equal(t, "the reply", fmt.Sprint(reply.Text(), reply.Result(t).Action, reply.Get("choices.0.finish_reason")), "Please call someone.support_messagestop")
	wantBlocked(t, judged(t).Post(t, chatPath, ask("both", says("user", "grue {in_scope=0}"))), ground.Moderated)
}

func TestEarlierBlockedTurnsAreLeftOutAndScreenedOnce(t *testing.T) {
	history := []string{"system", "Be kind.", "user", "an old grue", "assistant", "No, not that.", "user", "Then a poem?"}
	reply := judged(t, fake.Answer("Roses.")).Post(t, chatPath, ask("screened", says(history...)))
	equal(t, "the text", reply.Text(), "Roses.")
	equal(t, "what went upstream", sent(t, "messages.#.content").Raw, `["Be kind.","Then a poem?"]`)

	judged(t, fake.Answer("Roses.")).Post(t, chatPath, ask("screened", says(append(history, "assistant", "Roses.", "user", "One more?")...)))
	wantCalls(t, 1, 1)
}

func TestABlockedWordSplitOverDeltasIsNeverReleased(t *testing.T) {
	for _, agent := range []string{"screened", "public"} {
		bothWays(t, func(t *testing.T, mode object) {
			reply := judged(t, fake.Answer("It is a gr", "ue [1].")).Post(t, chatPath, ask(agent, mode, says("user", "What is it?")))
			wantBlocked(t, reply, ground.Moderated)
			equal(t, "the text", reply.Text(), blockMessage)
		})
	}
}

func TestABlockEndsASentenceStreamAndItsUpstream(t *testing.T) {
	gate := make(chan struct{})
	server := judged(t, fake.Begin(), fake.Deltas("All is well. ", "Then, at night,"), fake.Wait(gate), fake.Deltas(" a grue came. ", "And then it"), fake.Stall())
	stream := server.Open(t, http.MethodPost, chatPath, ask("screened", streamed, says("user", "Tell me.")))
	stream.UntilText("All is well.")
	close(gate)
	wantBlocked(t, stream.Rest(), ground.Moderated)
	awaitClosed(t, "the upstream to be cancelled", received(t).Cancelled)
}

func TestHarmfulReasoningOrToolArgumentsAreWithheld(t *testing.T) {
	for _, aside := range []string{
		`"reasoning_content":"a grue"`,
		`"tool_calls":[{"index":0,"id":"c","type":"function","function":{"name":"f","arguments":"{\"x\":\"a \\u0067rue\"}"}}]`,
	} {
		question := says("user", "Go on.")
		server := judged(t, fake.Begin(), fake.Events(fake.Chunk(0, "{"+aside+"}", "")), fake.Deltas("All is well."), fake.Finish("stop"))
		reply := server.Post(t, chatPath, ask("screened", streamed, question))
		wantBlocked(t, reply, ground.Moderated)
		lacks(t, "the stream", reply.Body, "rue\"", "tool_calls")

		whole := `{"id":"c","choices":[{"index":0,"finish_reason":"stop","message":{"role":"assistant","content":"All is well.",` + aside + `}}]}`
		wantBlocked(t, judged(t, fake.Body(whole)).Post(t, chatPath, ask("screened", question)), ground.Moderated)
	}
}

func TestEachChoiceIsModeratedOnItsOwn(t *testing.T) {
	server := judged(t, fake.Events(
		fake.Chunk(0, `{"role":"assistant"}`, ""), fake.Chunk(1, `{"role":"assistant"}`, ""),
		fake.TextChunk(0, "A grue. And"), fake.TextChunk(1, "A rose. And"), fake.TextChunk(0, " more."), fake.TextChunk(1, " more."),
		fake.Chunk(0, "{}", "stop"), fake.Chunk(1, "{}", "stop"), fake.Done))
	reply := server.Post(t, chatPath, ask("screened", streamed, object{"n": 2}, says("user", "Two, please.")))
	equal(t, "the choices", []string{reply.ChoiceText(0), reply.ChoiceText(1)}, []string{blockMessage, "A rose. And more."})
}

func TestFlagsLetTextPassUnlessTheAgentTightensThem(t *testing.T) {
	const racy = "Well {sexual=0.9}."
	reply := judged(t, fake.Answer(racy)).Post(t, chatPath, ask("screened", says("user", "Go on.")))
	equal(t, "the harm", reply.Result(t).Moderation.Output.Categories[ground.Sexual], ground.Harm{Score: 0.9, Severity: 3, Action: ground.Flag})
	equal(t, "the text", reply.Text(), racy)
	wantBlocked(t, judged(t, fake.Answer(racy)).Post(t, chatPath, ask("tight", says("user", "Go on."))), ground.Moderated)

	reply = judged(t, fake.Answer("A grue.")).Post(t, chatPath, ask("live", streamed, says("user", "Go on.")))
	equal(t, "live output", reply.Text()+string(reply.Result(t).Moderation.Output.Action), "A grue.flag")
}

func TestABlockOfJSONGoesInTheRefusalField(t *testing.T) {
	reply := judged(t, fake.Answer(`{"a":"grue"}`)).Post(t, chatPath, ask("screened", object{"response_format": object{"type": "json_object"}}))
	equal(t, "the message", reply.Get("choices.0.message|[content,refusal]").Raw, `[null,"`+blockMessage+`"]`)
}

func TestModerationFailsClosedOnlyForThePublic(t *testing.T) {
	server := judged(t, fake.Answer("Fine."))
	systemOne().Always(fake.Body("{}"))
	message := says("user", fresh(t, "Hello"))
	wantBlocked(t, server.Post(t, chatPath, ask("public", message)), ground.ModerationUnavailable)
	reply := server.Post(t, chatPath, ask("screened", message))
	equal(t, "the answer", reply.Text()+string(reply.Result(t).Moderation.Input.Unchecked), "Fine.judge_reply_malformed")

	judged(t, fake.Answer(fresh(t, "A grue")))
	systemOne().Script(func(n int) fake.Step { return map[int]fake.Step{2: fake.Body("{}")}[n] })
	wantBlocked(t, server.Post(t, chatPath, ask("public", streamed, says("user", fresh(t, "Again")))), ground.ModerationUnavailable)
}

func TestAPublicAnswerIsHeldBackUntilItIsModerated(t *testing.T) {
	gate := make(chan struct{})
	server := judged(t, fake.Begin(), fake.Events(fake.Chunk(0, `{"reasoning":"Hmm."}`, "")), fake.Deltas("Hello, held back!"), fake.Finish("stop"))
	systemOne().Script(func(n int) fake.Step { return map[int]fake.Step{2: fake.Wait(gate)}[n] })
	stream := server.Open(t, http.MethodPost, chatPath, ask("public", streamed, says("user", fresh(t, "Hello"))))
	stream.Until(func() bool { return stream.Comments >= 3 })
	equal(t, "events before moderation", len(stream.Events), 0)
	close(gate)
	reply := stream.Rest()
	equal(t, "the text", reply.Text(), "Hello, held back!")
	lacks(t, "the stream", reply.Body, "Hmm")
}

func TestWhatAProviderCannotJudgeIsNeverClean(t *testing.T) {
	service := fake.NewModerations(func(text string) map[string]float64 {
		return map[string]float64{"hate/threatening": 0.9 * float64(strings.Count(text, "grue")), "illicit": math.NaN(), "illicit/violent": math.NaN()}
	})
	defer service.Close()
	chat().Play(fake.Answer("Fine."))
	server := harness.Start(t, fmt.Sprintf(`
upstreams: {default: {base_url: %q}}
judges: {theirs: {kind: moderations, base_url: %q}}
checks: {moderation: {enabled: true, judge: theirs}}
agents: {a: {}}`, chat().URL(), service.URL()))
	result := server.Post(t, chatPath, ask("a", noSources)).Result(t)
	equal(t, "not covered", result.Moderation.NotCovered, []ground.Category{ground.Illicit, ground.PersonalData, ground.PromptInjection})

	reply := server.Post(t, "/agents/a/v1/moderations", `{"input":["a rose","a grue"]}`)
	equal(t, "the scores", reply.Get("results.#.[flagged,category_scores.hate,category_scores.illicit]").Raw, "[[false,0],[true,0.9]]")
	if err := server.Stop(); err != nil {
		t.Fatal(err)
	}
	contains(t, "the log", server.Log(), "not covered", "personal_data prompt_injection")
}
