package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"plumbline/e2e/internal/harness"
	"plumbline/ground"
	"plumbline/internal/fake"
)

const (
	uncitedClaim = "The office is painted green."
	// foreignClaim is in a language that the embedded judge cannot read.
	foreignClaim = "Задержка платежа обходится участнику в двадцать пять долларов [1]."
)

var offTopic = object{"messages": turns("user", "Which planet has the tallest volcano?")}

// inWords is a reply that streams one word at a time.
func inWords(text string) fake.Step { return fake.Answer(strings.SplitAfter(text, " ")...) }

func TestPolicies(t *testing.T) {
	const (
		code = "Read `arr[0]` and `arr[2]` in [the guide](https://example.com/a[2]) to get a helmet"
		rest = "\n\n```\nx = [1, 2]\n"
	)
	for _, c := range []struct {
		name, agent, answer, text, verdicts string
		action                              ground.Action
		reason                              ground.Reason
	}{
		{"annotate changes nothing", "annotate", goodClaim + "  " + badClaim + "\n", goodClaim + "  " + badClaim + "\n", "supported not_supported", ground.Answered, ""},
		{"a failed citation goes", "enforce", goodClaim + " " + badClaim, goodClaim + " " + strippedClaim, "supported not_supported", ground.Edited, ""},
		{"whole edits alike", "whole", goodClaim + " " + badClaim, goodClaim + " " + strippedClaim, "supported not_supported", ground.Edited, ""},
		{"a good answer stays", "enforce", goodClaim, goodClaim, "supported", ground.Answered, ""},
		{"a spare citation goes", "enforce", "A late payment costs $25 [1][2].", goodClaim, "supported", ground.Edited, ""},
		{"a range is narrowed", "enforce", "A late payment costs $25 [1-2].", goodClaim, "supported", ground.Edited, ""},
		{"an unknown source fails only its marker", "enforce", "A late payment costs $25 [1][7].", goodClaim, "supported", ground.Edited, ""},
		{"an unknown source alone", "enforce", "A late payment costs $25 [7].", "A late payment costs $25.", "not_supported", ground.Edited, ""},
		{"sources that support only together stay", "enforce", "A late payment costs $25, and parking is free for all members [1][2].",
			"A late payment costs $25, and parking is free for all members [1][2].", "supported", ground.Answered, ""},
		{"code and links stay", "enforce", code + " [2]." + rest, code + "." + rest, "not_supported", ground.Edited, ""},
		{"an uncited claim stays", "enforce", goodClaim + " " + uncitedClaim, goodClaim + " " + uncitedClaim, "supported uncited", ground.Answered, ""},
		{"a failed sentence goes", "cut", badClaim + " " + goodClaim, goodClaim, "not_supported supported", ground.Edited, ""},
		{"a failed item goes", "cut", "- " + badClaim + "\n- " + goodClaim, "- " + goodClaim, "not_supported supported", ground.Edited, ""},
		{"an uncited sentence goes", "cut", goodClaim + " " + uncitedClaim, goodClaim, "supported uncited", ground.Edited, ""},
		{"citations not required", "lenient", "Parking is free for all members. " + strippedClaim, "Parking is free for all members.", "supported not_supported", ground.Edited, ""},
		{"nothing is left", "cut", badClaim, refusal, "not_supported", ground.Refused, ground.NothingSupported},
		{"strict refuses", "strict", badClaim + " " + uncitedClaim, refusal, "not_supported uncited", ground.Refused, ground.NothingSupported},
		{"strict keeps what stands", "strict", badClaim + " " + goodClaim, strippedClaim + " " + goodClaim, "not_supported supported", ground.Edited, ""},
		{"strict lets an admission by", "strict", "The sources do not cover this.", "The sources do not cover this.", "", ground.Answered, ""},
		{"unchecked stays", "cut", foreignClaim, foreignClaim, "unchecked:unsupported_language", ground.Answered, ""},
		{"unchecked refuses", "wary", goodClaim + " " + foreignClaim, refusal, "supported unchecked:unsupported_language", ground.Refused, ground.CheckUnavailable},
	} {
		t.Run(c.name, func(t *testing.T) {
			var claims []string
			bothWays(t, func(t *testing.T, mode object) {
				reply := agents(t, inWords(c.answer)).Post(t, chatPath, ask(c.agent, mode))
				result := reply.Result(t)
				wantVerdicts(t, result, c.verdicts)
				equal(t, "outcome", []any{reply.Status, reply.Text(), result.Action, result.Reason}, []any{http.StatusOK, c.text, c.action, c.reason})
				equal(t, "escalate", result.Escalate, c.reason == ground.NothingSupported || c.verdicts == "")
				claims = append(claims, harness.JSON(result.Claims))
			})
			if len(claims) == 2 {
				equal(t, "streamed claims", claims[1], claims[0])
			}
		})
	}
}

