package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/fake"
)

// eachRelease runs a test with an agent of each release mode.
func eachRelease(t *testing.T, test func(t *testing.T, agent string)) {
	t.Helper()
	for _, agent := range []string{"annotate", "enforce", "whole"} {
		t.Run(agent, func(t *testing.T) { test(t, agent) })
	}
}

// wire frames an answer with the given field prefix and event ending.
func wire(prefix, ending string, deltas ...string) string {
	var stream strings.Builder
	for _, delta := range deltas {
		stream.WriteString(prefix + fake.TextChunk(0, delta) + ending)
	}
	return stream.String() + prefix + fake.Chunk(0, "{}", "stop") + ending + prefix + fake.Done + ending
}

func TestStreamFraming(t *testing.T) {
	deltas := []string{"A late payment ", "costs $25 [1]."}
	crlf := wire("data: ", "\r\n\r\n", deltas...)
	var splitInsideCRLF []fake.Step
	for _, part := range strings.SplitAfter(crlf, "\r") {
		splitInsideCRLF = append(splitInsideCRLF, fake.Raw(part), fake.Pause(2*time.Millisecond))
	}
	for name, script := range map[string]fake.Step{
		"CRLF":                 fake.Raw(crlf),
		"CR":                   fake.Raw(wire("data: ", "\r\r", deltas...)),
		"no space":             fake.Raw(wire("data:", "\n\n", deltas...)),
		"read ends after CR":   fake.Steps(splitInsideCRLF...),
		"comments":             fake.Raw(wire(": waiting\n\n:\n\n: waiting\ndata: ", "\n\n", deltas...)),
		"byte order mark":      fake.Raw("\ufeff" + wire("data: ", "\n\n", deltas...)),
		"data on two lines":    fake.Raw(strings.ReplaceAll(wire("data: ", "\n\n", deltas...), `"choices"`, "\ndata: \"choices\"")),
		"EOF without DONE":     fake.Steps(fake.Deltas(deltas...), fake.Events(fake.Chunk(0, "{}", "stop"))),
		"last event left open": fake.Steps(fake.Deltas(deltas...), fake.Raw("data: "+fake.Chunk(0, "{}", "stop"))),
		"text on the finish":   fake.Steps(fake.Deltas(deltas[0]), fake.Events(fake.Chunk(0, `{"content":"costs $25 [1]."}`, "stop"), fake.Done)),
		"open after DONE":      fake.Steps(fake.Answer(deltas...), fake.Stall()),
	} {
		t.Run(name, func(t *testing.T) {
			eachRelease(t, func(t *testing.T, agent string) {
				reply := agents(t, script).Post(t, chatPath, ask(agent, streamed))
				equal(t, "text", reply.Text(), goodClaim)
				wantVerdicts(t, reply.Result(t), "supported")
				equal(t, "finish reasons", raws(reply.All("choices.0.finish_reason")), []string{`"stop"`})
				equal(t, "last event", lastEvent(t, reply), fake.Done)
				for _, event := range reply.Events[:len(reply.Events)-1] {
					if !gjson.Valid(event) || strings.Contains(event, "waiting") {
						t.Errorf("not a chunk: %q", event)
					}
				}
			})
		})
	}
}

func TestStreamOfSingleBytesKeepsItsRunes(t *testing.T) {
	eachRelease(t, func(t *testing.T, agent string) {
		reply := agents(t, fake.Trickle(wire("data: ", "\n\n", "# Köln 🚆\n\n", goodClaim))).Post(t, chatPath, ask(agent, streamed))
		equal(t, "text", reply.Text(), "# Köln 🚆\n\n"+goodClaim)
		lacks(t, "the stream", reply.Body, "\ufffd", `\ufffd`)
	})
}

func toolChunk(arguments string) string {
	return fake.Chunk(0, `{"tool_calls":[{"index":0,"id":"c1","type":"function","function":{"name":"f","arguments":"`+arguments+`"}}]}`, "")
}

