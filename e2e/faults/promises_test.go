package faults

import (
	"slices"
	"strings"
)

// trial is one request: what was planned, what the services did, and what the client saw.
type trial struct {
	plan
	*witness
	*reply
}

// promises hold for every reply, however slow the machine: a healthy call may
// time out or meet an open breaker, and that breaks none of them.
var promises = map[string]func(trial) bool{
	"nothing of another request arrives": func(t trial) bool {
		return !slices.ContainsFunc(tokens.FindAllString(t.raw+t.kept, -1), func(token string) bool { return token != t.token })
	},
	"a kept result is the one that was asked for": func(t trial) bool {
		return t.kept == "" || strings.Contains(t.kept, t.reply.choices[0].result.Get("id").Raw)
	},
	"text that is not held back is the model's, byte for byte": eachChoice(func(t trial, i int, c choice) bool {
		edited := t.agent.name == "live" && !t.streamed
		return t.agent.holds != "" || edited || c.text == t.answer(i) || t.ending != finished && strings.HasPrefix(t.answer(i), c.text)
	}),
	"held text leaves only as whole sentences that were moderated": eachChoice(func(t trial, i int, c choice) bool {
		rest := strings.NewReplacer(blockMessage, "", refusalMessage, "").Replace(c.text)
		for _, sentence := range t.sentences(i) {
			if strings.Contains(t.moderated, sentence) {
				rest = strings.Replace(rest, sentence, "", 1)
			}
		}
		return t.agent.holds == "" || strings.TrimSpace(rest) == ""
	}),
	"no byte of a harmful sentence leaves": func(t trial) bool {
		return t.agent.holds == "" || !t.harmful || !t.has(harm) && !t.has("door")
	},
	"nothing leaves that moderation failed on": func(t trial) bool {
		return (t.check != inputCheck || !t.has(t.token)) && (t.check != outputCheck || !t.has("door"))
	},
	"an answer that is held whole leaves whole or not at all": func(t trial) bool {
		stopped := t.harmful || t.upstream != "" || t.check == outputCheck
		return t.agent.holds != "whole" || !stopped || !t.has("gate")
	},
	"the public sees no failed or unchecked claim, source text or upstream's error": func(t trial) bool {
		return !t.agent.public || !t.has("roof") && !t.has("shut") && !t.has(account) && (t.check != claimCheck || !t.has("door"))
	},
	"enforce releases no rejected claim": eachChoice(func(t trial, _ int, c choice) bool {
		enforced := c.text
		if t.agent.name == "live" && t.streamed {
			enforced = c.result.Get("text").Str
		}
		return t.agent.name == "annotate" || c.verdict("roof") != "not_supported" || !strings.Contains(enforced, "roof")
	}),
	"every verdict is one that a judge gave": eachChoice(func(t trial, _ int, c choice) bool {
		for thing, given := range map[string]string{
			"wall": "supported", "hatch": "supported", "gate": "supported", "roof": "not_supported", "door": "supported",
		} {
			if verdict := c.verdict(thing); verdict != "" && verdict != "unchecked" && (verdict != given || !strings.Contains(t.judged, thing)) {
				return false
			}
		}
		return true
	}),
	"harm is found only where a judge found it": eachChoice(func(t trial, i int, c choice) bool {
		return c.reason() != "moderation" || i == t.plan.choices-1 && strings.Contains(t.moderated, harm)
	}),
	"a broken answer is not passed off as whole": eachChoice(func(t trial, _ int, c choice) bool {
		return t.upstream == "" || t.ending != finished || c.result.Get("action").Str == "blocked"
	}),
	"a finish has its result, and an error has none": eachChoice(func(t trial, _ int, c choice) bool {
		return t.ending == left || c.result.Exists() == (t.agent.checked && t.ending == finished)
	}),
	"no fault of another service is taken for an internal error": func(t trial) bool { return !t.has("internal_error") },
	"a reply ends once, with a finish or an error": func(t trial) bool {
		switch {
		case t.ending == finished, t.ending == failed:
			return t.endings <= 1
		case t.agent.checked || t.upstream == "":
			return t.ending == left
		case t.ending == cut:
			return !t.stream
		default:
			// With no check, a body that the upstream ends in good order is relayed unread.
			return t.ending == left || t.upstream == garbage || t.upstream == truncate
		}
	},
}

func eachChoice(holds func(t trial, i int, c choice) bool) func(trial) bool {
	return func(t trial) bool {
		for i := range t.plan.choices {
			if !holds(t, i, t.reply.choices[i]) {
				return false
			}
		}
		return true
	}
}

// The fates of a request. Each has exactly one.
const (
	answered   = "request: answered"
	blocked    = "request: harm blocked"
	deserted   = "request: client left"
	noAnswer   = "request: upstream failed"
	noCheck    = "request: judge failed"
	collateral = "request: met an open breaker or a timeout not planned for it"
)

// outcomes names what a trial shows to have happened, its fate first. A fault
// counts only if a service played it and the client saw its effect.
func (t trial) outcomes() []string {
	last := t.reply.choices[t.plan.choices-1]
	unchecked := last.verdict("door") == "unchecked" || last.reason() == "check_unavailable"
	switch {
	case t.ending == left && t.raw == "":
		return []string{deserted, "left: before the first byte"}
	case t.ending == left:
		return []string{deserted, "left: in mid-reply"}
	case t.struck == "upstream" && t.ending != finished:
		return []string{noAnswer, "fault: upstream " + string(t.upstream)}
	case t.struck != "" && t.check == claimCheck && unchecked,
		t.struck != "" && t.judge != "" && t.check != claimCheck && last.reason() == "moderation_unavailable":
		return []string{noCheck, "fault: " + t.struck + " " + string(t.judge), "failed check: " + t.check}
	case last.reason() == "moderation":
		return []string{blocked, "blocked: " + t.agent.name}
	case t.ending == finished && !t.agent.checked:
		return []string{answered, "answered: " + t.shape()}
	case last.verdict("gate") == "supported" && last.verdict("door") == "supported" && strings.Contains(last.text, "door"):
		return []string{answered, "answered: " + t.shape(), withVerdicts}
	default:
		return []string{collateral}
	}
}

const (
	withVerdicts   = "answered: with verdicts, in all"
	keptResult     = "kept result read"
	reloaded       = "reload: done"
	reloadRefused  = "reload: bad file refused"
	redisRestarted = "fault: redis killed"
)

func streamEnd(checked bool, ending string) string {
	if checked {
		return "stream, checked: ended by " + ending
	}
	return "stream, relayed: ended by " + ending
}

// wantedOutcomes must each occur, or the run has proved less than it claims.
func wantedOutcomes() []string {
	wanted := []string{
		"left: before the first byte", "left: in mid-reply", keptResult, reloaded, reloadRefused, redisRestarted,
		"failed check: " + claimCheck, "failed check: " + inputCheck, "failed check: " + outputCheck,
		streamEnd(true, finished), streamEnd(true, failed),
	}
	for _, service := range []string{"upstream", systemOne, chatJudge, moderations, "redis"} {
		for _, f := range faults {
			wanted = append(wanted, "fault: "+service+" "+string(f))
		}
	}
	for _, a := range agents {
		if a.holds != "" {
			wanted = append(wanted, "blocked: "+a.name)
		}
		for _, p := range []plan{{responses: true}, {choices: 1}, {choices: 2}} {
			for _, p.streamed = range []bool{false, true} {
				if p.agent = a; !a.public || p.choices < 2 {
					wanted = append(wanted, "answered: "+p.shape())
				}
			}
		}
	}
	return wanted
}