func TestMarkerSplitAtEveryPosition(t *testing.T) {
	const answer = "Free parking [12]."
	list := make([]any, 12)
	for i := range list {
		list[i] = feeSource
	}
	list[11] = "Free parking."
	scripts := []fake.Step{fake.Answer("Free parking [", "1", "2", "].")}
	for at := range answer {
		scripts = append(scripts, fake.Answer(answer[:at], answer[at:]))
	}
	for _, script := range scripts {
		reply := agents(t, script).Post(t, chatPath, ask("enforce", sources(list...), streamed))
		equal(t, "text", reply.Text(), answer)
		equal(t, "citations", raws(reply.All("plumbline.claims.#.citations.#.n")), []string{"[[12]]"})
	}
}

func TestOffsetsAreCodePointsInTheTextReceived(t *testing.T) {
	answer := "# Köln 🚆\n\n" + badClaim + " " + goodClaim
	for agent, first := range map[string]string{"annotate": badClaim, "enforce": strippedClaim, "cut": "(removed)"} {
		t.Run(agent, func(t *testing.T) {
			bothWays(t, func(t *testing.T, mode object) {
				reply := agents(t, inWords(answer)).Post(t, chatPath, ask(agent, mode))
				result := reply.Result(t)
				wantVerdicts(t, result, "not_supported supported")
				equal(t, "spans", []string{spanOf(reply.Text(), result.Claims[0]), spanOf(reply.Text(), result.Claims[1])}, []string{first, goodClaim})
			})
		})
	}
}

// gated opens a stream whose upstream waits between two texts until resume is called.
func gated(t *testing.T, agent, before, after string) (stream *harness.Stream, resume func()) {
	t.Helper()
	gate := make(chan struct{})
	server := agents(t, fake.Begin(), fake.Deltas(before), fake.Wait(gate), fake.Deltas(after), fake.Finish("stop"))
	return server.Open(t, http.MethodPost, chatPath, ask(agent, streamed)), func() { close(gate) }
}

// heartbeats reads on through a silence long enough for a verdict to have come.
func heartbeats(stream *harness.Stream) {
	target := stream.Comments + 8
	stream.Until(func() bool { return stream.Comments >= target })
}

func TestLiveSendsAtOnce(t *testing.T) {
	stream, resume := gated(t, "live", badClaim[:9], badClaim[9:]+" "+goodClaim)
	stream.UntilText(badClaim[:9])
	resume()
	reply := stream.Rest()
	result := reply.Result(t)
	wantVerdicts(t, result, "not_supported supported")
	equal(t, "text", reply.Text(), badClaim+" "+goodClaim)
	equal(t, "edited text", result.Text, new(strippedClaim+" "+goodClaim))
	equal(t, "span", spanOf(reply.Text(), result.Claims[1]), goodClaim)
}

func TestSentenceSendsEachOnceChecked(t *testing.T) {
	stream, resume := gated(t, "enforce", badClaim+" A late payment costs", " $25 [1].")
	stream.UntilText(strippedClaim)
	heartbeats(stream)
	equal(t, "text so far", strings.TrimSpace(stream.Text()), strippedClaim)
	resume()
	equal(t, "text", stream.Rest().Text(), strippedClaim+" "+goodClaim)
}