func TestLargeDelta(t *testing.T) {
	large := toolChunk(strings.Repeat("x", 2<<20))
	eachRelease(t, func(t *testing.T, agent string) {
		reply := agents(t, fake.Begin(), fake.Events(large), fake.Finish("tool_calls")).Post(t, chatPath, ask(agent, streamed))
		contains(t, "the stream", reply.Body, "data: "+large+"\n\n")
		equal(t, "last event", lastEvent(t, reply), fake.Done)
	})
	t.Run("past the cap", func(t *testing.T) {
		reply := agents(t, fake.Begin(), fake.Events(toolChunk(strings.Repeat("x", 17<<20))), fake.Finish("tool_calls")).
			Post(t, chatPath, ask("annotate", streamed))
		contains(t, "last event", lastEvent(t, reply), `"upstream_event_too_large"`, "16 MiB")
	})
}

func TestBrokenStreamEndsInAnErrorEvent(t *testing.T) {
	const failure = `{"error":{"message":"out of memory","type":"server_error"}}`
	for name, c := range map[string]struct {
		end   fake.Step
		cause string
	}{
		"drop":                   {fake.Drop(), "upstream_connection_lost"},
		"drop inside an event":   {fake.Steps(fake.Raw(`data: {"choices":[{"del`), fake.Drop()), "upstream_connection_lost"},
		"clean end":              {fake.Steps(), "upstream_stream_incomplete"},
		"bare error":             {fake.Raw(failure), "out of memory"},
		"bare error, then drop":  {fake.Steps(fake.Raw(failure+"\n"), fake.Drop()), "out of memory"},
		"bare error, then DONE":  {fake.Steps(fake.Raw(failure+"\n\n"), fake.Events(fake.Done)), "out of memory"},
		"bare error, then stall": {fake.Steps(fake.Trickle(strings.ReplaceAll(failure, "{", "{\n")), fake.Stall()), "out of memory"},
		"error event, then DONE": {fake.Events(failure, fake.Done), "out of memory"},
		"not JSON":               {fake.Events("oops"), "upstream_reply_malformed"},
	} {
		t.Run(name, func(t *testing.T) {
			eachRelease(t, func(t *testing.T, agent string) {
				reply := agents(t, fake.Begin(), fake.Deltas("The deposit is 4"), c.end).Post(t, chatPath, ask(agent, streamed))
				contains(t, "the error", gjson.Get(lastEvent(t, reply), "error").Raw, c.cause)
				lacks(t, "the stream", reply.Body, `"stop"`, "plumbline", fake.Done)
				if agent != "annotate" {
					equal(t, "released text", reply.Text(), "")
				}
			})
		})
	}
}

func TestStreamThatBreaksBetweenChoicesIsAnError(t *testing.T) {
	reply := agents(t, fake.Deltas(goodClaim), fake.Events(fake.Chunk(0, "{}", "stop")), fake.Drop()).
		Post(t, chatPath, ask("annotate", streamed, object{"n": 2}))
	contains(t, "last event", lastEvent(t, reply), "upstream_connection_lost")
}

func TestBrokenPassThroughStreamEndsInAnErrorEvent(t *testing.T) {
	reply := bare(t, fake.Deltas("The deposit is 4"), fake.Drop()).Post(t, chatPath, `{"stream":true}`)
	equal(t, "text", reply.Text(), "The deposit is 4")
	contains(t, "last event", lastEvent(t, reply), "upstream_connection_lost")
}

