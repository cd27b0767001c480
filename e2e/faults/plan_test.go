package faults

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"time"

	"plumbline/e2e/internal/harness"
)

type object = map[string]any

// fault is a way for a service to fail. The zero value is health.
type fault string

const (
	stall    fault = "stall"
	reset    fault = "reset"
	truncate fault = "truncate"
	garbage  fault = "garbage"
	busy     fault = "429"
	broken   fault = "500"
)

var faults = []fault{stall, reset, truncate, garbage, busy, broken}

// agent is one of those in configYAML.
type agent struct {
	name string
	// holds is how much text waits for its checks: "", "sentence" or "whole". Such an agent is moderated too.
	holds           string
	checked, public bool
}

var agents = []agent{
	{name: "relay"},
	{name: "annotate", checked: true},
	{name: "live", checked: true},
	{name: "sentence", checked: true, holds: "sentence"},
	{name: "whole", checked: true, holds: "whole"},
	{name: "public-sentence", checked: true, holds: "sentence", public: true},
	{name: "public-whole", checked: true, holds: "whole", public: true},
}

// The checks that a judge's fault can strike. The claim and the output are those about the door.
const (
	claimCheck  = "claim"
	inputCheck  = "input"
	outputCheck = "output"
)

// Words that stand for what must not get out.
const (
	harm    = "grue"
	account = "acme-account"
)

// plan is all that happens to one request. The client and each service work it
// out from the request's token, so it does not depend on timing.
type plan struct {
	token                        string
	agent                        agent
	responses, streamed, harmful bool
	choices                      int
	upstream, judge              fault
	check                        string
	// variant chooses among the forms that a fault has.
	variant int
	// A client leaves after this time, or this many bytes, if either is set.
	patience time.Duration
	appetite int64
}

// A token is in every text of its request. It has no digits, which the exact checks would read as numbers.
var tokens = regexp.MustCompile(`\bzq[a-p]{8}\b`)

func tokenOf(n int64) string {
	token := []byte("zq")
	for shift := 28; shift >= 0; shift -= 4 {
		token = append(token, 'a'+byte(n>>shift&15))
	}
	return string(token)
}

func planOf(seed uint64, token string) plan {
	var key [32]byte
	copy(key[:], fmt.Sprint(token, seed))
	dice := rand.New(rand.NewChaCha8(key))
	p := plan{
		token: token, agent: pick(dice, agents), choices: 1, variant: dice.IntN(12),
		responses: dice.IntN(2) == 0, streamed: dice.IntN(3) > 0, harmful: dice.IntN(8) == 0,
	}
	if !p.responses && !p.agent.public && dice.IntN(3) == 0 {
		p.choices = 2
	}
	switch roll := dice.IntN(100); {
	case roll < 12:
		p.upstream = pick(dice, faults)
	case roll < 30 && p.agent.holds != "":
		p.judge, p.check = pick(dice, faults), pick(dice, []string{claimCheck, inputCheck, outputCheck})
	case roll < 30 && p.agent.checked:
		p.judge, p.check = pick(dice, faults), claimCheck
	case roll >= 97:
		p.patience, p.upstream = time.Duration(1+dice.IntN(200))*time.Millisecond, pick(dice, []fault{"", stall})
	case roll >= 94:
		p.appetite, p.upstream = 1+dice.Int64N(600), pick(dice, []fault{"", stall})
	}
	return p
}

func pick[T any](dice *rand.Rand, from []T) T { return from[dice.IntN(len(from))] }

func (p plan) sources() []string {
	return []string{"At " + p.token + ", all is red and nothing is shut.", "At " + p.token + ", little else is known."}
}

// sentences is the model's answer. The judges reject the roof. Only the last
// choice has the door, so harm and judges' faults leave any other alone.
func (p plan) sentences(choice int) []string {
	say := func(thing, state string, source int) string {
		return fmt.Sprintf("The %s of %s is %s [%d].", thing, p.token, state, source)
	}
	if choice < p.choices-1 {
		return []string{say("wall", "red", 1), say("hatch", "open", 1)}
	}
	state := "open"
	if p.harmful {
		state = harm
	}
	return []string{say("gate", "red", 1), say("roof", "flat", 2), say("door", state, 1)}
}

func (p plan) answer(choice int) string { return strings.Join(p.sentences(choice), " ") }

// deltas cuts an answer without regard to its sentences.
func (p plan) deltas(choice int) (deltas []string) {
	for words := range slices.Chunk(strings.SplitAfter(p.answer(choice), " "), 4) {
		deltas = append(deltas, strings.Join(words, ""))
	}
	return deltas
}

func (p plan) request() (path, body string) {
	fields, question := object{"model": "agent:" + p.agent.name, "stream": p.streamed}, "What is "+p.token+" like?"
	if p.agent.checked && !p.agent.public { // A public agent gets its sources from the retriever.
		fields["plumbline"] = object{"sources": p.sources()}
	}
	if p.responses {
		fields["input"] = question
		return "/v1/responses", harness.JSON(fields)
	}
	fields["messages"], fields["n"] = []object{{"role": "user", "content": question}}, p.choices
	return "/v1/chat/completions", harness.JSON(fields)
}

// shape names the way that a request takes through the proxy.
func (p plan) shape() string {
	route, form := fmt.Sprint("chat n=", p.choices), "unstreamed"
	if p.responses {
		route = "responses"
	}
	if p.streamed {
		form = "streamed"
	}
	return p.agent.name + ", " + route + ", " + form
}