func TestStrictHoldsBackUntilAClaimSurvives(t *testing.T) {
	stream, resume := gated(t, "strict", badClaim+" A late payment costs", " $25 [1].")
	heartbeats(stream)
	equal(t, "text so far", stream.Text(), "")
	resume()
	equal(t, "text", stream.Rest().Text(), strippedClaim+" "+goodClaim)

	stream, resume = gated(t, "strict", goodClaim+" Parking is free for", " all members [2].")
	stream.UntilText(goodClaim)
	resume()
	wantVerdicts(t, stream.Rest().Result(t), "supported supported")
}

func TestWholeSendsOnlyHeartbeats(t *testing.T) {
	stream, resume := gated(t, "whole", goodClaim+" "+badClaim[:30], badClaim[30:])
	heartbeats(stream)
	equal(t, "events so far", stream.Events, nil)
	resume()
	equal(t, "text", stream.Rest().Text(), goodClaim+" "+strippedClaim)
}

func TestNoChatCallUnderTheRelevanceFloor(t *testing.T) {
	for agent, from := range map[string]object{"library": noSources, "strict": nil} {
		bothWays(t, func(t *testing.T, mode object) {
			reply := agents(t).Post(t, chatPath, ask(agent, from, offTopic, mode))
			result := reply.Result(t)
			equal(t, agent, []any{reply.Status, reply.Text(), result.Action, result.Reason, result.Escalate, len(result.Sources), chat().Count()},
				[]any{http.StatusOK, refusal, ground.Refused, ground.NoEvidence, true, 0, 0})
		})
	}
}

func TestWithheldTextCannotBeSpeltOut(t *testing.T) {
	for name, value := range (object{"logprobs": true, "audio": object{"voice": "alloy"}, "background": true}) {
		server := agents(t, fake.Answer("Hello!"))
		wantError(t, server.Post(t, chatPath, ask("enforce", object{name: value})), http.StatusBadRequest, "not_allowed", name)
		equal(t, "calls", chat().Count(), 0)
		equal(t, "under annotate", server.Post(t, chatPath, ask("annotate", object{name: value})).Text(), "Hello!")
	}
}

func TestBoundsLeaveTheRestUnchecked(t *testing.T) {
	t.Run("30 pairs", func(t *testing.T) {
		bothWays(t, func(t *testing.T, mode object) {
			answer := strings.Repeat(goodClaim+" ", 30) + badClaim
			reply := agents(t, fake.Answer(answer)).Post(t, chatPath, ask("enforce", mode))
			wantVerdicts(t, reply.Result(t), strings.Repeat("supported ", 30)+"unchecked:pair_limit")
			equal(t, "text", reply.Text(), answer)
		})
	})
	t.Run("max_pairs", func(t *testing.T) {
		server := harness.Start(t, fmt.Sprintf("upstreams: {default: {base_url: %q}}\nchecks: {citations: {enabled: true, max_pairs: 1}}\nagents: {a: {}}", chat().URL()))
		chat().Play(fake.Answer(badClaim + " " + goodClaim))
		wantVerdicts(t, server.Post(t, chatPath, ask("a")).Result(t), "not_supported unchecked:pair_limit")
	})
	t.Run("timeout", func(t *testing.T) {
		server := harness.Start(t, fmt.Sprintf(`
upstreams: {default: {base_url: %q}}
checks: {citations: {enabled: true, mode: enforce, timeout: 1ns}}
agents: {hasty: {remove: sentence}, wary: {on_unchecked: refuse}}`, chat().URL()))
		// A long passage keeps the judge at work well past the limit.
		long := sources(feeSource, strings.Repeat("Every visitor who comes by bicycle, with or without a helmet, is welcome. ", 800))
		bothWays(t, func(t *testing.T, mode object) {
			chat().Play(fake.Answer(badClaim))
			reply := server.Post(t, chatPath, ask("hasty", long, mode))
			wantVerdicts(t, reply.Result(t), "unchecked:timeout")
			equal(t, "text", reply.Text(), badClaim)
			equal(t, "refusal", server.Post(t, chatPath, ask("wary", long, mode)).Result(t).Reason, ground.CheckUnavailable)
		})
	})
}