func TestUsageStaysLastAndOnlyIfAskedFor(t *testing.T) {
	script := fake.Steps(fake.Events(`{"choices":[]}`), fake.Answer(goodClaim))
	eachRelease(t, func(t *testing.T, agent string) {
		reply := agents(t, script).Post(t, chatPath, ask(agent, streamed, object{"stream_options": object{"include_usage": true}}))
		wantVerdicts(t, reply.Result(t), "supported")
		equal(t, "first event", reply.Events[0], `{"choices":[]}`)
		equal(t, "last events", reply.Events[len(reply.Events)-2:], []string{fake.UsageChunk, fake.Done})

		reply = agents(t, script).Post(t, chatPath, ask(agent, streamed))
		equal(t, "usage asked of the upstream", sent(t, "stream_options.include_usage").Raw, "true")
		lacks(t, "the stream", reply.Body, "usage")
	})
}

func TestCompressedReplyIsChecked(t *testing.T) {
	for _, encoding := range []string{"gzip", "deflate", "zstd"} {
		t.Run(encoding, func(t *testing.T) {
			reply := agents(t, fake.Compress(encoding), fake.Answer(goodClaim)).Post(t, chatPath, ask("annotate"))
			wantVerdicts(t, reply.Result(t), "supported")
			equal(t, "encoding", reply.Header.Get("Content-Encoding"), "")

			gate := make(chan struct{})
			stream := agents(t, fake.Compress(encoding), fake.Deltas("A late"), fake.Wait(gate), fake.Deltas(" payment costs $25 [1]."), fake.Finish("stop")).
				Open(t, http.MethodPost, chatPath, ask("annotate", streamed))
			stream.UntilText("A late")
			close(gate)
			wantVerdicts(t, stream.Rest().Result(t), "supported")
		})
	}
}

func TestDeadlinesArePerWriteAndPerSilence(t *testing.T) {
	server := harness.Start(t, fmt.Sprintf(`
upstreams:
  default: {base_url: %q, first_byte_timeout: 600ms, idle_timeout: 600ms}
limits: {write_timeout: 600ms}
checks: {citations: {timeout: 600ms}}
agents: {cited: {}}`, chat().URL()))
	bodies := map[string]string{"passed through": `{"stream":true}`, "with sources": ask("cited", streamed)}
	for name, body := range bodies {
		t.Run(name, func(t *testing.T) {
			script := []fake.Step{fake.Begin()}
			for range 20 {
				script = append(script, fake.Deltas("a"), fake.Pause(50*time.Millisecond))
			}
			chat().Play(append(script, fake.Finish("stop"))...)
			reply := server.Post(t, chatPath, body)
			equal(t, "text", reply.Text(), strings.Repeat("a", 20))
			equal(t, "last event", lastEvent(t, reply), fake.Done)

			chat().Play(fake.Deltas("a"), fake.Stall())
			contains(t, "last event", lastEvent(t, server.Post(t, chatPath, body)), "upstream_timeout")
		})
	}
	t.Run("no first byte", func(t *testing.T) {
		chat().Play(fake.Stall())
		wantError(t, server.Post(t, chatPath, "{}"), http.StatusGatewayTimeout, "upstream_timeout")
	})
	t.Run("a client that stops reading is dropped", func(t *testing.T) {
		flood := make([]fake.Step, 256)
		for i, megabyte := 0, fake.Deltas(strings.Repeat("a", 1<<20)); i < len(flood); i++ {
			flood[i] = megabyte
		}
		chat().Play(flood...)
		server.Open(t, http.MethodPost, chatPath, `{"stream":true}`)
		awaitClosed(t, "the upstream call to end", received(t).Cancelled)
	})
}

func TestClientThatLeavesCancelsTheUpstream(t *testing.T) {
	for _, agent := range []string{"plain", "annotate", "enforce", "whole"} {
		t.Run(agent, func(t *testing.T) {
			stream := agents(t, fake.Begin(), fake.Deltas(goodClaim+" And"), fake.Stall()).
				Open(t, http.MethodPost, chatPath, ask(agent, streamed, noSources))
			stream.Leave()
			awaitClosed(t, "the upstream call to end", received(t).Cancelled)
		})
	}
}
