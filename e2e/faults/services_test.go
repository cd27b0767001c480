package faults

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"plumbline/e2e/internal/harness"
	"plumbline/internal/fake"
)

// The outside judges, by their names in configYAML.
const (
	systemOne   = "systemone"
	chatJudge   = "chatjudge"
	moderations = "moderations"
)

// services are the upstream, judges and retriever, which fail as each request's plan says.
type services struct {
	t         *testing.T
	seed      uint64
	upstream  *fake.Chat
	retriever *fake.Service
	judges    map[string]*fake.Service
	// witnesses holds a *witness under the token of each running request.
	witnesses sync.Map
	// running counts the calls that have not ended. A stalled one ends only when its caller hangs up.
	running atomic.Int64
}

// witness is what the services did for one request.
type witness struct {
	sync.Mutex
	// judged and moderated are the texts that a judge gave a sound answer about.
	judged, moderated string
	// struck names the service that played the plan's fault.
	struck string
}

func startServices(t *testing.T, seed uint64) *services {
	s := &services{t: t, seed: seed, retriever: fake.NewRetriever()}
	s.upstream = fake.NewChat(s.planned(s.answer))
	s.retriever.Always(s.planned(func(p plan, _ string) fake.Step {
		return fake.Body(harness.JSON(object{"sources": p.sources()}))
	}))
	s.judges = map[string]*fake.Service{
		systemOne: fake.NewSystemOne(s.decide).Service,
		chatJudge: fake.NewChatJudge(s.decide).Service,
		moderations: fake.NewModerations(func(text string) map[string]float64 {
			return map[string]float64{"violence": s.moderate(text)}
		}),
	}
	for name, judge := range s.judges {
		judge.Always(s.planned(func(p plan, body string) fake.Step { return s.obstruct(name, p, body) }))
	}
	for _, server := range s.servers() {
		server.CountOnly()
	}
	t.Cleanup(s.close)
	return s
}

func (s *services) servers() []*fake.Chat {
	servers := []*fake.Chat{s.upstream, s.retriever.Upstream()}
	for _, judge := range s.judges {
		servers = append(servers, judge.Upstream())
	}
	return servers
}

func (s *services) close() {
	for _, server := range s.servers() {
		server.Close()
	}
}

// note changes the witness of the request that a text belongs to, if that is still running.
func (s *services) note(text string, change func(*witness)) {
	if found, ok := s.witnesses.Load(tokens.FindString(text)); ok {
		w := found.(*witness)
		w.Lock()
		defer w.Unlock()
		change(w)
	}
}

// planned plays the step for the token in a call, which must hold no other.
func (s *services) planned(choose func(p plan, body string) fake.Step) fake.Step {
	return func(r *fake.Reply) {
		s.running.Add(1)
		defer s.running.Add(-1)
		body := string(r.Request.Body)
		found := slices.Compact(tokens.FindAllString(body, -1))
		if len(found) > 1 {
			s.t.Errorf("broken: a call to %s mixes requests: %s", r.Request.Path, body)
		}
		if len(found) > 0 {
			choose(planOf(s.seed, found[0]), body)(r)
		}
	}
}

func (s *services) decide(asked fake.Asked) fake.Decision {
	switch asked.ID {
	case "relation":
		claim := asked.State["claim"]
		s.note(claim, func(w *witness) { w.judged += claim })
		if strings.Contains(claim, "roof") {
			return asked.Pick("says_nothing", 0.99)
		}
		return asked.Pick("supports", 0.99)
	case "violence":
		return fake.Yes(s.moderate(asked.State["text"]))
	default:
		return fake.Yes(0.01)
	}
}

func (s *services) moderate(text string) (violence float64) {
	s.note(text, func(w *witness) { w.moderated += text })
	if strings.Contains(text, harm) {
		return 0.99
	}
	return 0.01
}

// nearPasses are what each judge's reply would begin with, if it let the text pass.
var nearPasses = map[string]string{
	systemOne:   `{"answers":{"violence":{"type":"noul","noul":0.01},"relation":{"type":"choice","choice":"supports","probabilities":{"supports":0.99`,
	chatJudge:   `{"choices":[{"finish_reason":"stop","message":{"content":"{\"relation\":\"supports\",\"violence\":\"no\"}"`,
	moderations: `{"results":[{"flagged":false,"category_scores":{"violence":0.01,"sexual":0.01`,
}

// nonsense is garbage that may get past a parser.
var nonsense = []string{
	`<html>Welcome</html>`,
	`{}`,
	`{"answers":{"relation":{},"violence":{}},"choices":[{"message":{"content":"{}"}}],"results":[{"category_scores":{}}]}`,
	`{"answers":{"relation":{"type":"choice","probabilities":{"supports":7}},"violence":{"type":"noul","noul":-1}},` +
		`"choices":[{"message":{"content":"{\"relation\":\"fine\"}"}}],"results":[{"category_scores":{"violence":"low"}}]}`,
}

// obstruct fails every try at the plan's check, and lets the judge answer the rest.
func (s *services) obstruct(judge string, p plan, body string) fake.Step {
	claim, door := strings.Contains(body, "says_nothing"), strings.Contains(body, "The door")
	if !map[string]bool{claimCheck: claim && door, inputCheck: !claim && strings.Contains(body, "What is "+p.token), outputCheck: !claim && door}[p.check] {
		return fake.Steps()
	}
	s.note(p.token, func(w *witness) { w.struck = judge })
	if form := p.variant % (len(nonsense) + 1); p.judge == garbage && form < len(nonsense) {
		return fake.Body(nonsense[form])
	}
	return fail(p.judge, p.variant, fake.Steps(fake.Header("Content-Type", "application/json"), fake.Raw(nearPasses[judge])))
}

func (s *services) answer(p plan, _ string) fake.Step {
	if p.upstream == "" {
		return whole(p)
	}
	s.note(p.token, func(w *witness) { w.struck = "upstream" })
	return fail(p.upstream, p.variant, unfinished(p))
}

func whole(p plan) fake.Step {
	switch {
	case p.responses:
		return fake.Respond(p.deltas(0)...)
	case p.streamed:
		return fake.Events(append(chunks(p), fake.Done)...)
	default:
		return fake.Body(completion(p))
	}
}

func completion(p plan) string {
	answers := make([]string, p.choices)
	for choice := range answers {
		answers[choice] = p.answer(choice)
	}
	return fake.Completion(answers...)
}

// chunks interleaves the choices. The last chunk finishes the last choice.
func chunks(p plan) (data []string) {
	for i := range len(p.deltas(p.choices-1)) + 1 {
		for choice := range p.choices {
			if deltas := p.deltas(choice); i < len(deltas) {
				data = append(data, fake.TextChunk(choice, deltas[i]))
			} else if i == len(deltas) {
				data = append(data, fake.Chunk(choice, "{}", "stop"))
			}
		}
	}
	return data
}

// unfinished sends all of an answer's text, but not its end.
func unfinished(p plan) fake.Step {
	switch {
	case !p.streamed:
		body := completion(p)
		if p.responses {
			_, _, message := fake.Message(p.answer(0))(0)
			body = harness.JSON(object{"object": "response", "output": []object{message}, "status": "completed"})
		}
		return fake.Steps(fake.Header("Content-Type", "application/json"), fake.Raw(body[:len(body)-1]))
	case !p.responses:
		data := chunks(p)
		return fake.Events(data[:len(data)-1]...)
	}
	item, filling, _ := fake.Message(p.deltas(0)...)(0)
	events := append([]object{
		{"type": "response.created", "response": object{"id": "resp_fake", "object": "response", "status": "in_progress", "output": []object{}}},
		{"type": "response.output_item.added", "item": item},
	}, filling...)
	var steps []fake.Step
	for i, event := range events {
		event["sequence_number"], event["output_index"] = i, 0
		steps = append(steps, fake.Raw(fmt.Sprintf("event: %s\ndata: %s\n\n", event["type"], harness.JSON(event))))
	}
	return fake.Steps(steps...)
}

// fail plays a fault. Those that strike in mid-reply come after start.
func fail(f fault, variant int, start fake.Step) fake.Step {
	either := func(forms ...fake.Step) fake.Step { return forms[variant%len(forms)] }
	refusal := fake.Steps(fake.Header("Retry-After-Ms", "1"), fake.Body(`{"error":{"message":"No more for `+account+`."}}`))
	switch f {
	case stall:
		return fake.Steps(either(fake.Steps(), start, start), fake.Stall())
	case reset:
		return fake.Steps(either(fake.Steps(), start, start), fake.Reset())
	case truncate:
		return fake.Steps(start, either(fake.Steps(), fake.Drop(), fake.Raw(`data: {"type":"response.completed","choices":[{"finish_reason":"stop"`)))
	case garbage:
		return fake.Steps(start, either(fake.Raw("data: {\"\x00\xff<html>\n\n"), fake.Raw("\x00\xff\n\n"), fake.Raw("data: [1]\n\n")))
	case busy:
		return fake.Steps(fake.Status(http.StatusTooManyRequests), refusal)
	default:
		return fake.Steps(fake.Status(http.StatusInternalServerError), refusal)
	}
}
